from pathlib import Path

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.source import Found, Origin, Sizes, Source
from lm_eval_icelandic.data.tables import Record
from lm_eval_icelandic.data.tally import Tally
from lm_eval_icelandic.data.upstream import HubFile
from lm_eval_icelandic.rows import Row, make_row

LABELS = {"correct": "correct", "incorrect": "incorrect"}


def _row(record: Record) -> Row:
    return make_row(text=shapes.text(record["text"]), label=shapes.meaning(record["label"], LABELS, "label"))


def read(**files: Path) -> Found:
    tally = Tally()
    return Found({split: tally.read(path, _row, "text", "label") for split, path in files.items()}, tally)


SOURCE = Source(
    title="ScaLA-is",
    description="Whether a treebank sentence is intact, or has had a word deleted or two words swapped.",
    origin=Origin.RULE_MADE,
    labelled_by="rule",
    licence="CC BY-SA 4.0",
    citation="Nielsen 2023, https://aclanthology.org/2023.nodalida-1.20",
    homepage="https://huggingface.co/datasets/alexandrainst/scala",
    recipe="Used as published, with its own splits.",
    flaws="Icelandic word order is free enough that some corrupted sentences are grammatical. "
    "Capital letters sometimes give a swap away.",
    sizes=Sizes(1024, 256, 2048),
    upstream_rows=(3328, 3328),
    read=read,
    files={
        split: HubFile(
            "alexandrainst/scala", f"is/{name}-*.parquet", "890966a73ecdad5dc3d59777a162e5843e2d9e02"
        )
        for split, name in {"train": "train", "validation": "val", "test": "test"}.items()
    },
)
