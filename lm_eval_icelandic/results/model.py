"""Which model a run scored. Only this module reads model_args, which can hold secrets."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from lm_eval_icelandic.results.speed_settings import only_speed
from lm_eval_icelandic.results.versions import Version
from lm_eval_icelandic.rows import fingerprint
from lm_eval_icelandic.safe_text import SECRET_KEY, hide, printable, secrets_in, without_login

# The harness's order: an adapter is named before its base model.
_NAME_KEYS = ("peft", "delta", "pretrained", "model", "path", "engine")


@dataclass(frozen=True)
class Model:
    name: str
    # Empty where the back end does not say.
    revision: str
    version: Version
    back_end: str
    # Equal for runs of the same name with the same settings, apart from secrets and those of speed.
    identity: str
    secrets: tuple[str, ...] = field(repr=False)

    @classmethod
    def from_results(cls, content: dict[str, Any], records: Collection[dict[str, Any]] = ()) -> "Model":
        config = content.get("config") or {}
        arguments = _as_dict(config.get("model_args"))
        secrets = secrets_in(arguments)

        def shown(text: Any) -> str:
            return printable(hide(without_login(str(text)), secrets))

        def known(*values: Any) -> frozenset[str]:
            return frozenset(shown(value) for value in values if value)

        back_end = str(config.get("model") or "unknown")
        name = next((str(arguments[key]) for key in _NAME_KEYS if arguments.get(key)), back_end)
        revision = arguments.get("revision") or config.get("model_revision") or ""
        version = Version(
            adapter_commit=known(config.get("peft_sha") or config.get("delta_sha")),
            commit=known(config.get("model_sha")),
            served_models=known(*(one for record in records for one in record.get("served_models") or [])),
            model_fingerprint=known(*(record.get("model_fingerprint") for record in records)),
        )
        settings = {
            key: without_login(str(value))
            for key, value in sorted(arguments.items())
            if not only_speed(key) and not SECRET_KEY.search(key)
        }
        identity = fingerprint([back_end, without_login(name), settings])
        return cls(shown(name), shown(revision), version, shown(back_end), identity, secrets)

    @property
    def short_name(self) -> str:
        """Without the organisation or the folders. A folder of the Hub's cache is named for its model."""
        cached = re.search(r"models--[^/\\]+--([^/\\]+)", self.name)
        return cached[1] if cached else re.split(r"[/\\]", self.name.rstrip("/\\"))[-1] or self.name


def _as_dict(arguments: Any) -> dict[str, Any]:
    if isinstance(arguments, dict):
        return arguments
    pairs = (pair.partition("=") for pair in str(arguments or "").split(","))
    return {key.strip(): value.strip() for key, _, value in pairs if key.strip()}
