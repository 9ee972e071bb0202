"""Split a prompt from its labels where a token ends.

The harness scores the tokens of the whole text that lie beyond the prompt's count. A token that spans the
prompt's end and a label, such as ": c", would be scored for no label, and that label would always win.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache

from lm_eval_icelandic.errors import UserError

# No token reaches further back than this.
_CHARACTERS = 64


class Splitter:
    def __init__(self, encode: Callable[[str], list[int]]) -> None:
        self._encode = encode
        # Most items of a task end alike and have the same labels.
        self._moved = lru_cache(maxsize=64)(self._characters_to_move)

    def __call__(self, prompt: str, answers: Sequence[str]) -> list[tuple[str, str]]:
        """Every answer is split at the same place, or their likelihoods could not be compared."""
        last_line = max(0, prompt.rstrip().rfind("\n"), len(prompt) - _CHARACTERS)
        cut = len(prompt) - self._moved(prompt[last_line:], tuple(answers))
        start = prompt[:cut]
        return [(start, prompt[cut:] + answer) for answer in answers]

    def _characters_to_move(self, ending: str, answers: tuple[str, ...]) -> int:
        wholes = [self._encode(ending + answer) for answer in answers]
        for moved in range(len(ending) + 1):
            # The harness moves white space to the answer by itself.
            start = self._encode(ending[: len(ending) - moved].rstrip())
            if all(len(whole) > len(start) and whole[: len(start)] == start for whole in wholes):
                return moved
        raise UserError(
            f"The tokenizer gives no token of its own to one of {list(answers)} after {ending!r}, so they "
            "cannot be scored. Use the task's _gen twin, or another tokenizer."
        )
