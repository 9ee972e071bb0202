"""Each language is one YAML table in this folder: its case rules, prompts and answer words."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from lm_eval_icelandic.errors import UserError

DEFAULT_PROMPTS = "scandeval"
CODES = sorted(path.stem for path in Path(__file__).parent.glob("*.yaml"))


@dataclass(frozen=True)
class Prompt:
    """The wording of one kind of task in one prompt set."""

    prompt_set: str
    base: str
    instruction: str
    prefix: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    # The rest is for multiple choice.
    question: str = "{question}"
    option: str = "{letter}. {text}"
    answer: str = "{letter}"
    letters: str = "abcdefghijklmnopqrstuvwxyz"
    one_line: bool = False


@dataclass(frozen=True)
class Language:
    name: str
    lower_case: dict[str, str]
    conjunctions: dict[str, str]
    answer_words: dict[str, list[str]]
    label_forms: dict[str, str]
    prompts: dict[str, dict[str, dict[str, Any]]]

    def fold(self, text: str) -> str:
        """Text as it is compared: in NFC, and in lower case by this language's rules."""
        text = unicodedata.normalize("NFC", text)
        for upper, lower in self.lower_case.items():
            text = text.replace(upper, lower)
        return text.lower()

    def listing(self, words: Sequence[str], conjunction: str) -> str:
        """For example `'a', 'b' eða 'c'`."""
        *first, last = (f"'{word}'" for word in words)
        return f"{', '.join(first)} {self.conjunctions[conjunction]} {last}" if first else last

    def prompt(self, name: str, prompt_set: str = DEFAULT_PROMPTS) -> Prompt:
        """A set that has no wording for this kind of task leaves the default one in force."""
        for candidate in (prompt_set, DEFAULT_PROMPTS):
            if name in self.prompts.get(candidate, {}):
                return Prompt(candidate, **self.prompts[candidate][name])
        known = ", ".join(self.prompts[DEFAULT_PROMPTS])
        raise UserError(f"{self.name} has no prompt named {name!r}. It has only: {known}.")


@cache
def language(code: str) -> Language:
    if code not in CODES:
        raise UserError(f"Unknown language {code!r}. Choose one of: {', '.join(CODES)}.")
    return Language(**yaml.safe_load(Path(__file__).with_name(f"{code}.yaml").read_bytes()))
