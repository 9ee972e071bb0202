"""What our tasks need to know about the model that the harness has loaded."""

from typing import Any

# Room for a chat model to think: a quarter of its context, and at most what every hosted API accepts.
THINKING_TOKENS = 4096
_THINKING_SHARE = 4


def talks_to_server(back_end: type) -> bool:
    return not _class_names(back_end).isdisjoint({"TemplateAPI", "GGUFLM"})


def _class_names(back_end: type) -> set[str]:
    """By name, because importing these classes needs packages that may not be installed."""
    return {cls.__name__ for cls in back_end.__mro__}


class Backend:
    def __init__(self, lm: Any) -> None:
        from lm_eval.api.model import CachingLM

        self.lm = lm.lm if isinstance(lm, CachingLM) else lm
        classes = _class_names(type(self.lm))
        self.is_hf = "HFLM" in classes
        self.is_api = "TemplateAPI" in classes
        self.is_chat_api = not classes.isdisjoint({"LocalChatCompletion", "AnthropicChat"})
        # Then the back end removes the thinking itself, with the mark that ends it.
        self.strips_thinking = getattr(self.lm, "think_end_token", None) is not None
        # Then an answer takes no room from its prompt.
        self.has_encoder = getattr(self.lm, "backend", None) == "seq2seq"
        # A chat API reports a default length, which is not its model's.
        length = None if self.is_chat_api else getattr(self.lm, "max_length", None)
        counts_tokens = (
            length and hasattr(self.lm, "tok_encode") and getattr(self.lm, "tokenizer", None) is not None
        )
        self.context: int | None = length if counts_tokens else None

    def count_tokens(self, text: Any) -> int:
        """An API that is sent messages applies its own template, for which their JSON stands in."""
        return len(self.lm.tok_encode(text if isinstance(text, str) else str(getattr(text, "prompt", text))))

    def thinking_room(self) -> int:
        return min(THINKING_TOKENS, self.context // _THINKING_SHARE) if self.context else THINKING_TOKENS
