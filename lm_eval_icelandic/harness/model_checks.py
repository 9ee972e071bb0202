"""Refuse a model that cannot do a run, before it does anything and before a long fetch."""

import inspect
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.errors import UserError, cause_of
from lm_eval_icelandic.harness.backends.api.backend import ApiBackend
from lm_eval_icelandic.harness.backends.base import Backend, is_stock, talks_to_server
from lm_eval_icelandic.harness.backends.hf import HfBackend
from lm_eval_icelandic.harness.task import IcelandicTask
from lm_eval_icelandic.prompts.token_limits import thinking_room

# The arguments that name weights, and the small files of which such a repository has one.
_SIGNS = {
    "pretrained": ("config.json", "params.json", "adapter_config.json", "genai_config.json"),
    "delta": ("config.json",),
    "peft": ("adapter_config.json",),
}
_NOT_STARTED = "The long fetch was not started. To do it alone, run `lm-eval-icelandic data fetch`."


def check_back_end(backend: Backend, ours: Sequence[IcelandicTask], names: Sequence[str], chat: bool) -> None:
    if not backend.scores_prompts and any(not task.spec.generates for task in ours):
        raise without_likelihoods(backend, ours, names, chat)
    if backend.is_chat_api and not chat:
        raise UserError("A chat API takes messages. Add --apply_chat_template.")


def without_likelihoods(
    backend: Backend, ours: Sequence[IcelandicTask], names: Sequence[str], chat: bool
) -> UserError:
    scored = [task.spec.task for task in ours if not task.spec.generates]
    twins = [f"{name}_gen" if name in scored else name for name in names]
    flag = " --apply_chat_template" if backend.is_chat_api and not chat else ""
    return UserError(
        f"{'A chat API' if backend.is_chat_api else 'This server'} gives no log-probabilities of a prompt, "
        f"which are needed by {', '.join(scored)}. "
        f"Score generated answers instead: --tasks {catalogue.shortest(twins)}{flag}"
    )


def check_tokenizer(backend: Backend) -> None:
    """The harness would score the end-of-text token in place of each label, and all would tie."""
    lm = backend.lm
    if (
        isinstance(backend, HfBackend)
        and not backend.has_encoder
        and lm.tok_encode("a")[-1] == lm.eot_token_id
    ):
        raise UserError(
            "This tokenizer ends every text with the end-of-text token, so the model cannot go on from a "
            "prompt. Save it without add_eos_token, or add add_bos_token=False to --model_args."
        )


def check_template(backend: Backend) -> None:
    prompt = backend.apply_chat_template([{"role": "user", "content": "Halló"}])
    is_completions = isinstance(backend, ApiBackend) and is_stock(backend.lm, "_create_payload")
    if is_completions and not backend.is_chat_api and not isinstance(prompt, str):
        raise UserError(
            "A completions API cannot be sent messages. Use --model local-chat-completions, or add "
            "tokenizer_backend=huggingface,tokenized_requests=True to --model_args."
        )
    # Some multimodal models' templates take a message only as a list of parts.
    if backend.jinja_template and "Halló" not in str(prompt):
        raise UserError(
            "This chat template leaves out the text of a message, so the model would see no question. Run "
            "without --apply_chat_template, or name a tokenizer with a template for text in --model_args."
        )


def is_served(back_end: str) -> bool:
    """Raises the harness's own error for a back end that it does not have."""
    from lm_eval.api.registry import get_model

    return talks_to_server(get_model(back_end))


def check_names(back_end: str, given: dict[str, Any]) -> None:
    """Whether the weights are there, without reading any."""
    from lm_eval.api.registry import get_model

    wanted = inspect.signature(get_model(back_end)).parameters.get("pretrained")
    if wanted and wanted.default is wanted.empty and "pretrained" not in given:
        raise UserError(f"{back_end} needs pretrained=MODEL in --model_args. {_NOT_STARTED}")
    folders = dict.fromkeys([str(given.get("subfolder") or ""), ""])
    for key, signs in _SIGNS.items():
        name = given.get(key)
        # vLLM also takes an address, a repository with its quantization after a colon, or a single file.
        if not isinstance(name, str) or ":" in name or Path(name).expanduser().is_file():
            continue
        signs = (given["gguf_file"],) if key == "pretrained" and given.get("gguf_file") else signs
        files = [Path(folder, sign).as_posix() for folder in folders for sign in signs]
        if not (folder := Path(name).expanduser()).is_dir():
            _check_on_hub(key, name, files, given)
        elif not any((folder / file).exists() for file in files):
            raise UserError(f"{key}={name} holds no {signs[0]}. Name the model's own folder. {_NOT_STARTED}")


def _check_on_hub(key: str, name: str, files: list[str], given: dict[str, Any]) -> None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache

    revision, errors = str(given.get("revision") or "main"), []
    for file in files:
        try:
            if not isinstance(try_to_load_from_cache(name, file, given.get("cache_dir"), revision), str):
                get_hf_file_metadata(hf_hub_url(name, file, revision=revision), token=given.get("token"))
            return
        # The Hub's client has an error of its own for each way in which a name can be wrong.
        except Exception as error:
            errors.append(error)
    raise UserError(
        f"{key}={name} is not a folder, and the Hub does not give it at the revision {revision} "
        f"({cause_of(errors[0])}). Check the spelling, or log in if the model is gated. {_NOT_STARTED}"
    )


def check_server(backend: Backend, chat: bool) -> None:
    """Only a request shows whether a server has a model of this name."""
    from lm_eval.api.instance import Instance

    greeting = "Halló"
    prompt = backend.apply_chat_template([{"role": "user", "content": greeting}]) if chat else greeting
    # An API may refuse a limit that leaves its model no room to think.
    settings = {
        "until": [] if chat else ["\n\n"],
        "max_gen_toks": thinking_room(backend.context) if chat else 1,
    }
    try:
        backend.respond(
            "generate_until", [Instance("generate_until", {}, (prompt, settings), 0)], lambda *_: None
        )
    except Exception as error:
        raise UserError(f"The server failed a trial request: {cause_of(error)}. {_NOT_STARTED}") from error
