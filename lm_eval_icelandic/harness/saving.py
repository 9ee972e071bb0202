"""The harness only logs a failure to save its results, and exits as if all were well."""

import sys
import tempfile
from pathlib import Path
from typing import Any

from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.harness.session import Session
from lm_eval_icelandic.overrides import replaced


def guard(tracker: Any, session: Session) -> None:
    """Refuse an --output_path that cannot be written, and fail the command if saving fails all the same."""
    if not getattr(tracker, "output_path", None):
        return
    path = Path(tracker.output_path)
    folder = path.parent if path.suffix == ".json" else path
    try:
        # Nothing is made yet, so that a run which fails leaves no empty folder.
        nearest = next(
            one for one in (folder, *folder.absolute().parents) if one.exists() or one.is_symlink()
        )
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as file:
            file.write(b".")
    except OSError as error:
        raise UserError(f"--output_path {path} cannot be written: {error.strerror}. Name another.") from None

    log = sys.modules[type(tracker).__module__].__dict__.get("eval_logger")
    if log is None:
        return
    warn = log.warning

    def warning(message: str, *args: Any, **kwargs: Any) -> None:
        warn(message, *args, **kwargs)
        if message.startswith("Could not save"):
            session.failures.append(f"Not all results were saved in {path}: {sys.exc_info()[1]}")

    session.stack.enter_context(replaced(log, warning=warning))
