"""A row is one item of a dataset, as a JSON object. Each kind of task names its own fields.

Every row also has an `id`, and a `group` that it shares with related rows, such as questions on one
passage. A group stays in one split and is resampled as one. `category` is optional.
"""

import hashlib
import json
import unicodedata
from collections.abc import Iterable
from typing import Any

Row = dict[str, Any]
Splits = dict[str, list[Row]]


def fingerprint(value: object, length: int = 12) -> str:
    """Hash any JSON value, the same way on every machine."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]


def main_text(row: Row) -> str:
    """The text that makes two rows the same example."""
    return " ".join(row["tokens"]) if "tokens" in row else row["text"]


def make_row(group: str | None = None, **fields: Any) -> Row:
    """Build a row in NFC. Unless `group` says otherwise, rows with the same text are related."""
    row = {name: _composed(value) for name, value in fields.items()}
    related = " ".join(main_text(row).casefold().split()) if group is None else group
    return {"id": fingerprint(row), "group": fingerprint(related), **row}


def distinct(rows: Iterable[Row]) -> list[Row]:
    return list({row["id"]: row for row in rows}.values())


def _composed(value: Any) -> Any:
    if isinstance(value, list):
        return [_composed(item) for item in value]
    return unicodedata.normalize("NFC", value) if isinstance(value, str) else value
