"""The harness's chat API classes against a mock that fails, and what they send to it."""

import json
import re
import threading
import time
import traceback
from http.server import BaseHTTPRequestHandler
from unittest.mock import Mock

import pytest
from harness_runs import evaluate, write_stock_task
from lm_eval.api.registry import get_model
from upstream_layouts import serving

from lm_eval_icelandic.errors import UserError

TASK, ITEMS = "scala_is_gen", 6
# Sent with status 200, as gateways do.
ERROR = {"error": {"code": 429, "message": "Slow down"}}
FILTERED = (400, {"error": {"code": "content_filter"}})


def saying(content, **more):
    return {"choices": [{"index": 0, "message": {"content": content, **more}}]}


@pytest.fixture
def api(monkeypatch, tmp_path):
    """Builds a model on a server that gives `replies` in turn, the last one for ever.

    A "late" reply is held back until well after the next request has been answered.
    """
    monkeypatch.setattr("tenacity.wait_exponential.__call__", lambda *_: 0)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setenv("OPENAI_API_KEY", "not-a-key")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "not-a-key")
    script, arrival = [], threading.Condition()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            with arrival:
                build.bodies.append(body)
                reply = script.pop(0) if len(script) > 1 else script[0]
                arrival.notify_all()
                if reply == "late":
                    arrival.wait_for(lambda: len(build.bodies) > 1, timeout=20)
            if reply == "late":
                time.sleep(0.3)
                reply = {"choices": [{"index": 0, "text": "já", "message": {"content": "já"}}]}
            if reply == "page":
                self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<p>Sign in")
            elif reply != "drop":
                reply = (reply, {}) if isinstance(reply, int) else reply
                status, reply = reply if isinstance(reply, tuple) else (200, reply)
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    def build(*replies, back_end="local-chat-completions", model="some-model", query="", **arguments):
        script[:], build.bodies = replies, []
        return get_model(back_end)(model=model, base_url=address + query, **arguments)

    with serving(Handler) as address:
        yield build


def run(model, **settings):
    return evaluate(TASK, model, apply_chat_template=True, **settings)["results"][TASK]


@pytest.mark.parametrize("concurrent", [1, 3])
@pytest.mark.parametrize(
    ("fault", "unparsed"),
    [
        (429, 0),
        (500, 0),
        ("drop", 0),
        (ERROR, 0),
        (saying(None, reasoning_content="já"), 1),
        (saying(None, refusal="I cannot help with that."), 1),
        (saying("I cannot help with that."), 1),
        ({"choices": []}, 1),
        (FILTERED, 1),
        (FILTERED[1], 1),
        ((400, {"error": {"message": "flagged as potentially violating our usage policy"}}), 1),
        ((400, {"error": {"message": "Output blocked by content filtering policy"}}), 1),
        ((500, {"error": {"code": "content_filter_error"}}), 0),
    ],
)
def test_a_fault_never_shrinks_the_denominator(api, fault, unparsed, concurrent, tmp_path):
    row = run(api(saying("já"), fault, saying("já"), num_concurrent=concurrent))
    assert (row["sample_len"], row["unparsed,none"]) == (ITEMS, unparsed / ITEMS)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("concurrent", [1, 3])
@pytest.mark.parametrize("fault", [500, "drop", ERROR])
def test_a_lasting_fault_loses_no_finished_answer(api, fault, concurrent):
    with pytest.raises(UserError) as failure:
        run(api(saying("já"), saying(None), saying("nei"), fault, num_concurrent=concurrent))
    assert re.search(r"500|isconnected|Connection|sent an error.*Slow down", str(failure.value.__cause__))
    cache = re.search(r"3 answers are saved. To go on, add: --use_cache (.*)", str(failure.value))[1]
    with pytest.raises(UserError, match="holds the answers of another model"):
        run(api(saying("já"), model="another"), use_cache=cache)
    row = run(api(saying("já")), use_cache=cache)
    assert (len(api.bodies), row["sample_len"], row["empty,none"]) == (ITEMS - 3, ITEMS, 1 / ITEMS)


@pytest.mark.parametrize("back_end", ["local-chat-completions", "local-completions"])
def test_a_lasting_fault_waits_for_the_answers_under_way_and_asks_no_more(api, back_end):
    model = api("late", 500, back_end=back_end, num_concurrent=2, max_retries=1, tokenizer_backend=None)
    with pytest.raises(UserError, match="1 answers are saved"):
        evaluate(TASK, model, apply_chat_template="chat" in back_end)
    assert len(api.bodies) < ITEMS


@pytest.mark.parametrize("concurrent", [1, 3])
@pytest.mark.parametrize(
    ("fault", "shown"),
    [
        ((400, {"error": "too long"}), "400 .*too long"),
        ((401, {"error": "not-a-key is wrong"}), r"401 .*\[hidden\] is wrong"),
        ((401, {"error": "not-a-key-either is wrong"}), r"401 .*\[hidden\] is wrong"),
        ("page", "text/html|Expecting value"),
    ],
)
def test_a_failure_shows_its_cause_and_not_the_key(api, fault, shown, concurrent, caplog):
    with pytest.raises(Exception, match=shown) as failure:
        run(
            api(
                fault,
                back_end="openai-chat-completions",
                query="?key=not-a-key-either",
                num_concurrent=concurrent,
            )
        )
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


