"""lm-eval-icelandic new"""

import argparse
import shlex
from pathlib import Path
from typing import Any

from lm_eval_icelandic.custom.choices import WAYS
from lm_eval_icelandic.custom.columns import ROLES, Columns
from lm_eval_icelandic.errors import UserError


def add_parser(subcommands: Any) -> None:
    parser = subcommands.add_parser(
        "new",
        help="make a task from your own file",
        description="Make a task from a CSV, TSV, xlsx, JSON Lines or CoNLL file.",
        epilog="columns of each kind:\n"
        + "".join(f"  {kind:16}{', '.join(roles)}\n" for kind, roles in ROLES.items())
        + "In place of `choices`, each option can have a column: a, b, c or option_1, option_2.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("name", metavar="NAME", help="the task's name, for lm_eval --tasks")
    add("--kind", required=True, type=str.lower, choices=ROLES)
    add("--language", required=True, type=str.lower, metavar="CODE", help="of the prompts, such as is or az")
    add("--test", required=True, type=Path, metavar="FILE", help="the rows to score")
    add("--train", type=Path, metavar="FILE", help="the rows to draw shots from (default: no shots)")
    add("--out", required=True, type=Path, metavar="DIR", help="the folder to write the task to")
    add("--column", action="append", default=[], metavar="ROLE=NAME", help="a column with another name")
    add("--answers", type=str.lower, choices=WAYS, help="how multiple-choice answers are written")
    add("--encoding", default="utf-8-sig", help="of text files (default: UTF-8)")
    add("--force", action="store_true", help="replace a task of this name in DIR")
    parser.set_defaults(run=_new)


def _new(arguments: argparse.Namespace) -> None:
    from lm_eval_icelandic.custom import settings, task_files
    from lm_eval_icelandic.custom.splits import SplitReader
    from lm_eval_icelandic.languages import language

    name, kind, folder = arguments.name, arguments.kind, arguments.out
    if arguments.answers and kind != "choice":
        raise UserError("--answers is for --kind choice. Leave it out.")
    task_files.check_name(name, folder, arguments.force)
    columns = Columns(kind, arguments.column)
    reader = SplitReader(kind, language(arguments.language), columns, arguments.encoding, arguments.answers)
    test, train = reader.read(arguments.test), reader.read(arguments.train) if arguments.train else []
    splits = {"train": train, "validation": [], "test": test}
    config, notes = settings.task_config(name, kind, arguments.language, splits)
    names = task_files.write_task(config, splits, folder)

    print(f"{name}: {len(test):,} test rows, {len(train):,} train rows, {config['num_fewshot']} shots")
    for note in reader.notes + notes:
        print(f"  {note}")
    command = ["lm_eval", "--include_path", str(folder), "--tasks", name]
    print(f"\nRun it:\n  {shlex.join(command)} --model hf-fast --model_args pretrained=MODEL")
    for twin in names[1:]:
        print(f"For an API that gives no log-probabilities, use --tasks {twin}")
