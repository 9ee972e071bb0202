"""What is sent to an API, what is read from its reply, and what the results record of both."""

import json
import sys
from types import SimpleNamespace

import pytest
from harness_runs import answers, evaluate, record
from lm_eval.models.openai_completions import LocalChatCompletion
from mock_api import ITEMS, TASK, run, saying

from lm_eval_icelandic.errors import UserError

STANDARD = {"model", "messages", "temperature", "top_p", "presence_penalty", "frequency_penalty"}


def strict(allowed, complaint, status=400):
    """A provider that names the first parameter which it does not take."""

    def reply(body):
        extra = sorted(body.keys() - allowed)
        return (status, {"error": complaint.format(name=extra[0], body=body)}) if extra else saying("já")

    return reply


def whole_run(model, **settings):
    return evaluate(TASK, model, apply_chat_template=True, **settings)


@pytest.mark.parametrize("back_end", ["local-chat-completions", "openai-chat-completions"])
@pytest.mark.parametrize("model", ["Qwen2.5-72B", "gpt-5-chat", "o3"])
def test_decoding_is_greedy_whatever_the_name(api, back_end, model):
    results = whole_run(api(saying("já"), back_end=back_end, model=model), limit=1)
    (body,) = api.bodies
    assert (body["temperature"], body["max_tokens"], body["repeat_penalty"]) == (0, 4096, 1)
    assert "stop" not in body
    assert [message["role"] for message in body.pop("messages")] == ["user", "assistant"] * 12 + ["user"]
    assert record(results, TASK)["sent"] == body


@pytest.mark.parametrize("concurrent", [1, 4])
@pytest.mark.parametrize(
    ("complaint", "status"),
    [
        ("Unknown parameter: '{name}'.", 400),
        ('Extra inputs are not permitted, at ["body", "{name}"]', 422),
        ("Extra inputs are not permitted: {name}, in {body}", 400),
    ],
)
def test_a_refused_parameter_is_left_out_and_decoding_stays_greedy(api, complaint, status, concurrent):
    model = api(strict({*STANDARD, "max_tokens"}, complaint, status), num_concurrent=concurrent)
    results = whole_run(model)
    assert results["results"][TASK]["unparsed,none"] == 0 and len(api.bodies) <= ITEMS + 8
    assert api.bodies[-1]["temperature"] == results["configs"][TASK]["generation_kwargs"]["temperature"] == 0


def test_a_refusal_that_names_nothing_costs_only_what_we_added(api):
    run(api(strict({*STANDARD, "max_tokens", "seed"}, "Request contains an invalid argument.")))
    assert set(api.bodies[-1]) == {"model", "messages", "temperature", "max_tokens", "seed"}


def test_a_model_that_cannot_be_greedy_is_recorded_so_even_from_the_cache(api, caplog, tmp_path):
    allowed = {"model", "messages", "max_completion_tokens", "seed"}
    for _ in range(2):
        model = api(strict(allowed, "Unsupported parameter: '{name}' is not supported with this model."))
        results = whole_run(model, use_cache=str(tmp_path / "cache"))
        assert "temperature" not in results["configs"][TASK]["generation_kwargs"]
        assert record(results, TASK)["sent"] == {
            "model": "some-model",
            "max_completion_tokens": 4096,
            "seed": 1234,
        }
    assert not api.bodies and "refuses a temperature of 0" in caplog.text


@pytest.mark.parametrize("chosen", [{"temperature": 0.7}, {"repeat_penalty": 1.3}])
def test_what_the_user_chose_is_sent_or_the_run_ends(api, chosen):
    run(api(saying("já")), gen_kwargs=chosen)
    assert chosen.items() <= api.bodies[0].items()
    with pytest.raises(UserError, match="Unknown parameter"):
        run(api((400, {"error": f"Unknown parameter: {[*chosen]}"})), gen_kwargs=chosen)
    assert all(chosen.items() <= body.items() for body in api.bodies)


def test_anthropic(api):
    def reply(body):
        if "temperature" in body:
            return 400, {"error": {"message": "`temperature` is deprecated for this model."}}
        parts = [{"type": "thinking", "thinking": "nei"}, {"type": "text", "text": "já"}]
        usage = {"input_tokens": 5, "cache_read_input_tokens": 90, "output_tokens": 2}
        return {"content": parts, "stop_reason": "end_turn", "usage": usage, "model": "claude-1"}

    refusal = {"content": [], "stop_reason": "refusal"}
    results = whole_run(api(reply, refusal, reply, back_end="anthropic-chat-completions"))
    assert results["results"][TASK]["empty,none"] == results["results"][TASK]["unparsed,none"] == 1 / ITEMS
    assert set(api.bodies[-1]) == {"model", "messages", "max_tokens"}
    assert record(results, TASK)["usage"] == {"requests": 5, "prompt_tokens": 475, "completion_tokens": 10}


