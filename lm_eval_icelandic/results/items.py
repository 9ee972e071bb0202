"""One task's items, packed for the report's item browser, which unpacks a task when it is chosen."""

import base64
import gzip
import json
from typing import Any

from lm_eval_icelandic.metrics.entities import spans
from lm_eval_icelandic.results.breakdowns import Answers
from lm_eval_icelandic.results.runs import TaskResult
from lm_eval_icelandic.results.samples import Sample


def pack(task: TaskResult, answers: Answers, with_text: bool) -> str:
    """Gzipped JSON in base64. Without text, an item keeps only its id, category, labels and marks."""
    # Prompts repeat their shots, so each paragraph is stored once and a prompt is a list of numbers.
    paragraphs: dict[str, int] = {}

    def answer(sample: Sample) -> dict[str, Any]:
        shown: dict[str, Any] = {"status": sample.status, "credit": round(sample.credit, 4)}
        if sample.truncated:
            shown["truncated"] = True
        if "label" in sample.row:
            shown["answer"] = task.labels.get(sample.answer)
        if not with_text:
            return shown
        return {
            "answer": sample.answer,
            **shown,
            "output": sample.output,
            "likelihoods": sample.likelihoods,
            "prompt": [paragraphs.setdefault(part, len(paragraphs)) for part in sample.prompt.split("\n\n")],
        }

    items = [
        {
            **_question(task, samples[0], with_text),
            "disagree": len({_essence(sample) for sample in samples}) > 1,
            "answers": [answer(sample) for sample in samples],
        }
        for samples in zip(*answers.values(), strict=True)
    ]
    content = {"runs": list(answers), "items": items, "paragraphs": list(paragraphs)}
    packed = gzip.compress(json.dumps(content, separators=(",", ":")).encode(), compresslevel=5, mtime=0)
    return base64.b64encode(packed).decode()


def _question(task: TaskResult, sample: Sample, with_text: bool) -> dict[str, Any]:
    row = sample.row
    shown = {"id": sample.id, "category": sample.category, "gold": task.labels.get(row.get("label", ""))}
    if not with_text:
        return shown
    if "tokens" in row:
        return shown | {"tokens": row["tokens"], "entities": spans(row["tags"])}
    return shown | {
        "text": row.get("text"),
        "question": row.get("question"),
        "choices": list(zip(task.labels.values(), row.get("choices", []), strict=False)),
        "gold": shown["gold"] or " | ".join(row.get("answers") or [sample.gold]),
    }


def _essence(sample: Sample) -> str:
    """Equal for answers that agree: the same entities in any order, or any two that are wholly right."""
    if isinstance(sample.answer, list):
        return repr(sorted(sample.answer))
    return "right" if sample.credit == 1 else repr(sample.answer)
