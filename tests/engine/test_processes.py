"""Several processes on the CPU share out the items of a stock task, and give the scores of one."""

import gc
import json
import os
import subprocess
import sys
from pathlib import Path

import lm_eval
import pytest
import torch
from lm_eval.tasks import TaskManager

from lm_eval_icelandic.engine.model import FastHFLM


def evaluate(lm, folder):
    """Return the results, or None on every rank but the first, and how many items this process scored."""
    task = {
        "task": "sums",
        "dataset_path": "json",
        "dataset_kwargs": {"data_files": {"test": f"{folder}/rows.jsonl"}, "cache_dir": f"{folder}/cache"},
        "test_split": "test",
        "output_type": "loglikelihood",
        "doc_to_text": "question",
        "doc_to_target": "answer",
        "metric_list": [{"metric": "perplexity"}],
    }
    scored, score = [], lm.loglikelihood
    lm.loglikelihood = lambda requests: (
        scored.extend({request.doc_id for request in requests}) or score(requests)
    )
    manager = TaskManager(include_defaults=False)
    output = lm_eval.simple_evaluate(lm, tasks=[task], task_manager=manager, bootstrap_iters=0)
    return {"rank": lm.rank, "items": sorted(scored), "result": output and output["results"]["sums"]}


def tensors_left_by_gathering(lm):
    """A tensor that another thread still has to free can abort the process as it exits."""
    sys.setswitchinterval(60)  # Other threads now get the GIL only when this one waits.
    gc.freeze()  # From here on, only new objects are listed.
    left = 0
    for _ in range(100):
        lm.gather_object("results")
        left += sum(type(thing) is torch.Tensor for thing in gc.get_objects())
    return left


def test_two_processes(small_model, tokenizer, tmp_path):
    small_model().save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    rows = [{"question": f"What is {n} and {n}?", "answer": f" {2 * n}"} for n in range(5)]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    alone = evaluate(FastHFLM(str(tmp_path), device="cpu"), tmp_path)

    launch = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2"]
    subprocess.run(
        [*launch, __file__, tmp_path],
        check=True,
        timeout=300,
        env=os.environ | {"ACCELERATE_USE_CPU": "true"},
    )
    first, second = (json.loads((tmp_path / f"rank{rank}.json").read_text()) for rank in range(2))
    assert (first["items"], second["items"]) == ([0, 2, 4], [1, 3])
    assert first["result"]["perplexity,none"] == pytest.approx(alone["result"]["perplexity,none"], rel=1e-4)
    assert (first["tensors_left"], second["tensors_left"]) == (0, 0)


if __name__ == "__main__":
    lm = FastHFLM(sys.argv[1], device="cpu")
    outcome = evaluate(lm, sys.argv[1]) | {"tensors_left": tensors_left_by_gathering(lm)}
    Path(sys.argv[1], f"rank{outcome['rank']}.json").write_text(json.dumps(outcome))
