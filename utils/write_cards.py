"""Write docs/tasks.md, with a card for each task, from the task YAMLs and the sources' records.

Given a data folder, it first measures the prompts there into docs/prompt-lengths.json.
"""

import json
import os
import sys
from pathlib import Path

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.catalogue import TaskSpec
from lm_eval_icelandic.data import folder
from lm_eval_icelandic.data.dataset import FULL, STAND_IN, Dataset
from lm_eval_icelandic.data.sample import load_sample
from lm_eval_icelandic.data.source import Sizes, source
from lm_eval_icelandic.kinds import KINDS
from lm_eval_icelandic.prompts.assembly import BasePrompts, ChatPrompts
from lm_eval_icelandic.prompts.shots import choose_shots, unseen

CARDS = Path(__file__).parents[1] / "docs" / "tasks.md"
LENGTHS = CARDS.with_name("prompt-lengths.json")
INTRODUCTION = """\
# Tasks

<!-- Written by `make generate`. Edit the task's YAML or source module instead. -->

`lm-eval-icelandic tasks` prints this list. A task scored by log-likelihood has a twin ending in `_gen`,
scored on generated text, and so has each group. The examples are model-written rows of the embedded sample.

The harness already has Belebele in both languages, as `belebele_isl_Latn` and `belebele_azj_Latn`.

## Groups

A group's score is the unweighted mean of its tasks' headlines, the first metric of each. No mean mixes
languages: the `icelandic_suite` row shows the Icelandic mean. `icelandic_native` holds the Icelandic tasks
that people wrote or translated, since [published work](https://arxiv.org/abs/2603.16406) finds broken items
in machine-translated and synthetic ones.
"""


def carded() -> dict[str, TaskSpec]:
    return {name: spec for name, spec in catalogue.tasks().items() if not name.endswith("_gen")}


def measure(spec: TaskSpec, data: Dataset) -> dict:
    kind, test = KINDS[spec.kind](spec, data.splits), data.splits["test"]
    prompts = BasePrompts(
        kind, choose_shots(kind, unseen(kind, data.splits["train"], test), spec.num_fewshot or 0, 0)
    )
    lengths = [len(prompts.render(prompts.query(row), prompts.shots)) for row in test]
    return {
        "sizes": [len(data.splits[split]) for split in Sizes._fields] if data.status == FULL else None,
        "items": len(test),
        "mean": round(sum(lengths) / len(lengths), 1),
        "least": min(lengths),
        "most": max(lengths),
    }


def measure_all() -> dict[str, dict]:
    at_hand = {
        name: (spec, folder.load(spec.source, **spec.source_args))
        for name, spec in carded().items()
        if folder.is_ready(spec.source)
    }
    return {name: measure(spec, data) for name, (spec, data) in at_hand.items() if data.status != STAND_IN}


def twin_version(spec: TaskSpec) -> int:
    return catalogue.tasks()[f"{spec.task}_gen"].version


def card(spec: TaskSpec, measured: dict | None) -> str:
    record, splits = source(spec.source), load_sample(spec.language, spec.sample).splits
    kind, row = KINDS[spec.kind](spec, splits), splits["test"][0]
    base = BasePrompts(kind, splits["train"][: min(1, spec.num_fewshot or 0)])
    sizes = " / ".join(f"{size:,}" for size in (measured and measured["sizes"]) or record.sizes)
    is_whole = measured and measured["sizes"]
    lengths = "not measured: the real rows were not at hand"
    if measured:
        lengths = "mean {mean:,}, least {least:,}, most {most:,} characters, over {items:,} items".format(
            **measured
        )
        lengths += "" if is_whole else " of a partial copy"
    facts = {
        "Origin": record.origin.value,
        "Labelled by": record.labelled_by,
        "Licence": record.licence,
        "Cite": record.citation,
        "Upstream": record.homepage,
        "Train / validation / test": sizes if is_whole else record.expected_sizes or f"at most {sizes}",
        "Recipe": record.recipe,
        "Shots": spec.num_fewshot or 0,
        "Metrics": ", ".join(f"`{metric}`" for metric in spec.metrics),
        "Scored by": f"generated text, for which a base model has {spec.max_gen_toks} tokens or more"
        if spec.generates
        else f"log-likelihood, or generated text as `{spec.task}_gen`",
        "Base prompt length": lengths,
        "Known flaws": record.flaws,
        "Version": spec.version if spec.generates else f"{spec.version}; the twin's is {twin_version(spec)}",
    }
    return "\n".join(
        [
            f"## {spec.task}\n\n**{record.title}.** {record.description}\n\n| | |\n|---|---|",
            *(f"| {name} | {str(value).replace('|', '&#124;')} |" for name, value in facts.items()),
            f"\nA base model's prompt{', with one shot' if base.shots else ''}:\n",
            f"```text\n{base.render(base.query(row), base.shots)}\n```\n\nA chat model's turn:\n",
            f"```text\n{ChatPrompts(kind, [], None, list).query(row)}\n```\n\nThe right answer: "
            f"`{kind.gold(row)}`\n",
            f"```bash\nlm_eval --model hf-fast --model_args pretrained=MODEL --tasks {spec.task}\n```\n",
        ]
    )


def page() -> str:
    lengths = json.loads(LENGTHS.read_bytes())
    links = {name: f"[{name}](#{name})" for name in carded()}
    groups = [
        f"| `{name}` | {', '.join(links.get(member, member) for member in members)} |"
        for name, members in catalogue.groups().items()
        if not name.endswith("_gen")
    ]
    cards = [card(spec, lengths.get(name)) for name, spec in carded().items()]
    return "\n".join([INTRODUCTION, "| group | members |\n|---|---|", *groups, "", *cards])


if __name__ == "__main__":
    if sys.argv[1:]:
        os.environ[folder.VARIABLE] = sys.argv[1]
        lines = (f'  "{name}": {json.dumps(figures)}' for name, figures in measure_all().items())
        LENGTHS.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    CARDS.write_text(page(), "utf-8")
