"""Simulated models with known true scores: do the intervals cover them, and are equal models told apart?

`SIMULATED_PAIRS=5000 pytest tests/results/test_simulation.py -s` prints the figures in docs/results.md.
"""

import os
from functools import cache

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.special import ndtr, ndtri
from scipy.stats import binomtest

from lm_eval_icelandic.metrics import METRICS, classification, resampling, standard_error
from lm_eval_icelandic.results import statistics

PAIRS = int(os.environ.get("SIMULATED_PAIRS", 1000))
BATCH = 50
# 5%, and two standard errors of a simulation of 1,000 pairs.
MOST_FALSE = 0.064


@cache
def weights(groups):
    """How often each resample draws each group."""
    random = np.random.default_rng(0)
    picks = (random.integers(groups, size=groups) for _ in range(resampling.REPLICATES))
    return np.array([np.bincount(some, minlength=groups) for some in picks], dtype=np.float32)


@pytest.fixture(autouse=True, scope="module")
def quick_resampling():
    """The product's own resamples, drawn once for each size and applied to many models in one product."""

    def resampled_sums(sums):
        return (weights(len(sums)) @ sums.astype(np.float32)).astype(float)

    sums = np.arange(30.0).reshape(10, 3)
    assert np.array_equal(resampled_sums(sums), resampling.resampled_sums(sums))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(statistics, "resampled_sums", resampled_sums)
        yield


# A simulated task gives counts of the shape (pairs, 2 models, draws, items, counts). The two models of a pair
# are equally good, and meet the same items.


