"""Which runs are of one model, asked in one way."""

import json
import shutil
from itertools import permutations

import pytest


@pytest.fixture(scope="module")
def draws(make_run):
    return [make_run("checkpoints/latest", options={"draw": draw}) for draw in range(3)]


@pytest.fixture
def told(recorded, edited):
    """A copy of a run, which tells this of its weights."""

    def copy(run, key, value):
        if key.endswith("_sha"):
            return edited(run, lambda content: content["config"].update({key: value}))
        return recorded(run, **{key: value.split() if key == "served_models" else value or None})

    return copy


def in_one_folder(folder, runs):
    for run in runs:
        shutil.copytree(run, folder, dirs_exist_ok=True)
    return folder


def entrants(board):
    return {score["run"]: score["draws"] for score in board["scores"]}


KEYS = pytest.mark.parametrize("key", ["model_fingerprint", "served_models", "model_sha", "peft_sha"])


@KEYS
def test_new_weights_under_one_name_are_another_model(command, compare, draws, told, tmp_path, key):
    runs = [told(run, key, value) for run, value in zip(draws, ["aaaa", "bbbb", "aaaa"], strict=True)]
    board = compare(folder := in_one_folder(tmp_path / "runs", runs))
    assert entrants(board) == {"latest aaaa": 2, "latest bbbb": 1}
    assert "the model behind checkpoints/latest has changed: latest aaaa (20" in board["notes"]
    for target in ("eee", "model-card"):
        refusal = command("export", folder, "--to", target, "-o", tmp_path, fails=True)
        assert "latest bbbb: " in refusal and refusal.count("results_") == 3


def test_new_weights_on_other_tasks_give_no_mean(compare, make_run, told):
    runs = [told(make_run(tasks=task), "model_fingerprint", task) for task in ("scala_is", "nqii")]
    assert len(entrants(board := compare(*runs))) == len(board["scores"]) == 2


@KEYS
def test_a_run_that_cannot_tell_joins_only_a_sole_candidate(compare, draws, told, key):
    unknown, one, other = (told(run, key, value) for run, value in zip(draws, ["", "aa", "bb"], strict=True))
    assert entrants(compare(unknown, one)) == {"latest": 2}
    for runs in permutations([unknown, one, other]):
        assert list(entrants(compare(*runs)).values()) == [1, 1, 1]


def test_a_name_settles_which_model_a_run_is_of(compare, draws, told):
    one, other = (told(draws[at], "model_fingerprint", value) for at, value in enumerate(["aa", "bb"]))
    assert entrants(compare(f"old={one}", f"new={other}", f"new={draws[2]}")) == {"old": 1, "new": 2}


def test_served_versions_need_one_in_common(compare, draws, told):
    runs = [told(run, "served_models", value) for run, value in zip(draws, ["a", "a b", "b"], strict=True)]
    assert entrants(compare(*runs[:2])) == {"latest": 2}
    assert entrants(compare(*runs)) == {"latest a": 1, "latest a+b": 1, "latest b": 1}


def test_an_export_has_what_any_run_knew_of_the_weights(command, draws, told, tmp_path):
    runs = draws[0], told(told(draws[1], "model_sha", "abc"), "model_fingerprint", "def")
    command("export", *runs, "--to", "eee", "-o", tmp_path)
    details = json.loads(next(tmp_path.rglob("*.json")).read_bytes())["model_info"]["additional_details"]
    assert (details["commit"], details["model_fingerprint"]) == ("abc", "def")


@pytest.fixture
def with_arguments(draws, edited):
    def runs(*arguments):
        return [
            edited(run, lambda content, text=text: content["config"].update(model_args=f"model=lab/m,{text}"))
            for run, text in zip(draws, arguments, strict=False)
        ]

    return runs


@pytest.mark.parametrize(
    "speed",
    [
        "pack_tokens=256,cache_tokens=4096,batch_size=4",
        "parallelize=True,device_map=auto,max_memory_per_gpu=9GB,offload_folder=x,attn_implementation=sdpa",
        "tensor_parallel_size=2,gpu_memory_utilization=0.8,enforce_eager=True,max_num_seqs=8,swap_space=4",
        "tp_size=2,dp_size=2,mem_fraction_static=0.7,chunked_prefill_size=512,disable_cuda_graph=True",
        "num_concurrent=8,max_retries=9,timeout=60,verify_certificate=False,api_key=[hidden]",
    ],
)
def test_speed_and_placement_make_no_other_model(compare, with_arguments, speed):
    assert entrants(compare(*with_arguments("", speed))) == {"m": 2}


@pytest.mark.parametrize(
    "other",
    [
        "revision=step2",
        "dtype=float16",
        "max_length=512",
        "max_model_len=512",
        "kv_cache_dtype=fp8",
        "base_url=http://b",
    ],
)
def test_other_arguments_do(compare, with_arguments, other):
    assert list(entrants(compare(*with_arguments("", other))).values()) == [1, 1]


def test_a_hidden_secret_is_no_other_server(compare, with_arguments):
    urls = [f"base_url=https://me:{word}@api.example/v1?key={word}" for word in ("long-password", "[hidden]")]
    assert entrants(compare(*with_arguments(*urls))) == {"m": 2}


def test_template_arguments_are_another_setting(compare, make_run, draws, recorded):
    plain, thinking = (
        recorded(draws[at], {"template": one}) for at, one in enumerate(["default", "0a1b2c3d"])
    )
    board = compare(plain, thinking)
    assert entrants(board) == {"latest template:default": 1, "latest template:0a1b2c3d": 1}
    assert board["scores"][1]["verdict"] and "has template:0a1b2c3d where" in board["notes"]
    other_task = recorded(make_run("checkpoints/latest", "nqii"), {"template": "0a1b2c3d"})
    assert len(entrants(compare(plain, other_task))) == 2


def test_another_wording_of_a_task_is_never_ranked_with_it(compare, draws, recorded):
    board = compare(recorded(draws[0], {"task": "aaaaaaaa"}), recorded(draws[1], {"task": "bbbbbbbb"}))
    assert [(one["marks"], one["verdict"]) for one in board["scores"]] == [
        ("task:aaaaaaaa", None),
        ("task:bbbbbbbb", None),
    ]
    assert "the signatures differ in task: scala_is." in board["notes"]


def test_a_token_limit_can_be_text(compare, make_run, recorded):
    runs = [recorded(make_run(name, "nqii"), {"limit": limit}) for name, limit in (("a", "32"), ("b", "32+"))]
    assert "b has limit:32+ where a has limit:32" in compare(*runs)["notes"]
