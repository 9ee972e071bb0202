"""What we change in the harness's modules. `hooks` applies each patch as its module is imported."""

import functools
import inspect
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from lm_eval_icelandic.catalogue import TASK_YAMLS
from lm_eval_icelandic.errors import UserError, logger


def _add_tasks(tasks: ModuleType) -> None:
    """Put our folder first in every TaskManager's include path, so that the user's own YAML wins a clash."""
    original = tasks.TaskManager.__init__
    signature = _signature_with(original, "include_path")
    # A harness from before this method cannot read our YAML files.
    _signature_with(tasks.TaskManager.load)

    @functools.wraps(original)
    def with_our_folder(manager: Any, *args: Any, **kwargs: Any) -> None:
        call = signature.bind(manager, *args, **kwargs)
        given = call.arguments.get("include_path")
        paths = list(given) if isinstance(given, list | tuple) else [given] if given else []
        if TASK_YAMLS.resolve() not in [Path(path).resolve() for path in paths]:
            call.arguments["include_path"] = [str(TASK_YAMLS), *paths]
        original(*call.args, **call.kwargs)
        manager.include_path = given

    tasks.TaskManager.__init__ = with_our_folder


def _wrap_evaluate(evaluator: ModuleType) -> None:
    """Send a run that has any of our tasks through `run.evaluate`, and leave other runs alone."""
    original = evaluator.evaluate
    signature = _signature_with(original, "lm", "task_dict", "apply_chat_template")

    @functools.wraps(original)
    def evaluate(*args: Any, **kwargs: Any) -> Any:
        if "lm_eval_icelandic.harness.task" not in sys.modules:
            return original(*args, **kwargs)
        from lm_eval_icelandic.harness import run

        return run.evaluate(original, dict(signature.bind(*args, **kwargs).arguments))

    evaluator.evaluate = evaluate  # type: ignore[attr-defined]
    _wrap_simple_evaluate(evaluator)


def _wrap_simple_evaluate(evaluator: ModuleType) -> None:
    original = evaluator.simple_evaluate
    signature = _signature_with(original, "model", "tasks", "task_manager", "metadata")

    @functools.wraps(original)
    def simple_evaluate(*args: Any, **kwargs: Any) -> Any:
        from lm_eval_icelandic.harness import simple_run

        arguments = signature.bind(*args, **kwargs).arguments
        return simple_run.simple_evaluate(functools.partial(original, *args, **kwargs), arguments)

    evaluator.simple_evaluate = simple_evaluate  # type: ignore[attr-defined]


def _register_back_end(_: ModuleType) -> None:
    from lm_eval.api.registry import model_registry

    if "hf-fast" not in model_registry:
        model_registry.register("hf-fast", target="lm_eval_icelandic.engine.model:FastHFLM")


def _wrap_command(cli: ModuleType) -> None:
    """Its errors are short, where a Python caller gets the exception."""
    original = cli.HarnessCLI.execute

    @functools.wraps(original)
    def execute(*args: Any, **kwargs: Any) -> Any:
        from lm_eval_icelandic.harness import secrets, session

        try:
            with session.joined(is_command=True), secrets.hidden_in_config():
                return original(*args, **kwargs)
        except UserError as error:
            logger.debug("The error arose here:", exc_info=True)
            raise SystemExit(f"\nerror: {error}") from None
        except KeyboardInterrupt as interrupt:
            # Only ours has a message, which says how to go on.
            if not interrupt.args:
                raise
            print(f"\n{interrupt}", file=sys.stderr)
            raise SystemExit(130) from None

    cli.HarnessCLI.execute = execute


def _signature_with(function: Any, *names: str) -> inspect.Signature:
    signature = inspect.signature(function)
    if missing := [name for name in names if name not in signature.parameters]:
        raise TypeError(f"{function.__qualname__} has no parameter {missing[0]}")
    return signature


BY_MODULE = {
    "lm_eval.tasks": _add_tasks,
    "lm_eval.evaluator": _wrap_evaluate,
    "lm_eval.models": _register_back_end,
    "lm_eval._cli.harness": _wrap_command,
}
