import re
from pathlib import Path

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.source import Found, Origin, Sizes, Source, about
from lm_eval_icelandic.data.splits import draw_rows, draw_splits
from lm_eval_icelandic.data.tables import Record
from lm_eval_icelandic.data.tally import FilteredRow, Tally
from lm_eval_icelandic.data.upstream import PARQUET_BRANCH, HubFile
from lm_eval_icelandic.rows import Row

LABELS = {"true": "incorrect", "false": "correct"}


def _detokenised(tokens: list[str]) -> str:
    text = re.sub(r" (?=[.,;:?!)\]“%](?!\w))|(?<=[(\[„]) ", "", " ".join(tokens))
    return re.sub(r'" ([^"]*) "', r'"\1"', text)


def _row(record: Record) -> Row:
    if isinstance(tokens := record["sentence"], list) and len(tokens) <= 5:
        raise FilteredRow("five tokens or fewer")
    label = shapes.meaning(record["has_error"], LABELS, "has_error")
    return shapes.labelled(_detokenised(shapes.listed(tokens)), label)


def read(train: Path, test: Path) -> Found:
    tally = Tally()
    known, held_out = (tally.read(path, _row, "sentence", "has_error") for path in (train, test))
    splits = draw_splits(known, SOURCE.sizes._replace(test=0))
    return Found(splits | {"test": draw_rows(held_out, SOURCE.sizes.test)}, tally)


SOURCE = Source(
    title="Icelandic Error Corpus",
    description="Whether a sentence from student essays, online news or Wikipedia holds an error.",
    origin=Origin.NATIVE,
    labelled_by="proofreaders at the University of Iceland",
    licence="CC BY 4.0",
    citation="Ingason et al. 2021, Icelandic Error Corpus (IceEC), version 1.1",
    homepage="https://huggingface.co/datasets/mideind/icelandic-error-corpus-IceEC",
    recipe="Sentences of over five tokens, detokenised. Test items come from the upstream's test split.",
    flaws="Spelling, punctuation and style count as errors, though the prompt asks about grammar. "
    "No revision is pinned.",
    sizes=Sizes(1024, 256, 2048),
    upstream_rows=about(63500),
    read=read,
    # Not the main branch, which needs a loading script.
    files={
        split: HubFile(
            "mideind/icelandic-error-corpus-IceEC", f"category/{split}/0000.parquet", PARQUET_BRANCH
        )
        for split in ("train", "test")
    },
)
