"""Send many requests to an API, in batches where the user has asked for them."""

from collections.abc import Callable, Iterable, Sequence

from tqdm import tqdm

from lm_eval_icelandic.api_client.client import Client
from lm_eval_icelandic.api_client.errors import ApiError
from lm_eval_icelandic.harness.backends.base import OnResponse
from lm_eval_icelandic.responses import BLOCKED, Response

# Sends the requests at these places as one.
Ask = Callable[[list[int]], list[Response]]


def send(client: Client, ask: Ask, groups: Iterable[Sequence[int]], size: int, tell: OnResponse) -> None:
    """A batch is taken from one group of places."""
    batches = [list(group[start : start + size]) for group in groups for start in range(0, len(group), size)]
    if not batches:
        return
    with tqdm(total=sum(map(len, batches)), desc="Requesting API", smoothing=0) as progress:
        for batch, responses in client.each(ask, batches):
            for place, response in zip(batch, responses, strict=True):
                tell(place, response)
            progress.update(len(batch))


def surviving_refusals(ask: Ask) -> Ask:
    """A prompt that is blocked or too long gets a response that says so, and costs no other its answer."""

    def asking(batch: list[int]) -> list[Response]:
        try:
            return ask(batch)
        except ApiError as error:
            if not (error.is_blocked or error.is_overflow or error.is_out_of_tokens):
                raise
            if len(batch) > 1:
                return [response for place in batch for response in asking([place])]
            if error.is_out_of_tokens:
                return [Response("", "length", maybe_thinking=True)]
            if error.is_blocked:
                return [Response(BLOCKED, "blocked")]
            return [Response("", "overflow", context=error.stated_context)]

    return asking
