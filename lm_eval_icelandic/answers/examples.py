"""Tell what a model says of our item from the next example, which it may go on to invent and answer."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from lm_eval_icelandic.answers.layout import Section

_WORD = re.compile(r"[^\W_]+")


def read_own_part(
    sections: Sequence[Section],
    item: Mapping[str, Sequence[str]],
    fold: Callable[[str], str],
    read: Callable[[str], Any],
) -> Any:
    """What `read` finds before the first invented example. `item` has the texts of each placeholder.

    A section that repeats the item is no new example. One that only resembles it is new after an answer, as
    a corrected sentence is, and otherwise the item in the model's own words.
    """

    def words(text: str) -> list[str]:
        return _WORD.findall(fold(text))

    first, *others = sections
    if not others:
        return read(first.body)
    ours = {part: [words(text) for text in texts] for part, texts in item.items()}
    kept, first_answer = [first.body], read(first.body)
    for section in others:
        texts = ours.get(section.part, [])
        if section.part and not _repeats(words(section.body), texts):
            line = words(section.body.strip().partition("\n")[0])
            if first_answer is not None or not (only_introduces(kept[-1]) or _resembles(line, texts)):
                break
        kept.append(section.lead_in + section.body)
        # The sentences of the instructions name labels, and so may the item.
        if first_answer is None and section.part:
            first_answer = read(section.body.strip().partition("\n")[2])
    answer = read("".join(kept))
    # The options of a repeated item must not drown an answer that came before them.
    return read(first.body) if answer is None else answer


def only_introduces(text: str) -> bool:
    """Whether there is nothing but, at most, a heading or a line that ends in a colon."""
    line = text.strip().rstrip("*_")
    return "\n" not in line and (not line or line.endswith(":") or line.startswith("#"))


def _repeats(given: list[str], texts: Sequence[list[str]]) -> bool:
    joined = f" {' '.join(given)} "
    return any(f" {' '.join(text)} " in joined for text in texts if text)


def _resembles(line: list[str], texts: Sequence[list[str]]) -> bool:
    known = {word for text in texts for word in text}
    return 2 * len(known.intersection(line)) >= min(len(known), len(set(line)))
