"""Standard errors, intervals and verdicts at the edges, as the harness and the commands show them."""

import csv
import io
import json

import pytest
from harness_runs import Scripted


def number(row):
    return int((row.get("text") or row["tokens"][-1]).rpartition("_")[2])


def wrong_on(numbers):
    def reply(task, row):
        gold = task.doc_to_target(row)
        others = (task.doc_to_target(other) for other in task.test_docs())
        if "choices" in row:
            others = (task.doc_to_target(row | {"label": label}) for label in "ab")
        return next(other for other in others if other != gold) if number(row) in numbers else gold

    return Scripted(reply)


def always(text):
    return Scripted(lambda task, row: text)


@pytest.mark.parametrize("task", ["mmlu_az", "scala_is"])
def test_seven_wins_to_one_could_be_chance(compare, make_run, task):
    old, new = (
        make_run("old", task, lm=wrong_on(range(7)), size=100),
        make_run("new", task, lm=wrong_on([7]), size=100),
    )
    cell = compare(old, new)[task, "new"]
    assert cell["p_adjusted"] == pytest.approx(18 / 256, rel=0.02) and cell["p_adjusted"] > 0.0703
    assert cell["verdict"] == "no clear difference"


def test_two_runs_with_no_right_entity_may_yet_differ(compare, make_run):
    runs = [
        make_run(name, "ner_az", lm=always(text), size=100)
        for name, text in [("a", '{"yer": []}'), ("b", '{"yer": ["Zzz"]}')]
    ]
    cell = compare(*runs)["ner_az", "b"]
    assert (cell["score"], cell["difference"], cell["p_adjusted"]) == (0, 0, 1)
    assert -cell["difference_low"] == cell["difference_high"] > 0.03


def test_winning_every_item_leaves_some_doubt(compare, make_run):
    cell = compare(make_run("a", "nqii", lm=always("zzz"), size=100), make_run("b", "nqii", size=100))[
        "nqii", "b"
    ]
    assert (cell["difference"], cell["difference_low"]) == (1, pytest.approx(0.025**0.01))


@pytest.mark.parametrize("samples", [True, False])
@pytest.mark.parametrize(
    ("task", "model"),
    [
        ("scala_is", always("já")),
        ("scala_is_gen", always("?")),
        ("scala_is", wrong_on([])),
        ("scala_is", wrong_on(range(20, 50))),
        ("nqii", always("zzz")),
        ("ner_az", always("?")),
    ],
)
def test_the_harness_and_the_commands_have_one_standard_error(
    command, make_run, recorded, tmp_path, task, model, samples
):
    run = recorded(make_run(tasks=task, lm=model, size=150), samples=samples, truncated=0)
    row = json.loads(next(run.rglob("results_*")).read_bytes())["results"][task]
    command("export", run, "--to", "eee", "-o", tmp_path)
    for result in json.loads(next(tmp_path.rglob("*.json")).read_bytes())["evaluation_results"]:
        uncertainty, metric = result["score_details"]["uncertainty"], result["metric_config"]["metric_name"]
        error, interval = uncertainty["standard_error"]["value"], uncertainty["confidence_interval"]
        assert 0.005 < error == pytest.approx(row[f"{metric}_stderr,none"])
        assert 3.5 * error < interval["upper"] - interval["lower"] < 4.1 * error


@pytest.fixture(scope="module")
def perfect_and_cramped(make_run):
    def eight_long_texts(data):
        rows = [
            row | {"text": "orð " * 5000 * (number(row) < 8) + row["text"]}
            for row in data.splits["test"]
            if "text" in row
        ]
        return {"splits": data.splits | {"test": rows}} if rows else {}

    return [
        make_run(
            name, "scala_is,nqii", lm=Scripted(max_length=length), size=100, change_data=eight_long_texts
        )
        for name, length in (("perfect", None), ("cramped", 4000))
    ]


def test_a_verdict_says_that_items_were_too_long_in_every_format(
    command, compare, perfect_and_cramped, tmp_path
):
    runs, why = perfect_and_cramped, "cramped: 8.0% too long; +0.0 on the other items"
    board = compare(*runs)
    for task in ("scala_is", "nqii", "Icelandic, 2 tasks"):
        cell = board[task, "cramped"]
        assert (cell["verdict"], cell["verdict_caveat"], cell["difference_untroubled"]) == ("worse", why, 0)
    assert board["findings"][0].count(why) == 3
    for style in ("table", "markdown", "latex"):
        assert command("compare", *runs, "--format", style).replace("\\%", "%").count(f"worse ({why})") == 3
    assert f"better ({why})" in command("compare", *reversed(runs))
    rows = list(csv.DictReader(io.StringIO(command("compare", *runs, "--format", "csv"))))
    assert [row["verdict_caveat"] for row in rows] == ["", why] * 3
    command("report", *runs, "-o", tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text("utf-8").count(f'"caveat">{why}<') == 6


def test_a_verdict_names_only_the_losers_troubles(compare, recorded, weak, strong):
    troubled = recorded(strong, too_long=3, unparsed=2)
    assert compare(weak, troubled)["scala_is", "strong"]["verdict_caveat"] is None


def test_a_verdict_says_that_answers_were_unparsed_or_shots_lost(compare, make_run):
    mute = Scripted(lambda task, row: "?" if number(row) < 15 else task.doc_to_target(row))
    cell = compare(make_run("a", "scala_is_gen"), make_run("b", "scala_is_gen", lm=mute))["scala_is_gen", "b"]
    assert cell["verdict_caveat"] == "b: 25.0% unparsed; +0.0 on the other items"
    short = Scripted(lambda task, row: "já", max_length=50)
    assert (
        compare(make_run("a"), make_run("b", lm=short))["scala_is", "b"]["verdict_caveat"]
        == "b: 100.0% lost shots"
    )


def test_truncated_answers_are_shown_like_the_other_troubles(command, compare, make_run, recorded):
    cut = Scripted(lambda task, row: "zzz" if number(row) < 9 else task.doc_to_target(row))
    runs = make_run("whole", "nqii"), recorded(make_run("cut", "nqii", lm=cut), truncated=9)
    (path,) = runs[1].rglob("samples_*")
    samples = list(map(json.loads, path.read_bytes().splitlines()))
    for sample in samples:
        sample["outcome"]["truncated"] = number(sample["doc"]) < 9
    path.write_text("".join(json.dumps(sample) + "\n" for sample in samples))
    board = compare(*runs)
    assert board["nqii", "cut"]["truncated"] == 0.3
    assert board["nqii", "cut"]["verdict_caveat"] == "cut: 30.0% truncated; +0.0 on the other items"
    assert "cut, items that reached the token limit: nqii 30.0%." in board["notes"]
    assert command("compare", *runs).count("] !") == 1
