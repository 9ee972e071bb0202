"""A prepared dataset, and the one JSON file that stores it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from lm_eval_icelandic.errors import UserError
from lm_eval_icelandic.files import write_atomically
from lm_eval_icelandic.rows import Splits, fingerprint

# Format 1 lacks `unusable` and `filtered`.
FORMAT = 2
FULL, PARTIAL, STAND_IN, SAMPLE = "full", "partial", "stand-in", "sample"


@dataclass(frozen=True)
class Dataset:
    splits: Splits
    # Anything but FULL is shown in the results table and the signature.
    status: str = FULL
    note: str = ""
    gone: int = 0
    # How many of the upstream's rows were left out, by reason: as damaged, and by the recipe.
    unusable: dict[str, int] = field(default_factory=dict)
    filtered: dict[str, int] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        content = asdict(self)
        stored = {"format": FORMAT, "checksum": fingerprint(content, 64), **content}
        write_atomically(path, json.dumps(stored, ensure_ascii=False))

    @classmethod
    def load(cls, path: Path) -> "Dataset":
        try:
            content = json.loads(path.read_bytes())
            version, checksum = content.pop("format"), content.pop("checksum")
        except OSError as error:
            raise UserError(f"{path} cannot be read ({error.strerror})") from None
        except (ValueError, KeyError, TypeError, AttributeError):
            raise UserError(f"{path} is cut off, or is not a prepared dataset") from None
        if version not in (1, FORMAT):
            raise UserError(f"{path} has format {version}, which needs a newer lm-eval-icelandic")
        if checksum != fingerprint(content, 64):
            raise UserError(f"{path} has been changed since it was prepared")
        return cls(**content)
