"""A model behind an API, for our tasks and for the stock tasks that run beside them."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict
from functools import cached_property, partial
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from lm_eval_icelandic.api_client.client import Client
from lm_eval_icelandic.api_client.server import Facts, Server
from lm_eval_icelandic.harness.backends import identity
from lm_eval_icelandic.harness.backends.api import likelihoods
from lm_eval_icelandic.harness.backends.api.generation import Generation
from lm_eval_icelandic.harness.backends.api.payloads import Payloads
from lm_eval_icelandic.harness.backends.base import Backend, OnResponse
from lm_eval_icelandic.harness.backends.opening import Encoder
from lm_eval_icelandic.overrides import replaced
from lm_eval_icelandic.responses import Response
from lm_eval_icelandic.safe_text import SECRET_KEY, without_login

# What the harness takes every server's context to be, less one.
_DEFAULT_LENGTH = 2047


class ApiBackend(Backend):
    def __init__(self, lm: Any, model_args: dict[str, Any]) -> None:
        super().__init__(lm, model_args)
        self._server = self._connect()
        self._client = Client(self._server.post, lm.max_retries, lm._concurrent)
        self._encoder = Encoder(self.tokenizer, model_args) if self.counts_tokens else None
        self._payloads = Payloads(lm, self._server, self._encoder)

    def _connect(self) -> Server:
        lm = self.lm
        verify = lm.verify_certificate and (lm.ca_cert_path or True)
        return Server(str(lm.base_url), str(lm.model), lambda: lm.header, lm.timeout, verify, lm._concurrent)

    @cached_property
    def context(self) -> int | None:
        """The server's own, unless the user has stated a smaller one."""
        length, served = self.lm.max_length, self._server.facts.context
        is_stated = length != _DEFAULT_LENGTH or "max_length" in self.model_args
        if is_stated or (self.counts_tokens and not served):
            return min(length, served or length)
        return served

    @property
    def reserved_tokens(self) -> int:
        return int(self.context == self._server.facts.context)

    @property
    def scores_prompts(self) -> bool:
        return not self.is_chat_api and self._server.facts.kind not in ("llama.cpp", "ollama")

    @property
    def cache_salt(self) -> str:
        return "bos" if self._encoder and self._encoder.opening and self._payloads.sends_tokens else ""

    def encode(self, text: str) -> list[int]:
        assert self._encoder
        return self._encoder(text)

    @cached_property
    def weights(self) -> dict[str, str]:
        return {}

    def fingerprints(self) -> dict[str, str]:
        served = {"served weights": weights} if (weights := self._server.facts.weights) else {}
        url = str(self.lm.base_url)
        query = [pair for pair in parse_qsl(urlsplit(url).query) if not SECRET_KEY.search(pair[0])]
        return identity.of_settings(self.lm, served | {"base_url": [without_login(url).rstrip("/"), *query]})

    def recall(self, earlier: dict[str, Any]) -> dict[str, Any]:
        """The context decides the requests, so a full cache would be of no use with its server off."""
        self._server.earlier_facts = Facts(**earlier)
        return asdict(self._server.facts)

    def respond(self, method: str, requests: Sequence[Any], on_response: OnResponse) -> None:
        arguments = [request.args for request in requests]
        if method == "generate_until":
            self._generation.run(arguments, on_response)
            return
        encode = self._encoder if self._payloads.sends_tokens else self.lm.tok_encode
        with replaced(self.lm, tok_encode=encode):
            pairs = [self.lm._encode_pair(*one) for one in arguments]
        texts = [(context + ending, len(context)) for context, ending in pairs]
        likelihoods.score(self.lm, self._client, texts, on_response, ours=True)

    @cached_property
    def _generation(self) -> Generation:
        return Generation(self.lm, self._client, self._server, self._payloads, self.context, ours=True)

    def running(self) -> AbstractContextManager[Any]:
        """A stock task gets no neutral sampling and no first token. A prompt that is refused ends the run."""
        lm, stock_generate = self.lm, self.lm.generate_until

        def generate_until(requests: list[Any], **options: Any) -> list[str]:
            arguments = [request.args for request in requests]
            # A third argument holds images.
            if any(len(one) > 2 for one in arguments):
                return stock_generate(requests, **options)
            generation = Generation(lm, self._client, self._server, self._payloads, None, ours=False)
            return self._gather("generate_until", arguments, partial(generation.run, arguments))

        def loglikelihood_tokens(requests: list[Any], **_: Any) -> list[Any]:
            tokens, starts, keys = lm.batch_loglikelihood_requests([requests])
            texts = list(zip(tokens, starts, strict=True))
            score = partial(likelihoods.score, lm, self._client, texts, ours=False)
            return self._gather("loglikelihood", keys, score)

        return replaced(lm, generate_until=generate_until, _loglikelihood_tokens=loglikelihood_tokens)

    def _gather(self, method: str, keys: list[Any], ask: Callable[[OnResponse], None]) -> list[Any]:
        values: list[Any] = [None] * len(keys)

        def store(place: int, response: Response) -> None:
            values[place] = response.value
            if keys[place] is not None:
                self.lm.cache_hook.add_partial(method, keys[place], response.value)

        ask(store)
        return values
