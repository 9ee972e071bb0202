import hashlib
import json

import jsonschema
import pytest
from harness_runs import Scripted
from huggingface_hub import ModelCard

CARD = """---
# Why this licence.
license:   mit
model-index:
- name: My model
  results:
  - task: {type: text-generation}
    dataset: {name: PIQA, type: piqa}

    metrics: [{type: acc, value: 0.7}]
# About the tags.
tags: [íslenska]
---

# My model

---
model-index: in the text
"""


@pytest.fixture
def eee(command, tmp_path):
    """The record and its item records."""

    def export(*arguments):
        command("export", *arguments, "--to", "eee", "-o", tmp_path)
        (record,) = tmp_path.glob("data/lm-eval-icelandic/*/*/*.json")
        lines = [line for path in tmp_path.rglob("*.jsonl") for line in path.read_bytes().splitlines()]
        return json.loads(record.read_bytes()), list(map(json.loads, lines))

    return export


def test_records_validate_against_the_schemas(eee, shared, strong, make_run):
    def one_long_text(data):
        first, *rest = data.splits["test"]
        return {"splits": data.splits | {"test": [first | {"text": "orð " * 1000}, *rest]}}

    silent = Scripted(lambda task, row: "", max_length=900)
    record, items = eee(strong, make_run("lab/strong", "scala_is_gen", lm=silent, change_data=one_long_text))
    assert {item["metadata"]["status"] for item in items} == {"ok", "empty", "too_long"}
    for name, instances in (("eval", [record]), ("instance_level_eval", items)):
        schema = json.loads((shared / f"data/schemas/{name}.schema.json").read_bytes())
        validator = jsonschema.Draft7Validator(schema)
        assert [error.message for one in instances for error in validator.iter_errors(one)] == []


def test_an_apis_versions_tokens_and_settings_are_exported_as_sent(eee, shared, make_run, recorded, edited):
    def run(draw, served, **sent):
        usage = {"requests": 30, "prompt_tokens": 900, "completion_tokens": 70}
        run = recorded(
            make_run(tasks="nqii", options={"draw": draw}), truncated=3, usage=usage, served_models=served
        )
        return edited(run, lambda content: content["configs"]["nqii"].update(generation_kwargs=sent))

    runs = run(0, ["m-1"], max_gen_toks=32, temperature=0), run(1, ["m-1", "m-2"], max_gen_toks=32)
    record, _ = eee(*runs)
    jsonschema.validate(record, json.loads((shared / "data/schemas/eval.schema.json").read_bytes()))
    assert record["model_info"]["additional_details"]["served_models"] == "m-1,m-2"
    headline, other = (result["generation_config"] for result in record["evaluation_results"])
    assert headline["generation_args"] == {"max_tokens": 32}
    expected = {"requests": "60", "prompt_tokens": "1800", "completion_tokens": "140", "truncated": "0.1"}
    assert expected.items() <= headline["additional_details"].items()
    assert "requests" not in other["additional_details"]


def test_a_temperature_that_was_sent_is_exported(eee, recorded, strong):
    record, _ = eee(recorded(strong, truncated=0), "--tasks", "nqii")
    assert record["evaluation_results"][0]["generation_config"]["generation_args"]["temperature"] == 0


def test_records_hold_the_scores_and_point_to_their_items(eee, compare, strong, tmp_path):
    eee(strong)
    record, items = eee(strong, "--organization", "Lab")
    results = {result["evaluation_result_id"]: result for result in record["evaluation_results"]}
    for task, metric in (("scala_is", "mcc"), ("azerbaijani_core", "mean")):
        cell, details = compare(strong)[task, "strong"], results[f"{task}/{metric}"]["score_details"]
        lower = details["uncertainty"]["confidence_interval"]["lower"]
        assert (details["score"], lower) == (cell["score"], cell["low"])
    assert "scala_is/macro_f1" in results
    assert {item["evaluation_result_id"] for item in items} < set(results)
    link = record["detailed_evaluation_results"]
    assert link["checksum"] == hashlib.sha256((tmp_path / link["file_path"]).read_bytes()).hexdigest()
    assert link["total_rows"] == len(items) == 220
    assert record["source_metadata"]["source_organization_name"] == "Lab"


def test_restricted_text_is_left_out(eee, strong):
    for item in eee(strong)[1]:
        restricted = item["evaluation_name"] in ("hotter_and_colder", "mim_gold_ner")
        assert ("text_of_" in json.dumps(item)) != restricted
        texts = [*item["output"]["raw"], item["answer_attribution"][0]["extracted_value"]]
        assert all(text.startswith("[withheld") == restricted for text in texts)
        assert bool(item["input"]["reference"]) != restricted


