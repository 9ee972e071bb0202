from pathlib import Path

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.source import Found, Origin, Sizes, Source
from lm_eval_icelandic.data.splits import draw_splits
from lm_eval_icelandic.data.tables import Record
from lm_eval_icelandic.data.tally import Tally
from lm_eval_icelandic.data.upstream import HubFile
from lm_eval_icelandic.rows import Row

OPTIONS = ("option_a", "option_b", "option_c", "option_d")


def _row(record: Record) -> Row:
    return shapes.choice(
        record["instruction"],
        [record[option] for option in OPTIONS],
        shapes.meaning(record["answer"], shapes.LETTERS, "answer"),
        category=shapes.text(record["id"]).partition("/")[0],
    )


def read(**files: Path) -> Found:
    tally, columns = Tally(), ("instruction", "answer", "id", *OPTIONS)
    rows = [row for path in files.values() for row in tally.read(path, _row, *columns)]
    return Found(draw_splits(rows, SOURCE.sizes), tally)


SOURCE = Source(
    title="MMLU-is",
    description="Exam questions in 57 subjects.",
    origin=Origin.MACHINE_TRANSLATED,
    labelled_by="the exams' authors; translated for the Alexandra Institute",
    licence="CC BY-NC 4.0",
    citation="Hendrycks et al. 2021, Measuring Massive Multitask Language Understanding",
    homepage="https://huggingface.co/datasets/alexandrainst/m_mmlu",
    recipe="The splits are pooled and drawn again. Dropped are questions with a runaway text, and "
    "those whose right option was translated just as a wrong one.",
    flaws="Translation has broken many items (https://arxiv.org/abs/2603.16406), and left some in English.",
    sizes=Sizes(1024, 256, 2048),
    upstream_rows=(14300, 15400),
    read=read,
    files={
        split: HubFile(
            "alexandrainst/m_mmlu", f"*is/{split}.json*", "18e6c8e65b2010a9819fcd8152718b17f8c551a7"
        )
        for split in ("train", "val", "test")
    },
)
