"""Refuse a run that cannot work, in one message and before the model does anything."""

from collections.abc import Iterable, Sequence

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.errors import UserError, all_of
from lm_eval_icelandic.harness.backend import Backend
from lm_eval_icelandic.harness.task import IcelandicTask

_SAMPLE = """To try a few embedded rows instead, add: --metadata '{"icelandic": {"data": "sample"}}'"""


def check_back_end(backend: Backend, ours: Sequence[IcelandicTask], names: Sequence[str], chat: bool) -> None:
    if not backend.is_chat_api:
        return
    flag = "" if chat else " --apply_chat_template"
    if scored := [task.spec.task for task in ours if not task.spec.generates]:
        twins = [f"{name}_gen" if name in scored else name for name in names]
        raise UserError(
            f"A chat API gives no log-probabilities, which are needed by {', '.join(scored)}. "
            f"Score generated answers instead: --tasks {_shortest(twins)}{flag}"
        )
    if not chat:
        raise UserError("A chat API takes messages. Add --apply_chat_template.")


def check_tokenizer(backend: Backend) -> None:
    """The harness would score the end-of-text token in place of each label, and all would tie."""
    lm = backend.lm
    if backend.is_hf and not backend.has_encoder and lm.tok_encode("a")[-1] == lm.eot_token_id:
        raise UserError(
            "This tokenizer ends every text with the end-of-text token, so the model cannot go on from a "
            "prompt. Save it without add_eos_token, or add add_bos_token=False to --model_args."
        )


def check_data(ours: Sequence[IcelandicTask], names: Sequence[str]) -> None:
    problems: dict[str, str] = {}
    failed_sources: dict[str, str] = {}
    for task in ours:
        name = task.spec.task
        try:
            # A task and its twin share a source, which is not worth trying twice.
            if task.spec.source in failed_sources:
                problems[name] = failed_sources[task.spec.source]
            elif not task.test_docs():
                problems[name] = f"{name} has no {task.options.split} split. Leave out the option 'split'."
        except UserError as error:
            problems[name] = failed_sources[task.spec.source or name] = str(error)
    if problems:
        rest = [name for name in names if name not in problems]
        way_on = f"To run the rest: --tasks {_shortest(rest)}" if rest else _SAMPLE
        raise all_of("Nothing was run, because some data is missing.", *problems.values(), way_on)


def _shortest(names: Iterable[str]) -> str:
    """A --tasks value for these tasks, in which our groups stand for their members."""
    left, groups = list(names), []
    for group in sorted(catalogue.groups(), key=lambda group: -len(catalogue.members(group))):
        members = catalogue.members(group)
        if set(members) <= set(left):
            groups.append(group)
            left = [name for name in left if name not in members]
    return ",".join([*groups, *left])