def test_without_samples_there_are_no_item_records(eee, edited, strong):
    record, items = eee(edited(strong, samples=False))
    assert not items and "detailed_evaluation_results" not in record


def test_draws_and_vanished_texts_are_exported_and_stated(eee, make_run):
    runs = [make_run(options={"draw": draw}, change_data=lambda data: {"gone": 2}) for draw in (0, 1)]
    record, items = eee(*runs)
    details = record["evaluation_results"][0]["generation_config"]["additional_details"]
    assert (details["draws"], details["gone"], len(items)) == ("0,1", "2", 120)


@pytest.mark.parametrize("target", ["eee", "model-card"])
@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"limit": 5}, "without --limit"),
        ({"samples": {"scala_is": [0, 1]}}, "or --samples"),
        ({"options": {"data": "sample"}}, "scored on sample data"),
        ({"options": {"split": "validation"}}, "scored on the validation split"),
        ({"change_data": lambda data: {"status": "partial"}}, "scored on partial data"),
        ({"change_data": lambda data: {"status": "stand-in"}}, "scored on stand-in data"),
    ],
)
def test_what_is_not_the_benchmark_is_refused(command, make_run, tmp_path, target, settings, reason):
    assert reason in command("export", make_run(**settings), "--to", target, "-o", tmp_path, fails=True)
    assert not list(tmp_path.iterdir())


def test_a_refusal_says_how_to_export_the_rest(command, eee, make_run, tmp_path):
    run = make_run(tasks="scala_is,nqii", limit=30)
    assert "add: --tasks nqii\n" in command("export", run, "--to", "eee", "-o", tmp_path, fails=True)
    assert {item["evaluation_name"] for item in eee(run, "--tasks", "nqii")[1]} == {"nqii"}


def test_one_model_with_a_proper_id(command, make_run, weak, strong, tmp_path):
    export = "export", "--to", "eee", "-o", tmp_path
    assert "these are 2 runs" in command(*export, weak, strong, fails=True)
    assert "--model-id" in command(*export, make_run("/home/me/checkpoint"), fails=True)
    assert "DEVELOPER/MODEL" in command(*export, weak, "--model-id", "../..", fails=True)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_card_keeps_all_else_and_a_new_export_replaces_the_old(
    command, compare, weak, strong, tmp_path, newline
):
    path, card = tmp_path / "README.md", CARD.replace("\n", newline)
    path.write_bytes(card.encode())
    for run in (weak, strong):
        command("export", run, "--to", "model-card", "-o", path)
    text = path.read_bytes().decode()
    assert text.startswith(card[: card.index("- name")]) and text.endswith(card[card.index("# About") :])
    assert text.count("\n") == text.count(newline)
    results = ModelCard(text).data.eval_results
    assert (results[0].dataset_name, results[0].metric_value) == ("PIQA", 0.7)
    (ours,) = [one for one in results if (one.dataset_config, one.metric_type) == ("scala_is", "mcc")]
    assert ours.metric_value == round(compare(strong)["scala_is", "strong"]["score"], 4)
    assert "prompts:scandeval" in ours.dataset_args["signature"]


def test_a_mean_goes_when_one_of_its_tasks_is_replaced(command, weak, strong, tmp_path):
    def exported(*arguments):
        command("export", *arguments, "--to", "model-card", "-o", tmp_path)
        return {one.dataset_config for one in ModelCard.load(tmp_path / "README.md").data.eval_results}

    assert exported(weak) - exported(strong, "--tasks", "ner_az") == {"azerbaijani_core"}


@pytest.mark.parametrize("card", ["", "# Text\n", "---\n---\n# Text\n", "---\n{license: mit}\n---\n# Text\n"])
def test_any_card_takes_the_scores_and_a_name_stays_text(command, weak, tmp_path, card):
    (tmp_path / "README.md").write_text(card)
    command("export", weak, "--to", "model-card", "-o", tmp_path, "--model-id", "a: [b #")
    written = ModelCard.load(tmp_path / "README.md")
    assert (written.data.model_name, written.data.license) == ("a: [b #", "mit" if "mit" in card else None)
    assert written.text == card.rpartition("---\n")[2]


@pytest.mark.parametrize(
    "card", [b"---\na: [\n---\n", b"---\n- a\n---\n", b"---\nmodel-index: 3\n---\n", b"\xfe"]
)
def test_a_broken_card_is_left_alone(command, weak, tmp_path, card):
    (path := tmp_path / "README.md").write_bytes(card)
    assert "name another file" in command("export", weak, "--to", "model-card", "-o", path, fails=True)
    assert path.read_bytes() == card
