"""A mistake in a task's YAML, or in a group's overrides, is refused when the task is built."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lm_eval.tasks import TaskManager
from task_kinds import kind_of

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.catalogue import TASK_YAMLS, read_config
from lm_eval_icelandic.data.sample import load_sample
from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.harness.task_checks import checked_spec
from lm_eval_icelandic.kinds import KINDS

# As the first release's `lm-eval-icelandic new` wrote it.
OWN_TASK = """\
class: !function lm_eval_icelandic.harness.task.IcelandicTask
task: mine
language: {language}
kind: {kind}
prompt: {kind}
sample: {kind}
num_fewshot: 0
max_gen_toks: 50
data_file: mine.data.json
metadata:
  version: 1
{more}
"""


@pytest.fixture(scope="module")
def manager():
    return TaskManager(include_defaults=False)


def load(manager, folder, config):
    path = folder / "mine.yaml"
    path.write_text(config if isinstance(config, str) else json.dumps(config))
    return manager.load([str(path)])["tasks"]


MISTAKES = [
    ("nqii", {"num_fewshots": 1}, "no key 'num_fewshots'. Did you mean 'num_fewshot'. The choices are: by_"),
    ("nqii", {"yaml_version": 3}, "no key 'yaml_version'"),
    ("nqii", {"doc_to_text": "question"}, "does not follow doc_to_text"),
    (
        "nqii",
        {"metrics": ["bleu"]},
        "no metric 'bleu' for the kind 'reading'. The choices are: exact_match, f1",
    ),
    ("wmt21_en_is", {"metrics": ["chrf"]}, "Did you mean 'chrf2'"),
    ("nqii", {"metrics": "f1"}, "metrics must be a list"),
    ("nqii", {"metrics": []}, "metrics must be a list of one or more"),
    ("nqii", {"kind": "raeding"}, "no kind 'raeding'. Did you mean 'reading'"),
    ("nqii", {"language": "fo"}, "no language 'fo'. The choices are: az, en, is"),
    ("nqii", {"language": False}, "language must be a text, not False"),
    ("nqii", {"language": "en"}, "English has no prompt for the kind 'reading'"),
    ("nqii", {"prompt": "readng"}, "Did you mean 'reading'"),
    ("nqii", {"prompt": "summary"}, "no prompt 'summary' in Icelandic .* are: inflection, reading"),
    ("rrn", {"prompt": "reading"}, "no prompt 'reading' in Icelandic for the kind 'summary'"),
    ("arc_is", {"prompt": "answer_text"}, "The choices are: choice"),
    ("nqii", {"output_type": "loglikelihood"}, "for the kind 'reading'. The choices are: generate_until"),
    ("arc_is", {"output_type": "multiple_choice"}, "The choices are: generate_until, loglikelihood"),
    ("nqii", {"by_category": "acc"}, "no by_category 'acc' among its metrics"),
    ("mmlu_az", {"metrics": ["acc_norm"]}, "no by_category 'acc' among its metrics"),
    ("mmlu_az", {"when_generated": {"metric": ["acc"]}}, "under when_generated. Did you mean 'metrics'"),
    ("mmlu_az", {"when_generated": {"num_fewshot": -1}}, "num_fewshot under when_generated must be"),
    ("mmlu_az", {"output_type": "generate_until", "when_generated": {"metrics": ["f1"]}}, "no metric 'f1'"),
    ("nqii", {"source": "nqi"}, "no source 'nqi'. Did you mean 'nqii'"),
    ("nqii", {"source": ""}, "needs a source or a data_file"),
    ("nqii", {"source_args": {"seed": 1}}, "takes no source_args"),
    ("bin_inflection", {"source_args": {"sead": 1}}, "under source_args. Did you mean 'seed'"),
    ("nqii", {"num_fewshot": -1}, "from 0 up, not -1"),
    ("nqii", {"num_fewshot": True}, "from 0 up, not True"),
    ("nqii", {"max_gen_toks": "64"}, "from 1 up, not '64'"),
    ("nqii", {"max_gen_toks": 0}, "from 1 up, not 0"),
    ("nqii", {"generation_kwargs": "temperature=1"}, "generation_kwargs must be a mapping"),
    ("nqii", {"metadata": {"version": "two"}}, "version in its metadata must be a number"),
    ("ner_az", {"labels": [1, 2]}, "labels must be a list of different texts"),
    ("scala_is", {"labels": ["rétt", "rangt"]}, "takes no labels"),
    ("scala_is", {"prompt": "classification"}, "has no labels of its own"),
]


@pytest.mark.parametrize(("task", "keys", "message"), MISTAKES)
def test_a_mistake_is_refused_with_the_choices(task, keys, message, manager, tmp_path):
    with pytest.raises(UserError, match=f"^mine.*{message}"):
        load(manager, tmp_path, {"include": str(TASK_YAMLS / f"{task}.yaml"), "task": "mine"} | keys)
    with pytest.raises(UserError, match=f"^{task}.*{message}"):
        load(manager, tmp_path, {"group": "mine", "task": [{"task": task} | keys]})


def test_missing_keys_are_named(manager, tmp_path):
    with pytest.raises(UserError, match="mine: Its YAML lacks kind, prompt, metrics, output_type"):
        load(manager, tmp_path, {"include": str(TASK_YAMLS / "bases/task.yml"), "task": "mine"})


def test_every_yaml_of_ours_loads(manager):
    for name in catalogue.tasks() | catalogue.groups():
        assert list(manager.load([name])["tasks"]) == catalogue.members(name)


def test_the_keys_that_the_harness_hands_down_are_let_through(tmp_path):
    means = [{"metric": "score_az"}]
    inner = {"group": "azerbaijani_core", "group_alias": "az", "aggregate_metric_list": means}
    members = [inner, {"task": "nqii", "task_alias": "QA", "tag": "mine", "metadata": {"version": 1.0}}]
    (tmp_path / "mine.yaml").write_text(json.dumps({"group": "mine", "task": members, "num_fewshot": 0}))
    tasks = TaskManager(include_defaults=False, include_path=str(tmp_path)).load(["mine"])["tasks"]
    assert [task.spec.num_fewshot for task in tasks.values()] == [0, 0, 0]


@pytest.mark.parametrize("language", ["is", "az"])
@pytest.mark.parametrize(
    ("kind", "more"),
    [
        ("choice", "output_type: loglikelihood\nmetrics: [mcc, acc]"),
        ("classification", "output_type: loglikelihood\nmetrics: [mcc, macro_f1]\nlabels: ['1', 'no']"),
        ("ner", "output_type: generate_until\nmetrics: [micro_f1]\nlabels: [PER, DATE]"),
        ("reading", "output_type: generate_until\nmetrics: [f1, exact_match]"),
        ("summary", "output_type: generate_until\nmetrics: [chrf, rouge_l]"),
    ],
)
def test_a_users_task_from_an_earlier_release_loads(kind, more, language, manager, tmp_path):
    assert load(manager, tmp_path, OWN_TASK.format(kind=kind, language=language, more=more))


NQII = read_config(TASK_YAMLS / "nqii.yaml")
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 2) | st.sampled_from(["", "f1", "ner", "az", "kind"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["kind", "version", 1]), inner)
    ),
    max_leaves=3,
)


@given(st.sampled_from([*NQII, "when_generated", "labels", "by_category", "source_args", 1]), VALUES)
def test_any_value_is_taken_or_refused_in_plain_words(key, value):
    with suppress(UserError):
        checked_spec(NQII | {key: value}, [])


@pytest.mark.parametrize("task", catalogue.tasks())
def test_a_kind_does_what_it_declares(task):
    kind = kind_of(task)
    row = load_sample(kind.spec.language, kind.spec.sample).splits["test"][0]
    assert (set(kind.fields(row)), set(kind.counts(row, None))) == (set(kind.placeholders), set(kind.metrics))


def test_a_kind_refuses_the_rows_of_another():
    spec = catalogue.tasks()["nqii"]
    with pytest.raises(
        UserError, match="nqii cannot be of the kind 'reading', since its rows have no 'question'"
    ):
        KINDS[spec.kind](spec, load_sample("is", "summary").splits)
