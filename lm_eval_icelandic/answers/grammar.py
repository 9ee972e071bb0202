"""Patterns for the words around a label, from the tables of the task's language and of English.

Models fall back on English in any task. No other language's table is read, so none can move a score.
"""

import re
from functools import cache
from typing import NamedTuple

from lm_eval_icelandic.languages import CODES, Language, language

# How far to look around a mention. A fixed distance keeps the readers linear.
NEAR = 80
WRAPPING = r"""[ \t*_`"'„“”‘’«»()\[\]{}<>$#\\]*"""


class Grammar(NamedTuple):
    # Searched for in what comes before a mention, which they must reach.
    announced: re.Pattern[str]  # "svarið er", "ég vel"
    named: re.Pattern[str]  # "cavab"
    stated: re.Pattern[str]  # "er"
    goes_through: re.Pattern[str]  # "skoðum möguleikana:"
    denied_before: re.Pattern[str]  # "ekki", "I don't think"
    # Matched against what comes after it.
    closed: re.Pattern[str]  # "variantıdır"
    confirmed: re.Pattern[str]  # "er rétt"
    denied_after: re.Pattern[str]  # "er rangt"
    runs_on: re.Pattern[str]  # a word that rarely follows an option's letter
    attached: re.Pattern[str]  # an ending that leaves a word what it was, as in "Bakıdır"
    # Matched against all that stands between two mentions.
    joined: re.Pattern[str]  # "eða kannski"
    # Searched for anywhere.
    letter: re.Pattern[str]
    refuses: re.Pattern[str]  # "ekkert svar er rétt"
    deliberates: re.Pattern[str]  # "skoðum"
    concludes: re.Pattern[str]  # "þess vegna"
    label_forms: dict[str, re.Pattern[str]]


def grammar(task_language: Language) -> Grammar:
    return _grammar(task_language.name)


@cache
def _grammar(name: str) -> Grammar:
    tables = [table for table in map(language, CODES) if table.name in (name, "English")]

    def part(*roles: str) -> str:
        words = [word for table in tables for role in roles for word in table.answer_words.get(role, [])]
        return f"(?:{'|'.join(words) or '(?!)'})"

    def word(*roles: str) -> str:
        return rf"(?<![^\W_]){part(*roles)}(?![^\W_])"

    def forms(label: str) -> str:
        return "|".join(table.label_forms[label] for table in tables if label in table.label_forms)

    # "Svar: a" and "svarið er a" announce an answer, but "svar a" only names an option.
    announcement = rf"{word('chooses')}|{word('answer_nouns')}(?=.*(?:[:=\n–—]|{word('copulas')}))"
    up_to_mention = rf"(?:(?![.?!])[\W_]|{word('copulas', 'fillers', 'option_nouns')})*\Z"
    one_word = rf"{WRAPPING}(?:[^\W_]+ {WRAPPING})?"
    # A verdict may stand apart from its option: "a) Vík – rangt", "a. er rangt".
    verdict = rf"(?:\.(?= {word('copulas')}))?{WRAPPING}(?:[-–—:]{WRAPPING})?(?:{word('option_nouns')} )?"
    after_letter = ("follows_letter", "option_nouns", "copulas", "closes", "joins", "confirms", "denies_last")
    patterns = {
        "announced": rf"(?:{announcement}){up_to_mention}",
        "named": rf"{word('answer_nouns')}{WRAPPING}\Z",
        "stated": rf"{word('copulas', 'answer_nouns', 'option_nouns')}{up_to_mention}|:{WRAPPING}\Z",
        "goes_through": rf"{word('deliberates')}[^.:\n]*:[\W\d_]*\Z",
        "denied_before": rf"{word('denies_next')}{one_word}\Z|{word('doubts')}[^.,;!?\n]*\Z",
        "closed": rf"[^.,;:!?\n]*{part('attached', 'closes')}\b",
        "confirmed": rf"{verdict}{word('confirms')}",
        "denied_after": rf"{verdict}{word('denies_last')}",
        "runs_on": rf" +\**(?!{word(*after_letter)})[^\W_]|[;(]| \\\)",
        "attached": rf"{part('attached')}\b",
        "joined": rf"{WRAPPING}(?:{word('option_nouns')} )?(?:[.,]{WRAPPING})?"
        rf"(?:/{WRAPPING}|{word('joins')}{one_word})",
        "letter": rf"(?<![^\W_])(?<!\w[.'’-])(?<![°+=/^])(?<!\+ )([a-z])"
        rf"(?:(?=\W){part('attached')})?(?![^\W_]|[.'’+-]\w| ?[=+·×^]| [<>] )",
        # "None of the other options is right" is consumed by the first branch, and leaves the group empty.
        "refuses": rf"{word('others')}[^.,\n]*|\b({word('refuses')})",
        "deliberates": word("deliberates"),
        "concludes": word("concludes"),
    }
    labels = {label for table in tables for label in table.label_forms}
    return Grammar(
        **{role: _compiled(pattern) for role, pattern in patterns.items()},
        label_forms={label: _compiled(rf"(?<![^\W_])(?:{forms(label)})(?![^\W_])") for label in labels},
    )


def _compiled(pattern: str) -> re.Pattern[str]:
    # The text is in lower case already. The flag equates i and ı, as Azerbaijani folds English "I" to "ı".
    return re.compile(pattern, re.DOTALL | re.IGNORECASE)
