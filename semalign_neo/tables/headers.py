"""Finding a table's header, and the column of each field."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from semalign_neo.errors import ColumnError
from semalign_neo.runtime.progress import warn
from semalign_neo.tables.cells import Grid

Names = Mapping[str, Sequence[str]]  # each field, to the usual names of its column besides its own
LEMMA_HEADERS = [
    *("word", "headword", "term", "words", "terms", "lemmas", "preferred term", "prefLabel"),
    *("Wort", "Stichwort", "Begriff", "Benennung", "mot", "terme", "palabra", "término"),
]


class Header(NamedTuple):
    grid: Grid
    number: int  # of its row; without a header, of the table's first row
    cells: list[str]  # all empty where the table has no header
    columns: dict[str, list[int]]  # those that could hold each field, likeliest first

    @property
    def is_written(self) -> bool:
        return any(self.cells)


class Wanted(NamedTuple):
    names: Names
    required: set[str]
    chosen: Mapping[str, str]  # by the user: a header, or a number from 1
    has_header: bool  # it is known to have one, whatever that says


def find_header(grid: Grid, wanted: Wanted) -> Header | None:
    """The first row that names every required column, or else the start of a table whose columns are numbered."""
    numbers = {field: int(name) for field, name in wanted.chosen.items() if re.fullmatch(r"\d{1,6}", name)}
    if grid.top and {str(number) for number in numbers.values()} <= set(grid.top[0][1]):
        numbers = {}  # those are the columns' names
    numbered = {field: number - 1 - grid.columns_skipped for field, number in numbers.items()}
    named = {field: name for field, name in wanted.chosen.items() if field not in numbers}
    if min(numbered.values(), default=0) < 0:
        return None
    last = max(numbered.values(), default=0)
    for number, cells in grid.top:
        columns = named_columns(cells, wanted.names, named, numbered)
        if last >= len(cells) or not wanted.required <= columns.keys():
            continue
        if not wanted.required <= numbered.keys():
            return Header(grid, number, cells, columns)
        if len(numbered) > 1 and sum(bool(cell.strip()) for cell in cells) < 2:  # a title
            continue
        recognised = named_columns(cells, wanted.names).keys()
        looks_like_one = len(recognised) >= min(2, len(wanted.names)) or "gloss" in recognised
        if wanted.has_header or number == 0 or looks_like_one:
            return Header(grid, number, cells, columns)
        width = max(_usual_width(grid)[0], len(cells))
        return Header(grid, grid.top[0][0], [""] * width, {field: [at] for field, at in numbered.items()})
    return None


def likeliest(headers: list[Header]) -> Header:
    """Among the ways to part one file into cells."""
    return min(
        headers, key=lambda header: (header.number, not header.is_written, -_usual_width(header.grid)[1])
    )


def _usual_width(grid: Grid) -> tuple[int, int]:
    """With how many of the first rows have it. One cell a row is no sign of a delimiter."""
    widths = Counter(len(cells) for _, cells in grid.top if len(cells) > 1)
    return widths.most_common(1)[0] if widths else (1, 0)


def named_columns(
    cells: list[str],
    names: Names,
    named: Mapping[str, str] | None = None,
    numbered: Mapping[str, int] | None = None,
) -> dict[str, list[int]]:
    """The columns that could hold each field, likeliest first. One that the user chose serves no other."""
    found = {field: [at] for field, at in (numbered or {}).items()}
    plain = [_plain(cell) for cell in cells]
    for field, name in (named or {}).items():
        exact = [at for at, cell in enumerate(cells) if cell.strip().casefold() == name.casefold()]
        found[field] = exact or [at for at, cell in enumerate(plain) if cell and cell == _plain(name)]
    taken = {at for columns in found.values() for at in columns}
    for field in [field for field in names if field not in found]:
        usual = dict.fromkeys(map(_plain, [field, *names[field]]))
        found[field] = [
            at for name in usual for at, cell in enumerate(plain) if cell == name and at not in taken
        ]
    return {field: columns for field, columns in found.items() if columns}


def _plain(name: str) -> str:
    return re.sub(r"\([^()]*\)|\[[^\[\]]*\]|[\W_]", "", name[:200].casefold())


def columns_of(origin: str, header: Header, wanted: Wanted) -> dict[str, int]:
    """The one column of each field."""
    where, cells = f"{origin}, {header.grid.place(header.number)}", header.cells
    for field, columns in header.columns.items():
        best = _plain(cells[columns[0]])
        if best == _plain(field) or field not in wanted.required:
            columns = [at for at in columns if _plain(cells[at]) == best]
        if len(columns) > 1:
            rivals = " and ".join(repr(cells[at].strip()) for at in columns)
            raise ColumnError(
                f"{where}: the columns {rivals} could each be the {field}. "
                f"Rename all but one, or choose with `columns`: {field}=NAME."
            )
    if not header.is_written and header.grid.unit == "line":
        warn(f"{where}: this is no header that we know, so it is read as a row.")
    return {field: columns[0] for field, columns in header.columns.items()}


def no_header(origin: str, grids: list[Grid], wanted: Wanted) -> ColumnError:
    """Names what the row most like a header lacks."""
    rows = [(grid, number, cells) for grid in grids for number, cells in grid.top]
    if not rows:
        return ColumnError(f"{origin} is empty. Give a table with a header row.")

    def present(cells: list[str]) -> set[str]:
        numbered = {
            field for field, name in wanted.chosen.items() if name in map(str, range(1, len(cells) + 1))
        }
        return numbered | named_columns(cells, wanted.names, wanted.chosen).keys()

    def likeness(row: tuple[Grid, int, list[str]]) -> tuple[int, int]:
        fields = len(present(row[2]))
        return fields, len(row[2]) if fields or row[1] <= 1 else 0

    grid, number, cells = max(rows, key=likeness)
    missing = sorted(wanted.required - present(cells) or wanted.required)
    expected = {
        field: wanted.chosen.get(field) or ", ".join([field, *wanted.names[field]][:5]) for field in missing
    }
    lacking = " or for ".join(f"the {field} ({names})" for field, names in expected.items())
    shown = ", ".join(repr(cell[:40]) for cell in cells[:8])
    return ColumnError(
        f"{origin}, {grid.place(number)}: found {shown}, but no column for {lacking}. Add a header row or "
        f"rename the column, or give its name or number with `columns`, such as {missing[0]}=2."
    )
