"""Exact match and token F1, as in SQuAD but for any alphabet. No word is dropped as an article.

Punctuation does not count, except where it gives a number its value.
"""

import re
import string
from collections import Counter
from collections.abc import Callable, Sequence

import regex

_PUNCTUATION = regex.compile(rf"[\p{{P}}−{re.escape(string.punctuation)}]+")
_NUMBER = regex.compile(
    r"""(
    # A dash is no minus in "F-16", "1914-1918" or "5.-7. maí", nor is a bullet with a space after it.
    (?: (?<![\p{L}\p{N}\p{Pd}]|\d[.%°]) (?:[-–‐‑]|−\ ?) )?
    (?: [1-9]\d{0,2} (?:\p{Zs}\d{3}(?!\d))+ | \d+ | (?<!\S)(?=[.,]\d) )
    (?: [.,:/]\d+ )*
    )""",
    regex.VERBOSE,
)
# In Icelandic and Azerbaijani a comma is the decimal mark, so "2,110" is not "2.110". The English way is
# understood wherever it cannot be taken for theirs.
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:(\.)\d{3}(?:\.\d{3})*(?:,\d+)?|(,)\d{3}(?=.)(?:,\d{3})*(?:\.\d+)?)")
_CLOCK = re.compile(r"(?:[01]\d|2[0-4])\.[0-5]\d")
_DECIMAL = re.compile(r"(\d*)[.,](\d+)")
_LEADING_ZEROS = re.compile(r"(?<!\d)0+(?=\d)")


def words(text: str, fold: Callable[[str], str]) -> list[str]:
    pieces = _NUMBER.split(fold(text))
    pieces[1::2] = map(_value, pieces[1::2])
    pieces[::2] = (_PUNCTUATION.sub("", piece) for piece in pieces[::2])
    # Two numbers must not run together.
    pieces[2:-1:2] = (piece or " " for piece in pieces[2:-1:2])
    return "".join(pieces).split()


def _value(number: str) -> str:
    """One spelling for each value. A fraction, a time or a date keeps its marks."""
    digits = "".join(number.lstrip("-–‐‑−").split())
    sign = "-" if number[0] in "-–‐‑−" else ""
    if thousands := _THOUSANDS.fullmatch(digits):
        digits = digits.replace(thousands[1] or thousands[2], "")
    elif not sign and _CLOCK.fullmatch(digits):
        digits = digits.replace(".", ":")
    if decimal := _DECIMAL.fullmatch(digits):
        return f"{sign}{decimal[1].lstrip('0') or 0}.{decimal[2]}".rstrip("0").rstrip(".")
    return sign + _LEADING_ZEROS.sub("", digits)


def best_match(answer: str, golds: Sequence[str], fold: Callable[[str], str]) -> tuple[float, float]:
    """Exact match and F1, each against the gold answer that suits it best."""
    given = words(answer, fold)
    wanted = [gold for gold in (words(text, fold) for text in golds) if gold]
    if not wanted:
        return float(not given), float(not given)
    bag = Counter(given)
    f1 = max(2 * (Counter(gold) & bag).total() / (len(gold) + len(given)) for gold in wanted)
    return float(given in wanted), f1
