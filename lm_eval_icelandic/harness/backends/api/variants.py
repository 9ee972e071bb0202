"""The two API back ends that do not post their payloads as the others do."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from lm_eval_icelandic.api_client.errors import ApiError
from lm_eval_icelandic.api_client.server import Facts, Server
from lm_eval_icelandic.harness.backends.api.backend import ApiBackend
from lm_eval_icelandic.harness.backends.base import NoLikelihoodsError, OnResponse
from lm_eval_icelandic.overrides import replaced
from lm_eval_icelandic.responses import Response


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
        return _LiteLlm(self.lm._litellm)

    @contextmanager
    def running(self) -> Iterator[None]:
        # It would leave out a temperature in silence, and the record would claim greedy decoding.
        with super().running(), replaced(self.lm._litellm, drop_params=False):
            yield


class _LiteLlm(Server):
    def __init__(self, litellm: Any) -> None:
        self._litellm, self.facts = litellm, Facts()

    def post(self, payload: dict[str, Any]) -> Any:
        try:
            return self._litellm.completion(**payload).model_dump()
        except Exception as error:
            if not hasattr(error, "status_code"):
                raise
            headers = getattr(error, "litellm_response_headers", None)
            raise ApiError(f"{type(error).__name__}: {error}", error.status_code, headers) from None
