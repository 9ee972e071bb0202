"""Read one results file of the harness. Outputs are built from these fields and no others."""

import json
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lm_eval_icelandic.catalogue import leaves
from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.files import check_size
from lm_eval_icelandic.metrics import METRICS
from lm_eval_icelandic.metrics.standard_error import from_plain_bootstrap
from lm_eval_icelandic.results.model import Model
from lm_eval_icelandic.results.troubles import TROUBLES
from lm_eval_icelandic.safe_text import printable

FORMATS = (1,)
MOST_MEGABYTES = 100
# The harness ends the names of a run's results and samples with the same time.
STAMP = re.compile(r"_(\d{4}-\d\d-\d\dT[\d.-]+)\.json$")
# The fields of a signature that say which questions were put. Scores that differ in one are never ranked.
QUESTIONS = ("version", "data", "split", "items", "prompts", "task")
# Every release has written these.
_SIGNED = ("version", "data", "split", "items", "prompts", "shots", "mode", "system")
_USAGE = ("requests", "prompt_tokens", "completion_tokens")


class NoTasksOfOursError(UserError):
    """A sound results file that holds only other tasks."""


@dataclass(frozen=True)
class Source:
    title: str
    homepage: str
    licence: str
    shareable: bool


@dataclass(frozen=True, eq=False)
class TaskResult:
    """One task in one results file."""

    name: str
    signature: dict[str, str]
    draw: int
    language: str
    kind: str
    # The headline comes first.
    scores: dict[str, float]
    errors: dict[str, float | None]
    items: int
    items_in_split: int
    gone: int
    troubles: dict[str, int]
    labels: dict[str, str]
    baseline: float
    baseline_method: str
    source: Source
    samples: Path | None
    model: Model
    # The numbers among the generation settings that were sent, and what an API counted. Empty if unknown.
    generation: dict[str, float]
    usage: dict[str, int]

    @property
    def headline(self) -> str:
        return next(iter(self.scores))

    @property
    def signed(self) -> str:
        return "|".join(f"{name}:{value}" for name, value in self.signature.items())

    @property
    def limited(self) -> bool:
        return self.items < self.items_in_split

    def field(self, name: str) -> str:
        """Of the signature, which in older results lacks some."""
        return self.signature.get(name, "default" if name == "template" else "none")

    def differences(self, other: "TaskResult") -> list[str]:
        """The fields in which the two signatures differ, less `task` where another field says why it does."""
        ours, theirs = self.signature, other.signature
        names = [name for name in ours | theirs if self.field(name) != other.field(name)]
        return [name for name in names if name != "task" or not {"version", "prompts"} & set(names)]

    def same_questions(self, other: "TaskResult") -> bool:
        """Where texts have vanished, samples let both be scored on the items that they share."""
        both = (self, other)
        mendable = any(one.gone for one in both) and all(one.samples and not one.limited for one in both)
        different = set(self.differences(other)) & set(QUESTIONS)
        return self.headline == other.headline and different <= ({"items"} if mendable else set())


@dataclass(frozen=True)
class Run:
    path: Path
    model: Model
    tasks: list[TaskResult]
    # Each group's tasks, and the tasks that are not this package's.
    groups: dict[str, list[str]]
    other_tasks: list[str]
    date: float | None
    harness_version: str


def read_run(path: Path) -> Run:
    if path.suffix == ".jsonl":
        raise UserError(f"{path} holds samples. Name the results_*.json file beside it, or its folder.")
    check_size(path, MOST_MEGABYTES, "a results file")
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        raise UserError(f"{path} is cut off or is not JSON. Copy it again, or run the model again.") from None
    if not isinstance(content, dict) or not {"results", "configs"} <= set(content):
        raise UserError(f"{path} is not a results file. Name what `lm_eval --output_path` wrote.")
    try:
        return _run(path, content)
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError) as error:
        detail = f"it lacks {error}" if isinstance(error, KeyError) else "a value is of the wrong kind"
        raise UserError(f"{path} is damaged: {detail}. Copy it again, or run the model again.") from None


