"""lm-eval-icelandic data fetch, and data status"""

import argparse
from pathlib import Path
from typing import Any

from lm_eval_icelandic.errors import UserError, all_of

_SIZES = "train / validation / test"


def add_parser(subcommands: Any) -> None:
    parser = subcommands.add_parser("data", help="prepare datasets ahead of time, or see what is there")
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    fetch = actions.add_parser("fetch", help="download and prepare datasets")
    fetch.add_argument(
        "names", nargs="*", metavar="NAME", help="tasks, groups or 'all' (default: icelandic_suite)"
    )
    fetch.add_argument(
        "--from",
        dest="downloaded",
        type=Path,
        metavar="PATH",
        help="a file, folder or archive that you downloaded",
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

    names = _datasets(arguments.names or ["icelandic_suite"])
    if arguments.downloaded and len(names) != 1:
        raise UserError(
            "--from takes the files of one dataset. Name it, as in `data fetch nqii --from PATH`."
        )
    again, waiting = arguments.force or arguments.downloaded, []
    problems: list[str] = []
    # A scrape comes last, so that no other failure waits for it.
    for name in sorted(names, key=lambda name: source(name).scraped):
        try:
            if not source(name).files:
                print(f"{name}: generated when it is run")
            elif problems and source(name).scraped and (again or not folder.is_ready(name)):
                folder.download_files(name)
                waiting.append(f"{name} takes long, and was not started. `data fetch {name}` does it alone.")
            else:
                dataset = folder.fetch(name, arguments.downloaded, force=True) if again else folder.load(name)
                print(f"{name}: {dataset.status}, {_sizes(dataset)} rows")
        except UserError as error:
            problems.append(str(error))
    if problems:
        raise all_of(f"{len(problems)} of {len(names)} datasets could not be prepared.", *problems, *waiting)


def _status(_: argparse.Namespace) -> None:
    from tabulate import tabulate

    from lm_eval_icelandic.data import folder
    from lm_eval_icelandic.data.source import source

    def describe(name: str) -> dict[str, str]:
        if not source(name).files:
            return {"status": "generated"}
        if not folder.path_of(name).exists():
            return {"status": "missing"}
        try:
            dataset = folder.load(name)
        except UserError as error:
            return {"status": "damaged", "note": str(error).removeprefix(f"{name}: ")}
        counts = {"unusable": sum(dataset.unusable.values()), "filtered": sum(dataset.filtered.values())}
        left_out = ", ".join(f"{count} {word}" for word, count in counts.items() if count)
        return {"status": dataset.status, _SIZES: _sizes(dataset), "left out": left_out, "note": dataset.note}

    blank = dict.fromkeys(["dataset", "status", _SIZES, "left out", "note"], "")
    print(f"Data folder: {folder.folder()}\n")
    print(tabulate([blank | {"dataset": name} | describe(name) for name in _datasets(["all"])], "keys"))


def _sizes(dataset: Any) -> str:
    return " / ".join(str(len(dataset.splits[split])) for split in ("train", "validation", "test"))
