"""The record that every dataset must fill in, and what reading it gives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from importlib import import_module
from typing import NamedTuple

from lm_eval_icelandic.data.tally import Tally
from lm_eval_icelandic.data.upstream import Upstream
from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.rows import Splits


class Origin(Enum):
    NATIVE = "written by people"
    TRANSLATED = "translated by people"
    MACHINE_TRANSLATED = "machine-translated"
    RULE_MADE = "made by rule"
    MODEL_WRITTEN = "model-written"


class Sizes(NamedTuple):
    train: int
    validation: int
    test: int


class Found(NamedTuple):
    """What a reader made of the upstream's files."""

    splits: Splits
    tally: Tally
    # Rows whose text can no longer be had.
    gone: int = 0


@dataclass(frozen=True)
class Source:
    title: str
    description: str
    origin: Origin
    labelled_by: str
    licence: str
    citation: str
    homepage: str
    # How rows are filtered and split.
    recipe: str
    flaws: str
    # The most rows that each split holds.
    sizes: Sizes
    # The least and most rows that a whole upstream has. Only files that are not verified are held to it.
    upstream_rows: tuple[int, int]
    # Takes a path for each of `files` by name, and the task's `source_args`.
    read: Callable[..., Found]
    # A source with no files generates its rows.
    files: dict[str, Upstream] = field(default_factory=dict)
    # Whether the licence lets the items' text be passed on.
    shareable: bool = True
    # For the card, where the splits are expected to fall well short of `sizes`.
    expected_sizes: str = ""
    # Whether `read` fetches web pages, which takes far longer than any download.
    scraped: bool = False


class ScrapeError(UserError):
    """The upstream's files are sound, but the pages that they link to cannot be had."""


def about(rows: int) -> tuple[int, int]:
    """The `upstream_rows` of a count that is second-hand, or of an upstream that may change."""
    return round(0.95 * rows), round(1.05 * rows)


def source(name: str) -> Source:
    module = f"lm_eval_icelandic.sources.{name}"
    try:
        return import_module(module).SOURCE
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        raise UserError(f"There is no dataset named {name!r}. See `lm-eval-icelandic data status`.") from None
