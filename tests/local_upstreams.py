"""A loopback server that plays the Hub, the web hosts and blog.is, with model-written rows."""

import json
import zlib
from collections import Counter
from dataclasses import replace
from http.server import BaseHTTPRequestHandler
from urllib.parse import unquote, urlsplit

from upstream_layouts import as_blog, as_file, as_squad, as_zip, file_name, sha256

from lm_eval_icelandic.data.source import source
from lm_eval_icelandic.data.upstream import ArchivedFile, HubFile

ROWS = 60


def _rows(make):
    """Each file of a source gets rows of its own."""
    return lambda role: [make(f"{role} {number}", number) for number in range(ROWS)]


def _question(text, number):
    return f"Hver var {text} í röðinni?"


def _passage(text):
    return f"Jón var {text} í röðinni sem beið fyrir utan búðina."


def _linguistic(text, number):
    asked, good = ("correct", "incorrect")[number % 2], number % 4 < 2
    return {
        "id": f"agreement_{'inv_' * (number % 2)}{number // 4}{'ab'[good]}",
        "input": f"Is the following Icelandic sentence grammatically {asked} in Icelandic?\n\n "
        f"{'Góð' if good else 'Vond'} setning {number // 4}. \n\nAnswer only with one word, yes or no.",
        "answer": "Yes" if good == (asked == "correct") else "No",
    }


def _lines(role):
    lines = [
        f"news\t{role}.{number // 3}" if role == "documents" else f"{role} {number}" for number in range(ROWS)
    ]
    return "\n".join(["canary\tcanary" if role == "documents" else "CANARY", *lines, ""]).encode()


OPTIONS = ["einn", "tveir", "þrír", "fjórir"]
CONTENT = {
    "mim_gold_ner": lambda genre: "\n\n".join(
        f"Jón\tB-Person\n{genre}\tO\n{1900 + n}\tB-Date" for n in range(5)
    ).encode(),
    "scala_is": _rows(lambda text, n: {"text": text, "label": ("correct", "incorrect")[n % 2]}),
    "nqii": lambda role: as_squad(
        _rows(
            lambda text, n: {
                "context": _passage(f"{role} {n // 3}"),
                "question": _question(text, n),
                "answers": {"text": [" Jón"] if n else []},
            }
        )(role)
    ),
    "arc_is": _rows(
        lambda text, n: {
            "question": text,
            "choices": {
                "label": list(("ABCD", "1234", "ABC")[n % 3]),
                "text": OPTIONS[: 3 if n % 3 == 2 else 4],
            },
            "answerKey": "C3C"[n % 3],
        }
    ),
    "winogrande_is": _rows(
        lambda text, n: (
            {"qID": f"X{n // 2}-{n % 2 + 1}", "sentence": text, "option1": "a1", "option2": "a2"}
            | {"answer": "2"}
        )
    ),
    "rrn": _rows(lambda text, n: {"intro": None, "main": _passage(text), "summary": text if n else None}),
    "mmlu_az": _rows(lambda text, n: {"question": text, "choices": OPTIONS, "answer": 2, "subject": "math"}),
    "ner_az": _rows(lambda text, n: {"tokens": ["Bakı", str(n)], "tags": ["B-LOC", "O"]}),
    "ice_ec": _rows(lambda text, n: {"sentence": f"Hún sagði „ {text} “ .".split(), "has_error": n % 2 == 0}),
    "ice_linguistic": _rows(_linguistic),
    "icelandic_qa": _rows(
        lambda text, n: {"context": _passage(text), "question": _question(text, n), "answer": "Jóni."}
    ),
    "mmlu_is": _rows(
        lambda text, n: (
            {"instruction": text, "answer": "C", "id": "law/dev/1"}
            | {f"option_{letter}": option for letter, option in zip("abcd", OPTIONS, strict=True)}
        )
    ),
    "hellaswag_is": _rows(lambda text, n: {"ctx": text, "endings": OPTIONS, "label": "2"}),
    "hellaswag_evalscope": _rows(
        lambda text, n: (
            {"ctx_a": f"[header] {text} [title] Go", "ctx_b": "he", "endings": OPTIONS}
            | {"label": "2", "activity_label": "Queueing"}
        )
    ),
    "inflection_is": _rows(
        lambda text, n: (
            {"noun_phrase": f"orð {n // 2}", "case": "þgf", "plurality": ("et", "ft")[n % 2]}
            | {"inflection": text}
        )
    ),
    "sentence_errors_is": _rows(lambda text, n: {"sentence": text, "correct": ("true", "false")[n % 2]}),
    "ice_and_fire": _rows(
        lambda text, n: (
            {"task_type": "Lyndi" if n else "Kaldhæðni", "comment_body": f"<p>Já &amp;</p><p>{n}</p>"}
            | {"label": ("Jákvætt", "Hlutlaust", "Neikvætt")[n % 3]}
        )
    ),
    "tumlu_az": _rows(
        lambda text, n: {"question": text, "choices": OPTIONS, "answer": "C", "subject": "Math"}
    ),
    **dict.fromkeys(["wmt21_en_is", "wmt21_is_en", "wmt24_en_is"], _lines),
}


