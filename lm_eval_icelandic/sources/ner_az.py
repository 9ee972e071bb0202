from dataclasses import replace
from pathlib import Path

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.sample import load_sample
from lm_eval_icelandic.data.source import Found, Sizes, about
from lm_eval_icelandic.data.tally import Tally
from lm_eval_icelandic.data.upstream import HubFile
from lm_eval_icelandic.sources import mmlu_az

TAGS = shapes.bio_names({"PER": "PER", "LOC": "LOC", "ORG": "ORG"})


def read(table: Path) -> Found:
    tally = Tally()
    rows = tally.read(table, lambda one: shapes.entities(one["tokens"], one["tags"], TAGS), "tokens", "tags")
    return Found({"train": load_sample("az", "ner").splits["train"], "validation": [], "test": rows}, tally)


SOURCE = replace(
    mmlu_az.SOURCE,
    title="NER-az",
    description="Persons, places and organisations in Azerbaijani sentences.",
    recipe="All sentences are scored. The upstream has no training rows, so the shots come from 12 "
    "model-written, model-labelled sentences in this package.",
    flaws="Its author calls it a v0 for coarse ranking that awaits native review. Its 64 entities give a "
    "wide interval. No revision is pinned. No native speaker has checked our prompts or shots.",
    sizes=Sizes(12, 0, 42),
    upstream_rows=about(42),
    read=read,
    files={"table": HubFile(mmlu_az.REPO, "*ner_az.jsonl")},
)
