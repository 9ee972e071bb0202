"""Take a short answer, a summary or a translation out of what a model wrote around it."""

import re
import unicodedata
from collections.abc import Sequence

from lm_eval_icelandic.answers.examples import only_introduces
from lm_eval_icelandic.answers.layout import COLON, LINE_START, Layout, Section, pattern_of
from lm_eval_icelandic.languages import Language

_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3})(?=[^\s*_])([^*_\n]+)(?<=\S)\1(?![\w*])")
_LETTERS = re.compile(r"[^\W\d_]+")
_ROLES = ("answer_nouns", "copulas")


class FreeText:
    def __init__(self, layout: Layout, languages: Sequence[Language] = ()) -> None:
        """An answer's lead-in is the template's own, or any "Svar:" or "Svarið er" of `languages`."""
        self._layout = layout
        lead_ins = [_announcement(language) for language in languages]
        if own := layout.answer_start:
            heading = rf"{re.escape(own.removesuffix(':'))}[*_]{{0,3}} ?\n"
            lead_ins += [pattern_of(own), heading]
        choices = "|".join(lead_ins) or "(?!)"
        self._lead_in = re.compile(f"{LINE_START}(?:{choices})", re.IGNORECASE | re.MULTILINE)

    def read(self, text: str, right_answers: Sequence[str]) -> str:
        """Whatever a right answer has too, be it a lead-in or emphasis, is left as it is."""
        sections = self._layout.sections(unicodedata.normalize("NFC", text), right_answers)
        answer = self._announced(_own_part(sections), right_answers)
        if not any(map(_EMPHASIS.search, right_answers)):
            answer = _EMPHASIS.sub(r"\2", answer)
        return answer.strip()

    def _announced(self, text: str, right_answers: Sequence[str]) -> str:
        """The first answer. Prose that leads up to a lead-in is none, and a second lead-in begins another."""
        plain = {_letters(found[0]) for answer in right_answers for found in self._lead_in.finditer(answer)}
        start, announced = 0, False
        for found in self._lead_in.finditer(text):
            if _letters(found[0]) in plain:
                continue
            before = text[start : found.start()].strip()
            leads_up = not announced and before.rstrip("*_").endswith((".", ":"))
            if not (only_introduces(before) or leads_up):
                return before
            start, announced = found.end(), True
        answer = text[start:].lstrip()
        # As in "Svar: Svarið er Hekla".
        again = self._lead_in.match(answer)
        return answer[again.end() :] if again and _letters(again[0]) not in plain else answer


def _own_part(sections: Sequence[Section]) -> str:
    """The first text that is no line of a prompt. Before it stands our item again, and after it a new one."""
    first, *others = sections
    if not others or not only_introduces(first.body):
        return first.body
    for section in others:
        if (rest := section.body.strip().partition("\n")[2]).strip():
            return rest
    # An answer under the wrong lead-in, or no more than an introduction.
    return first.body.strip() or others[-1].body


def _announcement(language: Language) -> str:
    nouns, copulas = ("|".join(language.answer_words.get(role) or ["(?!)"]) for role in _ROLES)
    # Two words may come first, as in "Rétt svar:" or "The correct answer is".
    return rf"(?:[^\W\d_]{{1,12}} ){{0,2}}?(?:{nouns})(?:{COLON}| (?:{copulas})\b(?:{COLON})?)"


def _letters(text: str) -> str:
    return "".join(_LETTERS.findall(text.casefold()))
