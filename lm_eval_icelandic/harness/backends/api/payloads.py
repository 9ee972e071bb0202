"""The body of a request to generate: the harness's own, made greedy and acceptable to providers."""

import copy
import json
from collections.abc import Sequence
from typing import Any

from lm_eval_icelandic.answers.thinking import MARKS
from lm_eval_icelandic.api_client.parameters import NEUTRAL_SAMPLING, Payload
from lm_eval_icelandic.api_client.server import Server
from lm_eval_icelandic.api_client.silent_cuts import Prompt
from lm_eval_icelandic.harness.backends.base import class_names
from lm_eval_icelandic.harness.backends.opening import Encoder
from lm_eval_icelandic.prompts.chat_template import TAG

_MOST_STOPS = 4


def plain(prompt: Any) -> Prompt:
    """The harness carries messages as JSON."""
    return json.loads(prompt.prompt) if hasattr(prompt, "prompt") else prompt


class Payloads:
    def __init__(self, lm: Any, server: Server, encoder: Encoder | None) -> None:
        self._lm, self._server, self._encoder = lm, server, encoder
        self._classes = class_names(type(lm))

    @property
    def sends_tokens(self) -> bool:
        return bool(self._encoder and self._lm.tokenized_requests) and self._server.facts.kind != "ollama"

    @property
    def batch_size(self) -> int:
        return 1 if self._server.facts.kind == "ollama" else self._lm._batch_size

    def of_stock_task(self, prompts: Sequence[Prompt], settings: dict[str, Any]) -> Payload:
        if self.sends_tokens and isinstance(prompts[0], str):
            room = self._lm.max_length - settings.get("max_gen_toks", self._lm._max_gen_toks)
            prompts = [self._lm.tok_encode(prompt)[-room:] for prompt in prompts]
        return self._payload(prompts, settings)

    def of_our_task(self, prompts: Sequence[Prompt], settings: dict[str, Any]) -> Payload:
        if self._encoder and isinstance(prompts[0], str):
            # A server that is sent text adds the beginning-of-text token itself.
            prompts = self._encoder(prompts) if self.sends_tokens else list(map(self._encoder.bare, prompts))
        payload = self._payload(prompts, settings)
        if "SGLANGGENERATEAPI" in self._classes:
            payload["sampling_params"].setdefault("skip_special_tokens", False)
        is_openai_style = "temperature" in payload and payload.keys() & {"messages", "prompt"}
        if not is_openai_style or self._server.facts.kind == "hosted" or "AnthropicChat" in self._classes:
            return payload
        if self._server.facts.kind == "llama.cpp" and "prompt" in payload:
            # It leaves other special tokens out of the text.
            marks = " ".join([*MARKS, *MARKS.values(), *settings["until"]])
            payload["preserved_tokens"] = sorted(set(TAG.findall(marks)))
        return NEUTRAL_SAMPLING | payload

    def _payload(self, prompts: Sequence[Any], settings: dict[str, Any]) -> Payload:
        from lm_eval.models.api_models import JsonChatStr

        lm = self._lm
        is_chat = isinstance(prompts[0], list) and isinstance(prompts[0][0], dict)
        message = lm.create_message([JsonChatStr(json.dumps(prompts[0]))] if is_chat else list(prompts))
        eos = lm._eos_string if lm.tokenizer is None else lm.eos_string
        asked: dict[str, Any] = copy.deepcopy({"until": []} | settings)
        payload = lm._create_payload(message, generate=True, gen_kwargs=asked, seed=lm._seed, eos=eos)
        if "OpenAIChatCompletion" in self._classes:
            # The harness takes any model with a 5 in its name for one that refuses these two.
            payload["temperature"] = settings.get("temperature", 0)
            payload["stop"] = stops_of(settings)[:_MOST_STOPS]
            # Some servers pass over the newer name, and would write with no limit.
            if self._server.facts.kind != "hosted":
                payload["max_tokens"] = payload.pop("max_completion_tokens")
        for name in payload.keys() & {"stop", "stop_sequences"}:
            payload[name] = list(filter(None, payload[name] or ())) or None
        return {name: value for name, value in payload.items() if value is not None}


def stops_of(settings: dict[str, Any]) -> list[str]:
    until = settings.get("until") or []
    return [until] if isinstance(until, str) else until
