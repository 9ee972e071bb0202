"""Which weights stood behind a model's name. A branch, a folder or an API's alias can get new ones."""

from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple


class Version(NamedTuple):
    """Each field is empty where a run could not tell: offline, behind an API, or in an older release."""

    adapter_commit: frozenset[str]
    commit: frozenset[str]
    served_models: frozenset[str]
    model_fingerprint: frozenset[str]

    def contradicts(self, other: "Version") -> bool:
        return any(ours and theirs and not ours & theirs for ours, theirs in zip(self, other, strict=True))

    @property
    def facts(self) -> dict[str, str]:
        return {key: ",".join(sorted(values)) for key, values in self._asdict().items() if values}

    def short(self, key: str) -> str:
        """One field for a label, with a hash cut as git does."""
        length = None if key == "served_models" else 7
        return "+".join(value[:length] for value in sorted(getattr(self, key))) or "unknown"


def resolve(versions: Iterable[Version]) -> dict[Version, Version]:
    """For each version of one name, all that is known of its model. It is equal for the runs of one model.

    One that fits two others which contradict each other could be either, so it joins neither.
    """
    distinct = set(versions)
    fitting = {one: {other for other in distinct if not one.contradicts(other)} for one in distinct}
    clear = {one for one in distinct if not any(a.contradicts(b) for a, b in combinations(fitting[one], 2))}
    return {one: _union(fitting[one] & clear) if one in clear else one for one in distinct}


def _union(versions: Iterable[Version]) -> Version:
    return Version(*(frozenset().union(*values) for values in zip(*versions, strict=True)))
