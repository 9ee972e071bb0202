"""Models and tokenizers whose own settings would change a score, on both local back ends."""

import pytest
import torch
from harness_runs import answers, evaluate, record, write_stock_task
from lm_eval.models.huggingface import HFLM
from small_models import say
from tokenizers.processors import TemplateProcessing
from transformers import AutoModelForCausalLM, AutoTokenizer, T5Config, T5ForConditionalGeneration

from lm_eval_icelandic.engine.model import FastHFLM
from lm_eval_icelandic.errors import UserError

on_both = pytest.mark.parametrize("back_end", [HFLM, FastHFLM])


@pytest.fixture
def model(tiny_model):
    return AutoModelForCausalLM.from_pretrained(tiny_model)


@pytest.fixture
def tokenizer(tiny_model):
    return AutoTokenizer.from_pretrained(tiny_model)


@on_both
@pytest.mark.parametrize(
    "own", [{"max_new_tokens": 3}, {"repetition_penalty": 0.1}, {"num_beams": 3}], ids=str
)
def test_a_models_own_settings_hold_only_for_stock_tasks(back_end, own, model, tokenizer, tmp_path):
    write_stock_task(tmp_path, "stock")
    lm = back_end(model, tokenizer=tokenizer)

    def run():
        return evaluate("stock,nqii", lm, include_path=str(tmp_path), limit=2, gen_kwargs="max_gen_toks=8")

    plain = run()
    model.generation_config.update(**own)
    changed = run()
    assert answers(changed, "nqii") == answers(plain, "nqii")
    assert answers(changed, "stock") != answers(plain, "stock")
    assert own.items() <= model.generation_config.to_diff_dict().items()


@on_both
@pytest.mark.parametrize(
    ("reply", "status", "answer"),
    [("[THINK]Hekla[/THINK]Vík", "ok", "Vík"), ("[THINK]Hekla", "unfinished_thinking", None)],
)
def test_thinking_marks_that_are_special_tokens(back_end, reply, status, answer, model, tokenizer):
    tokenizer.add_tokens(["[THINK]", "[/THINK]"], special_tokens=True)
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    say(model, tokenizer.encode(reply + "<|im_end|>" + tokenizer.eos_token))
    (sample,) = evaluate("nqii", back_end(model, tokenizer=tokenizer), limit=1)["samples"]["nqii"]
    assert (sample["outcome"]["status"], sample["outcome"]["answer"]) == (status, answer)


def test_a_tokenizer_that_ends_every_text_is_refused_with_a_way_out(model, tokenizer):
    end = tokenizer.eos_token
    ending = TemplateProcessing(single=f"$A {end}", special_tokens=[(end, tokenizer.eos_token_id)])
    tokenizer.backend_tokenizer.post_processor = ending
    with pytest.raises(UserError, match="add_bos_token=False"):
        evaluate("arc_is", HFLM(model, tokenizer=tokenizer))
    results = evaluate("arc_is", HFLM(model, tokenizer=tokenizer, add_bos_token=False), limit=1)
    assert len({likelihood for likelihood, _ in results["samples"]["arc_is"][0]["filtered_resps"]}) == 4


def test_an_encoder_keeps_no_room_for_the_answer(tokenizer):
    sizes = {"d_model": 8, "d_ff": 8, "d_kv": 4, "num_layers": 1, "num_heads": 1}
    model = T5ForConditionalGeneration(T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, **sizes))
    lm = HFLM(model.eval(), tokenizer=tokenizer, backend="seq2seq", max_length=200)
    lm.generate_until = lambda requests: ["Hekla"] * len(requests)
    assert record(evaluate("rrn", lm, num_fewshot=0), "rrn")["too_long"] == 0


@on_both
@pytest.mark.parametrize(("limit", "truncated"), [(2, True), (3, False), (4, False)])
def test_an_answer_is_truncated_only_if_its_limit_ended_it(
    back_end, limit, truncated, model, tokenizer, tmp_path
):
    say(model, tokenizer.encode(" one two" + tokenizer.eos_token))
    for _ in ("asked", "cached"):
        settings = {"gen_kwargs": {"max_gen_toks": limit}, "use_cache": str(tmp_path / "cache")}
        results = evaluate("nqii", back_end(model, tokenizer=tokenizer, batch_size=2), **settings)
        assert results["results"]["nqii"].get("truncated,none") == (1 if truncated else None)
        assert all(sample["outcome"]["truncated"] == truncated for sample in results["samples"]["nqii"])


@on_both
def test_a_thought_that_never_ends_is_not_graded_even_with_think_end_token(back_end, model, tokenizer):
    say(model, tokenizer.encode(" one two three"))
    lm = back_end(model, tokenizer=tokenizer, think_end_token="</think>")
    assert (
        evaluate("nqii", lm, gen_kwargs="max_gen_toks=3")["results"]["nqii"]["unfinished_thinking,none"] == 1
    )


@on_both
def test_an_answer_after_a_blank_line(back_end, model, tokenizer):
    say(model, [*tokenizer.encode("\n\n"), *tokenizer.encode(" Vík"), *tokenizer.encode("\n\n ")[:1], 99])
    results = evaluate("nqii", back_end(model, tokenizer=tokenizer), limit=2, num_fewshot=0)
    assert answers(results, "nqii") == ["Vík"] * 2 and record(results, "nqii")["truncated"] == 0


def test_an_encoder_decoder_keeps_to_its_limit(tokenizer):
    sizes = {"d_model": 8, "d_ff": 8, "d_kv": 4, "num_layers": 1, "num_heads": 1}
    model = T5ForConditionalGeneration(T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, **sizes))
    (word,) = tokenizer.encode(" one")
    model.lm_head.register_forward_hook(
        lambda _, __, logits: logits * 0 + (torch.arange(len(tokenizer)) == word)
    )
    lm = HFLM(model.eval(), tokenizer=tokenizer, backend="seq2seq", max_length=2000)
    results = evaluate("nqii", lm, limit=1, gen_kwargs="max_gen_toks=3")
    assert answers(results, "nqii") == [" one one one"] and record(results, "nqii")["truncated"] == 1
