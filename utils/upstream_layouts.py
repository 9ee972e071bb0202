"""Lay records out as the files that each upstream publishes, for the data script and the tests."""

import csv
import hashlib
import html
import io
import json
import threading
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pyarrow
import pyarrow.parquet

from lm_eval_icelandic.data.upstream import Upstream

Records = list[dict]


def file_name(file: Upstream) -> str:
    """A path that fits an upstream file's pattern."""
    return file.path.replace("*/", "default/").replace("*", "")


def as_file(name: str, records: Records) -> bytes:
    """A table in the format that its name calls for."""
    if name.endswith(".parquet"):
        buffer = io.BytesIO()
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), buffer)
        return buffer.getvalue()
    if name.endswith(".csv"):
        text = io.StringIO()
        writer = csv.DictWriter(text, list(records[0]))
        writer.writeheader()
        writer.writerows(records)
        return text.getvalue().encode("utf-8-sig")
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def as_zip(members: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def as_squad(records: Records) -> bytes:
    def article(record: dict) -> dict:
        answers = [{"text": text} for text in record["answers"]["text"]]
        question = {"question": record["question"], "answers": answers}
        return {"paragraphs": [{"context": record["context"], "qas": [question]}]}

    return json.dumps({"data": list(map(article, records))}).encode()


def as_blog(site: str, comments: list[tuple[str, str]], per_page: int) -> tuple[Records, dict[str, bytes]]:
    """Hotter and Colder's table for these (text, label) pairs, and the pages that it links to, by path."""
    judgements, pages = [], {}
    for number, (text, label) in enumerate(comments):
        path, when = (
            f"/blog/entry/{number // per_page}/",
            datetime(2009, 1, 1) + timedelta(minutes=7 * number),
        )
        judgements.append(
            {
                "user_id": "1",
                "annotation_task_name": "sentiment",
                "label_given_by_user": label,
                "comment_datetime": str(when),
                "full_link": f"{site}{path}#comment{number}",
            }
        )
        signed = f"{when.day}.{when.month}.{when.year} kl. {when.hour}:{when.minute:02}"
        pages[path] = pages.get(path, '<meta charset="utf-8">') + (
            f'<div class="comment odd registered"><div class="comment-body"><p>{html.escape(text)}</p></div>'
            f'<p class="comment-signature">Gestur, {signed}</p></div>'
        )
    return judgements, {path: page.encode() for path, page in pages.items()}


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@contextmanager
def serving(handler: type[BaseHTTPRequestHandler]) -> Iterator[str]:
    """A server on a free loopback port, and its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