def save(name, where, files=None):
    """A source's files in a folder, at the upstream's paths, as a user would have them."""
    for role, content in (files or contents(name)).items():
        path = where / file_name(source(name).files[role])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return where


def contents(name, change=lambda rows: rows):
    """Each of a source's files by role, as bytes."""
    made = {role: change(CONTENT[name](role)) for role in source(name).files}
    return {
        role: rows if isinstance(rows, bytes) else as_file(file_name(source(name).files[role]), rows)
        for role, rows in made.items()
    }


class Upstreams:
    """`faults` maps part of a path to what its next requests meet: a status, "cut", or "corrupt"."""

    def __init__(self, monkeypatch):
        self.monkeypatch, self.files, self.faults = monkeypatch, {}, {}
        self.downloads, self.headers, self.address = Counter(), [], None
        self.content_types = {}

    def publish(self, name, files=None, **changes):
        """Serve a source's files at their first addresses, and point the source and its checksums at them."""
        record, files = source(name), files or contents(name)
        moved = {role: self._moved(name, record.files[role], content) for role, content in files.items()}
        for role, file in moved.items():
            if isinstance(file, ArchivedFile):
                self.files[self.path_of(file)] = as_zip({moved[one].path: files[one] for one in files})
                break
            self.files[self.path_of(file)] = files[role]
        self.monkeypatch.setattr(
            f"lm_eval_icelandic.sources.{name}.SOURCE", replace(record, files=moved, **changes)
        )

    def path_of(self, file):
        if isinstance(file, HubFile):
            return f"/datasets/{file.repo}/resolve/{file.revision}/{file_name(file)}"
        return urlsplit(file.address).path

    def _moved(self, name, file, content):
        """An archive keeps its real checksum, which is then as wrong as a second-hand one can be."""
        if isinstance(file, ArchivedFile):
            return replace(file, archive=self._moved(name, file.archive, None), sha256=sha256(content))
        if isinstance(file, HubFile):
            return file
        return replace(
            file,
            address=f"{self.address}/{name}/{file.path}",
            sha256=file.sha256 and (sha256(content) if content else file.sha256),
            fallback=file.fallback and self._moved(f"second/{name}", file.fallback, content),
        )

    def publish_blog(self, comments, per_page=2, change=lambda judgements: judgements):
        judgements, pages = as_blog(self.address, comments, per_page)
        self.files |= pages
        self.publish("hotter_and_colder", {"table": as_file(".csv", change(judgements))})

    def handler(self):
        upstreams = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                path = unquote(urlsplit(self.path).path)
                upstreams.headers.append(self.headers)
                status, content = upstreams.answer(path, self.command)
                self.send_response(200 if isinstance(status, str) else status)
                self.send_header("Content-Length", len(content))
                self.send_header("ETag", f'"{zlib.crc32(content)}"')
                self.send_header("X-Repo-Commit", "0" * 40)
                if path in upstreams.content_types:
                    self.send_header("Content-Type", upstreams.content_types[path])
                if status == 301:
                    self.send_header(
                        "Location", upstreams.address.replace("127.0.0.1", "localhost") + "/elsewhere"
                    )
                self.end_headers()
                if self.command == "GET":
                    upstreams.downloads.update([] if path.startswith("/api/") else [path])
                    self.wfile.write({"cut": content[:20], "corrupt": content[::-1]}.get(status, content))

            do_HEAD = do_GET

            def log_message(self, *_):
                pass

        return Handler

    def answer(self, path, method):
        content = self.files.get(path)
        if "/tree/" in path:
            folder = path.removeprefix("/api").replace("/tree/", "/resolve/") + "/"
            names = [name.removeprefix(folder) for name in self.files if name.startswith(folder)]
            content = json.dumps(
                [{"type": "file", "path": name, "size": 1, "oid": "0"} for name in names]
            ).encode()
        for part, faults in self.faults.items():
            if part in path and faults and (method == "GET" or isinstance(faults[0], int)):
                return faults.pop(0), content or b""
        return (404, b"") if content is None else (200, content)
