"""What happens around the harness's `evaluate` when a run has any of our tasks."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any

from lm_eval_icelandic.errors import filtered_log
from lm_eval_icelandic.harness import (
    api_failures,
    chat_apis,
    content_filters,
    data_checks,
    local_models,
    model_checks,
    resume,
    summary,
)
from lm_eval_icelandic.harness.backend import Backend, talks_to_server
from lm_eval_icelandic.harness.task import IcelandicTask
from lm_eval_icelandic.overrides import replaced


def evaluate(original: Callable[..., Any], arguments: dict[str, Any]) -> Any:
    tasks = dict(_tasks_in(arguments["task_dict"]))
    ours = [task for task in tasks.values() if isinstance(task, IcelandicTask)]
    if not ours:
        return original(**arguments)
    backend, chat = Backend(arguments["lm"]), bool(arguments.get("apply_chat_template"))
    model_checks.check_back_end(backend, ours, list(tasks), chat)
    model_checks.check_tokenizer(backend)
    if to_scrape := data_checks.prepare_quick(ours, list(tasks)):
        if talks_to_server(type(backend.lm)):
            with _mended(backend, set()):
                model_checks.check_server(backend, chat)
        data_checks.scrape(to_scrape, list(tasks))
    with ExitStack() as stack:
        for task in ours:
            stack.enter_context(task.running_on(backend))
        stack.enter_context(filtered_log("lm_eval.api.group", _is_unexpected))
        # Before the mends, so that it passes an error on only when they have hidden its secrets.
        lm = stack.enter_context(resume.answers_kept(arguments["lm"], backend))
        stack.enter_context(_mended(backend, {task.spec.task for task in ours}))
        results = original(**arguments | {"lm": lm})
    if results:
        summary.complete(results, ours, chat)
    return results


@contextmanager
def _mended(backend: Backend, ours: set[str]) -> Iterator[None]:
    lm = backend.lm
    with ExitStack() as stack:
        if backend.is_hf:
            # Imported here, so that a run on an API does not wait for torch.
            from lm_eval_icelandic.engine.processes import share_out_items

            share_out_items(lm)
            stack.enter_context(_generating_with(lm, local_models.mended, ours))
        if backend.is_chat_api:
            stack.enter_context(chat_apis.mended(lm))
        if backend.is_api:
            stack.enter_context(api_failures.mended(lm))
            stack.enter_context(_generating_with(lm, content_filters.blocked_as_answers, ours))
        yield


def _generating_with(
    lm: Any, mend: Callable[[Any], AbstractContextManager[None]], tasks: set[str]
) -> AbstractContextManager[None]:
    """Mend the model only while it generates for these tasks. A stock task generates as before."""
    stock = lm.generate_until

    def generate_until(requests: list[Any], **options: Any) -> list[str]:
        own = [request for request in requests if request.task_name in tasks]
        others = [request for request in requests if request.task_name not in tasks]
        with mend(lm):
            own_answers = iter(stock(own, **options) if own else [])
        other_answers = iter(stock(others, **options) if others else [])
        return [next(own_answers if request.task_name in tasks else other_answers) for request in requests]

    return replaced(lm, generate_until=generate_until)


def _tasks_in(tree: dict[Any, Any]) -> Iterator[tuple[str, Any]]:
    """The harness takes tasks as its TaskManager loads them, or nested under their groups."""
    for name, value in tree.get("tasks", tree).items():
        yield from _tasks_in(value) if isinstance(value, dict) else [(name, value)]


def _is_unexpected(record: logging.LogRecord) -> bool:
    """The harness would warn that the suite's Icelandic mean leaves out the Azerbaijani tasks."""
    message = record.getMessage()
    return not (message.startswith("Group 'icelandic_suite") and "'score_is," in message)
