"""The data folder: one file for each dataset, prepared on first use."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lm_eval_icelandic.data.by_hand import find_downloaded
from lm_eval_icelandic.data.dataset import Dataset
from lm_eval_icelandic.data.source import ScrapeError, Source, source
from lm_eval_icelandic.data.status import judged
from lm_eval_icelandic.data.upstream import Copy, download
from lm_eval_icelandic.errors import UserError, cause_of, logger
from lm_eval_icelandic.files import is_disk_error

VARIABLE = "LM_EVAL_ICELANDIC_DATA"
_OTHER_WAYS = (
    "Run `lm-eval-icelandic data fetch NAME` on a machine with a network, and copy its data folder here. "
    "Or download a dataset's files yourself, and run `lm-eval-icelandic data fetch NAME --from PATH`."
)
_ON = ("1", "ON", "YES", "TRUE")


def folder() -> Path:
    import platformdirs

    return Path(os.environ.get(VARIABLE) or platformdirs.user_cache_dir("lm-eval-icelandic")).expanduser()


def path_of(name: str) -> Path:
    return folder() / f"{name}.json"


def downloads_of(name: str) -> Path:
    """Where an interrupted fetch finds what it already has."""
    return folder() / "downloads" / name


def is_ready(name: str) -> bool:
    """Whether a dataset can be loaded without a download."""
    return not source(name).files or path_of(name).exists()


def require_online() -> None:
    for switch in ("HF_HUB_OFFLINE", "HF_DATASETS_OFFLINE"):
        if os.environ.get(switch, "").upper() in _ON:
            raise UserError(f"it must be downloaded into {folder()}, which {switch} forbids")


def load(name: str, **source_args: Any) -> Dataset:
    """A dataset, fetched if need be. Reading takes no lock, so the folder may be read-only."""
    record = source(name)
    if not record.files:
        return judged(record, record.read(**source_args))
    if not path_of(name).exists():
        return fetch(name)
    try:
        return Dataset.load(path_of(name))
    except UserError as error:
        raise UserError(f"{name}: {error}. Run `lm-eval-icelandic data fetch {name} --force`.") from None


def download_files(name: str) -> None:
    """The quick half of a fetch that goes on to scrape. The files are kept for it."""
    with _working_on(name, by_hand=False):
        _downloaded(name)


def fetch(name: str, downloaded: Path | None = None, force: bool = False) -> Dataset:
    """Prepare a dataset from its upstream, or from files downloaded by hand."""
    record = source(name)
    with _working_on(name, by_hand=bool(downloaded)):
        if path_of(name).exists() and not (force or downloaded):
            return Dataset.load(path_of(name))
        logger.warning("Preparing %s (%s). Licence: %s", name, record.title, record.licence)
        if downloaded:
            with tempfile.TemporaryDirectory() as scratch:
                dataset = _read(record, find_downloaded(record.files, downloaded, Path(scratch)))
        else:
            copies = _downloaded(name)
            try:
                dataset = _read(record, copies)
            except UserError:
                # Kept, a bad download would make every later attempt fail in the same way.
                shutil.rmtree(downloads_of(name), ignore_errors=True)
                raise
        dataset.save(path_of(name))
        if dataset.note:
            logger.warning("%s: %s.", name, dataset.note)
        shutil.rmtree(downloads_of(name), ignore_errors=True)
        return dataset


@contextmanager
def _working_on(name: str, by_hand: bool) -> Iterator[None]:
    """Let one process at a time do the work, and explain any failure of it."""
    from filelock import FileLock, Timeout

    lock = FileLock(downloads_of(name).with_suffix(".lock"))
    try:
        if not by_hand:
            require_online()
        downloads_of(name).parent.mkdir(parents=True, exist_ok=True)
        try:
            held = lock.acquire(blocking=False)
        except Timeout:
            logger.warning("Waiting for another process, which is preparing %s.", name)
            held = lock.acquire()
        with held:
            yield
    # The network, the disk and the files' content each fail in many ways, through several libraries.
    except Exception as error:
        raise UserError(f"{name}: {cause_of(error)}.{_way_out(source(name), error, by_hand)}") from None


def _downloaded(name: str) -> dict[str, Copy]:
    return {role: download(file, downloads_of(name)) for role, file in source(name).files.items()}


def _read(record: Source, copies: dict[str, Copy]) -> Dataset:
    try:
        return judged(
            record, record.read(**{role: copy.path for role, copy in copies.items()}), copies.values()
        )
    except Exception as error:
        if isinstance(error, UserError) or is_disk_error(error):
            raise
        raise UserError(f"its files are not laid out as expected ({cause_of(error)})") from None


def _way_out(record: Source, error: Exception, by_hand: bool) -> str:
    if isinstance(error, ScrapeError):
        return ""
    if is_disk_error(error):
        return f" Make {folder()} writable and free some space there, or set {VARIABLE} to another folder."
    addresses = "".join(
        f"\n    {address}" for address in dict.fromkeys(f.address for f in record.files.values())
    )
    return f" Its files are:{addresses}" + ("" if by_hand else f"\n\n{_OTHER_WAYS}")
