"""What cannot take the fast path takes the stock one, and the log says so once."""

import pytest
import torch
from peft import PromptTuningConfig, get_peft_model
from transformers import AutoModelForSeq2SeqLM, T5Config

from lm_eval_icelandic.engine.model import FastHFLM


def notices(caplog):
    return [record.getMessage() for record in caplog.records if "stock path" in record.getMessage()]


@pytest.mark.parametrize(
    ("model_type", "options", "reason"),
    [
        ("mamba", {}, "MambaForCausalLM"),
        ("gpt2", {"scale_attn_by_inverse_layer_idx": True}, "scales its attention"),
        ("llama", {"rope_scaling": {"rope_type": "dynamic", "factor": 2.0}}, "position encoding"),
    ],
)
def test_model(ask, both, small_model, caplog, model_type, options, reason):
    stock, fast = both(small_model(model_type, **options))
    ask.same_scores(stock, fast, ask.pairs[-3:])
    ask.same_text(stock, fast, ask.prompts[-1:])
    assert [reason in notice for notice in notices(caplog)] == [True]


@pytest.mark.parametrize("model_type", ["llama", "mamba"], ids=["fast path", "stock path"])
def test_one_text_split_at_two_places(ask, both, small_model, model_type):
    fast = both(small_model(model_type))[1]
    pairs = [("Answer:", " it is 17."), ("Answer: it", " is 17."), ("Answer:", " it")]
    (whole, _), (rest, _), (first, _) = ask.score(fast, pairs)
    assert rest == pytest.approx(whole - first, abs=1e-4)


def test_one_token_choices_still_share_a_pass(ask, both, small_model, passes):
    fast = both(small_model("mamba"))[1]
    ask.score(fast, [("Answer:", " it is"), ("Answer: it", " is")])
    sizes = passes(fast.model)
    ask.score(fast, [("Answer:", " it"), ("Answer:", " is")])
    assert len(sizes) == 1


def test_encoder_decoder(ask, both, tokenizer, caplog):
    torch.manual_seed(0)
    config = T5Config(vocab_size=len(tokenizer), d_model=16, d_ff=16, num_layers=1, decoder_start_token_id=0)
    stock, fast = both(AutoModelForSeq2SeqLM.from_config(config).eval())
    ask.same_scores(stock, fast)
    ask.same_text(stock, fast)
    assert len(notices(caplog)) == 1


def test_adapter_that_adds_tokens(ask, both, small_model, caplog):
    model = get_peft_model(small_model(), PromptTuningConfig(task_type="CAUSAL_LM", num_virtual_tokens=3))
    ask.same_scores(*both(model))
    assert len(notices(caplog)) == 1


@pytest.mark.parametrize(
    "asked", [{"do_sample": True, "temperature": 1.0}, {"num_beams": 2}, {"no_repeat_ngram_size": 1}], ids=str
)
def test_requests_of_both_kinds_keep_their_order(ask, both, small_model, caplog, asked):
    greedy = {"until": [], "max_gen_toks": 8}
    requests = ask.requests("generate_until", zip(ask.prompts, [greedy | asked, greedy] * 2, strict=True))
    answers = []
    for lm in both(small_model()):
        torch.manual_seed(0)
        answers.append(lm.generate_until(requests))
    assert answers[0] == answers[1]
    assert len(notices(caplog)) == 1


@pytest.mark.parametrize("budget", [{"pack_tokens": 0}, {"cache_tokens": "many"}])
def test_a_bad_budget_is_refused_before_loading(budget):
    with pytest.raises(ValueError, match="positive whole number"):
        FastHFLM("no model is needed", **budget)


def test_impossible_requests_are_refused(ask, both, small_model):
    fast = both(small_model(), max_length=16)[1]
    with pytest.raises(ValueError, match="max_gen_toks must be from 1 to 15"):
        ask.generate(fast, max_gen_toks=16)
    with pytest.raises(ValueError, match="at least one token"):
        ask.generate(fast, [""])
    with pytest.raises(ValueError, match="from 1 to 16 tokens"):
        ask.score(fast, [("a", " x" * 17)])
