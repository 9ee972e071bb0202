"""How users hear of trouble: one exception, and one log."""

import logging
from functools import cache

# Under the harness's logger, so that a run shows these lines among its own.
logger = logging.getLogger("lm_eval.icelandic")
warn_once = cache(logger.warning)


class UserError(Exception):
    """Something the user can put right. The message names the cause and the way out."""


def all_of(*messages: str) -> UserError:
    """One error for several. A paragraph that they repeat, such as advice, stands once, at its last place."""
    paragraphs = "\n\n".join(messages).split("\n\n")
    return UserError("\n\n".join(reversed(dict.fromkeys(reversed(paragraphs)))))
