"""Which model a run scored. Only this module reads model_args, which can hold secrets."""

import re
from dataclasses import dataclass, field
from typing import Any

from lm_eval_icelandic.rows import fingerprint
from lm_eval_icelandic.safe_text import SECRET_KEY, hide, printable, secrets_in, without_login

# The harness's order: an adapter is named before its base model.
_NAME_KEYS = ("peft", "delta", "pretrained", "model", "path", "engine")
# Settings that cannot change a score. Runs that differ only in these, or in secrets, are of one model.
_SPEED_KEYS = {"batch_size", "max_batch_size", "device", "num_concurrent", "max_retries", "timeout"}


@dataclass(frozen=True)
class Model:
    name: str
    # Both are empty where the back end does not say.
    revision: str
    commit: str
    back_end: str
    # Equal for runs of the same name with the same settings.
    identity: str
    secrets: tuple[str, ...] = field(repr=False)

    @classmethod
    def from_results(cls, content: dict[str, Any]) -> "Model":
        config = content.get("config") or {}
        arguments = _as_dict(config.get("model_args"))
        secrets = secrets_in(arguments)
        back_end = str(config.get("model") or "unknown")
        name = next((str(arguments[key]) for key in _NAME_KEYS if arguments.get(key)), back_end)
        revision = str(arguments.get("revision") or config.get("model_revision") or "")
        commit = printable(config.get("model_sha") or "")
        settings = {
            key: without_login(str(value))
            for key, value in arguments.items()
            if key not in _SPEED_KEYS and not SECRET_KEY.search(key)
        }
        identity = fingerprint([back_end, name, settings])
        name, revision, back_end = (hide(without_login(text), secrets) for text in (name, revision, back_end))
        return cls(printable(name), printable(revision), commit, printable(back_end), identity, secrets)

    @property
    def short_name(self) -> str:
        """Without the organisation or the folders. A folder of the Hub's cache is named for its model."""
        cached = re.search(r"models--[^/\\]+--([^/\\]+)", self.name)
        return cached[1] if cached else re.split(r"[/\\]", self.name.rstrip("/\\"))[-1] or self.name


def _as_dict(arguments: Any) -> dict[str, Any]:
    if isinstance(arguments, dict):
        return arguments
    pairs = (pair.partition("=") for pair in str(arguments or "").split(","))
    return {key.strip(): value.strip() for key, _, value in pairs}
