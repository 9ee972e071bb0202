from pathlib import Path

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.source import Found, Origin, Sizes, Source
from lm_eval_icelandic.data.tables import aligned_lines
from lm_eval_icelandic.data.tally import Tally
from lm_eval_icelandic.data.upstream import Upstream, WebFile
from lm_eval_icelandic.rows import Row

_ROOT = (
    "https://raw.githubusercontent.com/wmt-conference/wmt21-news-systems/"
    "f41750dadbf2ba6ab01ca5380347d253298a3427/txt"
)
# Each direction has its own texts, written in its source language.
FILES: dict[str, Upstream] = {
    "english": WebFile(
        f"{_ROOT}/sources/newstest2021.en-is.src.en",
        "1b774fb3b1146df0adee918c9ecd1cb709ac54f69f2037cd03f84f10975016c8",
    ),
    "into_icelandic": WebFile(
        f"{_ROOT}/references/newstest2021.en-is.ref.A.is",
        "f22ed07ce61dd77c205013c8f923305404f23fac260aa5a987af4484da468c87",
    ),
    "icelandic": WebFile(
        f"{_ROOT}/sources/newstest2021.is-en.src.is",
        "9be0929ef6882178b37375e0f2164d73e5f98719db665f5adfcdfa85a7a92294",
    ),
    "into_english": WebFile(
        f"{_ROOT}/references/newstest2021.is-en.ref.A.en",
        "78c402136b8c1fd44f5764b540d53fae15610813ff6d3434a327a3ed6654c398",
    ),
}


def translations(tally: Tally, sources: Path, targets: Path) -> list[Row]:
    lines = aligned_lines(sources, targets)
    return tally.sift(sources.name, lines, lambda pair: shapes.translation(*pair))


def read(english: Path, into_icelandic: Path, icelandic: Path, into_english: Path) -> Found:
    tally = Tally()
    shots, test = translations(tally, into_english, icelandic), translations(tally, english, into_icelandic)
    return Found({"train": shots, "validation": [], "test": test}, tally)


SOURCE = Source(
    title="WMT21 English to Icelandic",
    description="Translation of news sentences.",
    origin=Origin.TRANSLATED,
    labelled_by="WMT's translators",
    licence="none stated",
    shareable=False,
    citation="Akhbardeh et al. 2021, Findings of the 2021 Conference on Machine Translation",
    homepage="https://github.com/wmt-conference/wmt21-news-systems",
    recipe="The whole test set is scored. Shots are the other direction's test set, reversed.",
    flaws="One reference for each sentence. The set has been public since 2021, so models may have seen it.",
    sizes=Sizes(1000, 0, 1000),
    upstream_rows=(2000, 2000),
    read=read,
    files=FILES,
)
