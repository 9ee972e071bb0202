"""An upstream's odd rows: a few are left out and counted, and many are an error."""

import json
from contextlib import suppress

import pyarrow
import pytest
from harness_runs import evaluate, record
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from local_upstreams import CONTENT, contents
from task_kinds import kind_of
from upstream_layouts import as_blog, as_file, file_name

from lm_eval_icelandic.data import folder
from lm_eval_icelandic.data.source import source
from lm_eval_icelandic.errors import UserError

ODD_VALUES = st.sampled_from([None, "", " ", 7, -1, 0.5, True, "x", "\ud800", [], [None], ["x"], {}])
ODD_LINES = st.sampled_from(
    [b"{", b"[1, 2]", b"null", b"x", b"x,y,z,1,2,3,4,5,6,7", b"\xfe\xff", b"[" * 9999]
)
BLOG = "hotter_and_colder"


def damaged_value(draw, value):
    """One cell of a record, at any depth, is lost or replaced."""
    if not (value and isinstance(value, dict | list)):
        return draw(ODD_VALUES)
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    value = value.copy()
    way = draw(st.sampled_from(["lose", "replace", "go in", "go in"]))
    if way == "lose":
        del value[key]
    else:
        value[key] = draw(ODD_VALUES) if way == "replace" else damaged_value(draw, value[key])
    return value


def damaged_one(draw, items, damage):
    at = draw(st.integers(1, len(items) - 1))
    return [*items[:at], damage(items[at]), *items[at + 1 :]]


def damaged_file(draw, name, rows):
    if not isinstance(rows, bytes):
        if name.endswith(".parquet") or draw(st.booleans()):
            rows = damaged_one(draw, rows, lambda row: damaged_value(draw, row))
            if ".json" in name:
                return "\n".join(map(json.dumps, rows)).encode()
            # Neither format can hold every value.
            with suppress(pyarrow.ArrowException, UnicodeEncodeError):
                return as_file(name, rows)
            assume(False)
        rows = as_file(name, rows)
    elif name.endswith(".json"):
        articles = damaged_one(draw, json.loads(rows)["data"], lambda article: damaged_value(draw, article))
        return json.dumps({"data": articles}).encode()

    def damage(line):
        assume(line.strip())
        return draw(ODD_LINES | st.sampled_from([line[:-9] + b"\xf0" + line[-9:], line + b"\ta note"]))

    return b"\n".join(damaged_one(draw, rows.rstrip().split(b"\n"), damage)) + b"\n"


def rows_of(dataset):
    return {row["id"]: row for rows in dataset.splits.values() for row in rows}


def left_out(dataset):
    return sum(dataset.unusable.values()) + sum(dataset.filtered.values()) + dataset.gone


@pytest.fixture
def whole(name, upstreams, monkeypatch):
    """Each file's rows and bytes, what they give, and a way to fetch other bytes as if they were real."""
    monkeypatch.setattr("lm_eval_icelandic.data.status._LEAST_SHARE", 0)
    if name == BLOG:
        judgements, upstreams.files = as_blog(upstreams.address, [(f"Orð {n}", "1") for n in range(60)], 30)
        rows, files = {"table": judgements}, {"table": as_file(".csv", judgements)}
    else:
        rows, files = {role: CONTENT[name](role) for role in source(name).files}, contents(name)

    def fetch(files):
        upstreams.publish(name, files, upstream_rows=(59, 200))
        return folder.fetch(name, force=True)

    return rows, files, fetch(files), fetch


@pytest.mark.parametrize("name", [*CONTENT, BLOG])
@settings(max_examples=30, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_one_damaged_row_costs_at_most_itself_and_is_counted(name, whole, data):
    rows, files, clean, fetch = whole
    role = data.draw(st.sampled_from(sorted(files)))
    content = damaged_file(data.draw, file_name(source(name).files[role]), rows[role])
    # Such a row reads as one of the file's other datasets, and so does an article emptied of its questions.
    blends_in = name in (BLOG, "ice_and_fire", "ice_linguistic", "nqii")
    dataset, kind = fetch(files | {role: content}), kind_of(name)

    before, after = rows_of(clean), rows_of(dataset)
    assert dataset.status == clean.status == "full"
    assert len(before.keys() - after.keys()) <= 1 and len(after.keys() - before.keys()) <= 1
    assert len(before) - len(after) <= left_out(dataset) - left_out(clean) + blends_in
    for row in (after[new] for new in after.keys() - before.keys()):
        assert kind.fields(row)["text"] and kind.credit(kind.counts(row, kind.read(row, kind.gold(row)))) == 1


@pytest.mark.parametrize("name", [*CONTENT, BLOG])
def test_one_more_column_changes_nothing(name, whole):
    rows, _, clean, fetch = whole

    def widened(role):
        if not isinstance(rows[role], bytes):
            return as_file(file_name(source(name).files[role]), [{"note": "x"} | row for row in rows[role]])
        return rows[role].replace(b"\tO\n", b"\tO\ta note\n").replace(b'{"', b'{"note": "x", "')

    assert fetch({role: widened(role) for role in rows}) == clean


@pytest.mark.parametrize(
    ("name", "column", "value", "reason"),
    [
        ("winogrande_is", "answer", "3", "an unknown value in 'answer'"),
        ("ice_and_fire", "label", "Óvíst", "an unknown value in 'label'"),
        ("ice_and_fire", "task_type", "", "a text is missing"),
        ("ice_linguistic", "input", None, "a text is missing"),
        ("mmlu_az", "answer", 9, "options are missing"),
        ("ner_az", "tags", ["O"], "tokens and tags differ"),
    ],
)
def test_a_few_are_shown_and_recorded_and_many_are_an_error(name, column, value, reason, upstreams, command):
    def publish(count):
        odd = contents(name, lambda rows: rows[:-count] + [row | {column: value} for row in rows[-count:]])
        upstreams.publish(name, odd)

    publish(3)
    assert record(evaluate(name, options={"data": "full"}, num_fewshot=0), name)["unusable_rows"] == {
        reason: 3
    }
    line = next(line for line in command("data", "status")[1].splitlines() if line.startswith(name))
    assert "3 unusable" in line and f"{reason} (3)" in line
    publish(4)
    with pytest.raises(
        UserError, match=r"4 of the \d+ rows of .* too many to leave out. The first is row 57"
    ):
        folder.fetch(name, force=True)


def test_a_damaged_nqii_article_is_counted(upstreams):
    def with_odd_articles(file):
        return json.dumps(
            {"data": [None, {"paragraphs": [{"context": "x"}]}, *json.loads(file)["data"]]}
        ).encode()

    upstreams.publish("nqii", contents("nqii", with_odd_articles))
    assert folder.load("nqii").unusable == {"not laid out as expected": 6}


def test_a_quote_that_would_swallow_other_rows_is_an_error(upstreams):
    (table,) = contents("ice_and_fire").values()
    upstreams.publish("ice_and_fire", {"table": table.replace(b"<p>J\xc3\xa1 &amp;</p><p>30<", b'"<p>30<')})
    with pytest.raises(UserError, match="a stray quote after line 31"):
        folder.load("ice_and_fire")
