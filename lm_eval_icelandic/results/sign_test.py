"""The exact sign test, on the groups of items where one run scores better than another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import betainc

from lm_eval_icelandic.metrics import METRICS

# Below this many wins and losses, McNemar's usual bound, a large win may not make up for small losses.
_FEW = 25


class Tally(NamedTuple):
    wins: int = 0
    losses: int = 0
    # The difference of the scores, and the sums of the groups' absolute and squared parts in it.
    gap: float = 0.0
    sizes: float = 0.0
    squares: float = 0.0

    @property
    def disagreements(self) -> float:
        """Kish's effective number: wins plus losses if all are of one size, and fewer if some dominate."""
        # Rounded, so that five of one size are not 4.999.
        return round(self.sizes**2 / self.squares, 6) if self.squares else 0.0


def tally(metric: str, ours: np.ndarray, theirs: np.ndarray) -> Tally:
    """What each group adds to the difference of two scores. Both have the shape (groups, counts).

    It is measured halfway between the runs, because MCC and F1 are not sums over items.
    """
    score, own, other = METRICS[metric], ours.sum(0), theirs.sum(0)
    middle, halves = (own + other) / 2, (ours - theirs) / 2
    parts = score(middle + halves) - score(middle - halves)
    # Less is rounding.
    parts = parts[abs(parts) > 1e-12]
    wins, gap = int((parts > 0).sum()), float(score(own) - score(other))
    return Tally(wins, len(parts) - wins, gap, float(abs(parts).sum()), float(parts @ parts))


def pooled(tallies: Sequence[Tally]) -> Tally:
    """For an unweighted mean of tasks."""
    return Tally(*map(sum, zip(*tallies, strict=True)))


def p_value(tally: Tally) -> float:
    """Two-sided. Wins count by their size, which is the plain test where all are of one size.

    A plain count of many would test another thing than the score: accuracy in place of MCC, say, or the
    largest task in place of a mean.
    """
    if not tally.squares:
        return 1.0
    tosses, lead = tally.disagreements, min(1.0, abs(tally.gap) / tally.sizes)
    weighted = _binomial(tosses * (1 + lead) / 2, tosses * (1 - lead) / 2)
    return max(weighted, _binomial(tally.wins, tally.losses) if tally.wins + tally.losses < _FEW else 0)


def _binomial(wins: float, losses: float) -> float:
    """The chance that a fair coin splits so unevenly. The beta function allows fractions of a toss."""
    return min(1.0, 2 * float(betainc(max(wins, losses), min(wins, losses) + 1, 0.5)))
