"""Log-likelihoods through a completions API that echoes its prompt."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lm_eval_icelandic.api_client import replies
from lm_eval_icelandic.api_client.client import Client
from lm_eval_icelandic.api_client.errors import ApiError
from lm_eval_icelandic.harness.backends.api import batches
from lm_eval_icelandic.harness.backends.base import NoLikelihoodsError, OnResponse, is_stock
from lm_eval_icelandic.responses import Response

# The tokens of a whole text, and where the scored part begins.
Text = tuple[list[int], int]


def score(lm: Any, client: Client, texts: Sequence[Text], tell: OnResponse, ours: bool) -> None:
    def ask(batch: list[int]) -> list[Response]:
        own = [texts[place] for place in batch]
        message = lm.create_message([tokens for tokens, _ in own])
        payload = lm._create_payload(message, generate=False, gen_kwargs=None, seed=lm._seed)
        return client.send(payload, lambda body, _: _read(lm, body, own, ours), chosen=["temperature"])

    places = [range(len(texts))]
    batches.send(client, batches.surviving_refusals(ask) if ours else ask, places, lm._batch_size, tell)


def _read(lm: Any, body: Any, texts: list[Text], ours: bool) -> list[Response]:
    starts = [start for _, start in texts]
    is_checked = ours and is_stock(lm, "parse_logprobs") and isinstance(body, dict)
    if is_checked and len(choices := body.get("choices") or []) == len(texts):
        choices = sorted(choices, key=lambda choice: choice.get("index") or 0)
        starts = [_start(lm, choice, *text) for choice, text in zip(choices, texts, strict=True)]
    try:
        values = lm.parse_logprobs(outputs=body, tokens=[tokens for tokens, _ in texts], ctxlens=starts)
    except replies.MALFORMED:
        values = []
    if len(values) != len(texts):
        raise replies.failure(body)
    first, *others = map(Response, values)
    return [replace(first, **replies.usage(body)), *others]


def _start(lm: Any, choice: dict[str, Any], tokens: list[int], start: int) -> int:
    """Where the scored part begins in the echo, which ends with one new token."""
    echoed = len((choice.get("logprobs") or {}).get("token_logprobs") or []) - 1
    if lm.tokenized_requests and 1 <= echoed < len(tokens) - 1:
        raise ApiError(f"it read {echoed} of {len(tokens)} tokens, which is its context length", 400)
    # With one token missing, at either end, a label's own could not be told from its neighbour.
    if echoed < len(tokens):
        raise NoLikelihoodsError
    # A server that is sent text may add a beginning-of-text token.
    return start if lm.tokenized_requests else start + echoed - len(tokens)
