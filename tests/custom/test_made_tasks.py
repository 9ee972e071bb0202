"""The tasks that `new` makes, in the real harness. The rows are model-written and model-labelled."""

from pathlib import Path

import pytest
from harness_runs import Scripted, evaluate, prompts, record

from lm_eval_icelandic.cli import main

WORDS = {
    "is": ["Þóra", "Ísafjörður", "Ægir", "Akureyri", "Ólafur", "Vík"],
    "az": ["İlham", "Bakı", "Əli", "Şəki", "Işıq", "Gəncə"],
}
# Each kind's header, a row about a word, and the shots that four train rows give.
KINDS = {
    "choice": ("question,choices,answer", lambda word, n: [f"{word}?", f"{word}|{{x}}|2", "ab"[n % 2]], 4),
    "classification": ("text,label", lambda word, n: [f"{{{word}}}", ["no", "İş: {1}"][n % 2]], 4),
    "ner": ("tokens,tags", lambda word, n: [f"{word} , 2026", "B-PER O B-DATE"], 4),
    "reading": ("context,question,answer", lambda word, n: [f"{word}\n\n1944.", "?", f'["{word}", "x"]'], 4),
    "summary": ("text,summary", lambda word, n: [f"{word} {n}.", f"{word} {word} {word}."], 1),
}
LABELLED = [["text", "label"], ["Gott", "já"], ["Vont", "nei"]]


@pytest.mark.parametrize("language", WORDS)
@pytest.mark.parametrize("chat", [False, True])
def test_gold_scores_everything_in_every_kind_from_a_moved_folder(new, save, language, chat):
    for kind, (header, make, _) in KINDS.items():
        header, rows = header.split(","), [make(word, n) for n, word in enumerate(WORDS[language])]
        test, train = save("test.csv", [header, *rows[:2]]), save("train.xlsx", [header, *rows[2:]])
        assert new(kind, test, "--train", train, name=f"my_{kind}", language=language).code == 0
    Path("out").rename("moved")
    names = [f"my_{kind}" for kind in [*KINDS, "choice_gen", "classification_gen"]]
    assert sorted(path.stem for path in Path("moved").glob("*.yaml")) == sorted(names)
    results = evaluate(
        ",".join(names), options={"data": "full"}, include_path="moved", apply_chat_template=chat
    )
    for name in names:
        scores, described = results["results"][name], record(results, name)
        assert [scores[f"{metric},none"] for metric in described["metrics"]] == pytest.approx(
            [1] * len(described["metrics"])
        )
        assert (described["items"], described["language"]) == (2, language)
        assert results["n-shot"][name] == KINDS[described["kind"]][2]


def test_without_a_train_file_it_is_zero_shot_and_wrong_answers_are_wrong(new, save):
    new("classification", save("a.csv", LABELLED))
    model = Scripted(lambda task, row: "nei" if row["label"] == "já" else "já")
    results = evaluate("mine", model, include_path="out")
    assert results["results"]["mine"]["mcc,none"] == -1
    assert prompts(results, "mine")[0] == (
        "Eftirfarandi eru textar ásamt flokki þeirra, sem getur verið 'já' eða 'nei'.\n\nTexti: "
        "Gott\nFlokkur:"
    )


@pytest.mark.parametrize(("chat", "ending"), [(False, "\n\n"), (True, "<end>")])
def test_a_label_that_begins_with_another_can_win(new, save, chat, ending):
    class Causal(Scripted):
        """As in any language model, each further character can only lower the likelihood."""

        def loglikelihood(self, requests):
            pairs = zip(
                (request.args[1].lstrip(" ") for request in requests), self._replies(requests), strict=True
            )
            return [(-len(text) - 99 * (not (gold + ending).startswith(text)), False) for text, gold in pairs]

    def template(messages):
        return "".join(f"<{message['role']}>{message['content']}<end>" for message in messages)

    labels = ["sammála", "sammála að hluta", "1", "10"]
    new("classification", save("a.csv", [LABELLED[0], *zip("ABCD", labels, strict=True)]))
    results = evaluate("mine", Causal(template=template), include_path="out", apply_chat_template=chat)
    assert (results["results"]["mine"]["mcc,none"], results["versions"]["mine"]) == (1, 3)


