"""The lm-eval-icelandic command: all that the harness does not do."""

import argparse
import logging
import sys
from collections.abc import Sequence

from lm_eval_icelandic.commands import compare, data, export, new, report, tasks
from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.safe_text import without_url_folders

# Each has `add_parser(subcommands)`, which sets the default `run` to a function of the parsed arguments.
COMMANDS = (tasks, data, new, compare, report, export)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="lm-eval-icelandic",
        description="Icelandic and Azerbaijani benchmarks. Models are run by `lm_eval`, not by this.",
    )
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in COMMANDS:
        command.add_parser(subcommands)
    parsed = parser.parse_args(arguments)
    logging.basicConfig(format="%(message)s")
    # A terminal or pipe whose code page lacks þ or ə must not end the command.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        parsed.run(parsed)
    except BrokenPipeError:
        return 141
    except (UserError, OSError) as error:
        print(without_url_folders(f"error: {error}"), file=sys.stderr)
        return 1
    except KeyboardInterrupt as interrupt:
        print(interrupt, file=sys.stderr)
        return 130
    return 0
