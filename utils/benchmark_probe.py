"""Run the `lm_eval` command with a stopwatch on its back end. benchmark.py starts this, once for each side.

    python utils/benchmark_probe.py PLAN.json OUTPUT.json LM_EVAL_ARGUMENTS...

Each task is timed apart, on the items that the plan asks for. The other items get dummy answers, so the
scores that the harness prints mean nothing.
"""

import json
import resource
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import Any

from lm_eval.__main__ import cli_evaluate
from lm_eval.api.instance import Instance
from lm_eval.api.registry import get_model

from lm_eval_icelandic.engine.forward import last_mlp
from lm_eval_icelandic.engine.tree import shared_length
from lm_eval_icelandic.harness import run
from lm_eval_icelandic.harness.backends.base import Backend

DUMMY = {"loglikelihood": (0.0, False), "generate_until": "."}
Item = list[Instance]  # the requests of one row


def typical(pool: list[Item], count: int) -> list[Item]:
    """Return the items nearest to the mean length, which `hf` pads as little as in a full run."""
    middle = mean(len(item[0].args[0]) for item in pool)
    return sorted(pool, key=lambda item: abs(len(item[0].args[0]) - middle))[:count]


def one_token(request: Instance, prompt: str = "") -> Instance:
    return replace(request, arguments=(prompt or request.args[0], {"until": [], "max_gen_toks": 1}))


def least_flops(lm: Any, requests: list[Instance], answers: list) -> dict[str, int]:
    """Count the arithmetic that computing each distinct token once takes."""
    config = lm.model.config.get_text_config()
    vocabulary = lm.model.get_output_embeddings().weight.numel()
    layers = lm.model.num_parameters(exclude_embeddings=True) - vocabulary * (not config.tie_word_embeddings)
    head = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
    per_key = 4 * config.num_attention_heads * head
    # The last layer's attention and MLP are needed only where logits are read.
    last_layer = sum(weight.numel() for weight in last_mlp(lm.model).parameters())

    sequences = []
    for request, answer in zip(requests, answers, strict=True):
        context, ending = request.args[0], answer if isinstance(answer, str) else request.args[1]
        tokens = lm.tok_encode(context + ending)
        sequences.append((tokens[:-1], len(lm.tok_encode(context)) - 1))
    weights = attention = 0
    previous: list[int] = []
    for tokens, first_read in sorted(sequences):
        new = range(shared_length(previous, tokens), len(tokens))
        read = range(max(new.start, first_read), new.stop)
        weights += 2 * (layers - last_layer) * len(new) + 2 * (last_layer + vocabulary) * len(read)
        keys, last_keys = (sum(position + 1 for position in some) for some in (new, read))
        attention += per_key * ((config.num_hidden_layers - 1) * keys + last_keys)
        previous = tokens
    return {"weights": weights, "attention": attention}


class Stopwatch:
    def __init__(self, plan: dict[str, Any]) -> None:
        self.plan = plan
        self.report: dict[str, Any] = {"tasks": {}}
        self.back_end = get_model(plan["back_end"])
        self.methods = {kind: getattr(self.back_end, kind) for kind in DUMMY}

    def timed(self, kind: str) -> Callable:
        def answer_all(lm: Any, requests: list[Instance]) -> list:
            self.report.setdefault("start_up", time.time() - self.plan["started"])
            # The first call sets up threads and kernels, which should not count against a few items.
            self.methods["generate_until"](lm, [one_token(requests[0], "Warm up.")])
            tasks: dict[str, dict[int, Item]] = defaultdict(lambda: defaultdict(list))
            for request in requests:
                tasks[request.task_name][request.doc_id].append(request)
            # The few items that are asked again must not replace their task's timing.
            for task in [task for task in tasks if task not in self.report["tasks"]]:
                self.report["tasks"][task] = self.time_task(lm, kind, task, list(tasks[task].values()))
            return [DUMMY[kind]] * len(requests)

        return answer_all

    def time_task(self, lm: Any, kind: str, task: str, items: list[Item]) -> dict[str, Any]:
        pool = items[: self.plan["pool"][task]]
        chosen = typical(pool, self.plan["items"][task])
        requests = [request for item in chosen for request in item]
        if self.plan["back_end"] == "local-completions":
            # The server is spared the shots: a full run computes them once for each of its slots.
            spare = [item for item in items if item not in chosen]
            self.methods["generate_until"](lm, [one_token(item[0]) for item in spare[: self.plan["slots"]]])
            if kind == "loglikelihood":  # It cannot score a given text; this is the cheapest equivalent.
                kind, requests = "generate_until", [one_token(item[0]) for item in chosen]

        start = time.perf_counter()
        answers = self.methods[kind](lm, requests)
        seconds = time.perf_counter() - start
        report = {
            "items": len(chosen),
            "seconds_per_item": seconds / len(chosen),
            "answers": {f"{r.doc_id}/{r.idx}": answer for r, answer in zip(requests, answers, strict=True)},
        }
        if self.plan["back_end"] == "hf-fast":
            report["flops"] = least_flops(lm, requests, answers)
        return report


def main() -> None:
    plan, output = json.loads(Path(sys.argv[1]).read_text()), Path(sys.argv[2])
    stopwatch = Stopwatch(plan)
    for kind in DUMMY:
        setattr(stopwatch.back_end, kind, stopwatch.timed(kind))
    if plan["back_end"] == "local-completions":
        # Our own client would pass the stopwatch by, and refuse the log-likelihood tasks.
        run.backend_of = Backend
    sys.argv = ["lm_eval", "--model", plan["back_end"], *sys.argv[3:]]
    cli_evaluate()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    output.write_text(json.dumps(stopwatch.report | {"peak_bytes": peak}))


if __name__ == "__main__":
    main()
