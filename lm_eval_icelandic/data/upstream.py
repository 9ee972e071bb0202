"""An upstream's file: where it is published, how to download it, and how to know it."""

import codecs
import hashlib
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import urlsplit

from lm_eval_icelandic.data.listing import Listing
from lm_eval_icelandic.errors import UserError, cause_of, logger
from lm_eval_icelandic.files import is_disk_error

# The branch on which the Hub keeps every dataset as Parquet, even one that has a loading script.
PARQUET_BRANCH = "refs/convert/parquet"


class Copy(NamedTuple):
    """An upstream's file on this machine."""

    path: Path
    # Known to be the upstream's own and whole, by its checksum or by the commit that it came from.
    verified: bool = False
    # Known not to be.
    altered: bool = False


@dataclass(frozen=True)
class HubFile:
    repo: str
    # May hold `*` where the exact name is unknown or has changed before.
    path: str
    revision: str = "main"
    sha256: str | None = None
    # Where the same rows are too, to be tried if this fails.
    fallback: "HubFile | None" = None

    @property
    def address(self) -> str:
        return f"{self.path} in https://huggingface.co/datasets/{self.repo} at {self.revision}"

    def download(self, folder: Path) -> Copy:
        from huggingface_hub import HfApi

        hub, names = HfApi(token=False), [self.path]
        if "*" in self.path:
            listed = hub.list_repo_files(self.repo, repo_type="dataset", revision=self.revision)
            names = [name for name in listed if fnmatch(name, self.path)]
            if len(names) != 1:
                raise UserError(f"expected one file like {self.path}, found {names or listed[:20]}")
        path = Path(
            hub.hf_hub_download(
                self.repo, names[0], repo_type="dataset", revision=self.revision, local_dir=folder
            )
        )
        try:
            copy = checked(path, self.sha256)
        except UserError:
            path.unlink()
            raise
        return Copy(path, copy.verified or bool(re.fullmatch("[0-9a-f]{40}", self.revision)))


@dataclass(frozen=True)
class WebFile:
    address: str
    sha256: str | None = None
    fallback: "WebFile | None" = None

    @property
    def path(self) -> str:
        return PurePosixPath(urlsplit(self.address).path).name

    def download(self, folder: Path) -> Copy:
        import pooch

        # At INFO it advises on checksums, which is no business of a user's.
        pooch.get_logger().setLevel(logging.WARNING)
        files = pooch.create(
            folder, "", registry={self.path: self.sha256}, urls={self.path: self.address}, retry_if_failed=2
        )
        path = Path(files.fetch(self.path, progressbar=True))
        # A site that has moved its files often answers their old addresses with its front page.
        if re.match(rb"(\xef\xbb\xbf)?\s*<(\?xml|!|html)", path.read_bytes(), re.IGNORECASE):
            path.unlink()
            raise UserError(f"{self.address} gives a web page in place of the file")
        return Copy(path, verified=bool(self.sha256))


@dataclass(frozen=True)
class ArchivedFile:
    """Known by its own checksum or by its archive's. Either will do, as archives get packed again."""

    archive: WebFile
    path: str
    sha256: str
    # Whether a file that has neither checksum is read all the same, and marked.
    may_differ: bool = False

    @property
    def address(self) -> str:
        return self.archive.address

    @property
    def fallback(self) -> "ArchivedFile | None":
        return replace(self, archive=self.archive.fallback) if self.archive.fallback else None

    def download(self, folder: Path) -> Copy:
        archive = replace(self.archive, sha256=None).download(folder).path
        try:
            if path := Listing(archive, folder).find(self.path):
                return self.known(path, archive)
            raise UserError(f"{archive.name} holds no file like {self.path}")
        except Exception:
            archive.unlink()
            raise

    def known(self, path: Path, found_in: Path) -> Copy:
        if (found_in.is_file() and _has(found_in, self.archive.sha256)) or _has(path, self.sha256):
            return Copy(path, verified=True)
        return Copy(path, altered=True) if self.may_differ else checked(path, self.sha256)


Upstream = HubFile | WebFile | ArchivedFile


def clarin(handle: int, name: str, sha256: str | None = None) -> WebFile:
    """A file of CLARIN-IS. The second address is the kind that its Czech sister has moved to."""
    first, second = (
        f"https://repository.clarin.is/repository/{route}/handle/20.500.12537/{handle}/{name}"
        for route in ("xmlui/bitstream", "server/api/core/bitstreams")
    )
    return WebFile(first, sha256, WebFile(second, sha256))


def with_parquet(file: HubFile) -> HubFile:
    """For a dataset of one file, which the Hub has converted too."""
    return replace(file, fallback=HubFile(file.repo, "*/train/0000.parquet", PARQUET_BRANCH))


def with_fallbacks(file: Upstream) -> Iterator[Upstream]:
    yield file
    if file.fallback:
        yield from with_fallbacks(file.fallback)


def download(file: Upstream, folder: Path) -> Copy:
    """From the first address that gives it."""
    try:
        return file.download(folder)
    except Exception as error:
        if not file.fallback or is_disk_error(error):
            raise
        first = cause_of(error)
    logger.warning("%s. Trying %s", first, file.fallback.address)
    try:
        return download(file.fallback, folder)
    except Exception as error:
        if is_disk_error(error):
            raise
        raise UserError(f"{first}. At its second address: {cause_of(error)}") from None


def checked(path: Path, sha256: str | None) -> Copy:
    if sha256 and not _has(path, sha256):
        actual = hashlib.sha256(path.read_bytes()).hexdigest()
        raise UserError(f"{path} has the SHA-256 checksum {actual}, not {sha256}")
    return Copy(path, verified=bool(sha256))


def _has(path: Path, sha256: str | None) -> bool:
    """Git and editors on Windows change line endings and add a byte-order mark, which changes no row."""
    content = path.read_bytes()
    forms = (content, content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n"))
    return any(hashlib.sha256(form).hexdigest() == sha256 for form in forms)
