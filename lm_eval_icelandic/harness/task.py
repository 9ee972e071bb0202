"""The one harness task class. Every task YAML selects it, and its kind does the rest."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from lm_eval_icelandic.data import folder
from lm_eval_icelandic.data.dataset import FULL, Dataset
from lm_eval_icelandic.data.sample import load_sample
from lm_eval_icelandic.data.source import source
from lm_eval_icelandic.errors import UserError, warn_once
from lm_eval_icelandic.harness import hooks, outcomes, record
from lm_eval_icelandic.harness.backends.base import Backend
from lm_eval_icelandic.harness.options import DRAW_EXAMPLE, Options
from lm_eval_icelandic.harness.requests import Asker, Question
from lm_eval_icelandic.harness.task_checks import checked_spec
from lm_eval_icelandic.kinds import KINDS, Kind
from lm_eval_icelandic.metrics import METRICS
from lm_eval_icelandic.metrics.mean import mean
from lm_eval_icelandic.prompts.assembly import BasePrompts, ChatPrompts
from lm_eval_icelandic.prompts.shots import choose_shots, unseen
from lm_eval_icelandic.responses import Response
from lm_eval_icelandic.rows import Row

try:
    from lm_eval.api.instance import Instance
    from lm_eval.api.task import Task
    from lm_eval.config.task import TaskConfig
    from lm_eval.defaults import DEFAULT_OTHER_SEED
    from lm_eval.filters import build_filter_ensemble
except ImportError as error:
    raise UserError(hooks.unsupported(error)) from None

# Where .pth files are not read, --include_path leads here, in time for the run.
hooks.install()


class IcelandicTask(Task):
    def __init__(self, config: dict[str, Any]) -> None:
        # Not the base class's constructor, which would download a dataset and warn of missing settings.
        self._filters = [build_filter_ensemble("none", [["take_first", None]])]
        self.spec = checked_spec(config, TaskConfig.__dataclass_fields__)
        self.options = Options.from_metadata(config["metadata"])
        self.VERSION, self.OUTPUT_TYPE = self.spec.version, self.spec.output_type
        self._yaml = Path(config["metadata"].get("config_source", ""))
        # The harness merges --gen_kwargs into these, which leaves just what the user has changed.
        self._config = TaskConfig(task=self.spec.task, output_type="loglikelihood")
        self._config.task_alias = config.get("task_alias")
        self._config.output_type = self.spec.output_type
        self._config.num_fewshot = self.spec.num_fewshot
        self._config.generation_kwargs = (
            dict(config.get("generation_kwargs", {})) if self.spec.generates else None
        )
        # These two hold the model, and are set only while a run lasts.
        self.backend: Backend | None = None
        self._asker: Asker | None = None
        self.outcomes: list[outcomes.Outcome] = []
        # Every response of the run, those to questions that were put again included.
        self.responses: list[Response] = []
        self._questions: dict[str, Question] = {}
        self._answers: dict[str, list[Response]] = {}

    # Data. It is loaded on first use, so that one message can name every missing dataset.

    @cached_property
    def data(self) -> Dataset:
        if self.spec.data_file:
            return self._own_data()
        if self.options.data == "sample":
            return load_sample(self.spec.language, self.spec.sample)
        return folder.load(self.spec.source, **self.spec.source_args)

    @property
    def needs_scrape(self) -> bool:
        from_folder = not self.spec.data_file and self.options.data != "sample"
        return from_folder and source(self.spec.source).scraped and not folder.is_ready(self.spec.source)

    def _own_data(self) -> Dataset:
        try:
            return Dataset.load(self._yaml.parent / self.spec.data_file)
        except UserError as error:
            raise UserError(
                f"{self.spec.task}: {error}. Name its folder with --include_path, or make the task again "
                "with `lm-eval-icelandic new`."
            ) from None

    @cached_property
    def kind(self) -> Kind:
        return KINDS[self.spec.kind](self.spec, self.data.splits, self.options.prompts)

    def has_training_docs(self) -> bool:
        return bool(self.training_docs())

    def has_validation_docs(self) -> bool:
        return False

    def has_test_docs(self) -> bool:
        return True

    def training_docs(self) -> list[Row]:
        return self.data.splits["train"]

    def test_docs(self) -> list[Row]:
        return self.data.splits.get(self.options.split, [])

    def doc_to_text(self, doc: Row) -> str:
        return BasePrompts(self.kind, []).query(doc)

    def doc_to_target(self, doc: Row) -> str:
        return self.kind.gold(doc)

    # Requests

    @contextmanager
    def running_on(self, backend: Backend) -> Iterator[None]:
        self.backend = backend
        try:
            yield
        finally:
            self.backend = self._asker = None

    def set_fewshot_seed(self, seed: int | None = None) -> None:
        if seed not in (None, DEFAULT_OTHER_SEED) and self.config.num_fewshot:
            warn_once(f"--seed does not change these tasks' shots. Use {DRAW_EXAMPLE}.")

    def shots(self) -> list[Row]:
        count = self.config.num_fewshot or 0
        pool = unseen(self.kind, self.training_docs(), self.test_docs()) if count else []
        shots = choose_shots(self.kind, pool, count, self.options.draw)
        if len(shots) != count:
            most = len(choose_shots(self.kind, pool, len(pool), self.options.draw))
            raise UserError(f"{self.spec.task} cannot have {count} shots. Use --num_fewshot 0 to {most}.")
        return shots

    def build_all_requests(
        self,
        *,
        limit: int | None = None,
        samples: list[int] | None = None,
        rank: int = 0,
        world_size: int = 1,
        system_instruction: str | None = None,
        fewshot_as_multiturn: bool = False,
        chat_template: Callable[..., Any] | None = None,
        **_: Any,
    ) -> None:
        """Never from the request cache, whose key ignores the prompts, the shots and the data."""
        if self.backend is None:
            raise UserError(
                f"{self.spec.task} was not given the model. Run it by `lm_eval` or "
                "`lm_eval.simple_evaluate`. If you did, this version of lm-eval is not supported."
            )
        shots, overrides = self.shots(), self.config.generation_kwargs or {}
        prompts = (
            ChatPrompts(
                self.kind, shots, system_instruction, self.backend.apply_chat_template, fewshot_as_multiturn
            )
            if chat_template
            else BasePrompts(self.kind, shots, system_instruction)
        )
        self._asker = Asker(self.kind, prompts, self.backend, overrides, self.test_docs())
        self.settings, self.limit_name = self._asker.settings, self._asker.limit_name
        self._scored = [row for _, row in self.doc_iterator(limit=limit, samples=samples)]
        self._check_items(self._asker, world_size)
        self._signature = record.signature(self, self._scored, prompts.mode, system_instruction)
        self.outcomes, self.responses, self._questions, self._answers = [], [], {}, {}
        self._instances = [
            request
            for number, row in self.doc_iterator(
                rank=rank, limit=limit, samples=samples, world_size=world_size
            )
            for request in self.construct_requests(row, None, metadata=(self.spec.task, number, 1))
        ]

    def _check_items(self, asker: Asker, processes: int) -> None:
        """Every process comes to the same verdict, so that none is left waiting for another."""
        if len(self._scored) < processes:
            raise UserError(
                f"{self.spec.task} has {len(self._scored)} items to score, too few for {processes} "
                "processes. Raise --limit or start fewer processes."
            )
        if all(asker.ask(row).shots is None for row in self._scored):
            raise self._nothing_fits()

    def _nothing_fits(self) -> UserError:
        stated = self.backend and self.backend.context
        context = f"a context of {stated} tokens" if stated else "the server's context"
        return UserError(
            f"No item of {self.spec.task} fits {context} with room for its answer, even with no shots. Raise "
            "max_length in --model_args, or the server's context, if the model allows it. Or lower a "
            "max_gen_toks that you have set, or leave the task out."
        )

    def construct_requests(self, doc: Row, ctx: Any, **kwargs: Any) -> list[Instance]:
        assert self._asker
        question = self._questions[doc["id"]] = self._asker.ask(doc)
        return [
            Instance(self.spec.output_type, doc, arguments, index, kwargs["metadata"])
            for index, arguments in enumerate(question.arguments)
        ]

    def fits(self, doc: Row) -> bool:
        return self._questions[doc["id"]].shots is not None

    def take(self, requests: list[Instance], responses: list[Response]) -> list[Response] | None:
        """The responses to one item as they stand, or None after changing its requests to be sent again."""
        assert self._asker
        row = requests[0].doc
        self.responses += responses
        if again := self._asker.ask_again(row, self._questions[row["id"]], responses):
            self._questions[row["id"]] = again
            for request in requests:
                request.arguments = again.arguments[request.idx]
            return None
        own = [self._asker.own_part(self._questions[row["id"]], response) for response in responses]
        self._answers[row["id"]] = own
        return own

    # Scores

    def apply_filters(self) -> None:
        """A score would be the server's or its filter's, and not the model's."""
        if all(row["id"] in self._questions and not self.fits(row) for row in self._scored):
            raise self._nothing_fits()
        blocked = sum(any(one.finish == "blocked" for one in item) for item in self._answers.values())
        if blocked > len(self._answers) / 2:
            raise UserError(
                f"The provider's content filter blocked {blocked} of the {len(self._answers)} prompts of "
                f"{self.spec.task}. Loosen the filter, or leave the task out. If a shot is the cause, use "
                f"{DRAW_EXAMPLE}."
            )
        super().apply_filters()

    def _names(self) -> dict[str, str]:
        """Each key in the results, and the metric behind it."""
        return {metric: metric for metric in self.spec.metrics} | {self.spec.score_key: self.spec.metrics[0]}

    def process_results(self, doc: Row, results: list[Any]) -> dict[str, Any]:
        """The harness aggregates keys in this order: outcomes first, and each error after its score."""
        outcome = outcomes.judge(self.kind, doc, self._questions[doc["id"]], self._answers[doc["id"]])
        values: dict[str, Any] = {"outcome": outcome}
        for name, metric in self._names().items():
            counts = outcome["counts"][metric]
            values |= {name: counts[0] if METRICS[metric] is mean else counts, f"{name}_stderr": None}
        return values

    def aggregation(self) -> dict[str, Callable[[list[Any]], Any]]:
        """The stock standard error of MCC takes minutes, so each score has its own `_stderr` metric."""

        def collect(gathered: list[outcomes.Outcome]) -> None:
            if sorted(outcome["id"] for outcome in gathered) != sorted(row["id"] for row in self._scored):
                raise UserError(
                    f"The processes did not score each item of {self.spec.task} once. Give them all the same "
                    "data folder and options, or run a single process."
                )
            self.outcomes = gathered
            self._scores = outcomes.scores(gathered, self.spec.metrics)

        def score(metric: str, _: list[Any]) -> float:
            return self._scores[metric][0]

        def error(metric: str, _: list[Any]) -> float | str:
            return outcomes.shown(self._scores[metric][1])

        functions: dict[str, Callable[[list[Any]], Any]] = {"outcome": collect}
        for name, metric in self._names().items():
            functions |= {name: partial(score, metric), f"{name}_stderr": partial(error, metric)}
        return functions

    def higher_is_better(self) -> dict[str, bool]:
        return dict.fromkeys(self._names(), True)

    def dump_config(self) -> dict[str, Any]:
        """Holds nothing of the harness's metadata, into which it merges model_args and their secrets."""
        alias = self.config.task_alias or self.spec.task
        return {
            "task": self.spec.task,
            "task_alias": alias if self.data.status == FULL else f"{alias} [{self.data.status}]",
            "output_type": self.spec.output_type,
            "num_fewshot": self.config.num_fewshot or 0,
            "metric_list": [{"metric": name, "higher_is_better": True} for name in self._names()],
            **({"generation_kwargs": record.generation_kwargs(self)} if self.spec.generates else {}),
            "metadata": {
                "version": self.spec.version,
                "icelandic": record.describe(self, self._signature, self._scored),
            },
        }
