"""Send a pack through a transformers model. Only the attention is ours; the layers are the model's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import AttentionInterface

from .attention import Pack
from .matmul import fast_matmuls

# Takes a pack and the rows whose logits are wanted, in order. Returns [len(rows), vocabulary].
Forward = Callable[[Pack, list[int]], Tensor]

_ATTENTION = "prefix_tree"


class _Pass(NamedTuple):
    pack: Pack
    wanted: list[int]  # the rows whose logits are read
    last_layer: int


_current: ContextVar[_Pass] = ContextVar("pass")


def _tree_attention(
    module: Any, query: Tensor, key: Tensor, value: Tensor, attention_mask: Any, **options: Any
) -> tuple[Tensor, None]:
    pack, wanted, last_layer = _current.get()
    settings = options.get("scaling"), options.get("sliding_window"), options.get("softcap")
    if module.layer_idx != last_layer:
        return pack.attend(module.layer_idx, query, key, value, *settings, range(len(pack.tokens))), None
    # Nothing reads the last layer's output in the other rows. Only their keys and values are needed.
    return _spread(pack.attend(last_layer, query[:, :, wanted], key, value, *settings, wanted)), None


AttentionInterface.register(_ATTENTION, _tree_attention)


def _spread(wanted_rows: Tensor) -> Tensor:
    """Put the wanted rows back in their places in the pack, among rows of zeros."""
    pack, wanted, _ = _current.get()
    output = wanted_rows.new_zeros(1, len(pack.tokens), *wanted_rows.shape[2:])
    output[:, wanted] = wanted_rows[:, : len(wanted)]
    return output


def last_mlp(model: Any) -> Any:
    return [module for name, module in model.get_decoder().named_modules() if name.endswith(".mlp")][-1]


@contextmanager
def _on_wanted_rows(mlp: Any) -> Iterator[None]:
    with (
        # Some layers cannot take no rows at all.
        mlp.register_forward_pre_hook(
            lambda _, inputs: (inputs[0][:, _current.get().wanted or [0]], *inputs[1:])
        ),
        mlp.register_forward_hook(lambda _, __, output: _spread(output)),
    ):
        yield


@contextmanager
def packed_forward(model: Any, device: torch.device, autocast: torch.dtype | None) -> Iterator[Forward]:
    """Borrow `model` to run packs, and give it back as it was."""
    config = model.config.get_text_config()

    def forward(pack: Pack, rows: list[int]) -> Tensor:
        reset = _current.set(_Pass(pack, rows, config.num_hidden_layers - 1))
        try:
            with torch.autocast(device.type, dtype=autocast, enabled=autocast is not None):
                return model(
                    input_ids=torch.tensor([pack.tokens], device=device),
                    position_ids=torch.tensor([pack.positions], device=device),
                    logits_to_keep=torch.tensor(rows, dtype=torch.long),
                    use_cache=False,
                ).logits[0]
        finally:
            _current.reset(reset)

    stock_attention, config._attn_implementation = config._attn_implementation, _ATTENTION
    try:
        with torch.inference_mode(), fast_matmuls(model), _on_wanted_rows(last_mlp(model)):
            yield forward
    finally:
        config._attn_implementation = stock_attention
