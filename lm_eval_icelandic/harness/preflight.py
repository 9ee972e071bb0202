"""Offline, refuse a run for missing data before the harness spends minutes on loading its model."""

from typing import Any

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.data import folder


def check(arguments: dict[str, Any]) -> None:
    """Takes the arguments of `simple_evaluate`. Online it waits, so that a wrong model costs no download."""
    if not isinstance(arguments["model"], str) or not folder.offline_switch():
        return
    names = [name for name in arguments.get("tasks") or [] if isinstance(name, str)]
    specs = catalogue.tasks()
    asked = [name for name in names if name in specs or name in catalogue.groups()]
    if all(folder.is_ready(specs[task].source) for name in asked for task in catalogue.members(name)):
        return

    from lm_eval.tasks import TaskManager

    from lm_eval_icelandic.harness.checks import check_data
    from lm_eval_icelandic.harness.task import IcelandicTask

    manager = arguments.get("task_manager") or TaskManager(
        include_defaults=False, metadata=arguments.get("metadata")
    )
    tasks = manager.load(asked)["tasks"]
    ours = [task for task in tasks.values() if isinstance(task, IcelandicTask)]
    check_data(ours, [*tasks, *(name for name in names if name not in asked)])
