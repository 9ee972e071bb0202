"""What a chat template does with a turn, found by rendering one. There is no table of models."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

from jinja2 import TemplateError

from lm_eval_icelandic.answers.thinking import closing_mark, has_ended_thought

# Texts to look for in what a template makes.
_QUESTION, _THOUGHT, _ANSWER = "PROBE-QUESTION", "PROBE-THOUGHT", "PROBE-ANSWER"
_TURNS = [
    {"role": "user", "content": _QUESTION},
    {"role": "assistant", "content": _ANSWER},
    {"role": "user", "content": _QUESTION},
]
TAG = re.compile(r"<[^<>\s]+>|\[[^][\s]+\]")


class ChatTemplate:
    """`render` takes messages, and `add_generation_prompt=False` where the last one is an answer."""

    def __init__(self, render: Callable[..., Any]) -> None:
        self.render = render

    @cached_property
    def has_system_role(self) -> bool:
        """Some templates refuse a system message, and the harness then drops it."""
        try:
            return _ANSWER in str(self.render([{"role": "system", "content": _ANSWER}, _TURNS[0]]))
        except TemplateError:
            return False

    @cached_property
    def end_of_turn(self) -> str:
        """The first tag after an answer, or else all that stands before the next question."""
        last, earlier = self._after_answer
        tag = TAG.search(last) or TAG.search(earlier)
        return tag.string[: tag.end()] if tag else earlier

    @cached_property
    def stop_strings(self) -> list[str]:
        """What ends a last turn, and an earlier one. Not a tag that also ends a thought, as in gpt-oss."""
        if not TAG.search(self.end_of_turn):
            return [self.end_of_turn.rstrip()] if self.end_of_turn.strip() else []
        thoughtful = _TURNS[1] | dict.fromkeys(("reasoning_content", "thinking"), _THOUGHT)
        shown = str(self.render([_TURNS[0], thoughtful], add_generation_prompt=False))
        within = shown.partition(_THOUGHT)[2].partition(_ANSWER)[0]
        ends = ([tag for tag in TAG.findall(after) if tag not in within][:1] for after in self._after_answer)
        return list(dict.fromkeys(tag for end in ends for tag in end))

    def up_to_answer(self, prompt: str) -> str:
        """A prompt, with what the template writes before an answer: a space, a header or an empty thought."""
        generation_prompt, before_answer = self._openings
        return prompt.removesuffix(generation_prompt) + before_answer

    @cached_property
    def _answered(self) -> str:
        return str(self.render(_TURNS[:2], add_generation_prompt=False))

    @cached_property
    def _after_answer(self) -> tuple[str, str]:
        earlier = str(self.render(_TURNS)).partition(_ANSWER)[2].partition(_QUESTION)[0]
        return self._answered.partition(_ANSWER)[2], earlier

    @cached_property
    def _openings(self) -> tuple[str, str]:
        asked = str(self.render(_TURNS[:1])).rpartition(_QUESTION)[2]
        before, is_answered, _ = self._answered.partition(_ANSWER)
        shown = before.rpartition(_QUESTION)[2]
        opened = closing_mark(asked)
        agrees = has_ended_thought(shown) if opened else shown.startswith(asked.rstrip())
        if is_answered and _QUESTION in before and agrees:
            return asked, shown
        # The generation prompt goes further than a turn does. A label is no beginning of a thought.
        return "", f"\n{opened}\n\n" if opened else ""
