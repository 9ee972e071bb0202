import shutil

import pytest
import torch
from mock_api import Api
from tokenizers.processors import TemplateProcessing
from transformers import AutoModelForCausalLM, AutoTokenizer, LlamaConfig
from upstream_layouts import serving


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """Random weights, and a context so short that shots are lost."""
    folder, tokenizer = (
        tmp_path_factory.mktemp("tiny"),
        AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M"),
    )
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = LlamaConfig(
        vocab_size=len(tokenizer), max_position_embeddings=400, initializer_range=0.5, **sizes
    )
    AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def model_with_bos(tiny_model, tmp_path_factory):
    """Its tokenizer begins every text with a token, as Llama's and Gemma's do."""
    folder = shutil.copytree(tiny_model, tmp_path_factory.mktemp("bos") / "model")
    tokenizer = AutoTokenizer.from_pretrained(folder)
    opening = [(tokenizer.bos_token, tokenizer.bos_token_id)]
    tokenizer.backend_tokenizer.post_processor = TemplateProcessing(
        f"{tokenizer.bos_token} $A", None, opening
    )
    tokenizer.chat_template = "{{ bos_token }}{% for m in messages %}{{ m.content }}<|im_end|>{% endfor %}"
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture
def api(monkeypatch, tmp_path):
    """Only a Retry-After makes a request wait."""
    monkeypatch.setattr("lm_eval_icelandic.api_client.client.LONGEST_BACKOFF", 0)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setenv("OPENAI_API_KEY", "not-a-key")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "not-a-key")
    mock = Api()
    with serving(mock.handler()) as mock.address:
        yield mock
