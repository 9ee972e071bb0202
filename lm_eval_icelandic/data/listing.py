"""Find a file by its path in a folder, or in a zip or tar archive."""

import shutil
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.rows import fingerprint

# The largest file of any upstream has 88 MB.
MOST_MEGABYTES = 500


def is_archive(path: Path) -> bool:
    return path.is_file() and (zipfile.is_zipfile(path) or tarfile.is_tarfile(path))


class Listing:
    """Only the files that are asked for are unpacked, into `scratch` and never where their names point."""

    def __init__(self, where: Path, scratch: Path) -> None:
        self.where, self.scratch = where, scratch
        if where.is_dir():
            names = [path.relative_to(where).as_posix() for path in where.rglob("*") if path.is_file()]
        else:
            with _members(where) as members:
                names = list(members)
        # macOS and the Hub's client leave hidden files that are named after the real ones.
        self._names = [
            name for name in sorted(names) if not any(part[0] == "." for part in PurePosixPath(name).parts)
        ]

    def find(self, pattern: str) -> Path | None:
        """The file that has as much of this path as the user kept, in any letter case."""
        parts, root = pattern.lower().split("/"), self.where.resolve().as_posix()
        for start in range(len(parts)):
            ending = "/".join(parts[start:])
            matches = [name for name in self._names if PurePosixPath(f"{root}/{name}".lower()).match(ending)]
            if len(matches) > 1:
                raise UserError(
                    f"{self.where} holds several files like {ending}: {', '.join(matches[:5])}. Name the "
                    "folder or file that you mean"
                )
            if matches:
                return self.where / matches[0] if self.where.is_dir() else self._unpacked(matches[0])
        return None

    def _unpacked(self, name: str) -> Path:
        target = self.scratch / fingerprint([str(self.where), name]) / PurePosixPath(name).name
        with _members(self.where) as members:
            size, open_member = members[name]
            if size > MOST_MEGABYTES * 10**6:
                raise UserError(f"{name} in {self.where} is larger than {MOST_MEGABYTES} MB, the limit")
            target.parent.mkdir(parents=True, exist_ok=True)
            with open_member() as packed, target.open("wb") as file:
                shutil.copyfileobj(packed, file)
        return target


@contextmanager
def _members(archive: Path) -> Iterator[dict[str, tuple[int, Callable[[], Any]]]]:
    """Each file's size, and a way to open it."""
    if zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            yield {
                # Windows' own tools have written backslashes.
                entry.filename.replace("\\", "/"): (entry.file_size, partial(zipped.open, entry))
                for entry in zipped.infolist()
                if not entry.is_dir()
            }
    elif tarfile.is_tarfile(archive):
        with tarfile.open(archive) as tarred:
            yield {one.name: (one.size, partial(tarred.extractfile, one)) for one in tarred if one.isfile()}
    else:
        raise UserError(f"{archive} is not a folder, nor a whole zip or tar archive. Download it again")
