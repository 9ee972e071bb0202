"""The harness's API back ends against llama.cpp's server, running SmolLM2-135M-Instruct."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from benchmark_server import llama_server
from harness_runs import answers, evaluate
from lm_eval.api.registry import get_model

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
pytestmark = pytest.mark.skipif(
    not shutil.which("llama-server"), reason="needs llama.cpp's llama-server on PATH"
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    weights = tmp_path_factory.mktemp("gguf") / "model.gguf"
    subprocess.run(
        [sys.executable, Path(__file__).parents[2] / "utils/write_gguf.py", MODEL, weights], check=True
    )
    with llama_server(weights, slots=1, context=4096, options="--threads 1") as address:
        yield f"{address}/v1"


def test_chat_completions(server):
    model = get_model("local-chat-completions")(model=MODEL, base_url=f"{server}/chat/completions")
    settings = {"num_fewshot": 1, "limit": 1, "gen_kwargs": "max_gen_toks=12", "apply_chat_template": True}
    results = evaluate("icelandic_suite_gen,hellaswag_evalscope", model, **settings)
    assert len(results["samples"]) == 10 and all(answers(results, task)[0] for task in results["samples"])
    assert -1 <= results["groups"]["icelandic_suite_gen"]["score_is,none"] <= 1


def test_completions_are_read_and_stop_at_a_blank_line(server):
    model = get_model("local-completions")(
        model=MODEL, base_url=f"{server}/completions", tokenizer_backend="huggingface"
    )
    results = evaluate("scala_is_gen", model, limit=3)
    assert {answer.strip() for answer in answers(results, "scala_is_gen")} <= {"já", "nei"}
    assert results["results"]["scala_is_gen"]["unparsed,none"] == 0
