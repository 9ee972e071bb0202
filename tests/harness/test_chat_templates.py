"""Templates with the shapes of today's model families, on small tokenizers and both local back ends."""

import re
from datetime import datetime
from typing import NamedTuple

import pytest
import torch
from harness_runs import evaluate, prompts, record
from lm_eval.models.huggingface import HFLM
from small_models import likelihood, model_for, say, tokenizer_with
from tokenizers import normalizers

from lm_eval_icelandic.engine.model import FastHFLM
from lm_eval_icelandic.errors import UserError


class Shape(NamedTuple):
    # Jinja for a turn, which has `m`, and what asks for an answer.
    user: str
    assistant: str
    generation_prompt: str
    # What must stand between the question and its label, and what ends the answer.
    before_label: str
    end: str
    opening: str = ""
    thought: str = ""
    # The tokenizer's own end-of-text token.
    eos: str = "</s>"

    def tokenizer(self):
        turns = f"{{% if m.role == 'assistant' %}}{self.assistant}{{% else %}}{self.user}{{% endif %}}"
        template = (
            f"{{{{ bos_token }}}}{self.opening}{{% for m in messages %}}{turns}{{% endfor %}}"
            f"{{% if add_generation_prompt %}}{self.generation_prompt}{{% endif %}}"
        )
        # Jinja would drop a line break after a block.
        template = re.sub(r"(?<=%})\n", "{{ '\\\\n' }}", template)
        specials = set(re.findall(r"<[^<> ]+>|\[[/|A-Za-z]+\]", template + self.thought))
        return tokenizer_with(
            ["já", " já", "nei", "thought", "analysis", "final", "assistant"], specials, self.eos, template
        )


TEXT = "{{ m.content }}"
DATE = "Today: {{ strftime_now('%d %b %Y') }}\n"
EMPTY_THOUGHT = "<think>\n\n</think>\n\n"
QWEN = Shape(
    f"<|im_start|>user\n{TEXT}<|im_end|>\n",
    f"<|im_start|>assistant\n{{% if loop.last %}}{EMPTY_THOUGHT}{{% endif %}}{TEXT}<|im_end|>\n",
    f"<|im_start|>assistant\n{{% if enable_thinking is false %}}{EMPTY_THOUGHT}{{% endif %}}",
    f"<|im_end|>\n<|im_start|>assistant\n{EMPTY_THOUGHT}",
    "<|im_end|>",
    thought="<think>nei</think>",
)
SHAPES = {
    "Llama 3": Shape(
        f"<|start_header_id|>user<|end_header_id|>\n\n{TEXT}<|eot_id|>",
        f"<|start_header_id|>assistant<|end_header_id|>\n\n{TEXT}<|eot_id|>",
        "<|start_header_id|>assistant<|end_header_id|>\n\n",
        "<|eot_id|><|start_header_id|>assistant<|end_header_id|>\n\n",
        "<|eot_id|>",
        opening=DATE,
    ),
    "Mistral": Shape(
        f"[INST] {TEXT}[/INST]", f" {TEXT}</s>", "", "[/INST] ", "</s>", thought="[THINK]nei[/THINK]"
    ),
    "Gemma 3": Shape(
        f"<start_of_turn>user\n{TEXT}<end_of_turn>\n",
        f"<start_of_turn>model\n{TEXT}<end_of_turn>\n",
        "<start_of_turn>model\n",
        "<end_of_turn>\n<start_of_turn>model\n",
        "<end_of_turn>",
    ),
    "Gemma 4": Shape(
        f"<|turn>user\n{TEXT}<turn|>\n",
        f"<|turn>model\n{TEXT}<turn|>\n",
        "<|turn>model\n{% if not enable_thinking %}<|channel>thought\n<channel|>{% endif %}",
        "<turn|>\n<|turn>model\n<|channel>thought\n<channel|>",
        "<turn|>",
    ),
    "Gemma 4, thinking": Shape(
        f"<|turn>user\n{TEXT}<turn|>\n",
        f"<|turn>model\n{TEXT}<turn|>\n",
        "<|turn>model\n",
        "<turn|>\n<|turn>model\n",
        "<turn|>",
        thought="<|channel>thought nei<channel|>",
    ),
    "EXAONE": Shape(
        f"[|user|]{TEXT}\n",
        f"[|assistant|]{TEXT}[|endofturn|]\n",
        "[|assistant|]",
        "\n[|assistant|]",
        "[|endofturn|]",
    ),
    "Qwen3": QWEN,
    "Qwen3.5": QWEN._replace(generation_prompt="<|im_start|>assistant\n<think>\n", thought="nei</think>"),
    "DeepSeek-R1": Shape(
        f"<｜User｜>{TEXT}",
        f"<｜Assistant｜>{TEXT}</s>",
        "<｜Assistant｜><think>\n",
        "<｜Assistant｜><think>\n\n</think>\n\n",
        "</s>",
        thought="nei</think>",
    ),
    "gpt-oss": Shape(
        f"<|start|>user<|message|>{TEXT}<|end|>",
        "{% if m.thinking %}<|start|>assistant<|channel|>analysis<|message|>{{ m.thinking }}<|end|>"
        "{% endif %}"
        f"<|start|>assistant<|channel|>final<|message|>{TEXT}"
        "{% if loop.last and not add_generation_prompt %}<|return|>{% else %}<|end|>{% endif %}",
        "<|start|>assistant",
        "<|end|><|start|>assistant<|channel|>final<|message|>",
        "<|return|>",
        opening=DATE,
        thought="<|channel|>analysis<|message|>nei<|end|><|start|>assistant<|channel|>final<|message|>",
    ),
}
on_both = pytest.mark.parametrize("back_end", [HFLM, FastHFLM])
for_each_shape = pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)


