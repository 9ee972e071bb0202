from pathlib import Path

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.source import Found, Origin, Sizes, Source
from lm_eval_icelandic.data.splits import draw_splits
from lm_eval_icelandic.data.tables import Record
from lm_eval_icelandic.data.tally import Tally
from lm_eval_icelandic.data.upstream import HubFile
from lm_eval_icelandic.rows import Row


def _row(record: Record) -> Row:
    # The endings were reordered in translation, so only this file's own labels fit them.
    right = shapes.meaning(record["label"], shapes.NUMBERS_FROM_0, "label")
    return shapes.choice(record["ctx"], record["endings"], right)


def read(table: Path) -> Found:
    tally = Tally()
    return Found(draw_splits(tally.read(table, _row, "ctx", "endings", "label"), SOURCE.sizes), tally)


SOURCE = Source(
    title="HellaSwag-is",
    description="Which ending continues an everyday scene or a how-to text.",
    origin=Origin.MACHINE_TRANSLATED,
    labelled_by="HellaSwag's crowd workers; translated for the Alexandra Institute",
    licence="CC BY-NC 4.0",
    citation="Zellers et al. 2019, https://aclanthology.org/P19-1472",
    homepage="https://huggingface.co/datasets/alexandrainst/m_hellaswag",
    recipe="Split by seed. Dropped are items with a runaway text, and those whose right ending was "
    "translated just as a wrong one.",
    flaws="Translation has broken many items (https://arxiv.org/abs/2603.16406). Markers such as `[titill]` "
    "remain, and the last words of a context are sometimes in English. In September 2026 wikiHow, the source "
    "of the how-to texts, had the English original's GitHub repository taken down over copyright.",
    sizes=Sizes(1024, 256, 2048),
    upstream_rows=(9368, 9368),
    read=read,
    files={
        "table": HubFile(
            "alexandrainst/m_hellaswag", "data/is/val.jsonl", "9d31dc982bd6285e081e3e3136332a38b9c1d7b7"
        )
    },
)
