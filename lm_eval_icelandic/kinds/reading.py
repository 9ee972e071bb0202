"""A short answer to a question on a text. Rows: `text`, `question`, and `answers`, any of which is right."""

from functools import cached_property

from lm_eval_icelandic.answers.free_text import FreeText
from lm_eval_icelandic.kinds.base import Kind, one_line
from lm_eval_icelandic.languages import language
from lm_eval_icelandic.metrics import mean, short_answers
from lm_eval_icelandic.metrics.mean import Counts
from lm_eval_icelandic.rows import Row


class Reading(Kind):
    row_fields = ("text", "question", "answers")
    placeholders = ("text", "question")
    metrics = ("f1", "exact_match")

    def fields(self, row: Row) -> dict[str, str]:
        return super().fields(row) | {"question": one_line(row["question"])}

    def gold(self, row: Row) -> str:
        return one_line(row["answers"][0])

    @cached_property
    def _reader(self) -> FreeText:
        return FreeText(self.layout, [self.language, language("en")])

    def read(self, row: Row, text: str) -> str | None:
        answer = self._reader.read(text, self.item(row), row["answers"])
        return answer if short_answers.words(answer, self.language.fold) else None

    def counts(self, row: Row, answer: str | None) -> dict[str, Counts]:
        exact, f1 = short_answers.best_match(answer, row["answers"], self.language.fold) if answer else (0, 0)
        return {"exact_match": mean.counts(exact), "f1": mean.counts(f1)}
