"""Files that are not what they should be, and secrets."""

import base64
import gzip
import os
import re
import shutil

import pytest
from harness_runs import Scripted
from hypothesis import given
from hypothesis import strategies as st

from lm_eval_icelandic.results.model import Model


def record(content):
    return content["configs"]["scala_is"]["metadata"]["icelandic"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda content: content.pop("configs"), "is not a results file"),
        (lambda content: content.update(configs={"piqa": {}}), "holds no task that"),
        (lambda content: record(content).update(format=2), "newer lm-eval-icelandic"),
        (lambda content: record(content).pop("signature"), "is damaged: it lacks 'signature'"),
        (lambda content: record(content).update(items="many"), "is damaged"),
        (lambda content: content["results"]["scala_is"].update({"mcc,none": float("nan")}), "is damaged"),
        (lambda content: content["results"]["scala_is"].update({"mcc,none": 0.123}), "does not give the mcc"),
        (lambda content: content["results"].update(scala_is={"bypass,none": 999}), "--predict_only"),
    ],
)
def test_a_wrong_results_file(command, edited, weak, change, message):
    assert message in command("compare", *edited(weak, change).rglob("results_*"), fails=True)


@pytest.mark.parametrize(
    ("pattern", "cut", "message"),
    [
        ("results_*", lambda data: data[:-50], "is cut off or is not JSON"),
        ("samples_nqii_*", lambda data: data[:-50], "is cut off or damaged"),
        ("samples_nqii_*", lambda data: data.split(b"\n", 1)[1], "has 29 of the run's 30 items"),
        ("samples_nqii_*", lambda data: b"", "has 0 of the run's 30 items"),
    ],
)
def test_a_cut_off_file_is_named(command, edited, weak, pattern, cut, message):
    (path,) = (run := edited(weak)).rglob(pattern)
    path.write_bytes(cut(path.read_bytes()))
    assert f"{path} {message}" in command("compare", run, fails=True)


@pytest.mark.parametrize(("pattern", "megabytes"), [("results_*", 100), ("samples_nqii_*", 2000)])
def test_a_huge_file_is_refused_unread(command, edited, weak, pattern, megabytes):
    (path,) = (run := edited(weak)).rglob(pattern)
    os.truncate(path, megabytes * 10**6 + 1)
    assert f"larger than {megabytes} MB" in command("compare", run, fails=True)
    path.unlink()


def test_wrong_paths_and_tasks(command, weak, tmp_path):
    assert "There is no file or folder" in command("compare", tmp_path / "absent", fails=True)
    assert "holds no results" in command("compare", tmp_path, fails=True)
    assert "holds samples" in command("compare", next(weak.rglob("samples_*")), fails=True)
    assert "No run has arc_is" in command("compare", weak, "--tasks", "arc_is", fails=True)
    assert "Name an .html file" in command("report", weak, "-o", tmp_path / "results.json", fails=True)


def test_two_runs_in_one_folder_must_be_named(command, compare, make_run, tmp_path):
    for skill in (0, 1):
        shutil.copytree(make_run(skill=skill), tmp_path, dirs_exist_ok=True)
    old, new = sorted(tmp_path.rglob("results_*"))
    assert f"not draws of one model: {old.name} and {new.name}" in command("compare", tmp_path, fails=True)
    assert compare(old, new)["scala_is", f"model {new.name}"]["verdict"] == "better"


def test_a_folder_of_several_models(compare, weak, strong, tmp_path):
    for run in (weak, strong):
        shutil.copytree(run, tmp_path, dirs_exist_ok=True)
    assert compare(tmp_path)["against"] == "strong"
    assert compare(tmp_path / "lab__weak", tmp_path) == compare(weak, strong)


def test_stock_tasks_do_no_harm(compare, edited, weak):
    def add_stock_task(content):
        content["configs"]["piqa"] = {"task": "piqa", "metadata": {"icelandic": {"draw": 0}}}
        content["results"]["piqa"] = {"acc,none": 0.5}
        content["group_subtasks"] |= {"piqa": [], "mixed": ["piqa", "nqii", "scala_is"]}

    board = compare(edited(weak, add_stock_task))
    assert board["scores"] == compare(weak)["scores"]
    assert "not this package's tasks: piqa." in board["notes"]


URL = "https://me:SECRET-password@api.example/v1?key=SECRET-query"


@pytest.mark.parametrize(
    "model_args",
    [
        f"model={URL},api_key=SECRET-api-key,token=SECRET-header",
        {
            "model": "lab/m",
            "base_url": URL,
            "token": "SECRET-api-key",
            "header": {"A": "Bearer SECRET-header"},
        },
    ],
)
def test_no_secret_reaches_any_output(command, make_run, edited, tmp_path, model_args):
    echo = Scripted(lambda task, row: "SECRET-password SECRET-query SECRET-api-key SECRET-header")
    run = make_run(tasks="nqii", lm=echo, model_args=model_args, system_instruction="Use SECRET-api-key.")
    styles = ("table", "markdown", "latex", "csv", "json")
    outputs = [command("compare", run, edited(run), "--format", style) for style in styles]
    command("report", run, "-o", tmp_path / "report.html")
    command("export", run, "--to", "model-card", "-o", tmp_path)
    command("export", run, "--to", "eee", "-o", tmp_path, "--model-id", "lab/m")
    outputs += [path.read_text("utf-8") for path in tmp_path.rglob("*") if path.is_file()]
    packed = re.findall(r'application/gzip"[^>]*>([^<]+)', "".join(outputs))
    outputs += [gzip.decompress(base64.b64decode(text)).decode() for text in packed]
    assert len(outputs) == 10 and "Use [hidden]." in outputs[-1]
    assert not any("SECRET" in output for output in outputs)


def test_no_password_is_shown_in_a_folder_that_the_harness_named(command, make_run, caplog):
    one, other = (make_run(f"https://me:{word}@api.example/v1") for word in ("pw1", "pw2"))
    (first,), (second,) = one.iterdir(), other.iterdir()
    (first / "results_stock.json").write_text('{"results": {}, "configs": {}}')
    shown = command("compare", first, second) + caplog.text
    assert "Left out" in shown
    next(second.glob("results_*")).write_text("{")
    shown += command("compare", other, fails=True)
    assert "https__[hidden]/results_" in shown and not re.search(r"pw\d", shown)


@given(st.text("abc:@%!=&", max_size=12))
def test_no_password_of_any_length_stays_in_a_name(password):
    content = {"config": {"model_args": {"model": f"https://user:{password}@host/model?key={password}"}}}
    assert Model.from_results(content).name == "https://host/model"
