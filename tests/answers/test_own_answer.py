"""Only the answer to our item is graded, without the wording around it."""

import time
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st
from task_kinds import kind_of

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.data.sample import load_sample

GENERATING = [name for name, spec in catalogue.tasks().items() if spec.generates]
ROWS = {
    "nqii": {"text": "Hekla gaus árið 2000.", "question": "Hvaða fjall gaus?", "answers": ["Hekla"]},
    "inflection_is": {"text": "hestur", "question": "þágufall", "answers": ["hesti"]},
    "rrn": {"text": "Hekla gaus í nótt.\nEnginn slasaðist.", "target": "Hekla gaus."},
    "wmt21_en_is": {"text": "Hekla erupted.", "target": "Hekla gaus."},
    "scala_is": {"text": "Mig langar að fara heima."},
    "arc_is": {"text": "Hver er höfuðborg Íslands?", "choices": ["Akureyri", "Reykjavík", "Selfoss"]},
    "tumlu_az": {"text": "Paytaxt hansıdır?", "choices": ["Gəncə", "Şəki", "Bakı"]},
    "mim_gold_ner": {"tokens": ["Hann", "kom"], "tags": ["O", "O"]},
}
KINDS = {task: kind_of(task) for task in ROWS}


def read(task, text, **changes):
    return KINDS[task].read(ROWS[task] | changes, text)


def credit(kind, row, text):
    return kind.credit(kind.counts(row, kind.read(row, text)))


@pytest.mark.parametrize("prompts", ["scandeval", "euroeval"])
@pytest.mark.parametrize("task", GENERATING)
def test_every_task_grades_the_answer_between_an_echo_and_an_invention(task, prompts):
    kind = kind_of(task, prompts)
    rows = load_sample(kind.spec.language, kind.spec.sample).splits["test"]

    def examples(row):
        fields, gold = kind.fields(row), kind.gold(row)
        chat = f"{kind.prompt.instruction.format(**fields)}\n{gold}"
        return [chat, kind.prompt.base.format(**fields, label=gold)][: 2 if kind.layout.answer_start else 1]

    for row in rows:
        for echo in examples(row):
            assert credit(kind, row, echo) == 1, echo
        for other in rows:
            for invented in examples(other):
                assert credit(kind, row, f"{kind.gold(row)}\n{invented}") == 1, invented


@pytest.mark.parametrize(
    ("task", "text", "expected"),
    [
        ("nqii", "Hekla\nSpurning: Hvenær?\nSvar: 2000", "Hekla"),
        ("nqii", "Hekla\r\n**Spurning 2:** Hvenær?", "Hekla"),
        ("nqii", "Hekla\nSpurning: Hvaða fjall gaus?\nSvar: Katla", "Hekla"),
        ("nqii", "Hekla\nSvaraðu með að hámarki 3 orðum: Katla", "Hekla"),
        ("nqii", "Hekla\nEftirfarandi eru textar með tilheyrandi spurningum og svörum.", "Hekla"),
        ("nqii", "**Spurning:** Hvaða fjall gaus?\n\n**Svar:** Hekla\nTexti: Katla gaus.", "Hekla"),
        ("rrn", normalize("NFD", "Hekla gaus.\nÍ nótt.\nFréttagrein: Annað."), "Hekla gaus.\nÍ nótt."),
        ("scala_is", "nei\nSetning: Mig langar að fara heim.\nSvar: já", "incorrect"),
        ("wmt21_en_is", "Hún sagði:\nEnska: No.\nÍslenska: Nei.", "Hún sagði:"),
        ("wmt21_en_is", "Hér er þýðingin:\nEnska: Hekla erupted.\nÍslenska: Hekla gaus.", "Hekla gaus."),
        ("scala_is", "nei\nSetning: Mig langar að fara, heima.\nSvar: já", "incorrect"),
        ("scala_is", "nei\nSetning: Mig langar að fara heima. Já.\nSvar: já", "incorrect"),
        ("rrn", "Fréttagrein: Hekla gaus í nótt.\nEnginn slasaðist.\n\nHekla gaus.", "Hekla gaus."),
        ("scala_is", "Veit það eigi.\nSetning: Hún kom.\nSvar: já", None),
        ("scala_is", "Skoðum þetta.\nSetning: Mig langar heima.\nSvar: nei", "incorrect"),
        ("scala_is", "## Greining\n**Setning:** hefur villu.\nSvar: nei", "incorrect"),
        ("arc_is", "b\nSpurning: Hvað er 1+1?\nSvarmöguleikar:\na. 2\nb. 3\nSvar: a", "b"),
        ("arc_is", "b\nSpurningar: Hver er höfuðborg Noregs?\nSvar: c", "b"),
        ("arc_is", "b\nSpurningar: Hver er höfuðborg Íslands?\nSvarmöguleikar:\na. Akureyri", "b"),
        ("arc_is", "Skoðum Akureyri.\nSpurningar: Hver er höfuðborg Íslands?\nSvar: b", "b"),
        ("tumlu_az", "Gəncə böyükdür.\nVariantlar:\nA) Gəncə\nB) Şəki\nC) Bakı\n\nCavab: C", "c"),
        ("tumlu_az", "Düşünək.\n* **Sual:** şəhər soruşulur.\nCavab: C", "c"),
        ("tumlu_az", "Cavab: C\nSUAL: Ən uzun çay?\nCavab: A", "c"),
        ("mim_gold_ner", '{}\nSetning: Jón fór\nNefndar einingar: {"einstaklingur": ["Jón"]}', []),
        ("mim_gold_ner", 'Engar.\nSetning: Jón fór\nNefndar einingar: {"einstaklingur": ["Jón"]}', None),
    ],
)
def test_an_invented_example_is_cut_and_an_echo_is_not(task, text, expected):
    assert read(task, text) == expected


