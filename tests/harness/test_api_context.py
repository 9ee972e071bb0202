"""Servers whose context is too small: one that refuses, and one that cuts in silence. A token is a word."""

import json

import pytest
from harness_runs import evaluate, prompts, record
from mock_api import ITEMS, TASK, run, saying
from transformers import AutoTokenizer

from lm_eval_icelandic.errors import UserError

# As each provider words it.
REFUSALS = [
    (400, {"error": {"code": "context_length_exceeded"}}),
    (400, {"error": {"message": "Your input exceeds the context window of this model"}}),
    (400, {"error": {"message": "prompt is too long: 300 tokens > 200 maximum"}}),
    (400, {"object": "error", "message": "too large for model with 200 maximum context length"}),
    (400, [{"error": {"message": "The input token count (300) exceeds the maximum number of tokens"}}]),
    (422, {"error": "Input validation error: `inputs` must have less than 200 tokens. Given: 300"}),
    (400, {"error": {"type": "exceed_context_size_error"}}),
    {"error": {"code": 400, "message": "litellm.ContextWindowExceededError"}},
    saying("", "model_length"),
    413,
    (429, {"error": {"message": "Request too large for some-model on tokens per min"}}),
]


def words(messages):
    return sum(len(message["content"].split()) for message in messages)


def refusing(context, refusal=REFUSALS[0]):
    return lambda body: refusal if words(body["messages"]) > context else saying("já")


def cutting(context, drops_messages):
    def reply(body):
        messages = body["messages"]
        while drops_messages and len(messages) > 1 and words(messages) > context:
            messages = messages[1:]
        usage = {"prompt_tokens": min(context, words(messages)), "completion_tokens": 1}
        return saying("já" if words(body["messages"]) <= context else "nei") | {"usage": usage}

    return reply


def asked(results):
    return [json.loads(prompt) for (prompt,) in prompts(results, TASK)]


def chat_run(model, **settings):
    return evaluate(TASK, model, apply_chat_template=True, **settings)


@pytest.mark.parametrize("refusal", REFUSALS, ids=str)
def test_a_refused_prompt_loses_as_few_shots_as_it_can(api, refusal):
    whole, results = chat_run(api(saying("já"))), chat_run(api(refusing(200, refusal), num_concurrent=3))
    for full, fitted in zip(asked(whole), asked(results), strict=True):
        assert fitted == full[-len(fitted) :] and words(fitted) <= 200 < words(full[-len(fitted) - 2 :])
    assert record(results, TASK)["shots_lost"] == ITEMS and results["results"][TASK]["unparsed,none"] == 0


def test_an_item_that_is_refused_alone_is_too_long_until_the_server_has_room(api, tmp_path):
    sizes = sorted(words(messages[-1:]) for messages in asked(chat_run(api(saying("já")))))
    cache = str(tmp_path / "cache")
    row = run(api(refusing(sizes[-1] - 1)), use_cache=cache)
    assert row["too_long,none"] == sizes.count(sizes[-1]) / ITEMS and row["sample_len"] == ITEMS
    assert not {"too_long,none", "shots_lost,none"} & run(api(saying("já")), use_cache=cache).keys()
    with pytest.raises(UserError, match=f"No item of {TASK} fits the server's context"):
        run(api(refusing(1)))


@pytest.mark.parametrize("is_listed", [False, True])
def test_the_room_for_thinking_follows_the_servers_context(api, is_listed):
    def reply(body):
        is_refused = words(body["messages"]) + body["max_tokens"] > 4096
        return (
            (400, {"error": "This model's maximum context length is 4096 tokens."})
            if is_refused
            else saying("já")
        )

    api.pages = {"/v1/models": {"data": [{"id": "some-model", "max_model_len": 4096}]}} if is_listed else {}
    row = run(api(reply, path="/v1/chat/completions"))
    assert "shots_lost,none" not in row and api.bodies[-1]["max_tokens"] == 1024
    assert len(api.bodies) == (ITEMS if is_listed else 2 * ITEMS)


def test_an_answer_that_the_context_ended_is_asked_for_with_fewer_shots(api):
    def reply(body):
        used = words(body["messages"])
        written = min(40, 400 - used)
        usage = {"prompt_tokens": used, "completion_tokens": written}
        return (saying("já") if written == 40 else saying("Hmm", "length")) | {"usage": usage}

    api.pages = {"/props": {"default_generation_settings": {"n_ctx": 400}}}
    results = chat_run(api(reply))
    assert record(results, TASK)["shots_lost"] == ITEMS and results["results"][TASK]["unparsed,none"] == 0


@pytest.mark.parametrize("drops_messages", [False, True])
@pytest.mark.parametrize("context", [200, 370, 450])
def test_no_answer_to_a_prompt_that_was_cut_is_scored(api, context, drops_messages):
    whole, results = chat_run(api(saying("já"))), chat_run(api(cutting(context, drops_messages)))
    assert {sample["outcome"]["answer"] for sample in results["samples"][TASK]} == {"correct"}
    for full, fitted in zip(asked(whole), asked(results), strict=True):
        # The check itself needs a few words of room.
        assert fitted == full or words(full[-len(fitted) - 2 :]) > context - 16


