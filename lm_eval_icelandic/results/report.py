"""The report: one HTML file that loads nothing else."""

import base64
import hashlib
from dataclasses import dataclass
from importlib.resources import files

import jinja2

from lm_eval_icelandic.results import breakdowns, formats, items, notes, plots, scoring
from lm_eval_icelandic.results.leaderboard import Leaderboard, Row
from lm_eval_icelandic.results.samples import read_samples


@dataclass(frozen=True)
class Details:
    """What the samples show of one row."""

    row: Row
    confusions: dict[str, breakdowns.Confusion]
    breakdowns: list[breakdowns.Breakdown]
    items: str
    withheld: bool


def restricted(row: Row) -> bool:
    return not all(cell.draws[0].source.shareable for cell in row.cells.values())


def render(board: Leaderboard, include_restricted: bool) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"points": notes.points, "interval": formats.interval, "p": formats.p_text}
    script, style = (
        (files(__package__) / "templates" / name).read_text("utf-8") for name in ("items.js", "report.css")
    )
    details = [found for row in board.task_rows if (found := _details(row, include_restricted))]
    return environment.get_template("report.html").render(
        board=board,
        colours=plots.COLOURS,
        plots={row: plots.interval_plot(row, board.entrants) for row in board.rows},
        details=details,
        private=[one.row.name for one in details if restricted(one.row) and not one.withheld],
        tested=[row for row in board.rows if any(cell.difference for cell in row.cells.values())],
        marks=formats.marks,
        caveat=notes.caveat,
        tests_title=formats.tests_title(board),
        legend=notes.LEGEND,
        findings=notes.findings(board),
        notes=notes.notes(board),
        style=style,
        script=script,
        # The page's policy lets no other script run.
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _details(row: Row, include_restricted: bool) -> Details | None:
    """Of each entrant's first draw."""
    logs = {
        entrant.label: read_samples(cell.draws[0])
        for entrant, cell in row.cells.items()
        if cell.draws[0].samples
    }
    if not logs:
        return None
    shared = scoring.shared_items(row.name, list(logs.values()))
    answers = {label: [log[item] for item in shared] for label, log in logs.items()}
    withheld = restricted(row) and not include_restricted
    return Details(
        row=row,
        confusions=breakdowns.confusions(row.task, answers),
        breakdowns=breakdowns.breakdowns(row.task, answers),
        items=items.pack(row.task, answers, with_text=not withheld),
        withheld=withheld,
    )
