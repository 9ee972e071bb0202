"""Prepare the data of a run, the quick datasets first. One message names all that is missing."""

from collections.abc import Callable, Sequence

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.data import folder
from lm_eval_icelandic.errors import UserError, all_of
from lm_eval_icelandic.harness.task import IcelandicTask

_SAMPLE = """To try a few embedded rows instead, add: --metadata '{"icelandic": {"data": "sample"}}'"""


def prepare_quick(ours: Sequence[IcelandicTask], names: Sequence[str]) -> list[IcelandicTask]:
    """Do all but the scraping, and return the tasks that wait for that. `names` has stock tasks too."""
    slow = [task for task in ours if task.needs_scrape]

    def prepare(task: IcelandicTask) -> str:
        if task not in slow:
            return _load(task)
        folder.download_files(task.spec.source)
        return ""

    _for_each([*(task for task in ours if task not in slow), *slow], names, prepare)
    return slow


def scrape(slow: Sequence[IcelandicTask], names: Sequence[str]) -> None:
    _for_each(slow, names, _load)


def _load(task: IcelandicTask) -> str:
    if task.test_docs():
        return ""
    return f"{task.spec.task} has no {task.options.split} split. Leave out the option 'split'."


def _for_each(
    ours: Sequence[IcelandicTask], names: Sequence[str], prepare: Callable[[IcelandicTask], str]
) -> None:
    """`prepare` raises what is wrong with a task's source, and returns what is wrong with the task alone."""
    problems: dict[str, str] = {}
    failed_sources: dict[str, str] = {}
    for task in ours:
        name = task.spec.task
        try:
            # A task and its twin share a source, which is not worth trying twice.
            if problem := failed_sources.get(task.spec.source) or prepare(task):
                problems[name] = problem
        except UserError as error:
            problems[name] = failed_sources[task.spec.source or name] = str(error)
    if problems:
        rest = [name for name in names if name not in problems]
        way_on = f"To run the rest: --tasks {catalogue.shortest(rest)}" if rest else _SAMPLE
        raise all_of("Nothing was run, because some data is missing.", *problems.values(), way_on)
