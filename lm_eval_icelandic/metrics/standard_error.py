"""The one standard error of a score: the bootstrap's, with floors where the bootstrap is blind."""

import numpy as np

from lm_eval_icelandic.metrics import METRICS

_FEW_ANSWERS = 50
# Rounding leaves a score that never varies with a variance below this.
_NO_VARIANCE = 1e-18


def lowest(metric: str) -> float:
    return -1.0 if metric == "mcc" else 0.0


def variance(metric: str, sums: np.ndarray, resamples: np.ndarray) -> float:
    """Of the mean score over draws of shots. Shapes: (draws, groups, counts) and (draws, resamples)."""
    totals = sums.sum(1)
    value = float(METRICS[metric](totals).mean())
    seen = bootstrap_variance(resamples.mean(0), sums.shape[1])
    floors = [boundary_variance(metric, value, seen, telling_groups(sums))]
    if metric == "mcc":
        gold, predicted, _ = np.split(totals, 3, axis=-1)
        items = gold[0].sum()
        commonest = np.maximum(predicted.max(1), items - predicted.sum(1))
        if (items - commonest).mean() < _FEW_ANSWERS:
            floors.append(guessing_variance(value, items, int((gold[0] > 0).sum())) / len(sums))
    return max(seen, *floors)


def from_plain_bootstrap(metric: str, value: float, error: float, items: int, labels: int) -> float:
    """The standard error for one that was stored with no floors.

    Results do not say how often each label was given, so every MCC gets the floor of guessing.
    """
    seen = error**2 * items / max(1, items - 1)
    guessing = guessing_variance(value, items, labels) if metric == "mcc" else 0.0
    return max(seen, guessing, boundary_variance(metric, value, seen, items)) ** 0.5


def bootstrap_variance(resamples: np.ndarray, groups: int) -> float:
    # Resampling n groups gives (n - 1) / n of the true variance.
    return float(resamples.var(ddof=1)) * groups / (groups - 1)


def boundary_variance(metric: str, value: float, seen: float, groups: int) -> float:
    """The floor for a score that no resample moves, or that is at an end of its scale.

    One more group could move it by this step, which is also Wilson's bound at one standard error.
    """
    step = (1 - lowest(metric)) / (groups + 1)
    at_an_end = min(value - lowest(metric), 1 - value) < step
    return step**2 if at_an_end or seen < _NO_VARIANCE else 0.0


def guessing_variance(mcc: float, items: float, labels: int) -> float:
    """The floor for the MCC of a weak model, which gives one label almost always.

    If its few other answers happen to be right, no resample shows that they might as well have been wrong.
    """
    return (1 - mcc**2) / (items * max(1, labels - 1))


def telling_groups(sums: np.ndarray) -> int:
    """The groups that count. A sentence with no entity, real or claimed, says nothing of F1."""
    return max(1, int(sums.any((0, 2)).sum()))
