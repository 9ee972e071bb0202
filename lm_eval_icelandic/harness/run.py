"""What happens around the harness's `evaluate` when a run has any of our tasks."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any

from lm_eval.api.model import CachingLM

from lm_eval_icelandic.errors import filtered_log
from lm_eval_icelandic.harness import cache, data_checks, model_checks, session, summary
from lm_eval_icelandic.harness.backends import backend_of
from lm_eval_icelandic.harness.backends.base import NoLikelihoodsError
from lm_eval_icelandic.harness.runner import Runner
from lm_eval_icelandic.harness.secrets import Secrets
from lm_eval_icelandic.harness.task import IcelandicTask


def evaluate(original: Callable[..., Any], arguments: dict[str, Any]) -> Any:
    tasks = dict(_tasks_in(arguments["task_dict"]))
    ours = [task for task in tasks.values() if isinstance(task, IcelandicTask)]
    if not ours:
        return original(**arguments)
    lm, names, chat = arguments["lm"], list(tasks), bool(arguments.get("apply_chat_template"))
    with session.joined() as current, ExitStack() as stack:
        backend = backend_of(lm, current.model_args)
        current.stack.enter_context(Secrets(backend.connection()).hidden())
        stack.enter_context(backend.running())
        if backend.is_served and not isinstance(lm, CachingLM):
            lm = current.stack.enter_context(cache.temporary(lm))
        answers = cache.Cache(lm, backend) if isinstance(lm, CachingLM) else None
        model_checks.check_back_end(backend, ours, names, chat)
        model_checks.check_tokenizer(backend)
        if chat:
            model_checks.check_template(backend)
        if to_scrape := data_checks.prepare_quick(ours, names):
            if backend.is_served:
                model_checks.check_server(backend, chat)
            data_checks.scrape(to_scrape, names)
        for task in ours:
            stack.enter_context(task.running_on(backend))
        stack.enter_context(filtered_log("lm_eval.api.group", _is_unexpected))
        try:
            results = original(**arguments | {"lm": Runner(lm, backend, answers, ours)})
        except NoLikelihoodsError:
            if all(task.spec.generates for task in ours):
                raise
            raise model_checks.without_likelihoods(backend, ours, names, chat) from None
        if results:
            summary.complete(results, ours, chat)
        return results


def _tasks_in(tree: dict[Any, Any]) -> Iterator[tuple[str, Any]]:
    """The harness takes tasks as its TaskManager loads them, or nested under their groups."""
    for name, value in tree.get("tasks", tree).items():
        yield from _tasks_in(value) if isinstance(value, dict) else [(name, value)]


def _is_unexpected(record: logging.LogRecord) -> bool:
    """The harness would warn that the suite's Icelandic mean leaves out the Azerbaijani tasks."""
    message = record.getMessage()
    return not (message.startswith("Group 'icelandic_suite") and "'score_is," in message)
