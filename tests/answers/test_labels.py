import re
from dataclasses import replace
from itertools import chain

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from task_kinds import kind_of

from lm_eval_icelandic.answers import grammar
from lm_eval_icelandic.answers.labels import read_label, read_option
from lm_eval_icelandic.languages import CODES, language

CITIES = {"text": "Hver er höfuðborgin?", "choices": ["Akureyri", "Reykjavík", "Vík í Mýrdal", "Vík"]}


def cases(**answers):
    return [
        (text, None if label == "unparsed" else label) for label, texts in answers.items() for text in texts
    ]


@pytest.mark.parametrize(
    ("answer", "expected"),
    cases(
        a=[
            "a",
            "A.",
            "a) Akureyri",
            "a Akureyri",
            "Svarið er a.",
            "A is correct because b is small.",
            "akureyri",
        ],
        b=[
            *("Höfuðborgin er Reykjavík.", "b. Reykjavík", "„b“", "Það á að vera b."),
            *(
                "ANSWER: B",
                '{"label": "b"}',
                "\\boxed{B}",
                "Ekki a heldur b.",
            ),
            *(
                "a er rangt. b er rétt.",
                "Svar: a? Nei. Lokasvar: b",
                "b\n\nAkureyri er á Norðurlandi, a er minni.",
            ),
            *(
                "a. Akureyri\nb. Reykjavík\n\nSvarið er b.",
                "T.d. b.",
                "Svarið er b, því að Akureyri er minni.",
            ),
        ],
        c=[
            *(
                "Rétt svar er c.\n\nSvar a (Akureyri) er fyrir norðan.",
                "Rangt svar: a\nRétt: c",
                "Svarið er c enda syðst.",
            ),
            *(
                "Svarið er c. Akureyri er rétt fyrir norðan.",
                "ANSWER: C\n\nOption B is the best alternative.",
            ),
            *(
                "I don't think the answer is A. It is C.",
                "Svarið er c, Akureyri er minni.",
                "ANSWER: C The town is",
            ),
            "Besta svarið er C",
            "**c.**",
            "Svar: (c)",
            "Auðvitað c",
            "ANSWER: C\n\nA) Akureyri\nis in the north.",
            "Vík í Mýrdal",
            "The answer is **C**.",
        ],
        d=["Vík", "Rétt svar er d: Vík", "I would choose option D."],
        unparsed=[
            *("á", "að", "Ég veit það ekki.", "a eða b", "Svarið er a eða b.", "The answer is a city.", "e"),
            *(
                "a. Akureyri\nb. Reykjavík",
                "Svar:\na. Akureyri\nb. Reykjavík",
                "a. Reykjavík",
                "Svar: a. Reykjavík",
            ),
            *("Akureyri og Reykjavík", "Það er ekki Akureyri.", "a.m.k. 5 °C", "A man walks.", "C-vítamín"),
            *(
                "Svar: a, b, c, d",
                "I'd rather not say.",
                "Húsavík",
                "3b=b+2+b4",
                "Ef svarið er a, þá fer illa.",
                "Svarið er a eða kannski b.",
                "Svaraðu með 'a', 'b', 'c' eða 'd'.",
            ),
        ],
    ),
)
def test_options(answer, expected):
    assert kind_of("arc_is").read(CITIES, answer) == expected