def run(task, lm, **settings):
    return evaluate(task, lm, **{"apply_chat_template": True, "limit": 1, "num_fewshot": 1} | settings)


def assert_true_odds(sample, model, tokenizer, texts):
    """The labels' likelihoods differ as those of the whole texts do."""
    whole = [
        likelihood(model, tokenizer.encode(text, add_special_tokens="<s>" not in text)) for text in texts
    ]
    scored = [value for value, _ in sample["filtered_resps"]]
    assert [one - scored[0] for one in scored] == pytest.approx([one - whole[0] for one in whole], abs=2e-3)


@on_both
@for_each_shape
def test_a_label_is_scored_where_an_answer_stands(shape, back_end):
    model = model_for(tokenizer := shape.tokenizer())
    (sample,) = run("scala_is", back_end(model, tokenizer=tokenizer))["samples"]["scala_is"]
    texts = [prompt + label for prompt, label in sample["arguments"]]
    assert [text.rpartition("ef hún er ekki.")[2] for text in texts] == [
        shape.before_label + label for label in ("já", "nei")
    ]
    assert_true_odds(sample, model, tokenizer, texts)


@for_each_shape
def test_an_option_that_begins_another_is_scored_with_the_end_of_its_turn(shape):
    model = model_for(tokenizer := shape.tokenizer())
    for sample in run("mmlu_az", FastHFLM(model, tokenizer=tokenizer), limit=None)["samples"]["mmlu_az"]:
        options = sample["doc"]["choices"]
        is_nested = any(one != other and other.startswith(one) for one in options for other in options)
        ending = shape.end if is_nested else ""
        assert all(
            "".join(asked).endswith(option + ending)
            for asked, option in zip(sample["arguments"], options, strict=True)
        )
        if is_nested:
            return
    pytest.fail("no row has nested options")


