"""Turn a task's rows into requests, and ask again where a response shows that the request would not do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from lm_eval_icelandic.answers.thinking import closing_mark
from lm_eval_icelandic.catalogue import are_nested
from lm_eval_icelandic.harness.backends.base import Backend
from lm_eval_icelandic.kinds import Classification, Kind
from lm_eval_icelandic.prompts import token_limits
from lm_eval_icelandic.prompts.assembly import BasePrompts, ChatPrompts
from lm_eval_icelandic.prompts.fitting import Fitter
from lm_eval_icelandic.prompts.token_boundary import Splitter
from lm_eval_icelandic.responses import Response
from lm_eval_icelandic.rows import Row

# Every name that some back end knows the limit by.
LIMIT_NAMES = ("max_gen_toks", "max_new_tokens", "max_tokens", "max_completion_tokens")
# The harness needs a request for every item, so one that does not fit gets this, and its answer is ignored.
TOO_LONG = "(too long)"
_BLANK_LINE = "\n\n"


@dataclass(frozen=True)
class Question:
    """All that is asked about one row."""

    arguments: list[tuple[Any, Any]]
    # None if the item does not fit.
    shots: int | None
    # Whether the chat template has opened a thought that the answer must close.
    thinking: bool = False
    # Whether the model is let write on past a blank line, as it began with one.
    past_blank_line: bool = False


class Asker:
    def __init__(
        self,
        kind: Kind,
        prompts: BasePrompts,
        backend: Backend,
        overrides: dict[str, Any],
        split: Sequence[Row],
    ) -> None:
        self._kind, self._prompts, self._backend = kind, prompts, backend
        self._is_chat = isinstance(prompts, ChatPrompts)
        self._fitter = None
        if backend.context and backend.counts_tokens:
            self._fitter = Fitter(prompts, backend.count_tokens, backend.context - backend.reserved_tokens)
        self._split = Splitter(backend.encode) if backend.tokenizes_pairs else None
        self.settings: dict[str, Any] = {}
        self.limit_name = ""
        if kind.spec.generates:
            chosen = [int(overrides[name]) for name in LIMIT_NAMES if name in overrides]
            self._limits = chosen[:1] or self._default_limits(split)
            self.settings = {
                "until": self._stop_strings(),
                "do_sample": False,
                "temperature": 0.0,
                **{name: value for name, value in overrides.items() if name not in LIMIT_NAMES},
                "max_gen_toks": self._limits[0],
            }
            if isinstance(self.settings["until"], str):
                self.settings["until"] = [self.settings["until"]]
            # A limit that follows the tokenizer must not set equal runs apart.
            follows_gold = not chosen and not self._is_chat
            self.limit_name = f"{kind.spec.max_gen_toks}+" if follows_gold else str(self._limits[0])

    def ask(self, row: Row) -> Question:
        query = self._prompts.query(row)
        if not self._kind.spec.generates:
            answers = self._answers(row)
            opening = self._prompts.up_to_answer("")
            shots = self._fit(query, [opening + answer for answer in answers])
            if shots is None:
                return Question([(TOO_LONG, " .")], None)
            return self._likelihoods(query, shots, answers)
        for limit in self._limits:
            if (shots := self._fit(query, new_tokens=0 if self._backend.has_encoder else limit)) is not None:
                return self._generation(query, shots, self.settings | {"max_gen_toks": limit})
        return Question([(TOO_LONG, self.settings | {"max_gen_toks": 1})], None)

    def ask_again(self, row: Row, question: Question, responses: Sequence[Response]) -> Question | None:
        """The question to put in this one's place, or None if its responses stand."""
        if question.shots is None:
            return None
        if refused := [response for response in responses if response.finish == "overflow"]:
            return self._shorter(row, question, question.shots, refused[0].context)
        if self.settings.get("until") == [_BLANK_LINE] and not question.past_blank_line:
            ((prompt, settings),) = question.arguments
            if not responses[0].value.strip() and responses[0].finish == "stop":
                until = [f"\n{start}" for start in self._kind.example_starts[:1]]
                return replace(
                    question, arguments=[(prompt, settings | {"until": until})], past_blank_line=True
                )
        return None

    def own_part(self, question: Question, response: Response) -> Response:
        """A base model's answer ends at the first blank line after it."""
        if not question.past_blank_line:
            return response
        answer, has_ended, _ = response.value.lstrip().partition(_BLANK_LINE)
        return replace(response, value=answer, finish="stop" if has_ended else response.finish)

    def _shorter(self, row: Row, question: Question, shots: int, context: int | None) -> Question:
        """A shot less, and with none left, less room for the answer."""
        query, too_long = self._prompts.query(row), replace(question, shots=None)
        if not self._kind.spec.generates:
            return self._likelihoods(query, shots - 1, self._answers(row)) if shots else too_long
        settings = question.arguments[0][1]
        smaller = [limit for limit in self._limits if limit < settings["max_gen_toks"]]
        room = token_limits.thinking_room(context)
        # A server may state its context only when it refuses a prompt.
        if self._is_chat and smaller and settings["max_gen_toks"] > room and not self._backend.context:
            limit = next((limit for limit in smaller if limit <= room), smaller[-1])
        elif shots:
            shots, limit = shots - 1, settings["max_gen_toks"]
        elif smaller:
            limit = smaller[0]
        else:
            return too_long
        shorter = self._generation(query, shots, settings | {"max_gen_toks": limit})
        return replace(shorter, past_blank_line=question.past_blank_line)

    def _default_limits(self, split: Sequence[Row]) -> list[int]:
        backend, least = self._backend, self._kind.spec.max_gen_toks
        room = max(least, token_limits.thinking_room(backend.context) if self._is_chat else 0)
        count = backend.count_tokens if backend.counts_tokens else None
        gold = token_limits.gold_room(map(self._kind.gold, split), count, room)
        most = backend.context // 2 if backend.context else token_limits.THINKING_TOKENS
        return token_limits.halves(max(room, min(gold, most)), least)

    def _stop_strings(self) -> list[str]:
        """A chat model has none, unless only its template knows the token that ends its turn."""
        if not isinstance(self._prompts, ChatPrompts):
            return [_BLANK_LINE]
        if self._backend.is_chat_api or not self._backend.jinja_template:
            return []
        return [
            stop for stop in self._prompts.template.stop_strings if stop not in self._backend.end_tokens()
        ]

    def _generation(self, query: str, shots: int, settings: dict[str, Any]) -> Question:
        prompt = self._prompts.render(query, shots)
        is_open = self._is_chat and isinstance(prompt, str) and bool(closing_mark(prompt))
        return Question([(prompt, settings)], shots, is_open and not self._backend.strips_thinking)

    def _answers(self, row: Row) -> list[str]:
        assert isinstance(self._kind, Classification)
        texts = list(self._kind.candidates(row).values())
        # Left open, "10" would never be less likely than "100".
        ending = self._prompts.ending if are_nested(texts) else ""
        return [self._prompts.separator + text + ending for text in texts]

    def _likelihoods(self, query: str, shots: int, answers: list[str]) -> Question:
        prompt = self._prompts.up_to_answer(self._prompts.render(query, shots))
        return Question(
            self._split(prompt, answers) if self._split else [(prompt, one) for one in answers], shots
        )

    def _fit(self, query: str, answers: Sequence[str] = ("",), new_tokens: int = 0) -> int | None:
        return (
            self._fitter.shots_that_fit(query, answers, new_tokens) if self._fitter else self._prompts.shots
        )
