"""What happens around the harness's `simple_evaluate`, which loads the model and the tasks."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from lm_eval_icelandic.harness import preflight, saving, session
from lm_eval_icelandic.harness.secrets import Secrets
from lm_eval_icelandic.overrides import replaced


def simple_evaluate(original: Callable[[], Any], arguments: dict[str, Any]) -> Any:
    with ExitStack() as stack:
        _pass_options_on(arguments, stack)
        plan = preflight.Plan(arguments)
        if not plan.has_ours:
            return original()
        model_args, gen_kwargs = (_as_dict(arguments.get(name)) for name in ("model_args", "gen_kwargs"))
        secrets, tracker = Secrets(model_args, gen_kwargs), arguments.get("evaluation_tracker")
        current = stack.enter_context(session.joined())
        current.stack.enter_context(secrets.hidden())
        saving.guard(tracker, current)
        plan.prepare(model_args)
        with replaced(current, model_args=model_args):
            results = original()
        if secrets:
            _hide(secrets, results or {}, tracker)
            # The command prints these very objects above its table.
            for given in (model_args, gen_kwargs) if current.is_command else ():
                given |= secrets.removed_from(given)
        return results


def _pass_options_on(arguments: dict[str, Any], stack: ExitStack) -> None:
    """The harness ignores `metadata` when it is given a TaskManager."""
    manager, options = arguments.get("task_manager"), (arguments.get("metadata") or {}).get("icelandic")
    if manager is not None and options is not None:
        own = manager._factory._meta
        if isinstance(options, dict) and isinstance(own.get("icelandic"), dict):
            options = own["icelandic"] | options
        stack.enter_context(replaced(manager._factory, _meta=own | {"icelandic": options}))


def _as_dict(given: Any) -> dict[str, Any]:
    from lm_eval.utils import simple_parse_args_string

    return given if isinstance(given, dict) else simple_parse_args_string(given or "")


def _hide(secrets: Secrets, results: dict[str, Any], tracker: Any) -> None:
    results |= secrets.removed_from(results)
    if about := getattr(tracker, "general_config_tracker", None):
        from lm_eval.utils import sanitize_model_name

        vars(about).update(secrets.removed_from(vars(about)))
        # The results' folder is named after the model, which can be an address.
        about.model_name_sanitized = sanitize_model_name(about.model_name)
