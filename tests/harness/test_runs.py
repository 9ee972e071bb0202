"""Whole runs through `simple_evaluate`, with models whose answers are known."""

import gc
import json
import weakref

import pytest
from harness_runs import Scripted, evaluate, prompts, record, write_stock_task
from lm_eval import simple_evaluate
from lm_eval.tasks import TaskManager
from lm_eval.utils import make_table

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.errors import UserError


def assert_full_marks(results):
    for task in results["configs"]:
        row = results["results"][task]
        scores = [row[f"{metric},none"] for metric in record(results, task)["metrics"]]
        assert scores == pytest.approx([1] * len(scores)) and not row.get("unparsed,none"), task


@pytest.mark.parametrize("chat", [False, True])
def test_gold_scores_in_full_on_every_task(chat):
    results = evaluate(",".join(catalogue.tasks()), apply_chat_template=chat)
    assert set(results["configs"]) == set(catalogue.tasks())
    assert_full_marks(results)


@pytest.mark.parametrize("group", catalogue.groups())
def test_a_group_is_the_mean_of_one_languages_headlines(group, caplog):
    def half_right(task, row):
        return task.doc_to_target(row) if row["id"] < "8" else "nei"

    results = evaluate(group, Scripted(half_right))
    code = "az" if group.startswith("azerbaijani") else "is"
    specs = [spec for name in catalogue.members(group) if (spec := catalogue.tasks()[name]).language == code]
    scores, errors = (
        [results["results"][spec.task][f"{spec.metrics[0]}{ending},none"] for spec in specs]
        for ending in ("", "_stderr")
    )
    row = results["groups"][group]
    assert {key for key in row if "," in key} == {f"score_{code},none", f"score_{code}_stderr,none"}
    assert row[f"score_{code},none"] == pytest.approx(sum(scores) / len(specs))
    assert row[f"score_{code}_stderr,none"] == pytest.approx(
        sum(error**2 for error in errors) ** 0.5 / len(specs)
    )
    assert "is missing in" not in caplog.text


def test_every_row_of_a_sample_run_is_marked():
    results = evaluate("icelandic_suite")
    names = [line.split("|")[1].strip() for line in make_table(results).splitlines()[2:]]
    assert ["[sample]" in name for name in names if name] == [True] * 12
    assert "data:sample" in record(results, "rrn")["signature"]


def test_a_users_yaml_wins_a_name_clash_and_no_mean_hides_it(tmp_path):
    results = evaluate("icelandic_core", include_path=write_stock_task(tmp_path, "nqii"))
    assert prompts(results, "nqii") == ["Hvar er Hekla?"]
    assert "score_is,none" not in results["groups"]["icelandic_core"]


def test_scores_by_subject_and_per_character():
    class FondOfShortAnswers(Scripted):
        def loglikelihood(self, requests):
            gold = self._replies(requests)
            pairs = zip((request.args[1] for request in requests), gold, strict=True)
            return [
                (-len(text.strip()) * (0.99 if text.strip() == right else 1), False) for text, right in pairs
            ]

    row = evaluate("mmlu_az", FondOfShortAnswers())["results"]["mmlu_az"]
    expected = {"acc": 0.5, "acc_norm": 1, "acc_az_geography": 1, "acc_science": 0}
    assert {name: row[f"{name},none"] for name in expected} == expected


def test_likelihoods_that_are_not_numbers_earn_nothing():
    class Overflowing(Scripted):
        def loglikelihood(self, requests):
            return [(float("nan"), False)] * len(requests)

    row = evaluate("arc_is", Overflowing())["results"]["arc_is"]
    assert (row["acc,none"], row["unparsed,none"]) == (0, 1)


def nqii_with(folder, **keys):
    folder.mkdir(exist_ok=True)
    (folder / "nqii.yaml").write_text(json.dumps({"include": str(catalogue.TASK_YAMLS / "nqii.yaml")} | keys))
    return str(folder)


