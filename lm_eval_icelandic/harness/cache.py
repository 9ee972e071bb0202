"""The harness's cache of answers: keep it to one model, and give an API one even if none was asked for."""

import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from lm_eval.api.model import CacheHook, CachingLM, hash_args

from lm_eval_icelandic.errors import UserError, logger
from lm_eval_icelandic.harness.backends import identity
from lm_eval_icelandic.harness.backends.base import Backend
from lm_eval_icelandic.harness.backends.hf import HfBackend
from lm_eval_icelandic.responses import BLOCKED, Response

# These keys are stored in users' files. The first is all that tells a model in a cache of release 0.2 or 0.3.
_MARK = "lm-eval-icelandic: model"
_FINGERPRINTS = "lm-eval-icelandic: fingerprints"
_SERVER = "lm-eval-icelandic: server"
_DETAILS = "lm-eval-icelandic: details of "
_OURS = "lm-eval-icelandic: "


class Cache:
    """An answer is stored as the harness stores it, with its other fields under a key of their own."""

    def __init__(self, cached: CachingLM, backend: Backend) -> None:
        self._stored, self._backend = cached.dbdict, backend
        self._claim(cached)

    def get(self, method: str, arguments: Any) -> Response | None:
        key = self._key(method, arguments)
        value = self._stored.get(key)
        if value is None or (method == "generate_until" and arguments[1].get("do_sample")):
            return None
        if self._has_details(method) and (details := self._stored.get(_DETAILS + key)) is not None:
            known = details.keys() & Response.__dataclass_fields__.keys()
            return Response(value, **{name: details[name] for name in known})
        # With no details, nothing shows that an API's empty answer was not an outage.
        if self._backend.is_served and value in ("", BLOCKED):
            return None
        return self._backend.response(method, arguments, value)

    def put(self, method: str, arguments: Any, response: Response) -> None:
        if response.is_answer:
            key, details = self._key(method, arguments), asdict(response)
            value = details.pop("value")
            if self._has_details(method):
                self._stored[_DETAILS + key] = details
            self._stored[key] = value

    def _has_details(self, method: str) -> bool:
        return method == "generate_until" or self._backend.is_served

    def _key(self, method: str, arguments: Any) -> str:
        return hash_args(method, arguments) + self._backend.cache_salt

    def _claim(self, cached: CachingLM) -> None:
        """The keys hold the request alone, so one model would get the scores of another."""
        mark = identity.mark(self._backend.lm, isinstance(self._backend, HfBackend))
        server, now = self._backend.recall(self._stored.get(_SERVER, {})), self._backend.fingerprints()
        stored = self._stored.get(_FINGERPRINTS, {})
        # A release of transformers can add a setting, and a server that is down tells nothing.
        changed = sorted(name for name in now.keys() & stored.keys() if now[name] != stored[name])
        if self._stored.setdefault(_MARK, mark) != mark or changed:
            cached.lm.set_cache_hook(CacheHook(None))
            raise UserError(
                f"{cached.cache_db} holds the answers of another model: it differs in "
                f"{', '.join(changed[:5]) or 'its name, weights or dtype'}. Give --use_cache a new path."
            )
        self._stored.update({_FINGERPRINTS: stored | now, _SERVER: server})


@contextmanager
def temporary(lm: Any) -> Iterator[CachingLM]:
    """Without --use_cache, one failure of an API would lose all its answers."""
    prefix = Path(tempfile.mkdtemp(prefix="lm-eval-answers-")) / "answers"
    cached, saved = CachingLM(lm, f"{prefix}_rank{lm.rank}.db"), 0
    try:
        with _sigterm_as_interrupt():
            yield cached
    except BaseException as error:
        if saved := sum(not key.startswith(_OURS) for key in cached.dbdict):
            way_on = f"{saved} answers are saved. To go on, add: --use_cache {prefix}"
            if isinstance(error, Exception):
                foreign = f"{type(error).__name__}: {error} (LMEVAL_LOG_LEVEL=DEBUG shows the traceback)"
                told = error if isinstance(error, UserError) else foreign
                raise UserError(f"{told}\n\n{way_on}") from error
            if isinstance(error, KeyboardInterrupt):
                raise KeyboardInterrupt(way_on) from None
            logger.error(way_on)
        raise
    finally:
        lm.set_cache_hook(CacheHook(None))
        cached.dbdict.close()
        if not saved:
            shutil.rmtree(prefix.parent)


@contextmanager
def _sigterm_as_interrupt() -> Iterator[None]:
    """A scheduler's signal would end the process with no word of where the answers are."""
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGTERM):
        yield
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
