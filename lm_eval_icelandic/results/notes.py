"""What must be said beside a leaderboard, in sentences that every format shares."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timezone

from lm_eval_icelandic.results import scoring, troubles
from lm_eval_icelandic.results.entrants import Entrant
from lm_eval_icelandic.results.leaderboard import Cell, Leaderboard, Row

LEGEND = (
    "Scores are out of 100, with 95% intervals. A ~ marks one that is not clearly above the trivial "
    "baseline, and a ! one where items lost shots, did not fit the context or reached the token limit."
)
# With fewer, the spread between draws is itself too uncertain for the intervals to hold their 95%.
ENOUGH_DRAWS = 5


def points(value: float, sign: str = "") -> str:
    # Adding 0.0 turns -0.0 into 0.0.
    return f"{round(100 * value, 1) + 0.0:{sign}.1f}"


def caveat(board: Leaderboard, row: Row, entrant: Entrant) -> str:
    """Beside `better` or `worse`: the troubles that the loser met more often, and the gap without them."""
    cell, first = row.cells[entrant], board.entrants[0]
    if cell.verdict not in ("better", "worse"):
        return ""
    loser, winner = (entrant, first) if cell.verdict == "worse" else (first, entrant)
    if not (causes := troubles.handicap(row.cells[loser].troubles, row.cells[winner].troubles)):
        return ""
    rest = cell.untroubled_difference
    return f"{loser.label}: {causes}" + ("" if rest is None else f"; {points(rest, '+')} on the other items")


def _owed_to_troubles(cell: Cell) -> bool:
    """Whether they may account for half of the difference."""
    rest = cell.untroubled_difference
    return rest is None or cell.difference is None or rest / cell.difference.value <= 0.5


def findings(board: Leaderboard) -> list[str]:
    """Which differences from the first entrant are real."""
    first, sentences = board.entrants[0].label, []
    for entrant in board.entrants[1:]:
        verdicts = defaultdict(list)
        for row in board.rows:
            if (cell := row.cells.get(entrant)) and cell.verdict:
                why = caveat(board, row, entrant)
                verdicts[cell.verdict].append(
                    row.name + (f" ({why})" if why and _owed_to_troubles(cell) else "")
                )
        real = [f"{word} on {', '.join(verdicts[word])}" for word in ("better", "worse") if word in verdicts]
        tested = sum(map(len, verdicts.values()))
        if real:
            rest = " The other differences could be chance." if "no clear difference" in verdicts else ""
            sentences.append(f"Against {first}, {entrant.label} is {', and '.join(real)}.{rest}")
        elif tested:
            sentences.append(f"Against {first}, every difference of {entrant.label} could be chance.")
        else:
            sentences.append(f"{entrant.label} was not tested against {first}: see the notes.")
    return sentences


def notes(board: Leaderboard) -> list[str]:
    parts = (_versions, _questions, _settings, _means, _draws, _samples, _troubles, _other_tasks)
    return [note for part in parts for note in part(board)]


def _versions(board: Leaderboard) -> Iterator[str]:
    """A hash in a label does not say which run is the newer."""
    namesakes = defaultdict(list)
    for entrant in board.entrants:
        namesakes[entrant.model.identity].append(entrant)
    for entrants in namesakes.values():
        if any(one.version.contradicts(other.version) for one in entrants for other in entrants):
            listed = ", ".join(entrant.label + _first_run(entrant) for entrant in entrants)
            yield f"Not merged, because the model behind {entrants[0].model.name} has changed: {listed}."


def _first_run(entrant: Entrant) -> str:
    try:
        first = min(run.date for run in entrant.runs if run.date)
        return f" ({datetime.fromtimestamp(first, timezone.utc):%Y-%m-%d %H:%M} UTC)"
    except (ValueError, OverflowError, OSError):
        return ""


def _questions(board: Leaderboard) -> Iterator[str]:
    apart, first_rows = defaultdict(list), {row.name: row for row in reversed(board.task_rows)}
    for row in board.task_rows:
        results = [draw for cell in row.cells.values() for draw in cell.draws]
        if (first := first_rows[row.name]) is not row:
            fields = ", ".join(row.task.differences(first.task)) or "metric"
            mendable = fields in ("items", "items, train") and (row.task.gone or first.task.gone)
            advice = " Texts have vanished: with samples, the shared items are compared." if mendable else ""
            apart[fields, advice].append(row.name)
        if len({result.signature["items"] for result in results}) > 1:
            yield f"{row.title}: texts have vanished, so all are scored on the {row.items} items they share."
        elif gone := max(result.gone for result in results):
            yield f"{row.title}: {gone} texts had vanished when the data was fetched."
    for (fields, advice), tasks in apart.items():
        listed = ", ".join(dict.fromkeys(tasks))
        yield f"Not ranked together, because the signatures differ in {fields}: {listed}.{advice}"


def _settings(board: Leaderboard) -> Iterator[str]:
    """What differs within a row, each against the row's first entrant."""
    differing = defaultdict(list)
    for row in board.task_rows:
        (first, reference), *others = row.cells.items()
        for entrant, cell in others:
            ours, theirs = cell.draws[0], reference.draws[0]
            values = [
                (key, ours.field(key), theirs.field(key))
                for key in ours.differences(theirs)
                if key != "items"
            ]
            draws = [",".join(str(one.draw) for one in side.draws) for side in (cell, reference)]
            values += [("draw", draws[0], draws[1])] if draws[0] != draws[1] else []
            for key, own, other in values:
                differing[f"{entrant.label} has {key}:{own} where {first.label} has {key}:{other}"].append(
                    row
                )
    for sentence, rows in differing.items():
        where = "every task" if rows == board.task_rows else ", ".join(row.title for row in rows)
        yield f"{sentence}, in {where}."


