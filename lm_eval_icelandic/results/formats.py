"""The leaderboard as text: for a terminal, Markdown, LaTeX, CSV and JSON."""

import csv
import io
import json
import re
import textwrap
from collections.abc import Callable
from typing import Any

from tabulate import tabulate

from lm_eval_icelandic.results.entrants import Entrant
from lm_eval_icelandic.results.leaderboard import Cell, Leaderboard, Row
from lm_eval_icelandic.results.notes import LEGEND, caveat, findings, notes, points
from lm_eval_icelandic.results.statistics import Estimate
from lm_eval_icelandic.results.troubles import TROUBLES

Table = list[list[str]]
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After the \\ that ends a row, these would be read as its options.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
}


def interval(estimate: Estimate) -> str:
    if not estimate.noise:
        return "[no interval]"
    return f"[{points(estimate.low)}, {points(estimate.high)}]"


def marks(row: Row, cell: Cell) -> str:
    return "~" * row.at_baseline(cell) + "!" * cell.flagged


def p_text(p_value: float) -> str:
    return "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def tests_title(board: Leaderboard) -> str:
    return (
        f"Differences from {board.entrants[0].label}, by paired bootstrap. Each interval is for its own row; "
        "p and the verdict are corrected for all the rows (Holm)."
    )


def verdict(board: Leaderboard, row: Row, entrant: Entrant) -> str:
    why = caveat(board, row, entrant)
    return row.cells[entrant].verdict + (f" ({why})" if why else "")


def _scores(board: Leaderboard, escape: Callable[[str], str] = str, best: str = "{}") -> Table:
    """`best` is the template of a row's highest score."""

    def text(row: Row, cell: Cell | None) -> str:
        if cell is None:
            return "-"
        score = (best if row.leads(cell) else "{}").format(points(cell.score.value))
        return f"{score} {escape(f'{interval(cell.score)} {marks(row, cell)}'.strip())}"

    header = ["task", "metric", "items", "baseline", *(entrant.label for entrant in board.entrants)]
    return [list(map(escape, header))] + [
        [escape(row.title), escape(row.metric), str(row.items), points(row.baseline)]
        + [text(row, row.cells.get(entrant)) for entrant in board.entrants]
        for row in board.rows
    ]


def _tests(board: Leaderboard, escape: Callable[[str], str] = str) -> Table:
    """Empty where nothing could be tested."""
    rows = [
        [
            entrant.label,
            row.title,
            points(gap.value, "+"),
            interval(gap),
            p_text(cell.p_value),
            verdict(board, row, entrant),
        ]
        for entrant in board.entrants
        for row in board.rows
        if (cell := row.cells.get(entrant)) and (gap := cell.difference) and cell.p_value is not None
    ]
    header = ["run", "task", "difference", "interval", "p", "verdict"]
    return [list(map(escape, line)) for line in [header, *rows]] if rows else []


def _tabulate(table: Table, style: str) -> str:
    numbers = ("items", "baseline", "difference", "p")
    alignment = ["right" if name in numbers else "left" for name in table[0]]
    return tabulate(table[1:], table[0], style, disable_numparse=True, colalign=alignment)


def _document(
    board: Leaderboard, style: str, escape: Callable[[str], str], best: str, wrap: Callable[[str], str]
) -> str:
    blocks = [_tabulate(_scores(board, escape, best), style), wrap(escape(LEGEND))]
    if tests := _tests(board, escape):
        blocks += [wrap(escape(tests_title(board))), _tabulate(tests, style)]
    blocks += [wrap(escape(finding)) for finding in findings(board)]
    separator = "\n\n" if style == "latex_raw" else "\n"
    bullet = "" if style == "latex_raw" else "- "
    return "\n\n".join([*blocks, separator.join(wrap(bullet + escape(note)) for note in notes(board))]) + "\n"


def terminal(board: Leaderboard) -> str:
    def wrap(text: str) -> str:
        indent = "  " if text.startswith("- ") else ""
        return textwrap.fill(text, 110, subsequent_indent=indent, break_on_hyphens=False)

    return _document(board, "simple", str, "{}", wrap)


def markdown(board: Leaderboard) -> str:
    def escape(text: str) -> str:
        # An underscore within a word is plain already, and so is a bracket that starts no link.
        return re.sub(r"[\\`*<>|~&$#]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(\[:]", r"\\\g<0>", text)

    return _document(board, "pipe", escape, "**{}**", str)


def latex(board: Leaderboard) -> str:
    return _document(
        board, "latex_raw", lambda text: text.translate(str.maketrans(_LATEX)), r"\textbf{{{}}}", str
    )


def _ends(estimate: Estimate | None, prefix: str = "") -> dict[str, float | None]:
    low, high = (estimate.low, estimate.high) if estimate and estimate.noise else (None, None)
    return {f"{prefix}low": low, f"{prefix}high": high}


def records(board: Leaderboard) -> list[dict[str, Any]]:
    """One flat record for each cell. Scores are fractions, as in the harness's results."""
    return [
        {
            "task": row.name,
            "marks": ", ".join(row.marks),
            "language": row.language,
            "metric": row.metric,
            "mean_of": " ".join(part.name for part in row.parts) or None,
            "items": row.items,
            "baseline": row.baseline,
            "run": entrant.label,
            "model": entrant.model.name,
            "mode": entrant.setting["mode"],
            "draws": len(cell.draws) or None,
            "rank": row.rank(cell),
            "score": cell.score.value,
            **_ends(cell.score),
            "above_baseline": not row.at_baseline(cell),
            **{key: cell.troubles.get(key) for key in TROUBLES},
            "difference": cell.difference and cell.difference.value,
            **_ends(cell.difference, "difference_"),
            "p_adjusted": cell.p_value,
            "verdict": cell.verdict or None,
            "verdict_caveat": caveat(board, row, entrant) or None,
            "difference_untroubled": cell.untroubled_difference,
            "signature": cell.draws[0].signed if cell.draws else None,
        }
        for row in board.rows
        for entrant, cell in row.cells.items()
    ]


def as_csv(board: Leaderboard) -> str:
    def inert(value: Any) -> Any:
        """A spreadsheet runs a text that starts like a formula, unless an apostrophe comes first."""
        return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@")) else value

    rows, text = records(board), io.StringIO()
    # Quotes keep a name whole in a spreadsheet that splits at semicolons too.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerows([rows[0].keys(), *(map(inert, row.values()) for row in rows)])
    return text.getvalue()


def as_json(board: Leaderboard) -> str:
    content = {
        "against": board.entrants[0].label,
        "scores": records(board),
        "findings": findings(board),
        "notes": notes(board),
    }
    return json.dumps(content, indent=2, ensure_ascii=False) + "\n"


FORMATS = {"table": terminal, "markdown": markdown, "latex": latex, "csv": as_csv, "json": as_json}
