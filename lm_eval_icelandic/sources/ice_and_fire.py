from pathlib import Path

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.blog_comments import plain_text
from lm_eval_icelandic.data.source import Found, Origin, Sizes, Source
from lm_eval_icelandic.data.splits import draw_splits
from lm_eval_icelandic.data.tables import Record
from lm_eval_icelandic.data.tally import FilteredRow, Tally
from lm_eval_icelandic.data.upstream import HubFile
from lm_eval_icelandic.errors import UserError

LABELS = {"jákvætt": "positive", "hlutlaust": "neutral", "neikvætt": "negative", "skip": None}


def _votes(record: Record) -> list[tuple[str, str]] | None:
    from bs4 import BeautifulSoup

    if shapes.text(record["task_type"]) != "Lyndi":
        return None
    named = {shapes.meaning(part, LABELS, "label") for part in shapes.text(record["label"]).split(";")}
    if not (labels := sorted(filter(None, named))):
        raise FilteredRow("the annotator skipped it")
    comment = plain_text(BeautifulSoup(f"<div>{shapes.text(record['comment_body'])}</div>", "lxml"))
    return [(shapes.text(comment), label) for label in labels]


def read(table: Path) -> Found:
    tally = Tally()
    judgements = tally.read(table, _votes, "task_type", "label", "comment_body")
    if not judgements:
        raise UserError(f"no row of {table.name} has 'Lyndi' in the column 'task_type'")
    labels = tally.majority(vote for votes in judgements for vote in votes)
    rows = tally.select(labels, lambda comment: shapes.labelled(comment, labels[comment]))
    return Found(draw_splits(rows, SOURCE.sizes), tally)


SOURCE = Source(
    title="Ice and Fire",
    description="The sentiment of comments on Icelandic blogs, published with their texts.",
    origin=Origin.NATIVE,
    labelled_by="crowd workers",
    licence="CC BY 4.0; the comments belong to their writers",
    shareable=False,
    citation="Friðriksdóttir et al. 2024, https://aclanthology.org/2024.trac-1.9",
    homepage="https://huggingface.co/datasets/hafsteinn/ice_and_fire",
    recipe="Judgements of one comment are merged by majority, and ties are dropped. A judgement that names "
    "several labels, as `Neikvætt;Jákvætt`, is a vote for each, so a comment with no other is a tie.",
    flaws="Few items, and most rest on one judgement. The reader has run on 500 of the real comments, laid "
    "out again.",
    sizes=Sizes(96, 48, 600),
    upstream_rows=(8720, 8720),
    expected_sizes="about 420 test rows, estimated from 500 of the comments",
    read=read,
    files={
        "table": HubFile(
            "hafsteinn/ice_and_fire",
            "ice_and_fire_huggingface_dataset.csv",
            "9d5d1cd41817356da6451bd08fd703555b8fceca",
        )
    },
)
