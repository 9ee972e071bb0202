"""A task's files. They name no other folder, so they can be moved to another machine."""

import re
from pathlib import Path
from typing import Any

import yaml

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.data.dataset import Dataset
from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.files import write_atomically
from lm_eval_icelandic.rows import Splits

_HEADING = "# Written by `lm-eval-icelandic new`.\n"


def check_name(name: str, folder: Path, force: bool) -> None:
    if not re.fullmatch(r"\w[\w-]{0,63}", name):
        raise UserError(f"A task's name is up to 64 letters, digits, _ and -, as in my_quiz, not {name!r}.")
    if name.lower().endswith("_gen"):
        raise UserError("A name that ends in _gen is kept for a task's twin. Choose another.")
    if name.lower() in catalogue.tasks() | catalogue.groups():
        raise UserError(f"{name} is one of this package's tasks or groups. Choose another name.")
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. --out takes a folder.")
    paths = (folder / f"{name}{ending}" for ending in (".yaml", "_gen.yaml", ".data.json"))
    if not force and (there := [str(path) for path in paths if path.exists()]):
        raise UserError(
            f"{there[0]} exists. Choose another name or folder, or replace the task with --force."
        )


def write_task(config: dict[str, Any], splits: Splits, folder: Path) -> list[str]:
    """Returns the names of the task and any twin. The data goes first, so that no YAML is ever without it."""
    name = config["task"]
    folder.mkdir(parents=True, exist_ok=True)
    Dataset(splits).save(folder / config["data_file"])
    plain = {key: value for key, value in config.items() if key != "class"}
    write_atomically(folder / f"{name}.yaml", f"{_HEADING}class: !function {config['class']}\n{_yaml(plain)}")
    twin = folder / f"{name}_gen.yaml"
    if config["output_type"] == "generate_until":
        # The task that this one replaces may have had a twin.
        twin.unlink(missing_ok=True)
        return [name]
    keys = {"include": f"{name}.yaml", "task": twin.stem, "output_type": "generate_until"}
    write_atomically(twin, _HEADING + _yaml(keys))
    return [name, twin.stem]


def _yaml(keys: dict[str, Any]) -> str:
    return yaml.safe_dump(keys, sort_keys=False, allow_unicode=True)
