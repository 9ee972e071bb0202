"""Refuse a task's YAML at once if a key in it would be ignored, or would fail after the model's work."""

import inspect
import pkgutil
from collections.abc import Callable, Collection, Iterable
from difflib import get_close_matches
from string import Formatter
from typing import Any

from lm_eval_icelandic import sources
from lm_eval_icelandic.catalogue import TaskSpec
from lm_eval_icelandic.data.source import source
from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.harness.options import refuse_stock_keys
from lm_eval_icelandic.kinds import KINDS, Choice, Classification, Entities, Kind
from lm_eval_icelandic.languages import CODES, DEFAULT_PROMPTS, Prompt, language

# What a value must be, in words and as a test.
Rule = tuple[str, Callable[[Any], bool]]


def _are_names(value: Any) -> bool:
    texts = isinstance(value, list) and all(isinstance(name, str) and name for name in value)
    return texts and len(set(value)) == len(value)


_TEXT: Rule = ("a text", lambda value: isinstance(value, str))
_TEXT_OR_NULL: Rule = ("a text", lambda value: value is None or isinstance(value, str))
_MAPPING: Rule = ("a mapping, as in {key: value}", lambda value: isinstance(value, dict))
# The keys that `when_generated` may change.
_SETTINGS: dict[str, Rule] = {
    **dict.fromkeys(("kind", "prompt", "language", "sample", "source", "data_file"), _TEXT),
    "metrics": ("a list of one or more different names", lambda value: _are_names(value) and bool(value)),
    "labels": ("a list of different texts, with any number, yes or no in quotes", _are_names),
    "num_fewshot": ("a whole number from 0 up", lambda n: n is None or (type(n) is int and n >= 0)),
    "max_gen_toks": ("a whole number from 1 up", lambda n: type(n) is int and n >= 1),
    "by_category": _TEXT_OR_NULL,
    "source_args": _MAPPING,
}
_KEYS: dict[str, Rule] = {
    **_SETTINGS,
    **dict.fromkeys(("task", "output_type"), _TEXT),
    "task_alias": _TEXT_OR_NULL,
    **dict.fromkeys(("when_generated", "generation_kwargs", "metadata"), _MAPPING),
}
_REQUIRED = ("task", "kind", "prompt", "language", "metrics", "output_type", "max_gen_toks", "sample")
# The harness reads these itself, and hands a nested group's own keys down to its tasks.
_HARNESS_KEYS = {"class", "tag", "group", "group_alias", "aggregate_metric_list"}


def checked_spec(config: dict[str, Any], stock_keys: Iterable[str]) -> TaskSpec:
    """The spec of a config as the harness gives it, with any group's overrides laid over the YAML."""
    config = {key: value for key, value in config.items() if key not in _HARNESS_KEYS}
    refuse_stock_keys(config, stock_keys)
    try:
        _check_keys(config)
        spec = TaskSpec.from_config(config)
        _check_scoring(spec)
        _check_prompt(spec)
        _check_data(spec)
    except UserError as error:
        raise UserError(f"{config.get('task', 'A task')}: {error}") from None
    return spec


def _check_keys(config: dict[str, Any]) -> None:
    _check_values(config, _KEYS, "")
    _check_values(config.get("when_generated", {}), _SETTINGS, " under when_generated")
    if missing := [key for key in _REQUIRED if key not in config]:
        raise UserError(f"Its YAML lacks {', '.join(missing)}. See docs/extending.md for each key.")
    if type(version := config["metadata"].get("version", 1)) not in (int, float) or version < 0:
        raise UserError(f"The version in its metadata must be a number from 0 up, not {version!r}.")


def _check_values(given: dict[str, Any], rules: dict[str, Rule], place: str) -> None:
    for key, value in given.items():
        _choose("key", key, rules, place)
        wanted, is_valid = rules[key]
        if not is_valid(value):
            raise UserError(f"{key}{place} must be {wanted}, not {value!r}.")


def _check_scoring(spec: TaskSpec) -> None:
    _choose("kind", spec.kind, KINDS)
    kind, place = KINDS[spec.kind], f" for the kind {spec.kind!r}"
    by_likelihood = ["loglikelihood"] if issubclass(kind, Classification) else []
    _choose("output_type", spec.output_type, ["generate_until", *by_likelihood], place)
    for metric in spec.metrics:
        _choose("metric", metric, kind.metrics, place)
    if spec.by_category:
        _choose("by_category", spec.by_category, spec.metrics, " among its metrics")


def _check_prompt(spec: TaskSpec) -> None:
    _choose("language", spec.language, CODES)
    table, kind = language(spec.language), KINDS[spec.kind]
    names = list(table.prompts[DEFAULT_PROMPTS])
    fitting = [name for name in names if all(_fits(table.prompt(name, each), kind) for each in table.prompts)]
    if not fitting:
        raise UserError(f"{table.name} has no prompt for the kind {spec.kind!r}.")
    _choose("prompt", spec.prompt, fitting, f" in {table.name} for the kind {spec.kind!r}")
    fixed = table.prompt(spec.prompt).labels
    if spec.labels and not (kind is Entities or (kind is Classification and not fixed)):
        raise UserError(
            f"The kind {spec.kind!r} with the prompt {spec.prompt!r} takes no labels. Remove them."
        )
    if kind in (Classification, Entities) and not (spec.labels or fixed):
        raise UserError(f"The prompt {spec.prompt!r} has no labels of its own. List them under labels.")


def _fits(prompt: Prompt, kind: type[Kind]) -> bool:
    """Whether the kind fills every placeholder, and the model is shown every part of an item."""
    given, shown = set(kind.placeholders), {"text", "question"}.intersection(kind.placeholders)
    templates = (_placeholders(prompt.base) - {"label"}, _placeholders(prompt.instruction))
    has_options = kind is not Choice or "options" in _placeholders(prompt.question)
    return has_options and all(shown <= names <= given for names in templates)


def _placeholders(template: str) -> set[str]:
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def _check_data(spec: TaskSpec) -> None:
    if spec.data_file:
        return
    if not spec.source:
        raise UserError("Its YAML needs a source or a data_file.")
    _choose("source", spec.source, [module.name for module in pkgutil.iter_modules(sources.__path__)])
    if spec.source_args and source(spec.source).files:
        raise UserError(f"The source {spec.source!r} takes no source_args. Remove them.")
    for name in spec.source_args:
        _choose("key", name, inspect.signature(source(spec.source).read).parameters, " under source_args")


def _choose(what: str, given: Any, choices: Collection[str], place: str = "") -> None:
    if given not in choices:
        nearest = "".join(f" Did you mean {name!r}?" for name in get_close_matches(str(given), choices, 1))
        raise UserError(
            f"There is no {what} {given!r}{place}.{nearest} The choices are: {', '.join(sorted(choices))}."
        )
