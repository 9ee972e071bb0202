"""Run the real harness with models whose answers the test decides."""

import json
from functools import cache

import lm_eval.evaluator
from lm_eval.api.model import LM
from lm_eval.tasks import TaskManager


class Scripted(LM):
    """Answers `reply(task, row)`, or else gold. `max_length` gives it a context, at one token a word."""

    def __init__(self, reply=None, max_length=None, template=json.dumps):
        super().__init__()
        self.reply = reply or (lambda task, row: task.doc_to_target(row))
        self.template = template
        self.tasks = {}
        self.requests = []
        if max_length:
            self.max_length, self.tokenizer = max_length, True

    def _replies(self, requests):
        self.requests += requests
        return [self.reply(self.tasks[request.task_name], request.doc) for request in requests]

    def loglikelihood(self, requests):
        # A nested label comes with the end of its turn.
        asked = (request.args[1].partition('"}')[0].strip() for request in requests)
        pairs = zip(asked, self._replies(requests), strict=True)
        return [(0.0 if text == reply.strip() else -9.0, False) for text, reply in pairs]

    def generate_until(self, requests):
        return self._replies(requests)

    def loglikelihood_rolling(self, requests):
        raise NotImplementedError

    def tok_encode(self, text):
        return text.split()

    def apply_chat_template(self, chat_history, add_generation_prompt=True):
        return self.template(chat_history)

    tokenizer_name = "scripted"


@cache
def _quiet_environment_report():
    """The harness lists every installed package after each run, which takes seconds."""
    lm_eval.evaluator.add_env_info = lambda results: None


def evaluate(tasks, model=None, options=None, include_path=None, **settings):
    """`simple_evaluate`, by default on the embedded sample. Stock tasks are not indexed."""
    _quiet_environment_report()
    metadata = {"icelandic": {"data": "sample"} | (options or {})}
    manager = TaskManager(include_defaults=False, include_path=include_path, metadata=metadata)
    model, load = model or Scripted(), manager.load

    def load_and_tell_model(names):
        loaded = load(names)
        model.tasks = loaded["tasks"]
        return loaded

    if isinstance(model, Scripted):
        manager.load = load_and_tell_model
    return lm_eval.simple_evaluate(
        model=model, tasks=tasks.split(","), task_manager=manager, torch_random_seed=None, **settings
    )


def record(results, task):
    return results["configs"][task]["metadata"]["icelandic"]


def prompts(results, task):
    return [sample["arguments"][0][0] for sample in results["samples"][task]]


def answers(results, task):
    return [sample["filtered_resps"][0] for sample in results["samples"][task]]


def write_stock_task(folder, name):
    """A generation task of the harness's own kind, with one row. Returns its --include_path."""
    (folder / "rows.json").write_text('{"q": "Hvar er Hekla?", "a": "Sunnan"}')
    config = {"task": name, "dataset_path": "json", "test_split": "train"}
    config |= {"doc_to_text": "q", "doc_to_target": "a"}
    config["dataset_kwargs"] = {"data_files": str(folder / "rows.json"), "cache_dir": str(folder / "cache")}
    (folder / f"{name}.yaml").write_text(json.dumps(config))
    return str(folder)
