"""Any of the harness's models, as our tasks see it. A model is changed only while it works for them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from datetime import datetime
from functools import cached_property
from types import SimpleNamespace
from typing import Any

from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.harness.backends import identity
from lm_eval_icelandic.overrides import replaced
from lm_eval_icelandic.responses import Response

# Told of each response as it comes, with the place of its request.
OnResponse = Callable[[int, Response], None]


class _FixedDay(datetime):
    """For a template that prints today's date. Llama 3's own fall back on this one."""

    @classmethod
    def now(cls, tz: Any = None) -> "_FixedDay":
        return cls(2024, 7, 26)


def class_names(model_class: type) -> set[str]:
    """By name, because importing these classes needs packages that may not be installed."""
    return {cls.__name__ for cls in model_class.__mro__}


def is_stock(lm: Any, *methods: str) -> bool:
    """Whether these are the harness's own, and not those of a user's subclass."""
    return all(getattr(type(lm), name).__module__.startswith("lm_eval.") for name in methods)


def talks_to_server(model_class: type) -> bool:
    return not class_names(model_class).isdisjoint({"TemplateAPI", "GGUFLM"})


class NoLikelihoodsError(UserError):
    def __str__(self) -> str:
        return "This server gives no log-probabilities of a prompt."


class Backend:
    def __init__(self, lm: Any, model_args: dict[str, Any]) -> None:
        """`model_args` is empty for a model that the caller has built."""
        self.lm, self.model_args = lm, model_args
        # `dummy` would download one to answer.
        self.tokenizer: Any = getattr(lm, "tokenizer", None) if hasattr(lm, "tok_encode") else None
        self.is_served = talks_to_server(type(lm))
        self.is_chat_api = not class_names(type(lm)).isdisjoint({"LocalChatCompletion", "AnthropicChat"})
        self.counts_tokens = self.tokenizer is not None and not self.is_chat_api
        # Then the back end removes the thinking itself, with the mark that ends it.
        self.strips_thinking = getattr(lm, "think_end_token", None) is not None
        # Then an answer takes no room from its prompt, and is tokenized apart from it.
        self.has_encoder = getattr(lm, "backend", None) == "seq2seq"
        self.tokenizes_pairs = self.counts_tokens and hasattr(lm, "_encode_pair") and not self.has_encoder

    @cached_property
    def context(self) -> int | None:
        return getattr(self.lm, "max_length", None) if self.counts_tokens else None

    @property
    def reserved_tokens(self) -> int:
        """Those of the context that the back end keeps for itself."""
        return 0

    @property
    def scores_prompts(self) -> bool:
        return not self.is_chat_api

    def encode(self, text: str) -> list[int]:
        return self.lm.tok_encode(text)

    def count_tokens(self, text: Any) -> int:
        """An API that is sent messages applies its own template, for which their JSON stands in."""
        return len(self.encode(text if isinstance(text, str) else str(getattr(text, "prompt", text))))

    # Chat templates

    @cached_property
    def jinja_template(self) -> str:
        own = getattr(self.lm, "hf_chat_template", None) or getattr(self.tokenizer, "chat_template", None)
        return str(own or "")

    def apply_chat_template(self, messages: list[dict[str, str]], add_generation_prompt: bool = True) -> Any:
        """The same on any day. A last answer is closed, where the harness would leave it open."""
        if not self.jinja_template:
            return self.lm.apply_chat_template(messages, add_generation_prompt=add_generation_prompt)
        from transformers.utils import chat_template_utils

        stock = self.tokenizer.apply_chat_template

        def closing(*args: Any, **given: Any) -> Any:
            return stock(*args, **given | {"continue_final_message": False})

        with (
            replaced(self.tokenizer, apply_chat_template=closing),
            replaced(chat_template_utils, datetime=_FixedDay),
        ):
            return self.lm.apply_chat_template(messages, add_generation_prompt=add_generation_prompt)

    def template_settings(self) -> dict[str, Any]:
        """What the user has told the template, such as whether to think."""
        settings = dict(getattr(self.lm, "chat_template_args", None) or {})
        if (thinks := getattr(self.lm, "enable_thinking", None)) is not None:
            settings["enable_thinking"] = thinks
        return settings

    def end_tokens(self) -> set[str]:
        """The texts of the tokens at which generation stops unasked."""
        return {str(getattr(self.tokenizer, "eos_token", None))}

    # Which model this is

    @cached_property
    def weights(self) -> dict[str, str]:
        """Fingerprints of the weights and of their configuration, by name. Empty if they cannot be seen."""
        return identity.of_files(self.lm)

    @property
    def cache_salt(self) -> str:
        """Joins the cache's keys where the model is given other tokens than the harness would give it."""
        return ""

    def recall(self, earlier: dict[str, Any]) -> dict[str, Any]:
        """Take what a cache has kept of a server, and give what it should keep now."""
        return earlier

    def connection(self) -> dict[str, Any]:
        """The address and the headers of a server, which hold secrets."""
        settings = {"address": getattr(self.lm, "base_url", None)}
        # A run whose answers are all in the cache needs no key.
        with suppress(ValueError, AttributeError):
            settings["header"] = self.lm.header
        return settings

    def fingerprints(self) -> dict[str, str]:
        """Of all that decides the answer to a request, by name."""
        tokens = {"tokenizer": self.encode(identity.PROBE)} if self.counts_tokens else {}
        return self.weights | identity.of_settings(self.lm, tokens)

    # Requests

    def running(self) -> AbstractContextManager[Any]:
        """Held through a whole run, stock tasks included."""
        return nullcontext()

    def respond(self, method: str, requests: Sequence[Any], on_response: OnResponse) -> None:
        """`method` is the harness's name for the type of these requests."""
        waiting = defaultdict(list)
        for place, request in enumerate(requests):
            waiting[_key(method, request.args)].append(place)
        answered: set[int] = set()

        def finish(place: int, value: Any, ended: dict[str, Any] | None = None) -> None:
            answered.add(place)
            on_response(place, self.response(method, requests[place].args, value, ended))

        def add_partial(finished: str, arguments: Any, value: Any) -> None:
            places = waiting[_key(method, arguments)] if finished == method else []
            ended = (
                self._ending(requests[places[0]].args[1]) if places and method == "generate_until" else None
            )
            if places and all(requests[place].args == requests[places[0]].args for place in places):
                finish(places.pop(), value, ended)

        # Every back end tells its cache of each answer as it finishes.
        with replaced(self.lm, cache_hook=SimpleNamespace(add_partial=add_partial)), self._adapted(requests):
            values = getattr(self.lm, method)(list(requests))
        for place, value in zip(range(len(requests)), values, strict=True):
            if place not in answered:
                finish(place, value)

    def response(
        self, method: str, arguments: Any, value: Any, ended: dict[str, Any] | None = None
    ) -> Response:
        """Where nothing says how an answer ended, its length does."""
        if method != "generate_until":
            return Response(value)
        # A model can give null, or half of a surrogate pair, which the harness could not save.
        text = (value or "").encode(errors="replace").decode()
        limit = arguments[1]["max_gen_toks"]
        # No text has more tokens than bytes.
        if ended is None and self.counts_tokens and len(text.encode()) >= limit:
            ended = {"finish": "length"} if self.count_tokens(text) >= limit else {}
        return Response(text, **ended or {})

    def _adapted(self, requests: Sequence[Any]) -> AbstractContextManager[Any]:
        return nullcontext()

    def _ending(self, settings: dict[str, Any]) -> dict[str, Any] | None:
        """How the answer that has just finished ended, as fields of a Response, if that can be seen."""
        return None

    def _cut_off(self, text: str) -> dict[str, Any]:
        """For an answer that reached its limit. `text` is from before the back end removed its thinking."""
        mark = getattr(self.lm, "think_end_token", None)
        return {"finish": "length", "maybe_thinking": mark is not None and str(mark) not in text}


def _key(method: str, arguments: Any) -> Any:
    """vLLM and SGLang report an answer under other settings than it was asked with."""
    return str(arguments[0]) if method == "generate_until" else tuple(arguments)
