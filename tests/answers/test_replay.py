"""Real models' published outputs, read as a run reads them."""

import pytest
import replay


@pytest.fixture(scope="module")
def folder(shared):
    return shared / "data" / "model_outputs"


@pytest.fixture(scope="module")
def readings(folder):
    return replay.read_tumlu(folder)


def published(folder, task):
    return {name: value for name, value in replay.published(folder).items() if name.startswith(f"{task}/")}


def test_no_model_falls_far_below_its_published_accuracy(folder, readings):
    ours, theirs = replay.accuracies(readings), published(folder, "tumlu_az")
    assert len(theirs) == 12
    assert {name: ours[name][0] for name, value in theirs.items() if ours[name][0] < value - 1.5} == {}


def test_few_model_labelled_answers_are_misread(folder, readings):
    verdicts = replay.verdicts(folder, readings)
    assert verdicts.total() == 74
    assert verdicts.total() - verdicts["The same"] <= 3


def test_wmt21s_systems_get_their_published_chrf(folder):
    theirs = published(folder, "wmt21_en_is")
    assert len(theirs) == 11
    assert replay.wmt21_chrf(folder) == pytest.approx(theirs, abs=0.005)
