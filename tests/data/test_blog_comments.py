"""Hotter and Colder, whose texts are read from blog pages."""

import json

import pytest
from harness_runs import evaluate, record
from hypothesis import given
from hypothesis import strategies as st

from lm_eval_icelandic.data import folder
from lm_eval_icelandic.data.blog_comments import comments_on
from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.rows import fingerprint

NAME = "hotter_and_colder"
COMMENTS = [(f"Athugasemd númer {number}", str(number % 3)) for number in range(100)]


def texts(dataset):
    return {split: [row["text"] for row in rows] for split, rows in dataset.splits.items()}


def labels(dataset):
    return {row["text"]: row["label"] for rows in dataset.splits.values() for row in rows}


def page_requests(upstreams):
    return [count for path, count in upstreams.downloads.items() if path.startswith("/blog")]


def test_each_page_is_read_once_politely_after_a_warning(upstreams, caplog, monkeypatch):
    monkeypatch.setattr("lm_eval_icelandic.data.scrape.time.monotonic", lambda: 0)
    upstreams.publish_blog(COMMENTS)
    names = ["negative", "neutral", "positive"]
    assert labels(folder.load(NAME)) == {text: names[int(label)] for text, label in COMMENTS}
    assert page_requests(upstreams) == [1] * 50 and upstreams.pauses == [1.0] * 50
    assert "Reading 50 blog pages, which takes about 1 min" in caplog.text
    assert "--tasks icelandic_lite" in caplog.text


def test_300_pages_with_failing_missing_and_latin_1_ones_are_full_at_the_first_try(upstreams, command):
    comments = [(f"Það er „gott“ að þú sért nr. {number}", str(number % 3)) for number in range(600)]
    upstreams.publish_blog(comments)
    page = "/blog/entry/{}/".format
    for number, meta in enumerate([b"", b'<meta charset="iso-8859-1">', b""] * 4, start=100):
        body = upstreams.files[page(number)].decode().removeprefix('<meta charset="utf-8">')
        upstreams.files[page(number)] = meta + body.encode("cp1252")
    upstreams.content_types[page(100)] = "text/html; charset=ISO-8859-1"
    passing = {page(1): [503], page(2): [500] * 3, page(3): ["cut"], page(4): ["corrupt"]}
    upstreams.faults |= passing | {page(5): [500] * 99, page(6): [404] * 9, page(7): [410] * 9}
    upstreams.files[page(8)] = "<p>Lokað fyrir athugasemdir".encode()

    assert command("data", "fetch", NAME)[0] == 0
    dataset = folder.load(NAME)
    assert (dataset.status, dataset.gone) == ("full", 8)
    assert set(labels(dataset)) == {text for text, _ in comments[:10] + comments[18:]}


def test_judgements_are_merged_by_majority_and_ties_dropped(upstreams):
    def with_more(rows):
        votes = [(0, "2"), (0, "2"), (1, "0"), (2, "skip"), (2, "skip")]
        more = [rows[number] | {"label_given_by_user": label} for number, label in votes]
        return [*rows, *more, rows[3] | {"annotation_task_name": "sarcasm", "label_given_by_user": "yes"}]

    upstreams.publish_blog(COMMENTS, change=with_more)
    dataset = folder.load(NAME)
    assert [labels(dataset).get(text) for text, _ in COMMENTS[:4]] == [
        "positive",
        None,
        "positive",
        "negative",
    ]
    assert dataset.filtered == {"the annotator skipped it": 2, "the judgements tie": 1}


def test_comments_of_one_minute_are_not_gone(upstreams):
    upstreams.publish_blog(COMMENTS)
    for number in range(20):
        page = upstreams.files[f"/blog/entry/{number}/"]
        upstreams.files[f"/blog/entry/{number}/"] += page if number < 10 else page.replace(b"Athuga", b"Ofan")
    dataset = folder.load(NAME)
    assert set(labels(dataset)) == {text for text, _ in COMMENTS[:20] + COMMENTS[40:]}
    assert (dataset.gone, dataset.filtered) == (0, {"another comment was signed in the same minute": 20})


