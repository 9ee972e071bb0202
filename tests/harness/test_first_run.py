"""The order of a first run: quick data, the model's name, the scrape, and only then the model."""

import json
import subprocess
import sys
from http.server import BaseHTTPRequestHandler

# The harness registers its own back ends only while there is no other.
import lm_eval.models
import pytest
from harness_runs import Scripted, evaluate, write_stock_task
from lm_eval.api.registry import model_registry
from lm_eval.tasks import TaskManager
from upstream_layouts import serving

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.cli import main
from lm_eval_icelandic.data import folder
from lm_eval_icelandic.errors import UserError

SLOW = "hotter_and_colder"


class Loading(Exception):
    """The harness has come to the loading of the model."""


class Heavy(Scripted):
    def __init__(self, pretrained, **_):
        raise Loading


if "heavy" not in model_registry:
    model_registry.register("heavy", target=Heavy)


def run(*tasks, model="heavy", model_args=None, include_path=None, options=None, **settings):
    manager = TaskManager(
        include_defaults=False, include_path=include_path, metadata={"icelandic": options or {}}
    )
    return lm_eval.simple_evaluate(model, model_args, list(tasks), task_manager=manager, **settings)


def scraped(upstreams):
    return sum(path.startswith("/blog") for path in upstreams.downloads)


@pytest.fixture
def suite(upstreams):
    for name in catalogue.members("icelandic_suite")[1:]:
        upstreams.publish(name)
    upstreams.publish_blog([(f"Orð {number}", str(number % 3)) for number in range(80)], per_page=20)
    return upstreams


def test_all_data_is_there_before_the_model_loads_and_the_scrape_comes_last(suite, tmp_path):
    (tmp_path / "config.json").touch()
    with pytest.raises(Loading):
        run("icelandic_suite", model_args={"pretrained": str(tmp_path)})
    assert all(map(folder.is_ready, catalogue.members("icelandic_suite")))
    assert [path.startswith("/blog") for path in suite.downloads][-5:] == [False, True, True, True, True]
    assert set(suite.downloads.values()) == {1}


def test_a_quick_failure_comes_before_the_scrape_and_the_model(suite, capsys):
    suite.faults["ner_az.jsonl"] = [404] * 9
    with pytest.raises(
        UserError, match=r"(?s)ner_az: .*404.*To run the rest: --tasks icelandic_core,mmlu_az$"
    ):
        run("icelandic_suite")
    assert (
        main(["data", "fetch"]) == 1 and f"{SLOW} takes long, and was not started" in capsys.readouterr().err
    )
    assert not scraped(suite)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("pretrained=org/mistyped", "pretrained=org/mistyped"),
        ("pretrained=./checkpoints/no/such", "pretrained=./checkpoints/no/such"),
        (f"pretrained={catalogue.TASK_YAMLS}", "holds no config.json"),
        ("pretrianed=org/model", "heavy needs pretrained=MODEL"),
        ("pretrained=org/model,revision=step9", "at the revision step9"),
        ("pretrained=org/model,peft=org/mistyped", "peft=org/mistyped"),
    ],
)
def test_a_mistyped_model_comes_before_the_scrape(arguments, named, suite):
    suite.files["/org/model/resolve/main/config.json"] = b"{}"
    with pytest.raises(UserError, match=named):
        run(SLOW, model_args=arguments)
    with pytest.raises(ValueError, match="no-such-back-end"):
        run(SLOW, model="no-such-back-end")
    assert not scraped(suite)


@pytest.mark.parametrize(
    ("arguments", "file"),
    [
        ("pretrained=org/model", "main/config.json"),
        ("pretrained=org/model,revision=1000", "1000/params.json"),
        ("pretrained=org/model,subfolder=best", "main/best/config.json"),
        ("pretrained=org/model,gguf_file=q4.gguf", "main/q4.gguf"),
        ("pretrained=s3://bucket/model", ""),
    ],
)
def test_a_model_that_is_there_is_not_refused(arguments, file, suite):
    suite.files[f"/org/model/resolve/{file}"] = b"{}"
    with pytest.raises(Loading):
        run(SLOW, model_args=arguments)
    assert folder.is_ready(SLOW) and not any(path.startswith("/org") for path in suite.downloads)