def test_a_server_with_room_is_sent_one_request_more(api):
    assert "shots_lost,none" not in run(api(cutting(10**6, True)))
    assert len(api.bodies) == ITEMS + 1


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": 0}, {"prompt_tokens": 10}])
def test_a_server_that_does_not_count_is_warned_of_and_loses_no_shots(api, usage, caplog):
    assert "shots_lost,none" not in run(api(saying("já") | {"usage": usage}))
    assert "cannot be noticed" in caplog.text


# Completions, for which the harness has a tokenizer.


@pytest.fixture
def with_bos(model_with_bos):
    settings = {"back_end": "local-completions", "model": str(model_with_bos)}
    return AutoTokenizer.from_pretrained(model_with_bos), settings


def echoing(context=10**6):
    def reply(body):
        if len(body["prompt"][0]) > context:
            return REFUSALS[0]
        chances = [-1.0] * (len(body["prompt"][0]) + 1)
        logprobs = {"token_logprobs": chances, "top_logprobs": [{"x": -1.0}] * len(chances)}
        return {"choices": [{"index": 0, "text": "já", "logprobs": logprobs}]}

    return reply


@pytest.mark.parametrize("chat", [False, True])
@pytest.mark.parametrize("task", ["scala_is", TASK])
def test_completions_get_the_tokens_that_hf_would(api, with_bos, task, chat):
    tokenizer, settings = with_bos
    results = evaluate(task, api(echoing(), **settings), limit=1, apply_chat_template=chat)
    prompt, label = results["samples"][task][0]["arguments"][0]
    text = prompt.removeprefix(tokenizer.bos_token) + (label if task == "scala_is" else "")
    assert api.bodies[0]["prompt"] == [tokenizer.encode(text)]
    assert api.bodies[0]["prompt"][0].count(tokenizer.bos_token_id) == 1


def test_all_labels_of_a_refused_item_lose_the_same_shots(api, with_bos):
    results = evaluate("scala_is", api(echoing(300), **with_bos[1]))
    assert record(results, "scala_is")["shots_lost"] == ITEMS
    assert all(len({prompt for prompt, _ in one["arguments"]}) == 1 for one in results["samples"]["scala_is"])


@pytest.mark.parametrize(("stated", "context"), [({}, 8192), ({"max_length": 1001}, 1000)])
def test_completions_take_the_servers_context_unless_told_less(api, with_bos, stated, context):
    api.pages = {"/v1/models": {"data": [{"id": "any", "max_model_len": 8192}]}}
    results = evaluate(TASK, api(echoing(), path="/v1/completions", **with_bos[1], **stated))
    assert record(results, TASK)["context"] == context


@pytest.mark.parametrize("logprobs", [None, {"content": [{"logprob": -1}]}, {"token_logprobs": [-1.0]}])
@pytest.mark.parametrize("back_end", ["local-completions", "gguf"])
def test_a_server_that_scores_no_prompt_is_pointed_to_the_twins(api, with_bos, logprobs, back_end):
    reply = {"choices": [{"index": 0, "text": "x", "logprobs": logprobs}]}
    with pytest.raises(UserError, match=r"no log-probabilities.* --tasks scala_is_gen,nqii$"):
        evaluate("scala_is,nqii", api(reply, **with_bos[1] | {"back_end": back_end}))


def test_an_echo_that_lacks_a_token_is_never_scored(api, with_bos):
    def reply(body):
        return echoing()(body | {"prompt": [body["prompt"][0][1:]]})

    with pytest.raises(UserError, match="no log-probabilities"):
        evaluate("scala_is", api(reply, **with_bos[1]))


def test_messages_are_not_sent_as_a_completion(api, with_bos):
    with pytest.raises(UserError, match="Use --model local-chat-completions"):
        chat_run(api(500, tokenized_requests=False, **with_bos[1]))


def test_a_full_context_is_noticed_in_a_batch(api):
    def reply(body):
        sizes = [len(prompt.split()) for prompt in body["prompt"]]
        choices = [
            {"text": "já" * (size < 100), "finish_reason": ["length", "stop"][size < 100]} for size in sizes
        ]
        return {"choices": choices, "usage": {"prompt_tokens": sum(sizes), "completion_tokens": 1}}

    api.pages = {"/props": {"default_generation_settings": {"n_ctx": 101}}}
    row = evaluate(TASK, api(reply, back_end="local-completions", tokenizer_backend=None, batch_size=3))[
        "results"
    ][TASK]
    assert (row["shots_lost,none"], row["unparsed,none"]) == (1, 0)


def test_a_server_that_fails_only_the_check_is_warned_of(api, caplog):
    roomy = cutting(10**6, False)
    assert run(api(lambda body: 500 if body["max_tokens"] == 1 else roomy(body)))["unparsed,none"] == 0
    assert "cannot be noticed" in caplog.text


def test_a_full_cache_serves_with_its_server_off(api, tmp_path):
    api.pages = {"/v1/models": {"data": [{"id": "some-model", "max_model_len": 4096}]}}
    row = run(api(saying("já")), use_cache=str(tmp_path / "cache"))
    api.pages = {}
    assert run(api("drop"), use_cache=str(tmp_path / "cache")) == row