@pytest.mark.parametrize(
    ("answer", "choices", "expected"),
    [
        ("38", ["19", "20", "38", "39"], "c"),
        ("Svarið er 20.", ["19", "20", "38", "39"], "b"),
        ("120 eða 19,5", ["19", "20", "38", "39"], None),
        ("b", ["B", "A"], "b"),
        ("a. B", ["B", "A"], "a"),
        ("Ég myndi heldur sleppa þessu", ["Hel", "Valhöll"], None),
        ("Svar: b) 7", ["7", "7", "8"], "b"),
        ("Svar: a) 45 cm", ["45", "cm"], "a"),
        ("Svar: c) Naut, kýr og kálfar", ["Kýr", "Naut", "Naut kýr kálfar"], "c"),
        ("Svar: Taskan var **skápurinn**.", ["taskan", "skápurinn"], "b"),
        ("d", ["einn", "tveir", "þrír"], None),
        ("eins", ["eins", "eins", "annað"], None),
        ("Taskan var þarna", ["taskan", "skápurinn"], None),
        ("Taskan.", ["taskan", "skápurinn"], "a"),
    ],
)
def test_options_own_texts(answer, choices, expected):
    assert kind_of("arc_is").read({"text": "Taskan var _.", "choices": choices}, answer) == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    cases(
        a=[
            "a. Akureyri\n\nb. Reykjavík er ekki fyrir norðan.\nc. Vík í Mýrdal er ekki heldur þar.",
            "a) Akureyri\n\nHinir kostirnir:\nb) Reykjavík, syðra\nc) Vík í Mýrdal, syðst",
            "Rétta svarið við þessari spurningu er liður a, þótt Reykjavík sé stærri.",
        ],
        b=[
            "Liður a nefnir bæ. Rétta svarið við spurningunni er því valkostur B.",
            "Möguleiki a kemur til greina, en ég tel að svarið sé b.",
            "Akureyri er stór, en svarið hlýtur að vera Reykjavík.",
            "Akureyri er stór. Ég myndi velja b.",
            "Akureyri er stór, en svarmöguleiki b er réttur.",
            "Akureyri er stór, en b er rétta svarið.",
            "Skoðum kostina:\na) Akureyri – rangt\nb) Reykjavík – rétt\nc) Vík í Mýrdal – rangt",
            "Skoðum kostina:\na) Akureyri: bær\nb) Reykjavík: borg\n\nÞess vegna er Reykjavík höfuðborgin.",
            "Höfuðborgin heitir **b) Reykjavík** og er syðra.\n\n* **Akureyri** er fyrir norðan.",
            "Höfuðborgin er:\n\nb. Reykjavík\n\nAkureyri er minni.",
            "Svar: b\n\nNánara svar:\n* a) Akureyri: bær\n* c) Vík í Mýrdal: þorp",
            "Svarið er b. Ef þú vilt vita meira skaltu spyrja.",
            "Ekkert svar er alveg rétt, en besti kosturinn er b.",
            "Reykjavík er höfuðborgin. Enginn hinna kostanna passar.",
            "Svarið er Reykjavík. Af hinum er ekkert svar rétt.",
            "Svar: b\n" * 30,
        ],
        c=[
            "Option A is a town. The correct answer to this question would be option C.",
            "A is tempting, but I'd go with C.",
            "The answer is C. If you want, I can explain.",
            "Let's see.\nA) Akureyri - incorrect\nB) Reykjavík - incorrect\nC) Vík í Mýrdal - correct",
            "The final answer is $\\boxed{\\text{C}}$, not A.",
            "<answer>C</answer>",
            "### Answer\n**C**\n\nAkureyri is in the north.",
            "C. None of the other options fits.",
        ],
        unparsed=[
            "Skoðum kostina:\n\na. Akureyri\n\nÞetta er bær á",
            "a) Akureyri – rangt\nb) Reykjavík – rangt\nc) Vík í Mýrdal",
            "a) Akureyri b) Reykjavík c) Vík í",
            "Hugsum skref fyrir skref. Akureyri er bær sem",
            "Akureyri er bær. Enginn af valkostunum er réttur.",
            "Akureyri is a town, so none of the options is right.",
            "Liðir a, b og c eru rangir.",
            "Réttu svörin eru a og b.",
        ],
    ),
)
def test_options_in_prose(answer, expected):
    assert kind_of("arc_is").read(CITIES, answer) == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    cases(
        a=["Düzgün cavab A) Gəncə şəhəridir.\n\nBakı isə böyükdür.", "I CHOOSE A, though Bakı is larger."],
        b=[
            *("Düzgün cavab: B", "Cavab B variantıdır.", "Cavab B-dir.", "Paytaxt Bakıdır.", "Cevap: **B**"),
            "Cavab: B\n\nVariant A daha kiçikdir.",
            "Gəncə böyükdür, amma təsvir B variantına uyğun gəlir.",
            "Addım-addım düşünək. Gəncə qərbdədir. Deməli, paytaxt Bakıdır.",
            "Cavab Bakıdır. Digər variantların heç biri düzgün deyil.",
        ],
        c=[
            "Məsələnin düzgün cavabı C variantıdır",
            "A variantı şəhərdir, B variantı da şəhərdir. Bizə lazım olan cavab C variantıdır.",
            "Əvvəl cavab: A. Yenidən baxsaq, cavab C) Şəki olmalıdır.",
            "Düzgün cavab yoxdur, amma ən yaxın variant C-dir.",
        ],
        unparsed=[
            "Paytaxt Bakıdır, Gəncə isə kiçikdir.",
            "Düzgün cavab A deyil.",
            "Düzgün cavab A, B və C variantlarıdır.",
            "Bakı böyükdür. Variantların heç biri doğru deyil.",
        ],
    ),
)
def test_azerbaijani_options(answer, expected):
    row = {"text": "Hansı?", "choices": ["Gəncə", "Bakı", "Şəki", "Quba"]}
    assert kind_of("tumlu_az").read(row, answer) == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    cases(
        c=[
            "Þeir eru 120 talsins.",
            "Reiknum: 4 · 30 = 120. Útkoman er því 120.",
            "Þeir eru **120**, í 4 hópum.",
        ],
        unparsed=[
            "Prófum tölurnar " + ", ".join(map(str, range(100, 200))),
            "\n".join(map(str, range(1, 4))),
            "Hóparnir eru 120 og " + "þeir eru margir og " * 20,
            "1. Fyrst þarf að telja",
            "Niðurstaða: 120. Þá er ekkert svar rétt.",
            "120 deilt með 7 gengur ekki upp.",
            "The result is 120, which is not among the options.",
            *("Svarið er -4.", "Svarið er 1/2.", "Svarið er 4,5.", "Svar: b = 7"),
        ],
    ),
)
def test_a_stray_number_is_no_answer(answer, expected):
    row = {"text": "Hve margir?", "choices": ["1", "4", "120", "300"]}
    assert kind_of("arc_is").read(row, answer) == expected


