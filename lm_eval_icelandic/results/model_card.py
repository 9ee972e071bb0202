"""Merge scores into the `model-index` of a model card, and leave the rest of the card as it is."""

import re
from pathlib import Path
from typing import Any

import yaml
from huggingface_hub.repocard_data import EvalResult, eval_results_to_model_index

from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.files import check_size, write_atomically
from lm_eval_icelandic.results.entrants import Entrant
from lm_eval_icelandic.results.publishing import SUITE, Published, published

MOST_MEGABYTES = 5
_FRONT_MATTER = re.compile(r"\s*---\r?\n(.*?)^---[ \t]*(?:\r?\n|\Z)", re.DOTALL | re.MULTILINE)
# The key's line, and all that is indented or listed under it.
_INDEX_BLOCK = re.compile(r"^model-index:.*\n(?:(?:(?:#.*|\r)?\n)*[ \t-].*\n)*", re.MULTILINE)


def write(entrant: Entrant, model_id: str | None, path: Path) -> list[Path]:
    path = path / "README.md" if path.is_dir() else path
    card = _read(path)
    newline = "\r\n" if "\r\n" in card else "\n"
    if not (front := _FRONT_MATTER.match(card)):
        card = f"---{newline}---{newline}{card}"
        front = _FRONT_MATTER.match(card)
    assert front
    name = model_id.rpartition("/")[2] if model_id else entrant.model.short_name
    ours = eval_results_to_model_index(
        name, [one for result in published(entrant) for one in _scores(result, entrant.version.facts)]
    )
    try:
        metadata = yaml.safe_load(front[1]) or {}
        metadata["model-index"] = _merged(metadata.get("model-index") or [], ours[0])
    except (yaml.YAMLError, AttributeError, TypeError, KeyError, ValueError):
        raise UserError(
            f"The metadata at the top of {path} is not that of a model card. Mend it, or name another file."
        ) from None
    text = card[: front.start(1)] + _rewritten(front[1], metadata, newline) + card[front.end(1) :]
    write_atomically(path, text)
    return [path]


def _read(path: Path) -> str:
    if path.suffix.lower() != ".md":
        raise UserError(
            f"A model card is a Markdown file, which {path} is not. Name one, as in -o README.md."
        )
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        return ""
    check_size(path, MOST_MEGABYTES, "a model card")
    try:
        return path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as that, or name another file.") from None


def _scores(result: Published, version: dict[str, str]) -> list[EvalResult]:
    row = result.row
    on_hub = not row.parts and re.fullmatch(r"https://huggingface.co/datasets/(.+)", row.task.source.homepage)
    return [
        EvalResult(
            task_type="text-generation",
            dataset_type=on_hub[1] if on_hub else row.name,
            dataset_name=row.name if row.parts else f"{row.task.source.title} ({row.name})",
            dataset_config=row.name,
            dataset_split="test",
            dataset_args={"suite": SUITE, **result.details, **version},
            metric_type=metric,
            metric_value=round(score.value, 4),
        )
        for metric, score in result.scores.items()
    ]


def _merged(index: list[dict[str, Any]], ours: dict[str, Any]) -> list[dict[str, Any]]:
    """Our new scores replace our old ones of the same tasks, and any old mean over those."""
    if not index:
        return [ours]
    names = {result["dataset"]["config"] for result in ours["results"]}

    def outdated(result: dict[str, Any]) -> bool:
        dataset = result.get("dataset") or {}
        details = dataset.get("args")
        if not isinstance(details, dict) or details.get("suite") != SUITE:
            return False
        return bool(names & {dataset.get("config"), *details.get("mean_of", "").split(",")})

    model = next((entry for entry in index if entry.get("name") == ours["name"]), index[0])
    model["results"] = [old for old in model.get("results") or [] if not outdated(old)] + ours["results"]
    return index


def _rewritten(old: str, metadata: dict[str, Any], newline: str) -> str:
    """Only the model-index block is written anew, so that comments and layout elsewhere survive."""

    def dump(value: dict[str, Any]) -> str:
        return yaml.safe_dump(value, sort_keys=False, allow_unicode=True, line_break=newline)

    block = dump({"model-index": metadata["model-index"]})
    spliced, found = _INDEX_BLOCK.subn(lambda _: block, old)
    spliced += "" if found else block
    try:
        if yaml.safe_load(spliced) == metadata:
            return spliced
    except yaml.YAMLError:
        pass
    # Metadata in braces, say, or with anchors, cannot be spliced.
    return dump(metadata)
