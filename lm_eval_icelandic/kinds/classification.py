"""One label per text. Rows: `text`, `label`."""

import math
from collections import Counter
from collections.abc import Sequence

from lm_eval_icelandic.answers.labels import read_label
from lm_eval_icelandic.catalogue import TaskSpec
from lm_eval_icelandic.kinds.base import Kind
from lm_eval_icelandic.languages import DEFAULT_PROMPTS
from lm_eval_icelandic.metrics import classification, mean, score
from lm_eval_icelandic.metrics.mean import Counts
from lm_eval_icelandic.rows import Row, Splits


class Classification(Kind):
    row_fields: tuple[str, ...] = ("text", "label")
    placeholders = ("text", "labels")
    metrics = ("mcc", "macro_f1", "acc", "acc_norm")

    def __init__(self, spec: TaskSpec, splits: Splits, prompt_set: str = DEFAULT_PROMPTS) -> None:
        super().__init__(spec, splits, prompt_set)
        self.words = self.prompt.labels or {label: label for label in spec.labels}

    def candidates(self, row: Row) -> dict[str, str]:
        """Each label that this row can have, and the text whose log-likelihood stands for it."""
        return self.words

    def fields(self, row: Row) -> dict[str, str]:
        return super().fields(row) | {"labels": self.language.listing(list(self.words.values()), "or")}

    def gold(self, row: Row) -> str:
        return self.candidates(row)[row["label"]]

    def parse(self, row: Row, text: str) -> str | None:
        return read_label(text, self.words, row["text"], self.language)

    def choose(self, row: Row, likelihoods: Sequence[float]) -> tuple[str | None, dict[str, Counts]]:
        """The most likely candidate and its counts. `acc_norm` compares likelihoods per character."""
        candidates = self.candidates(row)
        if any(map(math.isnan, likelihoods)) or max(likelihoods) == -math.inf:
            return None, self.counts(row, None)
        scores = dict(zip(candidates, likelihoods, strict=True))
        best = max(scores, key=scores.__getitem__)
        best_per_character = max(scores, key=lambda label: scores[label] / len(candidates[label]))
        return best, self.counts(row, best) | {"acc_norm": mean.counts(best_per_character == row["label"])}

    def counts(self, row: Row, answer: str | None) -> dict[str, Counts]:
        table = classification.counts(list(self.words), row["label"], answer)
        right = mean.counts(answer == row["label"])
        return {"mcc": table, "macro_f1": table, "acc": right, "acc_norm": right}

    def credit(self, counts: dict[str, Counts]) -> float:
        return counts["acc"][0]

    def shot_classes(self) -> Sequence[str]:
        return list(self.words)

    def classes_of(self, row: Row) -> Sequence[str]:
        return [row["label"]]

    def baseline(self, rows: Sequence[Row]) -> tuple[float, str]:
        [(commonest, _)] = Counter(row["label"] for row in rows).most_common(1)
        headline = self.spec.metrics[0]
        counts = [self.counts(row, commonest)[headline] for row in rows]
        return score(headline, counts), "always giving the commonest answer"
