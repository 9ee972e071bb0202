"""Find where a folded text names a label or an option."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from lm_eval_icelandic.answers.grammar import NEAR, WRAPPING, Grammar

_WORD = re.compile(r"[^\W_]+")
_NUMBER = re.compile(r"\d+")
# What makes a number part of another ("2,5", "1/2", "-5", "√2"), or one of a run ("1, 2, 3").
_NUMBER_BEFORE = re.compile(r"(?:\d(?:[.,/:]|,?\s)|(?<!\w)[-−]|[√^])\Z")
_NUMBER_AFTER = re.compile(r"[.,/:]\d|[√^]|,?\s\d+,?\s\d")
_ENGLISH_ARTICLE = re.compile(r"\b(?:is|be|answer\W*) a\Z")
_AFTER_LETTER = re.compile(r"""[ *_"„“«]*[.):(–—]?(?: -)?[ *_"„“«]*""")
_PUNCTUATION = re.compile(rf"{WRAPPING}(?:[.:,]{WRAPPING})?")
_GOES_ON = re.compile(rf"{WRAPPING}[^\W_]")


class Mention(NamedTuple):
    start: int
    end: int
    # None if it names several at once, as "a eða b" does.
    label: str | None
    # It may well be something else, so it needs more than to be the only one.
    weak: bool = False
    by_letter: bool = False
    by_text: bool = True


def of_labels(text: str, words: Mapping[str, str], item: str, grammar: Grammar) -> list[Mention]:
    found = []
    for label, word in words.items():
        found += [Mention(*span, label) for span in _occurrences(text, word, grammar)]
        if forms := grammar.label_forms.get(label):
            found += [Mention(*match.span(), label) for match in forms.finditer(text)]
    return _grouped(text, _longest(_without_echoes(text, found, item)), grammar)


def of_options(text: str, options: Mapping[str, str], item: str, grammar: Grammar) -> list[Mention]:
    texts = []
    for letter, option in options.items():
        weak = _may_be_stray(option, text, item)
        texts += [Mention(*span, letter, weak) for span in _occurrences(text, option, grammar)]
    longest_at = {it.start: it for it in sorted(texts, key=lambda it: it.end)}
    # An option that is itself a letter is told from one only after its own, as in "a. c".
    found = _without_echoes(text, [it for it in texts if options[it.label or ""] not in options], item)
    for match in grammar.letter.finditer(text):
        letter, (start, end) = match[1], match.span()
        if letter not in options:
            continue
        gap = _AFTER_LETTER.match(text, end, end + NEAR)
        following = longest_at.get(gap.end()) if gap else None
        # In running text a lone letter is mostly something else: "a dog", "C vítamín".
        weak = bool(grammar.runs_on.match(text, end, end + NEAR))
        if following and options[letter].startswith(options[following.label or ""]):
            found.append(Mention(start, following.end, letter, by_letter=True))
        elif not (weak and _ENGLISH_ARTICLE.search(text, max(0, start - 12), end)):
            found.append(Mention(start, end, letter, weak, by_letter=True, by_text=False))
    return _grouped(text, _longest(found), grammar)


def _may_be_stray(option: str, text: str, item: str) -> bool:
    """A very short word may be, and a number, unless it is the only new one in a brief reply."""
    if not _NUMBER.match(option.lstrip("-−(")):
        return len(option) < 3
    if len(text) > 2 * NEAR or text.startswith((f"{option}. ", f"{option}) ")):
        return True
    given = set(_NUMBER.findall(item))
    return [number for number in _NUMBER.findall(text) if number not in given] != _NUMBER.findall(option)


def _occurrences(text: str, phrase: str, grammar: Grammar) -> Iterator[tuple[int, int]]:
    """Where `phrase` stands as whole words, and not as part of a longer number."""
    start = text.find(phrase) if phrase else -1
    while start >= 0:
        end = start + len(phrase)
        in_number = (phrase[0].isdigit() and _NUMBER_BEFORE.search(text, max(0, start - 3), start)) or (
            phrase[-1].isdigit() and _NUMBER_AFTER.match(text, end)
        )
        if ending := grammar.attached.match(text, end):
            end = ending.end()
        if not (in_number or text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            yield start, end
        start = text.find(phrase, end)


def _without_echoes(text: str, mentions: list[Mention], item: str) -> list[Mention]:
    """A word is no answer where the model is only repeating the item, as its neighbours show."""
    pairs, kept = set(pairwise(_WORD.findall(item))), []
    for mention in mentions:
        before = _WORD.findall(text[max(0, mention.start - NEAR) : mention.start].rpartition("\n")[2])
        after = _WORD.findall(text[mention.end : mention.end + NEAR].partition("\n")[0])
        own = _WORD.findall(text, mention.start, mention.end)
        emphasised = text.startswith("**", mention.end)
        if emphasised or (*own[-1:], *after[:1]) not in pairs:
            kept.append(mention._replace(weak=mention.weak or (*before[-1:], *own[:1]) in pairs))
    return kept


def _longest(mentions: list[Mention]) -> list[Mention]:
    """Mentions in order, without those inside a longer one. A text that two options share names neither."""
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda it: (it.start, -it.end)):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
        elif (mention.start, mention.end) == kept[-1][:2] and mention.label != kept[-1].label:
            kept[-1] = mention._replace(label=None)
    return kept


def _grouped(text: str, mentions: list[Mention], grammar: Grammar) -> list[Mention]:
    """Mentions that are said in one breath become one, so that they are chosen or denied together."""
    groups: list[Mention] = []
    for mention in reversed(mentions):
        if groups and groups[-1].start - mention.end < NEAR and _together(text, mention, groups[-1], grammar):
            second = groups.pop()
            label = mention.label if mention.label == second.label else None
            mention = mention._replace(end=second.end, label=label, weak=mention.weak and second.weak)
        groups.append(mention)
    return groups[::-1]


def _together(text: str, first: Mention, second: Mention, grammar: Grammar) -> bool:
    between = text[first.end : second.start]
    if grammar.joined.fullmatch(between):
        return True
    # A letter with its text or its verb is complete, and only the next entry of a list continues it.
    if first.by_letter and first.end - first.start > 1 and not (first.by_text and second.by_letter):
        return False
    if not _PUNCTUATION.fullmatch(between if second.by_letter else between.replace("\n", "", 1)):
        return False
    # "a, b og c", or a letter with another's text. But in "c. Akureyri er minni" a new clause has begun.
    next_entry = first.by_text and second.by_text and second.by_letter
    in_series = next_entry or ("," in between and not second.label)
    return in_series or not _GOES_ON.match(text, second.end, second.end + NEAR)
