"""Our scores against EuroEval's own, wherever these are not marked as a quirk."""

import json
import unicodedata

import pytest
from task_kinds import kind_of

from lm_eval_icelandic.languages import language
from lm_eval_icelandic.metrics import score, short_answers
from lm_eval_icelandic.metrics.entities import spans


def binding(cases):
    """EuroEval leaves decomposed text as it is. We compose it, which test_text.py checks."""
    composed = [
        case for case in cases if unicodedata.is_normalized("NFC", json.dumps(case, ensure_ascii=False))
    ]
    chosen = [case for case in composed if "quirk" not in case]
    assert len(chosen) > len(cases) / 2
    return [(case["input"], case.get("conll", case["output"])) for case in chosen]


def test_classification(vectors):
    for given, expected in binding(vectors("classification_scores")):
        kind = kind_of(given["task"])
        labels = {word: label for label, word in kind.words.items()}
        pairs = zip(given["gold"], given["predicted"], strict=True)
        counts = [kind.counts({"label": gold}, labels[word]) for gold, word in pairs]
        for name, value in expected.items():
            metric = name.replace("accuracy", "acc")
            assert score(metric, [item[metric] for item in counts]) == pytest.approx(value, abs=1e-9)


def test_entities(vectors):
    kind = kind_of("ner")
    for case in vectors("ner_scores"):
        counts = [
            kind.counts(
                {"tags": [tag.upper() for tag in gold]},
                [(name, "", start, end) for name, start, end in spans([tag.upper() for tag in predicted])],
            )
            for gold, predicted in zip(case["input"]["gold"], case["input"]["predicted"], strict=True)
        ]
        for metric, value in case["conll"].items():
            assert score(metric, [item[metric] for item in counts]) == pytest.approx(value, abs=1e-9)


# EuroEval drops the marks inside a number, so "2,5" is 25, and "1914-1918" is 19141918 unless it has spaces.
NUMBER_LOSES_VALUE = {"qa_scores-015", "qa_scores-017", "qa_scores-062"}


def test_short_answers(vectors):
    cases = [case for case in vectors("qa_scores") if case["id"] not in NUMBER_LOSES_VALUE]
    for given, expected in binding(cases):
        matches = [
            short_answers.best_match(item["prediction"], item["answers"], language("is").fold)
            for item in given["items"]
        ]
        exact, f1 = (100 * sum(values) / len(matches) for values in zip(*matches, strict=True))
        assert (exact, f1) == pytest.approx((expected["em"], expected["f1"]), abs=1e-9), given


def test_summaries(vectors):
    kind = kind_of("summarisation")
    for given, expected in binding(vectors("summary_scores")):
        pairs = zip(given["predictions"], given["references"], strict=True)
        counts = [kind.counts({"target": reference}, prediction)["chrf"] for prediction, reference in pairs]
        assert 100 * score("chrf", counts) == pytest.approx(expected["chr_f3pp"], abs=1e-9)