@pytest.mark.parametrize(
    ("code", "answer", "expected"),
    [
        ("az", "Mətn müsbətdir.", "positive"),
        ("az", "Positive", "positive"),
        ("az", "jákvætt", None),
        ("is", "Mətn müsbətdir.", None),
        ("en", "jákvætt", None),
    ],
)
def test_labels_are_known_in_the_tasks_language_and_in_english(code, answer, expected):
    assert read_label(answer, {"positive": "+", "negative": "÷"}, "", language(code)) == expected


PHRASES = {
    "en": ["answer is", "not", "or", "is wrong", "none of these", "therefore", "positive"],
    "is": ["svarið er", "ekki", "eða", "er rétt", "er rangt", "skoðum", "ekkert svar", "jákvætt"],
    "az": ["düzgün cavab", "deyil", "və ya", "variantıdır", "doğrudur", "Bakıdır", "cavab yoxdur", "müsbət"],
}


@pytest.mark.parametrize("code", CODES)
@settings(max_examples=300)
@given(st.lists(st.sampled_from(["a", "b", "Vík", ".", "\n", *chain(*PHRASES.values())]), max_size=6))
def test_another_languages_words_count_no_more_than_nonsense(code, pieces):
    known = PHRASES[code] + PHRASES["en"]
    foreign = [phrase for phrase in chain(*PHRASES.values()) if phrase not in known]

    def read(pieces):
        text, labels = " ".join(pieces), {"positive": "a", "negative": "b"}
        options = {"a": "Bakı", "b": "Vík"}
        return read_option(text, options, "", language(code)), read_label(text, labels, "", language(code))

    assert read(pieces) == read([re.sub(r"\w", "x", it) if it in foreign else it for it in pieces])


@pytest.mark.parametrize("code", CODES)
def test_another_languages_table_changes_no_pattern(code, monkeypatch):
    def rewritten(other):
        table = language(other)
        if other in (code, "en"):
            return table
        words = {role: ["xx"] for role in table.answer_words}
        return replace(table, answer_words=words, label_forms={"positive": "xx"})

    before = grammar.grammar(language(code))
    monkeypatch.setattr(grammar, "language", rewritten)
    assert grammar._grammar.__wrapped__(language(code).name) == before


