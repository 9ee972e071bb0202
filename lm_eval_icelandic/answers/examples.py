"""Tell what a model says of our item from the next example, which it may go on to invent and answer."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from lm_eval_icelandic.answers.layout import Layout, Section

_WORD = re.compile(r"[^\W_]+")
_WRAPPING = " *_`\"'„“”«»"


class Item(NamedTuple):
    """What the model was asked, to know it by when the model says it again."""

    texts: Sequence[str]
    options: Sequence[str]
    fold: Callable[[str], str]

    def is_repeated_in(self, section: Section) -> bool:
        if not section.part:
            return True
        if section.part != "options":
            # With its punctuation, in which a corrected sentence may differ.
            return self._line(section.body) in map(self._line, self.texts)
        # One option in common is not enough, since many questions have "2" or "all of these".
        given = self._words(section.body)
        return 2 * sum(self._words(option) in given for option in self.options) >= len(self.options)

    def resembles(self, section: Section) -> bool:
        """Whether half of the words of one are in the other."""
        ours = set(self._words(" ".join(self.options if section.part == "options" else self.texts)).split())
        given = set(self._words(self._line(section.body)).split())
        return 2 * len(ours & given) >= min(len(ours), len(given))

    def _line(self, text: str) -> str:
        return " ".join(self.fold(text.strip().partition("\n")[0]).split()).strip(_WRAPPING)

    def _words(self, text: str) -> str:
        return f" {' '.join(_WORD.findall(self.fold(text)))} "


def read_own_part(text: str, layout: Layout, item: Item, read: Callable[[str], Any]) -> Any:
    """What `read` finds before the first invented example.

    A section that repeats the item is no new example. One that only resembles it is new after an answer, as
    a corrected sentence is, and otherwise the item in the model's own words.
    """
    first, *others = layout.sections(text)
    kept, answer_before = [first], read(first.body)
    if not others:
        return answer_before
    for section in others:
        may_be_reworded = only_introduces(kept[-1].body) or item.resembles(section)
        if not (item.is_repeated_in(section) or (answer_before is None and may_be_reworded)):
            break
        kept.append(section)
        if answer_before is None:
            # Its first line is the prompt's, and may name labels.
            answer_before = read(section.body.strip().partition("\n")[2])
    # The options of a repeated item must not drown an answer that stands after them, or before.
    texts = ("".join(lead_in + body for lead_in, _, body in kept), layout.after(kept[-1]), first.body)
    return next((answer for answer in map(read, texts) if answer is not None), None)


def only_introduces(text: str) -> bool:
    """Whether there is nothing but, at most, a heading or a line that ends in a colon."""
    line = text.strip().rstrip("*_")
    return "\n" not in line and (not line or line.endswith(":") or bool(re.match("#+ ", line)))
