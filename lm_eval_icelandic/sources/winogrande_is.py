from pathlib import Path

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.source import Found, Origin, Sizes, Source
from lm_eval_icelandic.data.splits import draw_splits
from lm_eval_icelandic.data.tables import Record
from lm_eval_icelandic.data.tally import Tally
from lm_eval_icelandic.data.upstream import HubFile, with_parquet
from lm_eval_icelandic.rows import Row


def _row(record: Record) -> Row:
    return shapes.choice(
        record["sentence"],
        [record["option1"], record["option2"]],
        shapes.meaning(record["answer"], {"1": 0, "2": 1}, "answer"),
        # The two sentences of a pair are numbered.
        group=shapes.text(record["qID"]).rsplit("-", 1)[0],
    )


def read(table: Path) -> Found:
    tally = Tally()
    rows = tally.read(table, _row, "qID", "sentence", "option1", "option2", "answer")
    return Found(draw_splits(rows, SOURCE.sizes), tally)


SOURCE = Source(
    title="Icelandic WinoGrande",
    description="Which of two words fills a gap, by common sense.",
    origin=Origin.TRANSLATED,
    labelled_by="WinoGrande's crowd workers; translated and adapted by Miðeind",
    licence="CC BY 4.0",
    citation="Snæbjarnarson et al. 2022, https://aclanthology.org/2022.lrec-1.464",
    homepage="https://huggingface.co/datasets/mideind/icelandic-winogrande",
    recipe="Split by seed. The near-identical sentences of a pair stay together.",
    flaws="Small models score at chance.",
    sizes=Sizes(64, 128, 896),
    upstream_rows=(1088, 1095),
    read=read,
    files={
        "table": with_parquet(
            HubFile(
                "mideind/icelandic-winogrande", "data/train.jsonl", "25e3cde5704895ed9ce85e75377ceb8afd3dfc09"
            )
        )
    },
)
