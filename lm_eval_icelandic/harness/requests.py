"""Turn a task's rows into the harness's requests."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lm_eval_icelandic.answers.thinking import closing_mark
from lm_eval_icelandic.harness.backend import Backend
from lm_eval_icelandic.kinds import Classification, Kind
from lm_eval_icelandic.prompts.assembly import BasePrompts, ChatPrompts
from lm_eval_icelandic.prompts.fitting import Fitter
from lm_eval_icelandic.rows import Row

# Every name that some back end knows the limit by.
LIMIT_NAMES = ("max_gen_toks", "max_new_tokens", "max_tokens", "max_completion_tokens")
# The harness needs a request for every item, so one that does not fit gets this, and its answer is ignored.
TOO_LONG = "(too long)"


@dataclass(frozen=True)
class Question:
    """All that is asked about one row."""

    arguments: list[tuple[Any, Any]]
    # None if the item does not fit.
    shots: int | None
    # Whether the chat template has opened a thought that the answer must close.
    thinking: bool = False


class Asker:
    def __init__(self, kind: Kind, prompts: BasePrompts, backend: Backend, overrides: dict[str, Any]) -> None:
        self._kind = kind
        self._prompts = prompts
        self._backend = backend
        self._fitter = Fitter(prompts, backend.count_tokens, backend.context) if backend.context else None
        chat, short = isinstance(prompts, ChatPrompts), kind.spec.max_gen_toks
        chosen = [int(overrides[name]) for name in LIMIT_NAMES if name in overrides]
        # An item too long to leave the full room for thinking gets half of it, and so on.
        halves = (backend.thinking_room() >> step for step in range(8))
        self._limits = chosen[:1] or [*(limit for limit in halves if chat and limit > short), short]
        self.settings: dict[str, Any] = {
            "until": [] if chat else ["\n\n"],
            "do_sample": False,
            "temperature": 0.0,
            **{name: value for name, value in overrides.items() if name not in LIMIT_NAMES},
            "max_gen_toks": self._limits[0],
        }

    def ask(self, row: Row) -> Question:
        query = self._prompts.query(row)
        return self._generation(query) if self._kind.spec.generates else self._likelihoods(query, row)

    def _generation(self, query: str) -> Question:
        for limit in self._limits:
            if (shots := self._fit(query, new_tokens=0 if self._backend.has_encoder else limit)) is not None:
                prompt = self._prompts.render(query, shots)
                thinking = bool(self._open_thought(prompt)) and not self._backend.strips_thinking
                return Question([(prompt, self.settings | {"max_gen_toks": limit})], shots, thinking)
        return Question([(TOO_LONG, self.settings | {"max_gen_toks": 1})], None)

    def _likelihoods(self, query: str, row: Row) -> Question:
        assert isinstance(self._kind, Classification)
        # Left open, a label would never be less likely than a longer one that begins with it.
        ending = self._prompts.ending if self._kind.spec.has_nested_labels else ""
        answers = [self._prompts.separator + text + ending for text in self._kind.candidates(row).values()]
        # A label is scored as the answer, not as the first words of a thought.
        closing = self._closing
        shots = self._fit(query, [closing + answer for answer in answers])
        if shots is None:
            return Question([(TOO_LONG, " .")], None)
        prompt = self._prompts.render(query, shots) + closing
        return Question([(prompt, answer) for answer in answers], shots)

    @cached_property
    def _closing(self) -> str:
        mark = self._open_thought(self._prompts.render(".", 0))
        return f"\n{mark}\n\n" if mark else ""

    def _open_thought(self, prompt: Any) -> str:
        return (
            closing_mark(prompt) if isinstance(prompt, str) and isinstance(self._prompts, ChatPrompts) else ""
        )

    def _fit(self, query: str, answers: Sequence[str] = ("",), new_tokens: int = 0) -> int | None:
        return (
            self._fitter.shots_that_fit(query, answers, new_tokens) if self._fitter else self._prompts.shots
        )
