"""Make text safe to show: no secrets, and nothing that a terminal would obey."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

# Not the tokenizer's kind of token, as in add_bos_token and think_end_token.
SECRET_KEY = re.compile(
    r"key|secret|passw|auth|header|credential|(?<!bos_)(?<!eos_)(?<!end_)(?<!pad_)(?<!unk_)token$", re.I
)
_URL_USER = re.compile(r"(?<=://)([^/\s]*)@")
_URL_QUERY_VALUE = re.compile(r"[?&](?:[^=&\s]+=)?([^=&\s][^&\s]*)")
# The harness names a run's folder after its model, with __ for the marks of a URL.
_URL_FOLDER = re.compile(r"\b(https?__)[^/\\\s]+")
# Shorter values are placeholders such as EMPTY, and hiding them in answers would garble ordinary words.
_SHORTEST_SECRET = 8


def hide(text: str, secrets: tuple[str, ...]) -> str:
    for secret in secrets:
        text = text.replace(secret, "[hidden]")
    return text


def printable(text: object) -> str:
    """One line, with nothing that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in str(text))


def without_login(text: str) -> str:
    return _URL_USER.sub("", text).partition("?")[0] if "://" in text else text


def without_url_folders(text: str) -> str:
    return _URL_FOLDER.sub(r"\1[hidden]", text)


def secrets_in(settings: dict[str, Any]) -> tuple[str, ...]:
    """The longest first, as one may hold another."""
    return tuple(sorted(set(_secrets_in(settings, False)), key=len, reverse=True))


def _secrets_in(value: Any, secret: bool) -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _secrets_in(inner, secret or bool(SECRET_KEY.search(key)))
    elif isinstance(value, list):
        for inner in value:
            yield from _secrets_in(inner, secret)
    elif isinstance(value, str):
        found = [value, *re.split(r"""[\s"'{}]+""", value)] if secret else []
        if "://" in value:
            found += [user.rpartition(":")[2] for user in _URL_USER.findall(value)]
            found += _URL_QUERY_VALUE.findall(value)
        yield from (form for text in found for form in (text, unquote(text)) if len(form) >= _SHORTEST_SECRET)
