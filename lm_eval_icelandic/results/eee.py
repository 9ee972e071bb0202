"""Records for Every Eval Ever, laid out as its datastore wants them."""

import hashlib
import json
import re
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.files import write_atomically
from lm_eval_icelandic.metrics.standard_error import lowest
from lm_eval_icelandic.results import scoring
from lm_eval_icelandic.results.entrants import Entrant
from lm_eval_icelandic.results.publishing import SUITE, Published, published
from lm_eval_icelandic.results.runs import TaskResult
from lm_eval_icelandic.results.samples import Sample, read_samples
from lm_eval_icelandic.rows import fingerprint, main_text

SCHEMA = "0.3.0"
WITHHELD = "[withheld: the dataset's licence does not allow passing its text on]"
# The datastore's own names. Our other metrics get the suite's name in front.
_METRIC_IDS = {"acc": "accuracy", "exact_match": "exact-match", "f1": "f1", "rouge_l": "rouge-l"}
_LOCAL_BACK_ENDS = {"hf", "hf-auto", "huggingface", "hf-fast", "vllm", "sglang", "gguf", "ggml"}
# The names under which back ends take the limit on new tokens.
_LIMITS = ("max_completion_tokens", "max_tokens", "max_new_tokens", "max_gen_toks")
# Its two parts become folder names.
_MODEL_ID = re.compile(r"[A-Za-z0-9](?:[\w.-]*\w)?/[A-Za-z0-9](?:[\w.-]*\w)?", re.ASCII)


@dataclass(frozen=True)
class Submitter:
    """What the records need and a results file cannot say."""

    model_id: str | None
    organization: str
    relationship: str
    weights: str


def write(entrant: Entrant, submitter: Submitter, folder: Path) -> list[Path]:
    model_id = submitter.model_id or entrant.model.name
    if not _MODEL_ID.fullmatch(model_id):
        raise UserError(
            f"Every Eval Ever files a model under DEVELOPER/MODEL, which {model_id!r} is not. "
            "Give it, as in --model-id openai-community/gpt2."
        )
    results = published(entrant)
    record = _record(entrant, submitter, model_id, results)
    # Named for the run and its tasks, so that exporting again replaces the files and adds no duplicate.
    run = [[run.date for run in entrant.runs], [result.details for result in results], model_id]
    stem = f"data/{SUITE}/{model_id}/{uuid.UUID(fingerprint(run, 32), version=4)}"
    files = {}
    if lines := [json.dumps(item) + "\n" for item in _items(entrant, record)]:
        text = files[folder / f"{stem}_samples.jsonl"] = "".join(lines)
        record["detailed_evaluation_results"] = {
            "format": "jsonl",
            "file_path": f"{stem}_samples.jsonl",
            "hash_algorithm": "sha256",
            "checksum": hashlib.sha256(text.encode()).hexdigest(),
            "total_rows": len(lines),
        }
    files[folder / f"{stem}.json"] = json.dumps(record, indent=2, ensure_ascii=False) + "\n"
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, text)
    return list(files)


def _record(
    entrant: Entrant, submitter: Submitter, model_id: str, results: list[Published]
) -> dict[str, Any]:
    now, run, back_end = str(int(time.time())), entrant.runs[0], entrant.model.back_end
    local = back_end in _LOCAL_BACK_ENDS
    versions = {"revision": entrant.model.revision, **entrant.version.facts}
    return {
        "schema_version": SCHEMA,
        "evaluation_id": f"{SUITE}/{model_id}/{now}",
        **({"evaluation_timestamp": str(run.date)} if run.date else {}),
        "retrieved_timestamp": now,
        "source_metadata": {
            "source_name": SUITE,
            "source_type": "evaluation_run",
            "source_organization_name": submitter.organization,
            "evaluator_relationship": submitter.relationship,
        },
        "eval_library": {"name": "lm_eval", "version": run.harness_version},
        "model_info": {
            "name": model_id,
            "id": model_id,
            "developer": model_id.partition("/")[0],
            **({"inference_engine": {"name": back_end}} if local else {}),
            "additional_details": {
                "deployment_type": "self_deployed" if local else "unknown",
                "model_availability": submitter.weights,
                **{key: value for key, value in versions.items() if value},
            },
        },
        "evaluation_results": [
            _result(result, metric, result.row.cells[entrant].draws)
            for result in results
            for metric in result.scores
        ],
    }


