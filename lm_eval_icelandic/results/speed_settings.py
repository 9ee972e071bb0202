"""The model_args that say how fast or where a model runs, and move a score by rounding at most.

Any other argument makes another model: wrongly splitting two runs shows, and wrongly merging them does not.
"""

import re

_PATTERNS = {
    "batches": r"""
        (max_)?batch_size | pack_tokens | max_num_(seqs|batched_tokens)
        | max_(running_requests|prefill_tokens|total_tokens) | \w*chunked_prefill\w* | \w*schedul\w+
        | num_continuous_decode_steps
    """,
    "devices": r"""
        device(_map)? | gpus | parallelize | tp_plan | (tp|dp|pp|ep)_size | \w+_parallel(_\w+)?
        | distributed_executor_backend | \w+_all_reduce | base_gpu_id | gpu_id_step | nnodes | node_rank
        | dist_(init_addr|timeout) | (nccl_)?port | enable_(p2p_check|dp_attention)
    """,
    "memory": r"""
        \w*memory\w* | mem_fraction_static | low_cpu_mem_usage | \w*offload\w* | swap_space
        | (block|page)_size | num_gpu_blocks_override | enable_sleep_mode | max_(cpu_)?loras | max_lora_rank
    """,
    "caches": r"cache_tokens | logits_cache | use_cache | \w+_prefix_caching | disable_radix_cache",
    "kernels": r"""
        attn_implementation | (attention|sampling)_backend | enforce_eager | \w*cuda_?graph\w*
        | \w*torch_compile\w* | compilation_config | max_seq_len_to_capture | disable_cascade_attn
        | experts_implementation | use_kernels | speculative_\w+
    """,
    "files": r"(cache|download)_dir | local_files_only | force_download | use_safetensors",
    "logs": r"(disable_|enable_)?log_\w+ | use_tqdm\w* | enable_metrics",
    "requests": r"num_concurrent | (max|num)_retries | (\w+_)?timeout | verify_certificate | ca_cert_path",
}
_SPEED = re.compile("|".join(_PATTERNS.values()), re.VERBOSE)


def only_speed(key: str) -> bool:
    return bool(_SPEED.fullmatch(key))
