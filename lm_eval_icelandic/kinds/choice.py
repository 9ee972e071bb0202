"""Multiple choice. Rows: `text` (the question), `choices`, and `label` (the right letter, from `a`)."""

from collections import Counter
from collections.abc import Sequence
from string import ascii_lowercase

import numpy as np

from lm_eval_icelandic.answers.labels import read_option
from lm_eval_icelandic.catalogue import TaskSpec
from lm_eval_icelandic.kinds.base import one_line
from lm_eval_icelandic.kinds.classification import Classification
from lm_eval_icelandic.languages import DEFAULT_PROMPTS
from lm_eval_icelandic.metrics import score
from lm_eval_icelandic.rows import Row, Splits


class Choice(Classification):
    """The options are listed, and the model gives a letter."""

    row_fields = ("text", "choices", "label")

    def __init__(self, spec: TaskSpec, splits: Splits, prompt_set: str = DEFAULT_PROMPTS) -> None:
        super().__init__(spec, splits, prompt_set)
        sizes = Counter(len(row["choices"]) for rows in splits.values() for row in rows)
        self.words = dict(zip(ascii_lowercase[: max(sizes)], self.prompt.letters, strict=False))
        self._usual_size = sizes.most_common(1)[0][0]

    def options(self, row: Row) -> dict[str, str]:
        return {
            label: text.replace("\n", " ") for label, text in zip(self.words, row["choices"], strict=False)
        }

    def candidates(self, row: Row) -> dict[str, str]:
        return {label: self.prompt.answer.format(letter=self.words[label]) for label in self.options(row)}

    def fields(self, row: Row) -> dict[str, str]:
        options = {self.words[label]: text for label, text in self.options(row).items()}
        lines = (self.prompt.option.format(letter=letter, text=text) for letter, text in options.items())
        text = self.prompt.question.format(question=row["text"].replace("\n", " "), options="\n".join(lines))
        return {
            "text": one_line(text) if self.prompt.one_line else text,
            "labels": self.language.listing(list(options), "or"),
        }

    def parse(self, row: Row, text: str) -> str | None:
        return read_option(text, self.options(row), row["text"], self.language)

    def shot_classes(self) -> Sequence[str]:
        # A rare fifth option must not claim one of five shots.
        return list(self.words)[: self._usual_size]

    def shot_text(self, row: Row) -> str:
        return self.fields(row)["text"]


class AnswerText(Choice):
    """The options are not shown. Each one's own text is scored, which suits small base models."""

    def candidates(self, row: Row) -> dict[str, str]:
        return self.options(row)

    def baseline(self, rows: Sequence[Row]) -> tuple[float, str]:
        """A model that sees no letters cannot favour one. These are the counts that a guess can expect."""
        headline = self.spec.metrics[0]
        guesses = [
            np.mean([self.counts(row, label)[headline] for label in self.options(row)], axis=0).tolist()
            for row in rows
        ]
        return score(headline, guesses), "guessing at random"
