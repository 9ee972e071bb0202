"""Prepare the data of a run before the harness spends minutes on loading its model."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any


def check(arguments: dict[str, Any]) -> None:
    """Takes the arguments of `simple_evaluate`. A model that is loaded already is left to `run.evaluate`."""
    if not isinstance(arguments["model"], str):
        return
    from lm_eval.tasks import TaskManager

    # Indexing the stock tasks takes seconds, and here only their names are needed.
    manager = arguments.get("task_manager") or TaskManager(
        include_defaults=False, metadata=arguments.get("metadata")
    )
    asked = arguments.get("tasks") or []
    found = [
        leaf
        for spec in (asked if isinstance(asked, list) else [asked])
        for leaf in _leaves(spec, manager, {})
    ]
    if not any(is_ours for _, is_ours in found):
        return

    from lm_eval_icelandic.harness import data_checks, model_checks

    ours = [task for spec, is_ours in found if is_ours for task in manager.load([spec])["tasks"].values()]
    names = [task.spec.task for task in ours]
    names += [spec for spec, is_ours in found if not is_ours and isinstance(spec, str)]
    to_scrape = data_checks.prepare_quick(ours, names)
    # A server's model needs no loading, and is sent a trial request before the scrape.
    if to_scrape and not model_checks.is_served(arguments["model"]):
        model_checks.check_names(arguments["model"], arguments.get("model_args"))
        data_checks.scrape(to_scrape, names)


def _leaves(spec: Any, manager: Any, overrides: dict[str, Any]) -> Iterator[tuple[Any, bool]]:
    """Each task that a name, path or config stands for, and whether it is ours.

    Loading a stock task would download its data and use up random numbers, so only the index is read.
    """
    entry = manager.task_index.get(spec) if isinstance(spec, str) else None
    config = entry.cfg or {} if entry else _config(spec)
    if entry and entry.kind.name == "TAG":
        members = sorted(entry.tags)
    elif "group" in config and "class" not in config:
        members = config["task"] if isinstance(config.get("task"), list) else []
    else:
        is_ours = "IcelandicTask" in str(config.get("class"))
        # Only within a group does the harness lay keys over a task that it knows by name.
        overridden = is_ours and entry and overrides
        yield {"group": "_", "task": [overrides | {"task": spec}]} if overridden else spec, is_ours
        return
    for member in members:
        name = member.get("group") or member.get("task") if isinstance(member, dict) else None
        if name in manager.task_index:
            own = {key: value for key, value in member.items() if key not in ("group", "task")}
            yield from _leaves(name, manager, overrides | own)
        else:
            yield from _leaves(member, manager, overrides)


def _config(spec: Any) -> dict[str, Any]:
    if isinstance(spec, str) and spec.endswith(".yaml") and Path(spec).is_file():
        from lm_eval.tasks._yaml_loader import load_yaml

        return load_yaml(Path(spec), resolve_func=False)
    return spec if isinstance(spec, dict) else {"class": type(spec)}
