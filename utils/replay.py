"""Read real models' published outputs as a run would, and print our scores beside the published ones.

The outputs have no licence and are not part of the project. Their folder's PROVENANCE.txt gives the sources.
"""

import argparse
import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.answers.thinking import final_answer
from lm_eval_icelandic.kinds import KINDS
from lm_eval_icelandic.kinds.base import Kind
from lm_eval_icelandic.metrics import score
from lm_eval_icelandic.rows import Row, make_row

OUTPUTS = Path(__file__).resolve().parents[2] / "shared" / "data" / "model_outputs"


class Reading(NamedTuple):
    letter: str | None
    right: bool


# By mode, model and item.
Readings = dict[tuple[str, str, str], Reading]


def published(folder: Path) -> dict[str, float]:
    return json.loads((folder / "published.json").read_bytes())


def read_tumlu(folder: Path) -> Readings:
    records = list(_records(folder / "tumlu_az.jsonl.gz"))
    rows = [make_row(text=it["question"], choices=it["options"], label=it["gold"].lower()) for it in records]
    kind, readings = _kind("tumlu_az_gen", rows), {}
    for record, row in zip(records, rows, strict=True):
        letter = _read(kind, row, record["output"])
        readings[record["mode"], record["model"], record["id"]] = Reading(letter, letter == row["label"])
    return readings


def accuracies(readings: Readings) -> dict[str, tuple[float, float]]:
    """The percentages that are right and unparsed, under the names in published.json."""
    runs = defaultdict(list)
    for (mode, model, _), reading in readings.items():
        runs[f"tumlu_az/{mode}/{model}"].append(reading)
    return {
        name: (
            100 * sum(it.right for it in run) / len(run),
            100 * sum(not it.letter for it in run) / len(run),
        )
        for name, run in runs.items()
    }


def verdicts(folder: Path, readings: Readings) -> Counter[str]:
    """How our readings compare with the model-labelled ones."""
    found: Counter[str] = Counter()
    for record in _records(folder / "tumlu_az_model_labelled.jsonl"):
        if (key := (record["mode"], record["model"], record["id"])) in readings:
            found[_verdict(readings[key].letter, record["meant"].lower().strip("-") or None)] += 1
    return found


def wmt21_chrf(folder: Path) -> dict[str, float]:
    records = list(_records(folder / "wmt21_en_is.jsonl.gz"))
    rows = [make_row(text=record["source"], target=record["gold"]) for record in records]
    kind, counts = _kind("wmt21_en_is", rows), defaultdict(list)
    metric = kind.spec.metrics[0]
    for record, row in zip(records, rows, strict=True):
        for system, output in record["outputs"].items():
            counts[f"wmt21_en_is/{system}"].append(kind.counts(row, _read(kind, row, output))[metric])
    return {name: 100 * score(metric, items) for name, items in counts.items()}


def _records(path: Path) -> Iterator[dict[str, Any]]:
    content = path.read_bytes()
    return map(json.loads, (gzip.decompress(content) if path.suffix == ".gz" else content).splitlines())


def _kind(task: str, rows: list[Row]) -> Kind:
    spec = catalogue.tasks()[task]
    return KINDS[spec.kind](spec, {"train": [], "validation": [], "test": rows})


def _read(kind: Kind, row: Row, output: str) -> Any:
    answer = final_answer(output)
    return None if answer is None else kind.read(row, answer)


def _verdict(read: str | None, meant: str | None) -> str:
    if read == meant:
        return "The same"
    if read and meant:
        return "Another letter"
    return "A letter, though it has none" if read else "Unparsed, though it has a letter"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=OUTPUTS, help="the folder of outputs")
    folder = parser.parse_args().folder
    if not (folder / "published.json").is_file():
        parser.error(f"{folder} has no published.json")
    theirs, readings = published(folder), read_tumlu(folder)
    print("| Model | Mode | Accuracy | Published | Unparsed |\n|---|---|--:|--:|--:|")
    for name, (right, unparsed) in sorted(accuracies(readings).items(), key=lambda run: -theirs[run[0]]):
        _, mode, model = name.split("/")
        print(f"| {model} | `{mode}` | {right:.1f} | {theirs[name]:.1f} | {unparsed:.1f}% |")
    print("\n| Our reading of a model-labelled answer | Answers |\n|---|--:|")
    for verdict, count in verdicts(folder, readings).most_common():
        print(f"| {verdict} | {count} |")
    print("\n| WMT21 system | chrF | Published |\n|---|--:|--:|")
    for name, chrf in sorted(wmt21_chrf(folder).items(), key=lambda system: -system[1]):
        print(f"| {name.partition('/')[2]} | {chrf:.2f} | {theirs[name]:.2f} |")


if __name__ == "__main__":
    main()
