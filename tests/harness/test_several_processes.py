"""`accelerate launch` with real processes on the CPU, against one process."""

import json
import os
import socket
import subprocess
import sys

import pytest
from harness_runs import evaluate, record, write_stock_task
from lm_eval.api.registry import get_model

TASKS = "scala_is,arc_is,nqii,rrn,azerbaijani_core"


def launch(machines, *arguments, **variables):
    """Run `lm_eval` in two processes, on one machine or as if on two. Returns each launcher's status."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # accelerate starts several processes only under --multi_gpu, and the variable keeps them on the CPU.
    command = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes=2"]
    command += [f"--num_machines={machines}", "--main_process_ip=127.0.0.1", f"--main_process_port={port}"]
    environment = os.environ | {"ACCELERATE_USE_CPU": "true"} | variables
    launchers = [
        subprocess.Popen([*command, f"--machine_rank={rank}", "-m", "lm_eval", *arguments], env=environment)
        for rank in range(machines)
    ]
    try:
        return [launcher.wait(timeout=300) for launcher in launchers]
    finally:
        for launcher in launchers:
            launcher.terminate()


@pytest.mark.parametrize(("back_end", "machines"), [("hf", 2), ("hf-fast", 1)])
def test_two_processes_give_the_results_of_one(back_end, machines, tiny_model, tmp_path):
    arguments = ["--model", back_end, "--model_args", f"pretrained={tiny_model}", "--tasks", TASKS]
    arguments += ["--limit=3", "--gen_kwargs", "max_gen_toks=6", "--output_path", tmp_path, "--log_samples"]
    assert launch(machines, *arguments, "--metadata", '{"icelandic": {"data": "sample"}}') == [0] * machines

    (saved,) = tmp_path.rglob("results_*.json")
    several = json.loads(saved.read_bytes())
    one = evaluate(
        TASKS, get_model(back_end)(str(tiny_model), device="cpu"), limit=3, gen_kwargs="max_gen_toks=6"
    )
    assert several["results"] == one["results"]
    assert [record(several, task) for task in one["configs"]] == [
        record(one, task) for task in one["configs"]
    ]
    assert record(one, "scala_is")["shots_lost"] == 3
    lines = next(tmp_path.rglob("samples_nqii_*")).read_bytes().splitlines()
    assert [json.loads(line)["doc_id"] for line in lines] == [0, 2, 1]


def test_data_is_prepared_once_and_too_few_items_end_every_process(upstreams, tiny_model, capfd):
    upstreams.publish("winogrande_is")
    arguments = ["--model=hf-fast", f"--model_args=pretrained={tiny_model}", "--tasks=winogrande_is"]
    # Each launcher ends only its own process, so both must stop by themselves.
    assert launch(2, *arguments, "--limit=1", HF_ENDPOINT=upstreams.address) == [1, 1]
    printed = capfd.readouterr().err
    assert printed.count("error: winogrande_is has 1 items to score, too few for 2 processes") == 2
    assert (printed.count("Preparing winogrande_is"), list(upstreams.downloads.values())) == (1, [1])


def test_a_process_that_fails_after_the_last_request_ends_the_other(tiny_model, tmp_path, capfd):
    task = tmp_path / "stock.yaml"
    write_stock_task(tmp_path, task.stem)
    (tmp_path / "rows.json").write_text((tmp_path / "rows.json").read_text() * 2)
    task.write_text(task.read_text().removesuffix("}") + ', "process_results": !function judge.score}')
    (tmp_path / "judge.py").write_text(
        "import os\nscore = lambda *_: {'exact_match': 1 / (os.environ['RANK'] == '0')}"
    )
    arguments = ["--model=hf-fast", f"--model_args=pretrained={tiny_model}", f"--tasks={task}"]
    assert launch(2, *arguments, "--gen_kwargs", "max_gen_toks=1") == [1, 1]
    assert "ZeroDivisionError" in capfd.readouterr().err
