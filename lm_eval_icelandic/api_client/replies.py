"""Read a reply in the format of OpenAI (chat or completions), Anthropic or SGLang."""

import json
from dataclasses import replace
from typing import Any

from lm_eval_icelandic.api_client.errors import ApiError
from lm_eval_icelandic.responses import BLOCKED, Finish, Response

_FAILED = {"error", "abort", "aborted", "insufficient_system_resource", "network_error"}
_FINISHES: dict[str, Finish] = {
    "length": "length",
    "max_tokens": "length",
    "model_length": "overflow",
    "model_context_window_exceeded": "overflow",
    "content_filter": "blocked",
    "sensitive": "blocked",
}
# Anthropic counts the cached part of a prompt apart.
_PROMPT_TOKENS = ("prompt_tokens", "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_COMPLETION_TOKENS = ("completion_tokens", "output_tokens")
# What reading a reply of another shape can raise.
MALFORMED = (AttributeError, IndexError, KeyError, TypeError, ValueError)


def check(body: Any) -> None:
    """A gateway, or a server that has begun its reply, sends an error with status 200."""
    choices = body.get("choices") if isinstance(body, dict) else body
    for part in [body, *(choices if isinstance(choices, list) else [])]:
        if isinstance(part, dict) and _is_error(part):
            raise failure(part)


def failure(body: Any) -> ApiError:
    """The error for a reply that is no answer, with the status that it names."""
    told = (body.get("error") or body) if isinstance(body, dict) else body
    code = str(told.get("code")) if isinstance(told, dict) else ""
    status = int(code) if code.isdecimal() and 400 <= int(code) < 600 else None
    return ApiError(json.dumps(told, ensure_ascii=False), status)


def answers(body: Any, prompts: int = 1) -> list[Response]:
    """One for each prompt of the request."""
    try:
        found = [_answer(choice) for choice in _choices(body)]
        if len(found) == prompts:
            return found
    except MALFORMED:
        pass
    raise failure(body)


def with_texts(body: Any, texts: list[str | None]) -> list[Response]:
    """For a reply whose texts another parser has read. A known format still says how they ended."""
    try:
        known = answers(body, len(texts))
    except ApiError:
        if not any(texts) and isinstance(body, dict) and "choices" in body:
            raise
        known = [Response("")] * len(texts)
    pairs = zip(known, texts, strict=True)
    return [replace(one, value=text or "") if one.is_answer else one for one, text in pairs]


def usage(body: Any) -> dict[str, Any]:
    """The fields of a Response that belong to the whole request."""
    parts = [part for part in (body if isinstance(body, list) else [body]) if isinstance(part, dict)]
    counts = [used for part in parts if isinstance(used := part.get("usage") or part.get("meta_info"), dict)]

    def total(names: tuple[str, ...]) -> int | None:
        # Some servers give a count under both providers' names.
        names = names[:1] if any(names[0] in used for used in counts) else names
        given = [used[name] for used in counts for name in names if type(used.get(name)) is int]
        return sum(given) if given else None

    return {
        "prompt_tokens": total(_PROMPT_TOKENS),
        "completion_tokens": total(_COMPLETION_TOKENS),
        "served_model": str(parts[0].get("model") or "") if parts else "",
    }


def _is_error(part: dict[str, Any]) -> bool:
    return bool(part.get("error") or part.get("object") == "error" or [*part] == ["detail"]) or (
        _reason(part) in _FAILED
    )


def _choices(body: Any) -> list[dict[str, Any]]:
    if isinstance(body, list):
        return [choice for part in body for choice in _choices(part)]
    if "choices" not in body and body.keys() & {"content", "text"}:
        return [body]
    return sorted(body["choices"], key=lambda choice: choice.get("index") or 0)


def _reason(choice: dict[str, Any]) -> str:
    reason = (choice.get("meta_info") or choice).get("finish_reason") or choice.get("stop_reason")
    # SGLang's is an object, and Gemini adds a category after a colon.
    name = str(reason.get("type") if isinstance(reason, dict) else reason).partition(":")[0]
    # LiteLLM calls every reason that it does not know "stop", errors too.
    native = (choice.get("provider_specific_fields") or {}).get("native_finish_reason")
    return str(native).partition(":")[0] if name == "stop" and native else name


def _answer(choice: dict[str, Any]) -> Response:
    finish, message = _FINISHES.get(_reason(choice), "stop"), choice.get("message") or choice
    if "text" in choice and "message" not in choice:
        content = choice["text"]
    else:
        # A message may leave out empty content, but with neither this is not an answer at all.
        content = message["content"] if message is choice and finish == "stop" else message.get("content")
    parts = content if isinstance(content, list) else [{"text": content or ""}]
    text = "".join(part.get("text") or "" for part in parts if part.get("type", "text") == "text")
    # Half of a surrogate pair could not be saved.
    text = text.encode(errors="replace").decode()
    if finish == "blocked":
        return Response(text) if text else Response(BLOCKED, finish)
    # A server that gives the thinking a field or a part of its own has taken it out of the text.
    apart = isinstance(content, list) or message.get("reasoning_content") or message.get("reasoning")
    if not text and choice.get("finish_reason", "") is None:
        raise ValueError("It has neither begun nor ended.")
    return Response(text, finish, maybe_thinking=finish == "length" and not (apart and text))