def test_azerbaijani_options_keep_their_four_letters_i():
    row = {"text": "Hansı?", "choices": ["sınıq", "siniq"]}
    assert [kind_of("tumlu_az").read(row, answer) for answer in ("SINIQ", "SİNİQ")] == ["a", "b"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    cases(
        positive=[
            "jákvætt",
            "Textinn er jákvæður.",
            "**JÁKVÆTT**",
            "Positive",
            "Textinn er jákvæður.\n\nOrðið „hræðilega“ er oft neikvætt, en ekki hér.",
            "'jákvætt'",
        ],
        neutral=["Hvorki jákvætt né neikvætt, heldur hlutlaust.", "Umsögnin er hlutlaus."],
        negative=[
            "Neikvætt. Jákvæð orð eru hér kaldhæðni.",
            "ekki jákvætt heldur neikvætt",
            "Fyrst jákvætt, svo neikvætt. Svar: neikvætt",
            "neikvæð",
            "**Jákvætt:**\n- fátt\n\nÍ heild er hann neikvæður.",
            "Textinn er neikvæður. Skoðum fyrst það sem er jákvætt við",
            "The text is negative overall. Let me know if you need more.",
            "Textinn er **neikvæður** þótt hann hefjist á jákvæðu orði",
            "Textinn er neikvæður. Þess vegna er ekki hægt að kalla hann jákvæðan.",
        ],
        unparsed=[
            "jákvætt eða neikvætt",
            "Ekki jákvætt.",
            "já",
            "óneikvætt",
            "**Jákvætt:**\n- fátt\n\n**Neikvætt:**\n- margt",
            "Byrjunin er jákvæð. Endirinn er neikvæður.",
            "jákvætt\nhlutlaust\nneikvætt",
            "Ekki sérstaklega jákvæður.",
            "Hann lýsir ekki jákvæðum eða neikvæðum hug.",
            "Not very positive.",
        ],
    ),
)
def test_sentiment(answer, expected):
    assert kind_of("hotter_and_colder").read({"text": "Já, herra forseti, ég það veit"}, answer) == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    cases(
        correct=[
            "já",
            "Já, setningin er rétt.",
            "Yes, there is no error.",
            "Setningin er rétt.",
            "Já. Ekkert þessara orða er rangt.",
            "Já, hún er ekki röng.",
        ],
        incorrect=[
            "Nei.",
            "Setningin er ekki málfræðilega rétt.",
            "Nei, hún er ekki rétt.",
            "Nei, hún er röng. Þess vegna: setningin er rétt svona: Hann fór heim.",
            "No.",
            "Nei – rangt.",
            "No (incorrect)",
            "Já eða nei? Svarið er nei.",
        ],
        unparsed=[
            "neikvætt",
            "járn",
            "„Já, herra forseti“ er ekki rétt.",
            "Svarið er 'já' ef hún er rétt og 'nei' ef ekki.",
            "já/nei",
            "There is no way to tell.",
            "Svarið skal vera 'já' eða 'nei'.",
        ],
    ),
)
def test_acceptability(answer, expected):
    assert kind_of("scala_is").read({"text": "Já, herra forseti, ég það veit"}, answer) == expected


@given(st.lists(st.sampled_from([*"abcdá.,:*()\n ", " eða ", "svar", " ekki ", "Vík"]) | st.text(max_size=3)))
def test_any_text_gives_an_option_or_nothing(pieces):
    assert kind_of("arc_is").read(CITIES, "".join(pieces)) in (None, *"abcd")


@pytest.mark.parametrize("piece", ["a, b, ", "svar: ", " ", "*", "Vík ", "a) x\nb) x\n", "ekkert svar_"])
def test_a_flood_of_text_is_read_to_its_end(piece):
    assert kind_of("arc_is").read(CITIES, piece * (100_000 // len(piece)) + "\nLokasvar: c") == "c"
