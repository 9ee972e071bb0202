"""Separate a reasoning model's answer from its inline thinking."""

import re

# Opening and closing marks. The last pair is gpt-oss's.
MARKS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<reasoning>": "</reasoning>",
    "<seed:think>": "</seed:think>",
    "[THINK]": "[/THINK]",
    "◁think▷": "◁/think▷",
    "<|channel|>analysis": "<|channel|>final<|message|>",
}
# What is left of that pair when a back end drops special tokens.
_BARE_OPENING, _BARE_CLOSING = re.compile(r"\s*analysis[A-Z]"), "assistantfinal"
_OPENING = re.compile("|".join(map(re.escape, MARKS)))
_CLOSING = re.compile("|".join(map(re.escape, [*MARKS.values(), _BARE_CLOSING])))


def closing_mark(prompt: str) -> str:
    """The mark that would end the thinking that a chat template has opened, or nothing."""
    ending = prompt[-64:].rstrip()
    return next((closing for opening, closing in MARKS.items() if ending.endswith(opening)), "")


def final_answer(output: str, already_thinking: bool = False) -> str | None:
    """The text after the last thought, or None if the thinking never ended."""
    *thoughts, answer = _CLOSING.split(output)
    if not thoughts and (already_thinking or _BARE_OPENING.match(answer)):
        return None
    return None if _OPENING.search(answer) else answer.strip()
