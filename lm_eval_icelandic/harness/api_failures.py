"""Which replies of an API are failures, and how a run ends on one: with no answer lost and no key shown."""

import asyncio
import logging
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from types import SimpleNamespace
from typing import Any

from requests import HTTPError

from lm_eval_icelandic.errors import UserError, filtered_log
from lm_eval_icelandic.overrides import replaced
from lm_eval_icelandic.safe_text import hide, secrets_in


class ReplyError(UserError):
    def __str__(self) -> str:
        return f"The API sent an error in place of an answer: {self.args[0]}"


@contextmanager
def mended(lm: Any) -> Iterator[None]:
    """Changes this one model object, and only while the run lasts."""
    awaited = partial(_awaiting_those_under_way, lm, lm.get_batched_requests)
    with _secrets_hidden(lm), _errors_read(lm), replaced(lm, get_batched_requests=awaited):
        yield


@contextmanager
def _secrets_hidden(lm: Any) -> Iterator[None]:
    """The errors of aiohttp and requests can hold the request's headers and address."""
    settings = {"address": lm.base_url}
    # A run whose answers are all in the cache needs no key.
    with suppress(ValueError):
        settings["header"] = lm.header
    secrets = secrets_in(settings)

    def hide_in_line(record: logging.LogRecord) -> bool:
        record.msg, record.args = hide(record.getMessage(), secrets), ()
        return True

    try:
        with filtered_log("lm_eval.models.api_models", hide_in_line):
            yield
    except Exception as error:
        told = "".join(traceback.format_exception(error))
        if any(secret in told for secret in secrets):
            raise UserError(hide(f"{type(error).__name__}: {error}", secrets)) from None
        raise


def _errors_read(lm: Any) -> AbstractContextManager[None]:
    """The harness goes by the status alone. It has one method for single requests, and one for concurrent."""
    model_call, amodel_call = lm.model_call, lm.amodel_call

    def call(**request: Any) -> Any:
        try:
            return _unless_an_error(model_call(**request))
        except HTTPError as error:
            assert error.response is not None
            raise ReplyError(f"{error.response.status_code} {error.response.text}") from None

    async def concurrent_call(session: Any, **request: Any) -> Any:
        checked = SimpleNamespace(post=partial(session.post, raise_for_status=_check_status))
        return await amodel_call(session=checked, **request)

    def checking(parse: Any) -> Any:
        return lambda outputs, **options: parse(_unless_an_error(outputs), **options)

    return replaced(
        lm,
        model_call=call,
        amodel_call=concurrent_call,
        parse_generations=checking(lm.parse_generations),
        parse_logprobs=checking(lm.parse_logprobs),
    )


async def _check_status(response: Any) -> None:
    """aiohttp's own error lacks the reply."""
    if not response.ok:
        raise ReplyError(f"{response.status} {await response.text(errors='replace')}")


def _unless_an_error(reply: Any) -> Any:
    """A gateway can send its provider's error with status 200, which would pass for an empty answer."""
    if isinstance(reply, dict) and reply.get("error") and not (reply.get("choices") or reply.get("content")):
        raise ReplyError(reply["error"])
    return reply


async def _awaiting_those_under_way(lm: Any, send_all: Any, *args: Any, **kwargs: Any) -> Any:
    """When one request has failed for good, the harness hangs up on answers that are being paid for."""
    amodel_call = lm.amodel_call
    # The harness makes all the tries of a request in one asyncio task.
    tries: Counter[Any] = Counter()
    failures: list[Exception] = []

    async def one_try(sem: asyncio.Semaphore, **request: Any) -> Any:
        # The wait for a turn is here, so that nothing more is sent after a failure.
        async with sem:
            try:
                return None if failures else await amodel_call(sem=asyncio.Semaphore(), **request)
            except Exception as error:
                tries[asyncio.current_task()] += 1
                if tries[asyncio.current_task()] < lm.max_retries:
                    raise
                failures.append(error)

    with replaced(lm, amodel_call=one_try):
        answers = await send_all(*args, **kwargs)
    if failures:
        raise failures[0]
    return answers