def _result(result: Published, metric: str, draws: scoring.Draws) -> dict[str, Any]:
    row, score = result.row, result.scores[metric]
    data: dict[str, Any] = {"dataset_name": row.name, "source_type": "other"}
    if not row.parts and (source := row.task.source).homepage:
        data |= {"source_type": "url", "url": [source.homepage]}
        data["additional_details"] = {"title": source.title, "licence": source.licence}
    uncertainty = {
        "standard_error": {"value": score.noise and score.noise.error, "method": "bootstrap"},
        "confidence_interval": {"lower": score.low, "upper": score.high, "confidence_level": 0.95},
        "num_samples": row.items,
    }
    return {
        "evaluation_result_id": f"{row.name}/{metric}",
        "evaluation_name": row.name,
        "source_data": data,
        "metric_config": {
            "metric_id": _METRIC_IDS.get(metric, f"{SUITE}.{metric}"),
            "metric_name": metric,
            "lower_is_better": False,
            "score_type": "continuous",
            "min_score": min(map(lowest, [metric, *(part.metric for part in row.parts)])),
            "max_score": 1.0,
        },
        "score_details": {"score": score.value, **({"uncertainty": uncertainty} if score.noise else {})},
        "generation_config": {
            **({"generation_args": sent} if (sent := _generation_args(draws)) else {}),
            # With the headline only, so that a sum over the record counts each request once.
            "additional_details": result.details | (_usage(draws) if metric == row.metric else {}),
        },
    }


def _generation_args(draws: scoring.Draws) -> dict[str, float]:
    """What every draw sent. A setting that the provider refused is missing, and stays so."""
    sent = dict(set.intersection(*(set(draw.generation.items()) for draw in draws))) if draws else {}
    limit = next((sent[key] for key in _LIMITS if sent.get(key, 0) >= 1), None)
    arguments = {key: sent[key] for key in ("temperature", "top_p", "top_k") if key in sent}
    return arguments | ({"max_tokens": int(limit)} if limit else {})


def _usage(draws: scoring.Draws) -> dict[str, str]:
    """The schema counts tokens for each item only, and an API's are known for the whole task."""
    if not draws or not all(draw.usage for draw in draws):
        return {}
    return {key: str(sum(draw.usage[key] for draw in draws)) for key in draws[0].usage}


def _items(entrant: Entrant, record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    run = {
        "schema_version": SCHEMA,
        "evaluation_id": record["evaluation_id"],
        "model_id": record["model_info"]["id"],
    }
    for draws in filter(scoring.has_samples, entrant.tasks.values()):
        for task in draws:
            for name, sample in read_samples(task).items():
                yield run | {"sample_id": name} | _item(task, sample)


def _item(task: TaskResult, sample: Sample) -> dict[str, Any]:
    texts = _texts(task, sample) if task.source.shareable else None
    question, output, answer = texts or ({"raw": WITHHELD, "reference": []}, WITHHELD, WITHHELD)
    facts = {"draw": task.draw, "status": sample.status, "group": sample.group, "category": sample.category}
    facts["truncated"] = str(sample.truncated).lower() if "truncated" in task.troubles else None
    return {
        "evaluation_name": task.name,
        "evaluation_result_id": f"{task.name}/{task.headline}",
        "interaction_type": "single_turn",
        "input": question,
        "output": {"raw": [output]},
        "answer_attribution": [
            {
                "turn_idx": 0,
                "source": "output.raw",
                "extracted_value": answer,
                "extraction_method": "log_likelihood" if sample.likelihoods else "custom",
                "is_terminal": True,
            }
        ],
        "evaluation": {"score": sample.credit, "is_correct": sample.credit == 1},
        "metadata": {key: str(value) for key, value in facts.items() if value is not None},
    }


def _texts(task: TaskResult, sample: Sample) -> tuple[dict[str, Any], str, str]:
    row, answer = sample.row, sample.answer
    answer = answer or "" if isinstance(answer, str | None) else json.dumps(answer, ensure_ascii=False)
    question = {
        "raw": "\n".join([main_text(row), *([row["question"]] if "question" in row else [])]),
        # A system instruction is the user's own text, and can hold a secret.
        "formatted": sample.prompt or None if task.signature["system"] == "none" else None,
        "reference": row.get("answers") or [row.get("label", sample.gold)],
        "choices": row.get("choices"),
    }
    return question, answer if sample.output is None else sample.output, answer
