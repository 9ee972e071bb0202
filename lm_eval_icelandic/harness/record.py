"""What a task writes about itself into the results, under configs[task].metadata.icelandic.

docs/scoring.md describes the fields. Stored results must stay readable, so removing or changing one
raises FORMAT.
"""

from typing import TYPE_CHECKING, Any

from lm_eval_icelandic.data.source import source
from lm_eval_icelandic.harness import outcomes
from lm_eval_icelandic.rows import Row, fingerprint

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
        "shots": shots,
        "mode": mode,
        "system": fingerprint(system, 8) if system else "none",
        "generation": fingerprint(repr(sorted(overrides.items())), 8) if overrides else "default",
        **({"limit": task.settings["max_gen_toks"]} if task.spec.generates else {}),
    }
    return "|".join(f"{name}:{value}" for name, value in fields.items())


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
