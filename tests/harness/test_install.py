"""The wheel, installed in an environment of its own, and the hook that it runs at every interpreter start."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from harness_runs import write_stock_task

from lm_eval_icelandic import catalogue

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    done = subprocess.run(
        list(map(str, command)), capture_output=True, encoding="utf-8", check=False, **options
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return done


def test_a_bare_lm_eval_finds_the_wheels_tasks_and_uninstalling_leaves_nothing(tmp_path):
    venv.create(tmp_path / "env")
    python = tmp_path / "env/bin/python"
    packages = Path(
        run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").stdout.strip()
    )
    # Lends the dependencies, but not the checkout, which is found through a .pth file of its own.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    pip = [sys.executable, "-m", "pip"]
    run(*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, ROOT)
    run(*pip, "--python", python, "install", "--no-deps", "--ignore-installed", *tmp_path.glob("*.whl"))

    work = tmp_path / "work"
    (work / "nqii").mkdir(parents=True)
    write_stock_task(work, "stock")
    ascii_locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": "utf-8"}
    done = run(
        *(
            python,
            "-m",
            "lm_eval",
            "--model",
            "dummy",
            "--tasks",
            "icelandic_suite,stock",
            "--include_path",
            ".",
        ),
        *("--metadata", '{"icelandic": {"data": "sample"}, "api_key": "hunter2"}', "--output_path", "out"),
        "--log_samples",
        cwd=work,
        env=os.environ | ascii_locale,
    )
    assert str(packages / "lm_eval_icelandic/task_yamls/nqii.yaml") in done.stderr
    assert "icelandic_suite [sample] (mean of 7 Icelandic tasks)" in done.stdout
    configs = json.loads(next(work.rglob("results_*.json")).read_bytes())["configs"]
    assert set(configs) == {"stock", *catalogue.members("icelandic_suite")}
    assert "hunter2" not in json.dumps(configs["nqii"])
    assert "Þjórsá" in next(work.rglob("samples_nqii_*")).read_text("utf-8")
    assert "hotter_and_colder" in run(python.with_name("lm-eval-icelandic"), "tasks").stdout

    run(*pip, "--python", python, "uninstall", "--yes", "lm-eval-icelandic")
    assert [path.name for path in packages.iterdir()] == ["dependencies.pth"]


def test_the_hook_imports_nothing_at_interpreter_start():
    code = (
        "import sys; before = set(sys.modules); import lm_eval_icelandic.harness.hooks as hooks; "
        "hooks.install();print(*sorted(set(sys.modules) - before))"
    )
    loaded = run(sys.executable, "-S", "-c", code, cwd=ROOT).stdout.split()
    assert loaded == ["lm_eval_icelandic", "lm_eval_icelandic.harness", "lm_eval_icelandic.harness.hooks"]


def test_include_path_works_without_the_hook():
    code = f"""
import sys; sys.path += [{sysconfig.get_path("purelib")!r}, {str(ROOT)!r}]
import lm_eval
from lm_eval.tasks import TaskManager
options = {{"icelandic": {{"data": "sample"}}}}
assert not TaskManager(include_defaults=False).all_tasks
manager = TaskManager(include_defaults=False, include_path={str(catalogue.TASK_YAMLS)!r}, metadata=options)
results = lm_eval.simple_evaluate("dummy", tasks=["nqii"], task_manager=manager, torch_random_seed=None)
print(results["results"]["nqii"]["sample_len"])
"""
    assert run(sys.executable, "-S", "-c", code).stdout.split() == ["4"]


@pytest.mark.parametrize(
    ("module", "source", "call"),
    [
        ("tasks", "class TaskManager:\n def __init__(self, folders=()): print('works')", "TaskManager()"),
        (
            "tasks",
            "class TaskManager:\n def __init__(self, include_path=()): print('works')",
            "TaskManager()",
        ),
        ("evaluator", "def run(): print('works')", "run()"),
        ("models", "def load(): print('works')", "load()"),
    ],
)
def test_a_harness_whose_internals_have_moved_says_so_and_keeps_working(module, source, call, tmp_path):
    (tmp_path / "lm_eval").mkdir()
    (tmp_path / "lm_eval/__init__.py").touch()
    (tmp_path / f"lm_eval/{module}.py").write_text(source)
    done = run(sys.executable, "-c", f"from lm_eval.{module} import *; {call}", cwd=tmp_path)
    assert done.stdout == "works\n" and "does not work with this version of lm-eval" in done.stderr


def test_a_harness_that_lacks_what_our_tasks_import_says_so(tmp_path):
    (tmp_path / "lm_eval").mkdir()
    (tmp_path / "lm_eval/__init__.py").touch()
    command = [sys.executable, "-c", "import lm_eval_icelandic.harness.task"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "UserError: lm-eval-icelandic does not work with this version of lm-eval (No module" in done.stderr
