"""lm-eval-icelandic data fetch, and data status"""

import argparse
from pathlib import Path
from typing import Any

from lm_eval_icelandic.errors import UserError, all_of


def add_parser(subcommands: Any) -> None:
    parser = subcommands.add_parser("data", help="prepare datasets ahead of time, or see what is there")
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    fetch = actions.add_parser("fetch", help="download and prepare datasets")
    fetch.add_argument(
        "names", nargs="*", metavar="NAME", help="tasks, groups or 'all' (default: icelandic_suite)"
    )
    fetch.add_argument(
        "--from", dest="downloaded", type=Path, metavar="PATH", help="files downloaded by hand"
    )
    fetch.add_argument("--force", action="store_true", help="prepare again what is already there")
    fetch.set_defaults(run=_fetch)
    actions.add_parser("status", help="show what the data folder holds").set_defaults(run=_status)


def _datasets(names: list[str]) -> list[str]:
    from lm_eval_icelandic import catalogue

    tasks = catalogue.tasks()
    wanted = [name.strip().lower() for listed in names for name in listed.split(",") if name.strip()]
    members = [task for name in wanted for task in (tasks if name == "all" else catalogue.members(name))]
    if unknown := [name for name in members if name not in tasks]:
        raise UserError(
            f"There is no task or group named {', '.join(unknown)}. See `lm-eval-icelandic tasks`."
        )
    return list(dict.fromkeys(tasks[name].source for name in members))


def _fetch(arguments: argparse.Namespace) -> None:
    from lm_eval_icelandic.data import folder
    from lm_eval_icelandic.data.source import source

    names, problems = _datasets(arguments.names or ["icelandic_suite"]), []
    if arguments.downloaded and len(names) != 1:
        raise UserError(
            "--from takes the files of one dataset. Name it, as in `data fetch nqii --from PATH`."
        )
    for name in names:
        try:
            if not source(name).files:
                print(f"{name}: generated when it is run")
                continue
            again = arguments.force or arguments.downloaded
            dataset = folder.fetch(name, arguments.downloaded, force=True) if again else folder.load(name)
            print(f"{name}: {dataset.status}, {_sizes(dataset)} rows")
        except UserError as error:
            problems.append(str(error))
    if problems:
        raise all_of(f"{len(problems)} of {len(names)} datasets could not be prepared.", *problems)


def _status(_: argparse.Namespace) -> None:
    from tabulate import tabulate

    from lm_eval_icelandic.data import folder
    from lm_eval_icelandic.data.source import source

    def describe(name: str) -> tuple[str, ...]:
        if not source(name).files:
            return name, "generated"
        if not folder.path_of(name).exists():
            return name, "missing"
        try:
            dataset = folder.load(name)
        except UserError as error:
            return name, "damaged", "", str(error).removeprefix(f"{name}: ")
        return name, dataset.status, _sizes(dataset), dataset.note

    rows = [(*describe(name), "", "")[:4] for name in _datasets(["all"])]
    print(f"Data folder: {folder.folder()}\n")
    print(tabulate(rows, ["dataset", "status", "train / validation / test", "note"]))


def _sizes(dataset: Any) -> str:
    return " / ".join(str(len(dataset.splits[split])) for split in ("train", "validation", "test"))
