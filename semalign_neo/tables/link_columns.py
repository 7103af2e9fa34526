"""The columns that an export adds to a user's table, and that come back when it is imported again."""

from collections import Counter
from collections.abc import Collection
from itertools import count

FIELDS = ("id", "relation", "score", "confidence", "reviewed", "lemmas", "gloss", "iri", "auto_remark")
# People delete some of ours, and have a few such names of their own. This many under one stem are ours.
TELLING = 5


def link_columns(own: Collection[str], taken: list[str], target: str, has_remarks: bool) -> list[str]:
    """For a table with these `own` columns. An earlier export's are replaced, and a column of the user's never."""
    stems, exported = (target if n == 1 else f"{target}_{n}" for n in count(1)), _exported_stems(own)
    *usual, remark = next(
        names
        for stem, names in ((stem, _named(stem)) for stem in stems)
        if (stem in exported or set(names).isdisjoint(own)) and set(names).isdisjoint(taken)
    )
    return [*usual, remark] if has_remarks or remark in own else usual


def exported_columns(columns: Collection[str]) -> set[str]:
    """Those among them that an export added."""
    return {name for stem in _exported_stems(columns) for name in _named(stem) if name in columns}


def _exported_stems(columns: Collection[str]) -> set[str]:
    endings = _named("")
    stems = Counter(name.removesuffix(end) for name in columns for end in endings if name.endswith(end))
    return {stem for stem, found in stems.items() if found >= TELLING}


def _named(stem: str) -> list[str]:
    return [f"{stem}_{field}" for field in FIELDS]
