import json
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st
from task_kinds import kind_of

from lm_eval_icelandic.metrics import score
from lm_eval_icelandic.rows import make_row

NER = kind_of("ner")
ROW = make_row(
    tokens=["Guðrún", "Jóns", "vinnur", "hjá", "Hafrannsóknastofnun", "á", "Hvoli"],
    tags=["B-PER", "I-PER", "O", "O", "B-ORG", "O", "B-LOC"],
)
PERSON, PLACE = ("PER", "Guðrún Jóns", 0, 2), ("LOC", "Hvoli", 6, 7)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ('```json\n{"einstaklingur": ["Guðrún Jóns"]}\n```', [PERSON]),
        ('Here\'s the {JSON}: {"staðsetning": ["Hvoli"]}', [PLACE]),
        ('{"sta\\u00f0setning": [], "einstaklingur": ["Gu\\u00f0r\\u00fan J\\u00f3ns"]}', [PERSON]),
        ('{"staðsetning": "Hvoli"}', [PLACE]),
        ('{"einstaklingur": ["Guðrún Jóns"], "staðsetning": ["Hvoli", "Hafrann', [PERSON, PLACE]),
        ('{"staðsetning": ["Hvoli"], "stofn', [PLACE]),
        ('{"stofnun": ["Hafrannsóknastofnun"]}', [("ORG", "Hafrannsóknastofnun", 4, 5)]),
        (normalize("NFD", '{"einstaklingur": ["Guðrún Jóns"], "staðsetning": ["Hvoli"]}'), [PERSON, PLACE]),
        ('{"staðsetning": ["Hvol"]}', [("LOC", "Hvol", -1, -1)]),
        ('{"staðsetning": ["\\ud800"]}', [("LOC", "?", -1, -1)]),
        ('{"staðsetning": ["Hvoli"], "x": {"y": ["z"]}, "einstaklingur": ["Guðrún Jóns"]}', [PLACE, PERSON]),
        ('Annars skila ég {}. Svar: {"staðsetning": ["Hvoli"]}', [PLACE]),
        ('{"staðsetning": ["Hvoli"], // bær\n "einstaklingur": ["Guðrún Jóns"]}', [PLACE, PERSON]),
        ('{"staðsetning": ["Hvoli"]\n\nÞetta er allt.', [PLACE]),
        ('{"Einstaklingur": ["Guðrún Jóns"], " STAÐSETNING ": ["Hvoli"]}', [PERSON, PLACE]),
        ('{"einstaklingur": ["Guðrún Jóns"], "Einstaklingur": []}', [PERSON]),
        ("{“einstaklingur”: [“Guðrún Jóns”], “staðsetning”: [“Hvoli”]}", [PERSON, PLACE]),
        ("{„einstaklingur“: [„Guðrún Jóns“], „staðsetning“: [„Hvoli“, „Hafrann", [PERSON, PLACE]),
        ('{"einstaklingur": [«Guðrún Jóns»], ‘staðsetning’: [„Hvoli"]}', [PERSON, PLACE]),
        ("{“staðsetning”: [“”, “Hvoli”]}", [PLACE]),
        ('{"stofnun": ["Félagið „Von“, Hvoli"]}', [("ORG", "Félagið „Von“, Hvoli", -1, -1)]),
        ("{“stofnun”: [“Félagið „Von“ á O’Hara”]}", [("ORG", "Félagið „Von“ á O’Hara", -1, -1)]),
        ("{}", []),
        ("{", None),
        ('{"places": ["Hvoli"]}', None),
        ("Engar einingar.", None),
    ],
)
def test_reading(answer, expected):
    assert NER.read(ROW, answer) == expected


@pytest.mark.parametrize("key", ["Təşkilat", "TƏŞKİLAT", "TƏŞKILAT"])
def test_a_key_is_known_in_any_letter_case(key):
    row = make_row(tokens=["SOCAR"], tags=["B-ORG"])
    assert kind_of("ner_az").read(row, f'{{"{key}": ["SOCAR"]}}') == [("ORG", "SOCAR", 0, 1)]


def test_alignment_follows_the_reference(vectors):
    # A string for a list, a capital in a key and decomposed text are read here, and not by EuroEval.
    cases = [
        case
        for case in vectors("ner_alignment")
        if "quirk" not in case and case["id"][-2:] not in ("28", "30", "49")
    ]
    assert len(cases) > 50
    for case in cases:
        tokens = case["input"]["tokens"]
        tags = ["o"] * len(tokens)
        for name, _, start, end in NER.read({"tokens": tokens, "tags": []}, case["input"]["text"]) or []:
            if start >= 0:
                tags[start:end] = [f"b-{name.lower()}"] + [f"i-{name.lower()}"] * (end - start - 1)
        assert tags == case["output"]["tags"], case["id"]


@pytest.mark.parametrize(
    ("names", "right_given_wanted"),
    [
        ({"einstaklingur": ["Már"]}, [1, 1, 2]),
        ({"einstaklingur": ["Már", "Már"]}, [1, 2, 2]),
        ({"einstaklingur": ["Már", "Sveinn", "Bjarni"]}, [1, 3, 2]),
        ({"einstaklingur": ["Vík"], "staðsetning": ["Vík"]}, [1, 2, 2]),
    ],
)
def test_the_model_gets_the_benefit_but_no_more(names, right_given_wanted):
    row = make_row(tokens=["Már", "sá", "Már", "í", "Vík"], tags=["O", "O", "B-PER", "O", "B-LOC"])
    assert NER.counts(row, NER.read(row, json.dumps(names)))["micro_f1"] == right_given_wanted


def test_an_unreadable_answer_is_wrong_even_where_there_is_nothing_to_find():
    assert score("micro_f1", [NER.counts({"tags": ["O"]}, None)["micro_f1"]]) == 0


TOKENS = st.sampled_from(["Jón", "Jóns", "á", "{", "}", '"', "\\", "'", "a b", "```", "„", "“", "”,"])
TAGS = st.sampled_from(["O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-MISC"])


@given(st.lists(st.tuples(TOKENS, TAGS), min_size=1, max_size=10))
def test_gold_always_scores_in_full(pairs):
    row = make_row(tokens=[token for token, _ in pairs], tags=[tag for _, tag in pairs])
    for metric, counts in NER.counts(row, NER.read(row, NER.gold(row))).items():
        assert score(metric, [counts]) == 1, metric


@given(
    st.lists(st.sampled_from([*"{}[]:,\"'\\ u0„“”", '"stofnun"', "Hvoli", "\\ud83d"]) | st.text(max_size=2))
)
def test_any_text_gives_an_answer_that_can_be_saved(pieces):
    answer = NER.read(ROW, "".join(pieces))
    assert json.loads(json.dumps(answer, ensure_ascii=False).encode()) == (answer and list(map(list, answer)))


@pytest.mark.parametrize("piece", ["{", "[", '{"a":', "{ ", "\\", '{"a":[[1],', "{„", "{“a” "])
def test_a_flood_of_text_is_read_to_its_end(piece):
    assert NER.read(ROW, piece * (100_000 // len(piece)) + ' {"staðsetning": ["Hvoli"]}') == [PLACE]
