"""vLLM and SGLang, when the harness runs them in its own process."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any

from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.harness.backends.base import Backend, OnResponse
from lm_eval_icelandic.harness.backends.opening import Encoder
from lm_eval_icelandic.overrides import replaced

# With --batch_size auto, an engine returns nothing until all is done. This many keep it busy.
REQUESTS_BETWEEN_SAVES = 2048


class _EngineBackend(Backend, ABC):
    @abstractmethod
    def _finish_and_text(self, output: Any) -> tuple[str, str]: ...

    def respond(self, method: str, requests: Sequence[Any], on_response: OnResponse) -> None:
        # With data parallelism, vLLM loads the model anew for each call.
        in_parts = self.lm.cache_hook.dbdict is not None and self.lm.data_parallel_size <= 1
        size = REQUESTS_BETWEEN_SAVES if in_parts else len(requests)
        for start in range(0, len(requests), size):
            tell = partial(lambda start, place, response: on_response(start + place, response), start)
            super().respond(method, requests[start : start + size], tell)

    @contextmanager
    def _adapted(self, requests: Sequence[Any]) -> Iterator[None]:
        stock = self.lm._model_generate
        # The harness takes the text of each output in turn, and drops the rest.
        self._outputs: deque[Any] = deque()

        def generate(*args: Any, **kwargs: Any) -> Any:
            self._outputs = deque(outputs := stock(*args, **kwargs))
            return outputs

        with replaced(self.lm, _model_generate=generate, _max_length=self.context):
            yield

    def _ending(self, settings: dict[str, Any]) -> dict[str, Any]:
        finish, text = self._finish_and_text(self._outputs.popleft())
        if finish in ("abort", "error"):
            raise UserError(f"The engine ended an answer with {finish!r}. Its log has the cause.")
        return self._cut_off(text) if finish == "length" else {}


class VllmBackend(_EngineBackend):
    @property
    def reserved_tokens(self) -> int:
        """It generates a token even to score a text."""
        return 1

    @cached_property
    def context(self) -> int:
        """A max_model_len of -1 asks vLLM to choose, and the harness takes it for a length."""
        if (stated := self.lm.max_length) > 0:
            return stated
        with replaced(self.lm, _max_length=None):
            return self.lm.max_length

    def _finish_and_text(self, output: Any) -> tuple[str, str]:
        return output.outputs[0].finish_reason, output.outputs[0].text


class SglangBackend(_EngineBackend):
    def __init__(self, lm: Any, model_args: dict[str, Any]) -> None:
        super().__init__(lm, model_args)
        self._encoder = Encoder(self.tokenizer, model_args)

    @property
    def reserved_tokens(self) -> int:
        """Its scheduler refuses a prompt that comes closer than this to the context."""
        return 7

    @property
    def cache_salt(self) -> str:
        return "bos" if self._encoder.opening else ""

    @cached_property
    def context(self) -> int:
        """The harness looks for it where SGLang no longer keeps it, and falls back on 2,048."""
        manager = self.lm.model.tokenizer_manager
        lengths = self.lm._max_length, manager.model_config.context_len, getattr(manager, "max_req_len", None)
        return min(filter(None, lengths))

    def encode(self, text: str) -> list[int]:
        return self._encoder(text)

    @contextmanager
    def _adapted(self, requests: Sequence[Any]) -> Iterator[None]:
        with super()._adapted(requests), replaced(self.lm, tok_encode=self._encoder):
            yield

    def _finish_and_text(self, output: Any) -> tuple[str, str]:
        return (output.get("meta_info", {}).get("finish_reason") or {}).get("type", ""), output.get(
            "text", ""
        )
