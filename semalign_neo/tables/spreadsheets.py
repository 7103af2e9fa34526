"""Writing a table that a spreadsheet will open, with text staying text."""

import csv
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from semalign_neo.errors import InputError
from semalign_neo.runtime.files import whole_file

Cell = str | float | bool | None
MOST_ROWS = 1_048_576  # Excel's limits
LONGEST_CELL = 32_767

_DELIMITERS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
TABLE_ENDINGS = (".xlsx", *_DELIMITERS)
_FORMULA = re.compile(r"'*\s*(?![+-]\d*[.,]?\d*$)[=+\-@]")


def guarded(text: str) -> str:
    """Text for a CSV cell: an apostrophe goes before what a spreadsheet would take for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    """The inverse of `guarded`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def table_ending(path: Path) -> str:
    if (ending := path.suffix.lower()) not in TABLE_ENDINGS:
        raise InputError(f"{path}: the name must end in .xlsx, .csv or .tsv, which gives the format.")
    return ending


def write_table(
    path: Path,
    header: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    *,
    widths: Mapping[str, float] | None = None,
    choices: Mapping[str, Sequence[str]] | None = None,
    wrapped: Collection[str] = (),
) -> None:
    """Write CSV, TSV or XLSX, as the name's ending says. The file appears whole or not at all.

    The options name columns by their header and apply to XLSX, whose header is frozen and has filters:
    `widths` in characters, the `choices` that a cell offers, and the columns whose text is `wrapped`.
    """
    if table_ending(path) != ".xlsx":
        _write_delimited(path, header, rows)
        return
    from xlsxwriter import Workbook

    options = {"constant_memory": True, "use_zip64": True}
    with whole_file(path) as draft, draft.open("wb") as file, Workbook(file, options) as book:
        sheet = book.add_worksheet()
        bold = book.add_format({"bold": True, "num_format": "@"})
        number = book.add_format({"valign": "top"})
        # The text format keeps a cell text when someone edits it.
        texts = [
            book.add_format({"num_format": "@", "valign": "top", "text_wrap": name in wrapped})
            for name in header
        ]

        def write(line: int, at: int, cell: Cell, style: object) -> None:
            if not isinstance(cell, str):
                sheet.write(line, at, cell, number)
            elif len(cell) > LONGEST_CELL:
                raise InputError(f"{path}, row {line + 1}: a cell is too long for XLSX. Write a .csv file.")
            elif cell.startswith("<r>") and cell.endswith("</r>"):  # the library would pass it on as XML
                sheet.write_rich_string(line, at, cell[0], cell[1], cell[2:], style)
            else:
                sheet.write_string(line, at, cell, style)

        for at, name in enumerate(header):
            sheet.set_column(at, at, (widths or {}).get(name, max(len(name) + 4, 14)), texts[at])
            write(0, at, name, bold)
        line = 0
        for line, row in enumerate(rows, 1):
            if line == MOST_ROWS:
                raise InputError(f"{path}: XLSX holds at most {MOST_ROWS:,} rows. Write a .csv file.")
            for at, cell in enumerate(row):
                if cell not in (None, ""):
                    write(line, at, cell, texts[at])
        for name, allowed in (choices or {}).items():
            at = list(header).index(name)
            sheet.data_validation(1, at, max(line, 1), at, {"validate": "list", "source": list(allowed)})
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, line, len(header) - 1)


def _write_delimited(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    # Without the byte order mark, Excel reads UTF-8 as a legacy code page.
    with whole_file(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=_DELIMITERS[table_ending(path)])
        writer.writerow(map(guarded, header))
        writer.writerows([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
