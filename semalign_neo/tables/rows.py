"""A CSV, TSV or spreadsheet file as people really save it, or a DataFrame, as a header and rows of text."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from semalign_neo.errors import InputError
from semalign_neo.tables.grids import grids
from semalign_neo.tables.headers import Header, Names, Wanted, columns_of, find_header, likeliest, no_header
from semalign_neo.tables.sources import TableLike, TableSource, table_source


class Row(NamedTuple):
    number: int  # from 1, as an editor or a spreadsheet shows it; a second sheet goes on counting
    place: str  # "line 12" or "sheet Terms, row 12"
    cells: list[str]  # as saved, one for each column of the header
    fields: dict[str, str]  # each field asked for, stripped; "" where the file has no such column


@dataclass(frozen=True)
class Table:
    header: list[str]  # unique, and none is empty
    columns: dict[str, int]  # each field that was found, to its index in `header`
    rows: Iterator[Row]


def read_rows(
    given: TableLike,
    needed: Names,
    optional: Names | None = None,
    *,
    has_header: bool = False,
) -> Table:
    """The rows under the first row that names every needed column, without blank rows or repeated headers.

    `needed` and `optional` map a field to the usual names of its column besides the field's own. Case,
    spaces, punctuation and a remark in brackets do not matter. The delimiter and the sheet are those in which
    such a header is found. Columns that are chosen by number need no header, unless `has_header`.
    """
    source = table_source(given)
    names = {**needed, **(optional or {})}
    if unknown := sorted(source.columns.keys() - names.keys()):
        raise InputError(f"{source}: there is no field {unknown[0]!r}. The fields are {', '.join(names)}.")
    chosen = {field: str(column).strip() for field, column in source.columns.items()}
    wanted = Wanted(names, {*needed, *chosen}, chosen, has_header)

    # A later sheet may order or name its columns otherwise, and have more.
    header: dict[str, int] = {}
    columns: dict[str, int] = {}
    sheets = []
    for found in _headers(source, wanted):
        own = columns_of(str(source), found, wanted)
        known = {at: columns[field] for field, at in own.items() if field in columns}
        places = []  # of its columns in the whole table
        for at, name in enumerate(_unique(found.cells)):
            while at not in known and header.get(name) in known.values():
                name += f" {at + 1}"
            places.append(known[at] if at in known else header.setdefault(name, len(header)))
        columns |= {field: places[at] for field, at in own.items()}
        sheets.append((_rows(source, found, own, names), places))
    return Table(list(header), columns, sheets[0][0] if len(sheets) == 1 else _joined(sheets, len(header)))


def _headers(source: TableSource, wanted: Wanted) -> list[Header]:
    """One for each sheet that is read."""
    candidates = grids(source)
    found = [find_header(grid, wanted) for grid in candidates]
    headers = [header for header in found if header]
    if not headers:
        raise no_header(str(source), candidates, wanted)
    if not candidates[0].sheet:
        return [likeliest(headers)]
    if source.sheets and None in found:
        grid = candidates[found.index(None)]
        raise no_header(str(source) if grid.top else f"{source}, sheet {grid.sheet},", [grid], wanted)
    if len(headers) > 1 and not source.sheets:
        sheets = ", ".join(repr(header.grid.sheet) for header in headers)
        raise InputError(
            f"{source}: the sheets {sheets} all hold such a table. Name one with `sheet`, or each of several "
            "to read them as one."
        )
    return headers


def _rows(source: TableSource, found: Header, columns: dict[str, int], names: Names) -> Iterator[Row]:
    """Those of one sheet, or of a file that has none."""
    grid, start, header, _ = found
    width, absent = len(header), dict.fromkeys(names, "")
    for number, cells in islice(grid.rows_from(start), found.is_written, None):
        if len(cells) != width:
            if any(cell.strip() for cell in cells[width:]):
                raise InputError(
                    f"{source}, {grid.place(number)}: {len(cells)} cells "
                    f"{'under a header' if any(header) else 'in a table'} of {width}. "
                    "Put double quotes around a cell that contains the delimiter, or name the extra column."
                )
            cells = (cells + [""] * width)[:width]
        if cells != header:
            fields = absent | {field: cells[at].strip() for field, at in columns.items()}
            yield Row(number, grid.place(number), cells, fields)


def _joined(sheets: list[tuple[Iterator[Row], list[int]]], width: int) -> Iterator[Row]:
    number = 0
    for rows, places in sheets:
        before = number
        for row in rows:
            number, cells = before + row.number, dict(zip(places, row.cells, strict=True))
            yield Row(number, row.place, [cells.get(at, "") for at in range(width)], row.fields)


def _unique(cells: list[str]) -> list[str]:
    header: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = cell.strip() or f"column {number}"
        while name in header:
            name += f" {number}"
        header[name] = None
    return list(header)
