from pathlib import Path

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.source import Found, Origin, Sizes, Source, about
from lm_eval_icelandic.data.splits import draw_splits
from lm_eval_icelandic.data.tables import Record
from lm_eval_icelandic.data.tally import FilteredRow, Tally
from lm_eval_icelandic.data.upstream import HubFile, with_parquet
from lm_eval_icelandic.rows import Row


def _row(record: Record) -> Row:
    if any(cell is None or not cell.strip() for cell in record.values()):
        raise FilteredRow("the story has no text or no summary")
    return shapes.summary(record["main"], record["summary"])


def read(table: Path) -> Found:
    tally = Tally()
    return Found(draw_splits(tally.read(table, _row, "main", "summary"), SOURCE.sizes), tally)


SOURCE = Source(
    title="RÚV Radio News",
    description="Summaries of news stories from Iceland's national broadcaster.",
    origin=Origin.NATIVE,
    labelled_by="RÚV's journalists",
    licence="CC BY 4.0",
    citation="Sverrisson and Einarsson 2023, https://aclanthology.org/2023.nodalida-1.3",
    homepage="https://huggingface.co/datasets/thors/RRN",
    recipe="`main` is summarised as `summary`. Kept are stories of 30 to 6,000 characters that have both.",
    flaws="A summary may use facts from the story's introduction, which the model is not shown. "
    "Overlap metrics reward copying.",
    sizes=Sizes(1024, 256, 1024),
    upstream_rows=about(3960),
    read=read,
    files={
        "table": with_parquet(HubFile("thors/RRN", "train.json", "12a3f4790e495ea877f564ed746875c68ed3b10e"))
    },
)
