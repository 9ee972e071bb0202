"""Prompts that a provider's content filter blocks. Trying again cannot help, so they count as unanswered."""

import re
from collections.abc import MutableMapping
from contextlib import AbstractContextManager
from typing import Any

from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.harness.api_failures import ReplyError
from lm_eval_icelandic.harness.options import DRAW_EXAMPLE
from lm_eval_icelandic.overrides import replaced

# Stands for the answer. Stored in users' caches.
BLOCKED = "[blocked by a content filter]"
# Azure's code, LiteLLM's name for it, and the messages of OpenAI and Anthropic.
_FILTERED = re.compile(
    r"\bcontent_filter\b|ContentPolicyViolation|violating our usage policy|content filtering policy"
)


def blocked_as_answers(lm: Any) -> AbstractContextManager[None]:
    model_call, amodel_call, parse_generations = lm.model_call, lm.amodel_call, lm.parse_generations

    def call(**request: Any) -> Any:
        try:
            return model_call(**request)
        except ReplyError as error:
            return _blocked_or_raise(error, request["messages"])

    async def concurrent_call(**request: Any) -> Any:
        try:
            return await amodel_call(**request)
        except ReplyError as error:
            return [_blocked_or_raise(error, request["messages"])]

    def answers(outputs: Any, **options: Any) -> list[str]:
        if outputs == BLOCKED:
            return [BLOCKED]
        texts = parse_generations(outputs, **options)
        match outputs:
            case {"choices": [{"finish_reason": "content_filter"}]} if not texts[0]:
                return [BLOCKED]
        return texts

    return replaced(lm, model_call=call, amodel_call=concurrent_call, parse_generations=answers)


def _blocked_or_raise(error: ReplyError, prompts: list[Any]) -> str:
    if not _FILTERED.search(str(error)):
        raise error
    if len(prompts) > 1:
        raise UserError(
            "The provider's content filter blocked a batch for one of its prompts. Use --batch_size 1."
        ) from error
    return BLOCKED


def check_share(task: str, answers: list[str]) -> None:
    """A score would then be the filter's, and not the model's."""
    if (blocked := answers.count(BLOCKED)) > len(answers) / 2:
        raise UserError(
            f"The provider's content filter blocked {blocked} of the {len(answers)} prompts of {task}. "
            f"Loosen the filter, or leave the task out. If a shot is the cause, use {DRAW_EXAMPLE}."
        )


def forget_blocked(cache: MutableMapping[str, Any]) -> None:
    """The user may loosen the filter before the next run."""
    for key in [key for key, answer in cache.items() if answer == BLOCKED]:
        del cache[key]