@pytest.mark.parametrize("concurrent", [1, 2])
def test_a_server_is_tried_once_before_the_scrape(concurrent, suite, monkeypatch):
    monkeypatch.setattr("tenacity.wait_exponential.__call__", lambda *_: 0)
    monkeypatch.setenv("OPENAI_API_KEY", "not-a-key")
    asked = []

    class Api(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["model"])
            known = asked[-1] == "right"
            self.send_response(200 if known else 404)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            reply = {"choices": [{"index": 0, "message": {"content": "jákvætt"}}]}
            self.wfile.write(
                json.dumps(reply if known else {"error": "not-a-key has no such model"}).encode()
            )

        def log_message(self, *_):
            pass

    with serving(Api) as address:

        def ask(name):
            arguments = {"model": name, "base_url": address, "num_concurrent": concurrent}
            settings = {"apply_chat_template": True, "limit": 2, "torch_random_seed": None}
            return run(f"{SLOW}_gen", model="openai-chat-completions", model_args=arguments, **settings)

        with pytest.raises(UserError, match=r"trial request.*404.*\[hidden\] has no such model"):
            ask("mistyped")
        assert not scraped(suite)
        ask("right")
        ask("right")
    assert asked.count("right") == 1 + 2 + 2


def test_offline_all_missing_data_is_named_before_the_model_loads():
    with pytest.raises(UserError, match=rf"(?s)mmlu_az: .*ner_az: .*{SLOW}: .*the rest: --tasks hellaswag$"):
        lm_eval.simple_evaluate("heavy", tasks=[SLOW, "azerbaijani_core", "hellaswag"])
    for tasks, options in [(["hellaswag"], {}), (["nqii"], {"data": "sample"})]:
        with pytest.raises(Loading):
            lm_eval.simple_evaluate("heavy", "pretrained=any", tasks=tasks, metadata={"icelandic": options})


@pytest.mark.parametrize("asked", ["mixed", "nested", "tagged", "mine", "mine.yaml"])
def test_our_tasks_are_found_however_they_are_named(asked, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_stock_task(tmp_path, "stock")
    files = {
        "mine": {"include": str(catalogue.TASK_YAMLS / "rrn.yaml"), "task": "mine", "tag": "tagged"},
        "mixed": {"group": "mixed", "task": ["stock", {"task": "rrn", "num_fewshot": 0}]},
        "nested": {"group": "nested", "task": [{"group": "inline", "task": [{"group": "mixed"}]}]},
    }
    for name, config in files.items():
        (tmp_path / f"{name}.yaml").write_text(json.dumps(config))
    with pytest.raises(UserError, match="rrn: it must be downloaded"):
        run(asked, include_path=str(tmp_path))
    assert not (tmp_path / "cache").exists()


def test_a_groups_keys_decide_which_data_its_members_need(tmp_path):
    members = [{"task": "rrn", "metadata": {"icelandic": {"data": "sample"}}}]
    members.append({"group": "azerbaijani_core", "data_file": "absent.json"})
    (tmp_path / "mine.yaml").write_text(json.dumps({"group": "mine", "task": members}))
    manager = TaskManager(include_defaults=False, include_path=str(tmp_path))
    with pytest.raises(UserError, match=r"(?s)mmlu_az: \S*absent.json cannot be read.*--tasks rrn$"):
        lm_eval.simple_evaluate("heavy", tasks=["mine"], task_manager=manager)


def test_damaged_data_and_wrong_options_come_before_the_model(data_folder):
    data_folder.mkdir()
    (data_folder / "rrn.json").write_text("{")
    with pytest.raises(UserError, match="is cut off"):
        run("rrn")
    with pytest.raises(UserError, match="Unknown option 'dta'"):
        run("rrn", options={"dta": "sample"})


def test_the_command_gives_our_errors_with_no_traceback():
    command = [sys.executable, "-m", "lm_eval", "--model", "dummy", "--tasks", "icelandic_suite"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "\nerror: Nothing was run, because some data is missing." in done.stderr


def test_only_a_group_whose_mean_leaves_tasks_out_says_what_it_is_of():
    groups = evaluate("icelandic_suite_gen", limit=1)["groups"]
    assert {row["alias"].strip(" -") for row in groups.values()} == {
        "icelandic_suite_gen [sample] (mean of 7 Icelandic tasks)",
        "icelandic_core_gen [sample]",
        "azerbaijani_core_gen [sample]",
    }
