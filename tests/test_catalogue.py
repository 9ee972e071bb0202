"""The task YAMLs, and all that is generated from them."""

import json
import subprocess
import sys

import write_cards
import write_twins
from lm_eval.tasks import TaskManager

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.cli import main


def test_the_harness_finds_every_yaml():
    files = [path.stem for path in catalogue.TASK_YAMLS.rglob("*.yaml")]
    assert TaskManager(include_defaults=False).all_tasks == sorted(files)


def test_the_suite_is_fixed():
    expected = "hotter_and_colder mim_gold_ner scala_is nqii arc_is winogrande_is rrn mmlu_az ner_az"
    assert catalogue.members("icelandic_suite") == expected.split()
    assert all(catalogue.tasks()[name].generates for name in catalogue.members("icelandic_suite_gen"))


def test_twins_are_current():
    on_disk = {path: path.read_text("utf-8") for path in write_twins.FOLDER.iterdir()}
    assert on_disk == write_twins.files(), "run `make generate`"


def test_cards_are_current():
    assert write_cards.CARDS.read_text("utf-8") == write_cards.page(), "run `make generate`"


def test_prompt_lengths_are_current(real_data):
    stored = json.loads(write_cards.LENGTHS.read_bytes())
    assert stored == write_cards.measure_all(), "run `make generate DATA=...`"


def test_the_command_lists_every_task_and_group(capsys):
    assert main(["tasks"]) == 0
    listed = {line.split()[0] for line in capsys.readouterr().out.splitlines() if line.strip()}
    for name in catalogue.tasks() | catalogue.groups():
        assert listed & {name, name.removesuffix("_gen") + "[_gen]"}, name


def test_only_the_engine_imports_torch():
    code = """
import importlib, pkgutil, sys, lm_eval_icelandic as package
for left_out in (("engine", "harness"), ("engine",)):
    for module in pkgutil.walk_packages(package.__path__, "lm_eval_icelandic."):
        if module.name.split(".")[1] not in left_out:
            importlib.import_module(module.name)
    print({"torch", "lm_eval"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n{'lm_eval'}\n"
