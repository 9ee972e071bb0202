"""The API back ends that do not post their payloads as the others do."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from lm_eval_icelandic.api_client import replies
from lm_eval_icelandic.api_client.errors import ApiError
from lm_eval_icelandic.api_client.server import Facts, Server
from lm_eval_icelandic.harness.backends.api.backend import ApiBackend
from lm_eval_icelandic.harness.backends.base import Backend, NoLikelihoodsError, OnResponse
from lm_eval_icelandic.overrides import replaced
from lm_eval_icelandic.responses import Response
from lm_eval_icelandic.rows import fingerprint
from lm_eval_icelandic.safe_text import without_login


class GgufBackend(ApiBackend):
    """`gguf` sends no token limit, so `local-completions` generates in its place."""

    def __init__(self, lm: Any, model_args: dict[str, Any]) -> None:
        from lm_eval.models.openai_completions import LocalCompletionsAPI

        # With no header of its own, it would send OPENAI_API_KEY.
        settings = {"tokenizer_backend": None, "header": {"Accept": "*/*"}, "max_length": lm.max_length}
        super().__init__(LocalCompletionsAPI(f"{lm.base_url}/v1/completions", **settings), model_args)
        self._gguf = lm

    def respond(self, method: str, requests: Sequence[Any], on_response: OnResponse) -> None:
        if method == "generate_until":
            return super().respond(method, requests, on_response)
        # One at a time, as it passes over a reply that it cannot read.
        for place, request in enumerate(requests):
            try:
                value = self._gguf.loglikelihood([request], disable_tqdm=True)[0]
            except LookupError:
                raise NoLikelihoodsError from None
            on_response(place, Response(value))
        return None


class LiteLlmBackend(ApiBackend):
    def _connect(self) -> Server:
        return _LiteLlm(self.lm._litellm, self.lm.timeout)

    def fingerprints(self) -> dict[str, str]:
        """It takes its address from the environment."""
        provider = (str(self.lm.model).rpartition("/")[0].partition("/")[0] or "openai").upper()
        address = os.environ.get(f"{provider}_API_BASE") or os.environ.get(f"{provider}_BASE_URL") or ""
        return super().fingerprints() | {"base_url": fingerprint(without_login(address).rstrip("/"))}

    @contextmanager
    def running(self) -> Iterator[None]:
        # It would leave out a temperature in silence, and the record would claim greedy decoding.
        with super().running(), replaced(self.lm._litellm, drop_params=False):
            yield


class _LiteLlm(Server):
    def __init__(self, litellm: Any, timeout: float) -> None:
        self._litellm, self._timeout, self.facts = litellm, timeout, Facts()

    def post(self, payload: dict[str, Any]) -> Any:
        try:
            # Its own retries would not wait with the other threads.
            return self._litellm.completion(
                **{"max_retries": 0, "timeout": self._timeout} | payload
            ).model_dump()
        except Exception as error:
            if not hasattr(error, "status_code"):
                raise
            # The provider's code for the error is in the body alone.
            told = f"{type(error).__name__}: {error} {getattr(error, 'body', None) or ''}"
            raise ApiError(
                told, error.status_code, getattr(error, "litellm_response_headers", None)
            ) from None


class SubclassBackend(Backend):
    """A user's subclass that sends its requests in its own way goes on doing so. Its replies are checked."""

    def _adapted(self, requests: Sequence[Any]) -> AbstractContextManager[Any]:
        model_call, parse_generations = self.lm.model_call, self.lm.parse_generations
        self._read: deque[Response] = deque()

        def checked_call(*args: Any, **kwargs: Any) -> Any:
            replies.check(body := model_call(*args, **kwargs))
            return body

        def checked_texts(outputs: Any, **kwargs: Any) -> list[str]:
            replies.check(outputs)
            self._read = deque(replies.with_texts(outputs, parse_generations(outputs, **kwargs)))
            return [response.value for response in self._read]

        return replaced(self.lm, model_call=checked_call, parse_generations=checked_texts)

    def _ending(self, settings: dict[str, Any]) -> dict[str, Any] | None:
        if not self._read:
            return None
        read = self._read.popleft()
        return {"finish": read.finish, "maybe_thinking": read.maybe_thinking and self.is_chat_api}
