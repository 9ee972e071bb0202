import re
from pathlib import Path

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.source import Found, Origin, Sizes, Source
from lm_eval_icelandic.data.splits import draw_splits
from lm_eval_icelandic.data.tables import Record
from lm_eval_icelandic.data.tally import Tally
from lm_eval_icelandic.data.upstream import WebFile
from lm_eval_icelandic.rows import Row

REPO = "stofnun-arna-magnussonar/ice_linguistic_benchmarks"
QUESTION = re.compile(r"[^\n]* grammatically (correct|incorrect)[^\n]*\n\n([^\n]+)\n")


def _verdict(record: Record) -> tuple[str, str, str] | None:
    """A sentence, its label and its name. The file has other kinds of question too."""
    if not (question := QUESTION.match(shapes.text(record["input"]))):
        return None
    # "Yes" to "is it incorrect?" means the same as "No" to "is it correct?".
    agreed = shapes.meaning(record["answer"], {"yes": True, "no": False}, "answer")
    label = "correct" if agreed == (question[1] == "correct") else "incorrect"
    return shapes.text(question[2]), label, shapes.text(record["id"]).replace("_inv", "")


def read(table: Path) -> Found:
    tally = Tally()
    verdicts = tally.read(table, _verdict, "id", "input", "answer")
    labels = tally.majority((sentence, label) for sentence, label, _ in verdicts)
    names = {sentence: name for sentence, _, name in verdicts}

    def row(sentence: str) -> Row:
        return shapes.labelled(
            sentence,
            labels[sentence],
            # agreement_1a and agreement_1b are variants of one sentence.
            group=re.sub(r"(?<=\d)[a-z]$", "", names[sentence]),
            category=names[sentence].replace("w_order", "order").partition("_")[0],
        )

    return Found(draw_splits(tally.select(labels, row), SOURCE.sizes), tally)


SOURCE = Source(
    title="Icelandic Linguistic Benchmark",
    description="Whether a sentence that probes one point of grammar is correct.",
    origin=Origin.NATIVE,
    labelled_by="linguists at the Árni Magnússon Institute",
    licence="none stated",
    shareable=False,
    citation=f"github.com/{REPO}",
    homepage=f"https://github.com/{REPO}",
    recipe="The upstream asks twice about each sentence, once negated. The label comes from each question "
    "and its answer, and the sentence is scored once. Variants of one sentence stay together.",
    flaws="The upstream has too few distinct sentences for EuroEval's 94 / 32 / 256, which count both "
    "questions.",
    sizes=Sizes(94, 32, 256),
    upstream_rows=(1160, 1160),
    read=read,
    files={
        "table": WebFile(
            f"https://raw.githubusercontent.com/{REPO}/0d58be9e561b3be6e262df12255c487e458f4f1f/"
            "ice_benchmark_set.jsonl",
            sha256="9620e629f4bb6d47ba6816e2c38e1d0c904ca66307894d07202081585290f233",
        )
    },
)
