"""Take a short answer, a summary or a translation out of what a model wrote around it."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import dropwhile

from lm_eval_icelandic.answers.examples import Item, only_introduces
from lm_eval_icelandic.answers.layout import COLON, LINE_START, Layout, Section
from lm_eval_icelandic.languages import Language

_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3})(?=[^\s*_])([^*_\n]+)(?<=\S)\1(?![\w*])")
_LETTERS = re.compile(r"[^\W\d_]+")
_ROLES = ("answer_nouns", "copulas")


class FreeText:
    def __init__(self, layout: Layout, languages: Sequence[Language] = ()) -> None:
        """An answer's lead-in is the template's own, or any "Svar:" or "Svarið er" of `languages`."""
        self._layout = layout
        choices = "|".join([f"(?P<own>{layout.answer_pattern})", *map(_announcement, languages)])
        self._lead_in = re.compile(f"{LINE_START}(?:{choices})", re.IGNORECASE | re.MULTILINE)

    def read(self, text: str, item: Item, right_answers: Sequence[str]) -> str:
        """Whatever a right answer has too, be it a lead-in or emphasis, is left as it is."""
        text = unicodedata.normalize("NFC", text)
        if not any(map(_EMPHASIS.search, right_answers)):
            text = _EMPHASIS.sub(r"\2", text)
        own = _own_part(self._layout.sections(text, right_answers), item)
        return self._announced(own, right_answers).strip()

    def _announced(self, text: str, right_answers: Sequence[str]) -> str:
        """The first answer. Prose that leads up to a lead-in is none, and a second lead-in begins another."""
        plain = {_letters(found[0]) for answer in right_answers for found in self._lead_in.finditer(answer)}
        start, announced = 0, False
        for found in self._lead_in.finditer(text):
            if _letters(found[0]) in plain:
                continue
            before = text[start : found.start()]
            # A base model repeats the template's lead-in on the very next line, for an item of its own.
            goes_on = found["own"] and not before.endswith("\n\n")
            leads_up = not announced and before.rstrip().endswith(":" if goes_on else (".", "!", ":"))
            if not (only_introduces(before) or leads_up):
                return before
            start, announced = found.end(), True
        answer = text[start:].lstrip()
        # As in "Svar: Svarið er Hekla".
        again = self._lead_in.match(answer)
        return answer[again.end() :] if again and _letters(again[0]) not in plain else answer


def _own_part(sections: Sequence[Section], item: Item) -> str:
    """The first text that is no line of a prompt. Before it stands our item again, and after it a new one."""
    first, *others = sections
    if not others:
        return first.body
    # A translation, too, can end in a colon.
    if first.body.strip() and not (only_introduces(first.body) and item.is_repeated_in(others[0])):
        return first.body
    paragraphs = {"", *(line.strip() for text in item.texts for line in text.split("\n"))}
    for section in others:
        lines = section.body.strip().split("\n")[1:]
        if rest := "\n".join(dropwhile(lambda line: line.strip() in paragraphs, lines)):
            return rest
    # An answer under the wrong lead-in, or no more than an introduction.
    return first.body.strip() or others[-1].body


def _announcement(language: Language) -> str:
    nouns, copulas = ("|".join(language.answer_words.get(role) or ["(?!)"]) for role in _ROLES)
    # Two words may come first, as in "Rétt svar:" or "The correct answer is".
    return rf"(?:[^\W\d_]{{1,12}} ){{0,2}}?(?:{nouns})(?:{COLON}| (?:{copulas})\b(?:{COLON})?)"


def _letters(text: str) -> str:
    return "".join(_LETTERS.findall(text.casefold()))
