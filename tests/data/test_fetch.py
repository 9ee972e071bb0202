"""`lm-eval-icelandic data`, and fetching on first use, against a local server."""

import errno
import json
import os
from dataclasses import replace
from pathlib import Path

import pytest
from harness_runs import Scripted, evaluate, record
from local_upstreams import CONTENT, contents
from upstream_layouts import as_file, sha256

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.data import folder
from lm_eval_icelandic.data.source import source
from lm_eval_icelandic.errors import UserError

FULL = {"data": "full"}
# These have neither a checksum nor a pinned commit.
UNVERIFIED = {"nqii", "arc_is", "mmlu_az", "ner_az", "ice_ec", "icelandic_qa", "sentence_errors_is"}


def test_every_source_with_files_is_covered():
    downloaded = {spec.source for spec in catalogue.tasks().values() if source(spec.source).files}
    assert downloaded == {*CONTENT, "hotter_and_colder"}


@pytest.mark.parametrize("name", CONTENT)
def test_a_run_fetches_on_first_use_and_marks_a_short_copy_unless_it_is_verified(
    name, upstreams, data_folder, caplog, monkeypatch
):
    monkeypatch.setenv("HF_TOKEN", "hf_not_for_datasets")
    upstreams.publish(name)
    for _ in range(2):
        results = evaluate(name, options=FULL, num_fewshot=1)
    assert results["results"][name]["alias"] == name + " [partial]" * (name in UNVERIFIED)
    assert ("rows where the upstream has" in record(results, name)["data_note"]) == (name in UNVERIFIED)
    assert f"Licence: {source(name).licence}" in caplog.text
    assert set(upstreams.downloads.values()) == {1}
    assert not any(headers["Authorization"] for headers in upstreams.headers)
    assert {path.suffix for path in data_folder.rglob("*") if path.is_file()} <= {".json", ".lock"}


@pytest.mark.parametrize("name", ["nqii", "winogrande_is"])
@pytest.mark.parametrize("fault", [404, 429, 500, "cut"])
def test_a_failed_download_leaves_nothing_and_can_be_repeated(name, fault, upstreams, command, data_folder):
    upstreams.publish(name)
    upstreams.faults["train"] = [fault] * 99
    status, printed = command("data", "fetch", name)
    assert status == 1 and "data fetch NAME --from PATH" in printed and "Traceback" not in printed
    assert not list(data_folder.glob("*.json"))
    upstreams.faults.clear()
    assert command("data", "fetch", name)[0] == 0


@pytest.mark.parametrize("name", ["nqii", "winogrande_is"])
def test_a_passing_429_is_waited_out(name, upstreams, command):
    upstreams.publish(name)
    upstreams.faults["train"] = [429]
    assert command("data", "fetch", name)[0] == 0


def test_a_wrong_checksum_is_refused(upstreams, command, tmp_path):
    upstreams.publish("ice_linguistic")
    upstreams.faults["ice_benchmark"] = ["corrupt"] * 9
    status, printed = command("data", "fetch", "ice_linguistic")
    assert status == 1 and "SHA256" in printed
    (tmp_path / "mine.jsonl").write_text("{}")
    status, printed = command("data", "fetch", "ice_linguistic", "--from", tmp_path / "mine.jsonl")
    assert status == 1 and "SHA-256 checksum" in printed


def test_a_hub_file_is_held_to_its_checksum(upstreams, command, monkeypatch):
    upstreams.publish("mmlu_az")
    (content,) = contents("mmlu_az").values()
    for pinned, status, told in [("0" * 64, 1, "SHA-256 checksum"), (sha256(content), 0, "mmlu_az: full")]:
        monkeypatch.setitem(
            source("mmlu_az").files, "table", replace(source("mmlu_az").files["table"], sha256=pinned)
        )
        result = command("data", "fetch", "mmlu_az")
        assert result[0] == status and told in result[1]


@pytest.mark.parametrize("name", ["mim_gold_ner", "nqii"])
@pytest.mark.parametrize(
    "first", [None, b"\n<!DOCTYPE html><title>CLARIN-IS</title>", b'<?xml version="1.0"?><html>']
)
def test_a_moved_file_is_taken_from_its_second_address(name, first, upstreams):
    upstreams.publish(name)
    expected = folder.load(name)
    old = dict.fromkeys(upstreams.files, first)
    upstreams.files = {f"/second{path}": content for path, content in upstreams.files.items()} | old
    assert folder.fetch(name, force=True) == expected


def test_a_damaged_archive_is_taken_from_its_second_address(upstreams):
    upstreams.publish("mim_gold_ner")
    ((path, archive),) = upstreams.files.items()
    upstreams.files = {path: archive[:-99], f"/second{path}": archive}
    assert folder.load("mim_gold_ner").status == "full"


@pytest.mark.parametrize("name", ["sentence_errors_is", "winogrande_is", "rrn"])
def test_the_parquet_branch_stands_in_for_a_file_and_is_not_taken_as_verified(name, upstreams):
    upstreams.publish(name)
    expected, second = folder.load(name).splits, source(name).files["table"].fallback
    upstreams.files = {upstreams.path_of(second): as_file(".parquet", CONTENT[name]("table"))}
    dataset = folder.fetch(name, force=True)
    assert (dataset.splits, dataset.status) == (expected, "partial")


def test_both_addresses_are_named_when_both_fail(upstreams, command):
    upstreams.publish("mim_gold_ner")
    upstreams.files.clear()
    status, printed = command("data", "fetch", "mim_gold_ner")
    assert status == 1 and "At its second address: 404" in printed and printed.count("\n    http") == 1


