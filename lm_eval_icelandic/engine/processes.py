"""Share a run among several processes. `hf` is given this too when it runs our tasks."""

from typing import Any

from torch import distributed


def share_out_items(lm: Any) -> None:
    """`hf` shares out items only on a machine with several GPUs, and numbers its processes per machine."""
    if accelerator := getattr(lm, "accelerator", None):
        lm._rank, lm._world_size = accelerator.process_index, accelerator.num_processes
        if distributed.is_initialized() and "gloo" in distributed.get_backend():
            lm.gather_object = _gather_and_close


def _gather_and_close(obj: Any, dst: int = 0) -> list[Any] | None:
    """Gather over a group of our own, whose threads have ended when this returns.

    Gloo's threads free what they sent. One that does so while Python exits aborts the process, and the
    launcher then kills the others before the results are saved. Destroying the default group does not
    end its threads, because torch's own modules keep it alive.
    """
    gathered = [None] * distributed.get_world_size() if distributed.get_rank() == dst else None
    # Making a group would wait for a dead process, and give up on a slow one after half an hour.
    distributed.barrier()
    group = distributed.new_group(backend="gloo")
    try:
        distributed.gather_object(obj, gathered, dst=dst, group=group)
    finally:
        distributed.destroy_process_group(group)
    return gathered