def ease(random, shape, per_group=1, shot_effect=0.0):
    """Uniform on 0 to 1. Half of its variance is the group's difficulty, which both models feel."""
    pairs, _, _, items = shape
    difficulty = random.normal(size=(pairs, 1, 1, items // per_group)).repeat(per_group, axis=-1)
    shots = shot_effect * random.normal(size=(*shape[:3], 1))
    return ndtr((difficulty + random.normal(size=shape) + shots) / (2 + shot_effect**2) ** 0.5)


def accuracy(level, **settings):
    def counts(random, shape):
        return np.stack([ease(random, shape, **settings) < level, np.ones(shape)], axis=-1)

    return "acc", counts


def overlap(level):
    def counts(random, shape):
        return np.stack([np.exp(0.4 * ndtri(ease(random, shape))) * level, np.ones(shape)], axis=-1)

    return "chrf", counts


def entities(recall, inventions):
    """Sentences of 1.5 entities on average, as in ner_az, which a model tends to find or miss together."""

    def counts(random, shape):
        gold = np.broadcast_to(random.poisson(1.5, (shape[0], 1, 1, shape[3])), shape)
        found = random.binomial(gold, ease(random, shape) ** (1 / recall - 1))
        return np.stack([found, found + random.poisson(inventions, shape), gold], axis=-1)

    return "micro_f1", counts


def labels(number, knows, bias=0.0):
    """What the model does not know it guesses, and `bias` of its guesses are the first label."""
    names = [str(label) for label in range(number)]
    table = np.array([[classification.counts(names, gold, said) for said in names] for gold in names])

    def counts(random, shape):
        gold = random.integers(number, size=(shape[0], 1, 1, shape[3]))
        guess = random.integers(number, size=shape) * (random.random(shape) >= bias)
        return table[gold, np.where(ease(random, shape) < knows, gold, guess)]

    return "mcc", counts


def twins(knows):
    """A sentence and its corrupted twin. A model that does not know gives both the same answer."""
    table = np.array([[classification.counts("ny", gold, said) for said in "ny"] for gold in "ny"])

    def counts(random, shape):
        gold = np.arange(shape[3]) % 2
        guess = random.integers(2, size=(*shape[:3], shape[3] // 2)).repeat(2, axis=-1)
        return table[gold, np.where(ease(random, shape, per_group=2) < knows, gold, guess)]

    return "mcc", counts


def simulate(task, items, per_group=1, draws=1, seed=0):
    """The true score, and for each pair its two scores, its difference, and a score from the file alone."""
    (metric, counts), random = task, np.random.default_rng([seed, items])
    groups = [f"{item // per_group:05}" for item in range(items)]
    scores, gaps, stored, total = [], [], [], 0
    for _ in range(PAIRS // BATCH):
        batch = counts(random, (BATCH, 2, draws, items)).reshape(2 * BATCH, draws, items, -1).astype(float)
        total += batch.sum((0, 1, 2))
        models = statistics.resample(metric, list(batch), groups)
        scores += [statistics.score(metric, model) for model in models]
        gaps += [statistics.difference(metric, *models[at : at + 2], True) for at in range(0, len(models), 2)]
        if items <= 256:
            stored += [from_the_file(metric, model, items) for model in models]
    # So many items in all that their score is the true one, to a small part of one model's error.
    return float(METRICS[metric](total)), scores, gaps, stored


def from_the_file(metric, model, items):
    """Of an older release, which stored the plain bootstrap's error. Today's is the one that samples give."""
    (value,), error, labels = model.scores, model.resamples.std(ddof=1), model.sums.shape[-1] // 3
    error = standard_error.from_plain_bootstrap(metric, value, error, items, labels)
    return statistics.stored_score(metric, [value], [error], items)


def coverage(truth, scores):
    return np.mean([score.low <= truth <= score.high for score in scores])


def false_rate(gaps):
    return np.mean([statistics.p_value(gap) <= statistics.ALPHA for gap in gaps])


SUITE = {
    "hotter_and_colder": (labels(3, 0.3, bias=0.5), 1621),
    "mim_gold_ner": (entities(0.6, 0.4), 2048),
    "scala_is": (twins(0.2), 2048, 2),
    "nqii": (accuracy(0.4, per_group=4), 1024, 4),
    "arc_is": (labels(4, 0.5), 1024),
    "winogrande_is": (labels(2, 0.0, bias=0.96), 896, 2),
    "rrn": (overlap(0.15), 1024),
    "mmlu_az": (accuracy(0.3), 102),
    "ner_az": (entities(0.6, 0.4), 42),
}


@pytest.fixture(scope="module")
def suite(quick_resampling):
    tasks = {name: simulate(*task, seed=seed) for seed, (name, task) in enumerate(SUITE.items())}
    for name, members in (("icelandic_core", list(SUITE)[:7]), ("azerbaijani_core", list(SUITE)[7:])):
        truths, scores, gaps, _ = zip(*(tasks[member] for member in members), strict=True)
        means = ([statistics.mean(parts) for parts in zip(*side, strict=True)] for side in (scores, gaps))
        tasks[name] = np.mean(truths), *means, []
    return tasks


@pytest.mark.parametrize("name", [*SUITE, "icelandic_core", "azerbaijani_core"])
def test_intervals_cover_the_truth_at_the_suites_sizes(suite, name):
    truth, scores, gaps, _ = suite[name]
    print(f"{name}: covered {coverage(truth, scores):.1%}, false {false_rate(gaps):.1%}")
    assert 0.93 <= coverage(truth, scores) <= 0.97
    assert false_rate(gaps) <= MOST_FALSE


def test_equal_models_are_seldom_called_different_anywhere_in_the_suite(suite):
    tables = [
        list(map(statistics.p_value, row)) for row in zip(*(task[2] for task in suite.values()), strict=True)
    ]
    corrected = np.mean([min(statistics.holm(table)) <= statistics.ALPHA for table in tables])
    uncorrected = np.mean([min(table) <= statistics.ALPHA for table in tables])
    print(f"any false difference: {corrected:.1%}, and uncorrected {uncorrected:.1%}")
    assert corrected <= MOST_FALSE < 0.25 < uncorrected


@pytest.mark.parametrize(
    ("name", "task", "items"),
    [
        ("ner_az at 10", entities(0.1, 0.6), 42),
        ("ner_az at 90", entities(0.9, 0.15), 42),
        ("mmlu_az at 90", accuracy(0.9), 102),
        ("ice_linguistic, one label 95% of the time", labels(2, 0.0, bias=0.9), 256),
    ],
)
def test_few_items_and_extreme_models(name, task, items):
    truth, scores, gaps, stored = simulate(task, items)
    print(
        f"{name}: covered {coverage(truth, scores):.1%}, false {false_rate(gaps):.1%}, "
        f"without samples {coverage(truth, stored):.1%}"
    )
    assert 0.93 <= coverage(truth, scores) <= 0.97
    assert 0.93 <= coverage(truth, stored) <= 0.97
    assert false_rate(gaps) <= MOST_FALSE


def test_a_model_with_two_or_three_other_answers_errs_on_the_safe_side():
    """Its MCC can take only a few values, so no interval covers the truth just 95% of the time."""
    truth, scores, gaps, _ = simulate(labels(2, 0.0, bias=0.98), 256)
    print(f"one label 99% of the time: covered {coverage(truth, scores):.1%}, false {false_rate(gaps):.1%}")
    assert coverage(truth, scores) >= 0.93
    assert false_rate(gaps) <= MOST_FALSE


@pytest.mark.parametrize("shot_effect", [0.0, 0.1, 0.4])
def test_ten_draws_cover_the_mean_over_all_shots(shot_effect):
    truth, scores, gaps, _ = simulate(accuracy(0.5, shot_effect=shot_effect), 300, draws=10)
    print(
        f"10 draws, effect {shot_effect}: covered {coverage(truth, scores):.1%}, false {false_rate(gaps):.1%}"
    )
    assert 0.93 <= coverage(truth, scores) <= 0.97
    assert false_rate(gaps) <= MOST_FALSE


def test_a_real_gap_is_found():
    random, groups = np.random.default_rng(0), [str(item) for item in range(1024)]
    easy = ease(random, (50, 2, 1, 1024))
    counts = np.stack([easy < [[[0.5]], [[0.6]]], np.ones(easy.shape)], axis=-1)
    models = statistics.resample("acc", list(counts.reshape(100, 1, 1024, 2)), groups)
    gaps = [statistics.difference("acc", models[at + 1], models[at], True) for at in range(0, 100, 2)]
    assert np.mean([11 * statistics.p_value(gap) <= statistics.ALPHA for gap in gaps]) > 0.9


def found(worse, better, items):
    """The differences in 400 pairs of unequal models. One seed gives both the same items."""
    metric, groups = worse[0], [str(item) for item in range(items)]
    first, second = (task[1](np.random.default_rng(items), (400, 2, 1, items)) for task in (worse, better))
    models = statistics.resample(
        metric, list(np.concatenate([second[:, 1], first[:, 0]]).astype(float)), groups
    )
    return [statistics.difference(metric, models[at], models[at + 400], True) for at in range(400)]


@pytest.mark.parametrize(
    ("name", "worse", "better", "items", "least"),
    [
        ("accuracy of 30 and 45", accuracy(0.3), accuracy(0.45), 102, 0.6),
        ("accuracy of 50 and 55", accuracy(0.5), accuracy(0.55), 1024, 0.7),
        ("recall of 50 and 75", entities(0.5, 0.4), entities(0.75, 0.4), 42, 0.5),
        ("chrF of 16 and 18", overlap(0.15), overlap(0.165), 116, 0.55),
        ("MCC of 30 and 45", labels(3, 0.3), labels(3, 0.45), 256, 0.6),
        ("one label, and an MCC of 20", labels(2, 0, bias=1), labels(2, 0.2), 256, 0.4),
    ],
)
def test_power(name, worse, better, items, least):
    power = false_rate(found(worse, better, items))
    print(f"{name}: found {power:.0%}")
    assert power >= least


def test_a_large_task_does_not_drown_a_small_ones_gap_in_their_mean():
    tasks = found(entities(0.5, 0.4), entities(0.75, 0.4), 42), found(accuracy(0.5), accuracy(0.5), 2048)
    assert false_rate([statistics.mean(parts) for parts in zip(*tasks, strict=True)]) > 0.5


def duel(wins, losses, items, size=1.0):
    ours, theirs = np.zeros((2, 1, items, 2)) + np.array([0, 1])
    ours[0, :wins, 0], theirs[0, wins : wins + losses, 0] = 1, size
    return statistics.difference(
        "f1", *statistics.resample("f1", [ours, theirs], list(map(str, range(items)))), True
    )


@given(st.integers(1, 50), st.integers(0, 50))
def test_p_is_never_below_the_exact_sign_tests(wins, losses):
    assert statistics.p_value(duel(wins, losses, 100)) >= binomtest(wins, wins + losses).pvalue - 1e-9


@given(st.integers(1, 12), st.integers(0, 12), st.floats(0.01, 1))
def test_nor_for_a_few_wins_of_any_size_or_in_a_mean(wins, losses, size):
    gaps = duel(wins, losses, 100, size), statistics.mean([duel(wins, 0, 30), duel(0, losses, 100, size)])
    assert min(map(statistics.p_value, gaps)) >= binomtest(wins, wins + losses).pvalue - 1e-9


def test_five_items_that_all_go_one_way_prove_nothing():
    right, wrong = np.ones((1, 5, 2)), np.tile([0.0, 1.0], (1, 5, 1))
    gap = statistics.difference("acc", *statistics.resample("acc", [right, wrong], list("abcde")), True)
    assert (gap.value, statistics.p_value(gap)) == (1, 1 / 16)


@pytest.mark.parametrize("true_gap", [0.005, 0.01, 0.03, 0.05, 0.07, 0.08, 0.095, 0.15])
def test_a_difference_covers_the_truth_when_the_runs_seldom_disagree(true_gap):
    random, groups = np.random.default_rng(0), [str(item) for item in range(100)]
    counts = np.stack(
        [ease(random, (400, 1, 1, 100)) < [[[0.5]], [[0.5 + true_gap]]], np.ones((400, 2, 1, 100))], -1
    )
    models = statistics.resample("acc", list(counts.reshape(800, 1, 100, 2)), groups)
    gaps = [statistics.difference("acc", models[at + 1], models[at], True) for at in range(0, 800, 2)]
    print(f"a gap of {true_gap}: covered {coverage(true_gap, gaps):.1%}")
    assert coverage(true_gap, gaps) >= 0.93


def test_missing_three_entities_says_little_however_many_sentences_have_none():
    counts = np.array([[[0, 0, 1]] * 3 + [[0, 0, 0]] * 97], dtype=float)
    (model,) = statistics.resample("micro_f1", [counts], [str(item) for item in range(100)])
    assert statistics.score("micro_f1", model).high > 0.5
    assert statistics.difference("micro_f1", model, model, True).high > 0.5


def test_holm():
    assert statistics.holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert statistics.holm([]) == []


@example([[0] * 5, [0] * 5, [0, 0, 0, 0, 0.3]])
@given(st.lists(st.lists(st.sampled_from([0, 0.3, 1]), min_size=5, max_size=5), min_size=2, max_size=4))
def test_an_interval_holds_its_score_and_a_difference_turns_with_its_sides(draws):
    counts = np.stack([draws, np.ones((len(draws), 5))], axis=-1)
    one, other = statistics.resample("f1", [counts[:1], counts[1:]], list("abcde"))
    scores = [statistics.score("f1", model) for model in (one, other)]
    for score in [*scores, statistics.mean(scores)]:
        assert 0 <= score.low <= score.value <= score.high <= 1
        assert score.low < score.high
    there, back = (statistics.difference("f1", *sides, False) for sides in [(one, other), (other, one)])
    assert -1 <= there.low <= there.value <= there.high <= 1
    assert there.low < there.high
    assert (there.low, statistics.p_value(there)) == pytest.approx((-back.high, statistics.p_value(back)))
