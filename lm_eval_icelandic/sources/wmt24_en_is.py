from dataclasses import replace
from pathlib import Path

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.source import Found, Sizes
from lm_eval_icelandic.data.tables import aligned_lines
from lm_eval_icelandic.data.tally import Tally
from lm_eval_icelandic.data.upstream import WebFile
from lm_eval_icelandic.rows import Row
from lm_eval_icelandic.sources import wmt21_en_is

_ROOT = (
    "https://raw.githubusercontent.com/wmt-conference/wmt24-news-systems/"
    "bfa937ee53586aa173d68657b89b8642693f7b66/txt"
)


def _row(line: tuple[str, str, str]) -> Row | None:
    text, target, document = line[0], line[1], shapes.text(line[2])
    if document.startswith("canary"):
        return None
    return shapes.translation(text, target, group=document, category=document.split()[0])


def read(sources: Path, references: Path, documents: Path, icelandic: Path, into_english: Path) -> Found:
    tally = Tally()
    test = tally.sift(sources.name, aligned_lines(sources, references, documents), _row)
    shots = wmt21_en_is.translations(tally, into_english, icelandic)
    return Found({"train": shots, "validation": [], "test": test}, tally)


SOURCE = replace(
    wmt21_en_is.SOURCE,
    title="WMT24 English to Icelandic",
    description="Translation of paragraphs of news, fiction, speech and social media.",
    citation="Kocmi et al. 2024, Findings of the WMT24 General Machine Translation Shared Task",
    homepage="https://github.com/wmt-conference/wmt24-news-systems",
    recipe="The whole test set is scored, without its canary line. A document's paragraphs are resampled "
    "together. Shots are WMT21's Icelandic news, reversed.",
    flaws="One reference for each paragraph.",
    sizes=Sizes(1000, 0, 997),
    upstream_rows=(1998, 1998),
    read=read,
    files={
        "sources": WebFile(
            f"{_ROOT}/sources/en-is.txt",
            "37d25467e7aa8386c190a5b16f7224a9a430bfb8132ad7bb705e136d0d507142",
        ),
        "references": WebFile(
            f"{_ROOT}/references/en-is.refA.txt",
            "403829efddf71acf091f42bfe2252129cf408c00b26000766f268af1026aafb4",
        ),
        "documents": WebFile(
            f"{_ROOT}/documents/en-is.docs",
            "e710720e5f9d1762a4c4b38b610420feddf02a7001ed8e88e7ebc3e51c370c1c",
        ),
        "icelandic": wmt21_en_is.FILES["icelandic"],
        "into_english": wmt21_en_is.FILES["into_english"],
    },
)
