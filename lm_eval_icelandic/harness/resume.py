"""The harness's cache of answers: keep it to one model, and give an API one even if none was asked for."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from lm_eval.api.model import CacheHook, CachingLM

from lm_eval_icelandic.errors import UserError, logger
from lm_eval_icelandic.harness.backend import Backend
from lm_eval_icelandic.harness.content_filters import forget_blocked
from lm_eval_icelandic.rows import fingerprint

# Stored in users' files. Another way to fingerprint a model needs another key.
_OWNER = "lm-eval-icelandic: model"
_WEIGHTS_READ = 16


def answers_kept(lm: Any, backend: Backend) -> AbstractContextManager[Any]:
    """Gives the model to run."""
    if isinstance(lm, CachingLM):
        _claim(lm, backend)
        if backend.is_api:
            forget_blocked(lm.dbdict)
        return nullcontext(lm)
    return _temporary_cache(lm, backend) if backend.is_api else nullcontext(lm)


@contextmanager
def _temporary_cache(lm: Any, backend: Backend) -> Iterator[CachingLM]:
    """Without --use_cache, one failure of an API would lose all its answers."""
    prefix = Path(tempfile.mkdtemp(prefix="lm-eval-answers-")) / "answers"
    cached, saved = CachingLM(lm, f"{prefix}_rank{lm.rank}.db"), 0
    try:
        yield cached
    except BaseException as error:
        forget_blocked(cached.dbdict)
        if saved := len(cached.dbdict):
            _claim(cached, backend)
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


def _claim(cached: CachingLM, backend: Backend) -> None:
    """The cache is keyed by the request alone, so it would give one model the scores of another."""
    model = fingerprint((backend.is_hf and _weights(backend.lm.model)) or _names(backend.lm))
    if cached.dbdict.setdefault(_OWNER, model) != model:
        backend.lm.set_cache_hook(CacheHook(None))
        raise UserError(
            f"{cached.cache_db} holds the answers of another model, checkpoint or dtype. Give --use_cache "
            "a new path."
        )


def _weights(model: Any) -> list[Any]:
    """A few values of each tensor. Unlike a path, they change with training and not with a move."""
    return [
        [str(tensor.dtype), tensor.flatten()[:: 1 + tensor.numel() // _WEIGHTS_READ].tolist()]
        for tensor in getattr(model, "parameters", list)()
        # Quantized, sharded and offloaded tensors cannot be read in this way.
        if type(tensor).__name__ == "Parameter" and not tensor.is_meta
    ]


def _names(lm: Any) -> list[Any]:
    """What an API, vLLM or SGLang calls its model."""
    given = vars(lm) | (lm.model_args if isinstance(vars(lm).get("model_args"), dict) else {})
    names = map(given.get, ("model", "model_path", "pretrained", "revision", "lora_local_path"))
    return [name for name in names if isinstance(name, str)]
