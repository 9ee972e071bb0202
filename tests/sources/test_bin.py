"""The generated tasks, checked against BÍN by other look-ups than those that made them."""

import re
import sys
from collections import Counter
from functools import cache

import pytest
from harness_runs import Scripted, evaluate, record

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.catalogue import TASK_YAMLS
from lm_eval_icelandic.data import bin_words, folder
from lm_eval_icelandic.data.sample import load_sample
from lm_eval_icelandic.data.source import source
from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.rows import fingerprint

islenska = pytest.importorskip("islenska")

TASKS = ["bin_inflection", "bin_agreement"]
REAL = {"data": "full"}
TAGS = {"nefnifall": "NF", "þolfall": "ÞF", "þágufall": "ÞGF", "eignarfall": "EF"}
TAGS |= {"eintala": "ET", "fleirtala": "FT", "án greinis": "", "með greini": "gr"}
TAKES = {"er": "NF", "eru": "NF", "um": "ÞF", "kringum": "ÞF", "til": "EF", "vegna": "EF", "án": "EF"}
TAKES |= dict.fromkeys(["að", "af", "frá", "gegn"], "ÞGF")
BIN = islenska.Bin(only_bin=True)


@cache
def splits(task, seed=0):
    return folder.load(task, seed=seed).splits


def rows(task, seed=0):
    return [row for some in splits(task, seed).values() for row in some]


def right_and_wrong(row):
    return row["choices"] if row["label"] == "a" else row["choices"][::-1]


def readings(form):
    """(word class, gender, case, number) of all that BÍN has, with None where a word has no such thing."""
    found = set()
    for entry in BIN.lookup(form)[1]:
        gender, rest = re.search("KVK|KK|HK", entry.mark), re.search("(NF|ÞF|ÞGF|EF)(ET|FT)", entry.mark)
        word_class = "noun" if entry.ofl in ("kk", "kvk", "hk") else entry.ofl
        found.add(
            (word_class, gender[0].lower() if gender else entry.ofl, *(rest.groups() if rest else [None] * 2))
        )
    return found


def parses(sentence):
    """Every way to read what follows the opening, by a grammar that is lenient on purpose."""
    words = sentence.removesuffix(".").split()
    start = next(index for index, word in enumerate(words) if word in TAKES)
    case, (*before, last) = TAKES[words[start]], map(readings, words[start + 1 :])
    found = {"another word class" for some in [*before, last] for one in some if one[0] not in ("noun", "lo")}
    if not before:
        found |= {"governed" for one in last if one[2] == case}
        return found | {"head left unsaid" for one in last if one[2] == "EF" != case}
    for first in before[0]:
        for second in last:
            ways = {
                "agrees": first[1:] == second[1:],
                "adverb": first[1:3] in (("hk", "NF"), ("hk", "ÞF")) and first[3] == "ET",
                "genitive before": first[2] == "EF",
                "genitive after": first[2] == case and second[2] == "EF",
                "dative of interest": case == "NF" and first[2] == "ÞGF",
            }
            found |= {way for way, holds in ways.items() if holds}
    return found


@pytest.mark.parametrize(
    ("sentence", "way"),
    [
        ("Ég talaði um stór hús.", "agrees"),
        ("Þarna er hræðilega hestur.", "another word class"),
        ("Þarna er stórt hestur.", "adverb"),
        ("Ég talaði um fátækra börn.", "genitive before"),
        ("Ég heyrði frá gömlum hesta.", "genitive after"),
        ("Þarna er gömlum vandi.", "dative of interest"),
        ("Ég heyrði frá prestsins.", "head left unsaid"),
        ("Ég hugsaði til konu.", "governed"),
    ],
)
def test_the_checking_grammar_finds_second_readings(sentence, way):
    assert way in parses(sentence)


@pytest.mark.parametrize("seed", [0, 7])
def test_the_right_sentence_has_a_reading_and_the_wrong_one_has_none(seed):
    for row in rows("bin_agreement", seed):
        right, wrong = right_and_wrong(row)
        assert parses(right) & {"agrees", "governed"}, right
        assert not parses(wrong), wrong
        assert sum(one != other for one, other in zip(right.split(), wrong.split(), strict=True)) == 1


