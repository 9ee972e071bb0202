import csv
import io
import json
import subprocess
import sys
from statistics import fmean

import pytest
from harness_runs import Scripted


def results_of(run):
    return json.loads(next(run.rglob("results_*.json")).read_bytes())["results"]


def test_scores_are_the_harnesss_and_real_differences_are_named(compare, weak, strong):
    board, harness = compare(weak, strong), results_of(strong)
    for task, key in [("scala_is", "mcc"), ("ner_az", "micro_f1"), ("azerbaijani_core", "score_az")]:
        cell = board[task, "strong"]
        assert cell["low"] < cell["score"] == pytest.approx(harness[task][f"{key},none"])
        assert cell["difference"] == pytest.approx(cell["score"] - board[task, "weak"]["score"])
        assert (cell["rank"], cell["verdict"], board[task, "weak"]["rank"]) == (1, "better", 2)
    assert board["findings"][0].startswith("Against weak, strong is better on hotter_and_colder, ")
    assert compare(strong, weak)["scala_is", "weak"]["verdict"] == "worse"


def test_equal_models_are_not_told_apart(compare, make_run):
    board = compare(make_run("a", skill=0.5), make_run("b", skill=0.5))
    assert board["scala_is", "b"]["difference"] != 0
    assert board["findings"] == ["Against a, every difference of b could be chance."]


def test_p_is_corrected_for_the_other_tasks(compare, weak, strong):
    alone, among = (compare(weak, strong, *only)["scala_is", "strong"] for only in (["--tasks=scala_is"], []))
    assert 0 < alone["p_adjusted"] < among["p_adjusted"]


def test_a_score_at_chance_is_marked(command, compare, weak, strong):
    board = compare(weak, strong)
    assert [board["scala_is", run]["above_baseline"] for run in ("weak", "strong")] == [False, True]
    assert board["mmlu_az", "weak"]["baseline"] >= 0.25
    (line,) = [line for line in command("compare", weak, strong).splitlines() if line.startswith("scala_is")]
    assert line.count("~") == 1


def test_a_mean_keeps_to_one_language_and_to_tasks_that_all_ran(compare, make_run, strong):
    board = compare(strong, make_run("few", "scala_is,nqii,mmlu_az_gen,ner_az"))
    icelandic = ["hotter_and_colder", "mim_gold_ner", "nqii", "scala_is"]
    expected = fmean(board[task, "strong"]["score"] for task in icelandic)
    assert board["Icelandic, 4 tasks", "strong"]["score"] == pytest.approx(expected)
    assert ("Icelandic, 4 tasks", "few") not in board
    assert board["Icelandic, 2 tasks", "few"]["mean_of"] == board["Icelandic, 2 tasks", "strong"]["mean_of"]
    # A twin is another task.
    assert ("azerbaijani_core", "few") not in board and ("mmlu_az", "few") not in board
    assert "few did not run all of these" in board["notes"]


@pytest.mark.parametrize(
    ("settings", "field", "mark"),
    [
        ({"options": {"prompts": "euroeval"}}, "prompts", "prompts:euroeval"),
        ({"options": {"split": "validation"}}, "split, items", "validation"),
        ({"options": {"data": "sample"}}, "data, items", "sample"),
        ({"limit": 10}, "items", "limit"),
    ],
)
def test_different_questions_are_never_ranked_together(compare, make_run, weak, settings, field, mark):
    board = compare(weak, make_run("other", **settings), "--tasks", "scala_is")
    assert [(score["rank"], score["difference"]) for score in board["scores"]] == [(1, None), (1, None)]
    assert mark in board["scala_is", "other"]["marks"]
    assert f"Not ranked together, because the signatures differ in {field}: scala_is." in board["notes"]


def test_base_and_chat_are_compared_and_what_differs_is_named(compare, make_run, weak):
    board = compare(weak, make_run("talker", apply_chat_template=True, num_fewshot=2), "--tasks", "scala_is")
    assert board["scala_is", "talker (chat)"]["verdict"] == "better"
    assert "talker (chat) has mode:chat where weak (base) has mode:base" in board["notes"]
    assert "has shots:2 where weak (base) has shots:12" in board["notes"]


def test_lost_shots_are_flagged_and_still_ranked(command, compare, make_run, weak):
    runs = weak, make_run("short", lm=Scripted(max_length=50)), "--tasks", "scala_is"
    cell = compare(*runs)["scala_is", "short"]
    assert (cell["shots_lost"], cell["rank"]) == (1, 1)
    assert "100.0] !" in command("compare", *runs)