def test_the_signature_shows_each_change_in_what_was_asked(tmp_path):
    def fields(**settings):
        return dict(
            field.split(":") for field in record(evaluate("nqii", **settings), "nqii")["signature"].split("|")
        )

    usual = fields()
    for settings, changed in [
        ({"options": {"draw": 3}}, []),
        ({"options": {"prompts": "euroeval"}}, ["prompts", "task"]),
        ({"options": {"split": "validation"}}, ["split"]),
        ({"limit": 2}, ["items"]),
        ({"samples": {"nqii": [1, 3]}}, ["items"]),
        ({"num_fewshot": 2}, ["shots"]),
        ({"apply_chat_template": True}, ["mode", "limit"]),
        ({"system_instruction": "Svaraðu."}, ["system"]),
        ({"gen_kwargs": "max_gen_toks=7"}, ["generation", "limit"]),
        ({"include_path": nqii_with(tmp_path / "a", max_gen_toks=7)}, ["limit"]),
        ({"include_path": nqii_with(tmp_path / "b", prompt="inflection")}, ["task"]),
    ]:
        assert [name for name, value in fields(**settings).items() if value != usual[name]] == changed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"promts": "euroeval"}, "Unknown option 'promts'. The options are data, prompts, split and draw"),
        ({"prompts": "new"}, "'prompts' must be scandeval or euroeval, not 'new'"),
        ({"draw": -1}, "'draw' must be a whole number"),
        ({"draw": True}, "'draw' must be a whole number"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(UserError, match=message):
        evaluate("nqii", options=options)


def test_another_kind_is_another_signature(tmp_path):
    config = {"include": str(catalogue.TASK_YAMLS / "arc_is.yaml"), "kind": "answer_text"}
    (tmp_path / "arc_is.yaml").write_text(json.dumps(config))
    runs = [evaluate("arc_is", include_path=path) for path in (None, str(tmp_path))]
    assert len({record(results, "arc_is")["signature"] for results in runs}) == 2


def test_options_hold_beside_a_task_manager_and_leave_it_as_it_was():
    manager = TaskManager(include_defaults=False, metadata={"icelandic": {"data": "sample"}})

    def signature(tasks=("nqii",), **settings):
        model = Scripted(lambda task, row: "Hekla")
        model.tasks = {"nqii": None}
        results = simple_evaluate(model=model, tasks=list(tasks), task_manager=manager, **settings)
        return record(results, "nqii")["signature"]

    validation = {"icelandic": {"split": "validation"}}
    assert "data:sample|split:validation" in signature(metadata=validation)
    assert "split:test" in signature()
    with pytest.raises(UserError, match="nqii was built with other options"):
        signature(manager.load(["nqii"])["tasks"].values(), metadata=validation)


def test_a_setting_that_has_no_effect_is_never_passed_over(tmp_path, caplog):
    with pytest.raises(UserError, match="nqii does not follow doc_to_text, test_split"):
        evaluate("nqii", include_path=nqii_with(tmp_path, test_split="train", doc_to_text="question"))
    evaluate("nqii")
    assert "--metadata" not in caplog.text
    misplaced = {"version": 1, "draw": 3}
    evaluate("nqii", include_path=nqii_with(tmp_path, metadata=misplaced), fewshot_random_seed=1)
    assert "--seed does not change" in caplog.text and "'draw' is ignored" in caplog.text


def test_predict_only_logs_answers_without_scores():
    results = evaluate("nqii,scala_is", predict_only=True)
    assert results["samples"]["nqii"][0]["filtered_resps"] == ["Þjórsá"]
    assert "f1,none" not in results["results"]["nqii"]


def test_a_run_does_not_keep_the_model_alive():
    model = Scripted()
    evaluate("nqii", model)
    tasks, alive = model.tasks, weakref.ref(model)
    del model
    gc.collect()
    assert tasks and alive() is None


def test_gold_scores_in_full_on_real_rows(real_data):
    names = [name for name, spec in catalogue.tasks().items() if spec.source != "ice_and_fire"]
    results = evaluate(",".join(names), options={"data": "full"})
    assert_full_marks(results)
    aliases = [results["results"][name]["alias"] for name in ("rrn", "nqii", "tumlu_az")]
    assert aliases == ["rrn [stand-in]", "nqii [partial]", "tumlu_az"]

    asked = prompts(results, "hellaswag_evalscope")
    for some, expected in ((asked[:5000], (767.6, 329, 1655)), (asked, (955.3, 329, 1700))):
        lengths = list(map(len, some))
        assert (round(sum(lengths) / len(lengths), 1), min(lengths), max(lengths)) == expected
    first = results["samples"]["hellaswag_evalscope"][0]
    assert "A,B,C,D.\n\nA man is sitting on a roof. He\n\nA) is using" in asked[0]
    assert (first["target"], first["doc"]["activity_label"]) == ("ANSWER: D", "Roof shingle removal")
