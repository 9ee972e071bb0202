"""A request that an API refused or failed, and what sort of failure it was."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.safe_text import printable

# Providers share no code for these, so they are known by their words.
_TOO_LONG = re.compile(
    r"context[ _](?:length|size|limit)|context window|ContextWindowExceeded|prompt (?:is )?too long"
    r"|maximum (?:model|prompt|allowed) length|than max_model_len|model token limit|input token count"
    r"|input tokens exceed|`inputs` (?:tokens|must have less)|reduce the length of the messages",
    re.IGNORECASE,
)
_STATED_CONTEXT = re.compile(
    r"""(?:context length (?:is |of (?:only )?|\()|max_model_len=|`max_new_tokens` must be <= |n_ctx": ?)"""
    r"(\d{3,9})"
)
_BLOCKED = re.compile(
    r"\bcontent_filter\b|content_?policy_?violation|violating our usage policy|content filtering policy"
    r"|input was flagged|content exists risk|data_?inspection_?failed",
    re.IGNORECASE,
)
# OpenAI sends both with status 429, though no wait helps.
_NO_CREDIT, _OVER_ALLOWANCE = "insufficient_quota", "Request too large for"
_OUT_OF_TOKENS = "max_tokens or model output limit was reached"
_SHOWN_CHARACTERS = 1000


class ApiError(UserError):
    """`status` is None where no reply came, or where one came with status 200 and named no other."""

    def __init__(
        self, text: str, status: int | None = None, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(text)
        self.text, self.status = text, status
        self.retry_after = _retry_after(headers or {})

    def __str__(self) -> str:
        cause = f"{self.status or ''} {printable(self.text[:_SHOWN_CHARACTERS])}".strip()
        return f"The API gave no answer: {cause}\n{self._way_out()}"

    @property
    def is_rate_limit(self) -> bool:
        return self.is_transient and (self.status in (429, 529) or self.retry_after is not None)

    @property
    def is_blocked(self) -> bool:
        return self.status != 429 and bool(_BLOCKED.search(self.text))

    @property
    def is_overflow(self) -> bool:
        if self.status == 413 or _OVER_ALLOWANCE in self.text:
            return True
        return self.status not in (401, 402, 404, 429) and bool(_TOO_LONG.search(self.text))

    @property
    def is_out_of_tokens(self) -> bool:
        """OpenAI's reasoning models can report an unfinished thought as an error."""
        return _OUT_OF_TOKENS in self.text

    @property
    def is_transient(self) -> bool:
        """Whether the same request may succeed later. The statuses are those that OpenAI's client retries."""
        if self.is_blocked or _NO_CREDIT in self.text:
            return False
        # A busy server's shared context can be full for a moment.
        if self.status is not None and self.status >= 500:
            return True
        return self.status in (None, 408, 409, 429) and not self.is_overflow

    @property
    def stated_context(self) -> int | None:
        return int(stated[1]) if (stated := _STATED_CONTEXT.search(self.text)) else None

    def _way_out(self) -> str:
        if self.is_rate_limit:
            told = f"in {self.retry_after:.0f} s" if self.retry_after else "later"
            return f"Try again {told}, or lower num_concurrent in --model_args."
        if self.is_transient:
            return "Check that the server at base_url is up, or raise max_retries or timeout in --model_args."
        if self.is_overflow:
            return "Give the server a larger context, or use fewer shots."
        if re.search("max_(completion_)?tokens", self.text):
            return "Set a limit that the model takes, as in --gen_kwargs max_gen_toks=2048."
        return "Check the key and its credit, and the model and base_url in --model_args."


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """In seconds. HTTP allows a number or a date, and OpenAI has a header of its own in milliseconds."""
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
