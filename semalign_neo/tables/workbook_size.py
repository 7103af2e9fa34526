"""How much a workbook would hold once read, found before it is.

A sheet is read as a full rectangle, with a copy of a shared text in each cell that uses it. So a file of a few
kilobytes can take gigabytes.
"""

import re
from array import array
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import IO
from zipfile import ZipFile

from lxml import etree
from xlsxwriter.utility import xl_col_to_name

from semalign_neo.errors import InputError
from semalign_neo.runtime.source import BLOCK_BYTES
from semalign_neo.tables.xlsx_parts import elements, shared_strings, sheet_parts

MAX_UNPACKED_BYTES = 2**31
MAX_CELLS = 20_000_000  # from A1 to the farthest cell, over all sheets that are read
MAX_REPEATED_CHARACTERS = 100_000_000

Merges = dict[tuple[int, int], int]  # the last row of each merged range, by its first row and column; from 0

# A row, or a cell that is not empty; with their attributes, and the cell's value if that is a whole number.
_ROW_OR_CELL = re.compile(rb"<(?:\w+:)?(row|c)(\s[^<>]*)?(?<!/)>(?:\s*<(?:\w+:)?v>\s*(\d{1,10})\s*<)?")
_PLACE = re.compile(rb"""\sr=["']([A-Za-z]*)(\d+)""")
_SHARED = re.compile(rb"""\st=["']s["']""")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_SPACES = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}c"


class Size:
    """Refuses the workbook as soon as a limit is passed."""

    def __init__(self, path: Path, archive: ZipFile) -> None:
        self._path, self.archive, self.repeated = path, archive, 0
        self.corners: dict[str, tuple[int, int]] = {}
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GB. Save it as CSV."
            )

    def reach(self, sheet: str, row: int, column: int) -> tuple[int, int]:
        """Note a cell, counted from 1. Returns the sheet's height and width so far."""
        height, width = self.corners.get(sheet, (0, 0))
        self.corners[sheet] = max(height, row), max(width, column)
        if sum(rows * columns for rows, columns in self.corners.values()) > MAX_CELLS:
            raise InputError(
                f"{self._path}, sheet {sheet}: with the cell {xl_col_to_name(column - 1)}{row}, the workbook spans "
                f"more than the limit of {MAX_CELLS:,} cells. Clear any stray cell outside the table, or save it "
                "as CSV."
            )
        return self.corners[sheet]

    def repeat(self, sheet: str, characters: int) -> None:
        self.repeated += characters
        if self.repeated > MAX_REPEATED_CHARACTERS:
            raise InputError(
                f"{self._path}, sheet {sheet}: its cells repeat more text than the limit of "
                f"{MAX_REPEATED_CHARACTERS:,} characters. Remove the long text that is repeated, or save it as CSV."
            )


def check_xlsx(size: Size, sheets: list[str]) -> None:
    lengths = array("q", map(len, shared_strings(size.archive)))
    size.repeated = -sum(lengths)
    for sheet, part in sheet_parts(size.archive).items():
        if sheet in sheets:
            _measure_sheet(size.archive.open(part), sheet, lengths, size)


def _measure_sheet(stream: IO[bytes], sheet: str, lengths: "array[int]", size: Size) -> None:
    """By patterns, since a parser would take several times as long as reading the sheet does."""
    row = column = height = width = 0
    for block in _whole_rows(stream):
        characters = 0
        for tag, attributes, value in _ROW_OR_CELL.findall(block):
            place = _PLACE.search(attributes)
            if tag == b"row":
                row, column = int(place[2]) if place else row + 1, 0
                continue
            if place:
                row, column = int(place[2]), _column_number(place[1])
            else:
                column += 1
            if row > height or column > width:
                height, width = size.reach(sheet, row, column)
            if value and _SHARED.search(attributes):
                characters += lengths[int(value)]
        size.repeat(sheet, characters)


@lru_cache(maxsize=16_384)
def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**at for at, letter in enumerate(reversed(letters.upper())))


def _whole_rows(stream: IO[bytes]) -> Iterator[bytes]:
    waiting: list[bytes] = []
    while block := stream.read(BLOCK_BYTES):
        rows, end, rest = block.rpartition(b"row>")
        if end:
            yield b"".join([*waiting, rows, end])
            waiting.clear()
        waiting.append(rest)
    yield b"".join(waiting)


def check_ods(size: Size) -> dict[str, Merges]:
    """Every sheet counts, as all are read. Returns their merged cells, which the library does not give."""
    merges: dict[str, Merges] = {}
    heights: dict[str, int] = {}
    for row in elements(size.archive, "content.xml", f"{_TABLE}table-row"):
        sheet = next(row.iterancestors(f"{_TABLE}table")).get(f"{_TABLE}name")
        top, left, rows = heights.get(sheet, 0), 0, int(row.get(f"{_TABLE}number-rows-repeated", 1))
        for cell in row:
            columns = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            if len(cell) or any(name.endswith("}value-type") for name in cell.attrib):
                size.reach(sheet, top + rows, left + columns)
                spaces = sum(int(part.get(_SPACES, 0)) for part in cell.iter(etree.Element))
                written = sum(map(len, [*cell.itertext(), *cell.attrib.values()]))
                size.repeat(sheet, (written + spaces) * rows * columns - written)
                if spanned := cell.get(f"{_TABLE}number-rows-spanned"):
                    merges.setdefault(sheet, {})[top, left] = top + int(spanned) - 1
            left += columns
        heights[sheet] = top + rows
    return merges
