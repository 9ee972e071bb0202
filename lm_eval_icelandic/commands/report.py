"""lm-eval-icelandic report"""

import argparse
from pathlib import Path
from typing import Any

from lm_eval_icelandic.commands.compare import add_run_arguments
from lm_eval_icelandic.errors import UserError


def add_parser(subcommands: Any) -> None:
    parser = subcommands.add_parser("report", help="write one HTML file of scores, plots and items")
    add_run_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, default=Path("report.html"), metavar="FILE")
    parser.add_argument(
        "--include-restricted",
        action="store_true",
        help="also show text that may not be passed on; the report is then for your eyes only",
    )
    parser.set_defaults(run=_report)


def _report(arguments: argparse.Namespace) -> None:
    from lm_eval_icelandic.files import write_atomically
    from lm_eval_icelandic.results import entrants, leaderboard, report

    # Which also keeps a slip of the hand from overwriting results.
    if arguments.output.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"The report is a web page. Name an .html file, not {arguments.output}.")
    board = leaderboard.build(entrants.load(arguments.runs, arguments.tasks))
    page = report.render(board, arguments.include_restricted)
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(arguments.output, page)
    print(f"Wrote {arguments.output}")
    if names := ", ".join(dict.fromkeys(row.name for row in board.task_rows if report.restricted(row))):
        print(
            f"It holds restricted text of {names}. Do not pass it on."
            if arguments.include_restricted
            else f"The text of {names} may not be passed on and is left out. To see it: --include-restricted"
        )
