"""Find the runs that the user named, and join those of one model into one entrant of the leaderboard."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lm_eval_icelandic.errors import UserError, logger
from lm_eval_icelandic.results.model import Model
from lm_eval_icelandic.results.runs import STAMP, NoTasksOfOursError, Run, TaskResult, read_run
from lm_eval_icelandic.results.versions import Version, resolve
from lm_eval_icelandic.safe_text import hide, printable, without_url_folders


@dataclass(eq=False)
class Entrant:
    """One model, asked in one way. Its runs differ in their draw of shots or in their tasks."""

    # The name from NAME=PATH, if any, and the path as the user gave it.
    given_name: str
    given_path: Path
    # What its runs together tell of the weights.
    version: Version
    label: str = ""
    runs: list[Run] = field(default_factory=list)
    # Each task's results, in the order of their draws.
    tasks: dict[str, list[TaskResult]] = field(default_factory=dict)

    @property
    def model(self) -> Model:
        return self.runs[0].model

    @property
    def setting(self) -> dict[str, str]:
        return _setting(self.runs[0])

    def accepts(self, run: Run, version: Version) -> bool:
        return (
            (run.model.identity, version) == (self.model.identity, self.version)
            and _setting(run) == self.setting
            and all(_other_draw(task, held) for task in run.tasks for held in self.tasks.get(task.name, []))
        )

    def add(self, run: Run) -> None:
        self.runs.append(run)
        for task in run.tasks:
            self.tasks[task.name] = sorted([*self.tasks.get(task.name, []), task], key=lambda one: one.draw)


def load(arguments: Sequence[str], tasks: Sequence[str] = ()) -> list[Entrant]:
    """The entrants in the order given. `tasks` keeps only those tasks or groups."""
    found = list(_find(arguments))
    namesakes = defaultdict(set)
    for name, _, run in found:
        namesakes[name, run.model.identity].add(run.model.version)
    resolved = {key: resolve(versions) for key, versions in namesakes.items()}
    entrants: list[Entrant] = []
    in_folder: dict[tuple[str, Path, Path, Version], tuple[Entrant, Run]] = {}
    for name, path, run in found:
        version = resolved[name, run.model.identity][run.model.version]
        entrant = next(
            (one for one in entrants if one.given_name == name and one.accepts(run, version)), None
        )
        if not entrant:
            entrants.append(entrant := Entrant(name, path, version))
        entrant.add(run)
        # The harness saves new weights under an old name to the old folder, so that is no mistake.
        neighbour, neighbours_run = in_folder.setdefault(
            (name, path, run.path.parent, version), (entrant, run)
        )
        if neighbour is not entrant:
            raise UserError(
                f"{run.path.parent} holds two runs that are not draws of one model: "
                f"{neighbours_run.path.name} and {run.path.name}. Name the file or files that you mean."
            )
    _label(entrants)
    if tasks:
        _keep(entrants, tasks)
    return entrants


def _find(arguments: Sequence[str]) -> Iterator[tuple[str, Path, Run]]:
    """Each run, with the name and path that it was given under."""
    seen: set[Path] = set()
    for name, path in map(_name_and_path, arguments):
        for run in _runs_at(path):
            # So that `compare runs/old runs` puts one of the runs first.
            if run.path.resolve() not in seen:
                seen.add(run.path.resolve())
                yield name, path, run


def _name_and_path(argument: str) -> tuple[str, Path]:
    name, _, path = argument.partition("=")
    if Path(argument).exists():
        return "", Path(argument)
    if path and Path(path).exists():
        return printable(name), Path(path)
    raise UserError(f"There is no file or folder {argument}. Name what `lm_eval --output_path` wrote.")


def _runs_at(path: Path) -> list[Run]:
    if not path.is_dir():
        return [read_run(path)]
    runs = []
    for file in sorted(path.rglob("*.json")):
        if file.name.startswith("results") or (STAMP.search(file.name) and not file.name.startswith(".")):
            try:
                runs.append(read_run(file))
            except NoTasksOfOursError as error:
                logger.warning("Left out: %s", without_url_folders(str(error)))
    if not runs:
        raise UserError(f"{path} holds no results of our tasks. Run `lm_eval` with --output_path {path}.")
    return runs


def _setting(run: Run) -> dict[str, str]:
    """What holds for every task of a run."""
    signature = run.tasks[0].signature
    return {
        "mode": "base" if signature["mode"] == "base" else "chat",
        "split": signature["split"],
        "system": signature["system"],
        "template": run.tasks[0].field("template"),
    }


def _other_draw(task: TaskResult, held: TaskResult) -> bool:
    # Texts vanish from the train split too.
    may_differ = {"items", "train"} if task.gone or held.gone else set()
    return task.draw != held.draw and task.same_questions(held) and set(task.differences(held)) <= may_differ


def _label(entrants: list[Entrant]) -> None:
    """Name each for its model, and add what it takes to tell namesakes apart."""
    mixed = len({entrant.setting["mode"] for entrant in entrants}) > 1
    for entrant in entrants:
        entrant.label = entrant.given_name or entrant.model.short_name
        entrant.label += f" ({entrant.setting['mode']})" if mixed else ""
    details: list[Callable[[Entrant], str]] = [
        lambda entrant: entrant.model.revision or "main",
        lambda entrant: entrant.model.name,
        lambda entrant: entrant.version.short("adapter_commit"),
        lambda entrant: entrant.version.short("commit"),
        lambda entrant: entrant.version.short("served_models"),
        lambda entrant: f"template:{entrant.setting['template']}",
        lambda entrant: hide(
            printable(without_url_folders(entrant.given_path.resolve().name)), entrant.model.secrets
        ),
        lambda entrant: entrant.version.short("model_fingerprint"),
        lambda entrant: f"#{entrants.index(entrant) + 1}",
    ]
    for detail in details:
        for label, count in Counter(entrant.label for entrant in entrants).items():
            namesakes = [entrant for entrant in entrants if entrant.label == label] if count > 1 else []
            if len(set(map(detail, namesakes))) > 1:
                for entrant in namesakes:
                    entrant.label += f" {detail(entrant)}"


def _keep(entrants: list[Entrant], names: Sequence[str]) -> None:
    known = {task: [task] for entrant in entrants for task in entrant.tasks}
    known |= {
        name: tasks for entrant in entrants for run in entrant.runs for name, tasks in run.groups.items()
    }
    if unknown := [name for name in names if name not in known]:
        raise UserError(f"No run has {', '.join(unknown)}. They have: {', '.join(sorted(known))}.")
    wanted = {task for name in names for task in known[name]}
    for entrant in entrants:
        entrant.tasks = {name: draws for name, draws in entrant.tasks.items() if name in wanted}
        if not entrant.tasks:
            raise UserError(f"{entrant.label} has none of the tasks in --tasks. Leave that run out.")
