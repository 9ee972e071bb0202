"""Intervals and tests. docs/results.md explains them, and tests/results/test_simulation.py checks them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from lm_eval_icelandic.metrics import METRICS
from lm_eval_icelandic.metrics.resampling import group_sums, resampled_sums

ALPHA = 0.05
_FEW_ANSWERS = 50
# With fewer groups of items, resampling says next to nothing of the noise.
_LEAST_GROUPS = 5
_WILSON_SHIFT = 1.96**2 / 2


class Noise(NamedTuple):
    """The variance of an estimate, and the degrees of freedom with which it is known."""

    variance: float
    freedom: float

    @property
    def error(self) -> float:
        return math.sqrt(self.variance)

    @property
    def quantile(self) -> float:
        return float(stdtrit(self.freedom, 1 - ALPHA / 2))


@dataclass(frozen=True)
class Estimate:
    """A score, or a difference of scores. Too few groups of items give no noise, and NaN for the ends."""

    value: float
    noise: Noise | None = None
    low: float = math.nan
    high: float = math.nan
    # For a difference: on how many groups of items the two sides differ at all.
    disagreements: int = 0


@dataclass(frozen=True)
class Resampled:
    """One model's scores on one task, for each draw of shots."""

    # Shapes: (draws), (draws, resamples of the items), and (draws, groups, counts).
    scores: np.ndarray
    resamples: np.ndarray
    sums: np.ndarray
    unseen_variance: float

    @property
    def groups(self) -> int:
        return self.sums.shape[1]

    @property
    def telling(self) -> int:
        """The groups that count. A sentence with no entity, real or claimed, says nothing of F1."""
        return max(1, int(self.sums.any((0, 2)).sum()))


def resample(metric: str, models: Sequence[np.ndarray], groups: Sequence[str]) -> list[Resampled]:
    """Score every model on the same resamples. Each model's counts have the shape (draws, items, counts)."""
    counts = np.concatenate(models)
    sums = group_sums(np.hstack(list(counts)), groups)
    totals, sums = (np.stack(np.split(part, len(counts), axis=1)) for part in (resampled_sums(sums), sums))
    edges = np.cumsum([len(model) for model in models])[:-1]
    parts = (METRICS[metric](sums.sum(1)), METRICS[metric](totals), sums)
    each = zip(*(np.split(part, edges) for part in parts), strict=True)
    return [
        Resampled(scores, resamples, own, _unseen_variance(metric, scores, resamples, own))
        for scores, resamples, own in each
    ]


def lowest(metric: str) -> float:
    return -1.0 if metric == "mcc" else 0.0


def score(metric: str, model: Resampled) -> Estimate:
    """The mean over draws."""
    value = float(model.scores.mean())
    if model.groups < _LEAST_GROUPS:
        return Estimate(value)
    variance = model.resamples.mean(0).var(ddof=1) + model.unseen_variance
    noise = _together(_item_noise(variance, model.groups), *_draw_noise(model))
    return _wilson(value, noise, lowest(metric), model.telling)


def stored_score(
    metric: str, scores: Sequence[float], errors: Sequence[float | None], items: int, labels: int
) -> Estimate:
    """The same from a results file alone. It cannot tell how much noise averages out over draws."""
    value, variances = float(np.mean(scores)), [error**2 for error in errors if error is not None]
    if items < _LEAST_GROUPS or len(variances) < len(scores):
        return Estimate(value)
    # Nor whether the model gave one label almost always: see _unseen_variance.
    least = _guessing_variance(value, items, labels) if metric == "mcc" else 0
    noises = [_item_noise(max(least, float(np.mean(variances))), items)]
    if len(scores) > 1:
        noises.append(Noise(float(np.var(scores, ddof=1)) / len(scores), len(scores) - 1))
    return _wilson(value, _together(*noises), lowest(metric), items)


def difference(metric: str, model: Resampled, first: Resampled, same_draws: bool) -> Estimate:
    """Paired over items, and over draws too where both models had the same ones."""
    value = float(model.scores.mean() - first.scores.mean())
    if model.groups < _LEAST_GROUPS:
        return Estimate(value)
    gaps = model.resamples.mean(0) - first.resamples.mean(0)
    sides = (
        [replace(model, scores=model.scores - first.scores, resamples=model.resamples - first.resamples)]
        if same_draws
        else [model, first]
    )
    draw_noises = [noise for side in sides for noise in _draw_noise(side)]
    variance = gaps.var(ddof=1) + model.unseen_variance + first.unseen_variance
    noise = _together(_item_noise(variance, model.groups), *draw_noises)
    margin, span = noise.quantile * noise.error, 1 - lowest(metric)
    disagreements = int((~np.isclose(model.sums.mean(0), first.sums.mean(0))).any(-1).sum())
    if disagreements < _LEAST_GROUPS:
        # Runs that differ on this share of all such items can well agree on every one that was scored.
        margin = max(margin, span * (1 - (ALPHA / 2) ** (1 / max(model.telling, first.telling))))
    # A count of few disagreements falls short more often than it overshoots, as in Wilson's interval.
    lean = value * _WILSON_SHIFT / max(1, disagreements)
    low, high = value - margin + min(0, lean), value + margin + max(0, lean)
    return Estimate(value, noise, max(-span, low), min(span, high), disagreements)