@on_both
@for_each_shape
def test_only_the_answer_between_the_thought_and_the_end_of_the_turn_is_graded(shape, back_end, monkeypatch):
    model = model_for(tokenizer := shape.tokenizer())
    reply = tokenizer.encode(f"{shape.thought}já{shape.end}\nSvarið er nei.", add_special_tokens=False)
    written = []

    def write(_, __, ___, output):
        output.logits = output.logits * 0
        output.logits[..., reply[len(written)]] = 50
        written.append(reply[len(written)])

    model.register_forward_hook(write, with_kwargs=True)
    # One token for each pass.
    monkeypatch.setattr("lm_eval_icelandic.engine.drafts.Drafter.draft", lambda *_: [])
    lm = back_end(model, tokenizer=tokenizer, **({"pack_tokens": 4096} if back_end is FastHFLM else {}))
    (sample,) = run("scala_is_gen", lm)["samples"]["scala_is_gen"]
    assert (sample["outcome"]["answer"], sample["outcome"]["truncated"]) == ("correct", False)
    assert tokenizer.decode(written).endswith(f"já{shape.end}")


def test_a_row_that_has_ended_its_turn_says_no_more_while_its_batch_goes_on():
    model = model_for(tokenizer := SHAPES["Gemma 3"].tokenizer())
    lm = HFLM(model, tokenizer=tokenizer)
    reply = tokenizer.encode("já<end_of_turn>nei", add_special_tokens=False, return_tensors="pt")
    lm._model_generate = lambda context, **_: torch.cat([context, reply], 1)
    assert run("scala_is_gen", lm)["samples"]["scala_is_gen"][0]["filtered_resps"] == ["já"]


@pytest.mark.parametrize("name", ["Llama 3", "gpt-oss"])
def test_the_prompts_are_the_same_on_any_day(name):
    model = model_for(tokenizer := SHAPES[name].tokenizer())
    (prompt, *_) = prompts(run("scala_is", HFLM(model, tokenizer=tokenizer)), "scala_is")
    assert "Today: 26 Jul 2024" in prompt
    untouched = tokenizer.apply_chat_template([{"role": "user", "content": "?"}], tokenize=False)
    assert str(datetime.now().year) in untouched


def test_a_template_that_drops_plain_text_is_refused():
    tokenizer = tokenizer_with(template="{% for part in messages[-1].content %}{{ part.text }}{% endfor %}:")
    with pytest.raises(UserError, match="leaves out the text of a message"):
        run("scala_is", HFLM(model_for(tokenizer), tokenizer=tokenizer))


def test_thinking_on_and_off_have_different_signatures():
    model = model_for(tokenizer := QWEN.tokenizer())
    say(model, [tokenizer.eos_token_id, 0])
    settings = [{}, {"enable_thinking": False}, {"chat_template_args": {"enable_thinking": True}}]
    runs = [run("nqii", HFLM(model, tokenizer=tokenizer, **one)) for one in settings]
    assert len({record(results, "nqii")["signature"] for results in runs}) == 3


@on_both
@pytest.mark.parametrize("spanning", [[": c"], [": c", "ra: a"], [": a", ": b", ": c", ": d"]], ids=str)
def test_a_token_that_spans_the_prompts_end_and_a_label(back_end, spanning):
    model = model_for(tokenizer := tokenizer_with(spanning))
    (sample,) = run("arc_is", back_end(model, tokenizer=tokenizer), apply_chat_template=False)["samples"][
        "arc_is"
    ]
    texts = [prompt + label for prompt, label in sample["arguments"]]
    assert [text[-8:] for text in texts] == [f"Svara: {letter}" for letter in "abcd"]
    assert_true_odds(sample, model, tokenizer, texts)


@on_both
def test_a_label_that_has_no_token_is_refused(back_end):
    tokenizer = tokenizer_with()
    tokenizer.backend_tokenizer.normalizer = normalizers.Replace("\nSvara: c", "")
    with pytest.raises(UserError, match=r"no token of its own.*_gen twin"):
        run("arc_is", back_end(model_for(tokenizer), tokenizer=tokenizer), apply_chat_template=False)
