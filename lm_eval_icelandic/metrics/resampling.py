"""Standard errors, from resampling groups of related items."""

from collections.abc import Mapping, Sequence

import numpy as np

from lm_eval_icelandic.metrics import METRICS, standard_error
from lm_eval_icelandic.metrics.mean import Counts

REPLICATES = 1000


def group_sums(counts: np.ndarray, groups: Sequence[str]) -> np.ndarray:
    """One row of summed counts per group, sorted by group so that the order of items does not matter."""
    names, index = np.unique(groups, return_inverse=True)
    sums = np.zeros((len(names), counts.shape[1]))
    np.add.at(sums, index, counts)
    return sums


def resampled_sums(sums: np.ndarray, replicates: int = REPLICATES, seed: int = 0) -> np.ndarray:
    """The totals of `replicates` draws, with replacement, of as many groups as there are."""
    random, size = np.random.default_rng(seed), len(sums)
    return np.array(
        [np.bincount(random.integers(size, size=size), minlength=size) @ sums for _ in range(replicates)]
    )


def estimates(
    counts: Mapping[str, Sequence[Counts]], groups: Sequence[str]
) -> dict[str, tuple[float, float | None]]:
    """Each metric's score and standard error. A single group gives no standard error."""
    blocks = [np.array(block, dtype=float) for block in counts.values()]
    edges = np.cumsum([block.shape[1] for block in blocks])[:-1]
    sums = group_sums(np.hstack(blocks), groups)
    parts = zip(counts, np.split(sums, edges, 1), np.split(resampled_sums(sums), edges, 1), strict=True)
    return {name: _estimate(name, own, resampled) for name, own, resampled in parts}


def _estimate(metric: str, sums: np.ndarray, resampled: np.ndarray) -> tuple[float, float | None]:
    value = float(METRICS[metric](sums.sum(0)))
    if len(sums) < 2:
        return value, None
    return value, standard_error.variance(metric, sums[None], METRICS[metric](resampled)[None]) ** 0.5
