"""The harness's side of the engine: requests in, answers out, exactly as `hf` gives them."""

from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from lm_eval.models.utils import handle_stop_sequences, normalize_gen_kwargs, postprocess_generated_text
from lm_eval.models.utils_hf import stop_sequences_criteria
from tqdm import tqdm

from lm_eval_icelandic.errors import BadArgument, logger
from lm_eval_icelandic.overrides import replaced

from .budget import Budget, within_memory
from .decoding import Prompt, generate
from .encoding import SplicingEncoder, can_splice
from .forward import packed_forward
from .processes import share_out_items
from .scoring import Continuation, score
from .support import misleads_logits_cache, model_obstacle, settings_obstacle

# By default, keep as many keys and values as `hf` would at `batch_size`, but count it as at least this.
MIN_BATCH_SIZE = 8
# Enough rows for the matrix products to run at full speed.
PACK_TOKENS = 1024


@contextmanager
def evaluating(model: Any) -> Iterator[None]:
    """Turn dropout off, and afterwards leave a model that is being trained as it was."""
    modes = {module: module.training for module in model.modules()} if hasattr(model, "modules") else {}
    for module in modes:
        module.training = False
    try:
        yield
    finally:
        for module, training in modes.items():
            module.training = training


class FastHFLM(HFLM):
    """`hf`, computing each distinct token once.

    It takes every argument of `hf`, and two more:

    Args:
        pack_tokens: The most tokens in one pass through the model.
        cache_tokens: The most tokens whose keys and values are kept while generating.
    """

    def __init__(
        self,
        pretrained: Any,
        *args: Any,
        pack_tokens: int | None = None,
        cache_tokens: int | None = None,
        **kwargs: Any,
    ) -> None:
        for name, value in {"pack_tokens": pack_tokens, "cache_tokens": cache_tokens}.items():
            if value is not None and not (isinstance(value, int) and value > 0):
                raise BadArgument(f"{name} must be a positive whole number, not {value!r}.")
        with evaluating(pretrained):
            super().__init__(pretrained, *args, **kwargs)
        self.pack_tokens = pack_tokens or PACK_TOKENS
        self.cache_tokens = cache_tokens
        self._logged: set[str] = set()
        self._encoder: SplicingEncoder | None = None
        share_out_items(self)

    def tok_encode(self, string: str, *args: Any, **kwargs: Any) -> list[int]:
        if self._encoder and not args and not kwargs:
            return self._encoder(string)
        return super().tok_encode(string, *args, **kwargs)

    def loglikelihood(self, requests: list[Instance], disable_tqdm: bool = False) -> list[tuple[float, bool]]:
        encode = super().tok_encode
        encoder = SplicingEncoder(encode, partial(encode, add_special_tokens=False))
        with replaced(self, _encoder=encoder if can_splice(self.tokenizer) else None):
            return super().loglikelihood(requests, disable_tqdm=disable_tqdm)

    def _loglikelihood_tokens(
        self, requests: list, disable_tqdm: bool = False, override_bs: int | None = None
    ) -> list[tuple[float, bool]]:
        if self._falls_back(model_obstacle(self.model)):
            cached = self.logits_cache and not misleads_logits_cache(requests)
            with evaluating(self.model), replaced(self, logits_cache=cached):
                return super()._loglikelihood_tokens(requests, disable_tqdm, override_bs)

        jobs = {key: self._continuation(*request[1:]) for key, request in enumerate(requests)}
        work = partial(score, dtype=self.softmax_dtype or torch.float32)
        results = {}

        def finish(key: int, result: tuple[float, bool]) -> None:
            results[key] = result
            if requests[key][0] is not None:  # The windows of a rolling request are cached as their sum.
                self.cache_hook.add_partial("loglikelihood", requests[key][0], result)

        self._run(work, jobs, Budget(self.pack_tokens, 0), finish, "loglikelihood", disable_tqdm)
        return [results[key] for key in jobs]

    def generate_until(self, requests: list[Instance], disable_tqdm: bool = False) -> list[str]:
        obstacle = model_obstacle(self.model)
        settings, stock = {}, []
        for key, request in enumerate(requests):
            if self._falls_back(obstacle or settings_obstacle(wanted := self._settings(request.args[1]))):
                stock.append(key)
            else:
                settings[key] = wanted
        results = {}

        def finish(key: int, tokens: list[int]) -> None:
            results[key] = self._answer_text(tokens, settings[key]["until"])
            self.cache_hook.add_partial("generate_until", requests[key].args, results[key])

        if jobs := {key: self._prompt(requests[key].args[0], settings[key]) for key in settings}:
            longest = max(len(prompt.tokens) + prompt.max_new_tokens for prompt in jobs.values())
            batch_size = max(MIN_BATCH_SIZE, self.batch_size if isinstance(self.batch_size, int) else 0)
            budget = Budget(self.pack_tokens, self.cache_tokens or batch_size * longest)
            self._run(generate, jobs, budget, finish, "generate_until", disable_tqdm)
        if stock:
            with evaluating(self.model):
                answers = super().generate_until([requests[key] for key in stock], disable_tqdm)
            results.update(zip(stock, answers, strict=True))
        return [results[key] for key in range(len(requests))]

    def _run(
        self, work: Callable, jobs: dict, budget: Budget, finish: Callable, kind: str, disable_tqdm: bool
    ) -> None:
        """Do the jobs, and hand each result to `finish` as soon as it is known."""
        hidden = disable_tqdm or self.rank != 0
        with (
            evaluating(self.model),
            packed_forward(self.model, self.device, self.mixed_precision_dtype) as forward,
            # Results come in bursts, so only the overall rate gives a steady time left.
            tqdm(total=len(jobs), desc=f"Running {kind} requests", disable=hidden, smoothing=0) as progress,
        ):
            for key, result in within_memory(partial(work, forward), jobs, budget):
                finish(key, result)
                progress.update()

    def _falls_back(self, obstacle: str | None) -> bool:
        if obstacle:
            self._warn_once(f"hf-fast takes the stock path: {obstacle}.")
        return obstacle is not None

    def _warn_once(self, message: str) -> None:
        if message not in self._logged:
            self._logged.add(message)
            logger.warning(message)

    def _continuation(self, context: list[int], targets: list[int]) -> Continuation:
        if not context or not 0 < len(targets) <= self.max_length:
            raise BadArgument(f"A request needs a context, and from 1 to {self.max_length} tokens to score.")
        inputs = array("i", context + targets[:-1])
        if len(inputs) > self.max_length:
            self._warn_once(f"Requests longer than {self.max_length} tokens are cut from the left.")
        return Continuation(inputs[-self.max_length :], array("i", targets))

    def _settings(self, asked: dict[str, Any]) -> dict[str, Any]:
        """Return what `generate` would use: the model's own settings, under those of the request."""
        defaults = self.model.generation_config.to_diff_dict()
        defaults.pop("max_length", None)  # `hf` always overrides this one.
        settings = defaults | dict(normalize_gen_kwargs(asked, self.max_gen_toks))
        eos = self.tok_decode(self.eot_token_id, skip_special_tokens=False)
        return settings | {"until": handle_stop_sequences(settings["until"], eos=eos)}

    def _prompt(self, context: str, settings: dict[str, Any]) -> Prompt:
        room = self.max_length - settings["max_gen_toks"]
        if not 0 < room < self.max_length:
            raise BadArgument(f"max_gen_toks must be from 1 to {self.max_length - 1} for this model.")
        tokens, _ = self.tok_batch_encode([context], left_truncate_len=room, truncation=self.truncation)
        if not tokens.numel():
            raise BadArgument("A prompt to generate from must have at least one token.")
        end_tokens = settings.get("eos_token_id")
        end_tokens = end_tokens if isinstance(end_tokens, list) else [end_tokens]
        stops = stop_sequences_criteria(self.tokenizer, settings["until"], 0, 1)

        def is_complete(answer: list[int]) -> bool:
            for stop in stops:  # They remember a match, and an answer may be started again.
                stop.done_tracker = [False]
            ids = torch.tensor([answer])
            return answer[-1] in end_tokens or any(stop(ids, None) for stop in stops)

        return Prompt(
            array("i", tokens[0].tolist()),
            # In `hf` too, a limit in the model's own settings wins over the request's.
            max_new_tokens=settings.get("max_new_tokens") or settings["max_gen_toks"],
            repetition_penalty=float(settings.get("repetition_penalty") or 1),
            is_complete=is_complete,
        )

    def _answer_text(self, tokens: list[int], until: list[str]) -> str:
        think_end = self.think_end_token
        if not isinstance(think_end, int):
            return postprocess_generated_text(self.tok_decode(tokens), until, think_end)
        if think_end in tokens:
            tokens = tokens[len(tokens) - tokens[::-1].index(think_end) :]
        return postprocess_generated_text(self.tok_decode(tokens).lstrip(), until, None)
