"""Turn an upstream's records into rows, and count those that are left out. A user cannot mend them."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from lm_eval_icelandic.data.tables import read_table
from lm_eval_icelandic.errors import UserError, logger

T = TypeVar("T")
Item = TypeVar("Item", bound=Hashable)

# With more unusable rows than both of these, a file is not what its reader was written for.
MOST_UNUSABLE = 0.05
FEW_UNUSABLE = 3


class UnusableRow(Exception):
    """A row that is damaged. The reason is stored with results, so only `detail` may quote the row."""

    def __init__(self, reason: str, detail: str = "") -> None:
        self.reason, self.detail = reason, detail or reason


class FilteredRow(Exception):
    """A sound row that the dataset's recipe leaves out, for this reason. There may be any number."""


@dataclass
class Tally:
    # How many records were read.
    rows: int = 0
    # How many were left out, by reason.
    unusable: Counter[str] = field(default_factory=Counter)
    filtered: Counter[str] = field(default_factory=Counter)

    def read(self, path: Path, make: Callable[[Any], T | None], *columns: str) -> list[T]:
        """Sift the records of a table that has these columns."""
        return self.sift(path.name, read_table(path, *columns), make)

    def sift(self, file_name: str, records: Iterable[Any], make: Callable[[Any], T | None]) -> list[T]:
        """What `make` makes of each record. It gives None for one that belongs to another dataset."""
        kept: list[T] = []
        odd: list[tuple[int, UnusableRow]] = []
        filtered: Counter[str] = Counter()
        for number, record in enumerate(records, start=1):
            self.rows += 1
            try:
                if (made := make(record)) is not None:
                    kept.append(made)
            except FilteredRow as reason:
                filtered[str(reason)] += 1
            except UnusableRow as fault:
                odd.append((number, fault))
            except (TypeError, LookupError, AttributeError) as error:
                odd.append((number, UnusableRow("not laid out as expected", f"not as expected: {error!r}")))
        if odd:
            total = len(kept) + len(odd) + filtered.total()
            told = f"{len(odd):,} of the {total:,} rows of {file_name} cannot be used"
            first = f"The first is row {odd[0][0]}: {odd[0][1].detail}"
            if len(odd) > max(FEW_UNUSABLE, MOST_UNUSABLE * total) or not kept:
                raise UserError(f"{told}, which is too many to leave out. {first}")
            logger.warning("%s, and are left out. %s.", told, first)
        self.unusable.update(fault.reason for _, fault in odd)
        self.filtered += filtered
        return kept

    def select(self, items: Iterable[Item], make: Callable[[Item], T]) -> list[T]:
        """A second pass, over what sifted records have been merged into."""
        rows = self.rows
        kept = self.sift("the merged judgements", items, make)
        self.rows = rows
        return kept

    def majority(self, judgements: Iterable[tuple[Item, str]]) -> dict[Item, str]:
        """Each item's commonest label. An item with a tie is filtered out."""
        votes: dict[Item, Counter[str]] = {}
        for item, label in judgements:
            votes.setdefault(item, Counter())[label] += 1

        def winner(item: Item) -> tuple[Item, str]:
            (label, most), *others = votes[item].most_common(2)
            if others and others[0][1] == most:
                raise FilteredRow("the judgements tie")
            return item, label

        return dict(self.select(votes, winner))
