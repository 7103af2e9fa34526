"""The ways in which a table may be a grid of cells: one for each delimiter, or for each sheet."""

import csv
import json
from collections.abc import Iterator
from functools import partial
from itertools import islice

from semalign_neo.errors import InputError
from semalign_neo.runtime.source import MAX_RECORD_BYTES, head, opened, text_lines, too_large
from semalign_neo.tables.cells import HEADER_WITHIN, Cells, Grid
from semalign_neo.tables.sources import TableFile, TableInMemory, TableSource

_HEADER_CHARACTERS = 2**16
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def grids(source: TableSource) -> list[Grid]:
    if isinstance(source, TableInMemory):
        rows_from = partial(_rows_in_memory, source)
        candidates = 1 if any(source.header) else HEADER_WITHIN
        return [Grid(list(islice(rows_from(0), candidates)), rows_from, unit="row")]
    if head(source.path).startswith(_WORKBOOKS):
        from semalign_neo.tables.workbooks import sheet_grids

        return sheet_grids(source.path, source.sheets)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))
    top = [line[:_HEADER_CHARACTERS] for line in islice(table_lines(source), HEADER_WITHIN + 10)]
    return [
        Grid(list(islice(_top(top, mark), HEADER_WITHIN)), partial(_delimited, source, mark))
        for mark in "\t,;|"
    ]


def _rows_in_memory(table: TableInMemory, first: int) -> Cells:
    """The header is row 0."""
    for number, cells in enumerate([table.header, *table.rows]):
        if number >= first and "".join(cells).strip():
            yield number, cells


def table_lines(table: TableFile, first: int = 1, *, quiet: bool = True) -> Iterator[str]:
    # Despite its home, this reads the byte order mark of any text. Legacy code pages cannot be told apart.
    encoding = table.encoding or json.detect_encoding(head(table.path))
    advice = (
        ", and its encoding is ambiguous. Save it as XLSX or 'CSV UTF-8', or name the `encoding`: "
        "windows-1252 is Excel's in Western Europe and the Americas."
    )
    with opened(table.path, quiet=quiet) as stream:
        yield from islice(text_lines(stream, str(table), encoding, advice), first - 1, None)


def _top(lines: list[str], delimiter: str) -> Cells:
    """A row read afresh from each line, so that a stray quote in a title cannot swallow the header."""
    for at in range(len(lines)):
        cells = next(csv.reader(lines[at : at + 10], delimiter=delimiter, skipinitialspace=True))
        if "".join(cells).strip():
            yield at + 1, cells


def _delimited(table: TableFile, delimiter: str, first: int) -> Cells:
    literal = delimiter == "\t" and _quotes_are_text(table_lines(table, first))
    lines = table_lines(table, first, quiet=False)
    quoting = csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL
    reader = csv.reader(lines, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True)  # type: ignore[arg-type]
    number = first
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield number, cells
            number = reader.line_num + first
    except csv.Error as error:
        if "limit" in str(error):
            raise too_large(str(table), f"line {number}") from error
        raise InputError(
            f"{table}, line {number}: a quoted cell does not end where it should ({error}). "
            'Close the quote, and write a quote inside a quoted cell twice ("").'
        ) from error


def _quotes_are_text(lines: Iterator[str]) -> bool:
    """Whether a TSV file has a quote that no spreadsheet would have written, so that none is markup."""
    inside = False
    for line in lines:
        if not inside and '"' not in line:
            continue
        spans_lines = inside
        for cell in line.removesuffix("\n").split("\t"):
            if not inside and cell.startswith('"'):
                inside, spans_lines, cell = True, False, cell[1:]
            if inside:
                cell = cell.replace('""', "")
                inside, cell = not cell.endswith('"'), cell.removesuffix('"')
            if '"' in cell or (inside and spans_lines and "\t" in line):
                return True
    return inside
