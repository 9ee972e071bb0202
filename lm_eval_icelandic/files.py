"""Write a file whole, and refuse one that is too large to be the right one."""

import errno
import os
from pathlib import Path

from lm_eval_icelandic.errors import UserError

_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOTDIR)


def is_disk_error(error: BaseException) -> bool:
    return getattr(error, "errno", None) in _DISK_ERRORS


def write_atomically(path: Path, text: str) -> None:
    """Leave the whole file or no file, whenever the process dies or the disk fills up."""
    unfinished = path.with_name(f".{path.name}.unfinished")
    try:
        with unfinished.open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def check_size(path: Path, megabytes: int, what: str) -> None:
    if path.stat().st_size > megabytes * 10**6:
        raise UserError(f"{path} is larger than {megabytes} MB, the limit for {what}. Is it the right file?")
