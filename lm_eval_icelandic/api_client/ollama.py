"""Ask Ollama by its own API, for what an OpenAI-style payload asks.

Its OpenAI-compatible endpoints cut a long prompt silently, cannot turn a repeat penalty off, and wrap a
completion's prompt in the chat template.
"""

from collections.abc import Callable
from typing import Any

_NOT_OPTIONS = ("model", "messages", "prompt", "max_tokens", "reasoning_effort", "repetition_penalty")


def ask(payload: dict[str, Any], post: Callable[[str, dict[str, Any]], Any]) -> dict[str, Any]:
    """The reply, in OpenAI's format. `post` takes a path and a body."""
    options = {name: value for name, value in payload.items() if name not in _NOT_OPTIONS}
    body = {"model": payload["model"], "stream": False, "truncate": False, "shift": False}
    body["options"] = options | {"num_predict": payload["max_tokens"]}
    if effort := payload.get("reasoning_effort"):
        body["think"] = effort != "none" and effort
    if "messages" in payload:
        reply = post("/api/chat", body | {"messages": payload["messages"]})
    else:
        (prompt,) = payload["prompt"] if isinstance(payload["prompt"], list) else [payload["prompt"]]
        reply = post("/api/generate", body | {"prompt": prompt, "raw": True})
    # An answer that broke off, as when the model's process died, has no reason to be done.
    if not reply.get("done_reason"):
        return {"error": reply.get("error") or reply}
    message = reply.get("message") or {"content": reply.get("response")}
    message["reasoning"] = message.get("thinking")
    return {
        "model": reply.get("model"),
        "choices": [{"message": message, "finish_reason": reply["done_reason"]}],
        "usage": {
            "prompt_tokens": reply.get("prompt_eval_count"),
            "completion_tokens": reply.get("eval_count"),
        },
    }
