from pathlib import Path

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.source import Found, Origin, Sizes, Source, about
from lm_eval_icelandic.data.splits import draw_splits
from lm_eval_icelandic.data.tables import Record
from lm_eval_icelandic.data.tally import Tally
from lm_eval_icelandic.data.upstream import HubFile
from lm_eval_icelandic.rows import Row

REPO = "kamaalg/azerbaijani-eval-benchmarks"


def _row(record: Record) -> Row:
    right = shapes.meaning(record["answer"], shapes.NUMBERS_FROM_0, "answer")
    return shapes.choice(
        record["question"], record["choices"], right, category=shapes.text(record["subject"])
    )


def read(table: Path) -> Found:
    tally = Tally()
    rows = tally.read(table, _row, "question", "choices", "answer", "subject")
    return Found(draw_splits(rows, SOURCE.sizes), tally)


SOURCE = Source(
    title="MMLU-az",
    description="General knowledge in eight subjects, half of them about Azerbaijan.",
    origin=Origin.MODEL_WRITTEN,
    labelled_by="a model",
    licence="CC BY 4.0",
    citation=f"{REPO} on the Hugging Face Hub",
    homepage=f"https://huggingface.co/datasets/{REPO}",
    recipe="All questions are scored.",
    flaws="Its author calls it a v0 for coarse ranking that awaits native review. Its 102 items give a wide "
    "interval: see `tumlu_az`. No revision is pinned. No native speaker has checked our prompts.",
    sizes=Sizes(0, 0, 102),
    upstream_rows=about(102),
    read=read,
    files={"table": HubFile(REPO, "*mmlu_az.jsonl")},
)
