"""Intervals and tests. docs/results.md explains them, and tests/results/test_simulation.py checks them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from lm_eval_icelandic.metrics import METRICS, standard_error
from lm_eval_icelandic.metrics.resampling import group_sums, resampled_sums
from lm_eval_icelandic.metrics.standard_error import bootstrap_variance, lowest, telling_groups
from lm_eval_icelandic.results import sign_test

ALPHA = 0.05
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
    # For a difference: the groups of items that each side won.
    tally: sign_test.Tally | None = None


@dataclass(frozen=True)
class Resampled:
    """One model's scores on one task, for each draw of shots."""

    # Shapes: (draws), (draws, resamples of the items), and (draws, groups, counts).
    scores: np.ndarray
    resamples: np.ndarray
    sums: np.ndarray

    @property
    def groups(self) -> int:
        return self.sums.shape[1]


def resample(metric: str, models: Sequence[np.ndarray], groups: Sequence[str]) -> list[Resampled]:
    """Score every model on the same resamples. Each model's counts have the shape (draws, items, counts)."""
    counts = np.concatenate(models)
    sums = group_sums(np.hstack(list(counts)), groups)
    totals, sums = (np.stack(np.split(part, len(counts), axis=1)) for part in (resampled_sums(sums), sums))
    edges = np.cumsum([len(model) for model in models])[:-1]
    parts = (METRICS[metric](sums.sum(1)), METRICS[metric](totals), sums)
    return [Resampled(*own) for own in zip(*(np.split(part, edges) for part in parts), strict=True)]


def score(metric: str, model: Resampled) -> Estimate:
    """The mean over draws."""
    value = float(model.scores.mean())
    if model.groups < _LEAST_GROUPS:
        return Estimate(value)
    variance = standard_error.variance(metric, model.sums, model.resamples)
    return _wilson(value, _together(Noise(variance, model.groups - 1), *_draw_noise(model)), lowest(metric))


def stored_score(
    metric: str, scores: Sequence[float], errors: Sequence[float | None], items: int
) -> Estimate:
    """The same from a results file alone. It cannot tell how much noise averages out over draws."""
    value, variances = float(np.mean(scores)), [error**2 for error in errors if error is not None]
    if items < _LEAST_GROUPS or len(variances) < len(scores):
        return Estimate(value)
    noises = [Noise(float(np.mean(variances)), items - 1)]
    if len(scores) > 1:
        noises.append(Noise(float(np.var(scores, ddof=1)) / len(scores), len(scores) - 1))
    return _wilson(value, _together(*noises), lowest(metric))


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
    variance = bootstrap_variance(gaps, model.groups) + _unseen(metric, model) + _unseen(metric, first)
    noise = _together(Noise(variance, model.groups - 1), *draw_noises)
    margin, span = noise.quantile * noise.error, 1 - lowest(metric)
    tally = sign_test.tally(metric, model.sums.mean(0), first.sums.mean(0))
    # This share of all such items can well be unlike every one that was scored.
    unmet = 1 - (ALPHA / 2) ** (1 / max(telling_groups(model.sums), telling_groups(first.sums)))
    if tally.disagreements < _LEAST_GROUPS:
        margin = max(margin, span * unmet)
    # Even a run that won every item may tie on that share.
    margin = max(margin, abs(value) * unmet)
    # A count of few disagreements falls short more often than it overshoots, as in Wilson's interval.
    lean = value * _WILSON_SHIFT / max(1, tally.disagreements)
    low, high = value - margin + min(0, lean), value + margin + max(0, lean)
    return Estimate(value, noise, max(-span, low), min(span, high), tally)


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
    tallies = [part.tally for part in parts if part.tally]
    return Estimate(
        value, noise, value - below, value + above, sign_test.pooled(tallies) if tallies else None
    )


def p_value(gap: Estimate) -> float:
    """The two-sided chance of so large a difference between equal models."""
    if not gap.noise or not gap.tally or not gap.value:
        return 1.0
    student = 2 * stdtr(gap.noise.freedom, -abs(gap.value) / gap.noise.error) if gap.noise.error else 0
    # Resampling trusts a few disagreements too much.
    return max(float(student), sign_test.p_value(gap.tally))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust p-values so that the chance of any false finding among them all is at most ALPHA."""
    order = np.argsort(p_values)
    scaled = np.sort(p_values) * np.arange(len(order), 0, -1)
    return np.minimum(np.maximum.accumulate(scaled), 1)[np.argsort(order)].tolist()


def _unseen(metric: str, model: Resampled) -> float:
    """The part of a score's variance that resampling misses, and so pairing cannot cancel."""
    seen = bootstrap_variance(model.resamples.mean(0), model.groups)
    return standard_error.variance(metric, model.sums, model.resamples) - seen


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


def _wilson(value: float, noise: Noise, floor: float) -> Estimate:
    """Wilson's interval, for as many coin tosses as would give this standard error.

    It leans away from the ends of the scale, where score ± 1.96 errors is too short, and even at a score of
    0 or 1 it has a width.
    """
    span = 1 - floor
    share, error = min(1.0, max(0.0, (value - floor) / span)), noise.error / span
    # At an end of the scale, n groups have an error of 1 / (n + 1), and this gives n tosses back.
    inner = min(0.5, max(error, min(share, 1 - share)))
    weight = (noise.quantile * error) ** 2 / (inner * (1 - inner)) if error else 0
    centre = (share + weight / 2) / (1 + weight)
    margin = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    low, high = (floor + span * min(1.0, max(0.0, end)) for end in (centre - margin, centre + margin))
    return Estimate(value, noise, min(low, value), max(high, value))