def test_an_interrupt_names_the_saved_answers(api):
    model = api(saying("já"))
    model.model_call = Mock(side_effect=[saying("já"), saying("já"), KeyboardInterrupt])
    with pytest.raises(KeyboardInterrupt, match="2 answers are saved"):
        run(model)


def test_an_error_in_place_of_log_probabilities_is_shown(api, tiny_model):
    model = api(ERROR, back_end="local-completions", model=str(tiny_model), num_concurrent=2)
    with pytest.raises(UserError, match="Slow down"):
        evaluate("scala_is", model)


def test_a_blocked_prompt_of_a_stock_task_stops_the_run_as_before(api, tmp_path):
    model = api(*[saying("já")] * ITEMS, FILTERED)
    with pytest.raises(UserError, match=f"{ITEMS} answers are saved") as failure:
        evaluate(
            f"stock,{TASK}", model, include_path=write_stock_task(tmp_path, "stock"), apply_chat_template=True
        )
    assert "content_filter" in str(failure.value.__cause__)


@pytest.mark.parametrize("concurrent", [1, 3])
def test_a_blocked_batch_does_not_count_against_its_other_prompts(api, concurrent):
    settings = {"batch_size": 2, "num_concurrent": concurrent, "tokenizer_backend": None}
    with pytest.raises(UserError, match="Use --batch_size 1"):
        evaluate(TASK, api(FILTERED, back_end="local-completions", **settings))


@pytest.mark.parametrize("concurrent", [1, 3])
@pytest.mark.parametrize(
    "blocked", [FILTERED, {"choices": [{"index": 0, "finish_reason": "content_filter"}]}]
)
def test_a_filter_that_blocks_most_prompts_gives_no_score_and_is_asked_again(
    api, blocked, concurrent, tmp_path
):
    cache = str(tmp_path / "cache")
    with pytest.raises(UserError, match=f"blocked 4 of the 6 prompts of {TASK}"):
        run(api(saying("já"), saying("já"), blocked, num_concurrent=concurrent), use_cache=cache)
    row = run(api(saying("já")), use_cache=cache)
    assert (len(api.bodies), row["unparsed,none"]) == (4, 0)


def test_a_blocked_prompt_earns_nothing_for_the_words_that_stand_in(api):
    results = evaluate("rrn", api(FILTERED, saying("Frétt")), apply_chat_template=True)
    (blocked,) = [one["outcome"] for one in results["samples"]["rrn"] if "blocked" in one["resps"][0][0]]
    assert (blocked["status"], blocked["credit"]) == ("empty", 0)


@pytest.mark.parametrize("concurrent", [1, 2])
@pytest.mark.parametrize(
    ("back_end", "model", "limit", "temperature"),
    [
        ("local-chat-completions", "Qwen/Qwen3-8B", "max_tokens", 0),
        ("local-chat-completions", "openai/gpt-oss-20b", "max_tokens", 0),
        ("openai-chat-completions", "gpt-4.1", "max_completion_tokens", 0),
        ("openai-chat-completions", "o3", "max_completion_tokens", 1),
        ("openai-chat-completions", "gpt-6", "max_completion_tokens", None),
        ("anthropic-chat-completions", "claude-sonnet-4-20250514", "max_tokens", 0),
        ("anthropic-chat-completions", "claude-haiku-4-5", "max_tokens", 0),
        ("anthropic-chat-completions", "claude-opus-4-7", "max_tokens", None),
    ],
)
def test_requests_hold_only_what_the_provider_accepts(api, back_end, model, limit, temperature, concurrent):
    run(
        api(saying("já") | {"content": []}, back_end=back_end, model=model, num_concurrent=concurrent),
        limit=1,
    )
    (body,) = api.bodies
    assert set(body) <= {"model", "messages", "seed", "temperature", "stop_sequences", limit}
    assert (body[limit], body.get("temperature")) == (4096, temperature)
    assert all(stop.strip() for stop in body.get("stop_sequences", []))
    assert [message["role"] for message in body["messages"]] == ["user", "assistant"] * 12 + ["user"]


def test_anthropic_thinking_blocks_and_refusals(api):
    thought = {"content": [{"type": "thinking", "thinking": "nei"}, {"type": "text", "text": "já"}]}
    row = run(api({"content": []}, thought, back_end="anthropic-chat-completions"))
    assert (row["sample_len"], row["empty,none"], row["unparsed,none"]) == (ITEMS, 1 / ITEMS, 1 / ITEMS)


def test_a_chat_api_is_pointed_to_the_gen_suite_at_once(api, data_folder):
    with pytest.raises(UserError, match=r"--tasks icelandic_suite_gen --apply_chat_template$"):
        evaluate("icelandic_suite", api(500), options={"data": "full"})
    with pytest.raises(UserError, match="Add --apply_chat_template"):
        evaluate("icelandic_suite_gen", api(500))
    assert not api.bodies and not data_folder.exists()
