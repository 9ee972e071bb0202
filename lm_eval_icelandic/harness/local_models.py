"""Mend how `hf` and `hf-fast` generate for our tasks."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any

from lm_eval_icelandic.answers.thinking import MARKS
from lm_eval_icelandic.overrides import replaced

# The endings of those settings of a model that say nothing of which token to choose, or of how many.
_HARMLESS = ("_token_id", "use_cache", "cache_implementation", "_from_model_config", "transformers_version")


@contextmanager
def mended(lm: Any) -> Iterator[None]:
    with _own_settings_off(lm.model), _thinking_marks_kept(lm):
        yield


@contextmanager
def _own_settings_off(model: Any) -> Iterator[None]:
    """A model's generation_config.json can hold a penalty or a limit, which would win over the task's."""
    config = getattr(model, "generation_config", None)
    names = [name for name in config.to_diff_dict() if not name.endswith(_HARMLESS)] if config else []
    with replaced(config, **dict.fromkeys(names)):
        yield


@contextmanager
def _thinking_marks_kept(lm: Any) -> Iterator[None]:
    """Special tokens are dropped from an answer, and without its marks a thought would be graded."""
    stock = lm.tok_decode
    kept = {
        token
        for mark in (*MARKS, *MARKS.values())
        for token in lm.tok_encode(mark, add_special_tokens=False)
        if not stock([token]) and (text := stock([token], skip_special_tokens=False)) and text in mark
    }

    def tok_decode(tokens: Any, skip_special_tokens: bool = True) -> str:
        if not skip_special_tokens:
            return stock(tokens, skip_special_tokens=False)
        runs = groupby(tokens, kept.__contains__)
        return "".join(stock(list(run), skip_special_tokens=not is_kept) for is_kept, run in runs)

    with replaced(lm, **({"tok_decode": tok_decode} if kept else {})):
        yield