def _run(path: Path, content: dict[str, Any]) -> Run:
    # A stock task's metadata can hold an `icelandic` key too: the options of the run.
    records = {
        name: record
        for name, config in content["configs"].items()
        if isinstance(record := (config.get("metadata") or {}).get("icelandic"), dict) and "format" in record
    }
    if not records:
        raise NoTasksOfOursError(f"{path} holds no task that `lm-eval-icelandic tasks` lists.")
    model = Model.from_results(content, records.values())
    tasks = [_task(path, name, content["configs"][name], content["results"][name], model) for name in records]
    children = content.get("group_subtasks") or {}
    return Run(
        path=path,
        model=model,
        tasks=tasks,
        groups={
            printable(name): list(map(printable, leaves(name, children)))
            for name in children
            if children[name]
        },
        other_tasks=[printable(name) for name in content["configs"] if name not in records],
        date=_number(content["date"]) if content.get("date") else None,
        harness_version=printable(content.get("lm_eval_version") or "unknown"),
    )


def _task(path: Path, name: str, config: dict[str, Any], row: dict[str, Any], model: Model) -> TaskResult:
    record = config["metadata"]["icelandic"]
    if record["format"] not in FORMATS or not set(record["metrics"]) <= set(METRICS):
        raise UserError(f"{path} was written by a newer lm-eval-icelandic. Upgrade this one to read it.")
    if any(key.startswith("bypass") for key in row):
        raise UserError(f"{path} has no scores. Run the model again without --predict_only.")
    signature = dict(printable(field).split(":", 1) for field in record["signature"].split("|"))
    if not record["metrics"] or record["items"] < 1:
        raise ValueError
    # Releases that did not count truncated answers stored plain bootstrap errors, and the generation settings
    # that were asked for, which an API was not always sent.
    older = "truncated" not in record
    sent = {} if older else config.get("generation_kwargs") or {}
    stamp = STAMP.search(path.name)
    samples = path.parent / f"samples_{name}_{stamp[1]}.jsonl" if stamp else None
    source = record["source"]
    return TaskResult(
        name=printable(name),
        signature=signature | {key: signature[key] for key in _SIGNED},
        draw=int(record["draw"]),
        language=printable(record["language"]),
        kind=printable(record["kind"]),
        scores={metric: _number(row[f"{metric},none"]) for metric in record["metrics"]},
        errors={metric: _error(metric, row, record, older) for metric in record["metrics"]},
        items=int(record["items"]),
        items_in_split=int(record["items_in_split"]),
        gone=int(record["gone"]),
        troubles={key: int(record[key]) for key in TROUBLES if key != "truncated" or not older},
        labels={str(label): str(word) for label, word in record["labels"].items()},
        baseline=_number(record["baseline"]),
        baseline_method=printable(record["baseline_method"]),
        source=Source(
            title=printable(source["title"]),
            homepage=printable(source["homepage"]),
            licence=printable(source["licence"]),
            shareable=source["shareable"] is True,
        ),
        samples=samples if samples and samples.is_file() else None,
        model=model,
        generation={key: value for key, value in sent.items() if type(value) in (int, float)},
        usage={key: int(record["usage"][key]) for key in _USAGE} if record.get("usage") else {},
    )


def _error(metric: str, row: dict[str, Any], record: dict[str, Any], plain: bool) -> float | None:
    if (stored := row[f"{metric}_stderr,none"]) == "N/A":
        return None
    value, error = _number(row[f"{metric},none"]), _number(stored)
    return (
        from_plain_bootstrap(metric, value, error, record["items"], len(record["labels"])) if plain else error
    )


def _number(value: Any) -> float:
    if not math.isfinite(value):
        raise ValueError
    return float(value)
