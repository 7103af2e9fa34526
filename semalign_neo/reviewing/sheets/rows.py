"""The rows of a review sheet as they come back."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from semalign_neo.decisions.descriptions import SIDES
from semalign_neo.reviewing.sheets.stamps import Stamp, cells_digest
from semalign_neo.tables.rows import read_rows
from semalign_neo.tables.sources import TableSource
from semalign_neo.tables.spreadsheets import unguarded

TERMS = {"source": "term", "target": "candidate"}
_NEEDED = {"source_id": (), "target_id": (), "verdict": ()}
GLOSSES = {"source": "definition", "target": "candidate_definition"}
_OPTIONAL = {
    "reviewer": (),
    "comment": ("comments",),
    "stamp": (),
    **dict.fromkeys((*TERMS.values(), *GLOSSES.values()), ()),
}
_NUMBER_OR_DATE = re.compile(
    r"[+\-($€£]?\.?\d[\d\s.,:/%)+\-e]*|\d*\W?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W?\d+",
    re.IGNORECASE,
)


def mangled(original: str, cell: str, cell_is_an_id: bool) -> bool:
    """Whether a spreadsheet that opened a CSV file made `cell` of this id, as 7 of 007 or a date of 1-2."""
    if original.lower() in ("true", "false"):
        return cell == original.upper()
    if cell == original or not _NUMBER_OR_DATE.fullmatch(original) or not _NUMBER_OR_DATE.match(cell):
        return False
    number, shown = number_in(original), number_in(cell)
    if number is None or shown is None:
        # A date comes back in another shape, which an id typed in by mistake does not.
        shapes = {re.sub(r"\d+", "0", text) for text in (original, cell)}
        return len(shapes) == 2 and not cell_is_an_id and not original.isdigit()
    return not padded(cell) and math.isclose(shown, number, rel_tol=0.01 if "e" in cell.lower() else 1e-14)


def number_in(cell: str) -> float | None:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return None


def padded(cell: str) -> bool:
    """Whether it is a number with zeros that a spreadsheet would drop, as 007 or 1.10."""
    return bool(re.fullmatch(r"0\d+([.,]\d+)?|\d+[.,]\d*0", cell))


@dataclass(frozen=True)
class Entry:
    place: str
    fields: dict[str, str]
    stamp: Stamp | None

    @cached_property
    def edited(self) -> bool:
        said = [self.fields[name] for name in ("verdict", "reviewer", "comment")]
        if not self.stamp:
            return any(said)
        return cells_digest(*said) != self.stamp.shown or (bool(said[0]) and not self.has_its_own_ids)

    @property
    def has_its_own_ids(self) -> bool:
        """Those that it went out with, or what a spreadsheet makes of them."""
        if not self.stamp:
            return False
        ids = [(getattr(self.stamp, f"{side}_id"), self.fields[f"{side}_id"]) for side in SIDES]
        return all(cell == original or mangled(original, cell, False) for original, cell in ids)


def entries(table: TableSource) -> Iterator[Entry]:
    for row in read_rows(table, _NEEDED, _OPTIONAL).rows:
        fields = row.fields
        if not table.name.lower().endswith((".xlsx", ".ods")):
            fields = {name: unguarded(text) for name, text in fields.items()}
        yield Entry(row.place, fields, Stamp.read(fields["stamp"]))
