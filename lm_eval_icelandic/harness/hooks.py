"""Let a stock harness find our tasks and back end, and give our tasks the model.

The harness loads no plugins, so a .pth file calls `install` at every interpreter start. Until the harness
itself is imported, this module must import nothing and do next to nothing.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


_PENDING = {"lm_eval.tasks", "lm_eval.evaluator", "lm_eval.models", "lm_eval._cli.harness"}


def _patch(name: str) -> None:
    if name not in _PENDING:
        return
    _PENDING.remove(name)
    try:
        from lm_eval_icelandic.harness import patches

        patches.BY_MODULE[name](sys.modules[name])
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
