"""The leaderboard as data: a row for each set of questions, a cell for each entrant that answered them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from statistics import fmean

from lm_eval_icelandic.data.dataset import FULL
from lm_eval_icelandic.languages import CODES, DEFAULT_PROMPTS, language
from lm_eval_icelandic.results import scoring, statistics, troubles
from lm_eval_icelandic.results.entrants import Entrant
from lm_eval_icelandic.results.runs import TaskResult
from lm_eval_icelandic.results.samples import read_outcomes
from lm_eval_icelandic.results.statistics import Estimate


@dataclass
class Cell:
    score: Estimate
    # The share of items that met each trouble. For a mean, the mean of its tasks' shares.
    troubles: dict[str, float]
    draws: list[TaskResult] = field(default_factory=list)
    # Against the first entrant, where both have samples. The p-value is adjusted for the whole table.
    difference: Estimate | None = None
    p_value: float | None = None
    # The difference on the items that met no trouble in either run, if there are any.
    untroubled_difference: float | None = None

    @property
    def flagged(self) -> bool:
        return any(self.troubles.get(key) for key in troubles.FLAGGED)

    @property
    def verdict(self) -> str:
        if self.difference is None or self.p_value is None:
            return ""
        if self.p_value > statistics.ALPHA:
            return "no clear difference"
        return "better" if self.difference.value > 0 else "worse"


@dataclass(eq=False)
class Row:
    name: str
    language: str
    metric: str
    items: int
    baseline: float
    cells: dict[Entrant, Cell]
    # What a reader must know of the questions: that they are a sample, say, or not those of a namesake row.
    marks: list[str] = field(default_factory=list)
    # The rows that a mean is taken over. A task's row has none.
    parts: list["Row"] = field(default_factory=list)

    @property
    def title(self) -> str:
        return f"{self.name} [{', '.join(self.marks)}]" if self.marks else self.name

    @property
    def task(self) -> TaskResult:
        """One of the results in a task's row, for what they all have in common."""
        return next(iter(self.cells.values())).draws[0]

    def rank(self, cell: Cell) -> int:
        return 1 + sum(other.score.value > cell.score.value + 1e-12 for other in self.cells.values())

    def leads(self, cell: Cell) -> bool:
        return self.rank(cell) == 1 and any(self.rank(other) > 1 for other in self.cells.values())

    def at_baseline(self, cell: Cell) -> bool:
        """Whether the score is not clearly above what takes no knowledge."""
        return (cell.score.low if cell.score.noise else cell.score.value) <= self.baseline + 1e-12


@dataclass
class Leaderboard:
    entrants: list[Entrant]
    rows: list[Row]

    @property
    def task_rows(self) -> list[Row]:
        return [row for row in self.rows if not row.parts]


def build(entrants: list[Entrant]) -> Leaderboard:
    names = dict.fromkeys(name for entrant in entrants for name in entrant.tasks)
    task_rows = [row for name in names for row in _task_rows(name, entrants)]
    rows: list[Row] = []
    for code in sorted({row.language for row in task_rows}, key=lambda code: (code != "is", code)):
        own = [row for row in task_rows if row.language == code]
        rows += own + _mean_rows(own, entrants)
    tested = [(cell, cell.difference) for row in rows for cell in row.cells.values() if cell.difference]
    adjusted = statistics.holm([statistics.p_value(difference) for _, difference in tested])
    for (cell, _), p_value in zip(tested, adjusted, strict=True):
        cell.p_value = p_value
    return Leaderboard(entrants, rows)


def _task_rows(name: str, entrants: Sequence[Entrant]) -> list[Row]:
    """Entrants that were asked different questions go in different rows."""
    fields: list[list[Entrant]] = []
    for entrant in entrants:
        if name not in entrant.tasks:
            continue
        for rivals in fields:
            theirs = [draw for rival in rivals for draw in rival.tasks[name]]
            if all(draw.same_questions(other) for draw in entrant.tasks[name] for other in theirs):
                rivals.append(entrant)
                break
        else:
            fields.append([entrant])
    rows = [_task_row(name, rivals, entrants[0]) for rivals in fields]
    differing = {key for one, other in combinations(rows, 2) for key in one.task.differences(other.task)}
    for row in rows:
        row.marks = _marks(row.task, differing)
    return rows


