import re
from pathlib import Path

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.source import Found, Origin, Sizes, Source
from lm_eval_icelandic.data.tables import Record
from lm_eval_icelandic.data.tally import Tally, UnusableRow
from lm_eval_icelandic.data.upstream import HubFile
from lm_eval_icelandic.rows import Row, make_row

LABELS = {"0": "a", "1": "b", "2": "c", "3": "d"}


def _cleaned(text: str) -> str:
    """EvalScope's steps in EvalScope's order, which leave some stray spaces in."""
    cleaned = re.sub(r"\[.*?\]", "", text.strip().replace(" [title]", ". ")).replace("  ", " ")
    shapes.text(cleaned)
    return cleaned


def _row(record: Record) -> Row:
    shapes.text(record["ctx_a"])
    if len(endings := shapes.listed(record["endings"])) != len(LABELS):
        raise UnusableRow("options are missing", f"it has {len(endings)} endings")
    return make_row(
        text=_cleaned(f"{record['ctx_a']} {record['ctx_b'].capitalize()}"),
        choices=[_cleaned(ending) for ending in endings],
        label=shapes.meaning(record["label"], LABELS, "label"),
        activity_label=shapes.text(record["activity_label"]),
    )


def read(table: Path) -> Found:
    tally = Tally()
    rows = tally.read(table, _row, "ctx_a", "ctx_b", "endings", "label", "activity_label")
    return Found({"train": [], "validation": [], "test": rows}, tally)


SOURCE = Source(
    title="HellaSwag, as EvalScope asks it",
    description="Which ending continues an everyday scene or a how-to text, in English.",
    origin=Origin.NATIVE,
    labelled_by="crowd workers",
    licence="MIT",
    citation="Zellers et al. 2019, https://aclanthology.org/P19-1472",
    homepage="https://huggingface.co/datasets/Rowan/hellaswag",
    recipe="The whole of the upstream's validation split is scored, in its order.",
    flaws="The wrong endings are model-written. The prompt is meant for chat models. In September 2026 "
    "wikiHow, the source of the how-to texts, had HellaSwag's GitHub repository taken down over copyright. "
    "The rows are read from the Hub's copy, which could follow.",
    sizes=Sizes(0, 0, 10042),
    upstream_rows=(10042, 10042),
    read=read,
    files={
        "table": HubFile(
            "Rowan/hellaswag",
            "data/validation-00000-of-00001.parquet",
            "218ec52e09a7e7462a5400043bb9a69a41d06b76",
        )
    },
)
