"""Results as earlier releases wrote them. The files must never be regenerated."""

import json
from pathlib import Path

import pytest

FIRST = Path(__file__).parent / "format_1"
# A model that always says "já", on the embedded sample rows, which were saved as full data to allow export.
CONSTANT = Path(__file__).parent / "release_0_2_0"


def test_results_of_format_1_stay_readable(command, compare, tmp_path):
    board = compare(FIRST)
    scores = {score["task"]: round(score["score"], 3) for score in board["scores"]}
    assert scores == {"scala_is": 1.0, "ner_az": 0.667}
    assert "no samples" not in board["notes"]
    command("report", FIRST, "-o", tmp_path / "report.html")
    assert "f1 by entity type" in (tmp_path / "report.html").read_text("utf-8")


def test_a_stored_error_of_0_gives_the_interval_that_the_samples_give(compare, edited):
    whole, bare = (
        compare(run)["scala_is", "constant"] for run in (CONSTANT, edited(CONSTANT, samples=False))
    )
    assert whole["high"] == pytest.approx(bare["high"]) == pytest.approx(-bare["low"])
    assert whole["high"] > 0.7


def test_release_0_2_0_opens_beside_a_new_run(command, compare, strong, tmp_path):
    board = compare(CONSTANT, strong)
    assert board["nqii", "constant"]["truncated"] is None and "no samples" not in board["notes"]
    assert command("compare", CONSTANT, strong, "--format", "csv").count('"constant"') == 3
    command("report", CONSTANT, strong, "-o", tmp_path / "report.html")
    assert "<caption>constant</caption>" in (tmp_path / "report.html").read_text("utf-8")


def test_its_export_claims_nothing_that_it_did_not_record(command, tmp_path):
    for target in ("eee", "model-card"):
        command("export", CONSTANT, "--to", target, "-o", tmp_path)
    (record,), (items,) = (list(tmp_path.rglob(pattern)) for pattern in ("*.json", "*.jsonl"))
    assert len(json.loads(record.read_bytes())["evaluation_results"]) == 4
    assert len(items.read_bytes().splitlines()) == 10
    written = "".join(path.read_text("utf-8") for path in (record, items, tmp_path / "README.md"))
    assert "truncated" not in written and "temperature" not in written
