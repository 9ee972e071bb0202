import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import CHRF
from seqeval.metrics import f1_score as seqeval_f1
from seqeval.scheme import IOB2
from sklearn.metrics import f1_score, matthews_corrcoef

from lm_eval_icelandic.metrics import classification, entities, mean, overlap, score
from lm_eval_icelandic.metrics.resampling import estimates

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
TAGS = st.sampled_from(["O", "B-PER", "I-PER", "B-LOC", "I-LOC"])
WORDS = st.lists(st.sampled_from(["og", "hann", "kom", "heim", "ekki", "fer"]), max_size=12).map(" ".join)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc?")), min_size=1, max_size=30))
def test_classification_agrees_with_scikit_learn(pairs):
    gold, predicted = map(list, zip(*pairs, strict=True))
    counts = [classification.counts("abc", right, None if guess == "?" else guess) for right, guess in pairs]
    labels = sorted(set(gold + predicted) - {"?"})
    assert score("mcc", counts) == pytest.approx(matthews_corrcoef(gold, predicted))
    assert score("macro_f1", counts) == pytest.approx(
        f1_score(gold, predicted, labels=labels, average="macro")
    )


@given(st.lists(st.lists(st.tuples(TAGS, TAGS), min_size=1, max_size=8), max_size=5), st.booleans())
def test_entities_agree_with_seqeval(sentences, strict):
    sentences = [*sentences, [("B-PER", "O")]]
    gold, predicted = ([[pair[side] for pair in sentence] for sentence in sentences] for side in (0, 1))
    counts = [
        entities.counts(entities.spans(right, strict), entities.spans(guess, strict))
        for right, guess in zip(gold, predicted, strict=True)
    ]
    mode = {"mode": "strict", "scheme": IOB2} if strict else {}
    assert score("micro_f1", counts) == pytest.approx(seqeval_f1(gold, predicted, **mode))


@given(WORDS, WORDS)
def test_rouge_agrees_with_rouge_score_on_ascii(answer, reference):
    expected = RougeScorer(["rougeL"]).score(reference, answer)["rougeL"].fmeasure
    assert overlap.rouge_l(answer, reference, str.lower) == pytest.approx(expected)


@given(st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=5))
def test_translation_agrees_with_sacrebleu(pairs):
    answers, references = zip(*pairs, strict=True)
    expected = CHRF().corpus_score(answers, [references]).score / 100
    assert score("chrf2", [overlap.corpus_chrf_counts(*pair) for pair in pairs]) == pytest.approx(expected)


def test_the_error_of_a_mean_is_the_textbook_one():
    values = np.random.default_rng(0).random(2048) < 0.3
    value, error = estimates({"acc": list(map(mean.counts, values))}, list(map(str, range(2048))))["acc"]
    assert value == values.mean()
    assert error == pytest.approx(values.std() / 2048**0.5, rel=0.06)


def test_the_error_of_mcc_is_its_spread_over_fresh_test_sets():
    random = np.random.default_rng(0)

    def test_set():
        gold = random.choice(list("abc"), 300)
        predicted = np.where(random.random(300) < 0.4, gold, random.choice(list("abc"), 300))
        return [classification.counts("abc", *pair) for pair in zip(gold, predicted, strict=True)]

    spread = np.std([score("mcc", test_set()) for _ in range(300)])
    assert estimates({"mcc": test_set()}, list(map(str, range(300))))["mcc"][1] == pytest.approx(
        spread, rel=0.15
    )


@pytest.mark.parametrize(
    ("metric", "counts", "error"),
    [
        ("acc", [mean.counts(0)] * 100, 1 / 101),
        ("acc", [mean.counts(1)] * 100, 1 / 101),
        ("chrf", [mean.counts(0.3)] * 100, 1 / 101),
        ("f1", [mean.counts(0)] * 99 + [mean.counts(0.01)], 1 / 101),
        ("micro_f1", [[0, 1, 1]] * 9 + [[0, 0, 0]] * 91, 1 / 10),
        ("chrf2", [overlap.corpus_chrf_counts("", "hann kom")] * 100, 1 / 101),
        ("mcc", [classification.counts("ab", gold, gold) for gold in "ab" * 50], 2 / 101),
        ("mcc", [classification.counts("ab", gold, "a") for gold in "ab" * 50], 1 / 10),
        ("mcc", [classification.counts("ab", gold, None) for gold in "ab" * 50], 1 / 10),
        ("macro_f1", [classification.counts("ab", gold, None) for gold in "ab" * 50], 1 / 101),
    ],
)
def test_a_score_that_resampling_hardly_moves_has_an_error(metric, counts, error):
    assert estimates({metric: counts}, list(map(str, range(100))))[metric][1] == pytest.approx(error)


def test_copies_of_a_passage_do_not_narrow_the_error():
    counts, groups = [mean.counts(index % 2) for index in range(100)], list(map(str, range(100)))
    assert estimates({"f1": counts * 4}, groups * 4)["f1"] == pytest.approx(
        estimates({"f1": counts}, groups)["f1"]
    )
    assert estimates({"f1": counts}, ["one"] * 100) == {"f1": (0.5, None)}
