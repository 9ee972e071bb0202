"""Let a stock harness find our tasks and back end, and give our tasks the model.

The harness loads no plugins, so a .pth file calls `install` at every interpreter start. Until the harness
itself is imported, this module must import nothing and do next to nothing.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any


def _add_tasks(tasks: "ModuleType") -> None:
    """Put our folder first in every TaskManager's include path, so that the user's own YAML wins a clash."""
    import functools
    import inspect
    from pathlib import Path

    from lm_eval_icelandic.catalogue import TASK_YAMLS

    original = tasks.TaskManager.__init__
    signature = _signature_with(original, "include_path")
    # A harness from before this method cannot read our YAML files.
    _signature_with(tasks.TaskManager.load)

    @functools.wraps(original)
    def with_our_folder(manager: "Any", *args: "Any", **kwargs: "Any") -> None:
        call: inspect.BoundArguments = signature.bind(manager, *args, **kwargs)
        given = call.arguments.get("include_path")
        paths = list(given) if isinstance(given, list | tuple) else [given] if given else []
        if TASK_YAMLS.resolve() not in [Path(path).resolve() for path in paths]:
            call.arguments["include_path"] = [str(TASK_YAMLS), *paths]
        original(*call.args, **call.kwargs)
        manager.include_path = given

    tasks.TaskManager.__init__ = with_our_folder


def _wrap_evaluate(evaluator: "ModuleType") -> None:
    """Send a run that has any of our tasks through `run.evaluate`, and leave other runs alone."""
    import functools

    original = evaluator.evaluate
    signature = _signature_with(original, "lm", "task_dict", "apply_chat_template")

    @functools.wraps(original)
    def evaluate(*args: "Any", **kwargs: "Any") -> "Any":
        if "lm_eval_icelandic.harness.task" not in sys.modules:
            return original(*args, **kwargs)
        from lm_eval_icelandic.harness import run

        return run.evaluate(original, dict(signature.bind(*args, **kwargs).arguments))

    evaluator.evaluate = evaluate  # type: ignore[attr-defined]
    _add_preflight(evaluator)


def _add_preflight(evaluator: "ModuleType") -> None:
    import functools

    original = evaluator.simple_evaluate
    signature = _signature_with(original, "model", "tasks", "task_manager", "metadata")

    @functools.wraps(original)
    def simple_evaluate(*args: "Any", **kwargs: "Any") -> "Any":
        from lm_eval_icelandic.harness import preflight

        preflight.check(signature.bind(*args, **kwargs).arguments)
        return original(*args, **kwargs)

    evaluator.simple_evaluate = simple_evaluate  # type: ignore[attr-defined]


def _register_back_end(_: "ModuleType") -> None:
    from lm_eval.api.registry import model_registry

    if "hf-fast" not in model_registry:
        model_registry.register("hf-fast", target="lm_eval_icelandic.engine.model:FastHFLM")


def _signature_with(function: "Any", *names: str) -> "Any":
    import inspect

    signature = inspect.signature(function)
    if missing := [name for name in names if name not in signature.parameters]:
        raise TypeError(f"{function.__qualname__} has no parameter {missing[0]}")
    return signature


_PENDING = {
    "lm_eval.tasks": _add_tasks,
    "lm_eval.evaluator": _wrap_evaluate,
    "lm_eval.models": _register_back_end,
}


def _patch(name: str) -> None:
    try:
        if patch := _PENDING.pop(name, None):
            patch(sys.modules[name])
    except Exception as error:
        from lm_eval_icelandic.errors import logger

        logger.warning(unsupported(f"{name}: {error}"))


def unsupported(cause: object) -> str:
    return (
        f"lm-eval-icelandic does not work with this version of lm-eval ({cause}). Other tasks are not "
        "affected. To run its tasks, upgrade it, or install the lm-eval that `pip check` asks for."
    )


class _Finder:
    """Finds nothing itself. It makes the real loader call `_patch` once a watched module has run."""

    def find_spec(self, name: str, path: "Any" = None, target: "Any" = None) -> "Any":
        if name not in _PENDING:
            return None
        others = (finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec is not None and hasattr(spec.loader, "exec_module"):
            spec.loader = _Loader(spec.loader)  # type: ignore[assignment]
        return spec


class _Loader:
    def __init__(self, loader: "Any") -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> "Any":
        return getattr(self._loader, name)

    def exec_module(self, module: "Any") -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        _patch(module.__name__)


def install() -> None:
    """Patch the harness now where it is loaded, and the rest as it is imported. Safe to call again."""
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())
    for name in [name for name in _PENDING if name in sys.modules]:
        _patch(name)
