"""The task YAMLs as typed records. Reading them here does not import the harness, which is slow."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

_PACKAGE = Path(__file__).parent
# A wheel holds the folder inside the package; a checkout has it beside the package.
TASK_YAMLS = (_PACKAGE if (_PACKAGE / "task_yamls").is_dir() else _PACKAGE.parent) / "task_yamls"


def are_nested(labels: Iterable[str]) -> bool:
    """Whether one label begins with another, as "10" does with "1"."""
    return any(longer.startswith(label) for label, longer in pairwise(sorted(set(labels))))


@dataclass(frozen=True)
class TaskSpec:
    """What a task YAML says. docs/extending.md describes each key."""

    task: str
    kind: str
    prompt: str
    language: str
    metrics: list[str]
    output_type: str
    max_gen_toks: int
    sample: str
    yaml_version: int
    num_fewshot: int | None = None
    source: str = ""
    source_args: dict[str, Any] = field(default_factory=dict)
    data_file: str = ""
    labels: list[str] = field(default_factory=list)
    by_category: str = ""

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "TaskSpec":
        if config["output_type"] == "generate_until":
            config = config | config.get("when_generated", {})
        known = {key: value for key, value in config.items() if key in cls.__dataclass_fields__}
        return cls(**known, yaml_version=config["metadata"].get("version", 1))

    @property
    def generates(self) -> bool:
        return self.output_type == "generate_until"

    @cached_property
    def has_nested_labels(self) -> bool:
        return are_nested(self.labels)

    @property
    def version(self) -> int:
        """The YAML's, raised here for changes that move a whole sort of task, users' own included."""
        return self.yaml_version + 1 + (self.generates or self.has_nested_labels)

    @property
    def score_key(self) -> str:
        """The headline's second name. Groups average on it, so no mean can mix languages."""
        return f"score_{self.language}"


class _Loader(yaml.CSafeLoader):
    pass


_Loader.add_constructor("!function", lambda loader, node: node.value)


@cache
def read_config(path: Path) -> dict[str, Any]:
    """A YAML file laid over the one that it includes. `!function` values stay strings."""
    config = yaml.load(path.read_bytes(), _Loader)
    included = config.pop("include", None)
    return (read_config((path.parent / included).resolve()) if included else {}) | config


@cache
def _configs() -> list[dict[str, Any]]:
    return [read_config(path) for path in sorted(TASK_YAMLS.rglob("*.yaml"), key=lambda path: path.stem)]


def tasks() -> dict[str, TaskSpec]:
    return {config["task"]: TaskSpec.from_config(config) for config in _configs() if "group" not in config}


def groups() -> dict[str, list[str]]:
    """Each group's direct members, which are tasks or groups."""
    return {config["group"]: config["task"] for config in _configs() if "group" in config}


def members(name: str) -> list[str]:
    """The tasks that a group or task name stands for."""
    return leaves(name, groups())


def shortest(names: Iterable[str]) -> str:
    """A --tasks value for these tasks, in which our groups stand for their members."""
    left, chosen = list(names), []
    for group in sorted(groups(), key=lambda group: -len(members(group))):
        if (own := set(members(group))) <= set(left):
            chosen.append(group)
            left = [name for name in left if name not in own]
    return ",".join([*chosen, *left])


def leaves(name: str, children: dict[str, list[str]]) -> list[str]:
    """The tasks under a name, given each group's direct members."""
    return [leaf for child in children.get(name, []) for leaf in leaves(child, children)] or [name]
