"""Gold answers fit their token limit, however poor the tokenizer."""

import pytest
from harness_runs import Scripted, evaluate, record
from hypothesis import given
from hypothesis import strategies as st

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.prompts.token_limits import gold_room


class ByteLevel(Scripted):
    """A token is a byte, and an answer is cut at its limit."""

    def tok_encode(self, text):
        return list(text.encode())

    def generate_until(self, requests):
        pairs = zip(requests, super().generate_until(requests), strict=True)
        return [text.encode()[: one.args[1]["max_gen_toks"]].decode(errors="ignore") for one, text in pairs]


@pytest.mark.parametrize("context", [None, 200_000])
def test_gold_is_never_cut(real_data, context):
    names = [name for name, spec in catalogue.tasks().items() if spec.generates and not name.endswith("_gen")]
    results = evaluate(
        ",".join(names), ByteLevel(max_length=context), {"data": "full"}, num_fewshot=0, limit=300
    )
    for name in names:
        assert record(results, name)["truncated"] == 0
        assert results["results"][name][f"{catalogue.tasks()[name].score_key},none"] == pytest.approx(1), name


def test_the_limit_follows_the_tokenizer_but_not_the_items_that_are_scored_or_the_signature(real_data):
    def run(model, limit):
        results = evaluate("nqii", model, {"data": "full"}, limit=limit)
        (asked,) = {request.args[1]["max_gen_toks"] for request in model.requests}
        return asked, record(results, "nqii")["signature"]

    good, poor = run(Scripted(max_length=10**6), 2), run(ByteLevel(max_length=10**6), 2)
    assert good[0] < poor[0] == run(ByteLevel(max_length=10**6), 50)[0]
    assert good[1] == poor[1]


def test_a_limit_that_cuts_answers_is_counted_and_advised_on(caplog):
    row = evaluate("rrn", ByteLevel(max_length=10**5), gen_kwargs="max_gen_toks=8")["results"]["rrn"]
    assert row["truncated,none"] > 0.5 and "reached the token limit" in caplog.text


@given(st.lists(st.text("aþ ", max_size=60)), st.integers(1, 40))
def test_skipping_short_answers_changes_nothing(golds, least):
    def count(text):
        return len(text.replace("a", "").encode())

    assert gold_room(golds, count, least) == max([least, *(count(gold) + 4 for gold in golds)])