def mean(parts: Sequence[Estimate]) -> Estimate:
    """The unweighted mean over tasks, whose items and shots are independent."""
    value, count = float(np.mean([part.value for part in parts])), len(parts)
    noises = [part.noise for part in parts if part.noise]
    if len(noises) < count:
        return Estimate(value)
    # Welch and Satterthwaite's degrees of freedom.
    total, spread = sum(one.variance for one in noises), sum(one.variance**2 / one.freedom for one in noises)
    noise = Noise(total / count**2, total**2 / spread if spread else sum(one.freedom for one in noises))
    # Each side is built from the same side of the parts, so that it leans as they do.
    sides = np.array([[part.value - part.low, part.high - part.value] for part in parts])
    errors = sides / [[one.quantile] for one in noises]
    # No wider than the parts' own sides, which keep within the scale.
    widths = np.minimum(noise.quantile * np.linalg.norm(errors, axis=0) / count, sides.mean(0))
    below, above = widths.tolist()
    return Estimate(value, noise, value - below, value + above, sum(part.disagreements for part in parts))


def p_value(gap: Estimate) -> float:
    """The two-sided chance of so large a difference between equal models."""
    if not gap.noise or not gap.value:
        return 1.0
    student = 2 * stdtr(gap.noise.freedom, -abs(gap.value) / gap.noise.error) if gap.noise.error else 0
    # Resampling trusts a few disagreements too much. Even if all go one way, coin tosses do that this often.
    return min(1.0, max(float(student), 2.0 ** (1 - gap.disagreements)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust p-values so that the chance of any false finding among them all is at most ALPHA."""
    order = np.argsort(p_values)
    scaled = np.sort(p_values) * np.arange(len(order), 0, -1)
    return np.minimum(np.maximum.accumulate(scaled), 1)[np.argsort(order)].tolist()


def _guessing_variance(mcc: float, items: float, labels: int) -> float:
    return (1 - mcc**2) / (items * max(1, labels - 1))


def _unseen_variance(metric: str, scores: np.ndarray, resamples: np.ndarray, sums: np.ndarray) -> float:
    """What resampling misses in the MCC of a weak model, which gives one label almost always.

    If its few other answers happen to be right, no resample shows that they might as well have been wrong.
    """
    if metric != "mcc":
        return 0.0
    gold, predicted, _ = np.split(sums.sum(1), 3, axis=-1)
    items = gold[0].sum()
    commonest = np.maximum(predicted.max(1), items - predicted.sum(1))
    if (items - commonest).mean() >= _FEW_ANSWERS:
        return 0.0
    guessing = _guessing_variance(scores.mean(), items, int((gold[0] > 0).sum())) / len(scores)
    return max(0.0, guessing - float(resamples.mean(0).var(ddof=1)))


def _item_noise(resampled_variance: float, groups: int) -> Noise:
    # Resampling n groups gives (n - 1) / n of the true variance.
    return Noise(float(resampled_variance) * groups / (groups - 1), groups - 1)


def _draw_noise(model: Resampled) -> list[Noise]:
    draws = len(model.scores)
    if draws < 2:
        return []
    # Draws also differ because single items go this way or that, which the item noise has counted.
    counted = (model.resamples - model.resamples.mean(1, keepdims=True)).var(0, ddof=1).mean()
    spread = max(model.scores.var(ddof=1), counted)
    return [Noise(float(spread) / draws, draws - 1), Noise(-float(counted) / draws, model.groups - 1)]


def _together(*noises: Noise) -> Noise:
    """Welch's rule is too bold for a handful of draws, so each source counts by its share of the variance."""
    total, spread = sum(one.variance for one in noises), sum(one.variance / one.freedom for one in noises)
    return Noise(total, max(1, total / spread)) if total > 0 and spread > 0 else Noise(0, noises[0].freedom)


def _wilson(value: float, noise: Noise, floor: float, groups: int) -> Estimate:
    """Wilson's interval, for as many coin tosses as would give this standard error.

    It leans away from the ends of the scale, where score ± 1.96 errors is too short, and even at a score of
    0 or 1 it has a width.
    """
    span = 1 - floor
    share, error = min(1.0, max(0.0, (value - floor) / span)), noise.error / span
    tosses = share * (1 - share) / error**2 if error > 1e-9 and 0 < share < 1 else groups
    weight = noise.quantile**2 / tosses
    centre = (share + weight / 2) / (1 + weight)
    margin = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    low, high = (floor + span * min(1.0, max(0.0, end)) for end in (centre - margin, centre + margin))
    return Estimate(value, noise, min(low, value), max(high, value))