def _means(board: Leaderboard) -> Iterator[str]:
    for row in board.rows:
        if row.parts:
            lacking = [entrant.label for entrant in board.entrants if entrant not in row.cells]
            why = (
                f" {', '.join(lacking)} did not run all of these, and so no mean is shown." if lacking else ""
            )
            yield f"{row.title} is the mean of {', '.join(part.name for part in row.parts)}.{why}"


def _draws(board: Leaderboard) -> Iterator[str]:
    single = []
    for entrant in board.entrants:
        counts = sorted({len(draws) for draws in entrant.tasks.values()})
        if counts == [1]:
            single.append(entrant.label)
            continue
        few = min(count for count in counts if count > 1) < ENOUGH_DRAWS
        warning = f" With fewer than {ENOUGH_DRAWS}, they can be too narrow." if few else ""
        yield (
            f"{entrant.label}: the mean of {' or '.join(map(str, counts))} draws of shots, whose spread is "
            f"in the intervals.{warning}"
        )
    if single:
        who = "each run" if len(single) == len(board.entrants) else ", ".join(single)
        yield f"One draw of shots for {who}: intervals and tests hold for those shots only."


def _samples(board: Leaderboard) -> Iterator[str]:
    for entrant in board.entrants:
        if missing := [name for name, draws in entrant.tasks.items() if not scoring.has_samples(draws)]:
            which = "" if len(missing) == len(entrant.tasks) else f" of {', '.join(missing)}"
            yield (
                f"{entrant.label} has no samples{which}, which paired tests and item views need. Run it with "
                "--log_samples, and keep the files together under the names that the harness gave them."
            )


def _troubles(board: Leaderboard) -> Iterator[str]:
    for entrant in board.entrants:
        for trouble, (_, words) in troubles.TROUBLES.items():
            shares = {name: scoring.shares(draws).get(trouble) for name, draws in entrant.tasks.items()}
            if listed := [f"{name} {troubles.percent(share)}" for name, share in shares.items() if share]:
                yield f"{entrant.label}, items that {words}: {', '.join(listed)}."


def _other_tasks(board: Leaderboard) -> Iterator[str]:
    if names := sorted({name for one in board.entrants for run in one.runs for name in run.other_tasks}):
        more = f" and {len(names) - 5} more" if len(names) > 5 else ""
        yield f"Left out, as they are not this package's tasks: {', '.join(names[:5])}{more}."
