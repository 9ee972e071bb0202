"""Prepare the data of a run before the harness spends minutes on loading its model."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lm_eval_icelandic.errors import UserError


class Plan:
    """The tasks that the arguments of `simple_evaluate` ask for."""

    def __init__(self, arguments: dict[str, Any]) -> None:
        from lm_eval.tasks import TaskManager

        self._model, self._metadata = arguments["model"], arguments.get("metadata") or {}
        # Indexing the stock tasks takes seconds, and here only their names are needed.
        self._manager = arguments.get("task_manager") or TaskManager(
            include_defaults=False, metadata=self._metadata
        )
        asked = arguments.get("tasks") or []
        specs = asked if isinstance(asked, list) else [asked]
        self._found = [leaf for spec in specs for leaf in _leaves(spec, self._manager, {})]
        self.has_ours = any(is_ours for _, is_ours in self._found)

    def prepare(self, model_args: dict[str, Any]) -> None:
        """A model that is loaded already is left to `run.evaluate`."""
        from lm_eval_icelandic.harness import data_checks, model_checks

        specs = [spec for spec, is_ours in self._found if is_ours]
        for task in specs:
            self._check_options(task)
        if not isinstance(self._model, str):
            return
        ours = [task for spec in specs for task in self._manager.load([spec])["tasks"].values()]
        names = [task.spec.task for task in ours]
        names += [spec for spec, is_ours in self._found if not is_ours and isinstance(spec, str)]
        to_scrape = data_checks.prepare_quick(ours, names)
        # A server's model needs no loading, and is sent a trial request before the scrape.
        if to_scrape and not model_checks.is_served(self._model):
            model_checks.check_names(self._model, model_args)
            data_checks.scrape(to_scrape, names)

    def _check_options(self, task: Any) -> None:
        """A task that is built already keeps the options that it was built with."""
        options = self._metadata.get("icelandic")
        if hasattr(task, "options") and options and not options.items() <= vars(task.options).items():
            raise UserError(
                f"{task.spec.task} was built with other options than {options}. Give the task by its name, "
                "or give the metadata to the TaskManager that builds it."
            )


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