def test_content_in_parts(api):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "nei"}]}
    parts = [thought, {"type": "text", "text": "j"}, {"type": "text", "text": "á\ud800"}]
    assert answers(whole_run(api(saying(parts))), TASK) == ["já?"] * ITEMS


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (saying("Hmm, kannski já", "length"), "unfinished_thinking"),
        (saying(None, "length", reasoning="Hmm, kannski já"), "unfinished_thinking"),
        ((400, {"error": "max_tokens or model output limit was reached"}), "unfinished_thinking"),
        (saying("Hmm</think>já", "length"), "ok"),
        (saying("já", "length", reasoning_content="Hmm"), "ok"),
    ],
    ids=str,
)
def test_a_reply_that_was_cut_off_is_graded_only_after_its_thinking(api, reply, status, tmp_path):
    for _ in ("asked", "cached"):
        results = whole_run(api(reply), use_cache=str(tmp_path / "cache"))
        assert {sample["outcome"]["status"] for sample in results["samples"][TASK]} == {status}
        assert results["results"][TASK]["truncated,none"] == 1
    assert not api.bodies


def test_usage_and_the_served_model_are_recorded_across_a_resume(api, tmp_path):
    def served(version):
        def reply(body):
            usage = {"prompt_tokens": len(json.dumps(body["messages"]).split()), "completion_tokens": 2}
            return saying("já") | {"model": version, "usage": usage}

        return reply

    whole = record(whole_run(api(served("v1"))), TASK)
    assert (whole["usage"]["requests"], whole["usage"]["completion_tokens"]) == (ITEMS, 2 * ITEMS)
    whole_run(api(served("v1")), limit=2, use_cache=str(tmp_path / "cache"))
    resumed = record(whole_run(api(served("v2")), use_cache=str(tmp_path / "cache")), TASK)
    assert (resumed["usage"], resumed["served_models"]) == (whole["usage"], ["v1", "v2"])


def test_gguf_sends_its_limit_and_no_key(api):
    results = evaluate("nqii", api({"choices": [{"text": "Hekla"}]}, back_end="gguf"))
    assert api.bodies[0]["max_tokens"] == results["configs"]["nqii"]["generation_kwargs"]["max_gen_toks"]
    assert "not-a-key" not in str(api.headers)


def test_a_users_subclass_keeps_its_own_format_and_transport(api):
    class OwnFormat(LocalChatCompletion):
        def parse_generations(self, outputs, **_):
            return [outputs["said"]]

    class OwnTransport(OwnFormat):
        def model_call(self, **_):
            return {"said": "nei"}

    api({"said": "já"})
    for own, said in ((OwnFormat, "já"), (OwnTransport, "nei")):
        assert answers(whole_run(own(model="own", base_url=api.address)), TASK) == [said] * ITEMS


@pytest.mark.parametrize("method", ["model_call", "parse_generations"])
def test_a_subclass_is_not_scored_on_outages_filters_or_thoughts(api, method):
    def pass_on(self, *args, **kwargs):
        return getattr(LocalChatCompletion, method)(self, *args, **kwargs)

    api({"detail": "Busy"}, saying("", "content_filter"), saying("Kannski já", "length"), saying("já"))
    row = run(type("Own", (LocalChatCompletion,), {method: pass_on})(model="own", base_url=api.address))
    assert len(api.bodies) == ITEMS + 1
    assert (row["empty,none"], row["unfinished_thinking,none"]) == (1 / ITEMS, 1 / ITEMS)


def test_litellm_s_exceptions_are_read_like_any_reply(api, monkeypatch):
    class BadRequestError(Exception):
        status_code, body = 400, "{'code': 'content_filter'}"

    class RateLimitError(Exception):
        status_code = 429

    script = [RateLimitError("wait"), BadRequestError("no")]

    def completion(**_):
        assert not litellm.drop_params
        if script:
            raise script.pop(0)
        return SimpleNamespace(model_dump=lambda: saying("já"))

    litellm = SimpleNamespace(completion=completion)
    monkeypatch.setitem(sys.modules, "litellm", litellm)
    assert run(api(back_end="litellm"))["unparsed,none"] == 1 / ITEMS
