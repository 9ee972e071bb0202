"""Which replies of an API are failures, and how a run ends on one without losing an answer."""

import asyncio
import logging
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace
from typing import Any

from requests import HTTPError

from lm_eval_icelandic.errors import UserError, filtered_log
from lm_eval_icelandic.harness.backend import replaced
from lm_eval_icelandic.harness.options import DRAW_EXAMPLE
from lm_eval_icelandic.safe_text import hide, secrets_in

# Stands for the answer to a prompt that the provider will never pass to its model. Stored in users' caches.
BLOCKED = "[blocked by a content filter]"
# Azure's code, LiteLLM's name for it, and the messages of OpenAI and Anthropic.
_FILTERED = re.compile(
    r"\bcontent_filter\b|ContentPolicyViolation|violating our usage policy|content filtering policy"
)
_SHOWN_CHARACTERS = 500


class _ReplyError(Exception):
    """Holds what the API said."""


@contextmanager
def mended(lm: Any) -> Iterator[None]:
    """Changes this one model object, and only while the run lasts."""
    secrets = secrets_in({"header": lm.header})

    def hide_secrets(record: logging.LogRecord) -> bool:
        # The harness logs aiohttp's errors, which hold the request's headers.
        record.msg, record.args = hide(record.getMessage(), secrets), ()
        return True

    with (
        filtered_log("lm_eval.models.api_models", hide_secrets),
        _errors_read(lm, secrets),
        _all_tries_awaited(lm),
    ):
        yield


def check_blocked(task: str, answers: list[str]) -> None:
    """Every prompt holds the same shots, so one blocked shot would score the filter and not the model."""
    if (blocked := answers.count(BLOCKED)) > len(answers) / 2:
        raise UserError(
            f"The provider's content filter blocked {blocked} of the {len(answers)} prompts of {task}, most "
            f"likely for one of its shots. Loosen the filter, take other shots with {DRAW_EXAMPLE}, or leave "
            "the task out."
        )


@contextmanager
def _errors_read(lm: Any, secrets: tuple[str, ...]) -> Iterator[None]:
    """The harness goes by the status alone, and has one method for single requests and one for concurrent."""
    model_call, amodel_call, parse_generations = lm.model_call, lm.amodel_call, lm.parse_generations

    def blocked_or_raise(reply: str, generating: bool) -> str:
        if generating and _FILTERED.search(reply):
            return BLOCKED
        shown = hide(reply, secrets)[:_SHOWN_CHARACTERS]
        raise UserError(f"The API sent an error in place of an answer: {shown}") from None

    def call(*args: Any, generate: bool = True, **kwargs: Any) -> Any:
        try:
            return _unless_an_error(model_call(*args, generate=generate, **kwargs))
        except HTTPError as error:
            assert error.response is not None
            return blocked_or_raise(f"{error.response.status_code} {error.response.text}", generate)
        except _ReplyError as error:
            return blocked_or_raise(str(error), generate)

    async def concurrent_call(session: Any, *args: Any, generate: bool = True, **kwargs: Any) -> Any:
        checked = SimpleNamespace(post=partial(session.post, raise_for_status=_check_status))
        try:
            return await amodel_call(checked, *args, generate=generate, **kwargs)
        except _ReplyError as error:
            return [blocked_or_raise(str(error), generate)]

    def answers(outputs: Any, **kwargs: Any) -> list[str]:
        return [BLOCKED] if outputs == BLOCKED else parse_generations(_unless_an_error(outputs), **kwargs)

    with replaced(lm, model_call=call, amodel_call=concurrent_call, parse_generations=answers):
        yield


async def _check_status(response: Any) -> None:
    """aiohttp's own error lacks the reply."""
    if not response.ok:
        raise _ReplyError(f"{response.status} {await response.text(errors='replace')}")


def _unless_an_error(reply: Any) -> Any:
    """A gateway can send its provider's error with status 200, which would pass for an empty answer."""
    if isinstance(reply, dict) and reply.get("error") and not (reply.get("choices") or reply.get("content")):
        raise _ReplyError(str(reply["error"]))
    return reply


@contextmanager
def _all_tries_awaited(lm: Any) -> Iterator[None]:
    """The harness hangs up when one request has failed for good, on answers that are under way."""
    amodel_call, get_batched_requests = lm.amodel_call, lm.get_batched_requests
    # The harness makes all the tries of a request in one asyncio task.
    tries: Counter[Any] = Counter()
    failures: list[Exception] = []

    async def one_try(*args: Any, **kwargs: Any) -> Any:
        try:
            return await amodel_call(*args, **kwargs)
        except Exception as error:
            tries[asyncio.current_task()] += 1
            if tries[asyncio.current_task()] < lm.max_retries:
                raise
            failures[:] = failures or [error]

    async def all_requests(*args: Any, **kwargs: Any) -> Any:
        answers = await get_batched_requests(*args, **kwargs)
        if failures:
            raise failures.pop()
        return answers

    with replaced(lm, amodel_call=one_try, get_batched_requests=all_requests):
        yield
