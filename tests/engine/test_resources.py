"""What the engine computes, what it holds, and what survives a failure."""

import gc
import itertools
import weakref

import pytest
import torch
from lm_eval.api.model import CachingLM

from lm_eval_icelandic.engine.tree import Node

PROMPTS = [f"{n} Question: what is {n * 7} and {n * 11} together?" for n in range(40)]
PAIRS = [(prompt, " it is") for prompt in PROMPTS]


def alive(kind):
    return [thing for thing in gc.get_objects() if type(thing) is kind]


def test_each_distinct_token_is_computed_once(ask, both, small_model, passes):
    fast = both(small_model())[1]
    pairs = [(prompt, ending) for prompt in ask.prompts[1:3] for ending in (" it is 17.", " it is 19 or so")]
    inputs = [fast.tok_encode(prompt + ending)[:-1] for prompt, ending in pairs]
    distinct = {tuple(tokens[:end]) for tokens in inputs for end in range(1, len(tokens) + 1)}
    sizes = passes(fast.model)
    ask.score(fast, pairs * 2)
    assert sum(sizes) == len(distinct)
    assert set(sizes[:-1]) == {fast.pack_tokens}


def test_generation_shares_the_shots(ask, both, small_model, passes):
    fast = both(small_model())[1]
    sizes = passes(fast.model)
    ask.generate(fast, [ask.prompts[0] + str(n) for n in range(10)], max_gen_toks=1)
    assert sum(sizes) == len(fast.tok_encode(ask.prompts[0])) + 10


def test_keys_and_values_stay_within_the_budget(ask, both, small_model, passes, monkeypatch):
    fast = both(small_model(), cache_tokens=300)[1]
    nodes, held = weakref.WeakSet(), []
    create = Node.__init__
    monkeypatch.setattr(Node, "__init__", lambda node, *args: create(node, *args) or nodes.add(node))
    fast.model.register_forward_hook(
        lambda *_: held.append(
            sum(kept.shape[2] for node in nodes for kept in node.keys_and_values.values()) / 2
        )
    )
    sizes = passes(fast.model)
    ask.generate(fast, PROMPTS, max_gen_toks=70)
    assert 150 < max(held) <= 300
    assert max(sizes) <= fast.pack_tokens


@pytest.mark.parametrize("error", [torch.OutOfMemoryError, MemoryError])
def test_running_out_of_memory_shrinks_the_pack(ask, both, small_model, caplog, error):
    stock, fast = both(small_model(), pack_tokens=64, cache_tokens=10_000)
    scores, answers = ask.score(stock, PAIRS[:20]), ask.generate(stock, PROMPTS[:20])
    count = itertools.count()

    def fail(_, args):  # In the last layer, when the pass has already stored some keys.
        if next(count) > 1 and args[0].shape[1] > 40:
            raise error("CUDA out of memory.")

    fast.model.model.layers[-1].post_attention_layernorm.register_forward_pre_hook(fail)
    assert torch.allclose(torch.tensor(ask.score(fast, PAIRS[:20])), torch.tensor(scores), atol=1e-4)
    count = itertools.count()
    assert ask.generate(fast, PROMPTS[:20]) == answers
    assert caplog.text.count("goes on with packs of 32 tokens") == 2


@pytest.mark.parametrize(("allocate", "shrinks"), [(2**60, 2), (-1, 0)])
def test_an_error_that_no_pack_avoids_is_raised(ask, both, small_model, caplog, allocate, shrinks):
    fast = both(small_model(), pack_tokens=4)[1]
    fast.model.register_forward_pre_hook(lambda *_: torch.empty(allocate, dtype=torch.uint8))
    with pytest.raises(RuntimeError):
        ask.score(fast)
    assert caplog.text.count("ran out of memory") == shrinks
    assert fast.model.config._attn_implementation == "eager"


@pytest.mark.parametrize(
    ("kind", "arguments"),
    [("loglikelihood", PAIRS), ("generate_until", [(prompt, {"max_gen_toks": 2}) for prompt in PROMPTS])],
    ids=["scoring", "generation"],
)
def test_a_stopped_run_repeats_little(ask, both, small_model, passes, tmp_path, kind, arguments):
    fast = both(small_model(), pack_tokens=96)[1]
    requests = ask.requests(kind, arguments)
    sizes = passes(fast.model)
    expected = getattr(fast, kind)(requests)
    whole = sum(sizes)

    for stop_at in (2, 4, 6):
        sizes.clear()

        def stop(*_, stop_at=stop_at):
            if len(sizes) == stop_at:
                raise KeyboardInterrupt

        database = str(tmp_path / f"{stop_at}.db")
        with fast.model.register_forward_pre_hook(stop), pytest.raises(KeyboardInterrupt):
            getattr(CachingLM(fast, database), kind)(requests)
        resumed = getattr(CachingLM(fast, database), kind)(requests)
        assert resumed == [pytest.approx(result, abs=1e-4) for result in expected]
        # An answer takes one pass more than a score does.
        assert sum(sizes) <= whole + fast.pack_tokens * (1 if kind == "loglikelihood" else 2)


def test_the_progress_bar_counts_requests(ask, both, small_model, capsys):
    both(small_model())[1].loglikelihood(ask.requests("loglikelihood", PAIRS))
    assert "40/40 [" in capsys.readouterr().err.rpartition("Running loglikelihood")[2]


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
def test_inside_a_training_loop(ask, both, small_model, dtype):
    model = small_model(attention_dropout=0.5).to(dtype)
    fast = both(model)[1]
    model.train()
    attributes = [set(vars(module)) for module in model.modules()]
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    batch = torch.tensor([fast.tok_encode("".join(ask.pairs[1]))])
    scores, tensors = [], []
    for _ in range(3):
        model(batch, labels=batch).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        scores.append(ask.score(fast))
        ask.generate(fast)
        assert scores[-1] == ask.score(type(fast)(model, tokenizer=fast.tokenizer, pack_tokens=48))
        assert all(module.training for module in model.modules())
        gc.collect()
        tensors.append(len(alive(torch.Tensor)))
    assert scores[0] != scores[1] != scores[2]
    assert tensors[0] == tensors[-1]
    assert not alive(Node)
    assert model.config._attn_implementation == "eager"
    assert [set(vars(module)) for module in model.modules()] == attributes
