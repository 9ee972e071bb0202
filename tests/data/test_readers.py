"""What each reader makes of its upstream's layout, and how rows are split."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from local_upstreams import CONTENT, contents, save
from task_kinds import kind_of

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.data import folder
from lm_eval_icelandic.data.source import Sizes
from lm_eval_icelandic.data.splits import draw_splits
from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.rows import make_row


def rows_of(name, upstreams):
    upstreams.publish(name)
    return [row for rows in folder.load(name).splits.values() for row in rows]


@pytest.mark.parametrize(
    "name", ["arc_is", "mmlu_az", "mmlu_is", "hellaswag_is", "hellaswag_evalscope", "tumlu_az"]
)
def test_the_right_option_however_it_is_coded(name, upstreams):
    assert {(row["label"], row["choices"][2]) for row in rows_of(name, upstreams)} == {("c", "þrír")}


@pytest.mark.parametrize(
    ("name", "count", "one_row"),
    [
        ("mim_gold_ner", 65, {"tokens": ["Jón", "blog", "1900"], "tags": ["B-PER", "O", "O"]}),
        ("nqii", 177, {"answers": ["Jón"]}),
        ("rrn", 59, {"target": "table 1"}),
        ("winogrande_is", 60, {"choices": ["a1", "a2"], "label": "b"}),
        ("ice_ec", 120, {"text": "Hún sagði „test 0“.", "label": "incorrect"}),
        ("icelandic_qa", 120, {"answers": ["Jóni."]}),
        ("sentence_errors_is", 60, {"text": "table 1", "label": "incorrect"}),
        ("ice_and_fire", 59, {"text": "Já & 2", "label": "negative"}),
        ("inflection_is", 60, {"text": "orð 0", "question": "þágufall, fleirtala", "answers": ["table 1"]}),
        ("hellaswag_evalscope", 60, {"text": " table 0. Go He", "activity_label": "Queueing"}),
        ("wmt21_is_en", 122, {"text": "icelandic 0", "target": "into_english 0"}),
        ("wmt24_en_is", 121, {"text": "sources 0", "target": "references 0", "category": "news"}),
    ],
)
def test_rows(name, count, one_row, upstreams):
    rows = rows_of(name, upstreams)
    assert len(rows) == count and any(one_row.items() <= row.items() for row in rows)


def test_a_label_cell_with_several_labels_is_a_vote_for_each(upstreams):
    cells = {
        "tie": ["Neikvætt;Jákvætt"],
        "settled": ["Neikvætt;Jákvætt", "Jákvætt"],
        "twice": ["Hlutlaust;Hlutlaust"],
    }
    more = [
        {"task_type": "Lyndi", "comment_body": text, "label": label}
        for text in cells
        for label in cells[text]
    ]
    upstreams.publish("ice_and_fire", contents("ice_and_fire", lambda rows: rows + more))
    dataset = folder.load("ice_and_fire")
    labels = {row["text"]: row["label"] for rows in dataset.splits.values() for row in rows}
    assert [labels.get(text) for text in cells] == [None, "positive", "neutral"]
    assert (dataset.filtered, dataset.unusable) == ({"the judgements tie": 1}, {})


def test_an_article_with_no_paragraphs_is_passed_over(upstreams):
    def with_an_empty_article(file):
        return json.dumps({"data": [{"title": "Tómt", "paragraphs": []}, *json.loads(file)["data"]]}).encode()

    expected = rows_of("nqii", upstreams)
    upstreams.publish("nqii", contents("nqii", with_an_empty_article))
    dataset = folder.fetch("nqii", force=True)
    assert ([row for rows in dataset.splits.values() for row in rows], dataset.unusable) == (expected, {})


def test_negated_questions_give_the_right_label(upstreams):
    rows = rows_of("ice_linguistic", upstreams)
    assert len(rows) == 30
    assert {(row["text"].split()[0], row["label"]) for row in rows} == {
        ("Góð", "correct"),
        ("Vond", "incorrect"),
    }


@pytest.mark.parametrize(
    ("name", "family"),
    [
        ("winogrande_is", lambda row: int(row["text"].split()[1]) // 2),
        ("nqii", lambda row: row["text"]),
        ("inflection_is", lambda row: row["text"]),
        ("ice_linguistic", lambda row: row["text"].split()[-1]),
    ],
)
def test_related_rows_stay_in_one_split(name, family, upstreams):
    upstreams.publish(name)
    families = [set(map(family, rows)) for rows in folder.load(name).splits.values()]
    assert sum(map(len, families)) == len(set().union(*families)) > 9


@given(st.lists(st.integers(0, 60), min_size=2, max_size=150), st.randoms())
def test_splits_keep_groups_whole_and_ignore_the_order_of_rows(groups, random):
    rows, sizes = (
        [make_row(text=str(n), group=str(group)) for n, group in enumerate(groups)],
        Sizes(30, 10, 50),
    )
    splits = draw_splits(rows, sizes)
    assert splits == draw_splits(random.sample(rows, len(rows)), sizes)
    assert all(len(splits[name]) <= most for name, most in sizes._asdict().items())
    assert len({(name, row["group"]) for name, some in splits.items() for row in some}) == len(
        {row["group"] for some in splits.values() for row in some}
    )


@pytest.mark.parametrize(("rows", "sizes"), [(1088, Sizes(64, 128, 896)), (2600, Sizes(1024, 256, 1024))])
def test_a_whole_upstream_gives_the_stated_sizes(rows, sizes):
    splits = draw_splits([make_row(text=str(n), group=str(n // 2)) for n in range(rows)], sizes)
    assert Sizes(*map(len, splits.values())) == sizes


def test_the_draw_never_changes():
    splits = draw_splits([make_row(text=letter) for letter in "abcdefgh"], Sizes(2, 0, 4))
    assert "".join(row["text"] for row in splits["test"]) == "gdah"


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from([name for name in CONTENT if name != "ice_linguistic" and "wmt" not in name]), st.data()
)
def test_a_damaged_upstream_gives_a_clear_error_or_rows_that_can_be_asked(tmp_path_factory, name, data):
    def damage(rows):
        if isinstance(rows, bytes):
            return rows[: data.draw(st.integers(0, len(rows)))]
        column = data.draw(st.sampled_from(sorted(rows[0])))
        value = data.draw(st.sampled_from([None, "", 7, [], ["x"], "x", True]))
        return [row | {column: value} for row in rows]

    scratch = save(name, tmp_path_factory.mktemp("damaged"), contents(name, damage))
    try:
        row = folder.fetch(name, scratch).splits["test"][0]
    except UserError as error:
        assert str(error).startswith(name)
    else:
        kind = kind_of(name)
        assert kind.fields(row)["text"] and kind.credit(kind.counts(row, kind.read(row, kind.gold(row)))) == 1


@pytest.mark.upstreams
@pytest.mark.parametrize("name", sorted({spec.source for spec in catalogue.tasks().values()}))
def test_the_real_upstream_is_as_described(name):
    dataset = folder.load(name)
    assert dataset.status == "full", dataset.note
