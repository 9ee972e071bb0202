"""Results made by the real harness with scripted models, on the sample rows repeated to a useful size."""

import json
import random
import shutil
from dataclasses import replace
from functools import cache
from itertools import cycle

import pytest
from harness_runs import Scripted, evaluate
from lm_eval.loggers import EvaluationTracker

from lm_eval_icelandic import catalogue, cli
from lm_eval_icelandic.data import folder
from lm_eval_icelandic.data.dataset import Dataset
from lm_eval_icelandic.data.sample import load_sample
from lm_eval_icelandic.rows import make_row

SIZES = {"hotter_and_colder": 60, "mim_gold_ner": 20, "scala_is": 60, "nqii": 30, "mmlu_az": 30, "ner_az": 20}
TASKS = "hotter_and_colder,mim_gold_ner,scala_is,nqii,azerbaijani_core"


@cache
def dataset(task, size):
    """Every text holds its task's name, by which a test can tell whose text an output has."""
    spec, rows = catalogue.tasks()[task], []
    sample = load_sample(spec.language, spec.sample)
    for number, row in zip(range(size), cycle(sample.splits["test"]), strict=False):
        fields, word = {key: row[key] for key in row.keys() - {"id", "group"}}, f"text_of_{task}_{number}"
        if "tokens" in row:
            fields |= {"tokens": [*row["tokens"], word], "tags": [*row["tags"], "O"]}
        else:
            fields["text"] += f" {word}"
        rows.append(make_row(**fields))
    return Dataset(sample.splits | {"test": rows, "validation": rows[:10]})


def answering(skill, seed):
    """Right with the chance `skill`, and otherwise as for some other item."""

    def reply(task, row):
        chance = random.Random(f"{seed}{row['id']}")
        return task.doc_to_target(row if chance.random() < skill else chance.choice(task.test_docs()))

    return reply


@pytest.fixture(scope="session")
def make_run(tmp_path_factory):
    """Returns the folder that `lm_eval --output_path --log_samples` would have written."""

    def make(
        model="lab/model",
        tasks="scala_is",
        skill=1,
        options=None,
        change_data=None,
        lm=None,
        size=None,
        **settings,
    ):
        output, options = tmp_path_factory.mktemp("run"), {"data": "full"} | (options or {})
        lm = lm or Scripted(answering(skill, f"{model}{options}"))
        tracker = EvaluationTracker(output_path=str(output))
        settings = {"model_args": {"pretrained": model}, "evaluation_tracker": tracker} | settings
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("LM_EVAL_ICELANDIC_DATA", str(tmp_path_factory.mktemp("data")))
            for task in SIZES:
                data = dataset(task, size or SIZES[task])
                replace(data, **(change_data(data) if change_data else {})).save(folder.path_of(task))
            results = evaluate(tasks, lm, options, **settings)
        samples = results.pop("samples")
        tracker.save_results_aggregated(results, samples)
        for task, logged in samples.items():
            tracker.save_results_samples(task, logged)
        return output

    return make


@pytest.fixture(scope="session")
def weak(make_run):
    return make_run("lab/weak", TASKS, skill=0)


@pytest.fixture(scope="session")
def strong(make_run):
    return make_run("lab/strong", TASKS, skill=0.9)


@pytest.fixture
def edited(tmp_path_factory):
    """A copy of a run, whose results file `change` may alter."""

    def copy(run, change=lambda content: None, samples=True):
        ignore = None if samples else shutil.ignore_patterns("samples_*")
        target = shutil.copytree(run, tmp_path_factory.mktemp("copy"), dirs_exist_ok=True, ignore=ignore)
        (path,) = target.rglob("results_*.json")
        change(content := json.loads(path.read_bytes()))
        path.write_text(json.dumps(content))
        return target

    return copy


@pytest.fixture
def recorded(edited):
    """A copy of a run with these fields in each task's record, and those of `signed` in its signature."""

    def copy(run, signed=None, samples=True, **fields):
        def change(content):
            for config in content["configs"].values():
                record = config["metadata"]["icelandic"]
                signature = dict(field.split(":") for field in record["signature"].split("|")) | (
                    signed or {}
                )
                record.update(fields, signature="|".join(map(":".join, signature.items())))

        return edited(run, change, samples)

    return copy


@pytest.fixture
def command(capsys):
    """Run lm-eval-icelandic. Returns what it printed, or its error where it is meant to fail."""

    def run(*arguments, fails=False):
        capsys.readouterr()
        status = cli.main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert status == fails, printed.err
        return printed.err if fails else printed.out

    return run


@pytest.fixture
def compare(command):
    """The JSON output, with each score under its task and run too."""

    def run(*arguments):
        content = json.loads(command("compare", *arguments, "--format", "json"))
        by_cell = {(score["task"], score["run"]): score for score in content["scores"]}
        return content | by_cell | {"notes": "\n".join(content["notes"])}

    return run
