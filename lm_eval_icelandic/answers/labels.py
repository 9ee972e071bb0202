"""Read the one label or option that an answer gives. Never guess.

`_Reply.evidence` lists the ways in which a model gives its answer, surest first. The first way that occurs
decides, and if it names several labels there is no answer.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from lm_eval_icelandic.answers import mentions
from lm_eval_icelandic.answers.grammar import NEAR, Grammar, grammar
from lm_eval_icelandic.answers.mentions import Mention
from lm_eval_icelandic.languages import Language

_SENTENCE_START = re.compile(r"(?:\A|\n|[.!?] |\d\) )(?:[^\w\n]|_)*\Z")
# A question or a heading is no answer.
_LINE_END = re.compile(r"(?:[^\w:?\n]|_)*(?:\n|\Z)")
_SENTENCE_END = re.compile(r"(?:[^\w:?\n]|_)*(?:\n|\Z|[.!])")
_SENTENCE_BREAK = re.compile(r"(?<=\w\w[.!?]) |\n")
_AFTER_ENTRY = re.compile(r"\**[.):\n]")
_ASIDE = re.compile(r"[ *]*[-–—:(]")
_HEADING = re.compile(r"\n[^\n]*:[ *]*\n")
_BOLD_START = re.compile(r"""\w[,:]? \*\*[("„“«]?\Z""")


def read_label(answer: str, words: Mapping[str, str], item: str, language: Language) -> str | None:
    """The label that `answer` gives to `item`. `words` maps each label to the prompt's word for it."""
    text, rules = language.fold(answer).strip(), grammar(language)
    folded = {label: language.fold(word) for label, word in words.items()}
    return _Reply(text, mentions.of_labels(text, folded, language.fold(item), rules), rules).label()


def read_option(answer: str, options: Mapping[str, str], item: str, language: Language) -> str | None:
    """The letter that `answer` names, by itself or by its option's text. `options` maps letters to texts."""
    text, rules = language.fold(answer).strip(), grammar(language)
    folded = {letter: language.fold(option).strip().rstrip(".") for letter, option in options.items()}
    refusal = max((match.start() for match in rules.refuses.finditer(text) if match[1]), default=-1)
    return _Reply(text, mentions.of_options(text, folded, language.fold(item), rules), rules, refusal).label()


class _Reply:
    def __init__(self, text: str, found: list[Mention], rules: Grammar, refusal: int = -1) -> None:
        """`refusal` is where the reply last says that no option is right."""
        self.text, self.rules, self.refusal = text, rules, refusal
        self.listed = self._listed(found)
        self.kept = [mention for mention in found if not self._is_denied(mention)]

    def label(self) -> str | None:
        for candidates in self.evidence():
            if labels := {mention.label for mention in candidates}:
                return labels.pop() if len(labels) == 1 else None
        return None

    def evidence(self) -> Iterator[list[Mention]]:
        # What came before a refusal was working, unless it was a choice by letter.
        free = [it for it in self.kept if it not in self.listed and (it.by_letter or it.end > self.refusal)]
        yield next(([it] for it in reversed(free) if self._is_announced(it)), [])
        yield [it for it in free[:1] if self._opens(it)]
        yield [it for it in free if it.end > self.refusal and self._is_confirmed(it)]
        if self.refusal >= 0:
            return
        marked, conclusion = [it for it in free if self._stands_out(it)], self._conclusion()
        yield [it for it in marked if it.start >= conclusion]
        yield [it for it in free if it.start >= conclusion and not it.weak]
        yield [it for it in marked if it.by_letter]
        yield [it for it in self.kept if self._is_confirmed(it)]
        # Reasoning that was cut off, or went round in circles, names options without choosing one.
        reasoning = self.rules.deliberates.search(self.text)
        opening = self.text[: reasoning.start() if reasoning else None].partition("\n\n")[0]
        yield [it for it in marked if it.start < len(opening)]
        if not reasoning and not self.listed:
            yield [it for it in marked if not it.weak]
            yield [it for it in free if not it.weak]

    def _listed(self, found: list[Mention]) -> set[Mention]:
        """Letters that head entries in alphabetical order go through the options, and choose none."""
        entries = [it for it in found if self._is_entry(it)]
        listed = {it for it in entries if it.label == "a" and self._before(self.rules.goes_through, it)}
        for one, other in pairwise(entries):
            in_order = str(one.label) < str(other.label)
            answer_first = one == found[0] and self._after(_LINE_END, one) and self._is_denied(other)
            if in_order and not answer_first and not _HEADING.search(self.text, one.end, other.start):
                listed |= {one, other}
        return listed

    def _conclusion(self) -> int:
        """Where the last sentence starts, if it is whole and says "therefore". Or else the text's end."""
        body = self.text.rstrip(" *")
        start = max((match.end() for match in _SENTENCE_BREAK.finditer(body)), default=0)
        return start if body.endswith(".") and self.rules.concludes.search(body, start) else len(self.text)

    def _is_entry(self, it: Mention) -> bool:
        headed = it.by_text or self._after(_AFTER_ENTRY, it)
        return bool(it.by_letter and it.label and headed and self._before(_SENTENCE_START, it))

    def _is_denied(self, it: Mention) -> bool:
        # "a) Vík – rangt" rejects an option, but "Nei – rangt" only says the same thing twice.
        denied = self._after(self.rules.denied_after, it) and (it.by_letter or not self._after(_ASIDE, it))
        return denied or self._before(self.rules.denied_before, it)

    def _is_announced(self, it: Mention) -> bool:
        # Where the verb comes last, so does the "is" of "the answer is": "cavab C variantıdır".
        named = it.by_letter and not it.weak and self._before(self.rules.named, it)
        return (named and self._is_closed(it)) or self._before(self.rules.announced, it)

    def _is_closed(self, it: Mention) -> bool:
        # The verb may be the mention's own ending.
        return bool(self.rules.closed.match(self.text, max(it.start, it.end - 4), it.end + NEAR))

    def _is_confirmed(self, it: Mention) -> bool:
        return not it.weak and self._after(self.rules.confirmed, it)

    def _opens(self, it: Mention) -> bool:
        if any(map(str.isalnum, self.text[: it.start])):
            return False
        return self._is_entry(it) or self._after(_LINE_END if it.weak else _SENTENCE_END, it)

    def _stands_out(self, it: Mention) -> bool:
        """It is bold within a sentence, or is a sentence, or is what a sentence says that something is."""
        if self._before(_BOLD_START, it):
            return not it.weak or self.text.startswith("**", it.end)
        return self._after(_SENTENCE_END, it) and (
            self._before(self.rules.stated, it)
            or self._is_closed(it)
            or (not it.weak and self._before(_SENTENCE_START, it))
        )

    def _before(self, pattern: re.Pattern[str], mention: Mention) -> bool:
        return bool(pattern.search(self.text, max(0, mention.start - NEAR), mention.start))

    def _after(self, pattern: re.Pattern[str], mention: Mention) -> bool:
        return bool(pattern.match(self.text[mention.end : mention.end + NEAR]))
