from pathlib import Path

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.blog_comments import Comment
from lm_eval_icelandic.data.folder import downloads_of
from lm_eval_icelandic.data.scrape import fetch_comments
from lm_eval_icelandic.data.source import Found, Origin, Sizes, Source
from lm_eval_icelandic.data.splits import draw_splits
from lm_eval_icelandic.data.tables import Record
from lm_eval_icelandic.data.tally import FilteredRow, Tally
from lm_eval_icelandic.data.upstream import ArchivedFile, clarin
from lm_eval_icelandic.rows import Row, distinct, make_row

COLUMNS = ("annotation_task_name", "label_given_by_user", "comment_datetime", "full_link")
LABELS = {"0": "negative", "1": "neutral", "2": "positive", "skip": None}


def _judgement(record: Record) -> tuple[Comment, str] | None:
    if shapes.text(record["annotation_task_name"]) != "sentiment":
        return None
    if not (label := shapes.meaning(record["label_given_by_user"], LABELS, "label_given_by_user")):
        raise FilteredRow("the annotator skipped it")
    return Comment.at(shapes.text(record["full_link"]), shapes.text(record["comment_datetime"])), label


def read(table: Path) -> Found:
    tally = Tally()
    labels = tally.majority(tally.read(table, _judgement, *COLUMNS))
    # Splits are drawn on links alone, so that a comment that vanishes moves no other.
    links = {make_row(text=" ".join(comment))["id"]: comment for comment in labels}
    drawn = draw_splits((make_row(text=" ".join(comment)) for comment in labels), SOURCE.sizes)
    wanted = {split: [links[row["id"]] for row in rows] for split, rows in drawn.items()}
    comments = [comment for split in wanted.values() for comment in split]
    texts = fetch_comments(comments, downloads_of("blog_pages"))

    def row(comment: Comment) -> Row:
        # The same text twice was posted twice.
        if len(set(texts[comment])) > 1:
            raise FilteredRow("another comment was signed in the same minute")
        return shapes.labelled(texts[comment][0], labels[comment])

    splits = {split: distinct(tally.select(filter(texts.get, some), row)) for split, some in wanted.items()}
    return Found(splits, tally, gone=len(comments) - len(texts))


SOURCE = Source(
    title="Hotter and Colder",
    description="The sentiment of comments on Icelandic blogs.",
    origin=Origin.NATIVE,
    labelled_by="crowd workers",
    licence="CC BY 4.0 for the labels; the comments belong to their writers",
    shareable=False,
    citation="Friðriksdóttir, Nielsen and Einarsson 2025, https://aclanthology.org/2025.nodalida-1.18",
    homepage="https://hdl.handle.net/20.500.12537/352",
    recipe="Judgements of one comment are merged by majority, and ties are dropped. Texts are read from "
    "blog.is; those of 2 to 5,000 characters are kept. A comment is known by its page and its minute, so "
    "one that shares both with a different comment is dropped.",
    flaws="Comments vanish, so two fetches can differ by up to 5% of the items, and in their shots. "
    "A comment may rest on one judgement.",
    sizes=Sizes(1024, 256, 1621),
    upstream_rows=(19828, 19828),
    read=read,
    expected_sizes="not counted yet. The upstream's 2,901 judgements, which EuroEval splits as 1,024 / 256 / "
    "1,621, are merged into an estimated 730 to 1,850 comments, of which 85% are test rows",
    scraped=True,
    files={
        # Its checksum is required, since the links in it are followed.
        "table": ArchivedFile(
            clarin(
                352,
                "Icelandic_Sentiment_Corpus.zip",
                "a550fe80db85ed7387f7e8b976bdc7004479a83df953e4bcf6ae7ad3ee1861ec",
            ),
            "clarin_submission/data_unhydrated.csv",
            "b4b5a7b46622170829864a919a17325b0626e20447cf3f19bd5a19f04397c0b3",
        )
    },
)
