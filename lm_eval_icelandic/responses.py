"""What a model gave for one request, on any back end."""

from dataclasses import dataclass, field
from typing import Any, Literal

# Stands for the answer to a prompt that a content filter blocked. Stored in users' samples and caches.
BLOCKED = "[blocked by a content filter]"
# Why an answer ended: by itself, at its token limit, by a content filter, or because the context was full.
Finish = Literal["stop", "length", "blocked", "overflow"]


@dataclass(frozen=True)
class Response:
    """Caches store these fields by name, so each new one needs a default."""

    # A text, or a log-likelihood and whether it is greedy.
    value: Any
    finish: Finish = "stop"
    # It was cut off, and for all that can be seen, in the middle of its thinking.
    maybe_thinking: bool = False
    # The rest is what an API reported: its usage, the model that it served, and the context that it named.
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    served_model: str = ""
    context: int | None = None
    # The parameters of the request, without its prompt.
    sent: dict[str, Any] = field(default_factory=dict)

    @property
    def is_answer(self) -> bool:
        """The other kinds depend on the server's settings, which may change before the next run."""
        return self.finish in ("stop", "length")
