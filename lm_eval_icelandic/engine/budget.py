"""How many tokens the engine may hold, and what it does when memory runs out all the same."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from accelerate.utils.memory import clear_device_cache, should_reduce_batch_size

from lm_eval_icelandic.errors import logger

Job = TypeVar("Job")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Budget:
    pack_tokens: int  # in one pass through the model
    cache_tokens: int  # whose keys and values are kept for unfinished answers


def within_memory(
    work: Callable[[dict[int, Job], Budget], Iterator[tuple[int, Result]]],
    jobs: dict[int, Job],
    budget: Budget,
) -> Iterator[tuple[int, Result]]:
    """Yield the results of `work`. When memory runs out, halve the budget and do the unfinished jobs."""
    unfinished = dict(jobs)
    while unfinished:
        try:
            for key, result in work(dict(unfinished), budget):
                del unfinished[key]
                yield key, result
            return
        except (MemoryError, RuntimeError) as error:
            if budget.pack_tokens == 1 or not (
                isinstance(error, MemoryError) or should_reduce_batch_size(error)
            ):
                raise
        # Only here has the traceback let go of the failed pass's tensors.
        clear_device_cache(garbage_collection=True)
        budget = Budget(budget.pack_tokens // 2, budget.cache_tokens // 2)
        logger.warning("hf-fast ran out of memory, and goes on with packs of %d tokens.", budget.pack_tokens)
