"""Features that a user computed elsewhere: a table of `source_id`, `target_id` and a column for each."""

import re
from collections.abc import Iterable

import numpy as np

from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.features import FEATURES, Column
from semalign_neo.alignment.features.table import Columns, FeatureTable
from semalign_neo.alignment.listed_pairs import ID_COLUMNS, both_ways, likeliest_way
from semalign_neo.decisions.selection import Pairs
from semalign_neo.errors import InputError
from semalign_neo.runtime.arrays import pack
from semalign_neo.runtime.progress import say
from semalign_neo.tables.rows import Row, read_rows
from semalign_neo.tables.sources import TableSource

_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")


def column_names(origin: TableSource) -> list[str]:
    """Every column but the ids, for a file that holds nothing else."""
    file = read_rows(origin, ID_COLUMNS, {"lemma": [], "pos": [], "relation": ["label", "gold"]})
    names = [name for at, name in enumerate(file.header) if at not in file.columns.values()]
    if not names:
        raise InputError(f"{origin} has no column of numbers beside the ids. Add one for each feature.")
    if taken := [name for name in names if name in FEATURES]:
        raise InputError(
            f"{origin}: {taken[0]!r} is the name of a built-in feature. Rename it, or choose columns with `features`."
        )
    return names


def read_columns(
    comparison: Comparison, origin: TableSource, features: Iterable[str]
) -> tuple[Pairs, Columns]:
    """The listed candidates, and their values of those features that are not built in. An empty cell is NaN.

    Between languages, any two senses count as a candidate until the search has run.
    """
    names = [name for name in features if Column.named(name).feature is None]
    if not names:
        raise InputError(
            f"No column of {origin} is used, since the method reads only built-in features. "
            "Leave out `columns`, or use a classifier that is fitted to one of them."
        )
    file = read_rows(origin, ID_COLUMNS)
    if absent := [name for name in names if name not in file.header]:
        raise InputError(f"{origin} has no column {absent[0]!r}. Its columns are {', '.join(file.header)}.")
    rows = list(file.rows)
    ids = ([row.fields[side] for row in rows] for side in ID_COLUMNS)
    found = likeliest_way(comparison, both_ways(comparison, *ids))
    awaits_search = comparison.is_across and not comparison.shortlists
    is_candidate = awaits_search | (comparison.candidates.find(found.source, found.target) >= 0)
    if not len(listed := np.flatnonzero(found.known & is_candidate)):
        raise InputError(
            f"{origin} lists no candidate pair of these resources. Check its source_id and target_id."
        )
    pairs, columns = Pairs(found.source, found.target).take(listed), {}
    _, first, pair_of_row = np.unique(pack(*pairs), return_index=True, return_inverse=True)
    for name in names:
        values = np.array(_numbers(origin, name, rows, file.header.index(name)), np.float32)[listed]
        columns[name] = values[first]
        if not (same := np.isclose(columns[name][pair_of_row], values, equal_nan=True)).all():
            place = rows[listed[same.argmin()]].place
            raise InputError(f"{origin}, {place}: this pair comes again with another {name}. Keep one row.")
    return pairs.take(first), columns


def add_columns(table: FeatureTable, origin: TableSource, features: Iterable[str]) -> None:
    """A pair with no row has NaN."""
    pairs, columns = read_columns(table.comparison, origin, features)
    places = table.candidates.find(*pairs)
    in_table = places >= 0
    say(f"{origin.name} has {in_table.sum():,} of the {len(table):,} pairs and their rivals.")
    for name, column in table.missing(list(columns)).items():
        column[places[in_table]] = columns[name][in_table]
        table.put(name, column)


def _numbers(origin: TableSource, name: str, rows: list[Row], at: int) -> list[float]:
    cells = [row.cells[at].strip() for row in rows]
    # A comma is a decimal one only if some cell proves it.
    if any("," in cell and not _THOUSANDS.fullmatch(cell) for cell in cells) and "." not in "".join(cells):
        cells = [cell.replace(",", ".") for cell in cells]
    numbers = []
    for row, cell in zip(rows, cells, strict=True):
        try:
            numbers.append(np.nan if cell in ("", "NA") else float(cell))
            if abs(numbers[-1]) > 1e30:
                raise ValueError
        except ValueError:
            raise InputError(
                f"{origin}, {row.place}: the {name} {cell[:40]!r} is not a plain finite number. "
                "Write it like 1234.5, leave it empty, or remove the column if it is no feature."
            ) from None
    return numbers
