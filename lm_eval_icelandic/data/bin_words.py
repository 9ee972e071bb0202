"""BÍN, the database of Icelandic inflection, as the generated tasks use it."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

from lm_eval_icelandic.data.source import Found, Sizes
from lm_eval_icelandic.data.tally import Tally
from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.rows import Row

T = TypeVar("T")

# Word for word as BÍN's licence asks.
CREDIT = (
    "Beygingarlýsing íslensks nútímamáls. Stofnun Árna Magnússonar í íslenskum fræðum. "
    "Höfundur og ritstjóri Kristín Bjarnadóttir."
)
LICENCE = "CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/)"
HOMEPAGE = "https://bin.arnastofnun.is/DMII/"
_INSTALL = "Run `pip install '.[bin]'` in a clone of lm-eval-icelandic."

# BÍN's tags, and the Icelandic terms for them.
GENDERS = {"kk": "karlkyn", "kvk": "kvenkyn", "hk": "hvorugkyn"}
CASES = {"NF": "nefnifall", "ÞF": "þolfall", "ÞGF": "þágufall", "EF": "eignarfall"}
NUMBERS = {"ET": "eintala", "FT": "fleirtala"}
ARTICLES = {"": "án greinis", "gr": "með greini"}

# Four in five of the nouns that suit have an id below this. Searching the rest takes three times as long.
_IDS = 160_000
# The package has no word frequencies. Long words are mostly compounds, and rarer.
_MOST_LETTERS = 9
NOUNS_USED = (
    f"Nouns are drawn from the BÍN Core, its list of current words, among the ids below {_IDS:,}: general "
    f"vocabulary of up to {_MOST_LETTERS} letters, with no mark of register, all 16 forms, and no other "
    "noun of the same spelling. Each is used once."
)


class Word(NamedTuple):
    lemma: str
    # A noun's class is its gender.
    word_class: str
    # Every spelling under each tag, such as ÞGFETgr. The usual one comes first.
    forms: dict[str, list[str]]


class Draws:
    """Seeded choices. Only `random()` is promised to give the same numbers in every Python version."""

    def __init__(self, seed: object) -> None:
        self._random = random.Random(str(seed)).random

    def one_of(self, options: Sequence[T]) -> T:
        return options[int(self._random() * len(options))]


def fresh_items(task: str) -> str:
    return (
        f"It needs the `bin` extra: `pip install '.[bin]'`. "
        f"For fresh items, put `{{include: FOLDER/{task}.yaml, task: {task}_7, source_args: {{seed: 7}}}}` "
        f"in `mine/{task}_7.yaml`, and run with `--include_path mine --tasks {task}_7`. FOLDER is printed "
        "by "
        '`python -c "from lm_eval_icelandic.catalogue import TASK_YAMLS; print(TASK_YAMLS)"`.'
    )


@cache
def _database() -> Any:
    try:
        from islenska import Bin
    except ImportError:
        raise UserError(f"The BÍN tasks need the islenska package. {_INSTALL}") from None
    # Otherwise it makes up compounds and other words that BÍN does not have.
    return Bin(only_bin=True)


def entries(form: str) -> list[Any]:
    """Every reading of a spelling, as any form of any word."""
    return _database().lookup_ksnid(form)[1]


def word(bin_id: int) -> Word:
    listed = _database().lookup_id(bin_id)
    forms: dict[str, list[str]] = {}
    # Grade 1 is the standard's, and a digit ends the tag of a second or third variant.
    for entry in sorted(listed, key=lambda entry: (entry.beinkunn != 1, entry.mark, entry.bmynd)):
        forms.setdefault(entry.mark.rstrip("23456789"), []).append(entry.bmynd)
    return Word(listed[0].ord, listed[0].ofl, forms)


def generate(
    seed: object, sizes: Sizes, cells: Sequence[tuple[str, T]], make: Callable[[Word, T, Draws], Row | None]
) -> Found:
    """Fill each split evenly over the cells, each of which is a gender and what to ask of a noun.

    `make` gives None for a noun that will not do, and then gets another.
    """
    nouns, draws = _Nouns(Draws(f"nouns {seed}")), Draws(seed)
    splits: dict[str, list[Row]] = {}
    for split in ("test", "validation", "train"):
        splits[split] = []
        for _ in range(getattr(sizes, split) // len(cells)):
            for gender, asked in cells:
                while (row := make(nouns.take(gender), asked, draws)) is None:
                    pass
                splits[split].append(row)
    return Found(splits, Tally(rows=sum(map(len, splits.values()))))


class _Nouns:
    """Nouns in seeded order. Trying ids at random is many times faster than listing all of BÍN."""

    def __init__(self, draws: Draws) -> None:
        self._waiting: dict[str, list[Word]] = {gender: [] for gender in GENDERS}
        self._found = self._search(draws)

    def take(self, gender: str) -> Word:
        while not self._waiting[gender]:
            noun = next(self._found)
            self._waiting[noun.word_class].append(noun)
        return self._waiting[gender].pop(0)

    @staticmethod
    def _search(draws: Draws) -> Iterator[Word]:
        tried: set[int] = set()
        while len(tried) < _IDS // 2:
            if (bin_id := draws.one_of(range(1, _IDS))) not in tried:
                tried.add(bin_id)
                listed = _database().lookup_id(bin_id)
                if listed and _is_plain_noun(listed[0]) and len((noun := word(bin_id)).forms) == 16:
                    yield noun
        raise UserError(f"BÍN has too few nouns. {_INSTALL}")


def _is_plain_noun(entry: Any) -> bool:
    lemma = entry.ord
    return (
        entry.ofl in GENDERS
        # In the Core, general vocabulary, standard, and not marked as old, poetic, slang or the like.
        and (entry.birting, entry.hluti, entry.einkunn, entry.malsnid) == ("K", "alm", 1, "")
        and len(lemma) <= _MOST_LETTERS
        and lemma.isalpha()
        and lemma.islower()
        and {other.bin_id for other in entries(lemma) if other.ord == lemma and other.ofl in GENDERS}
        == {entry.bin_id}
    )
