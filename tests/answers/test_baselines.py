"""A baseline is a score that a model could get, from what it is shown."""

from dataclasses import replace

import pytest
from task_kinds import kind_of

ROWS = [
    {"choices": list("wxyz"[:size]), "label": label} for size, label in zip((4, 4, 4, 2), "ddda", strict=True)
]


def test_a_model_that_sees_no_letters_can_only_guess():
    assert kind_of("mmlu_az").baseline(ROWS) == (pytest.approx((3 / 4 + 1 / 2) / 4), "guessing at random")


@pytest.mark.parametrize(("metric", "expected"), [("acc", 3 / 4), ("mcc", 0), ("macro_f1", 3 / 7)])
def test_the_commonest_answer_is_scored_by_the_headline(metric, expected):
    kind = kind_of("mmlu_az_gen")
    kind.spec = replace(kind.spec, metrics=[metric])
    assert kind.baseline(ROWS) == (pytest.approx(expected), "always giving the commonest answer")
