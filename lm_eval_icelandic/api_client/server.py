"""One API over HTTP, and what it says of itself."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any, Literal
from urllib.parse import urlsplit

import requests
import tenacity
from requests.adapters import HTTPAdapter

from lm_eval_icelandic.api_client import ollama
from lm_eval_icelandic.api_client.errors import ApiError
from lm_eval_icelandic.api_client.replies import MALFORMED
from lm_eval_icelandic.errors import UserError

# Their defaults are neutral, they refuse a prompt that is too long, and they do not state a context.
_HOSTED = (".openai.com", ".openai.azure.com", ".anthropic.com")
_ENDPOINT = re.compile(r"(/v1)?(/chat/completions|/completions|/messages|/generate)?/?$")
_NOT_READY = (429, 502, 503, 504)
_QUESTION_SECONDS = 10


@dataclass(frozen=True)
class Facts:
    kind: Literal["hosted", "vllm", "sglang", "llama.cpp", "ollama", "unknown"] = "unknown"
    context: int | None = None
    # What tells these weights from others under the same name.
    weights: str | None = None

    @property
    def refuses_overflow(self) -> bool:
        """Others may cut a prompt that is too long, and not say so."""
        return self.kind in ("hosted", "vllm", "sglang", "llama.cpp")


class Server:
    def __init__(
        self, url: str, model: str, headers: Callable[[], Any], timeout: float, verify: Any, connections: int
    ) -> None:
        """`headers` is called late, because a run whose answers are all in the cache needs no key."""
        self._url, self._model, self._headers, self._timeout, self._verify = (
            url,
            model,
            headers,
            timeout,
            verify,
        )
        # What it said in an earlier run, which stands while it is down.
        self.earlier_facts = Facts()
        self._session = requests.Session()
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter(pool_maxsize=max(1, connections)))

    def post(self, payload: dict[str, Any]) -> Any:
        if self.facts.kind == "ollama":
            return ollama.ask(payload, self._post_to)
        return self._request(self._url, payload, self._timeout)

    @cached_property
    def facts(self) -> Facts:
        if (urlsplit(self._url).hostname or "").endswith(_HOSTED):
            return Facts("hosted")
        # A server that answers none of these is of another kind, or is down.
        for ask in (self._as_vllm_or_sglang, self._as_llama_cpp, self._as_ollama):
            with suppress(UserError, *MALFORMED):
                return ask()
        return self.earlier_facts

    def _as_vllm_or_sglang(self) -> Facts:
        listed = self._ask("/v1/models")["data"]
        own = next((entry for entry in listed if entry["id"] == self._model), listed[0])
        # An adapter has the context of the model that is listed first.
        context = int(own.get("max_model_len") or listed[0]["max_model_len"])
        kind: Any = own["owned_by"] if own.get("owned_by") in ("vllm", "sglang") else "unknown"
        return Facts(kind, context, own.get("root"))

    def _as_llama_cpp(self) -> Facts:
        props = self._ask("/props")
        context, path = int(props["default_generation_settings"]["n_ctx"]), props.get("model_path")
        return Facts("llama.cpp", context or None, path and PurePath(path).name)

    def _as_ollama(self) -> Facts:
        names = (self._model.lower(), f"{self._model.lower()}:latest")

        def loaded() -> list[dict[str, Any]]:
            return [one for one in self._ask("/api/ps")["models"] if one["name"].lower() in names]

        # It states the context of a loaded model only, and loads one when asked to generate from nothing.
        if not loaded():
            self._post_to("/api/generate", {"model": self._model})
        own = loaded()[0]
        facts = Facts("unknown", own.get("context_length"), own.get("digest"))
        # A proxy may pass on that list, and not the rest of Ollama's own API.
        with suppress(ApiError, *MALFORMED):
            return replace(facts, kind="ollama") if self._ask("/api/version")["version"] else facts
        return facts

    def _post_to(self, path: str, body: dict[str, Any]) -> Any:
        return self._request(self._address(path), body, self._timeout)

    @tenacity.retry(
        retry=tenacity.retry_if_exception(lambda error: getattr(error, "status", None) in _NOT_READY),
        stop=tenacity.stop_after_attempt(4),
        wait=tenacity.wait_exponential(),
        reraise=True,
    )
    def _ask(self, path: str) -> Any:
        return self._request(self._address(path), None, _QUESTION_SECONDS)

    def _address(self, path: str) -> str:
        parts = urlsplit(self._url)
        return parts._replace(path=_ENDPOINT.sub("", parts.path, count=1) + path).geturl()

    def _request(self, url: str, payload: dict[str, Any] | None, timeout: float) -> Any:
        try:
            reply = self._session.request(
                "GET" if payload is None else "POST",
                url,
                json=payload,
                headers=self._headers(),
                timeout=timeout,
                verify=self._verify,
            )
        # A missing key, or an address or header that cannot be sent.
        except ValueError as error:
            raise UserError(f"No request can be sent. {type(error).__name__}: {error}") from None
        except requests.RequestException as error:
            raise ApiError(f"{type(error).__name__}: {error}") from None
        if not reply.ok:
            raise ApiError(reply.text, reply.status_code, reply.headers)
        try:
            return reply.json()
        except (ValueError, RecursionError):
            raise ApiError(f"{reply.headers.get('content-type')} in place of JSON: {reply.text}") from None
