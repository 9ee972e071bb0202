"""--use_cache: the same model goes on from it, and no other model gets its answers."""

import shutil

import pytest
import torch
from harness_runs import Scripted, evaluate
from lm_eval.api.model import CachingLM

from lm_eval_icelandic.engine.model import FastHFLM
from lm_eval_icelandic.errors import UserError


def run(lm, cache):
    return evaluate("arc_is,nqii", lm, limit=2, gen_kwargs="max_gen_toks=4", use_cache=str(cache))["results"]


def without_passes(lm):
    lm.model.register_forward_pre_hook(lambda *_: pytest.fail("the model was asked again"))
    return lm


def test_a_moved_model_goes_on_and_a_trained_one_is_refused(tiny_model, tmp_path):
    lm, cache = FastHFLM(str(tiny_model), device="cpu"), tmp_path / "cache"
    first = run(lm, cache)
    moved = shutil.copytree(tiny_model, tmp_path / "moved")
    assert run(without_passes(FastHFLM(str(moved), device="cpu")), cache) == first

    batch = torch.tensor([lm.tok_encode("Hekla er eldfjall.")])
    lm.model(batch, labels=batch).loss.backward()
    torch.optim.SGD(lm.model.parameters(), lr=1e-3).step()
    for other in (lm, FastHFLM(str(tiny_model), device="cpu", dtype="bfloat16")):
        with pytest.raises(UserError, match=r"cache_rank0.db holds the answers of another model.*new path"):
            run(other, cache)


def test_a_cache_that_names_no_model_is_used_whole(tiny_model, tmp_path):
    """As one that the harness filled for stock tasks, or for release 0.1."""
    lm = FastHFLM(str(tiny_model), device="cpu")
    cached = CachingLM(lm, f"{tmp_path}/cache_rank0.db")
    first = run(lm, tmp_path / "cache")
    del cached.dbdict["lm-eval-icelandic: model"]
    assert run(without_passes(lm), tmp_path / "cache") == first


def test_the_fingerprints_in_stored_caches_stay_valid(tiny_model, tmp_path):
    local, named = FastHFLM(str(tiny_model), device="cpu"), Scripted()
    for tensor in local.model.parameters():
        tensor.data = (torch.arange(tensor.numel()) % 7 / 8).view_as(tensor)
    named.model = "gpt-4.1"
    stored = []
    for number, lm in enumerate([local, named]):
        run(lm, tmp_path / str(number))
        stored.append(CachingLM(lm, f"{tmp_path}/{number}_rank0.db").dbdict["lm-eval-icelandic: model"])
    assert stored == ["87a90da91379", "592b7025628b"]
