from pathlib import Path

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.source import Found, Origin, Sizes, Source, about
from lm_eval_icelandic.data.splits import draw_splits
from lm_eval_icelandic.data.tables import Record
from lm_eval_icelandic.data.tally import Tally
from lm_eval_icelandic.data.upstream import HubFile
from lm_eval_icelandic.rows import Row, make_row

CASES = {"nf": "nefnifall", "þf": "þolfall", "þgf": "þágufall", "ef": "eignarfall"}
NUMBERS = {"et": "eintala", "ft": "fleirtala"}


def _row(record: Record) -> Row:
    form = (
        shapes.meaning(record["case"], CASES, "case"),
        shapes.meaning(record["plurality"], NUMBERS, "plurality"),
    )
    phrase, answer = shapes.text(record["noun_phrase"]), shapes.text(record["inflection"])
    return make_row(text=phrase, question=", ".join(form), answers=[answer], category="_".join(form))


def read(table: Path) -> Found:
    tally = Tally()
    rows = tally.read(table, _row, "noun_phrase", "case", "plurality", "inflection")
    return Found(draw_splits(rows, SOURCE.sizes), tally)


SOURCE = Source(
    title="Icelandic noun-phrase inflection",
    description="An adjective and a noun, to be put in a given case and number.",
    origin=Origin.RULE_MADE,
    labelled_by="Miðeind, by rule from BÍN",
    licence="CC BY 4.0",
    citation="Miðeind, https://github.com/mideind/IcelandicEval",
    homepage="https://huggingface.co/datasets/mideind/icelandic-inflection-all-flat",
    recipe="Split by seed. The eight forms of a phrase stay together.",
    flaws="One form is accepted even where there are variants, and one item in eight is answered by "
    "copying the phrase. The prompt is ours, so scores are not those of Miðeind's leaderboard.",
    sizes=Sizes(224, 128, 2048),
    upstream_rows=about(2400),
    read=read,
    files={
        "table": HubFile(
            "mideind/icelandic-inflection-all-flat",
            "*train.jsonl",
            "2887808800d6c62c0c3d63c9851ff7f0b9ce1235",
        )
    },
)
