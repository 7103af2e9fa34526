"""Adding columns to an XLSX workbook. Only sheets and list objects change, so charts, formulas and styles stay."""

import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree
from xlsxwriter.utility import xl_cell_to_rowcol, xl_range, xl_rowcol_to_cell

from semalign_neo.errors import InputError
from semalign_neo.runtime.files import whole_file
from semalign_neo.tables.spreadsheets import LONGEST_CELL, Cell
from semalign_neo.tables.xlsx_parts import list_object_parts, shared_strings, sheet_parts

Element = Any
MOST_COLUMNS = 16_384  # Excel's limit
# What XML cannot hold, and text that would be taken for the escape of that.
_ESCAPED = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def add_columns(
    workbook: bytes,
    path: Path,
    header: Sequence[str],
    cells: Mapping[str, Mapping[int, Sequence[Cell]]],
    widths: Mapping[str, float],
) -> None:
    """Write the workbook with `cells`, by sheet and row, beside its table. A column of that name is replaced."""
    with (
        ZipFile(io.BytesIO(workbook)) as old,
        whole_file(path) as draft,
        ZipFile(draft, "w", ZIP_DEFLATED) as new,
    ):
        strings, changed = list(shared_strings(old)), {}
        parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
        for name, sheet_part in sheet_parts(old).items():
            if rows := cells.get(name):
                parts = [sheet_part, *list_object_parts(old, sheet_part)]
                roots = [etree.fromstring(old.read(part), parser) for part in parts]
                _Sheet(roots[0], roots[1:], strings).add(header, rows, widths)
                for part, root in zip(parts, roots, strict=True):
                    changed[part] = etree.tostring(
                        root, xml_declaration=True, encoding="UTF-8", standalone=True
                    )
        for part in old.namelist():
            new.writestr(part, changed.get(part) or old.read(part))


class _Sheet:
    def __init__(self, root: Element, list_objects: list[Element], strings: list[str]) -> None:
        self.root, self._list_objects, self._strings = root, list_objects, strings
        self._namespace = root.tag.removesuffix("worksheet")
        self._rows: dict[int, Element] = {}
        self._cells: dict[int, dict[int, Element]] = {}  # rows count from 1, and columns from 0
        number = 0
        for row in root.find("{*}sheetData").iterchildren("{*}row"):
            number, column = int(row.get("r", number + 1)), -1
            self._rows[number], self._cells[number] = row, {}
            for cell in row.iterchildren("{*}c"):
                column = xl_cell_to_rowcol(cell.get("r"))[1] if cell.get("r") else column + 1
                self._cells[number][column] = cell

    def add(
        self, header: Sequence[str], rows: Mapping[int, Sequence[Cell]], widths: Mapping[str, float]
    ) -> None:
        filled = {
            number: [at for at, cell in cells.items() if len(cell)] for number, cells in self._cells.items()
        }
        top = max((number for number in filled if number < min(rows) and filled[number]), default=None)
        last = max(at for number in filled if (top or 0) <= number <= max(rows) for at in filled[number])
        known = {self._value(cell): at for at, cell in self._cells[top].items()} if top else {}
        new = [name for name in header if name not in known]
        if last + len(new) >= MOST_COLUMNS:
            raise InputError("The workbook has no room for more columns. Write a .csv file.")
        columns = known | {name: last + 1 + at for at, name in enumerate(new)}
        for name in new:
            self._set_width(columns[name], widths.get(name, max(len(name) + 4, 14)))
            if top:
                style = self._cells[top][filled[top][-1]].get("s")
                self._put(top, columns[name], name).attrib.update({"s": style} if style else {})
        for number, values in rows.items():
            for name, value in zip(header, values, strict=True):
                if value not in (None, "") or columns[name] in self._cells[number]:
                    self._put(number, columns[name], value)
        areas = list(self.root.iterchildren("{*}dimension", "{*}autoFilter"))
        for each in self._list_objects:  # sorting one moves only its own columns
            (first_row, _), (last_row, right) = _corners(each)
            if first_row < min(rows) <= last_row + 1 and right == last and _name_columns(each, new):
                areas += [each, *each.iterchildren("{*}autoFilter")]
        for area in areas:
            start, (bottom, right) = _corners(area)
            if right >= last:
                area.set("ref", xl_range(*start, bottom, max(right, last + len(new))))

    def _value(self, cell: Element) -> str:
        place = cell.findtext("{*}v") if cell.get("t") == "s" else None
        return (self._strings[int(place)] if place else "".join(cell.itertext("{*}t"))).strip()

    def _put(self, number: int, column: int, value: Cell) -> Element:
        row, cells = self._rows[number], self._cells[number]
        row.attrib.pop("spans", None)
        cell = etree.SubElement(row, f"{self._namespace}c", r=xl_rowcol_to_cell(number - 1, column))
        if isinstance(value, str):
            cell.set("t", "inlineStr")
            text = etree.SubElement(etree.SubElement(cell, f"{self._namespace}is"), f"{self._namespace}t")
            text.text = _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", value[:LONGEST_CELL])
        elif value is not None:
            etree.SubElement(cell, f"{self._namespace}v").text = repr(value)
        if (old := cells.get(column)) is not None:
            cell.attrib.update({"s": old.get("s")} if old.get("s") else {})
            row.replace(old, cell)
        elif later := [at for at in cells if at > column]:
            cells[min(later)].addprevious(cell)
        cells[column] = cell
        return cell

    def _set_width(self, column: int, width: float) -> None:
        """Unless the sheet has set one there, or further right."""
        spans = self.root.find("{*}cols")
        if spans is None:
            self.root.find("{*}sheetData").addprevious(spans := etree.Element(f"{self._namespace}cols"))
        if all(int(span.get("max")) <= column for span in spans):
            number = str(column + 1)
            etree.SubElement(
                spans, f"{self._namespace}col", min=number, max=number, width=str(width), customWidth="1"
            )


def _corners(area: Element) -> tuple[tuple[int, int], tuple[int, int]]:
    """The row and column of its first and last cell, from 0."""
    first, _, end = area.get("ref", "A1").partition(":")
    return xl_cell_to_rowcol(first), xl_cell_to_rowcol(end or first)


def _name_columns(list_object: Element, names: list[str]) -> bool:
    """Whether it could take them. Excel discards one whose names repeat, or that differs from its query."""
    columns = list_object.find("{*}tableColumns")
    taken = {column.get("name").casefold() for column in columns}
    if list_object.get("tableType", "worksheet") != "worksheet" or taken & set(map(str.casefold, names)):
        return False
    for number, name in enumerate(names, max(int(column.get("id")) for column in columns) + 1):
        etree.SubElement(columns, columns[0].tag, id=str(number), name=name)
    columns.set("count", str(len(columns)))
    return True
