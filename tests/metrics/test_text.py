import time
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lm_eval_icelandic.languages import language
from lm_eval_icelandic.metrics import overlap, short_answers


@pytest.mark.parametrize(
    ("code", "answer", "gold", "expected"),
    [
        ("is", "þú", "þú", 1),
        ("is", "hús", "hás", 0),
        ("az", "gül", "göl", 0),
        ("is", normalize("NFD", "Ísland"), "Ísland", 1),
        ("az", "BAKI", "Bakı", 1),
        ("az", "İLHAM", "ilham", 1),
        ("az", normalize("NFD", "İLHAM"), "ilham", 1),
        ("az", "sınıq", "siniq", 0),
        ("is", "INGA", "inga", 1),
        ("is", "„Ölfusá“", "Ölfusá", 1),
        ("is", "A", "B", 0),
        ("is", "", "A", 0),
    ],
)
def test_words_are_compared_by_the_languages_rules(code, answer, gold, expected):
    fold = language(code).fold
    assert overlap.rouge_l(answer, gold, fold) == expected
    assert short_answers.best_match(answer, [gold], fold) == (expected, expected)


def test_chrf_scores_decomposed_text_as_composed():
    assert overlap.chrf3(normalize("NFD", "Þórður á Ísafirði"), "Þórður á Ísafirði") == 1


def match(answer, gold):
    return short_answers.best_match(answer, [gold], language("is").fold)


@pytest.mark.parametrize(
    "spellings",
    [
        ("2110", "2.110", "2 110", "2\u202f110", "2110,0", "(2110)."),
        ("1234567,5", "1.234.567,5", "1,234,567.50"),
        ("2,5", "2.5", "2,50", "**2,5**"),
        ("0,125", "0.125", ".125"),
        ("-5 stig", "−5 stig", "–5 stig", "− 5 stig", "*-5* stig"),
        ("5 stig", "- 5 stig", "+5 stig"),
        ("1914-1918", "1914–1918", "1914 - 1918", "1914--1918", "1914−1918"),
        ("5.-7. maí", "5. – 7. maí", "5-7 maí"),
        ("5%-10%", "5-10 %"),
        ("5. maí", "5 maí", "05. maí"),
        ("kl. 14:30", "kl. 14.30"),
        ("9:05", "09:05", "09.05"),
        ("17.6.1944", "17.06.1944"),
        ("COVID-19", "covid19"),
        ("1950-ci il", "1950ci il"),
    ],
)
def test_spellings_of_one_value_are_equal(spellings):
    assert {match(answer, spellings[0]) for answer in spellings} == {(1, 1)}


@pytest.mark.parametrize(
    ("answer", "gold"),
    [
        ("25", "2,5"),
        ("25", "2.5"),
        ("5", "-5"),
        ("5", "−5"),
        ("5", ",5"),
        ("12", "1/2"),
        ("12", "1-2"),
        ("23", "2^3"),
        ("1430", "14:30"),
        ("2,5", "2:50"),
        ("3142", "3,142"),
        ("125", "0.125"),
        ("1", "10,0"),
        ("1.11.1944", "11.1.1944"),
    ],
)
def test_other_values_share_nothing(answer, gold):
    assert match(answer, gold) == match(gold, answer) == (0, 0)


def test_a_unit_earns_only_its_own_share():
    assert match("5 stig", "-5 stig") == (0, 0.5)


HUNDREDTHS = st.integers(-300, 300) | st.integers(-(10**10), 10**10)


@given(HUNDREDTHS, HUNDREDTHS)
def test_numbers_match_when_their_values_do(first, second):
    def plain(hundredths):
        return str(hundredths / 100).removesuffix(".0").replace(".", ",")

    grouped = f"{first / 100:,.2f}".translate(str.maketrans(",.", ".,"))
    assert match(grouped, plain(first)) == (1, 1)
    assert match(grouped, plain(second))[0] == (first == second)


@pytest.mark.parametrize("piece", ["1", "0", "1.", ".000", " 000", "1,", "-", " ", "−1"])
def test_a_flood_of_digits_takes_little_time(piece):
    start = time.process_time()
    match("1" + piece * (200_000 // len(piece)) + ".1,1:", "1")
    assert time.process_time() - start < 3
