"""Fingerprints that tell one model from another. Caches and results store them, so none may change."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import xxhash

from lm_eval_icelandic.rows import fingerprint

PROBE = "Þórður á 12 ær.\n\nŞəki Azərbaycandadır."
_MODEL_FILES = ("*.safetensors", "*model*.bin", "*.gguf", "*.onnx", "config.json", "adapter_config.json")
_FOLDERS = ("model", "model_path", "pretrained", "lora_local_path")
_SETTINGS = (
    *("dtype", "quantization", "kv_cache_dtype", "mixed_precision_dtype", "softmax_dtype"),
    *("hf_overrides", "json_model_override_args", "rope_scaling", "think_end_token"),
)
# These change with a move, a new release of transformers or a training loop, and no answer does.
_INCIDENTAL = {
    *("_name_or_path", "_commit_hash", "transformers_version", "architectures", "auto_map"),
    *("use_cache", "dtype", "torch_dtype"),
}
_WEIGHTS_MARKED = 16
_FILE_BLOCK = 2**24


def _arguments(lm: Any) -> dict[str, Any]:
    """vLLM and SGLang keep their arguments in a dictionary, and the others as attributes."""
    return vars(lm) | (lm.model_args if isinstance(vars(lm).get("model_args"), dict) else {})


def of_settings(lm: Any, more: dict[str, Any]) -> dict[str, str]:
    given = _arguments(lm)
    settings = {name: given.get(name) for name in _SETTINGS} | more
    return {name: fingerprint(repr(value)) for name, value in settings.items()}


def of_files(lm: Any) -> dict[str, str]:
    """For weights that are in another process or format: their files, or else their commit on the Hub."""
    given, digest = _arguments(lm), xxhash.xxh3_64()
    paths = [*map(given.get, _FOLDERS), getattr(given.get("lora_request"), "lora_path", None)]
    folders = [Path(path) for path in paths if isinstance(path, str)]
    files = [file for folder in folders for pattern in _MODEL_FILES for file in sorted(folder.glob(pattern))]
    for path in [*files, *filter(Path.is_file, folders)]:
        with path.open("rb") as file:
            while block := file.read(_FILE_BLOCK):
                digest.update(block)
    commit = getattr(given.get("_config"), "_commit_hash", None)
    has_files = digest.digest() != xxhash.xxh3_64().digest()
    return ({"files": digest.hexdigest()} if has_files else {}) | ({"commit": commit} if commit else {})


def of_module(lm: Any) -> dict[str, str]:
    """Every byte of a loaded model. Unlike a path, they change with training and not with a move."""
    import torch

    digest, whole = xxhash.xxh3_64(), True
    for tensor in _tensors(lm.model):
        # Offloaded, sharded and some quantized tensors have no plain bytes here.
        if type(tensor.data) is torch.Tensor and not tensor.is_meta:
            digest.update(tensor.data.reshape(-1).view(torch.uint8).cpu().numpy().data)
        else:
            whole = False
    adapters = {
        f"adapter's {name}": value
        for adapter in getattr(lm.model, "peft_config", {}).values()
        for name, value in vars(adapter).items()
        if name in ("lora_alpha", "use_rslora", "alpha_pattern")
    }
    if adapters:
        layers = lm.model.modules()
        adapters["adapter's use"] = any(getattr(layer, "_disable_adapters", False) for layer in layers)
    settings = _lasting(lm.model.config.to_diff_dict()) | adapters
    configuration = {name: fingerprint(repr(value)) for name, value in settings.items()}
    return configuration | {"weights": digest.hexdigest()} | ({} if whole else of_files(lm))


def mark(lm: Any, is_hf: bool) -> str:
    """All that a cache of release 0.2 or 0.3 knows: a few values of each tensor, or the model's names."""
    values: list[Any] = [
        [str(tensor.dtype), tensor.flatten()[:: 1 + tensor.numel() // _WEIGHTS_MARKED].tolist()]
        for tensor in (getattr(lm.model, "parameters", list)() if is_hf else [])
        # Quantized, sharded and offloaded tensors cannot be read in this way.
        if type(tensor).__name__ == "Parameter" and not tensor.is_meta
    ]
    names = map(_arguments(lm).get, ("model", "model_path", "pretrained", "revision", "lora_local_path"))
    return fingerprint(values or [name for name in names if isinstance(name, str)])


def _tensors(model: Any) -> Iterator[Any]:
    """Those of `state_dict`, which would gather a sharded model in one process."""
    yield from model.parameters()
    for module in model.modules():
        computed = module._non_persistent_buffers_set
        yield from (buffer for name, buffer in module.named_buffers(recurse=False) if name not in computed)


def _lasting(config: dict[Any, Any], within: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in config.items():
        if name not in _INCIDENTAL:
            nested = isinstance(value, dict) and str(name).endswith("_config")
            flat |= _lasting(value, f"{within}{name}.") if nested else {f"{within}{name}": _sorted(value)}
    return flat


def _sorted(value: Any) -> Any:
    return (
        sorted((str(name), _sorted(one)) for name, one in value.items()) if isinstance(value, dict) else value
    )
