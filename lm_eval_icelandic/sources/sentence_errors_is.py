from pathlib import Path

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.source import Found, Origin, Sizes, Source, about
from lm_eval_icelandic.data.splits import draw_splits
from lm_eval_icelandic.data.tables import Record
from lm_eval_icelandic.data.tally import Tally
from lm_eval_icelandic.data.upstream import HubFile, with_parquet

LABELS = {"true": "correct", "false": "incorrect"}


def _sentence(record: Record) -> tuple[str, str]:
    return shapes.text(record["sentence"]), shapes.meaning(record["correct"], LABELS, "correct")


def read(table: Path) -> Found:
    tally = Tally()
    sentences = tally.read(table, _sentence, "sentence", "correct")
    # A faulty sentence and its correction are not linked upstream, but they share most of their words.
    correct = {text: set(text.lower().split()) for text, label in sentences if label == "correct"}
    rows = tally.select(sentences, lambda pair: shapes.labelled(*pair, group=_twin(pair[0], correct)))
    return Found(draw_splits(rows, SOURCE.sizes), tally)


def _twin(text: str, correct: dict[str, set[str]]) -> str:
    words = set(text.lower().split())
    return next(
        (other for other, known in correct.items() if 2 * len(words & known) > len(words | known)), text
    )


SOURCE = Source(
    title="Icelandic sentence errors",
    description="Whether a news sentence is free of spelling and grammar errors.",
    origin=Origin.NATIVE,
    labelled_by="Miðeind",
    licence="CC BY 4.0",
    citation="Miðeind, mideind/icelandic-sentences-gec on the Hugging Face Hub",
    homepage="https://huggingface.co/datasets/mideind/icelandic-sentences-gec",
    recipe="A few sentences are set aside as shots. A faulty sentence and its correction stay together.",
    flaws="Few items. The prompt is ours, so scores are not those of Miðeind's leaderboard. No revision is "
    "pinned.",
    sizes=Sizes(24, 0, 176),
    upstream_rows=about(200),
    read=read,
    files={"table": with_parquet(HubFile("mideind/icelandic-sentences-gec", "samples.jsonl"))},
)
