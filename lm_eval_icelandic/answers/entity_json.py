"""Read lists of names from the JSON that a model wrote, however untidy.

JSON repair libraries recurse, and take more than linear time on some of what models write.
"""

import json
import re
from collections.abc import Callable

_CURLY = "“”„‟«»‘’‚"
_TOKEN = re.compile(
    r"""\s*(?://.{0,200}\n\s*)?(?:(?P<quote>["'])(?P<string>(?:\\[\s\S]|(?!(?P=quote))[^\\])*)(?P<closed>(?P=quote))?"""
    # Any typographic quote may close another, but only before a mark, so that a name can hold one.
    rf"""|[{_CURLY}](?P<curly>[^\n]{{0,300}}?)[{_CURLY}"](?=\s*(?:[][{{}}:,]|\Z))"""
    rf"""|(?P<cut_off>[{_CURLY}])|(?P<mark>[][{{}}:,])|(?P<word>[^][{{}}:,\s"']+))""",
)
_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])+|\\\'')
_EMPTY = re.compile(r"\{\s*\}")
_NOTHING = {"null", "None", "true", "false"}
# The entity type that a key stands for, or an empty string.
TypeOf = Callable[[str], str]


def read_entity_json(text: str, type_of: TypeOf) -> list[tuple[str, str]] | None:
    """The (type, name) pairs of the first object with a key for a type. None if there is none, nor a `{}`."""
    position = text.find("{")
    while position >= 0:
        lists, position = _read_object(text, position + 1, type_of)
        if lists:
            return [(key, name) for key, names in lists.items() for name in names]
        position = text.find("{", position)
    return [] if _EMPTY.search(text) else None


def _read_object(text: str, position: int, type_of: TypeOf) -> tuple[dict[str, list[str]], int]:
    """Read from just after a brace to its match, to where the text was cut, or to the first mistake."""
    lists: dict[str, list[str]] = {}
    key: str | None = None
    nesting: list[str] = []
    previous = ","
    while token := _TOKEN.match(text, position):
        position, mark, word = token.end(), token["mark"], token["word"]
        if mark == "{" and not lists:
            return {}, position - 1
        is_cut_off = token["cut_off"] or (token["quote"] and not token["closed"])
        if (mark == "}" and "{" not in nesting[-1:]) or is_cut_off:
            break
        if mark:
            if mark in "[{":
                nesting.append(mark)
            elif mark in "]}" and nesting:
                nesting.pop()
            elif mark == ":" and not nesting and key:
                lists.setdefault(key, [])
            elif mark == "," and not nesting:
                key = None
            previous = mark
        elif word and word.startswith("```"):
            break
        elif previous not in ",:[{" or (key is None and word and word.isdigit()):
            # The list that holds the mistake cannot be trusted.
            return {name: names for name, names in lists.items() if name != key or not nesting}, position
        else:
            value, previous = word or _unescaped(token["string"] or token["curly"] or ""), "value"
            if key is None:
                key = type_of(value)
            elif key in lists and nesting in ([], ["["]) and word not in _NOTHING:
                lists[key].append(value)
    return lists, position


def _unescaped(string: str) -> str:
    text = _ESCAPES.sub(lambda run: "'" if run[0] == "\\'" else json.loads(f'"{run[0]}"'), string)
    # Half of a surrogate pair could not be written to the results file.
    return text.encode(errors="replace").decode()
