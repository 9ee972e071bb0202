"""The harness's API back ends against llama.cpp's server and Ollama, running SmolLM2-135M-Instruct."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
import requests
from benchmark_server import llama_server
from harness_runs import answers, evaluate, prompts, record
from lm_eval.api.instance import Instance
from lm_eval.api.registry import get_model

from lm_eval_icelandic.engine.model import FastHFLM
from lm_eval_icelandic.errors import UserError

MODEL, CONTEXT = "HuggingFaceTB/SmolLM2-135M-Instruct", 512
# Defaults under which temperature 0 alone is not greedy.
SAMPLING = (
    "--repeat-penalty 2 --presence-penalty 1 --frequency-penalty 1 --dry-multiplier 2 --typical 0.3 "
    "--xtc-probability 1 --xtc-threshold 0.01"
)
FEW_TOKENS = {"limit": 2, "gen_kwargs": "max_gen_toks=8"}


def needs(program):
    if not shutil.which(program):
        pytest.skip(f"needs {program} on PATH")


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    needs("llama-server")
    path = tmp_path_factory.mktemp("gguf") / "model.gguf"
    subprocess.run(
        [sys.executable, Path(__file__).parents[2] / "utils/write_gguf.py", MODEL, path], check=True
    )
    return path


@pytest.fixture(scope="module")
def llama_cpp(weights):
    with llama_server(weights, slots=1, context=CONTEXT, options=f"--threads 1 {SAMPLING}") as address:
        yield address


@pytest.fixture(scope="module")
def ollama(weights):
    needs("ollama")
    with socket.create_server(("127.0.0.1", 0)) as unused:
        host = f"127.0.0.1:{unused.getsockname()[1]}"
    own = {"HOME": str(weights.parent), "OLLAMA_MODELS": str(weights.parent / "models"), "OLLAMA_HOST": host}
    env = os.environ | own | {"OLLAMA_CONTEXT_LENGTH": str(CONTEXT), "OLLAMA_NO_CLOUD": "1"}
    recipe = weights.with_name("Modelfile")
    # Ollama has a template of its own, which lacks the model's system message.
    system = "SYSTEM You are a helpful AI assistant named SmolLM, trained by Hugging Face"
    recipe.write_text(f"FROM {weights}\n{system}\nPARAMETER repeat_penalty 2\nPARAMETER num_thread 1\n")
    with subprocess.Popen(["ollama", "serve"], env=env, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(100):
                if not subprocess.run(
                    ["ollama", "list"], env=env, capture_output=True, check=False
                ).returncode:
                    break
                time.sleep(0.2)
            subprocess.run(
                ["ollama", "create", "smol", "-f", recipe], env=env, capture_output=True, check=True
            )
            yield f"http://{host}"
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def local():
    return FastHFLM(MODEL, device="cpu", dtype="float32", max_length=CONTEXT - 1)


@pytest.fixture(params=["llama_cpp", "ollama"])
def server(request):
    return request.getfixturevalue(request.param)


def chat_model(address):
    return get_model("local-chat-completions")(model="smol", base_url=f"{address}/v1/chat/completions")


def completions_model(address):
    return get_model("local-completions")(
        model="smol", tokenizer=MODEL, tokenizer_backend="huggingface", base_url=f"{address}/v1/completions"
    )


def greedy(local, prompt, tokens):
    settings = {"until": [], "max_gen_toks": tokens, "do_sample": False}
    return local.generate_until([Instance("generate_until", {}, (prompt, settings), 0)])[0]


def test_a_chat_loses_the_shots_that_do_not_fit_and_is_greedy(server, local):
    results = evaluate("scala_is_gen", chat_model(server), apply_chat_template=True, **FEW_TOKENS)
    told = record(results, "scala_is_gen")
    assert (told["context"], told["shots_lost"], told["too_long"]) == (CONTEXT, 2, 0)
    assert told["usage"]["completion_tokens"] and told["served_models"]
    for sample, (prompt,) in zip(
        results["samples"]["scala_is_gen"], prompts(results, "scala_is_gen"), strict=True
    ):
        text = local.apply_chat_template(json.loads(prompt))
        assert CONTEXT - 150 < len(local.tok_encode(text)) < CONTEXT and sample["outcome"]["shots"] > 0
        assert sample["filtered_resps"][0].strip() == greedy(local, text, 8).strip()


def test_completions_are_asked_and_answered_as_on_hf(server, local):
    served, own = (
        evaluate("mim_gold_ner,nqii", lm, **FEW_TOKENS) for lm in (completions_model(server), local)
    )
    assert record(served, "mim_gold_ner")["shots_lost"] == 2
    for task in ("mim_gold_ner", "nqii"):
        assert (prompts(served, task), answers(served, task)) == (prompts(own, task), answers(own, task))


def test_the_servers_own_defaults_would_have_moved_an_answer(llama_cpp, local):
    asked = {"prompt": "já já já já já já", "max_tokens": 8, "temperature": 0}
    text = requests.post(f"{llama_cpp}/v1/completions", json=asked, timeout=60).json()["choices"][0]["text"]
    assert text != greedy(local, asked["prompt"], 8)


def test_ollama_behind_a_proxy_cuts_no_prompt_unnoticed(ollama, api, local):
    """The proxy passes on the OpenAI-compatible endpoint alone."""

    def forward(body):
        return requests.post(f"{ollama}/v1/chat/completions", json=body, timeout=60).json()

    settings = {"limit": 1, "num_fewshot": 5, "gen_kwargs": "max_gen_toks=1", "apply_chat_template": True}
    results = evaluate("scala_is_gen", api(forward, model="smol"), **settings)
    ((prompt,),) = prompts(results, "scala_is_gen")
    tokens = len(local.tok_encode(local.apply_chat_template(json.loads(prompt))))
    assert CONTEXT - 150 < tokens == record(results, "scala_is_gen")["usage"]["prompt_tokens"]


def test_gguf_stops_at_its_limit(llama_cpp):
    results = evaluate(
        "nqii", get_model("gguf")(base_url=llama_cpp), limit=1, num_fewshot=0, gen_kwargs="max_gen_toks=2"
    )
    assert (record(results, "nqii")["usage"]["completion_tokens"], record(results, "nqii")["truncated"]) == (
        2,
        1,
    )


def test_log_likelihood_tasks_are_pointed_to_their_twins(server):
    with pytest.raises(
        UserError, match=r"This server gives no log-probabilities.* --tasks icelandic_suite_gen$"
    ):
        evaluate("icelandic_suite", completions_model(server))
