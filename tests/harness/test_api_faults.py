"""The harness's chat API classes against a mock that fails, and what they send to it."""

import json
import re
from http.server import BaseHTTPRequestHandler

import pytest
from harness_runs import evaluate
from lm_eval.api.registry import get_model
from upstream_layouts import serving

from lm_eval_icelandic.errors import UserError

TASK, ITEMS = "scala_is_gen", 6
# Sent with status 200, as gateways do.
ERROR = {"error": {"code": 429, "message": "Slow down"}}


def saying(content, **more):
    return {"choices": [{"index": 0, "message": {"content": content, **more}}]}


@pytest.fixture
def api(monkeypatch, tmp_path):
    """Builds a model on a server that gives `replies` in turn, the last one for ever."""
    monkeypatch.setattr("tenacity.wait_exponential.__call__", lambda *_: 0)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setenv("OPENAI_API_KEY", "not-a-key")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "not-a-key")
    script = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            build.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            reply = script.pop(0) if len(script) > 1 else script[0]
            if reply != "drop":
                self.send_response(reply if isinstance(reply, int) else 200)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    def build(*replies, back_end="local-chat-completions", model="some-model", **arguments):
        script[:], build.bodies = replies, []
        return get_model(back_end)(model=model, base_url=address, **arguments)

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
    row = run(api(saying("já"), seed=7), use_cache=cache)
    asked_again = [body for body in api.bodies if body["seed"] == 7]
    assert (len(asked_again), row["sample_len"], row["empty,none"]) == (ITEMS - 3, ITEMS, 1 / ITEMS)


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
