from pathlib import Path

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.source import Found, Origin, Sizes, Source, about
from lm_eval_icelandic.data.splits import draw_rows
from lm_eval_icelandic.data.tables import Record
from lm_eval_icelandic.data.tally import Tally, UnusableRow
from lm_eval_icelandic.data.upstream import PARQUET_BRANCH, HubFile
from lm_eval_icelandic.rows import Row


def _row(record: Record) -> Row:
    # Most rows label their options A to D, and some 1 to 4.
    labels, options = (shapes.listed(record["choices"][key]) for key in ("label", "text"))
    if len(labels) != len(options):
        raise UnusableRow("options are missing", f"it has {len(labels)} labels and {len(options)} options")
    positions = {str(label).lower(): index for index, label in enumerate(labels)}
    return shapes.choice(
        record["question"], options, shapes.meaning(record["answerKey"], positions, "answerKey")
    )


def read(**files: Path) -> Found:
    tally = Tally()
    rows = {
        split: tally.read(path, _row, "question", "choices", "answerKey") for split, path in files.items()
    }
    return Found({split: draw_rows(rows[split], getattr(SOURCE.sizes, split)) for split in files}, tally)


SOURCE = Source(
    title="Icelandic ARC-Challenge",
    description="School science questions.",
    origin=Origin.MACHINE_TRANSLATED,
    labelled_by="the exams' authors; translated by Miðeind",
    licence="CC BY 4.0",
    citation="Clark et al. 2018, https://arxiv.org/abs/1803.05457",
    homepage="https://huggingface.co/datasets/mideind/icelandic-arc-challenge",
    recipe="Drawn within the upstream's splits. Questions with three or five options stay. "
    "One whose right option was translated just as a wrong one is dropped.",
    flaws="Translation has broken some items (https://arxiv.org/abs/2603.16406). No revision is pinned.",
    sizes=Sizes(1024, 256, 1024),
    upstream_rows=about(2586),
    read=read,
    files={
        split: HubFile("mideind/icelandic-arc-challenge", f"default/{split}/0000.parquet", PARQUET_BRANCH)
        for split in Sizes._fields
    },
)
