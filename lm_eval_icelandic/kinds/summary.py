"""Free text, scored by its overlap with a reference. Rows: `text`, `target`."""

import re
from collections.abc import Sequence
from functools import cached_property
from statistics import median_low

from lm_eval_icelandic.answers.free_text import FreeText
from lm_eval_icelandic.kinds.base import Kind
from lm_eval_icelandic.metrics import mean, overlap, score
from lm_eval_icelandic.metrics.mean import Counts
from lm_eval_icelandic.rows import Row

# A baseline is a point of reference, and not worth scoring the whole split a second time.
_BASELINE_ITEMS = 100


class Summary(Kind):
    row_fields = ("text", "target")
    metrics: tuple[str, ...] = ("chrf", "rouge_l")
    short_shots = False

    def fields(self, row: Row) -> dict[str, str]:
        return {"text": _no_blank_lines(row["text"])}

    def gold(self, row: Row) -> str:
        return _no_blank_lines(row["target"])

    @cached_property
    def _reader(self) -> FreeText:
        # Only the template's own lead-in, since a text may well begin with "Svarið er" or "Niðurstaða:".
        return FreeText(self.layout)

    def read(self, row: Row, text: str) -> str | None:
        return self._reader.read(text, self.item(row), [row["target"]]) or None

    def counts(self, row: Row, answer: str | None) -> dict[str, Counts]:
        return {
            "chrf": mean.counts(overlap.chrf3(answer or "", row["target"])),
            "rouge_l": mean.counts(overlap.rouge_l(answer or "", row["target"], self.language.fold)),
        }

    def baseline(self, rows: Sequence[Row]) -> tuple[float, str]:
        length = median_low(len(row["target"]) for row in rows)
        return self._copying(rows, length), f"copying the first {length} characters"

    def _copying(self, rows: Sequence[Row], length: int | None) -> float:
        headline = self.spec.metrics[0]
        some = sorted(rows, key=lambda row: row["id"])[:_BASELINE_ITEMS]
        return score(headline, [self.counts(row, row["text"][:length])[headline] for row in some])


class Translation(Summary):
    metrics = ("chrf2",)

    def counts(self, row: Row, answer: str | None) -> dict[str, Counts]:
        return {"chrf2": overlap.corpus_chrf_counts(answer or "", row["target"])}

    def baseline(self, rows: Sequence[Row]) -> tuple[float, str]:
        return self._copying(rows, None), "copying the source"


def _no_blank_lines(text: str) -> str:
    """A blank line would end the example."""
    return re.sub(r"\n+", "\n", text).strip()