def test_stop_strings_are_the_base_templates_lead_ins():
    starts = [KINDS[task].example_starts for task in ("nqii", "tumlu_az", "wmt21_en_is")]
    assert starts == [["Texti:", "Spurning:"], ["Sual:"], ["Enska:"]]


@pytest.mark.parametrize(
    ("task", "text", "expected"),
    [
        *(
            ("nqii", text, "Hekla")
            for text in (
                "Svar: Hekla",
                "**Svar:** **Hekla**",
                "**Svar**:\n\n_Hekla_",
                "**Svar: Hekla**",
                "Svarið er Hekla",
                "Svar: Svarið er Hekla",
                "Rétt svar er: Hekla",
                "Answer: Hekla",
                "The correct answer is Hekla",
                "Svaraðu með að hámarki 3 orðum: Hekla",
                "Textinn nefnir eitt fjall.\nSvar: Hekla",
            )
        ),
        ("nqii", "Svar:", None),
        ("nqii", "Svartifoss er: foss", "Svartifoss er: foss"),
        ("nqii", "Katla er rangt svar: Hekla", "Katla er rangt svar: Hekla"),
        ("nqii", "Hekla er svarið\nSvar: Katla", "Hekla er svarið"),
        ("inflection_is", "Beygingarmynd: hesti", "hesti"),
        ("inflection_is", "Beyging: hesti", "hesti"),
        ("rrn", "Samantekt: **Hekla** gaus.", "Hekla gaus."),
        ("rrn", "## Samantekt\n\nHekla gaus.", "Hekla gaus."),
        ("rrn", "Hekla gaus.\nSamantekt: Katla gaus.", "Hekla gaus."),
        ("rrn", "Sjálfsagt, hér kemur hún.\n\n**Samantekt:** Hekla gaus.", "Hekla gaus."),
        ("rrn", "Hekla gaus.\nNiðurstaða: 2 * 3 * 4.", "Hekla gaus.\nNiðurstaða: 2 * 3 * 4."),
        ("wmt21_en_is", "Íslenska: Hekla gaus.", "Hekla gaus."),
        ("wmt21_en_is", "Svarið er nei.", "Svarið er nei."),
        ("wmt21_en_is", "Íslenska er erfið.", "Íslenska er erfið."),
    ],
)
def test_a_lead_in_and_emphasis_do_not_count(task, text, expected):
    assert read(task, text) == expected


PIECES = st.sampled_from(
    [
        *("Svar:", "Svarið er", "Answer:", "Texti:", "Spurning:", "Samantekt:", "Fréttagrein:", "Samantekt"),
        *("Íslenska:", "Enska:", "Skrifaðu samantekt um ofangreindu grein.", "Hekla", "-5", "."),
        *(" ", "\n", "**", "_", "# "),
    ]
)


@given(st.lists(PIECES, max_size=8).map(lambda pieces: "".join([*pieces, "gos"])))
def test_gold_scores_in_full_whatever_it_holds(gold):
    for task in ("nqii", "rrn", "wmt21_en_is"):
        row = ROWS[task] | {"answers": [gold], "target": gold}
        assert credit(KINDS[task], row, KINDS[task].gold(row)) == pytest.approx(1), task


def test_a_lead_in_before_gold_that_has_its_own():
    assert read("nqii", "Svar: Svarið er 42", answers=["Svarið er 42"]) == "Svarið er 42"


@pytest.mark.parametrize("task", ["nqii", "rrn", "arc_is", "mim_gold_ner"])
def test_a_flood_of_text_takes_little_time(task):
    start = time.process_time()
    for piece in [
        "\n",
        " ",
        "*",
        "*a ",
        "_a",
        "Svar: ",
        "Svar:\n",
        f"{KINDS[task].example_starts[0]} Hver\n",
    ]:
        read(task, piece * (50_000 // len(piece)))
    assert time.process_time() - start < 10
