"""Begin a prompt with the tokens that `hf` begins it with. The API and SGLang back ends leave them out."""

from collections.abc import Callable
from typing import Any


class Encoder:
    """Takes the place of the model's `tok_encode`."""

    def __init__(self, tokenizer: Any, model_args: dict[str, Any]) -> None:
        self._plain, by_default = _encoders(tokenizer)
        self._bos = getattr(tokenizer, "bos_token", None) or ""
        bare, opened = self._plain("a"), by_default("a")
        wanted = model_args.get("add_bos_token") is not False
        self.opening: list[int] = opened[: opened.index(bare[0])] if wanted and bare[0] in opened else []

    def bare(self, text: str) -> str:
        """Without the beginning-of-text token that a chat template has written."""
        return text.removeprefix(self._bos) if self.opening else text

    def __call__(self, text: Any, **_: Any) -> Any:
        if not isinstance(text, str):
            return [self(one) for one in text]
        tokens = self._plain(text)
        # A chat template writes the beginning-of-text token itself.
        return tokens if tokens[: len(self.opening)] == self.opening else self.opening + tokens


def _encoders(tokenizer: Any) -> tuple[Callable[[str], list[int]], Callable[[str], list[int]]]:
    """One that adds no special tokens, and one that adds those of the tokenizer's own choice."""
    if hasattr(tokenizer, "add_special_tokens"):
        return lambda text: tokenizer.encode(text, add_special_tokens=False), tokenizer.encode
    if type(tokenizer).__name__ != "RemoteTokenizer":
        return tokenizer.encode, tokenizer.encode

    def on_the_server(text: str) -> list[int]:
        asked = {"prompt": text, "add_special_tokens": True}
        reply = tokenizer._request_with_retries("POST", f"{tokenizer.base_url}/tokenize", json=asked)
        return reply.json()["tokens"]

    return tokenizer.encode, on_the_server
