"""The harness's API classes against a mock that fails: retries, rate limits, filters and secrets."""

import re
import time
import traceback
from email.utils import formatdate

import pytest
from harness_runs import evaluate, write_stock_task
from mock_api import ITEMS, TASK, run, saying

from lm_eval_icelandic.errors import UserError

# Sent with status 200, as gateways do.
ERROR = {"error": {"code": 429, "message": "Slow down"}}
OUTAGES = [
    ERROR,
    saying("", "error"),
    saying("ne", "error"),
    saying("ne", "abort"),
    saying("nei") | {"error": {"message": "Provider disconnected"}},
    {"choices": [saying("nei")["choices"][0] | {"error": {"code": 502}}]},
    {"choices": [saying("")["choices"][0] | {"provider_specific_fields": {"native_finish_reason": "error"}}]},
    {"object": "error", "message": {"detail": "Busy"}},
    {"detail": "Not ready"},
    {"choices": []},
    saying(None, None),
    (500, {"error": {"message": "Context size has been exceeded."}}),
    {"choices": [{"index": 0}]},
    [],
    None,
    "page",
    "drop",
    500,
    (500, {"error": {"code": "content_filter_error"}}),
]
FILTERED = (400, {"error": {"code": "content_filter"}})
FILTERS = [
    FILTERED,
    FILTERED[1],
    (400, {"error": {"message": "flagged as potentially violating our usage policy"}}),
    (400, {"error": {"message": "Output blocked by content filtering policy"}}),
    (403, {"error": {"message": 'some-model requires moderation. Your input was flagged for "violence".'}}),
    (400, {"error": {"message": "litellm.ContentPolicyViolationError: blocked"}}),
    (400, {"error": {"message": "Content Exists Risk"}}),
    {"choices": [{"index": 0, "finish_reason": "content_filter: PROHIBITED_CONTENT"}]},
]


@pytest.mark.parametrize("fault", OUTAGES, ids=str)
def test_an_outage_is_tried_again_and_never_scored(api, fault, tmp_path):
    row = run(api(saying("já"), fault, saying("já"), num_concurrent=3))
    assert (len(api.bodies), row["sample_len"], row["unparsed,none"]) == (ITEMS + 1, ITEMS, 0)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "reply",
    [
        saying(None, reasoning_content="já"),
        saying(None, refusal="I cannot help with that."),
        saying("I cannot help with that."),
        *FILTERS,
    ],
    ids=str,
)
def test_a_refusal_is_wrong_and_stays_in_the_denominator(api, reply):
    row = run(api(saying("já"), reply, saying("já")))
    assert (len(api.bodies), row["sample_len"], row["unparsed,none"]) == (ITEMS, ITEMS, 1 / ITEMS)


@pytest.mark.parametrize("concurrent", [1, 3])
@pytest.mark.parametrize("fault", [500, "drop", ERROR, saying("", "error")], ids=str)
def test_a_lasting_fault_loses_no_finished_answer_and_caches_none_of_its_own(api, fault, concurrent):
    with pytest.raises(UserError, match="The API gave no answer") as failure:
        run(api(saying("já"), saying(None), saying("nei"), fault, num_concurrent=concurrent))
    cache = re.search(r"3 answers are saved. To go on, add: --use_cache (.*)", str(failure.value))[1]
    with pytest.raises(UserError, match="holds the answers of another model"):
        run(api(saying("já"), model="another"), use_cache=cache)
    row = run(api(saying("já")), use_cache=cache)
    assert (len(api.bodies), row["sample_len"], row["empty,none"]) == (ITEMS - 3, ITEMS, 1 / ITEMS)


@pytest.mark.parametrize("back_end", ["local-chat-completions", "local-completions"])
def test_a_lasting_fault_waits_for_the_answers_under_way_and_asks_no_more(api, back_end):
    settings = {"back_end": back_end, "num_concurrent": 2, "max_retries": 1, "tokenizer_backend": None}
    with pytest.raises(UserError, match="2 answers are saved"):
        evaluate(TASK, api(saying("já"), "late", 500, **settings), apply_chat_template="chat" in back_end)
    assert len(api.bodies) == 3


@pytest.mark.parametrize(
    "fault",
    [
        401,
        404,
        (429, {"error": {"code": "insufficient_quota"}}),
        (429, {}, {"Retry-After": "86400"}),
    ],
    ids=str,
)
def test_what_no_wait_can_mend_is_not_tried_again(api, fault):
    with pytest.raises(UserError, match="The API gave no answer: 4"):
        run(api(fault))
    assert len(api.bodies) == 1


@pytest.mark.parametrize(
    ("status", "headers"),
    [
        (429, lambda: {"Retry-After": "1"}),
        (503, lambda: {"retry-after-ms": "1000"}),
        (429, lambda: {"Retry-After": formatdate(time.time() + 2, usegmt=True)}),
    ],
)
def test_every_worker_waits_as_it_is_told(api, status, headers):
    def refuse_or_answer(_):
        if len(api.bodies) == 2 or time.monotonic() < api.times[1] + 0.99:
            return status, {}, headers()
        return saying("já")

    row = run(api(saying("já"), refuse_or_answer, num_concurrent=2, max_retries=1))
    # Only those that were under way when the first was refused.
    assert row["unparsed,none"] == 0 and len(api.bodies) <= ITEMS + 2


