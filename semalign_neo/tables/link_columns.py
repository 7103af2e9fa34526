"""The columns that an export adds to a user's table, and that come back when it is imported again."""

from collections.abc import Collection
from itertools import count

FIELDS = ("id", "relation", "score", "confidence", "reviewed", "lemmas", "gloss", "iri", "auto_remark")


def link_columns(own: Collection[str], taken: list[str], target: str, has_remarks: bool) -> list[str]:
    """For a table with these `own` columns. An earlier export's are replaced, and a column of the user's never."""
    stems = (target if number == 1 else f"{target}_{number}" for number in count(1))
    *usual, remark = next(
        names
        for stem, names in ((stem, _named(stem)) for stem in stems)
        if (_has_links(own, stem) or set(names).isdisjoint(own)) and set(names).isdisjoint(taken)
    )
    return [*usual, remark] if has_remarks or remark in own else usual


def exported_columns(columns: Collection[str]) -> set[str]:
    """Those among them that an export added."""
    stems = (column.removesuffix("_relation") for column in columns if column.endswith("_relation"))
    return {name for stem in stems if _has_links(columns, stem) for name in _named(stem)}


def _has_links(columns: Collection[str], stem: str) -> bool:
    return all(name in columns for name in _named(stem)[:-1])


def _named(stem: str) -> list[str]:
    return [f"{stem}_{field}" for field in FIELDS]
