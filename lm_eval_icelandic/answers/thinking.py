"""Separate a reasoning model's answer from its inline thinking, with or without its special tokens."""

import re

# Opening and closing marks, as vLLM 0.36's reasoning parsers know them, and two that prompts often ask for.
MARKS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<reasoning>": "</reasoning>",
    "<seed:think>": "</seed:think>",
    "<mm:think>": "</mm:think>",
    "<ifm|think>": "</ifm|think>",
    "<ifm|think_fast>": "</ifm|think_fast>",
    "<ifm|think_faster>": "</ifm|think_faster>",
    "[THINK]": "[/THINK]",
    "◁think▷": "◁/think▷",
    "<|START_THINKING|>": "<|END_THINKING|>",  # Cohere
    "<|channel>": "<channel|>",  # Gemma 4
    "<|channel|>analysis": "<|channel|>final<|message|>",  # gpt-oss
    "<|open|>think<|sep|>": "<|close|>think<|sep|>",  # Kimi K3
    "<|plamo:begin_think:plamo|>": "<|plamo:end_think:plamo|>",
    "<|content_thinking|>": "<|content_text|>",  # Inkling
    "to=self<|message|>": "to=user<|message|>",  # Muse
    "<ctrl1>": "<ctrl2>",  # Ergo
}


def _pattern(mark: str) -> str:
    """A server may put a space between special tokens."""
    return " ?".join(re.escape(piece) for piece in re.split(r"(<\|\w+\|>)", mark) if piece)


# Hunyuan's marks have a suffix that differs between checkpoints.
_SUFFIXED = r"think:\w{1,32}>"
_OPENING = re.compile("|".join([*map(_pattern, MARKS), f"<{_SUFFIXED}"]))
# What may stand between an opening mark and the thought's first word.
_LEFT_OPEN = re.compile(rf"({_OPENING.pattern})(?:thought|<\|message\|>)?$")
_CLOSING = re.compile(
    "|".join(
        [
            *map(_pattern, [*MARKS.values(), "<|open|>response<|sep|>", "<|START_RESPONSE|>"]),
            f"</{_SUFFIXED}",
            r"<\|channel\|>final ?(?:<\|constrain\|>)?json<\|message\|>",
            # What is left of gpt-oss's and Muse's when a back end drops special tokens.
            r"assistantfinal|assistant to=user(?: ?<\|message\|>)?",
        ]
    )
)
_BARE_OPENING = re.compile(r"\s*(?:analysis[A-Z]|to=self)")
# Granite 3.2's marks are plain words, so the closing one counts only after the opening one.
_WORDED_OPENING = re.compile(r"\s*Here(?:'s| is) my thought process:")
_WORDED_CLOSING = re.compile(r"Here(?:'s| is) my response:")
# Tags around an answer, and the name of Gemma 4's channel, which it can write without a thought.
_WRAPPING = re.compile(r"</?(?:answer|response)(?::\w{1,32})?>|\A\s*thought\n")
_SPECIAL_TOKEN = re.compile(
    r"<\|start\|>assistant|<\|close\|> ?\w{1,16}"
    r"|<[|｜][^\s<>]{1,40}[|｜]>|<(?:/s|eos|seed:eos|end_of_turn|turn\||ctrl\d+)>"
)


def closing_mark(prompt: str) -> str:
    """The mark that would end the thinking that a chat template has opened, or nothing."""
    opening = _LEFT_OPEN.search(prompt[-96:].rstrip())
    return MARKS.get(opening[1].replace(" ", ""), f"</{opening[1][1:]}") if opening else ""


def has_ended_thought(output: str) -> bool:
    return len(_split(output)) > 1


def final_answer(output: str, already_thinking: bool = False) -> str | None:
    """The text after the last thought and before the turn's end, or None if the thinking never ended."""
    *thoughts, answer = _split(output)
    if not thoughts and (already_thinking or _BARE_OPENING.match(answer) or _WORDED_OPENING.match(answer)):
        return None
    if _OPENING.search(answer):
        return None
    return next(filter(None, map(str.strip, _SPECIAL_TOKEN.split(_WRAPPING.sub("", answer)))), "")


def _split(output: str) -> list[str]:
    return (_WORDED_CLOSING if _WORDED_OPENING.match(output) else _CLOSING).split(output)
