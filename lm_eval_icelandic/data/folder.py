"""The data folder: one file for each dataset, prepared on first use."""

import errno
import os
import shutil
from pathlib import Path
from typing import Any

from lm_eval_icelandic.data.dataset import FULL, PARTIAL, Dataset
from lm_eval_icelandic.data.source import Found, Source, source
from lm_eval_icelandic.data.upstream import find_downloaded
from lm_eval_icelandic.errors import UserError, logger
from lm_eval_icelandic.rows import is_whole

VARIABLE = "LM_EVAL_ICELANDIC_DATA"
# Filters and merging take some rows, but not more than this leaves.
_LEAST_SHARE = 0.75
_OTHER_WAYS = (
    "Run `lm-eval-icelandic data fetch NAME` on a machine with a network, and copy its data folder here. "
    "Or download a dataset's files yourself, and run `lm-eval-icelandic data fetch NAME --from PATH`."
)
_ON = ("1", "ON", "YES", "TRUE")
_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOTDIR)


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


def offline_switch() -> str | None:
    switches = ("HF_HUB_OFFLINE", "HF_DATASETS_OFFLINE")
    return next((name for name in switches if os.environ.get(name, "").upper() in _ON), None)


def require_online() -> None:
    if switch := offline_switch():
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


def fetch(name: str, downloaded: Path | None = None, force: bool = False) -> Dataset:
    """Prepare a dataset from its upstream, or from files downloaded by hand. One process does the work."""
    from filelock import FileLock

    record, downloads = source(name), downloads_of(name)
    try:
        if not downloaded:
            require_online()
        downloads.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(downloads.with_suffix(".lock")):
            if path_of(name).exists() and not (force or downloaded):
                return Dataset.load(path_of(name))
            logger.warning("Preparing %s (%s). Licence: %s", name, record.title, record.licence)
            if downloaded:
                paths = find_downloaded(record.files, downloaded)
            else:
                paths = {role: file.download(downloads) for role, file in record.files.items()}
            dataset = _read(record, paths, downloads)
            dataset.save(path_of(name))
            if dataset.note:
                logger.warning("%s: %s.", name, dataset.note)
            shutil.rmtree(downloads, ignore_errors=True)
            return dataset
    # The network, the disk and the files' content each fail in many ways, through several libraries.
    except Exception as error:
        raise UserError(_explained(name, record, error, by_hand=bool(downloaded))) from None


def judged(record: Source, found: Found) -> Dataset:
    """Mark data whose size is not the upstream's, so that it never passes for the real thing."""
    if not found.splits["test"]:
        raise UserError(f"its {found.upstream_rows} rows leave none to score")
    if broken := sum(not is_whole(row) for rows in found.splits.values() for row in rows):
        raise UserError(f"{broken} of its rows lack a text, an option or an answer")
    least, most = record.upstream_rows
    if not least <= found.upstream_rows <= most:
        expected = f"{least:,}" if least == most else f"{least:,} to {most:,}"
        note = f"found {found.upstream_rows:,} rows where the upstream has {expected}"
        return Dataset(found.splits, PARTIAL, note, found.gone)
    if (scored := len(found.splits["test"])) < _LEAST_SHARE * record.sizes.test:
        note = f"only {scored:,} test rows are usable, of about {record.sizes.test:,}"
        return Dataset(found.splits, PARTIAL, note, found.gone)
    return Dataset(found.splits, FULL, f"{found.gone} texts are gone" if found.gone else "", found.gone)


def _read(record: Source, paths: dict[str, Path], downloads: Path) -> Dataset:
    try:
        return judged(record, record.read(**paths))
    except Exception as error:
        # Kept, a bad download would make every later attempt fail in the same way.
        shutil.rmtree(downloads, ignore_errors=True)
        if isinstance(error, UserError | OSError):
            raise
        raise UserError(f"its files are not laid out as expected ({error!r})") from None


def _explained(name: str, record: Source, error: Exception, by_hand: bool) -> str:
    # The Hub's client blames the connection for everything, and chains the real cause.
    cause = " ".join(str(error.__cause__ or error).split()).rstrip(".") or type(error).__name__
    if getattr(error, "errno", None) in _DISK_ERRORS:
        return (
            f"{name}: {cause}. Make {folder()} writable and free some space there, or set {VARIABLE} "
            "to another folder."
        )
    addresses = "".join(f"\n    {file.address}" for file in record.files.values())
    return f"{name}: {cause}. Its files are:{addresses}" + ("" if by_hand else f"\n\n{_OTHER_WAYS}")