@pytest.mark.parametrize(
    ("rows", "status"), [(96, "partial"), (101, "full"), (104, "full"), (110, "partial")]
)
def test_a_second_hand_count_may_be_a_little_off(rows, status, upstreams):
    def resized(some):
        return [some[0] | {"question": f"Sual {number}"} for number in range(rows)]

    upstreams.publish("mmlu_az", contents("mmlu_az", resized))
    assert folder.load("mmlu_az").status == status


def test_an_unverified_upstream_with_few_usable_rows_is_partial(upstreams):
    upstreams.publish("mmlu_az", contents("mmlu_az", lambda rows: rows[:40] + rows[:1] * 62))
    dataset = folder.load("mmlu_az")
    assert (dataset.status, dataset.note) == ("partial", "only 40 test rows are usable, of about 102")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: [{"setning": "x"}], "and has ['setning']"),
        (lambda rows: [row | {"answer": "0"} for row in rows], "should hold one of ['1', '2'], and has '0'"),
        (lambda rows: b"<html>Log in</html>", "has no rows that can be read"),
        (lambda rows: [row | {"sentence": ""} for row in rows], "60 of the 60 rows of train.jsonl cannot"),
        (lambda rows: [row | {"option1": "a2"} for row in rows], "60 rows leave none to score"),
    ],
)
def test_a_changed_upstream_is_described(change, message, upstreams, command):
    upstreams.publish("winogrande_is", contents("winogrande_is", change))
    status, printed = command("data", "fetch", "winogrande_is")
    assert status == 1 and message in printed


def test_one_message_names_all_missing_data_before_any_work(upstreams):
    for name in catalogue.members("icelandic_suite")[1:]:
        upstreams.publish(name)
    upstreams.publish_blog([("Halló", "1")])
    upstreams.faults |= {"Corpus.zip": [404] * 9, "mmlu_az.jsonl": [404] * 9}
    model = Scripted()
    with pytest.raises(UserError) as raised:
        evaluate("icelandic_suite", model, options=FULL)
    message = str(raised.value)
    assert "\nhotter_and_colder: " in message and "\nmmlu_az: " in message and message.count("--from") == 1
    assert message.count("404") >= 2 and message.endswith("To run the rest: --tasks icelandic_lite,ner_az")
    assert not model.requests


def test_a_task_with_no_validation_split_says_so(upstreams):
    upstreams.publish("mmlu_az")
    with pytest.raises(UserError, match="mmlu_az has no validation split"):
        evaluate("mmlu_az", options=FULL | {"split": "validation"})


@pytest.mark.parametrize("switch", ["HF_HUB_OFFLINE", "HF_DATASETS_OFFLINE"])
def test_offline(switch, upstreams, monkeypatch, data_folder):
    for name in ("nqii", "rrn"):
        upstreams.publish(name)
    folder.load("nqii")
    monkeypatch.setenv("LM_EVAL_ICELANDIC_DATA", str(data_folder.rename(data_folder.with_name("copied"))))
    monkeypatch.setenv(switch, "1")
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("a network call"))
    assert evaluate("nqii", options=FULL)["results"]["nqii"]["f1,none"] == 1
    with pytest.raises(UserError, match=f"rrn: it must be downloaded into .*copied, which {switch} forbids"):
        evaluate("nqii,rrn", options=FULL)
    assert not upstreams.pauses


@pytest.mark.parametrize(
    ("damage", "message"),
    [(lambda text: text[:99], "is cut off"), (lambda text: text.replace("Jón", "Páll"), "has been changed")],
)
def test_changed_data_is_refused_until_fetched_again(damage, message, upstreams, command, data_folder):
    upstreams.publish("rrn")
    assert "missing" in next(
        line for line in command("data", "status")[1].splitlines() if line.startswith("rrn")
    )
    whole, path = folder.load("rrn"), data_folder / "rrn.json"
    path.write_text(damage(path.read_text("utf-8")), "utf-8")
    with pytest.raises(UserError, match=f"{message}.*data fetch rrn --force"):
        evaluate("rrn", options=FULL)
    assert "damaged" in command("data", "status")[1]
    assert command("data", "fetch", "rrn", "--force")[0] == 0 and folder.load("rrn") == whole


def test_a_full_disk_keeps_the_old_file(upstreams, command, data_folder, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    upstreams.publish("nqii")
    before = folder.load("nqii")
    monkeypatch.setattr("os.fsync", full)
    status, printed = command("data", "fetch", "nqii", "--force")
    assert status == 1 and "No space left" in printed and "LM_EVAL_ICELANDIC_DATA" in printed
    assert folder.load("nqii") == before and {path.name for path in data_folder.iterdir()} == {
        "nqii.json",
        "downloads",
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nqi"], "no task or group named nqi"),
        (["--from", "."], "--from takes the files of one dataset"),
        (["nqii", "--from", "nowhere"], "nowhere does not exist"),
        (["nqii", "--from", Path(__file__).parent], "holds no file like nqii_train_squad_format_tok.json"),
    ],
)
def test_bad_arguments(arguments, message, command):
    status, printed = command("data", "fetch", *arguments)
    assert status == 1 and message in printed


@pytest.mark.parametrize("number", [1, 2])
def test_a_stored_folder_opens(number, monkeypatch):
    stored = Path(__file__).with_name(f"format_{number}")
    monkeypatch.setenv("LM_EVAL_ICELANDIC_DATA", str(stored))
    assert json.loads((stored / "rrn.json").read_bytes())["format"] == number
    row = evaluate("rrn", options=FULL)["results"]["rrn"]
    assert (row["sample_len"], row["chrf,none"]) == (3, 1)
