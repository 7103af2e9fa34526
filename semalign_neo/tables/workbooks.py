"""The sheets of an XLSX or ODS workbook, as grids."""

import io
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from semalign_neo.errors import InputError
from semalign_neo.runtime.source import MAX_RECORD_BYTES, opened, too_large
from semalign_neo.tables.cells import HEADER_WITHIN, Cells, Grid, as_text
from semalign_neo.tables.workbook_size import Merges, Size, check_ods, check_xlsx

WIDEST = 64  # past this column, empty ones are left out, so that a stray cell does not widen every row


def sheet_grids(path: Path, wanted: list[str]) -> list[Grid]:
    """The wanted sheets in that order, or else all that are not hidden."""
    with opened(path, quiet=True) as stream:
        content = stream.read()
    try:
        return list(_grids(path, content, wanted))
    except InputError:
        raise
    except Exception as error:  # each of the libraries has errors of its own
        raise InputError(
            f"{path} cannot be read as a workbook ({error}). Unpack it if it is an archive, or save it "
            "again as XLSX or CSV, without a password."
        ) from error


def _grids(path: Path, content: bytes, wanted: list[str]) -> Iterator[Grid]:
    size = Size(path, ZipFile(io.BytesIO(content))) if is_zipfile(io.BytesIO(content)) else None
    in_ods = check_ods(size) if size and "content.xml" in size.archive.namelist() else None
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    names = _chosen(path, book, wanted)
    if size and in_ods is None:
        check_xlsx(size, names)
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=in_ods is None)
        if in_ods is None:
            yield _grid(path, sheet, {start: end[0] for start, end in sheet.merged_cell_ranges or ()})
        else:
            yield _grid(path, sheet, in_ods.get(name, {}))


def _chosen(path: Path, book: CalamineWorkbook, wanted: list[str]) -> list[str]:
    names = {name.strip().lower(): name for name in book.sheet_names}
    for name in wanted:
        if name.strip().lower() not in names:
            raise InputError(f"{path} has no sheet {name!r}. Its sheets are {', '.join(book.sheet_names)}.")
    shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    return list(dict.fromkeys(names[name.strip().lower()] for name in wanted)) or shown


def _grid(path: Path, sheet: CalamineSheet, merges: Merges) -> Grid:
    left = sheet.start[1] if sheet.start else 0
    columns = list(range(min(sheet.width, WIDEST)))
    if sheet.width > WIDEST:
        far = (values for values in sheet.iter_rows() if values[WIDEST:].count("") < sheet.width - WIDEST)
        columns = sorted(
            {at for values in far for at, value in enumerate(values) if value != ""}.union(columns)
        )
    merges = {(top, column - left): bottom for (top, column), bottom in merges.items()}
    rows_from = partial(_rows, path, sheet, columns, merges)
    return Grid(list(islice(rows_from(1), HEADER_WITHIN)), rows_from, sheet.name, columns_skipped=left)


def _rows(path: Path, sheet: CalamineSheet, columns: list[int], merges: Merges, first: int) -> Cells:
    # A headword merged down over its definitions belongs to each of their rows.
    carried: dict[int, tuple[int, str]] = {}
    for index, values in enumerate(sheet.iter_rows() if sheet.start else ()):
        if values.count("") == len(values):
            continue
        cells = [as_text(values[at]) for at in columns]
        text = "".join(cells)
        if len(text) > MAX_RECORD_BYTES:
            raise too_large(str(path), f"sheet {sheet.name}, row {index + 1}")
        for at, column in enumerate(columns if merges else ()):
            if (index, column) in merges:
                carried[at] = merges[index, column], cells[at]
            elif at in carried and index <= carried[at][0]:
                cells[at] = carried[at][1]
        if text.strip() and index + 1 >= first:
            yield index + 1, cells
