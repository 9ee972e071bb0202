"""Attention over a prefix tree.

A pack is a list of runs, laid end to end in depth-first order. The rows that may see a node (its own
and its descendants') are then adjacent, so they attend to the one copy of its keys together. A row's
results from the nodes on its path are merged by their softmax denominators, which is exact.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor

from .tree import Node, Run

# Rows to a kernel call. More run the kernel faster, but on a row's own text they waste work on future keys.
BLOCK_ROWS = 512
OWN_BLOCK_ROWS = 128
# A generated answer's keys and values grow by this many positions at a time.
GROWTH = 32


@dataclass
class Block:
    """Some rows of the pack, and the keys of one node that they attend to."""

    node: Node
    rows: slice
    keys: slice
    mask: Tensor | None


class Pack:
    """The tokens of one pass through the model."""

    def __init__(self, runs: list[Run]) -> None:
        self.runs = runs
        self.first_rows = list(accumulate((len(run.tokens) for run in runs), initial=0))
        self.tokens = [token for run in runs for token in run.tokens]
        self.positions = [position for run in runs for position in range(run.start, run.end)]
        self._blocks: dict[tuple, list[Block]] = {}

    def attend(
        self,
        layer: int,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        scale: float | None,
        window: int | None,
        softcap: float | None,
        asking: Sequence[int],
    ) -> Tensor:
        """Take [1, heads, rows, width] tensors, and return [1, rows, heads, width].

        There are keys and values for every row of the pack, and queries for the rows in `asking`.
        """
        self._store(layer, torch.cat([key.to(value.dtype), value]))
        _, heads, rows, width = query.shape
        key_heads = key.shape[1]
        group = heads // key_heads
        # Query heads that share a key head become extra rows, so that its keys are read once.
        query = query.to(value.dtype).unflatten(1, (key_heads, group)).transpose(2, 3).flatten(2, 3)

        layout = (window, group, query.dtype, query.device)
        if (rows, layout) not in self._blocks:
            self._blocks[rows, layout] = list(self._plan(asking, *layout))

        output = torch.zeros_like(query, dtype=torch.float32)
        log_total = output.new_full(query.shape[:-1], -torch.inf)
        for block in self._blocks[rows, layout]:
            keys, values = block.node.keys_and_values[layer][:, :, block.keys].chunk(2)
            part, log_part = _attend(query[:, :, block.rows], keys, values, block.mask, scale, softcap)
            if block.node.is_leaf:  # Its rows have no earlier result to merge with.
                output[:, :, block.rows], log_total[:, :, block.rows] = part, log_part
            else:
                log_so_far = log_total[:, :, block.rows]
                output[:, :, block.rows].lerp_(part.float(), (log_part - log_so_far).sigmoid_()[..., None])
                torch.logaddexp(log_so_far, log_part, out=log_so_far)
        output = output.to(value.dtype).unflatten(2, (rows, group))
        return output.transpose(1, 2).reshape(1, rows, heads, width)

    def _store(self, layer: int, keys_and_values: Tensor) -> None:
        """Write each run's keys and values to its node, over those of any rejected draft."""
        _, heads, _, width = keys_and_values.shape
        parts = keys_and_values.split([len(run.tokens) for run in self.runs], dim=2)
        for run, part in zip(self.runs, parts, strict=True):
            node = run.node
            start, end = run.start - node.start, run.end - node.start
            stored = node.keys_and_values.get(layer)
            if stored is None:
                stored = part.new_empty(2, heads, node.end - node.start, width)
            elif end > stored.shape[2]:
                spare = part.new_empty(2, heads, end - stored.shape[2] + GROWTH, width)
                stored = torch.cat([stored, spare], dim=2)
            stored[:, :, start:end] = part
            node.keys_and_values[layer] = stored

    def _plan(
        self, asking: Sequence[int], window: int | None, group: int, dtype: torch.dtype, device: torch.device
    ) -> Iterator[Block]:
        """Yield the blocks that cover the asking rows, each node's after those of its descendants."""
        viewers: dict[Node, range] = {}
        for run, row in zip(self.runs, self.first_rows, strict=False):
            for node in run.node.lineage():
                viewers[node] = range(viewers[node].start if node in viewers else row, row + len(run.tokens))
        ends = {run.node: run.end for run in self.runs}

        for node in sorted(viewers, key=lambda node: -node.start):
            queries = range(bisect_left(asking, viewers[node].start), bisect_left(asking, viewers[node].stop))
            size = OWN_BLOCK_ROWS if node.is_leaf else BLOCK_ROWS
            for first in queries[::size]:
                stop = min(first + size, queries.stop)
                positions = [self.positions[row] for row in asking[first:stop]]
                oldest = max(node.start, min(positions) - window + 1) if window else node.start
                keys = range(oldest, min(ends.get(node, node.end), max(positions) + 1))
                if keys:
                    mask = _mask(positions, keys, window, dtype, device)
                    yield Block(
                        node,
                        rows=slice(first * group, stop * group),
                        keys=slice(keys.start - node.start, keys.stop - node.start),
                        mask=None if mask is None else mask.repeat_interleave(group, dim=0),
                    )


def _mask(
    positions: list[int], keys: range, window: int | None, dtype: torch.dtype, device: torch.device
) -> Tensor | None:
    """Return what to add to the scores to hide future and forgotten keys, or None if there are none."""
    if keys[-1] <= min(positions) and not (window and max(positions) - keys[0] >= window):
        return None
    ages = torch.tensor(positions, device=device)[:, None] - torch.arange(
        keys.start, keys.stop, device=device
    )
    hidden = (ages < 0) | (ages >= window) if window else ages < 0
    # Not minus infinity: a row that sees none of these keys must get a weight of 0, not NaN.
    return torch.zeros_like(hidden, dtype=dtype).masked_fill_(hidden, torch.finfo(dtype).min)


def _attend(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, scale: float | None, softcap: float | None
) -> tuple[Tensor, Tensor]:
    """Return the attention's output, and the logarithm of each row's softmax denominator."""
    if query.is_cpu and softcap is None:
        # The kernel behind scaled_dot_product_attention, which does not pass the denominator on.
        return torch._scaled_dot_product_flash_attention_for_cpu(
            query, key, value, attn_mask=mask, scale=scale
        )
    scores = (query.float() @ key.float().mT).float() * (scale or query.shape[-1] ** -0.5)
    if softcap is not None:
        scores = (scores / softcap).tanh() * softcap
    if mask is not None:
        scores += mask
    return scores.softmax(dim=-1).to(value.dtype) @ value, scores.logsumexp(dim=-1)
