import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.source import Found, Origin, Sizes, Source
from lm_eval_icelandic.data.splits import draw_splits
from lm_eval_icelandic.data.tables import read_text
from lm_eval_icelandic.data.tally import FilteredRow, Tally
from lm_eval_icelandic.data.upstream import clarin
from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.rows import Row

UNANSWERED = "the question has no answer"


def _questions(article: Any) -> Iterator[tuple[Any, Any] | None]:
    """Each question after its passage. None stands for an article or a paragraph that is damaged."""
    match article:
        case {"paragraphs": [*paragraphs]}:
            for paragraph in paragraphs:
                match paragraph:
                    case {"context": passage, "qas": [*questions]}:
                        yield from ((passage, question) for question in questions)
                    case _:
                        yield None
        case _:
            yield None


def _row(asked: tuple[Any, Any]) -> Row:
    passage, question = asked
    given = (answer["text"] for answer in question.get("answers") or [])
    if not (answers := [text for text in given if text is not None and str(text).strip()]):
        raise FilteredRow(UNANSWERED)
    return shapes.reading(passage, question["question"], answers)


def read(**files: Path) -> Found:
    # The Hub holds only a loading script. These are the SQuAD files that it reads.
    tally, rows = Tally(), []
    for path in files.values():
        if not isinstance(content := json.loads(read_text(path)), dict) or "data" not in content:
            raise UserError(f"{path.name} should be in SQuAD's layout, with its articles under 'data'")
        rows += tally.sift(
            path.name, (one for article in content["data"] for one in _questions(article)), _row
        )
    # Only the count of answered questions is known.
    tally.rows -= tally.filtered[UNANSWERED]
    return Found(draw_splits(rows, SOURCE.sizes), tally)


SOURCE = Source(
    title="Natural Questions in Icelandic",
    description="Questions that people asked, answered by a span of an Icelandic Wikipedia paragraph.",
    origin=Origin.NATIVE,
    labelled_by="Icelandic-speaking annotators",
    licence="CC BY-SA 4.0",
    citation="Snæbjarnarson and Einarsson 2022, https://aclanthology.org/2022.lrec-1.477",
    homepage="https://hdl.handle.net/20.500.12537/143",
    recipe="The splits are pooled and drawn again by passage. Kept are answered questions of 10 to 150 "
    "characters on passages of 30 to 5,000.",
    flaws="The text is tokenised. Many gold answers are longer than the three words that the prompt allows.",
    sizes=Sizes(1024, 256, 1024),
    upstream_rows=(2500, 2900),
    read=read,
    files={split: clarin(143, f"nqii_{split}_squad_format_tok.json") for split in ("train", "dev", "test")},
)