def test_rate_limits_end_a_run_only_when_nothing_gets_through(api):
    assert run(api(*([429] * 8 + [saying("já")]) * ITEMS))["unparsed,none"] == 0
    with pytest.raises(UserError, match="lower num_concurrent"):
        run(api(429))
    assert len(api.bodies) == 9


def test_the_waits_double(api, monkeypatch):
    waits = []
    monkeypatch.setattr("lm_eval_icelandic.api_client.client.LONGEST_BACKOFF", 5)
    monkeypatch.setattr(
        "lm_eval_icelandic.api_client.client.Client._sleep", lambda _, wait: waits.append(wait)
    )
    run(api(*[500] * 4, saying("já"), max_retries=5))
    assert waits == [1, 2, 4, 5]


@pytest.mark.parametrize(
    ("fault", "shown"),
    [
        ((400, {"error": "no such model"}), "400 .*no such model"),
        ((401, {"error": "not-a-key is wrong"}), r"401 .*\[hidden\] is wrong"),
        ((401, {"error": "not-a-key-either is wrong"}), r"401 .*\[hidden\] is wrong"),
        ("page", "text/html in place of JSON"),
    ],
)
def test_a_failure_shows_its_cause_and_not_the_key(api, fault, shown, caplog):
    model = api(fault, back_end="openai-chat-completions", path="?key=not-a-key-either")
    with pytest.raises(UserError, match=shown) as failure:
        run(model)
    assert "not-a-key" not in caplog.text + "".join(traceback.format_exception(failure.value))


def test_a_key_from_a_windows_file_is_not_shown(api, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "not-a-key\r")
    with pytest.raises(UserError, match="InvalidHeader") as failure:
        run(api(saying("já"), back_end="openai-chat-completions"))
    assert "not-a-key" not in "".join(traceback.format_exception(failure.value))


def test_a_full_cache_needs_no_key(api, monkeypatch, tmp_path):
    cache = str(tmp_path / "cache")
    row = run(api(saying("já"), back_end="openai-chat-completions"), use_cache=cache)
    monkeypatch.delenv("OPENAI_API_KEY")
    assert run(api(500, back_end="openai-chat-completions"), use_cache=cache) == row


def test_an_error_in_place_of_log_probabilities_is_shown(api, tiny_model):
    model = api(ERROR, back_end="local-completions", model=str(tiny_model), num_concurrent=2)
    with pytest.raises(UserError, match="Slow down"):
        evaluate("scala_is", model)


def test_a_stock_task_is_retried_but_a_blocked_prompt_of_its_own_stops_the_run(api, tmp_path):
    settings = {"include_path": write_stock_task(tmp_path, "stock"), "apply_chat_template": True}
    results = evaluate(f"stock,{TASK}", api(*[saying("já")] * ITEMS, ERROR, saying("Sunnan")), **settings)
    assert results["results"]["stock"]["exact_match,none"] == 1
    assert "repeat_penalty" not in api.bodies[-1]
    with pytest.raises(UserError, match=f"(?s)content_filter.*{ITEMS} answers are saved"):
        evaluate(f"stock,{TASK}", api(*[saying("já")] * ITEMS, FILTERED), **settings)


def test_a_blocked_batch_does_not_count_against_its_other_prompts(api):
    def block_one(body):
        if any(prompt.endswith(last) for prompt in body["prompt"]):
            return FILTERED
        return {"choices": [{"index": index, "text": "já"} for index in range(len(body["prompt"]))]}

    last = min((sample["arguments"][0][0] for sample in evaluate(TASK)["samples"][TASK]), key=len)
    model = api(block_one, back_end="local-completions", batch_size=3, tokenizer_backend=None)
    assert evaluate(TASK, model)["results"][TASK]["empty,none"] == 1 / ITEMS


@pytest.mark.parametrize("blocked", [FILTERED, FILTERS[-1]], ids=str)
def test_a_filter_that_blocks_most_prompts_gives_no_score_and_is_asked_again(api, blocked, tmp_path):
    cache = str(tmp_path / "cache")
    with pytest.raises(UserError, match=f"blocked 4 of the 6 prompts of {TASK}"):
        run(api(saying("já"), saying("já"), blocked), use_cache=cache)
    row = run(api(saying("já")), use_cache=cache)
    assert (len(api.bodies), row["unparsed,none"]) == (4, 0)


def test_a_blocked_prompt_earns_nothing_for_the_words_that_stand_in(api):
    results = evaluate("rrn", api(FILTERED, saying("Frétt")), apply_chat_template=True)
    (blocked,) = [one["outcome"] for one in results["samples"]["rrn"] if "blocked" in one["resps"][0][0]]
    assert (blocked["status"], blocked["credit"]) == ("empty", 0)


def test_a_chat_api_is_pointed_to_the_gen_suite_at_once(api, data_folder):
    with pytest.raises(UserError, match=r"--tasks icelandic_suite_gen --apply_chat_template$"):
        evaluate("icelandic_suite", api(500), options={"data": "full"})
    with pytest.raises(UserError, match="Add --apply_chat_template"):
        evaluate("icelandic_suite_gen", api(500))
    assert not api.bodies and not data_folder.exists()