def _marks(task: TaskResult, differing: set[str]) -> list[str]:
    """What is unusual about the questions, and what tells them from those of a namesake row."""
    signature = task.signature
    marks = [signature[key] for key, usual in (("data", FULL), ("split", "test")) if signature[key] != usual]
    named = differing | ({"prompts"} if signature["prompts"] != DEFAULT_PROMPTS else set())
    marks += [f"{key}:{task.field(key)}" for key in ("version", "items", "prompts", "task") if key in named]
    return marks + ["limit"] * task.limited


def _task_row(name: str, rivals: Sequence[Entrant], first: Entrant) -> Row:
    task = rivals[0].tasks[name][0]
    metric, items = task.headline, task.items
    draws = {rival: rival.tasks[name] for rival in rivals}
    cells = {
        rival: Cell(scoring.stored(metric, results), scoring.shares(results), results)
        for rival, results in draws.items()
    }
    if sampled := [rival for rival in rivals if scoring.has_samples(draws[rival])]:
        logs = [[read_outcomes(draw) for draw in draws[rival]] for rival in sampled]
        shared = scoring.shared_items(name, [log for model in logs for log in model])
        items, models = len(shared), scoring.resampled(metric, logs, shared)
        for rival, model, own in zip(sampled, models, logs, strict=True):
            cells[rival].score = statistics.score(metric, model)
            if sampled[0] is first and rival is not first:
                same_draws = [one.draw for one in draws[rival]] == [one.draw for one in draws[first]]
                cells[rival].difference = statistics.difference(metric, model, models[0], same_draws)
                cells[rival].untroubled_difference = scoring.untroubled_gap(metric, own, logs[0], shared)
    return Row(name, task.language, metric, items, task.baseline, cells)


def _mean_rows(rows: Sequence[Row], entrants: Sequence[Entrant]) -> list[Row]:
    """A mean for each group that was run and for each entrant's own tasks, all of one language."""
    names: dict[tuple[Row, ...], str] = {}
    for entrant in entrants:
        own = [row for row in rows if entrant in row.cells]
        for group, members in (item for run in entrant.runs for item in run.groups.items()):
            parts = tuple(row for row in own if row.name in members)
            if len(parts) == len(set(members)) > 1:
                names[parts] = group
        if len(own) > 1:
            name = language(code).name if (code := own[0].language) in CODES else code
            names.setdefault(tuple(own), f"{name}, {len(own)} tasks")
    means = [_mean_row(name, parts, entrants) for parts, name in names.items()]
    # Means of as many tasks, but not the same ones, need names of their own.
    for title in {mean.title for mean in means}:
        if len(namesakes := [mean for mean in means if mean.title == title]) > 1:
            for number, mean in enumerate(namesakes, 1):
                mean.marks.append(f"set {number}")
    return means


def _mean_row(name: str, parts: Sequence[Row], entrants: Sequence[Entrant]) -> Row:
    """Only those who have every part get a cell."""
    cells = {}
    for entrant in entrants:
        if all(entrant in part.cells for part in parts):
            own = [part.cells[entrant] for part in parts]
            differences = [cell.difference for cell in own if cell.difference]
            rests = [cell.untroubled_difference for cell in own if cell.untroubled_difference is not None]
            cells[entrant] = Cell(
                score=statistics.mean([cell.score for cell in own]),
                troubles=troubles.mean([cell.troubles for cell in own]),
                difference=statistics.mean(differences) if len(differences) == len(parts) else None,
                untroubled_difference=fmean(rests) if len(rests) == len(parts) else None,
            )
    return Row(
        name=name,
        language=parts[0].language,
        metric="mean",
        items=sum(part.items for part in parts),
        baseline=fmean(part.baseline for part in parts),
        cells=cells,
        marks=sorted(
            {mark for part in parts for mark in part.marks if not mark.startswith(("items:", "task:"))}
        ),
        parts=list(parts),
    )
