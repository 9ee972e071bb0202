"""Read an upstream's table. A damaged line costs its own record and no other, or else is an error."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from lm_eval_icelandic.errors import UserError

Record = dict[str, Any]


def read_text(path: Path) -> str:
    """A byte that is not UTF-8 stays recognisable, so that `shapes.text` can refuse its row."""
    return path.read_bytes().decode("utf-8-sig", errors="surrogateescape")


def read_table(path: Path, *columns: str) -> list[Record | None]:
    """These columns of a Parquet, CSV, JSON or JSON Lines file. None stands for a line that is no record."""
    records = _records(path)
    present = list(dict.fromkeys(name for record in records if isinstance(record, dict) for name in record))
    if not set(columns) <= set(present):
        found = present or "no rows that can be read"
        raise UserError(f"{path.name} should have the columns {list(columns)}, and has {found}")
    return [
        {name: record.get(name) for name in columns} if isinstance(record, dict) else None
        for record in records
    ]


def _records(path: Path) -> list[Any]:
    suffix = path.suffix.lower()
    if suffix == ".parquet":
        import pyarrow.parquet

        return pyarrow.parquet.read_table(path).to_pylist()
    text = read_text(path)
    if suffix == ".csv":
        return _csv_records(text, path.name)
    if re.match(r"\s*\[\s*\{", text):
        return json.loads(text)
    return [_json_line(line) for line in text.split("\n") if line.strip()]


def _csv_records(text: str, file_name: str) -> list[Record | None]:
    # A cell may hold a whole blog post.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    # Strict, because a quote that is never closed would swallow the rows after it.
    records = csv.DictReader(io.StringIO(text, newline=""), strict=True)
    try:
        # A row with more cells than the header may have any of them in the wrong column.
        return [None if any(record.pop(None, ())) else record for record in records]
    except csv.Error as error:
        raise UserError(f"{file_name} has a stray quote after line {records.line_num} ({error})") from None


def _json_line(line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def aligned_lines(*files: Path) -> list[tuple[str, ...]]:
    """The first line of each file, then the second, and so on."""
    columns = [read_text(path).removesuffix("\n").split("\n") for path in files]
    # Files may end in any number of line breaks, and a last line may be empty in just one of them.
    length = max(at + 1 for lines in columns for at, line in enumerate(lines) if line.strip() or not at)
    if any(len(lines) < length for lines in columns):
        found = {path.name: len(read_text(path).splitlines()) for path in files}
        raise UserError(f"its files should have equally many lines, and have {found}")
    return list(zip(*columns, strict=False))[:length]


def conll_sentences(lines: Iterable[str]) -> Iterator[list[tuple[int, list[str]]]]:
    """Each sentence as its lines' numbers and fields. A blank line ends a sentence."""
    sentence: list[tuple[int, list[str]]] = []
    for number, line in enumerate([*lines, ""], start=1):
        if line.strip():
            sentence.append(
                (number, [cell.strip() for cell in line.strip().split("\t" if "\t" in line else None)])
            )
        elif sentence:
            yield sentence
            sentence = []
