"""Find a prompt's own wording in what a model wrote. The templates say how each part of an example begins."""

import re
from collections.abc import Iterable, Iterator
from string import Formatter
from typing import NamedTuple

from lm_eval_icelandic.languages import Prompt

# The placeholders that hold a part of the item.
_PARTS = ("text", "question", "options")
# A bullet is left out: the points of a model's reasoning begin no example.
LINE_START = r"^[ \t]{0,8}(?:#{1,6} )?[*_]{0,3}"
COLON = r"[*_]{0,3} ?:(?:[*_]{1,3}(?!\w))?"
_FLAGS = re.IGNORECASE | re.MULTILINE


class Section(NamedTuple):
    """The text from one of the prompt's lead-ins up to the next."""

    lead_in: str
    # The placeholder that follows the lead-in. Empty for a sentence of the instructions, and for no lead-in.
    part: str
    body: str


class Layout:
    def __init__(self, prompt: Prompt) -> None:
        base = dict(_lead_ins(prompt.base))
        self.example_starts = [lead_in for lead_in, part in base.items() if part in _PARTS]
        self.answer_start = next((lead_in for lead_in, part in base.items() if part == "label"), "")
        templates = (prompt.base, prompt.instruction, prompt.question, prompt.prefix)
        parts = {
            lead_in: part for template in templates for lead_in, part in _lead_ins(template) if part in _PARTS
        }
        sentences = [
            sentence
            for template in (prompt.instruction, prompt.prefix)
            for line in template.splitlines()
            if (sentence := re.split(r"[.{]", line)[0].strip()) and not line.startswith(tuple(parts))
        ]
        self.answer_pattern = _answer_pattern(self.answer_start)
        self._answer = re.compile(LINE_START + self.answer_pattern, _FLAGS)
        self._parts = [*parts.values(), *[""] * len(sentences)]
        choices = "|".join(f"({_pattern(lead_in)})" for lead_in in [*parts, *sentences]) or "(?!)"
        self._start = re.compile(f"{LINE_START}(?:{choices})", _FLAGS)

    def sections(self, text: str, right_answers: Iterable[str] = ()) -> list[Section]:
        """The first has no lead-in, and may be empty. A lead-in that a right answer has is plain text."""
        plain = {found.lastindex for answer in right_answers for found in self._start.finditer(answer)}
        sections, lead_in, part, position = [], "", "", 0
        for found in self._start.finditer(text):
            if found.lastindex and found.lastindex not in plain:
                sections.append(Section(lead_in, part, text[position : found.start()]))
                lead_in, part, position = found[0], self._parts[found.lastindex - 1], found.end()
        return [*sections, Section(lead_in, part, text[position:])]

    def after(self, section: Section) -> str:
        """What is surely no longer the prompt: all after the answer's lead-in, or after an instruction."""
        if found := self._answer.search(section.body):
            return section.body[found.end() :]
        return section.body.partition("\n")[2] if section.lead_in and not section.part else ""


def _answer_pattern(lead_in: str) -> str:
    """Also matches it as a heading, with no colon."""
    heading = rf"{re.escape(lead_in.removesuffix(':'))}[*_]{{0,3}} ?\n"
    return f"(?:{_pattern(lead_in)}|{heading})" if lead_in else "(?!)"


def _pattern(lead_in: str) -> str:
    """Also matches it in bold, or numbered, as in "**Spurning 2:**"."""
    words = re.escape(lead_in.removesuffix(":"))
    return rf"{words}(?: \d{{1,3}})?{COLON}" if lead_in.endswith(":") else words


def _lead_ins(template: str) -> Iterator[tuple[str, str]]:
    """The last line of wording before each placeholder, and that placeholder."""
    for wording, name, _, _ in Formatter().parse(template):
        if name and wording.strip():
            yield wording.strip().splitlines()[-1], name
