"""`hf`, `hf-fast`, and the harness's other subclasses of HFLM."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property, partial
from itertools import groupby
from typing import Any

from lm_eval_icelandic.answers.thinking import MARKS, closing_mark, has_ended_thought
from lm_eval_icelandic.harness.backends import identity
from lm_eval_icelandic.harness.backends.base import Backend
from lm_eval_icelandic.overrides import replaced

# The endings of those settings of a model that say nothing of which token to choose, or of how many.
_HARMLESS = ("_token_id", "use_cache", "cache_implementation", "_from_model_config", "transformers_version")


class HfBackend(Backend):
    _last_decoded: tuple[Sequence[int], str] = ((), "")

    @cached_property
    def weights(self) -> dict[str, str]:
        return (
            identity.of_module(self.lm) if hasattr(self.lm.model, "modules") else identity.of_files(self.lm)
        )

    def end_tokens(self) -> set[str]:
        return {self.tokenizer.decode(token) for token in self._end_ids}

    def running(self) -> AbstractContextManager[Any]:
        # Imported here, so that a run on an API does not wait for torch.
        from lm_eval_icelandic.engine.processes import share_out_items

        share_out_items(self.lm)
        return nullcontext()

    @cached_property
    def _end_ids(self) -> set[int]:
        ids = getattr(getattr(self.lm.model, "generation_config", None), "eos_token_id", None)
        return {*(ids if isinstance(ids, list) else [ids]), self.lm.eot_token_id} - {None}

    @contextmanager
    def _adapted(self, requests: Sequence[Any]) -> Iterator[None]:
        # A model's generation_config.json can hold a penalty or a limit, which would win over the task's.
        config = getattr(self.lm.model, "generation_config", None)
        own = [name for name in config.to_diff_dict() if not name.endswith(_HARMLESS)] if config else []
        settings = (request.args[1] for request in requests if isinstance(request.args[1], dict))
        stops = {stop for one in settings for stop in one["until"]}
        adapted = {"tok_decode": self._decoder(stops)}
        if self.has_encoder:
            adapted["_model_generate"] = partial(_generate_within_limit, self.lm._model_generate)
        with replaced(config, **dict.fromkeys(own)), replaced(self.lm, **adapted):
            yield

    def _decoder(self, stops: set[str]) -> Any:
        """Special tokens are dropped from an answer, but not those that mark a thought or its end."""
        stock = self.lm.tok_decode
        marks = {*MARKS, *MARKS.values(), *stops, self.tokenizer.eos_token or ""}
        kept = {
            token
            for mark in marks
            for token in self.lm.tok_encode(mark, add_special_tokens=False)
            if not stock([token]) and (text := stock([token], skip_special_tokens=False)) and text in mark
        }
        # Some models' marks have a suffix of their own.
        added = getattr(self.tokenizer, "added_tokens_decoder", {}).items()
        kept |= {token for token, text in added if closing_mark(str(text)) or has_ended_thought(str(text))}

        def tok_decode(tokens: Any, skip_special_tokens: bool = True) -> str:
            if not skip_special_tokens:
                return stock(tokens, skip_special_tokens=False)
            # An encoder-decoder's answer begins with a start token, which may be its end token too.
            tokens = tokens[1:] if self.has_encoder else tokens
            runs = groupby(tokens, kept.__contains__)
            text = "".join(stock(list(run), skip_special_tokens=not is_kept) for is_kept, run in runs)
            self._last_decoded = tokens, text
            return text

        return tok_decode

    def _ending(self, settings: dict[str, Any]) -> dict[str, Any]:
        tokens, text = self._last_decoded
        ended = not self._end_ids.isdisjoint(tokens) or any(stop in text for stop in settings["until"])
        return {} if ended or len(tokens) < settings["max_gen_toks"] else self._cut_off(text)


def _generate_within_limit(generate: Any, context: Any, max_length: int, **options: Any) -> Any:
    """The harness adds the prompt's length to the limit, though a decoder starts from one token."""
    return generate(context=context, max_length=max_length - context.shape[1] + 1, **options)
