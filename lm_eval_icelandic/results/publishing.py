"""What may be published of a run, and the scores that every kind of export holds."""

from collections import defaultdict
from dataclasses import dataclass

from lm_eval_icelandic.data.dataset import FULL
from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.results import leaderboard, scoring
from lm_eval_icelandic.results.entrants import Entrant
from lm_eval_icelandic.results.leaderboard import Row
from lm_eval_icelandic.results.runs import TaskResult
from lm_eval_icelandic.results.statistics import Estimate

SUITE = "lm-eval-icelandic"


@dataclass(frozen=True)
class Published:
    """A task, or a group whose tasks were all run."""

    row: Row
    # The headline comes first.
    scores: dict[str, Estimate]
    # What a reader needs to tell whether two scores can be compared.
    details: dict[str, str]


def the_one(entrants: list[Entrant]) -> Entrant:
    """The entrant to export, unless its scores would pass for what they are not."""
    if len(entrants) > 1:
        lines = [f"  {one.label}: {' '.join(str(run.path) for run in one.runs)}" for one in entrants]
        problem = f"An export is of one model, but these are {len(entrants)} runs. Name the files of one:"
        raise UserError("\n".join([problem, *lines]))
    refused = defaultdict(list)
    for name, draws in entrants[0].tasks.items():
        for reason in dict.fromkeys(reason for draw in draws for reason in _objections(draw)):
            refused[reason].append(name)
    if refused:
        lines = [f"  {', '.join(names)}: {reason}" for reason, names in refused.items()]
        if rest := [name for name in entrants[0].tasks if not any(name in bad for bad in refused.values())]:
            lines.append(f"To export the rest, add: --tasks {','.join(rest)}")
        raise UserError("\n".join(["These scores are not the benchmark's, so nothing was exported.", *lines]))
    return entrants[0]


def _objections(task: TaskResult) -> list[str]:
    data, split = task.signature["data"], task.signature["split"]
    tests = {
        "only some items were scored. Run again without --limit or --samples.": task.limited,
        f"scored on {data} data. Run again on the full data: see `{SUITE} data status`.": data != FULL,
        f"scored on the {split} split. Run again on the test split.": split != "test",
    }
    return [reason for reason, applies in tests.items() if applies]


def published(entrant: Entrant) -> list[Published]:
    groups = {name for run in entrant.runs for name in run.groups}
    results = []
    for row in leaderboard.build([entrant]).rows:
        cell = row.cells[entrant]
        details = {"language": row.language, **{key: f"{share:.4g}" for key, share in cell.troubles.items()}}
        if not row.parts:
            others = {metric: scoring.stored(metric, cell.draws) for metric in list(row.task.scores)[1:]}
            details |= {
                "signature": row.task.signed,
                "draws": ",".join(str(draw.draw) for draw in cell.draws),
                "gone": str(row.task.gone),
            }
            results.append(Published(row, {row.metric: cell.score} | others, details))
        elif row.name in groups:
            details |= {"mean_of": ",".join(part.name for part in row.parts), "mode": entrant.setting["mode"]}
            results.append(Published(row, {row.metric: cell.score}, details))
    return results
