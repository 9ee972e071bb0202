"""Tokenize a text that begins like the one before it, without going over the shared part again."""

from collections.abc import Callable
from typing import Any

from tokenizers.models import BPE

from .tree import shared_length

# Start this many characters before the two texts part.
OVERLAP_CHARS = 160
# A tokenizer that starts mid-text must be back in step for this many tokens before the splice.
OVERLAP_TOKENS = 8


def can_splice(tokenizer: Any) -> bool:
    """A Unigram model splits a word as a whole, so the end of a long one can change its first token."""
    return hasattr(tokenizer, "backend_tokenizer") and isinstance(tokenizer.backend_tokenizer.model, BPE)


class SplicingEncoder:
    """Gives what `encode` gives. `encode_part` is the same tokenizer, adding no special tokens."""

    def __init__(self, encode: Callable[[str], list[int]], encode_part: Callable[[str], list[int]]) -> None:
        self._encode, self._encode_part = encode, encode_part
        self._last: tuple[str, list[int]] = ("", [])

    def __call__(self, text: str) -> list[int]:
        tokens = self._splice(text) or self._encode(text)
        self._last = text, tokens
        return tokens

    def _splice(self, text: str) -> list[int] | None:
        last_text, last_tokens = self._last
        cut = shared_length(last_text, text) - OVERLAP_CHARS
        if cut <= len(last_text) / 2:  # Tokenizing both tails would save nothing.
            return None
        last_tail, tail = self._encode_part(last_text[cut:]), self._encode_part(text[cut:])
        splice = shared_length(last_tail, tail) - OVERLAP_TOKENS
        replaced = last_tail[splice:]
        if splice < OVERLAP_TOKENS or last_tokens[-len(replaced) :] != replaced:
            return None
        return last_tokens[: -len(replaced)] + tail[splice:]