def test_vanished_texts_leave_the_items_that_both_have(command, compare, make_run, edited):
    def without(name, kept):
        def change(data):
            return {"splits": data.splits | {"test": data.splits["test"][kept]}, "gone": 2}

        def wrong_on_the_first(task, row):
            return "?" if row["text"].endswith("_0") else task.doc_to_target(row)

        return make_run(
            name, "hotter_and_colder_gen,hotter_and_colder", 1, None, change, Scripted(wrong_on_the_first)
        )

    early, late = without("early", slice(-2)), without("late", slice(2, None))
    assert compare(early)["hotter_and_colder_gen", "early"]["score"] < 1
    board = compare(early, late)
    assert [board["hotter_and_colder_gen", "early"][key] for key in ("items", "score")] == [56, 1]
    assert "scored on the 56 items they share" in board["notes"]
    assert "with samples, the shared items" in compare(early, edited(late, samples=False))["notes"]
    assert "too few items" in command("compare", early, without("other", slice(30)), fails=True)


def test_a_row_that_is_in_the_data_twice_counts_twice(compare, make_run):
    run = make_run(
        skill=0.5, change_data=lambda data: {"splits": data.splits | {"test": data.splits["test"] * 2}}
    )
    assert compare(run)["scala_is", "model"]["items"] == 120


def test_draws_merge_into_a_mean_whose_interval_holds_their_spread(compare, make_run, edited):
    draws = [
        make_run(skill=skill, options={"draw": draw}) for draw, skill in enumerate([0.2, 1, 0.5, 0.9, 0.1])
    ]
    alone = [compare(draw)["scala_is", "model"] for draw in draws]
    for runs in (draws, [edited(draw, samples=False) for draw in draws]):
        (merged,) = compare(*runs)["scores"]
        assert (merged["draws"], merged["score"]) == (5, pytest.approx(fmean(one["score"] for one in alone)))
        assert merged["high"] - merged["low"] > max(one["high"] - one["low"] for one in alone)
    named = compare(f"zero={draws[0]}", f"one={draws[1]}")
    assert named["scala_is", "one"]["verdict"] == "better"
    assert "one has draw:1 where zero has draw:0" in named["notes"]


def test_a_models_tasks_can_come_from_several_runs(compare, make_run):
    assert ("Icelandic, 2 tasks", "model") in compare(make_run(tasks="scala_is"), make_run(tasks="nqii"))


def test_without_samples_there_are_intervals_and_no_tests(compare, recorded, weak, strong):
    board = compare(weak, recorded(strong, samples=False, truncated=0))
    cell, full = board["nqii", "strong"], compare(strong)["nqii", "strong"]
    assert (cell["low"], cell["difference"]) == (pytest.approx(full["low"]), None)
    assert "strong has no samples" in board["notes"] and "--log_samples" in board["notes"]


def test_four_items_have_no_interval(command, compare, make_run):
    runs = [make_run(name, "scala_is,nqii", limit=4) for name in "ab"]
    assert {score["low"] for score in compare(*runs)["scores"]} == {None}
    assert "[no interval]" in command("compare", *runs)


@pytest.mark.parametrize("name", ["=1+1", "@SUM(A1)", "+x", "-x", " =x"])
def test_a_csv_cell_is_no_formula(command, weak, strong, edited, name):
    named = edited(weak, lambda content: content["config"].update(model_args={"pretrained": name}))
    rows = list(csv.DictReader(io.StringIO(command("compare", strong, named, "--format", "csv"))))
    assert rows[1]["run"] == rows[1]["model"] == f"'{name}"
    assert float(rows[1]["difference"]) < 0


@pytest.mark.parametrize(
    ("style", "name", "shown"),
    [
        ("markdown", "a|<b>*[c](d)_", r"a\|\<b\>\*[c]\(d)\_"),
        ("latex", r"\input{x}_&%$", r"\textbackslash{}input\{x\}\_\&\%\$"),
        ("table", "a\x1b[2J\nb", "a [2J b"),
    ],
)
def test_a_name_stays_text(command, weak, strong, style, name, shown):
    printed = command("compare", weak, f"{name}={strong}", "--format", style)
    assert printed.count(shown) > 3 and name not in printed


def test_no_command_imports_the_harness_or_torch(strong, tmp_path):
    script = """
import sys
from lm_eval_icelandic.cli import main
for arguments in (["compare"], ["report", "--tasks=nqii"], ["export", "--to=model-card", "-oREADME.md"]):
    assert main([*arguments, sys.argv[1]]) == 0
assert not {"lm_eval", "torch", "transformers", "datasets"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, strong], cwd=tmp_path, check=True, capture_output=True)
