"""Time all that a run of the suite does apart from the model, at its real sizes and at ten times those.

The rows of the data folder are repeated up to each size. The model has SmolLM2's tokenizer, chat template
and context, and answers at once with the start of the item's own text.
"""

import os
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from unittest import mock

from lm_eval.api.model import LM
from lm_eval.evaluator import evaluate
from lm_eval.tasks import TaskManager
from transformers import AutoTokenizer

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.data import folder
from lm_eval_icelandic.data.source import source
from lm_eval_icelandic.harness import data_checks, outcomes
from lm_eval_icelandic.harness.task import IcelandicTask
from lm_eval_icelandic.rows import main_text

STEPS = {
    "data": (data_checks, "prepare_quick"),
    "prompts": (IcelandicTask, "build_all_requests"),
    "scoring": (IcelandicTask, "process_results"),
    "errors": (outcomes, "scores"),
}


class Instant(LM):
    max_length = 8192

    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
        self.tok_encode = self.tokenizer.encode

    tokenizer_name = "instant"
    loglikelihood_rolling = None

    def apply_chat_template(self, chat_history: list, add_generation_prompt: bool = True) -> str:
        return self.tokenizer.apply_chat_template(chat_history, tokenize=False, add_generation_prompt=True)

    def loglikelihood(self, requests: list) -> list:
        return [(-float(hash(request.args) % 7), False) for request in requests]

    def generate_until(self, requests: list) -> list:
        return [main_text(request.doc)[:500] for request in requests]


def fill(target: Path, times: int) -> None:
    for name in catalogue.members("icelandic_suite"):
        data = folder.load(name)
        rows = islice(cycle(data.splits["test"]), times * source(name).sizes.test)
        test = [row | {"id": str(number), "group": str(number)} for number, row in enumerate(rows)]
        replace(data, splits=data.splits | {"test": test}).save(target / f"{name}.json")


def timed_run(group: str, chat: bool) -> Counter:
    seconds: Counter = Counter()

    def timing(step: str, function: Callable) -> Callable:
        def timed(*args: object, **kwargs: object) -> object:
            start = time.perf_counter()
            result = function(*args, **kwargs)
            seconds[step] += time.perf_counter() - start
            return result

        return timed

    with ExitStack() as stack:
        for step, (owner, name) in STEPS.items():
            stack.enter_context(mock.patch.object(owner, name, timing(step, getattr(owner, name))))
        model = Instant()
        tasks = timing("tasks", lambda: TaskManager(include_defaults=False).load([group]))()
        timing("all", evaluate)(model, tasks, apply_chat_template=chat, fewshot_as_multiturn=chat)
    seconds["all"] += seconds["tasks"]
    return seconds


if __name__ == "__main__":
    for times in (1, 10):
        with tempfile.TemporaryDirectory() as scratch:
            fill(Path(scratch), times)
            with mock.patch.dict(os.environ, {folder.VARIABLE: scratch}):
                for group, chat in (("icelandic_suite", False), ("icelandic_suite_gen", True)):
                    figures = ", ".join(
                        f"{step} {value:.1f} s" for step, value in timed_run(group, chat).items()
                    )
                    print(f"{times:2} x {group}{' as a chat' * chat}: {figures}", flush=True)
