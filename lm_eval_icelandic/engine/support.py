"""Which models and generation settings the fast path computes exactly, and where the stock path errs."""

from typing import Any

# The tests compare each of these with the stock back end.
MODEL_TYPES = frozenset(
    {
        *("gemma", "gemma2", "gemma3", "gemma3_text"),
        *("gpt2", "gpt_neox", "granite", "llama", "mistral", "mixtral", "olmo2", "phi3"),
        *("qwen2", "qwen3", "qwen3_moe", "smollm3"),
    }
)
# The other kinds change with the length of the whole input, so a prefix has no single set of keys.
FIXED_ROPE_TYPES = frozenset({"default", "linear", "llama3", "yarn"})

# Settings that the fast path follows, or that cannot change a greedy answer.
KNOWN_SETTINGS = frozenset(
    {
        *("until", "max_gen_toks", "max_new_tokens", "eos_token_id", "repetition_penalty"),
        *("temperature", "top_k", "top_p", "min_p", "typical_p", "length_penalty"),
        *("bos_token_id", "pad_token_id", "use_cache", "cache_implementation"),
        *("transformers_version", "_from_model_config"),
    }
)
# Any other setting must be off: at its value here, or else false.
OFF = {"num_beams": 1, "num_return_sequences": 1}


def model_obstacle(model: Any) -> str | None:
    """Say why the model cannot take the fast path, if it cannot."""
    if hasattr(model, "get_base_model"):
        for adapter in model.peft_config.values():
            if adapter.peft_type != "LORA" or getattr(adapter, "alora_invocation_tokens", None):
                return "plain LoRA is the only kind of adapter that the fast path is tested with"
        model = model.get_base_model()
    if model.config.model_type not in MODEL_TYPES or not type(model).__module__.startswith("transformers."):
        return f"the fast path is not tested with {type(model).__name__}"
    if getattr(model.config.get_text_config(), "use_bidirectional_attention", False):
        return "the model's attention is not causal"
    if model.config.model_type == "gpt2" and (
        model.config.scale_attn_by_inverse_layer_idx or not model.config.scale_attn_weights
    ):
        # Early releases of transformers 5 do not tell the attention function of these.
        return "the model scales its attention in a way of its own"
    if getattr(model, "tp_size", None):
        return "the fast path is not tested with tensor parallelism"
    for module in model.modules():
        rope = getattr(module, "rope_type", "default")
        if not FIXED_ROPE_TYPES.issuperset(rope.values() if isinstance(rope, dict) else [rope]):
            return "the model's position encoding depends on the length of the input"
    return None


def settings_obstacle(settings: dict[str, Any]) -> str | None:
    """Say why generation with these settings cannot take the fast path, if it cannot."""
    for name, value in settings.items():
        if name not in KNOWN_SETTINGS and value is not None and value != OFF.get(name, False):
            return f"the fast path generates only greedily, and not with {name}={value}"
    return None


def misleads_logits_cache(requests: list) -> bool:
    """Given one text split at two places, the stock path scores the shorter ending by the wrong logits."""
    starts: dict[int, int] = {}
    return any(
        starts.setdefault(hash((*context, *ending[:-1])), len(context)) != len(context)
        for _, context, ending in requests
    )
