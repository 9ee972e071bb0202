"""Build a row of each kind from an upstream's cells, or say why there is none."""

import math
import re
import reprlib
import unicodedata
from collections.abc import Mapping
from string import ascii_lowercase
from typing import Any, TypeVar

from lm_eval_icelandic.data.tally import FilteredRow, UnusableRow
from lm_eval_icelandic.rows import Row, make_row

T = TypeVar("T")

LETTERS = {letter: index for index, letter in enumerate(ascii_lowercase)}
NUMBERS_FROM_0 = {str(index): index for index in range(26)}
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def text(cell: object) -> str:
    """A cell that must hold words, trimmed."""
    if not isinstance(cell, str) or not cell.strip():
        raise UnusableRow("a text is missing", f"it has {reprlib.repr(cell)} where a text should be")
    if _SURROGATE.search(cell):
        raise UnusableRow("a text is not UTF-8")
    return cell.strip()


def answer(cell: object) -> str:
    """An answer or an option, which a table may hold as a number."""
    is_number = type(cell) is int or (type(cell) is float and math.isfinite(cell))
    return text(str(cell) if is_number else cell)


def listed(cell: object) -> list[Any]:
    if not isinstance(cell, list) or not cell:
        raise UnusableRow("a list is missing", f"it has {reprlib.repr(cell)} where a list should be")
    return cell


def meaning(cell: object, table: Mapping[str, T], column: str) -> T:
    """What a coded value stands for, whatever its letter case or type."""
    key = unicodedata.normalize("NFC", str(cell)).strip().lower()
    if key not in table:
        detail = f"the column {column!r} should hold one of {list(table)}, and has {reprlib.repr(cell)}"
        raise UnusableRow(f"an unknown value in {column!r}", detail)
    return table[key]


def labelled(cell: object, label: str, **more: Any) -> Row:
    return make_row(text=_within(2, 5000, text(cell)), label=label, **more)


def choice(question: object, options: object, right: int, **more: Any) -> Row:
    asked, choices = text(question), [answer(option) for option in listed(options)]
    if not (2 <= len(choices) <= len(LETTERS) and right < len(choices)):
        raise UnusableRow("options are missing", f"option {right + 1} of {len(choices)} is the right one")
    if choices.count(choices[right]) > 1:
        raise FilteredRow("the right option is listed twice")
    choices = [_within(1, 1000, option) for option in choices]
    return make_row(text=_within(1, 2000, asked), choices=choices, label=ascii_lowercase[right], **more)


def reading(context: object, question: object, answers: list[Any]) -> Row:
    passage, asked = text(context), text(question)
    usable = [words for words in dict.fromkeys(map(answer, answers)) if any(map(str.isalnum, words))]
    if not usable:
        raise UnusableRow("no answer has a word")
    return make_row(text=_within(30, 5000, passage), question=_within(10, 150, asked), answers=usable)


def summary(article: object, target: object) -> Row:
    wanted = text(target)
    return make_row(text=_within(30, 6000, text(article)), target=wanted)


def translation(original: object, target: object, **more: Any) -> Row:
    return make_row(text=text(original), target=text(target), **more)


def entities(tokens: object, tags: object, names: Mapping[str, str]) -> Row:
    """`names` is from `bio_names`."""
    words, marks = [text(token) for token in listed(tokens)], listed(tags)
    if len(words) != len(marks):
        raise UnusableRow("tokens and tags differ", f"it has {len(words)} tokens and {len(marks)} tags")
    return make_row(tokens=words, tags=[meaning(tag, names, "tags") for tag in marks])


def bio_names(types: Mapping[str, str | None]) -> dict[str, str]:
    """Our tag for each of an upstream's, given our name for each entity type. None makes a type O."""
    return {"o": "O"} | {
        f"{mark}-{name}".lower(): f"{mark}-{new}" if new else "O"
        for mark in "BI"
        for name, new in types.items()
    }


def _within(least: int, most: int, words: str) -> str:
    if not least <= len(words) <= most:
        raise FilteredRow("a text is too short or too long")
    return words
