"""`lm-eval-icelandic data`, and fetching on first use, against a local server."""

import errno
import json
import os
from pathlib import Path

import lm_eval
import pytest
from harness_runs import Scripted, evaluate, record
from local_upstreams import CONTENT, contents
from upstream_layouts import file_name

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.data import folder
from lm_eval_icelandic.data.source import source
from lm_eval_icelandic.errors import UserError

FULL = {"data": "full"}


def test_every_source_with_files_is_covered():
    downloaded = {spec.source for spec in catalogue.tasks().values() if source(spec.source).files}
    assert downloaded == {*CONTENT, "hotter_and_colder"}


@pytest.mark.parametrize("name", CONTENT)
def test_a_run_fetches_on_first_use_and_marks_a_partial_copy(
    name, upstreams, data_folder, caplog, monkeypatch
):
    monkeypatch.setenv("HF_TOKEN", "hf_not_for_datasets")
    upstreams.publish(name)
    for _ in range(2):
        results = evaluate(name, options=FULL, num_fewshot=1)
    assert results["results"][name]["alias"] == f"{name} [partial]"
    assert "rows where the upstream has" in record(results, name)["data_note"]
    assert f"Licence: {source(name).licence}" in caplog.text
    assert set(upstreams.downloads.values()) == {1}
    assert not any(headers["Authorization"] for headers in upstreams.headers)
    assert {path.suffix for path in data_folder.rglob("*") if path.is_file()} <= {".json", ".lock"}


@pytest.mark.parametrize("name", CONTENT)
def test_files_downloaded_by_hand_give_the_same_rows(name, upstreams, command, tmp_path, monkeypatch):
    upstreams.publish(name)
    fetched = folder.load(name)
    for role, content in contents(name).items():
        path = tmp_path / "by hand" / file_name(source(name).files[role])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    monkeypatch.setenv("LM_EVAL_ICELANDIC_DATA", str(tmp_path / "other"))
    monkeypatch.setenv("HF_DATASETS_OFFLINE", "1")
    assert command("data", "fetch", name, "--from", tmp_path / "by hand")[0] == 0
    assert folder.load(name) == fetched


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


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: [{"setning": "x"}], "and has ['setning']"),
        (lambda rows: [row | {"answer": "0"} for row in rows], "should hold one of ['1', '2'], and has '0'"),
        (lambda rows: b"<html>Log in</html>", "not laid out as expected"),
        (lambda rows: [row | {"sentence": ""} for row in rows], "60 rows leave none to score"),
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


def test_offline_missing_data_is_named_before_the_model_loads():
    def run(*tasks, **options):
        lm_eval.simple_evaluate("no-such-back-end", tasks=list(tasks), metadata={"icelandic": options})

    with pytest.raises(UserError, match=r"(?s)mmlu_az: .*ner_az: .*To run the rest: --tasks hellaswag$"):
        run("azerbaijani_core", "hellaswag")
    for tasks, options in [(["hellaswag"], {}), (["nqii"], {"data": "sample"})]:
        with pytest.raises(ValueError, match="no-such-back-end"):
            run(*tasks, **options)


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


def test_a_folder_of_format_1_opens(monkeypatch):
    stored = Path(__file__).with_name("format_1")
    monkeypatch.setenv("LM_EVAL_ICELANDIC_DATA", str(stored))
    assert json.loads((stored / "rrn.json").read_bytes())["format"] == 1
    row = evaluate("rrn", options=FULL)["results"]["rrn"]
    assert (row["sample_len"], row["chrf,none"]) == (3, 1)
