"""What our tasks need of each of the harness's back ends, behind one interface."""

from typing import Any

from lm_eval_icelandic.harness.backends.api.backend import ApiBackend
from lm_eval_icelandic.harness.backends.api.variants import GgufBackend, LiteLlmBackend, SubclassBackend
from lm_eval_icelandic.harness.backends.base import Backend, class_names, is_stock
from lm_eval_icelandic.harness.backends.engines import SglangBackend, VllmBackend
from lm_eval_icelandic.harness.backends.hf import HfBackend

_BY_CLASS: dict[str, type[Backend]] = {
    "HFLM": HfBackend,
    "LiteLLMChatCompletion": LiteLlmBackend,
    "TemplateAPI": ApiBackend,
    "GGUFLM": GgufBackend,
    "VLLM": VllmBackend,
    "SGLangLM": SglangBackend,
}


def backend_of(lm: Any, model_args: dict[str, Any]) -> Backend:
    from lm_eval.api.model import CachingLM

    lm = lm.lm if isinstance(lm, CachingLM) else lm
    names = class_names(type(lm))
    sending = ("model_call", "amodel_call", "generate_until", "loglikelihood", "_loglikelihood_tokens")
    if "TemplateAPI" in names and not is_stock(lm, *sending):
        return SubclassBackend(lm, model_args)
    return next((ours for name, ours in _BY_CLASS.items() if name in names), Backend)(lm, model_args)