@pytest.mark.parametrize("seed", [0, 7])
def test_neither_place_nor_length_gives_a_pair_away(seed):
    sizes, first, longer = Counter(), Counter(), Counter()
    for row in splits("bin_agreement", seed)["test"]:
        right, wrong = map(len, right_and_wrong(row))
        sizes[row["category"]] += 1
        first[row["category"]] += row["label"] == "a"
        longer[row["category"]] += 0.5 if right == wrong else right > wrong
    assert list(sizes.values()) == [120] * 7
    assert set(first.values()) == {60}
    assert all(57 <= count <= 63 for count in longer.values())


def test_an_inflection_accepts_just_the_forms_that_bin_lists_and_never_a_copy():
    for row in rows("bin_inflection"):
        case, number, article = (TAGS[term] for term in row["question"].split(", "))
        nouns = [
            one
            for one in BIN.lookup(row["text"])[1]
            if one.ord == row["text"] and one.ofl in bin_words.GENDERS
        ]
        assert len({noun.bin_id for noun in nouns}) == 1
        variants = BIN.lookup_variants(
            row["text"], nouns[0].ofl, (case, number, article or "nogr"), bin_id=nouns[0].bin_id
        )
        listed = {one.bmynd for one in variants if re.fullmatch(rf"{case}{number}{article}\d?", one.mark)}
        assert listed == set(row["answers"])
        assert row["text"] not in row["answers"]
        assert row["category"].startswith(bin_words.GENDERS[nouns[0].ofl])
    assert any(len(row["answers"]) > 1 for row in rows("bin_inflection"))
    assert list(Counter(row["category"] for row in splits("bin_inflection")["test"]).values()) == [80] * 12


@pytest.mark.parametrize(
    ("task", "expected"), [("bin_inflection", "14f0837aac6e"), ("bin_agreement", "e33e0beebb7f")]
)
def test_a_seed_gives_the_same_items_everywhere_and_no_noun_twice(task, expected):
    """If the fingerprint moves, so do the scores: raise the task's version."""
    assert fingerprint(splits(task)) == expected
    assert len({row["group"] for row in rows(task)}) == sum(source(task).sizes)


def test_gold_scores_everything_by_category_and_copying_nothing(monkeypatch):
    monkeypatch.setattr(folder, "load", cache(folder.load))
    results = evaluate("bin_inflection,bin_agreement,bin_agreement_gen", options=REAL, limit=42)["results"]
    assert results["bin_inflection"]["exact_match_kvenkyn_þágufall,none"] == 1
    assert results["bin_agreement"]["acc_preposition_þolfall,none"] == 1
    assert [scores["score_is,none"] for scores in results.values()] == [1, 1, 1]
    copied = evaluate("bin_inflection", Scripted(lambda task, row: row["text"]), REAL, limit=42)
    assert copied["results"]["bin_inflection"]["exact_match,none"] == 0


def test_the_cards_yaml_gives_fresh_items(tmp_path):
    written = re.search(r"`(\{include.*?)`", source("bin_agreement").recipe)[1]
    (tmp_path / "bin_agreement_7.yaml").write_text(written.replace("FOLDER", str(TASK_YAMLS)), "utf-8")
    results = evaluate("bin_agreement_7", options=REAL, include_path=str(tmp_path), limit=50)
    asked = {sample["doc"]["id"] for sample in results["samples"]["bin_agreement_7"]}
    assert "data:full" in record(results, "bin_agreement_7")["signature"]
    assert asked <= {row["id"] for row in rows("bin_agreement", 7)}
    assert not asked & {row["id"] for row in rows("bin_agreement")}


@pytest.mark.parametrize("task", TASKS)
def test_without_the_extra_the_error_says_how_to_install_it(task, monkeypatch):
    bin_words._database.cache_clear()
    monkeypatch.setitem(sys.modules, "islenska", None)
    with pytest.raises(UserError, match=r"pip install '\.\[bin\]'"):
        evaluate(task, options=REAL)


@pytest.mark.parametrize(("task", "field"), [("bin_agreement", "text"), ("bin_inflection", "question")])
def test_the_sample_on_the_card_asks_what_the_task_asks(task, field):
    sample = load_sample("is", catalogue.tasks()[task].sample).splits["test"]
    assert {row[field] for row in sample} <= {row[field] for row in rows(task)}
