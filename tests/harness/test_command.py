"""The `lm_eval` command on an API: no key in any output, and no paid answer lost."""

import json
import os
import re
import signal
import subprocess
import sys
import threading

import pytest
from harness_runs import evaluate, write_stock_task
from lm_eval.__main__ import cli_evaluate
from lm_eval.tasks import TaskManager
from mock_api import ITEMS, TASK, run, saying

SAMPLE = json.dumps({"icelandic": {"data": "sample"}})


def arguments(api, *more, model_args="", path="", tasks=TASK):
    model_args = f"model=some-model,base_url={api.address}{path}{model_args}"
    return [
        *("--model", "local-chat-completions", "--model_args", model_args, "--apply_chat_template"),
        *("--tasks", tasks, "--metadata", SAMPLE, *map(str, more)),
    ]


@pytest.fixture
def command(monkeypatch):
    """In this process, and without indexing the stock tasks."""
    stock = TaskManager.__init__
    monkeypatch.setattr(
        TaskManager, "__init__", lambda self, **given: stock(self, **given | {"include_defaults": False})
    )
    # Or the command would keep its log from caplog.
    monkeypatch.setattr("lm_eval.utils._LOGGING_CONFIGURED", True)
    monkeypatch.setattr("lm_eval.evaluator.add_env_info", lambda results: None)

    def call(words):
        monkeypatch.setattr("sys.argv", ["lm_eval", *words])
        cli_evaluate()

    return call


@pytest.mark.parametrize("with_config", [False, True])
@pytest.mark.parametrize("key", ["sk-a-long-secret-key", "sk-1x7"])
def test_no_key_reaches_the_results_the_log_or_standard_output(
    api, command, key, with_config, tmp_path, capsys, caplog
):
    api(saying("já"))
    api.address = api.address.replace("://", f"://me:{key}u@")
    more = [
        "--output_path",
        tmp_path / "out",
        "--log_samples",
        "--show_config",
        "--gen_kwargs",
        f"api_key={key}g",
    ]
    more += ["--include_path", write_stock_task(tmp_path, "stock")]
    if with_config:
        (tmp_path / "run.yaml").write_text("batch_size: 1")
        more += ["--config", tmp_path / "run.yaml"]
    command(
        arguments(
            api,
            *more,
            model_args=f",api_key={key},x_token={key}x",
            path=f"/?token={key}q",
            tasks=f"{TASK},stock",
        )
    )
    files = list((tmp_path / "out").rglob("*.json*"))
    outputs = [*capsys.readouterr(), caplog.text, *map(str, files), *(file.read_text() for file in files)]
    assert len(files) == 3 and "Initializing" in caplog.text and "some-model" in outputs[0]
    assert not [line for output in outputs for line in output.splitlines() if key in line]
    assert api.bodies[0]["api_key"] == f"{key}g"


def test_a_python_callers_arguments_keep_their_key(api):
    api(saying("já"))
    given = {"model": "some-model", "base_url": api.address, "auth_token": "sk-a-long-secret-key"}
    results = evaluate(TASK, "local-chat-completions", model_args=given, apply_chat_template=True)
    assert (results["config"]["model_args"]["auth_token"], given["auth_token"]) == (
        "[hidden]",
        "sk-a-long-secret-key",
    )


@pytest.mark.parametrize("place", ["file/runs", "file/results.json", "file", "link"])
def test_an_output_path_that_cannot_be_written_is_refused_before_the_run(api, command, place, tmp_path):
    api(saying("já"))
    (tmp_path / "file").touch()
    (tmp_path / "link").symlink_to(tmp_path / "gone")
    with pytest.raises(SystemExit, match=r"--output_path .* cannot be written"):
        command(arguments(api, "--output_path", tmp_path / place))
    assert not api.bodies


def test_answers_outlast_a_failure_to_save(api, command, tmp_path, capsys):
    def block_the_folder(_):
        (tmp_path / "out").touch()
        return saying("já")

    api(block_the_folder)
    with pytest.raises(
        SystemExit, match=f"(?s)Not all results were saved.*{ITEMS} answers are saved"
    ) as exit:
        command(arguments(api, "--output_path", tmp_path / "out", "--log_samples"))
    assert "|mcc" in capsys.readouterr().out
    api(500)
    command(arguments(api, "--output_path", tmp_path / "next", "--use_cache", str(exit.value).split()[-1]))
    assert list((tmp_path / "next").rglob("results_*.json")) and not api.bodies


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_names_the_saved_answers(api, sent, tmp_path):
    asked, done = threading.Event(), threading.Event()

    def hang(_):
        asked.set()
        done.wait(60)
        return "drop"

    api(saying("já"), saying("já"), hang)
    script = (
        "import functools, lm_eval.__main__ as main, lm_eval.tasks as tasks; manager = tasks.TaskManager;"
        "manager.__init__ = functools.partialmethod(manager.__init__, include_defaults=False);"
        "main.cli_evaluate()"
    )
    words = [sys.executable, "-c", script, *arguments(api)]
    with subprocess.Popen(
        words, stderr=subprocess.PIPE, text=True, env=os.environ | {"TMPDIR": str(tmp_path)}
    ) as process:
        assert asked.wait(120)
        process.send_signal(sent)
        told = process.communicate(timeout=30)[1]
    done.set()
    saved, cache = re.search(r"(\d) answers are saved. To go on, add: --use_cache (.*)", told).groups()
    assert process.returncode == 130 and "Traceback" not in told
    run(api(saying("já")), use_cache=cache)
    assert len(api.bodies) == ITEMS - int(saved)
