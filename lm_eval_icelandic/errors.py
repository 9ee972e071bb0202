"""How users hear of trouble: one exception, and one log."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

# Under the harness's logger, so that a run shows these lines among its own.
logger = logging.getLogger("lm_eval.icelandic")
warn_once = cache(logger.warning)


class UserError(Exception):
    """Something the user can put right. The message names the cause and the way out."""


class BadArgument(UserError, ValueError):
    """For the back end, whose callers expect the ValueError that `hf` would raise."""


def cause_of(error: BaseException) -> str:
    """An error on one line. The Hub's client blames the connection for everything, and chains the cause."""
    return " ".join(str(error.__cause__ or error).split()).rstrip(".") or type(error).__name__


@contextmanager
def filtered_log(name: str, keep: Callable[[logging.LogRecord], bool]) -> Iterator[None]:
    """Drop or change the lines of one of the harness's loggers until the block ends."""
    logging.getLogger(name).addFilter(keep)
    try:
        yield
    finally:
        logging.getLogger(name).removeFilter(keep)


def all_of(*messages: str) -> UserError:
    """One error for several. A paragraph that they repeat, such as advice, stands once, at its last place."""
    paragraphs = "\n\n".join(messages).split("\n\n")
    return UserError("\n\n".join(reversed(dict.fromkeys(reversed(paragraphs)))))
