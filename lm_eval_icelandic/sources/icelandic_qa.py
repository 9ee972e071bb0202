from pathlib import Path

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.source import Found, Origin, Sizes, Source, about
from lm_eval_icelandic.data.splits import draw_splits
from lm_eval_icelandic.data.tables import Record
from lm_eval_icelandic.data.tally import Tally
from lm_eval_icelandic.data.upstream import HubFile
from lm_eval_icelandic.rows import Row


def _row(record: Record) -> Row:
    return shapes.reading(record["context"], record["question"], [record["answer"]])


def read(**files: Path) -> Found:
    tally = Tally()
    rows = [row for path in files.values() for row in tally.read(path, _row, "context", "question", "answer")]
    return Found(draw_splits(rows, SOURCE.sizes), tally)


SOURCE = Source(
    title="IcelandicQA",
    description="The gold set of WikiQA-IS: questions on Icelandic culture and history, each with a "
    "Wikipedia or RÚV text.",
    origin=Origin.MODEL_WRITTEN,
    labelled_by="a linguist who is a native speaker reviewed each of GPT-4-turbo's questions and answers, "
    "and corrected most",
    licence="CC BY 4.0",
    citation="Miðeind, WikiQA-IS, https://github.com/icelandic-lt/icecult-qa",
    homepage="https://huggingface.co/datasets/mideind/icelandic_qa_scandeval",
    recipe="Answers are used as published, whether or not they are spans of the text. Kept are questions of "
    "10 to 150 characters on passages of 30 to 5,000, split by passage.",
    flaws="An answer may be inflected or worded otherwise than in the text. EuroEval's version was "
    "rephrased by GPT-4o and cannot be rebuilt. No revision is pinned.",
    sizes=Sizes(531, 128, 1024),
    upstream_rows=about(2000),
    read=read,
    files={
        name: HubFile("mideind/icelandic_qa_scandeval", f"*{name}.jsonl") for name in ("wikipedia", "ruv")
    },
)
