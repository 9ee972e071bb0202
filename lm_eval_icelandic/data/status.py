"""Decide whether what a reader found is the whole dataset, so that a part never passes for it."""

from collections.abc import Collection

from lm_eval_icelandic.data.dataset import FULL, PARTIAL, Dataset
from lm_eval_icelandic.data.source import Found, Source
from lm_eval_icelandic.data.upstream import Copy
from lm_eval_icelandic.errors import UserError

# Filters and merging take some test rows, but not more than this leaves.
_LEAST_SHARE = 0.5


def judged(record: Source, found: Found, copies: Collection[Copy] = ()) -> Dataset:
    """Our counts are often second-hand, so they decide only where the files could not be verified."""
    tally = found.tally
    if not found.splits["test"]:
        raise UserError(f"its {tally.rows} rows leave none to score")
    altered = [copy.path.name for copy in copies if copy.altered]
    notes = [f"not the upstream's content: {', '.join(altered)}"] if altered else []
    if not (copies and all(copy.verified for copy in copies)):
        notes += _shortfalls(record, found)
    status = PARTIAL if notes else FULL
    if found.gone:
        notes.append(f"{found.gone} texts are gone")
    if tally.unusable:
        reasons = ", ".join(f"{reason} ({count})" for reason, count in tally.unusable.most_common())
        notes.append(f"unusable rows were left out: {reasons}")
    return Dataset(
        found.splits, status, "; ".join(notes), found.gone, dict(tally.unusable), dict(tally.filtered)
    )


def _shortfalls(record: Source, found: Found) -> list[str]:
    least, most = record.upstream_rows
    if not least <= found.tally.rows <= most:
        expected = f"{least:,}" if least == most else f"{least:,} to {most:,}"
        return [f"found {found.tally.rows:,} rows where the upstream has {expected}"]
    if (scored := len(found.splits["test"])) < _LEAST_SHARE * record.sizes.test:
        return [f"only {scored:,} test rows are usable, of about {record.sizes.test:,}"]
    return []
