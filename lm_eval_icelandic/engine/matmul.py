"""Faster products for a model's linear layers on the CPU, at the same precision.

With few rows, as in decoding, the 32-bit product is faster with the weights on the left. And on a CPU
without 16-bit arithmetic, torch's 16-bit product is several times slower than widening the weights a
slice at a time; both add up in 32 bits and round once.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from lm_eval_icelandic.overrides import replaced

FEW_ROWS = range(2, 160)
# With fewer rows, widening the weights costs more than it saves.
MIN_ROWS_TO_WIDEN = 4
# Widen about this many weights at a time, so that the copy stays in the CPU's cache.
SLICE_WEIGHTS = 2**21

Linear = Callable[[Tensor, Tensor, Tensor | None], Tensor]


def _linear(rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    if len(rows) not in FEW_ROWS or not weight.is_contiguous():
        return nn.functional.linear(rows, weight, bias)
    output = (weight @ rows.T).T.contiguous()
    return output if bias is None else output.add_(bias)


def _widened_linear(rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    if len(rows) < MIN_ROWS_TO_WIDEN:
        return nn.functional.linear(rows, weight, bias)
    wide, step = rows.float(), SLICE_WEIGHTS // weight.shape[1]
    if len(weight) <= step:
        return _linear(wide, weight.float(), None if bias is None else bias.float())
    output = wide.new_empty(len(rows), len(weight))
    for start in range(0, len(weight), step):
        part = slice(start, start + step)
        output[:, part] = _linear(wide, weight[part].float(), None if bias is None else bias[part].float())
    return output


def _better_linear(weight: Tensor) -> Linear | None:
    if not weight.is_cpu or not torch.backends.mkl.is_available():
        return None
    if weight.dtype == torch.float32:
        return _linear
    if weight.dtype == torch.bfloat16 and not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        return _widened_linear
    if weight.dtype == torch.float16 and not torch.ops.mkldnn._is_mkldnn_fp16_supported():
        return _widened_linear
    return None


def _forward(linear: Linear, layer: Any, gives_logits: bool, inputs: Tensor) -> Tensor:
    weight = layer.weight.T if isinstance(layer, Conv1D) else layer.weight
    output = linear(inputs.flatten(0, -2), weight, layer.bias).view(*inputs.shape[:-1], len(weight))
    # Logits feed no other layer, and rounding them can be the largest error of all.
    return output.to(weight.dtype) if linear is _widened_linear and not gives_logits else output


@contextmanager
def fast_matmuls(model: Any) -> Iterator[None]:
    """Use the faster products in the model's plain linear layers, until the block ends."""
    head = model.get_output_embeddings()
    with ExitStack() as stack:
        for layer in model.modules():
            # A layer with a `forward` of its own has been hooked by another library, such as accelerate.
            is_plain = type(layer) in (nn.Linear, Conv1D) and "forward" not in vars(layer)
            if is_plain and (linear := _better_linear(layer.weight)):
                stack.enter_context(replaced(layer, forward=partial(_forward, linear, layer, layer is head)))
        yield
