"""What a task writes about itself into the results, under configs[task].metadata.icelandic.

docs/scoring.md describes the fields. Stored results must stay readable, so removing or changing one
raises FORMAT.
"""

from typing import TYPE_CHECKING, Any

from lm_eval_icelandic.data.source import source
from lm_eval_icelandic.harness import outcomes
from lm_eval_icelandic.languages import Prompt
from lm_eval_icelandic.responses import Response
from lm_eval_icelandic.rows import Row, fingerprint
from lm_eval_icelandic.safe_text import SECRET_KEY

if TYPE_CHECKING:
    from lm_eval_icelandic.harness.task import IcelandicTask

FORMAT = 1


def signature(task: "IcelandicTask", scored: list[Row], mode: str, system: str | None) -> str:
    """Runs with equal signatures were asked the same. Free text is hashed, in case it holds a secret."""
    shots, overrides = task.config.num_fewshot or 0, task.config.generation_kwargs
    fields = {
        "version": task.spec.version,
        "data": task.data.status,
        "split": task.options.split,
        "items": fingerprint(sorted(row["id"] for row in scored), 8),
        "train": fingerprint([row["id"] for row in task.training_docs()], 8) if shots else "none",
        "prompts": task.kind.prompt.prompt_set,
        "task": fingerprint([task.spec.kind, _wording(task.kind.prompt), list(task.kind.words.items())], 8),
        "shots": shots,
        "mode": mode,
        "template": _of_settings(task.backend.template_settings() if task.backend and mode != "base" else {}),
        "system": fingerprint(system, 8) if system else "none",
        "generation": _of_settings(overrides or {}),
        **({"limit": task.limit_name} if task.spec.generates else {}),
    }
    return "|".join(f"{name}:{value}" for name, value in fields.items())


def _wording(prompt: Prompt) -> dict[str, Any]:
    """Only what the language's table sets, so that a new field with a default changes no signature."""
    usual = Prompt("", "", "")
    return {name: value for name, value in vars(prompt).items() if value != getattr(usual, name)}


def _of_settings(settings: dict[str, Any]) -> str:
    """A key among them says nothing of what was asked."""
    public = sorted((name, value) for name, value in settings.items() if not SECRET_KEY.search(name))
    return fingerprint(repr(public), 8) if public else "default"


def generation_kwargs(task: "IcelandicTask") -> dict[str, Any]:
    """The settings in force, less a temperature that the API refused."""
    refused = any(response.sent and "temperature" not in response.sent for response in task.responses)
    return {name: value for name, value in task.settings.items() if name != "temperature" or not refused}


def _served(responses: list[Response]) -> dict[str, Any]:
    """Answers from the cache count too, so a resumed run has the figures of a whole one."""
    counted = [response for response in responses if response.prompt_tokens is not None]
    usage = {
        "requests": len(counted),
        "prompt_tokens": sum(response.prompt_tokens or 0 for response in counted),
        "completion_tokens": sum(response.completion_tokens or 0 for response in counted),
    }
    return {
        "usage": usage if counted else None,
        "served_models": sorted({response.served_model for response in responses} - {""}),
        "sent": next((response.sent for response in responses if response.sent), None),
    }


def describe(task: "IcelandicTask", signed: str, scored: list[Row]) -> dict[str, Any]:
    baseline, baseline_method = task.kind.baseline(scored)
    return {
        "format": FORMAT,
        "signature": signed,
        "draw": task.options.draw,
        "items": len(scored),
        "items_in_split": len(task.test_docs()),
        "gone": task.data.gone,
        "unusable_rows": task.data.unusable,
        "filtered_rows": task.data.filtered,
        "data_note": task.data.note,
        "context": task.backend and task.backend.context,
        "model_fingerprint": fingerprint(weights)
        if (weights := task.backend and task.backend.weights)
        else None,
        **_served(task.responses),
        **outcomes.troubles(task.outcomes, task.config.num_fewshot or 0),
        "language": task.spec.language,
        "kind": task.spec.kind,
        "metrics": task.spec.metrics,
        "labels": task.kind.words,
        "baseline": baseline,
        "baseline_method": baseline_method,
        "source": _source(task),
    }


def _source(task: "IcelandicTask") -> dict[str, Any]:
    if task.spec.data_file:
        # Nothing is known of the licence of a user's own file.
        return {
            "title": task.spec.task,
            "homepage": "",
            "licence": "unknown",
            "origin": "unknown",
            "shareable": False,
        }
    record = source(task.spec.source)
    return {
        "title": record.title,
        "homepage": record.homepage,
        "licence": record.licence,
        "origin": record.origin.value,
        "shareable": record.shareable or task.options.data == "sample",
    }
