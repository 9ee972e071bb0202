"""Named entities, answered as a JSON object of lists. Rows: `tokens`, and `tags` in BIO."""

import json
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import accumulate

from lm_eval_icelandic.answers.entity_json import read_entity_json
from lm_eval_icelandic.catalogue import TaskSpec
from lm_eval_icelandic.kinds.base import Kind
from lm_eval_icelandic.languages import DEFAULT_PROMPTS
from lm_eval_icelandic.metrics import entities
from lm_eval_icelandic.metrics.entities import Span, spans
from lm_eval_icelandic.metrics.mean import Counts
from lm_eval_icelandic.rows import Row, Splits

# The order in which EuroEval picks shots and lists the types.
_ORDER = ["LOC", "ORG", "PER", "MISC"]
# An entity as it is logged: type, name, and its token range, which is -1, -1 if it is not in the sentence.
Entity = tuple[str, str, int, int]


class Entities(Kind):
    row_fields = ("tokens", "tags")
    placeholders = ("text", "keys", "labels")
    metrics = ("micro_f1", "micro_f1_no_misc", "strict_f1")
    short_shots = False

    def __init__(self, spec: TaskSpec, splits: Splits, prompt_set: str = DEFAULT_PROMPTS) -> None:
        super().__init__(spec, splits, prompt_set)
        known = self.prompt.labels
        self.words = {name: known.get(name, name) for name in spec.labels or known}

    def fields(self, row: Row) -> dict[str, str]:
        return super().fields(row) | {
            "keys": self.language.listing(list(self.words.values()), "and"),
            "labels": self.language.listing([self.words[name] for name in self.shot_classes()], "and"),
        }

    def gold(self, row: Row) -> str:
        names: dict[str, list[str]] = {word: [] for word in self.words.values()}
        for span in spans(row["tags"]):
            names[self.words[span.type]].append(" ".join(row["tokens"][span.start : span.end]))
        return json.dumps(names, ensure_ascii=False)

    def parse(self, row: Row, text: str) -> list[Entity] | None:
        pairs = read_entity_json(text, self._type_of)
        return None if pairs is None else align(row["tokens"], pairs, set(spans(row["tags"])))

    def _type_of(self, key: str) -> str:
        """The exact spelling comes first, since two of a user's types may differ only in case."""
        for spelled in (str, self._folded, str.lower):
            for name, word in self.words.items():
                if spelled(word) == spelled(key):
                    return name
        return ""

    def _folded(self, key: str) -> str:
        return self.language.fold(key).strip(" *_`")

    def counts(self, row: Row, answer: list[Entity] | None) -> dict[str, Counts]:
        gold, strict_gold = spans(row["tags"]), spans(row["tags"], strict=True)
        predicted = [Span(name, start, end) for name, _, start, end in answer or []]
        # JSON cannot leave out a B tag, so finding an entity that lacks one is no mistake.
        ill_formed = set(gold) - set(strict_gold)
        sides = {
            "micro_f1": (gold, predicted),
            "micro_f1_no_misc": (_without_misc(gold), _without_misc(predicted)),
            "strict_f1": (strict_gold, [span for span in predicted if span not in ill_formed]),
        }
        # With nothing to miss, an unreadable answer would be as good as a right one.
        mistake = [Span("", -1, -1)] if answer is None else []
        return {
            metric: entities.counts(wanted, given if wanted else given + mistake)
            for metric, (wanted, given) in sides.items()
        }

    def shot_classes(self) -> Sequence[str]:
        return [name for name in dict.fromkeys([*_ORDER, *self.words]) if name in self.words]

    def classes_of(self, row: Row) -> Sequence[str]:
        return [span.type for span in spans(row["tags"])]


def align(tokens: Sequence[str], names: Sequence[tuple[str, str]], gold: Collection[Span]) -> list[Entity]:
    """Place each (type, name) on whole tokens.

    JSON cannot say which occurrence of a name is meant, so the model gets the benefit: a name takes every
    occurrence that is gold, and others only as far as it is listed more often than that.
    """
    words = [_tidy(token) for token in tokens]
    sentence = f" {' '.join(words)} "
    offsets = accumulate((len(word) + 1 for word in words), initial=0)
    token_at = {offset: index for index, offset in enumerate(offsets)}
    placed: list[Entity] = []
    for (entity_type, name), listed in Counter((kind, _tidy(name)) for kind, name in names).items():
        if not name:
            continue
        right: list[Span] = []
        wrong: list[Span] = []
        offset = sentence.find(f" {name} ")
        while offset >= 0:
            if offset in token_at and offset + len(name) + 1 in token_at:
                span = Span(entity_type, token_at[offset], token_at[offset + len(name) + 1])
                (right if span in gold else wrong).append(span)
            offset = sentence.find(f" {name} ", offset + 1)
        chosen = right + wrong[: max(0, listed - len(right))] or [Span(entity_type, -1, -1)]
        placed += [(entity_type, name, span.start, span.end) for span in chosen]
    return placed


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _without_misc(found: list[Span]) -> list[Span]:
    return [span for span in found if span.type != "MISC"]
