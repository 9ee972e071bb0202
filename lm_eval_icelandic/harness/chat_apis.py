"""Mend the requests and replies on which the harness's chat API classes fail with today's providers."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lm_eval_icelandic.errors import logger
from lm_eval_icelandic.overrides import replaced

# Reasoning models that refuse a temperature. Written as "all but the old ones", a list that does not grow.
_NO_TEMPERATURE = re.compile(
    r"(?:^|[/.])(?:o\d\b|gpt-(?![34])\d|claude-(?![23]|instant|\w+-4(?:[-.][0-6])?(?![-.]\d\b)\b))"
)
# What the harness sends for "no stop strings". Anthropic and Mistral refuse it, as do reasoning models.
_FILLERS = (None, "<|endoftext|>")


@contextmanager
def mended(lm: Any) -> Iterator[None]:
    """Changes this one model object, and only while the run lasts."""
    create_payload, parse_generations = lm._create_payload, lm.parse_generations
    no_temperature = _NO_TEMPERATURE.search(str(lm.model))
    if no_temperature:
        logger.warning("%s cannot decode greedily, so its scores will vary from run to run.", lm.model)

    def payload(*args: Any, **kwargs: Any) -> dict[str, Any]:
        body = create_payload(*args, **kwargs)
        for name in ("stop", "stop_sequences"):
            if all(stop in _FILLERS for stop in body.get(name) or ()):
                body.pop(name, None)
        if no_temperature and body.get("temperature") == 0:
            del body["temperature"]
        return body

    def answers(outputs: Any, **kwargs: Any) -> list[str]:
        if isinstance(outputs, dict) and "content" in outputs:
            # Anthropic's reply is a list of blocks: none for a refusal, and thinking before the text.
            return ["".join(block.get("text", "") for block in outputs["content"] or [])]
        return [text or "" for text in parse_generations(outputs, **kwargs)] or [""]

    with replaced(lm, _create_payload=payload, parse_generations=answers):
        yield
