from pathlib import Path

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.source import Found, Origin, Sizes, Source
from lm_eval_icelandic.data.splits import draw_rows
from lm_eval_icelandic.data.tables import Record
from lm_eval_icelandic.data.tally import Tally
from lm_eval_icelandic.data.upstream import HubFile
from lm_eval_icelandic.rows import Row


def _row(record: Record) -> Row:
    right = shapes.meaning(record["answer"], shapes.LETTERS, "answer")
    subject = shapes.text(record["subject"]).lower()
    return shapes.choice(record["question"], record["choices"], right, category=subject)


def read(dev: Path, test: Path) -> Found:
    tally = Tally()
    shots, scored = (
        tally.read(path, _row, "question", "choices", "answer", "subject") for path in (dev, test)
    )
    splits = {"train": draw_rows(shots, len(shots)), "validation": [], "test": draw_rows(scored, len(scored))}
    return Found(splits, tally)


SOURCE = Source(
    title="TUMLU-mini, Azerbaijani",
    description="School exam questions in seven subjects, written in Azerbaijani.",
    origin=Origin.NATIVE,
    labelled_by="the exams' authors; checked by TUMLU's makers",
    licence="CC BY 4.0",
    citation="Isbarov et al. 2025, https://arxiv.org/abs/2502.11020",
    homepage="https://huggingface.co/datasets/jafarisbarov/TUMLU-mini",
    recipe="The upstream's own splits and order of options. Dropped are repeated questions, and those whose "
    "right option is listed twice.",
    flaws="Always answering D is right on 43% of the items, which is why the headline is MCC. "
    "Some options were split wrongly upstream, so that a number and its unit are two options. "
    "At least one key is wrong, and is scored as published: line 64 of the Mathematics test file gives 5 as "
    "the diagonal of a 6 by 8 rectangle. "
    "No native speaker has checked our prompts.",
    sizes=Sizes(35, 0, 700),
    upstream_rows=(735, 735),
    read=read,
    files={
        split: HubFile(
            "jafarisbarov/TUMLU-mini",
            f"*azerbaijani/{split}*.parquet",
            "3523de73e1d1d784118d328f40b49d53afd6f334",
        )
        for split in ("dev", "test")
    },
)
