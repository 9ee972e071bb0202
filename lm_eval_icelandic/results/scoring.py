"""From the results of one task to estimates: by resampling the items where there are samples."""

from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np

from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.metrics import score
from lm_eval_icelandic.results import statistics, troubles
from lm_eval_icelandic.results.runs import TaskResult
from lm_eval_icelandic.results.samples import Outcome
from lm_eval_icelandic.results.statistics import Estimate, Resampled

# A run may have lost 5% of a task's texts, so two share at least 90%.
_LEAST_SHARED = 0.9
Draws = Sequence[TaskResult]
# One model's outcomes by id, for each of its draws.
Logs = Sequence[Mapping[str, Outcome]]


def has_samples(draws: Draws) -> bool:
    return all(draw.samples for draw in draws)


def shared_items(task: str, logs: Logs) -> list[str]:
    """The ids that all have, in the order of the first."""
    shared = [name for name in logs[0] if all(name in log for log in logs)]
    if any(sum(name in other for name in logs[0]) < _LEAST_SHARED * len(logs[0]) for other in logs):
        raise UserError(
            f"The runs have too few items of {task} in common ({len(shared)}) for vanished texts to explain "
            "it. Run them on one data folder, or leave the task out with --tasks."
        )
    return shared


def resampled(metric: str, models: Sequence[Logs], items: Sequence[str]) -> list[Resampled]:
    counts = [
        np.array([[draw[item].counts[metric] for item in items] for draw in draws], dtype=float)
        for draws in models
    ]
    return statistics.resample(metric, counts, [models[0][0][item].group for item in items])


def untroubled_gap(metric: str, ours: Logs, theirs: Logs, items: Sequence[str]) -> float | None:
    """The difference on the items that met no trouble in either run. None if there are none."""
    troubled = {item for log in (*ours, *theirs) for item, outcome in log.items() if outcome.troubled}
    if not (kept := [item for item in items if item not in troubled]):
        return None
    own, other = (
        fmean(score(metric, [log[item].counts[metric] for item in kept]) for log in logs)
        for logs in (ours, theirs)
    )
    return own - other


def stored(metric: str, draws: Draws) -> Estimate:
    scores, errors = [draw.scores[metric] for draw in draws], [draw.errors[metric] for draw in draws]
    return statistics.stored_score(metric, scores, errors, draws[0].items)


def shares(draws: Draws) -> dict[str, float]:
    """The share of items that met each trouble."""
    return troubles.mean(
        [{key: count / draw.items for key, count in draw.troubles.items()} for draw in draws]
    )
