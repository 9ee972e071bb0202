"""What can go wrong with an item apart from a wrong answer."""

from collections.abc import Mapping, Sequence
from statistics import fmean

# Each key of a task's record, with its words in a verdict and in a note.
TROUBLES = {
    "shots_lost": ("lost shots", "lost shots"),
    "too_long": ("too long", "did not fit the context"),
    "truncated": ("truncated", "reached the token limit"),
    "unparsed": ("unparsed", "were unparsed"),
}
# These come of the run's limits, which the user can raise.
FLAGGED = ("shots_lost", "too_long", "truncated")
# The share of items that met each trouble. One that an older release did not count is missing.
Shares = Mapping[str, float]


def mean(parts: Sequence[Shares]) -> dict[str, float]:
    """Of the troubles that every part counted."""
    return {key: fmean(part[key] for part in parts) for key in TROUBLES if all(key in part for part in parts)}


def percent(share: float) -> str:
    """Never 0.0% for a share that is not 0."""
    return f"{max(share, 0.001):.1%}"


def handicap(loser: Shares, winner: Shares) -> str:
    """The troubles that the loser met more often, in words. Empty if there are none."""
    return ", ".join(
        f"{percent(share)} {TROUBLES[key][0]}"
        for key, share in loser.items()
        if share > winner.get(key, 0) + 1e-12
    )
