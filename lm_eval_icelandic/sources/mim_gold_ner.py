from pathlib import Path

from lm_eval_icelandic.data import shapes
from lm_eval_icelandic.data.source import Found, Origin, Sizes, Source
from lm_eval_icelandic.data.splits import draw_splits
from lm_eval_icelandic.data.tables import conll_sentences, read_text
from lm_eval_icelandic.data.tally import Tally
from lm_eval_icelandic.data.upstream import ArchivedFile, clarin
from lm_eval_icelandic.rows import Row

ARCHIVE = clarin(
    230,
    "MIM-GOLD-2_0.zip?sequence=15&isAllowed=y",
    "2b763b82baf67d7d97107e538f674411b86252d604348cbed584870956eb184c",
)
# Each genre's file, and its SHA-256.
GENRES = {
    "adjudications": "9ac834bbebda5dea7271e8395728c86338a6725ede625028bcc580348ab657f2",
    "blog": "edde18339b02f1daf4b2eac142220efefa32412b337f7714016633c1b250d01f",
    "books": "20e364dcff5bec3ad040a20c6046d1041e9d11e303bd13f973de1b44445de6f1",
    "emails": "bdcfa8f5c6978a4dae55b156c85ab41c2dd3b34631c5ced9e11d6a0188cec8a4",
    "fbl": "ff62086c33660797b1652eb286b2036550e0e8f814af5ee999ec93e7cee07325",
    "laws": "2ddc7f8d9d761464ccba654e5868d75a53b5472d308888ce7a80a9b44c1c2850",
    "mbl": "ee7edf36ae4487866e30676d7f0e3398af0d10ddf1c3056955b59e5487e77e77",
    "radio_tv_news": "6b0c2c6ebd111bbabb607ab3193113c4f797538795cabbe451b5369883bed774",
    "school_essays": "0f5c30a4181dfe6dbbe32e1df972e08da4cf1c7797c93fab9df0e2bb910fa7cc",
    "scienceweb": "66e0499a2c5ec5d8d25d2d7120f1705d6b6216e0f06f6b4ba585de9e36c82885",
    "webmedia": "94298ad7cfede81f0122eb25b1692bb0361fdaafa9fb96504097b90659e938b5",
    "websites": "348b721f13d4d75b2a78fc73b1415c8a27059cd370058097492188624878f7d5",
    "written-to-be-spoken": "b942597ea30a7a38ce3f891c549ae466728a718d7431c0e2fe27a1da7740f5ad",
}
TAGS = shapes.bio_names(
    {"Person": "PER", "Location": "LOC", "Organization": "ORG", "Miscellaneous": "MISC"}
    | dict.fromkeys(["Date", "Time", "Money", "Percent"])
)


def _row(lines: list[tuple[int, list[str]]]) -> Row:
    # A few lines have a note in a third column.
    return shapes.entities([cells[0] for _, cells in lines], [cells[1] for _, cells in lines], TAGS)


def read(**genres: Path) -> Found:
    tally = Tally()
    rows = [
        row
        for path in genres.values()
        for row in tally.sift(path.name, conll_sentences(read_text(path).split("\n")), _row)
    ]
    return Found(draw_splits(rows, SOURCE.sizes), tally)


SOURCE = Source(
    title="MIM-GOLD-NER 2.0",
    description="Persons, places, organisations and other names in sentences of 13 genres.",
    origin=Origin.NATIVE,
    labelled_by="automatic tagging, checked by people",
    licence="the MIM user licence, which is restricted: read it at https://hdl.handle.net/20.500.12537/230",
    shareable=False,
    citation="Ingólfsdóttir, Guðjónsson and Loftsson 2020, Named Entity Recognition for Icelandic: "
    "Annotated Corpus and Models",
    homepage="https://hdl.handle.net/20.500.12537/230",
    recipe="The genres are pooled and split by seed. Date, Time, Money and Percent become O.",
    flaws="The upstream has no splits and EuroEval's are unpublished, so these items are not EuroEval's.",
    sizes=Sizes(1024, 256, 2048),
    upstream_rows=(58425, 58425),
    read=read,
    files={
        genre: ArchivedFile(ARCHIVE, f"MIM-GOLD-2_0/{genre}.txt", sha256, may_differ=True)
        for genre, sha256 in GENRES.items()
    },
)
