import re
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lm_eval_icelandic.answers.thinking import MARKS, closing_mark, final_answer, has_ended_thought

THOUGHT = "Katla? Svarið er Katla.\n\nNei."
# What each family writes before its thought, between that and the answer, and after the answer.
TURNS = [
    ("<think>\n", "\n</think>\n\n", "<|im_end|>"),
    ("<think>", "</think>", "<｜end▁of▁sentence｜>"),
    ("[THINK]", "[/THINK]", "</s>"),
    ("<seed:think>", "</seed:think>", "<seed:eos>"),
    ("<mm:think>", "</mm:think>", ""),
    ("<ifm|think_fast>", "</ifm|think_fast>", ""),
    ("<|channel>thought\n", "<channel|>", "<turn|>"),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>", "<|END_RESPONSE|><|END_OF_TURN_TOKEN|>"),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_TEXT|>", "<|END_TEXT|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>", "<|return|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|channel|>final <|constrain|>json<|message|>", ""),
    (
        "<|open|>think<|sep|>",
        "<|close|>think<|sep|><|open|>response<|sep|>",
        "<|close|>response<|sep|><|close|>message<|sep|>",
    ),
    ("<|open|> think <|sep|>", "<|open|> response <|sep|>", "<|close|> response <|sep|>"),
    ("<|plamo:begin_think:plamo|>", "<|plamo:end_think:plamo|>", "<|plamo:tag|>"),
    (
        "<|message_model|><|content_thinking|>",
        "<|end_message|><|message_model|><|content_text|>",
        "<|end_message|>",
    ),
    (" to=self<|message|>", "<|eom|><|start|>assistant to=user<|message|>", "<|eot|>"),
    ("<ctrl0><ctrl1>", "<ctrl2>", "<ctrl0>"),
    ("<think>\n", "\n</think>\n<answer>\n", "\n</answer>"),
    ("<think>", "</think>\n<response>\n", "\n</response>"),
    ("<think:6124c78e>", "</think:6124c78e>", ""),
]
WITHOUT_TOKENS = [
    ("analysis", "assistantfinal", ""),
    (" to=self", "assistant to=user", ""),
    ("Here is my thought process:\n", "\nHere's my response:\n", ""),
]


def with_only_the_marks(text):
    """As a local model's tokens are decoded."""
    marks = " ".join([*MARKS, *MARKS.values()])
    return re.sub(r"<\|[^\s<>]+\|>", lambda token: token[0] if token[0] in marks else "", text)


@pytest.mark.parametrize("decoded", [str, with_only_the_marks])
@pytest.mark.parametrize(("opening", "closing", "ending"), TURNS + WITHOUT_TOKENS)
def test_only_the_answer_is_left(opening, closing, ending, decoded):
    whole, cut = decoded(f"{opening}{THOUGHT}{closing}Hekla{ending}"), decoded(opening + THOUGHT)
    assert (final_answer(whole), has_ended_thought(whole)) == ("Hekla", True)
    assert (final_answer(cut), has_ended_thought(cut)) == (None, False)
    assert final_answer(decoded(opening + THOUGHT + closing + ending)) == ""


@pytest.mark.parametrize(("opening", "closing", "ending"), TURNS)
def test_a_template_can_open_the_thought(opening, closing, ending):
    mark = closing_mark(f"Hvaða fjall?\nmodel\n{opening}")
    assert final_answer(f"{opening}{THOUGHT}{mark}Hekla") == "Hekla"
    assert final_answer(f"{THOUGHT}{closing}Hekla{ending}", already_thinking=True) == "Hekla"
    assert final_answer(THOUGHT, already_thinking=True) is None
    assert closing_mark(f"Hvaða fjall?\nmodel\n{opening}{closing}") == ""


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("<|START_RESPONSE|>Hekla<|END_RESPONSE|>", "Hekla"),
        ("<|channel|>final<|message|>Hekla<|return|>", "Hekla"),
        ("thought\nHekla", "Hekla"),
        ("Hekla<|im_end|>\n<|im_start|>user\nEn Katla?", "Hekla"),
        ("He wrote: Here is my response: no.", "He wrote: Here is my response: no."),
        ("1 < 2 | 3 > 2", "1 < 2 | 3 > 2"),
    ],
)
def test_an_answer_without_a_thought(output, expected):
    assert final_answer(output) == expected


@given(st.sampled_from(sorted(MARKS.items())), st.text(), st.text("aá1 .:\n{}"))
def test_no_thought_changes_the_answer(marks, thought, answer):
    assert final_answer(marks[0] + thought + marks[1] + answer) == answer.strip()


@pytest.mark.parametrize("piece", ["<|", "<think:", " ", "\n", "<|channel|>", "</think>", "<ctrl1"])
def test_a_flood_of_text_takes_little_time(piece):
    start = time.process_time()
    final_answer(piece * (500_000 // len(piece)))
    assert time.process_time() - start < 3
