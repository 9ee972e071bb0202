"""A few model-written, model-labelled rows of each kind, for the quick start and the tests."""

from pathlib import Path

import yaml

from lm_eval_icelandic.data.dataset import SAMPLE, Dataset
from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.rows import Row, make_row


def load_sample(language: str, name: str) -> Dataset:
    path = Path(__file__).with_name(f"{language}_{name}.yaml")
    if not path.exists():
        raise UserError(f"There is no embedded sample {path}. Write it, or run on the full data.")
    splits = {split: list(map(_row, rows)) for split, rows in yaml.safe_load(path.read_bytes()).items()}
    return Dataset({"train": [], "validation": splits["test"], **splits}, SAMPLE, "model-written rows")


def _row(fields: dict | str) -> Row:
    if isinstance(fields, dict):
        return make_row(**fields)
    # A sentence with its entities marked, as in "Jón/B-PER kom".
    pairs = [word.partition("/") for word in fields.split()]
    return make_row(tokens=[token for token, _, _ in pairs], tags=[tag or "O" for _, _, tag in pairs])
