"""Write the YAMLs that follow from the others: each `_gen` twin, and the group `icelandic_native`."""

from pathlib import Path

import yaml

from lm_eval_icelandic import catalogue
from lm_eval_icelandic.data.source import Origin, source

FOLDER = catalogue.TASK_YAMLS / "generated"


def files() -> dict[Path, str]:
    tasks = {name: spec for name, spec in catalogue.tasks().items() if not name.endswith("_gen")}
    groups = {
        path.stem: catalogue.read_config(path) for path in (catalogue.TASK_YAMLS / "groups").glob("*.yaml")
    }
    native = [
        name
        for name, spec in tasks.items()
        if spec.language == "is" and source(spec.source).origin in (Origin.NATIVE, Origin.TRANSLATED)
    ]
    # Its version must rise when a task joins it, since that moves its score.
    groups["icelandic_native"] = groups["icelandic_core"] | {
        "group": "icelandic_native",
        "task": native,
        "metadata": {"version": groups["icelandic_core"]["metadata"]["version"] + len(native) - 1},
    }
    configs = {"icelandic_native": groups["icelandic_native"]}
    for name, spec in tasks.items():
        if not spec.generates:
            configs[f"{name}_gen"] = {
                "include": f"../{name}.yaml",
                "task": f"{name}_gen",
                "output_type": "generate_until",
            }
    for name, group in groups.items():
        members = [
            task if task in tasks and tasks[task].generates else f"{task}_gen" for task in group["task"]
        ]
        configs[f"{name}_gen"] = group | {"group": f"{name}_gen", "task": members}
    return {
        FOLDER / f"{name}.yaml": "# Written by `make generate`.\n" + yaml.safe_dump(config, sort_keys=False)
        for name, config in configs.items()
    }


if __name__ == "__main__":
    written = files()
    for path in set(FOLDER.glob("*.yaml")) - set(written):
        path.unlink()
    for path, text in written.items():
        path.write_text(text, "utf-8")
