"""The harness's own vLLM and SGLang classes, over stand-ins for the engines, which need a GPU."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import SimpleNamespace as Bag

import pytest
from harness_runs import evaluate, record
from transformers import AutoTokenizer

from lm_eval_icelandic.errors import UserError

TASK, ITEMS = "scala_is_gen", 6


class Engine:
    """Gives one finish reason after another, the last one for ever."""

    def __init__(self, folder):
        self.tokenizer, self.prompts, self.reasons = AutoTokenizer.from_pretrained(folder), [], ["stop"]
        self.llm_engine = Bag(model_config=Bag(max_model_len=5000))
        self.tokenizer_manager = Bag(tokenizer=self.tokenizer, model_config=Bag(context_len=5000))

    def generate(self, prompts=None, input_ids=None, **_):
        return [self._output(prompt, as_vllm=bool(prompts)) for prompt in prompts or input_ids]

    def _output(self, prompt, as_vllm):
        reason = self.reasons.pop(0) if len(self.reasons) > 1 else self.reasons[0]
        if isinstance(reason, BaseException):
            raise reason
        self.prompts.append(prompt)
        if as_vllm:
            return Bag(outputs=[Bag(text=" já", finish_reason=reason)])
        chances = {"input_token_logprobs": [(-1.0, 0, "")] * len(prompt), "input_top_logprobs": []}
        return {"text": " já", "meta_info": {"finish_reason": {"type": reason}, **chances}}


@pytest.fixture
def engine(model_with_bos, monkeypatch):
    engine = Engine(model_with_bos)
    modules = {
        "vllm": {
            "LLM": lambda **_: engine,
            "SamplingParams": dict,
            "TokensPrompt": lambda prompt_token_ids: prompt_token_ids,
        },
        "vllm.lora": {},
        "vllm.lora.request": {"LoRARequest": None},
        "vllm.tokenizers": {"get_tokenizer": lambda *_, **__: engine.tokenizer},
        "vllm.renderers": {},
        "vllm.renderers.hf": {"resolve_chat_template": lambda **_: None},
        "sglang": {"Engine": lambda **_: engine},
    }
    for name, names in modules.items():
        monkeypatch.setitem(sys.modules, name, Bag(__spec__=ModuleSpec(name, None), __path__=[], **names))
    real_version = importlib.metadata.version
    monkeypatch.setattr(
        "importlib.metadata.version", lambda name: "0.36.0" if name == "vllm" else real_version(name)
    )
    monkeypatch.setattr("lm_eval.api.registry.register_model", lambda *_: lambda cls: cls)

    def build(name, **arguments):
        module = importlib.import_module(f"lm_eval.models.{name}_causallms")
        del sys.modules[module.__name__]
        engine.prompts.clear()
        return getattr(module, {"vllm": "VLLM", "sglang": "SGLangLM"}[name])(str(model_with_bos), **arguments)

    engine.build = build
    return engine


on_both = pytest.mark.parametrize("name", ["vllm", "sglang"])


@pytest.mark.parametrize(
    ("name", "arguments", "context"),
    [
        ("vllm", {"max_model_len": -1}, 5000),
        ("vllm", {"max_model_len": 4000}, 4000),
        ("sglang", {}, 5000),
        ("sglang", {"max_model_len": 9000}, 5000),
    ],
)
def test_the_context_is_the_engines(engine, name, arguments, context):
    results = evaluate(TASK, engine.build(name, **arguments))
    assert (record(results, TASK)["context"], record(results, TASK)["shots_lost"]) == (context, 0)
    assert sorted(engine.prompts) == sorted(
        engine.tokenizer.encode(sample["arguments"][0][0]) for sample in results["samples"][TASK]
    )


@pytest.mark.parametrize("chat", [False, True])
@pytest.mark.parametrize("arguments", [{}, {"add_bos_token": True}], ids=str)
def test_sglang_scores_after_one_beginning_of_text_token(engine, chat, arguments):
    evaluate("scala_is", engine.build("sglang", **arguments), apply_chat_template=chat)
    bos = engine.tokenizer.bos_token_id
    assert all(prompt[0] == bos and prompt.count(bos) == 1 for prompt in engine.prompts)


@on_both
def test_generation_resumes_and_remembers_what_was_truncated(engine, name, tmp_path, monkeypatch):
    monkeypatch.setattr("lm_eval_icelandic.harness.backends.engines.REQUESTS_BETWEEN_SAVES", 2)
    engine.reasons = ["stop", "length", "stop", "stop", KeyboardInterrupt(), "stop"]
    with pytest.raises(KeyboardInterrupt):
        evaluate(TASK, engine.build(name, batch_size="auto"), use_cache=str(tmp_path / "cache"))
    results = evaluate(TASK, engine.build(name, batch_size="auto"), use_cache=str(tmp_path / "cache"))
    assert (len(engine.prompts), record(results, TASK)["truncated"]) == (ITEMS - 4, 1)


@on_both
def test_an_aborted_answer_is_never_scored(engine, name):
    engine.reasons = ["abort"]
    with pytest.raises(UserError, match="ended an answer with 'abort'"):
        evaluate(TASK, engine.build(name))


@on_both
def test_new_weights_under_the_same_path_are_another_model(engine, name, model_with_bos, tmp_path):
    first = evaluate(TASK, engine.build(name), use_cache=str(tmp_path / "cache"))
    extra = model_with_bos / "model-2.safetensors"
    extra.write_bytes(b"more")
    try:
        with pytest.raises(UserError, match="it differs in files"):
            evaluate(TASK, engine.build(name), use_cache=str(tmp_path / "cache"))
        second = evaluate(TASK, engine.build(name))
    finally:
        extra.unlink()
    assert record(first, TASK)["model_fingerprint"] != record(second, TASK)["model_fingerprint"]
