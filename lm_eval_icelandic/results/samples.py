"""Read what --log_samples wrote for one task, and check that it belongs to the results beside it."""

import json
import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.files import check_size
from lm_eval_icelandic.metrics import METRICS
from lm_eval_icelandic.results.runs import TaskResult
from lm_eval_icelandic.rows import Row
from lm_eval_icelandic.safe_text import hide

MOST_MEGABYTES = 2000


@dataclass(frozen=True, slots=True)
class Outcome:
    id: str
    group: str
    category: str | None
    status: str
    credit: float
    counts: dict[str, list[float]]
    truncated: bool
    shots_lost: bool

    @property
    def troubled(self) -> bool:
        return self.status != "ok" or self.truncated or self.shots_lost


@dataclass(frozen=True, slots=True)
class Sample(Outcome):
    """An outcome with its texts, in which the run's secrets are hidden."""

    row: Row
    gold: str
    # Empty for an item that was too long to be put to the model.
    prompt: str
    answer: Any
    # What the model wrote, or None where it was scored by log-likelihood.
    output: str | None
    likelihoods: list[tuple[str, str]]


Parsed = TypeVar("Parsed", bound=Outcome)


def read_outcomes(task: TaskResult) -> dict[str, Outcome]:
    """By id. Most of a line is prompts, and they come before the outcome, so only its end is parsed."""

    def parse(line: bytes) -> Outcome:
        logged = json.loads(b"{" + line[line.rindex(b'"outcome":') :])
        return Outcome(*_outcome_fields(task, logged["outcome"]))

    return _read(task, parse)


def read_samples(task: TaskResult) -> dict[str, Sample]:
    def parse(line: bytes) -> Sample:
        logged = json.loads(line)
        outcome, requests = logged["outcome"], list(logged["arguments"].values())
        asked, responses = outcome["status"] != "too_long", logged["filtered_resps"]
        generated = isinstance(responses[0], str)
        prompt = requests[0]["arg_0"]
        # For a chat API, the harness logs the messages as one JSON string in a list.
        prompt = prompt[0] if isinstance(prompt, list) else prompt
        scored = zip(requests, responses, strict=True) if asked and not generated else ()
        return Sample(
            *_outcome_fields(task, outcome),
            row=dict(logged["doc"]),
            gold=str(logged["target"]),
            prompt=hidden(str(prompt)) if asked else "",
            answer=hidden(outcome["answer"]),
            output=hidden(responses[0]) if asked and generated else None,
            likelihoods=[(request["arg_1"], str(response[0])) for request, response in scored],
        )

    def hidden(value: Any) -> Any:
        if isinstance(value, list):
            return [hidden(inner) for inner in value]
        return hide(value, task.model.secrets) if isinstance(value, str) else value

    return _read(task, parse)


def _outcome_fields(
    task: TaskResult, logged: dict[str, Any]
) -> tuple[str, str, str | None, str, float, dict[str, Any], bool, bool]:
    return (
        str(logged["id"]),
        str(logged["group"]),
        logged["category"],
        str(logged["status"]),
        float(logged["credit"]),
        logged["counts"],
        bool(logged.get("truncated")),
        logged["shots"] not in (None, int(task.signature["shots"])),
    )


def _read(task: TaskResult, parse: Callable[[bytes], Parsed]) -> dict[str, Parsed]:
    assert task.samples
    check_size(task.samples, MOST_MEGABYTES, "a samples file")
    way_out = "Copy it again, or remove it to go on without this task's items."
    parsed: dict[str, Parsed] = {}
    copies: Counter[str] = Counter()
    try:
        with task.samples.open("rb", buffering=2**20) as lines:
            for outcome in map(parse, lines):
                # A published split can hold a row twice, and then both count.
                copies[outcome.id] += 1
                parsed[outcome.id + (f"-{copies[outcome.id]}" if copies[outcome.id] > 1 else "")] = outcome
        if len(parsed) != task.items:
            raise UserError(f"{task.samples} has {len(parsed)} of the run's {task.items} items. {way_out}")
        for metric, stored in task.scores.items():
            sums = np.sum([outcome.counts[metric] for outcome in parsed.values()], axis=0, dtype=float)
            if not math.isclose(METRICS[metric](sums), stored, abs_tol=1e-6):
                raise UserError(f"{task.samples} does not give the {metric} in its results file. {way_out}")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UserError(f"{task.samples} is cut off or damaged. {way_out}") from None
    return parsed
