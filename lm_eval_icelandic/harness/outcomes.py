"""Judge one response, and sum a task's outcomes up. An outcome is logged with each sample."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, TypedDict

import regex

from lm_eval_icelandic.answers.thinking import final_answer
from lm_eval_icelandic.harness.requests import Question
from lm_eval_icelandic.kinds import Classification, Kind
from lm_eval_icelandic.metrics.mean import Counts
from lm_eval_icelandic.metrics.resampling import estimates
from lm_eval_icelandic.responses import Response
from lm_eval_icelandic.rows import Row

# Composing a pile of combining marks takes quadratic time. Unicode's stream-safe limit is 30.
_PILED_MARKS = regex.compile(r"(\p{M}{30})\p{M}+")
Estimates = dict[str, tuple[float, float | None]]


class Outcome(TypedDict):
    id: str
    group: str
    category: str | None
    # "ok", "too_long", or one of three ways to be unreadable: "unparsed", "empty", "unfinished_thinking".
    status: str
    # Whether the answer reached its token limit.
    truncated: bool
    answer: Any
    credit: float
    shots: int | None
    counts: dict[str, Counts]


def judge(kind: Kind, row: Row, question: Question, responses: Sequence[Response]) -> Outcome:
    status, answer, counts, first = "unparsed", None, None, responses[0]
    if question.shots is None:
        status = "too_long"
    elif any(response.finish == "blocked" for response in responses):
        status = "empty"
    elif isinstance(kind, Classification) and not kind.spec.generates:
        answer, counts = kind.choose(row, [response.value[0] for response in responses])
    elif text := final_answer(
        _PILED_MARKS.sub(r"\1", first.value), question.thinking or first.maybe_thinking
    ):
        answer = kind.read(row, text)
    else:
        status = "unfinished_thinking" if text is None else "empty"
    counts = counts or kind.counts(row, answer)
    return Outcome(
        id=row["id"],
        group=row["group"],
        category=row.get("category"),
        status=status if answer is None else "ok",
        truncated=question.shots is not None and first.finish == "length",
        answer=answer,
        credit=kind.credit(counts),
        shots=question.shots,
        counts={metric: counts[metric] for metric in kind.spec.metrics},
    )


def scores(outcomes: Sequence[Outcome], metrics: Sequence[str]) -> Estimates:
    # With several processes, outcomes arrive in another order, and sums of floats depend on it.
    outcomes = sorted(outcomes, key=lambda outcome: (outcome["id"], outcome["credit"]))
    counts = {metric: [outcome["counts"][metric] for outcome in outcomes] for metric in metrics}
    return estimates(counts, [outcome["group"] for outcome in outcomes])


def shown(error: float | None) -> float | str:
    """A standard error as the harness wants it."""
    return "N/A" if error is None else error


def category_scores(outcomes: Sequence[Outcome], metric: str) -> Estimates:
    categories = defaultdict(list)
    for outcome in outcomes:
        if outcome["category"]:
            categories[outcome["category"]].append(outcome)
    return {f"{metric}_{name}": scores(some, [metric])[metric] for name, some in sorted(categories.items())}


def troubles(outcomes: Sequence[Outcome], shots: int) -> dict[str, int]:
    """How many items met each trouble. `unparsed` includes `empty` and `unfinished_thinking`."""
    statuses = Counter(outcome["status"] for outcome in outcomes)
    return {
        "unparsed": len(outcomes) - statuses["ok"] - statuses["too_long"],
        "empty": statuses["empty"],
        "unfinished_thinking": statuses["unfinished_thinking"],
        "truncated": sum(outcome["truncated"] for outcome in outcomes),
        "too_long": statuses["too_long"],
        "shots_lost": sum(outcome["shots"] not in (None, shots) for outcome in outcomes),
    }
