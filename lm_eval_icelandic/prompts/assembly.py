"""Put the instruction, the shots and an item together, for a base model or for a chat."""

from collections.abc import Callable, Sequence
from typing import Any

from lm_eval_icelandic.kinds import Kind
from lm_eval_icelandic.prompts.chat_template import ChatTemplate
from lm_eval_icelandic.rows import Row


class BasePrompts:
    mode = "base"
    # What stands between the prompt and an answer.
    separator = " "

    def __init__(self, kind: Kind, shots: Sequence[Row], system: str | None = None) -> None:
        self._kind = kind
        self._system = system
        self._shots = [self._example(row) for row in shots]
        self.shots = len(shots)

    @property
    def ending(self) -> str:
        """What follows a whole answer."""
        return "\n\n"

    def up_to_answer(self, prompt: str) -> str:
        """A rendered prompt, with all that stands before a shot's answer apart from the separator."""
        return prompt

    def query(self, row: Row) -> str:
        """The item's own part. Its last space belongs to the answer's first token."""
        template = self._kind.prompt.base.removesuffix(" {label}")
        return template.format(**self._kind.fields(row))

    def render(self, query: str, shots: int) -> Any:
        """The whole prompt, with the last `shots` shots."""
        labels = self._kind.language.listing(list(self._kind.words.values()) or [""], "or")
        opening = filter(None, [self._system, self._kind.prompt.prefix.format(labels=labels)])
        return "\n\n".join([*opening, *(" ".join(pair) for pair in self._last(shots)), query])

    def _example(self, row: Row) -> tuple[str, str]:
        return self.query(row), self._kind.gold(row)

    def _last(self, shots: int) -> list[tuple[str, str]]:
        return self._shots[self.shots - shots :]


class ChatPrompts(BasePrompts):
    separator = ""

    def __init__(
        self,
        kind: Kind,
        shots: Sequence[Row],
        system: str | None,
        template: Callable[..., Any],
        multiturn: bool = True,
    ) -> None:
        super().__init__(kind, shots, system)
        self.template = ChatTemplate(template)
        self.mode = "chat" if multiturn or not shots else "chat-one-turn"

    @property
    def ending(self) -> str:
        return self.template.end_of_turn

    def up_to_answer(self, prompt: str) -> str:
        return self.template.up_to_answer(prompt)

    def query(self, row: Row) -> str:
        return self._kind.prompt.instruction.format(**self._kind.fields(row))

    def render(self, query: str, shots: int) -> Any:
        turns = [*(text for pair in self._last(shots) for text in pair), query]
        if self.mode == "chat-one-turn":
            turns = ["\n\n".join(turns)]
        messages = [
            {"role": ("user", "assistant")[index % 2], "content": text} for index, text in enumerate(turns)
        ]
        if self._system and self.template.has_system_role:
            messages.insert(0, {"role": "system", "content": self._system})
        elif self._system:
            messages[0]["content"] = f"{self._system}\n\n{turns[0]}"
        return self.template.render(messages)
