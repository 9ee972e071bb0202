"""Find the prompts that a server would cut without saying so, from the `usage` that it reports.

Words are added to the start of a prompt. Unless the count of its tokens grows, that start was not read.
This needs no tokenizer, and holds whether the server drops tokens or whole messages.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Any

# A text, or a list of messages.
Prompt = Any
_FEW_WORDS = 16


def size(prompt: Prompt) -> int:
    texts = [prompt] if isinstance(prompt, str) else [message["content"] for message in prompt]
    return len("".join(texts).encode())


class CutFinder:
    """`count` gives the tokens that the server read of a prompt, or None if it refused or did not say."""

    def __init__(self, count: Callable[[Prompt], int | None]) -> None:
        self._count = count
        # No prompt of up to this many bytes is cut.
        self.safe_size = 0

    def clears(self, prompt: Prompt, tokens: int | None = None) -> bool:
        """Whether half as many tokens again would be read, and so any prompt of no more bytes."""
        tokens = tokens or self._count(prompt)
        if clear := not tokens or self._grows(prompt, tokens, max(tokens, _FEW_WORDS)):
            self.safe_size = max(self.safe_size, size(prompt))
        return clear

    def narrow_down(self, prompts: Sequence[Prompt]) -> None:
        """Raise the safe size as far as these prompts, the longest first, can show."""
        bisect_left(prompts, True, key=self.clears)

    def is_cut(self, prompt: Prompt) -> bool:
        if size(prompt) <= self.safe_size or not (tokens := self._count(prompt)):
            return False
        return not self._grows(prompt, tokens, _FEW_WORDS)

    def _grows(self, prompt: Prompt, tokens: int, words: int) -> bool:
        longer = self._count(_padded(prompt, "a " * words))
        return longer is None or longer - tokens >= words // 2


def _padded(prompt: Prompt, padding: str) -> Prompt:
    if isinstance(prompt, str):
        return padding + prompt
    # Ollama always keeps the system message.
    first = next(message for message in prompt if message["role"] != "system")
    return [one | {"content": padding + one["content"]} if one is first else one for one in prompt]
