"""What every kind of task provides."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

from lm_eval_icelandic.answers.examples import Item, read_own_part
from lm_eval_icelandic.answers.layout import Layout
from lm_eval_icelandic.catalogue import TaskSpec
from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.languages import DEFAULT_PROMPTS, language
from lm_eval_icelandic.metrics import score
from lm_eval_icelandic.metrics.mean import Counts
from lm_eval_icelandic.rows import Row, Splits, main_text


class Kind(ABC):
    """Turns rows into the parts of a prompt, and answers into counts."""

    # What its rows have, what `fields` fills and what `counts` gives, so that a task can be checked early.
    row_fields: tuple[str, ...]
    placeholders: tuple[str, ...] = ("text",)
    metrics: tuple[str, ...]
    # Whether shots are drawn from the shorter rows only.
    short_shots = True

    def __init__(self, spec: TaskSpec, splits: Splits, prompt_set: str = DEFAULT_PROMPTS) -> None:
        row = next((rows[0] for rows in splits.values() if rows), None)
        if row and (missing := [name for name in self.row_fields if name not in row]):
            raise UserError(
                f"{spec.task} cannot be of the kind {spec.kind!r}, since its rows have no "
                f"{' or '.join(map(repr, missing))}. Choose the kind that fits its data."
            )
        self.spec = spec
        self.language = language(spec.language)
        self.prompt = self.language.prompt(spec.prompt, prompt_set)
        # Each label or entity type, and the word for it in prompts.
        self.words: dict[str, str] = {}

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.prompt)

    @cached_property
    def example_starts(self) -> list[str]:
        """How the lines of a base model's next example would begin, the first line's first."""
        return self.layout.example_starts

    def fields(self, row: Row) -> dict[str, str]:
        """The values of the template's placeholders, apart from `{label}`."""
        return {"text": one_line(main_text(row))}

    @abstractmethod
    def gold(self, row: Row) -> str:
        """The right answer, as a model should write it."""

    def read(self, row: Row, text: str) -> Any:
        """A model's answer to this row, and not to an example of its own. None if it cannot be read."""
        text = unicodedata.normalize("NFC", text)
        return read_own_part(text, self.layout, self.item(row), partial(self.parse, row))

    def item(self, row: Row) -> Item:
        text = self.fields(row)["text"] if self.prompt.one_line else main_text(row)
        texts = [text, one_line(text), *([row["question"]] if "question" in row else [])]
        return Item(texts, row.get("choices", []), self.language.fold)

    def parse(self, row: Row, text: str) -> Any:
        """The answer in a text that is all about this row. A kind overrides either this or `read`."""
        raise NotImplementedError

    @abstractmethod
    def counts(self, row: Row, answer: Any) -> dict[str, Counts]:
        """The counts of each metric. An answer of None is wrong."""

    def credit(self, counts: dict[str, Counts]) -> float:
        """How right one answer is, from 0 to 1."""
        return score(self.spec.metrics[0], [counts[self.spec.metrics[0]]])

    def shot_classes(self) -> Sequence[str]:
        """What the shots are balanced over, in the order in which they are picked."""
        return ()

    def classes_of(self, row: Row) -> Sequence[str]:
        return ()

    def shot_text(self, row: Row) -> str:
        """The text by which shots are told apart and measured."""
        return main_text(row)

    def baseline(self, rows: Sequence[Row]) -> tuple[float, str]:
        """The headline score that takes no knowledge, and how to get it."""
        return 0.0, "answering nothing"


def one_line(text: str) -> str:
    return text.replace("\n", " ").strip()
