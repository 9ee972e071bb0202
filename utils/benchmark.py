"""Time `hf-fast` against `hf`, and against llama.cpp if `llama-server` is on the PATH.

Every side runs through the `lm_eval` command, on the rows in the data folder. Arguments after `--` go to
that command, as in `-- --num_fewshot 0`. docs/speed.md describes the method.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import torch
from benchmark_report import print_report, summarize
from benchmark_server import llama_server
from transformers import AutoConfig
from write_gguf import write_gguf

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.data.source import source


class Items(NamedTuple):
    """How many items each side is timed on."""

    fast: int
    stock: int  # at batch size 1
    server: int
    per_batch_of_8: int  # enough to fill one batch of `hf`


# `hf-fast` needs many, or its shots and last answers, which a full run has only once, weigh too much.
# `hf` scores an item's labels in one row of the batch if each is one token, and else in a row each.
ITEMS = {
    "hotter_and_colder": Items(512, 2, 16, 3),
    "scala_is": Items(256, 2, 16, 4),
    "arc_is": Items(80, 4, 8, 8),
    "winogrande_is": Items(80, 4, 8, 8),
    "mim_gold_ner": Items(384, 4, 8, 8),
    "nqii": Items(96, 4, 8, 8),
    "rrn": Items(64, 8, 4, 8),  # Its answers differ so much in length that fewer would mislead.
}
OTHER_ITEMS = Items(32, 4, 8, 8)
QUICK_SHARE = 8


class Server(NamedTuple):
    """One way to run llama.cpp. Each task counts the fastest."""

    slots: int
    options: str
    only: tuple[str, ...] = ()  # the tasks that it has a chance on, if not all


# On the CPU the 16-bit formats are slower, and flash attention wins only while reading long inputs.
WEIGHT_FORMAT = "f32"
PLAIN_ATTENTION = "--flash-attn off --cache-type-k f32 --cache-type-v f32"
DRAFTS = "--spec-type ngram-simple --spec-ngram-simple-size-n 3 --spec-ngram-simple-size-m 8"
SERVERS = {
    "drafts": Server(1, f"{PLAIN_ATTENTION} {DRAFTS}"),
    "flash attention": Server(
        1, "--flash-attn on", ("scala_is", "arc_is", "winogrande_is", "mmlu_az", "nqii")
    ),
    "4 slots": Server(4, PLAIN_ATTENTION, ("mim_gold_ner", "rrn")),
}


@dataclass
class Bench:
    options: argparse.Namespace
    folder: Path

    def items(self, side: str, batch_size: int = 1) -> dict[str, int]:
        counts = {}
        for task in self.options.tasks:
            row = ITEMS.get(task, OTHER_ITEMS)
            pool = self.options.items or row.fast // (QUICK_SHARE if self.options.quick else 1)
            count = pool if side == "fast" else getattr(row, side) // (2 if self.options.quick else 1)
            counts[task] = min(pool, max(1, count, row.per_batch_of_8 * batch_size // 8))
        return counts

    def probe(self, name: str, back_end: str, items: dict[str, int], *arguments: str, slots: int = 0) -> dict:
        """Run one side in a process of its own, so that its start-up and peak memory are its own."""
        print(f"Timing {name} ...", file=sys.stderr)
        pool = self.items("fast")
        plan = {"back_end": back_end, "pool": pool, "items": items, "slots": slots, "started": time.time()}
        plan_path, output = self.folder / "plan.json", self.folder / "output.json"
        plan_path.write_text(json.dumps(plan))
        command = [sys.executable, str(Path(__file__).with_name("benchmark_probe.py")), plan_path, output]
        command += ["--tasks", ",".join(items), "--limit", str(max(pool.values()) + slots)]
        done = subprocess.run([*command, *arguments, *self.options.harness], capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{name} failed:\n{done.stderr[-3000:]}")
        side = {"name": name, **json.loads(output.read_text())}
        for task, timing in side["tasks"].items():
            print(f"  {task}: {timing['seconds_per_item']:.3g} s an item", file=sys.stderr)
        return side

    def local(self, back_end: str, dtype: str, batch_size: int = 1) -> dict:
        is_fast = back_end == "hf-fast"
        return self.probe(
            f"{back_end}, {dtype}" + ("" if is_fast else f", batch {batch_size}"),
            back_end,
            self.items("fast") if is_fast else self.items("stock", batch_size),
            *("--model_args", f"pretrained={self.options.model},dtype={dtype}"),
            *("--batch_size", str(batch_size), "--device", self.options.device),
        )

    def served(self) -> Iterator[dict]:
        model, path = self.options.model, self.folder / "model.gguf"
        write_gguf(model, path, WEIGHT_FORMAT)
        context = AutoConfig.from_pretrained(model).max_position_embeddings
        for name, (slots, options, only) in SERVERS.items():
            items = {task: count for task, count in self.items("server").items() if not only or task in only}
            if not items:
                continue
            with llama_server(path, slots, context, f"--threads {torch.get_num_threads()} {options}") as url:
                client = (
                    f"--model_args=model={model},base_url={url}/v1/completions,num_concurrent={slots},"
                    f"max_length={context},tokenizer_backend=huggingface,tokenized_requests=False,timeout=3600"
                )
                side = self.probe(f"llama.cpp, {name}", "local-completions", items, client, slots=slots)
            yield side | {"peak_bytes": None}  # The probe saw only the client.


def matmul_rate(device: str) -> float:
    """Return the best rate of large 32-bit matrix products here, in operations a second."""
    size, best = 2048, float("inf")
    matrix = torch.randn(size, size, device=device)
    for _ in range(20):
        start = time.perf_counter()
        (matrix @ matrix)[0, 0].item()
        best = min(best, time.perf_counter() - start)
    return 2 * size**3 / best


def full_sizes(names: list[str]) -> dict[str, int]:
    """Return the published size of the test split, for those tasks that are ours."""
    specs = catalogue.tasks()
    ours = [name for name in names if name in specs and specs[name].source]
    return {name: source(specs[name].source).sizes.test for name in ours}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--quick", action="store_true", help="fewer items, float32 and batch size 1 only, and no llama.cpp")
    add("--json", type=Path, metavar="FILE", help="write every figure here")
    add("--model", default="HuggingFaceTB/SmolLM2-135M")
    add("--device", default="cpu")
    add("--tasks", nargs="+", default=["icelandic_suite"], help="tasks or our groups, with commas or spaces")
    add("--items", type=int, help="time hf-fast on this many items of each task")
    add("--dtypes", nargs="+", help="default: float32 bfloat16")
    add("--batch-sizes", nargs="+", type=int, help="for hf; each task counts its fastest (default: 1 8)")
    add("--no-server", action="store_true", help="leave llama.cpp out")
    add("harness", nargs="*", help="further arguments for lm_eval, after --")
    options = parser.parse_args()
    names = ",".join(options.tasks).split(",")
    options.tasks = [task for name in names for task in catalogue.members(name)]
    options.dtypes = options.dtypes or (["float32"] if options.quick else ["float32", "bfloat16"])
    options.batch_sizes = options.batch_sizes or ([1] if options.quick else [1, 8])
    return options


def main() -> None:
    options = parse_arguments()
    with_server = not (options.quick or options.no_server)
    if with_server and not shutil.which("llama-server"):
        print("llama-server is not on the PATH, so llama.cpp is left out.", file=sys.stderr)
        with_server = False
    rate, sizes = matmul_rate(options.device), full_sizes(options.tasks)
    report: dict[str, Any] = {"model": options.model, "matmul_flops": rate, "dtypes": {}}
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, Path(folder))
        for dtype in options.dtypes:
            fast = bench.local("hf-fast", dtype)
            peers = {"hf": [bench.local("hf", dtype, size) for size in options.batch_sizes]}
            if with_server and dtype == "float32":
                peers["llama.cpp"] = list(bench.served())
            report["dtypes"][dtype] = summarize(fast, peers, sizes, rate)
            if options.json:  # After each precision, so that a stopped run keeps what it has.
                options.json.write_text(json.dumps(report, indent=2))
    print_report(report)


if __name__ == "__main__":
    main()
