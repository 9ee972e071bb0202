"""How many new tokens an answer may have."""

from collections.abc import Callable, Iterable

# Room for a chat model to think: a quarter of its context, and at most what every hosted API accepts.
THINKING_TOKENS = 4096
_THINKING_SHARE = 4
# For a space or a line break before an answer, and for what ends it.
_FRAME = 4


def thinking_room(context: int | None) -> int:
    return min(THINKING_TOKENS, context // _THINKING_SHARE) if context else THINKING_TOKENS


def gold_room(golds: Iterable[str], count_tokens: Callable[[str], int] | None, least: int) -> int:
    """Enough for the longest gold answer. One limit for all items, as an item's own would be a hint."""
    room = least
    for size, gold in sorted({(len(gold.encode()), gold) for gold in golds}, reverse=True):
        # No text has more tokens than bytes.
        if size + _FRAME <= room:
            break
        room = max(room, (count_tokens(gold) if count_tokens else size) + _FRAME)
    return room


def halves(most: int, least: int) -> list[int]:
    """The limits to try, for an item too long to leave the full room."""
    return [*(limit for step in range(most.bit_length()) if (limit := most >> step) > least), least]
