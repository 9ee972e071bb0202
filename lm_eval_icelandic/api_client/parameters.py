"""Ask for greedy decoding in full, and learn from a server's refusals which parameters it does not take."""

import re
import threading
from collections.abc import Collection
from typing import Any

from lm_eval_icelandic.api_client.errors import ApiError
from lm_eval_icelandic.errors import warn_once

Payload = dict[str, Any]
# Temperature 0 leaves these in force, at the values of the server's flags or the model's own files.
NEUTRAL_SAMPLING = {
    "top_p": 1,
    "presence_penalty": 0,
    "frequency_penalty": 0,
    # vLLM and SGLang. A thought's marks can be special tokens.
    "repetition_penalty": 1,
    "skip_special_tokens": False,
    # llama.cpp.
    "repeat_penalty": 1,
    "dry_multiplier": 0,
    "xtc_probability": 0,
    "typical_p": 1,
    "mirostat": 0,
}
_LIMITS = ("max_tokens", "max_completion_tokens")
# As against a limit that is too high.
_UNKNOWN = re.compile("unsupported|not supported|not permitted|unknown|unrecognized", re.IGNORECASE)
_REFUSALS = (400, 422)


class Parameters:
    """Nothing that the user chose is ever left out, and nothing that the server has accepted once."""

    def __init__(self) -> None:
        self._accepted: set[str] = set()
        self._refused: set[str] = set()
        self._lock = threading.Lock()

    def fit(self, payload: Payload) -> Payload:
        other = dict(zip(_LIMITS, reversed(_LIMITS), strict=True))
        with self._lock:
            renamed = {other[name]: payload[name] for name in self._refused & other.keys() & payload.keys()}
            return {name: value for name, value in payload.items() if name not in self._refused} | renamed

    def accept(self, sent: Payload) -> None:
        with self._lock:
            self._accepted |= sent.keys()

    def learn(self, sent: Payload, error: ApiError, chosen: Collection[str]) -> bool:
        """Whether the error has taught a change that is worth another try."""
        if error.status not in _REFUSALS or error.is_overflow or error.is_blocked or error.is_out_of_tokens:
            return False
        with self._lock:
            # Another request may have been told already.
            if self._refused & sent.keys():
                return True
            doubtful = sent.keys() - self._accepted - set(chosen)
            named = doubtful & set(re.findall(r"\w+", error.text.lower()))
            may_rename = _UNKNOWN.search(error.text) and self._refused.isdisjoint(_LIMITS)
            # An error may quote the whole request, so what can move a score goes last.
            suspects = (
                named & {"seed", *NEUTRAL_SAMPLING},
                named & {"stop", "stop_sequences"},
                named & {*_LIMITS} if may_rename else set(),
                named & {"temperature"},
                doubtful & NEUTRAL_SAMPLING.keys(),
            )
            refused = next(filter(None, suspects), set())
            self._refused |= refused
        return bool(refused)

    def warn_unless_greedy(self, sent: Payload) -> None:
        if "temperature" in self._refused and "temperature" not in sent:
            warn_once(f"{sent.get('model')} refuses a temperature of 0, so its scores vary from run to run.")
