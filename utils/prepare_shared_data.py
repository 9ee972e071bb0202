"""Fill a data folder from ../shared/data, for machines that reach no dataset host.

The rows are laid out as each upstream's files and read by the product's own readers, which mark partial
copies. Real text of the same kind stands in where a dataset has next to no rows, and is marked as well.
"""

import argparse
import gzip
import json
import os
import tempfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from unittest import mock

from upstream_layouts import Records, as_blog, as_file, as_squad, file_name, serving

from lm_eval_icelandic import cli
from lm_eval_icelandic.data import folder, scrape
from lm_eval_icelandic.data.dataset import STAND_IN, Dataset
from lm_eval_icelandic.data.source import Sizes, source
from lm_eval_icelandic.data.status import judged
from lm_eval_icelandic.data.tables import conll_sentences, read_table
from lm_eval_icelandic.errors import logger

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
# These are read where they lie.
UNCHANGED = {"mim_gold_ner": "mim_gold_ner_2", "ice_and_fire": "ice_and_fire/rebuilt"}
STAND_INS = {
    "hotter_and_colder": "mbl.is headlines",
    "rrn": "Wikipedia articles and their openings",
    "mmlu_az": "TUMLU questions",
    "ner_az": "WikiANN sentences",
    "scala_is": "the 2022 edition of ScaLA-is",
}


def records(*patterns: str) -> Records:
    paths = [path for pattern in patterns for path in sorted(SHARED.glob(pattern))]
    contents = (
        gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes() for path in paths
    )
    return [json.loads(line) for content in contents for line in content.splitlines() if line.strip()]


def upstream_files() -> dict[str, dict[str, Records | bytes]]:
    """Each dataset's files, under the names that its source gives them."""
    arc, nqii = records("arc_is/train_sample.jsonl"), records("nqii/train_sample.jsonl")
    errors, questions = (
        records("ice_ec/category_train_sample.jsonl"),
        records("icelandic_qa/train_sample.jsonl"),
    )
    mmlu, tumlu = records("mmlu_is/train_sample.jsonl"), records("tumlu_mini_az/test/*.jsonl")
    wikiann = conll_sentences((SHARED / "wikiann/az/dev-az.tsv").read_text("utf-8").split("\n"))
    sentences = [
        {"tokens": [cells[0] for _, cells in lines], "tags": [cells[-1] for _, cells in lines]}
        for lines in wikiann
        if len(lines) > 7
    ]
    wmt = {path.name: path.read_bytes() for path in SHARED.glob("wmt_en_is/*/*")}
    return {
        "scala_is": {
            split: records(f"scala_is/early_2022/{name}.jsonl")
            for split, name in zip(Sizes._fields, ("train", "val", "test"), strict=True)
        },
        "nqii": {split: as_squad(nqii[index::3]) for index, split in enumerate(("train", "dev", "test"))},
        "arc_is": {"train": arc[:16], "validation": arc[16:24], "test": arc[24:]},
        "winogrande_is": {"table": records("winogrande_is/train_sample.jsonl")},
        "rrn": {"table": records("summaries_is_standin/wikipedia_lead_body.jsonl")},
        "mmlu_az": {"table": [row | {"answer": "ABCD".index(row["answer"])} for row in tumlu[::6][:102]]},
        "ner_az": {"table": sentences[:42]},
        "ice_ec": {"train": errors[:50], "test": errors[50:]},
        "ice_linguistic": {"table": (SHARED / "ice_linguistic/ice_benchmark_set.jsonl").read_bytes()},
        "icelandic_qa": {"wikipedia": questions[:100], "ruv": questions[100:]},
        "mmlu_is": {"train": mmlu[::3], "val": mmlu[1::3], "test": mmlu[2::3]},
        "hellaswag_is": {"table": records("hellaswag_is/val_sample.jsonl")},
        "hellaswag_evalscope": {"table": records("hellaswag_en/validation.jsonl.gz")},
        "inflection_is": {"table": records("inflection_is/all_flat_rebuilt.jsonl")},
        "sentence_errors_is": {"table": records("sentences_gec_is/train.jsonl")},
        "tumlu_az": {"dev": records("tumlu_mini_az/dev/*.jsonl"), "test": tumlu},
        **{
            name: {role: wmt[file.path] for role, file in source(name).files.items()}
            for name in ("wmt21_en_is", "wmt21_is_en", "wmt24_en_is")
        },
    }


def prepare(name: str, files: dict[str, Records | bytes], scratch: Path) -> Dataset:
    for role, content in files.items():
        path = scratch / name / file_name(source(name).files[role])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else as_file(path.name, content))
    return folder.fetch(name, scratch / name)


def prepare_hotter_and_colder(scratch: Path) -> Dataset:
    """Serve the headlines as blog comments. This calls the reader, since --from checks the checksum."""
    headlines = read_table(
        SHARED / "sentiment_is_standins/mbl_headlines/icelandic_sentiment_v1.1.csv", "text", "label"
    )
    comments = [(row["text"].replace("\N{SOFT HYPHEN}", ""), row["label"]) for row in headlines]

    class Blog(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(pages[self.path])

        def log_message(self, *_: object) -> None:
            pass

    scrape.PAUSE_SECONDS = 0
    # Splits are drawn on links, so the port, which changes, is put in only as a page is asked for.
    site, download = "http://127.0.0.1", scrape.download_page
    judgements, pages = as_blog(site, comments, per_page=30)
    (scratch / "table.csv").write_bytes(as_file(".csv", judgements))
    with (
        serving(Blog) as address,
        # The pages come from this process, so the offline switches do not apply.
        mock.patch.object(scrape, "require_online"),
        mock.patch.object(scrape, "download_page", lambda s, page: download(s, page.replace(site, address))),
    ):
        record = source("hotter_and_colder")
        return judged(record, record.read(scratch / "table.csv"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    target = parser.parse_args().folder
    if not SHARED.is_dir():
        raise SystemExit(f"{SHARED} does not exist.")
    logger.disabled = True
    with tempfile.TemporaryDirectory() as scratch:
        # Not in the target, where a stop would leave stand-ins that are not yet marked.
        os.environ[folder.VARIABLE] = f"{scratch}/data"
        datasets = {name: prepare(name, files, Path(scratch)) for name, files in upstream_files().items()}
        datasets |= {name: folder.fetch(name, SHARED / path) for name, path in UNCHANGED.items()}
        datasets["hotter_and_colder"] = prepare_hotter_and_colder(Path(scratch))
    for name, text in STAND_INS.items():
        datasets[name] = replace(datasets[name], status=STAND_IN, note=f"stand-in: {text}")
    os.environ[folder.VARIABLE] = str(target)
    target.mkdir(parents=True, exist_ok=True)
    for name, dataset in datasets.items():
        dataset.save(folder.path_of(name))
    cli.main(["data", "status"])


if __name__ == "__main__":
    main()