@pytest.mark.parametrize("fault", [404, 301, 500, "cut", "corrupt"])
def test_a_vanished_comment_moves_no_other(fault, upstreams, monkeypatch, tmp_path):
    upstreams.publish_blog(COMMENTS)
    whole = texts(folder.load(NAME))
    monkeypatch.setenv("LM_EVAL_ICELANDIC_DATA", str(tmp_path / "later"))
    upstreams.faults["/entry/7/"] = [fault] * 9
    gone = {COMMENTS[14][0], COMMENTS[15][0]}
    assert texts(folder.load(NAME)) == {
        split: [t for t in some if t not in gone] for split, some in whole.items()
    }
    assert record(evaluate(NAME, options={"data": "full"}), NAME)["gone"] == 2
    assert "/elsewhere" not in upstreams.downloads
    upstreams.faults.clear()
    assert folder.fetch(NAME, force=True).gone == 0


@pytest.mark.parametrize("fault", ["cut", 404])
def test_many_pages_that_fail_once_do_not_stop_the_fetch(fault, upstreams):
    upstreams.publish_blog(COMMENTS)
    upstreams.faults |= {f"/entry/{number}/": [fault] for number in range(0, 50, 3)}
    assert folder.load(NAME).gone == 0


def test_too_many_failures_stop_the_fetch_which_then_resumes(upstreams, command):
    upstreams.publish_blog(COMMENTS)
    upstreams.faults["/entry/1"] = [429] * 99
    status, printed = command("data", "fetch", NAME)
    assert status == 1 and "more than 5% of the 100 comments" in printed and "429" in printed
    assert "--tasks icelandic_lite" in printed and "--from" not in printed
    read = {
        path for path, count in upstreams.downloads.items() if "/entry/" in path and "/entry/1" not in path
    }
    upstreams.faults.clear()
    upstreams.downloads.clear()
    assert command("data", "fetch", NAME)[0] == 0 and folder.load(NAME).gone == 0
    assert read and read.isdisjoint(upstreams.downloads)


def test_a_server_that_gives_no_page_is_soon_left_alone(upstreams):
    upstreams.publish_blog([(f"Orð {number}", "1") for number in range(600)])
    upstreams.faults["/entry/"] = [403] * 999
    with pytest.raises(UserError, match=r"the blogs cannot be reached \(403"):
        folder.load(NAME)
    assert page_requests(upstreams) == [2] * 5


def test_pages_stored_by_release_0_2_are_kept_unless_their_encoding_was_misread(upstreams):
    upstreams.publish_blog(COMMENTS)
    (cache := folder.downloads_of("blog_pages")).mkdir(parents=True)
    for number, word in enumerate(["Geymt að", "Geymt ađ", "Geymt aš", ""]):
        path = f"/blog/entry/{number}/"
        stored = {minute: [f"{word} {minute}"] for minute in comments_on(upstreams.files[path]) if word}
        (cache / f"{fingerprint(upstreams.address + path, 20)}.json").write_text(json.dumps(stored))
    found = set(labels(folder.load(NAME))) - {text for text, _ in COMMENTS[2:]}
    assert found == {"Geymt að 2009-01-01 00:00", "Geymt að 2009-01-01 00:07"}


@pytest.mark.parametrize(
    ("encoding", "head", "declared"),
    [
        ("cp1252", b'<meta charset="iso-8859-1">', None),
        ("cp1252", b"", "ISO-8859-1"),
        ("cp1252", b"", None),
        ("cp1252", b"", "no-such-charset"),
        ("utf-8", b"", None),
        ("utf-8", b'<meta charset="iso-8859-1">', "utf-8"),
        ("utf-8", b"\xef\xbb\xbf", "ISO-8859-1"),
        ("utf-8", b'<meta charset="utf-8"><title>Cut in a letter: \xc3</title>', None),
    ],
)
def test_a_page_is_decoded_as_in_a_browser_and_may_have_the_signature_in_the_body(encoding, head, declared):
    page = (
        '<div class="comment even own"><div class="comment-body"><p>Þ<b>að</b></p>'
        'er<br>„gott“<p class="comment-signature"><a>Ása</a>, 3.1.2009 kl.&nbsp;9:05</p></div></div>'
    )
    assert comments_on(head + page.encode(encoding), declared) == {"2009-01-03 09:05": ["Það er „gott“"]}


MARKUP = [
    '<div class="comment">',
    '<div class="comment-body">',
    '<p class="comment-signature">',
    "</div>",
    "</p>",
]


@given(st.lists(st.sampled_from([*MARKUP, "1.2.2009 kl. 3:04", "orð"]) | st.text(max_size=3)))
def test_any_page_gives_only_comments_with_text(pieces):
    found = comments_on(("<html>" + "".join(pieces)).encode(), "utf-8")
    assert all(text.strip() for some in found.values() for text in some)
