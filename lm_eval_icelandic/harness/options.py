"""What a run can set: our options under the `icelandic` key of --metadata, and a few stock keys."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from lm_eval_icelandic.errors import UserError, warn_once

DRAW_EXAMPLE = """--metadata '{"icelandic": {"draw": 1}}'"""
_STOCK_KEYS_FOLLOWED = {"task", "task_alias", "output_type", "num_fewshot", "generation_kwargs", "metadata"}
_CHOICES = {"data": ("full", "sample"), "prompts": ("scandeval", "euroeval"), "split": ("test", "validation")}


@dataclass(frozen=True)
class Options:
    data: str = "full"
    prompts: str = "scandeval"
    split: str = "test"
    draw: int = 0

    @classmethod
    def from_metadata(cls, metadata: dict[str, Any]) -> "Options":
        given = metadata.get("icelandic", {})
        if not isinstance(given, dict):
            raise UserError(f"Give the options as an object, as in {DRAW_EXAMPLE}.")
        # Not an error, since it may be meant for another task.
        for name in (cls.__dataclass_fields__.keys() & metadata.keys()) - given.keys():
            warn_once(f"The option {name!r} is ignored unless it is placed as in {DRAW_EXAMPLE}.")
        for name, value in given.items():
            if name == "draw":
                if type(value) is not int or value < 0:
                    raise UserError(f"The option 'draw' must be a whole number from 0 up, not {value!r}.")
            elif name not in _CHOICES:
                raise UserError(f"Unknown option {name!r}. The options are {', '.join(_CHOICES)} and draw.")
            elif value not in _CHOICES[name]:
                raise UserError(f"The option {name!r} must be {' or '.join(_CHOICES[name])}, not {value!r}.")
        return cls(**given)


def refuse_stock_keys(config: dict[str, Any], stock_keys: Iterable[str]) -> None:
    """A YAML or a group that sets `doc_to_text`, say, would get the usual task and think it changed."""
    if keys := sorted((config.keys() & stock_keys) - _STOCK_KEYS_FOLLOWED):
        raise UserError(
            f"{config['task']} does not follow {', '.join(keys)}. Remove that, and see docs/extending.md "
            "for the keys that it has."
        )
