"""Keep keys out of the log, errors, the results and standard output."""

import logging
import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from lm_eval_icelandic.errors import UserError, filtered_log
from lm_eval_icelandic.overrides import replaced
from lm_eval_icelandic.safe_text import SECRET_KEY, hide, secrets_in

# A login in an address, and a value in its query.
_IN_URL = re.compile(r"(?<=://)[^/\s]+(?=@)|(?<=[?&])[^=&\s]+=[^&\s]+")
_WITH_SECRETS = ("model_args", "gen_kwargs", "hf_hub_log_args")


class Secrets:
    """Those of some settings, such as --model_args. One too short to search for is hidden by its place."""

    def __init__(self, *settings: dict[str, Any]) -> None:
        pairs = [(str(name), value) for one in settings for name, value in one.items()]
        self._names = {
            name for name, value in pairs if SECRET_KEY.search(name) and isinstance(value, str | dict)
        }
        addresses = [value for _, value in pairs if isinstance(value, str) and "://" in value]
        long = secrets_in({str(place): {name: value} for place, (name, value) in enumerate(pairs)})
        parts = [part for address in addresses for part in _IN_URL.findall(address)]
        self._texts = (
            *(part for part in parts if hide(part, long) == part and re.search("[:=]", part)),
            *long,
        )
        names = "|".join(map(re.escape, self._names))
        self._named = re.compile(rf"""\b((?:{names})(?:=|['"]: ['"]))[^,'"\s]+""") if names else None

    def __bool__(self) -> bool:
        return bool(self._texts or self._names)

    def removed_from(self, value: Any) -> Any:
        """A copy of a text, or of any JSON value."""
        if isinstance(value, dict):
            return {
                name: "[hidden]" if name in self._names else self.removed_from(inner)
                for name, inner in value.items()
            }
        if type(value) in (list, tuple):
            return type(value)(map(self.removed_from, value))
        if not isinstance(value, str):
            return value
        text = hide(value, self._texts)
        return self._named.sub(r"\1[hidden]", text) if self._named else text

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """In the harness's log, and in an error that leaves the block."""
        make_record = logging.getLogRecordFactory()

        def safe_record(*args: Any, **kwargs: Any) -> logging.LogRecord:
            record = make_record(*args, **kwargs)
            if self and str(record.name).startswith(("lm_eval", "urllib3")):
                # A line with the wrong arguments is left to the handler, which reports it.
                with suppress(TypeError):
                    record.msg, record.args = self.removed_from(record.getMessage()), ()
            return record

        logging.setLogRecordFactory(safe_record)
        try:
            yield
        except Exception as error:
            told = "".join(traceback.format_exception(error))
            if hide(told, self._texts) != told:
                named = error if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
                raise UserError(self.removed_from(str(named))) from None
            raise
        finally:
            logging.setLogRecordFactory(make_record)


@contextmanager
def hidden_in_config() -> Iterator[None]:
    """With --config, the command prints all its settings before it knows its tasks."""
    from lm_eval.config.evaluate_config import EvaluatorConfig

    stock = EvaluatorConfig.__repr__

    def of(get: Callable[[str], Any]) -> Secrets:
        return Secrets(*(given for name in _WITH_SECRETS if isinstance(given := get(name), dict)))

    def hide_in_line(record: logging.LogRecord) -> bool:
        if isinstance(record.args, dict):
            record.msg, record.args = of(record.args.get).removed_from(record.getMessage()), ()
        return True

    with (
        replaced(
            EvaluatorConfig, __repr__=lambda config: of(partial(getattr, config)).removed_from(stock(config))
        ),
        filtered_log(EvaluatorConfig.__module__, hide_in_line),
    ):
        yield
