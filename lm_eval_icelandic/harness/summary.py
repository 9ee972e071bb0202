"""Complete the harness's results: shares of trouble, scores by category, marks on groups, and advice."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.data.dataset import FULL
from lm_eval_icelandic.errors import logger
from lm_eval_icelandic.harness import outcomes
from lm_eval_icelandic.harness.task import IcelandicTask
from lm_eval_icelandic.languages import language

_MORE_CONTEXT = "Raise max_length, or the server's context, if the model allows it"
# The share of a task's items from which a trouble is worth advice, and the advice.
_ADVICE = {
    "unfinished_thinking": (
        0.05,
        "were still thinking when their tokens ran out, or were cut off behind a chat API, where that "
        "cannot be told apart. Raise the limit, as in --gen_kwargs max_gen_toks=16384",
    ),
    "empty": (0.05, "got an empty answer or a refusal, or were blocked by a content filter"),
    "truncated": (
        0.2,
        "reached the token limit. Unless the samples show a model that repeats itself, raise max_gen_toks in "
        "--gen_kwargs",
    ),
    "unparsed": (
        0.2,
        "got an answer that could not be read, which counts as wrong. See them with --log_samples",
    ),
    "too_long": (
        0,
        f"did not fit the context, which counts as wrong. {_MORE_CONTEXT}",
    ),
    "shots_lost": (0, f"lost shots to fit the context. {_MORE_CONTEXT}"),
}


def complete(results: dict[str, Any], tasks: Sequence[IcelandicTask], chat: bool) -> None:
    # With --predict_only nothing has been judged.
    judged = [task for task in tasks if task.outcomes]
    shares = {task.spec.task: _complete_task(results, task) for task in judged}
    for group in results.get("groups", {}):
        _complete_group(results, group, {task.spec.task: task for task in judged})
    for trouble, (least, advice) in _ADVICE.items():
        if troubled := [
            f"{name} {share[trouble]:.0%}" for name, share in shares.items() if share[trouble] > least
        ]:
            if trouble == "unparsed" and not chat:
                advice += ". An instruct model needs --apply_chat_template"
            logger.warning("Some items (%s) %s.", ", ".join(troubled), advice)


def _complete_task(results: dict[str, Any], task: IcelandicTask) -> dict[str, float]:
    name = task.spec.task
    row = results["results"][name]
    # Drop the keys that only carried outcomes and standard errors through the harness.
    for key in [key for key in row if key.startswith("outcome") or "_stderr_stderr," in key]:
        del row[key]
    for sample in results.get("samples", {}).get(name, []):
        for key in [key for key in sample if key.endswith("_stderr")]:
            del sample[key]
        sample["metrics"] = list(task.higher_is_better())

    if task.spec.by_category:
        for key, (score, error) in outcomes.category_scores(task.outcomes, task.spec.by_category).items():
            row |= {f"{key},none": score, f"{key}_stderr,none": outcomes.shown(error)}
            results["higher_is_better"][name][key] = True
    counts = outcomes.troubles(task.outcomes, task.config.num_fewshot or 0)
    shares = {trouble: count / len(task.outcomes) for trouble, count in counts.items()}
    for trouble, share in shares.items():
        if share or (trouble == "unparsed" and task.spec.generates):
            row[f"{trouble},none"] = share
            results["higher_is_better"][name][trouble] = False
    return shares


def _complete_group(results: dict[str, Any], group: str, tasks: dict[str, IcelandicTask]) -> None:
    members = catalogue.leaves(group, results["group_subtasks"])
    marks = sorted({tasks[name].data.status for name in members if name in tasks} - {FULL})
    # A user's YAML can replace one of our tasks, and the harness would then average over the others.
    incomplete = group in catalogue.groups() and not set(members) <= set(tasks)
    for row in (results["results"][group], results["groups"][group]):
        row["alias"] += f" [{', '.join(marks)}]" if marks else ""
        row["alias"] += "" if incomplete else _mean_of(row, members, tasks)
        for key in [key for key in row if incomplete and key.startswith("score_")]:
            del row[key]


def _mean_of(row: dict[str, Any], members: list[str], tasks: dict[str, IcelandicTask]) -> str:
    """Say so where a group's mean leaves some of its tasks out, as the suite's does the Azerbaijani ones."""
    specs = [tasks[name].spec for name in members if name in tasks]
    averaged = Counter(spec.language for spec in specs if f"{spec.score_key},none" in row)
    if not averaged or averaged.total() == len(members):
        return ""
    counts = ", of ".join(f"{count} {language(code).name}" for code, count in averaged.items())
    return f" (mean of {counts} tasks)"
