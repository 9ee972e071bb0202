"""What must last until a run's results are saved, which the `lm_eval` command does after the evaluation."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from lm_eval_icelandic.errors import all_of


@dataclass
class Session:
    is_command: bool
    stack: ExitStack = field(default_factory=ExitStack)
    model_args: dict[str, Any] = field(default_factory=dict)
    # Raised at the end, so that the table is still printed.
    failures: list[str] = field(default_factory=list)


_current: ContextVar[Session | None] = ContextVar("session", default=None)


@contextmanager
def joined(is_command: bool = False) -> Iterator[Session]:
    """The session of the outermost call: the command, `simple_evaluate` or `evaluate`."""
    if session := _current.get():
        yield session
        return
    session = Session(is_command)
    token = _current.set(session)
    try:
        with session.stack:
            yield session
            if session.failures:
                raise all_of(*session.failures)
    finally:
        _current.reset(token)
