"""--use_cache: the same model goes on from it, and no other model gets its answers."""

import json
import shutil
from pathlib import Path

import pytest
import torch
from harness_runs import Scripted, answers, evaluate, record
from lm_eval.api.model import CachingLM
from mock_api import ITEMS, TASK, saying
from mock_api import run as run_api
from sqlitedict import SqliteDict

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
    for key in [key for key in cached.dbdict if key.startswith("lm-eval-icelandic: ")]:
        del cached.dbdict[key]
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


def few_rows(lm):
    lm.model.get_input_embeddings().weight.data[1000:1015] += 1


def other_rope(lm):
    lm.model.config.rope_parameters = lm.model.config.rope_parameters | {"rope_theta": 500.0}


@pytest.mark.parametrize(("change", "named"), [(few_rows, "weights"), (other_rope, "rope_parameters")])
def test_a_small_change_makes_another_model(tiny_model, tmp_path, change, named):
    def fingerprint(**settings):
        return record(evaluate("arc_is", lm, limit=1, **settings), "arc_is")["model_fingerprint"]

    lm, cache = FastHFLM(str(tiny_model), device="cpu"), str(tmp_path / "cache")
    before = fingerprint(use_cache=cache)
    lm = FastHFLM(str(tiny_model), device="cpu", pack_tokens=64)
    assert fingerprint(use_cache=cache) == before
    change(lm)
    assert fingerprint() != before
    with pytest.raises(UserError, match=f"another model: it differs in {named}. "):
        fingerprint(use_cache=cache)


def test_another_server_is_another_model_but_another_key_is_not(api, tmp_path):
    cache = str(tmp_path / "cache")
    row = run_api(api(saying("já"), path="/a?key=first-key"), use_cache=cache)
    assert run_api(api(500, path="/a?key=second-key"), use_cache=cache) == row
    with pytest.raises(UserError, match="it differs in base_url"):
        run_api(api(500, path="/b"), use_cache=cache)


def test_a_cache_of_release_0_2_is_used_but_for_answers_that_may_be_outages(api, tmp_path):
    """Its keys and values, as that release wrote them for this run. One answer is empty."""
    stored = json.loads((Path(__file__).parent / "cache_of_0_2_0.json").read_bytes())
    with SqliteDict(f"{tmp_path}/cache_rank0.db", autocommit=True) as cache:
        cache.update(stored)
    results = evaluate(TASK, api(saying("nei")), apply_chat_template=True, use_cache=str(tmp_path / "cache"))
    assert len(api.bodies) == 1
    assert sorted(answers(results, TASK)) == ["já"] * (ITEMS - 1) + ["nei"]