def test_train_rows_that_are_in_the_test_file_are_no_shots(new, save):
    train = save("b.csv", [*LABELLED, ["GOTT", "já"], ["Fínt", "já"], ["Fínt", "já"], ["Slæmt", "NEI"]])
    made = new("classification", save("a.csv", LABELLED), "--train", train)
    assert (made.config["num_fewshot"], made.config["labels"]) == (2, ["já", "nei"])
    assert "labels: 'já' (5), 'nei' (3)" in made.said
    assert "3 train rows share their text with a test row" in made.said
    assert prompts(evaluate("mine", include_path="out"), "mine")[0].count("Texti:") == 3


def test_repeated_rows_are_named_and_all_scored(new, save):
    made = new("classification", save("a.csv", [*LABELLED, LABELLED[1], LABELLED[1]]))
    assert "repeated rows are kept (2): row 4 is as row 2, row 5 is as row 2" in made.said
    assert record(evaluate("mine", include_path="out"), "mine")["items"] == 4


def test_names_and_labels_stay_text_in_yaml(new, save):
    labels = ["!function os.getcwd", "007", "1:30", "no", "null"]
    new("classification", save("a.csv", [LABELLED[0], *zip(labels, labels, strict=True)]), name="2026")
    results = evaluate("2026_gen", include_path="out")
    assert list(record(results, "2026_gen")["labels"]) == labels
    assert results["results"]["2026_gen"]["mcc,none"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("tags", "metrics"),
    [
        ("B-PER O", ["micro_f1"]),
        ("B-MISC O", ["micro_f1"]),
        ("B-MISC B-PER", ["micro_f1_no_misc", "micro_f1"]),
    ],
)
def test_misc_is_left_out_of_the_headline_only_where_that_means_something(new, save, tags, metrics):
    assert new("ner", save("a.csv", f"tokens,tags\nA B,{tags}")).config["metrics"] == metrics


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("classification", "text,label\nA,já\nB,Já", "Every test row has the answer 'já'"),
        ("classification", "text,label\nA,positive\nB,jákvætt", "could not be told from another"),
        ("reading", "context,question,answer\nA,B,?", "row 2: `answer` needs a word or a number"),
        ("reading", "context,question,answer\nA,B,[]", "row 2: `answer` needs a word or a number"),
    ],
)
def test_a_task_that_gold_could_not_win_is_refused(new, save, kind, content, message):
    made = new(kind, save("a.csv", content))
    assert (made.code, message in made.said) == (1, True), made.said


@pytest.mark.parametrize("name", ["nqii", "Icelandic_Core", "mine_gen", "../mine", "a,b", ""])
def test_a_name_that_would_clash_or_not_run_is_refused_even_by_force(new, save, name):
    assert new("classification", save("a.csv", LABELLED), "--force", name=name).code == 1
    assert [path.name for path in Path().iterdir()] == ["a.csv"]


def test_a_task_is_replaced_only_when_asked_and_only_by_a_good_one(new, save):
    def files():
        return {path.name: path.read_bytes() for path in Path("out").iterdir()}

    new("classification", save("a.csv", LABELLED))
    before, summaries = files(), save("b.csv", "text,summary\nLangt,Stutt")
    assert "replace the task with --force" in new("summary", summaries).said
    assert new("summary", "a.csv", "--force").code == 1
    assert files() == before
    assert new("summary", summaries, "--force").config["kind"] == "summary"
    assert sorted(files()) == ["mine.data.json", "mine.yaml"]


def test_the_manuals_example_prints_what_the_manual_says(save, capsys):
    manual = (Path(__file__).parents[2] / "docs/own-benchmark.md").read_text("utf-8")
    table, command, printed = (block.partition("\n")[2] for block in manual.split("```")[1:6:2])
    save("quiz.csv", table)
    assert main(command.split()[1:]) == 0
    assert capsys.readouterr().out == printed
