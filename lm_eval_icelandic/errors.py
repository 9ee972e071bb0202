"""How users hear of trouble: one exception, and one log."""

import logging

# Under the harness's logger, so that a run shows these lines among its own.
logger = logging.getLogger("lm_eval.icelandic")


class UserError(Exception):
    """Something the user can put right. The message names the cause and the way out."""
