"""Generate answers through an API, and never take one to a prompt that the server did not read whole."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lm_eval_icelandic.api_client import replies
from lm_eval_icelandic.api_client.client import Client
from lm_eval_icelandic.api_client.errors import ApiError
from lm_eval_icelandic.api_client.parameters import Payload
from lm_eval_icelandic.api_client.server import Server
from lm_eval_icelandic.api_client.silent_cuts import CutFinder, Prompt, size
from lm_eval_icelandic.errors import warn_once
from lm_eval_icelandic.harness.backends.api import batches
from lm_eval_icelandic.harness.backends.api.payloads import Payloads, plain, stops_of
from lm_eval_icelandic.harness.backends.base import OnResponse, is_stock
from lm_eval_icelandic.responses import Response
from lm_eval_icelandic.safe_text import SECRET_KEY

_NOT_PARAMETERS = ("messages", "prompt", "system", "text", "input_ids", "preserved_tokens")
_LONGEST_PARAMETER = 120


class Generation:
    def __init__(
        self, lm: Any, client: Client, server: Server, payloads: Payloads, context: int | None, ours: bool
    ) -> None:
        self._lm, self._client, self._payloads, self._context, self._ours = (
            lm,
            client,
            payloads,
            context,
            ours,
        )
        self._cuts = CutFinder(self._count)
        # None until it is known whether the server cuts prompts like these.
        self._may_cut: bool | None = None if ours and not server.facts.refuses_overflow else False

    def run(self, arguments: Sequence[Any], tell: OnResponse) -> None:
        prompts = [plain(prompt) for prompt, _ in arguments]

        def ask_as_given(batch: list[int]) -> list[Response]:
            return self._ask([prompts[place] for place in batch], arguments[batch[0]][1])

        ask = batches.surviving_refusals(ask_as_given) if self._ours else ask_as_given
        settled = set() if self._may_cut is False else self._screen(prompts, ask, tell)
        # In the tasks' own order, so that the server's prefix cache holds the shots.
        groups = defaultdict(list)
        for place, (_, settings) in enumerate(arguments):
            if place not in settled:
                groups[repr(settings)].append(place)
        batches.send(self._client, ask, groups.values(), self._payloads.batch_size, tell)

    def _screen(self, prompts: list[Prompt], ask: batches.Ask, tell: OnResponse) -> set[int]:
        """Tell of each prompt that the server would cut. Gives the places that have been told of."""
        doubtful = [place for place, prompt in enumerate(prompts) if size(prompt) > self._cuts.safe_size]
        doubtful.sort(key=lambda place: -size(prompts[place]))
        settled: set[int] = set()
        while doubtful and self._may_cut is None:
            # The reply to the longest prompt is needed anyway, and leaves one more request to make.
            (response,) = ask([place := doubtful[0]])
            if response.finish != "blocked" and self._is_suspect(prompts[place], response):
                self._may_cut = True
                break
            tell(place, response)
            settled.add(doubtful.pop(0))
            if response.finish != "blocked":
                return settled
        self._cuts.narrow_down([prompts[place] for place in doubtful])
        for place, is_cut in self._client.each(lambda place: self._cuts.is_cut(prompts[place]), doubtful):
            if is_cut:
                tell(place, Response("", "overflow"))
                settled.add(place)
        return settled

    def _is_suspect(self, prompt: Prompt, response: Response) -> bool:
        tiny = "Halló" if isinstance(prompt, str) else [{"role": "user", "content": "Halló"}]
        # A server may fail on a prompt longer than any of ours, and answer all of those.
        with suppress(ApiError):
            if response.prompt_tokens and self._cuts.clears(prompt, response.prompt_tokens):
                return False
            if response.prompt_tokens and self._cuts.clears(tiny):
                return True
        self._may_cut = False
        if response.is_answer:
            warn_once(
                "The server does not say how many tokens of a prompt it read, so a prompt that it cuts "
                "cannot be noticed. Make sure that its context holds the longest prompt."
            )
        return False

    def _count(self, prompt: Prompt) -> int | None:
        try:
            return self._ask([prompt], {"until": [], "max_gen_toks": 1})[0].prompt_tokens
        except ApiError as error:
            if error.is_transient:
                raise
            return None

    def _ask(self, prompts: list[Prompt], settings: dict[str, Any]) -> list[Response]:
        is_chat = not isinstance(prompts[0], str)

        def read(body: Any, sent: Payload) -> list[Response]:
            answers = self._answers(body, len(prompts))
            given = sent.get("sampling_params", sent)
            sent = {name: value for name, value in given.items() if _is_parameter(name, value)}
            answers = [self._ended(replace(answer, sent=sent), settings, is_chat) for answer in answers]
            # A batch has one count of tokens.
            first = replace(answers[0], **replies.usage(body))
            return [self._within_context(first, settings)] if len(prompts) == 1 else [first, *answers[1:]]

        build = self._payloads.of_our_task if self._ours else self._payloads.of_stock_task
        chosen = [name for name, value in settings.items() if name != "temperature" or value]
        responses = self._client.send(build(prompts, settings), read, chosen)
        if len(prompts) == 1 or not self._context or self._lm.tokenizer is not None:
            return responses
        # A batch's usage cannot show whether the context or the limit ended one of its answers.
        pairs = zip(prompts, responses, strict=True)
        return [self._ask([prompt], settings)[0] if one.finish == "length" else one for prompt, one in pairs]

    def _answers(self, body: Any, count: int) -> list[Response]:
        """A user's own subclass may speak another format."""
        if is_stock(self._lm, "parse_generations"):
            return replies.answers(body, count)
        try:
            return replies.with_texts(body, self._lm.parse_generations(outputs=body))
        except replies.MALFORMED:
            raise replies.failure(body) from None

    def _ended(self, answer: Response, settings: dict[str, Any], is_chat: bool) -> Response:
        """Without its thinking if the user has named the mark, and cut where the server took no stop."""
        text, mark = answer.value, getattr(self._lm, "think_end_token", None)
        # Only a chat API hides whether its template has opened a thought.
        maybe_thinking = answer.maybe_thinking and is_chat
        if mark and mark in text:
            text, maybe_thinking = text.rpartition(mark)[2].lstrip(), False
        finish = answer.finish
        for stop in () if answer.sent.keys() & {"stop", "stop_sequences"} else stops_of(settings):
            if stop and stop in text and answer.is_answer:
                text, finish = text.partition(stop)[0], "stop"
        return replace(answer, value=text, finish=finish, maybe_thinking=maybe_thinking)

    def _within_context(self, answer: Response, settings: dict[str, Any]) -> Response:
        """A server whose context fills up ends the answer early, or forgets the start of the prompt."""
        if not (self._context and answer.prompt_tokens and answer.completion_tokens is not None):
            return answer
        spare = self._context - answer.prompt_tokens - answer.completion_tokens
        ended_early = answer.finish == "length" and answer.completion_tokens < settings["max_gen_toks"]
        return replace(answer, finish="overflow") if spare < 0 or (ended_early and spare <= 1) else answer


def _is_parameter(name: str, value: Any) -> bool:
    """Not a key, and not the prompt, which a user's subclass may send under any name."""
    return (
        name not in _NOT_PARAMETERS and not SECRET_KEY.search(name) and len(repr(value)) <= _LONGEST_PARAMETER
    )
