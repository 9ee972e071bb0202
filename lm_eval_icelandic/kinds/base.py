"""What every kind of task provides."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

from lm_eval_icelandic.answers.examples import read_own_part
from lm_eval_icelandic.answers.layout import Layout
from lm_eval_icelandic.catalogue import TaskSpec
from lm_eval_icelandic.languages import DEFAULT_PROMPTS, language
from lm_eval_icelandic.metrics import score
from lm_eval_icelandic.metrics.mean import Counts
from lm_eval_icelandic.rows import Row, Splits, main_text


class Kind(ABC):
    """Turns rows into the parts of a prompt, and answers into counts."""

    # Whether shots are drawn from the shorter rows only.
    short_shots = True

    def __init__(self, spec: TaskSpec, splits: Splits, prompt_set: str = DEFAULT_PROMPTS) -> None:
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
        sections = self.layout.sections(unicodedata.normalize("NFC", text))
        item = {"text": [main_text(row)], "options": row.get("choices", [])}
        return read_own_part(sections, item, self.language.fold, partial(self.parse, row))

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
