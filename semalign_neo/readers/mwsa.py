"""The files of the ELEXIS Monolingual Word Sense Alignment task: lemma, pos, gloss 1, gloss 2, [relation]."""

from collections.abc import Iterable
from typing import NamedTuple

from semalign_neo.errors import InputError
from semalign_neo.runtime.progress import counted
from semalign_neo.tables.grids import table_lines
from semalign_neo.tables.sources import TableInMemory, TableLike, TableSource, table_source


class GlossPair(NamedTuple):
    lemma: str
    pos: str
    source_gloss: str
    target_gloss: str
    relation: str  # `broader` when the first gloss covers the second; "" where none is given
    line: int


def read_mwsa(given: TableLike) -> list[GlossPair]:
    """Cells are kept as written, and known by their place: the format has no header and no quoting."""
    table, pairs = table_source(given), []
    for number, cells in enumerate(_rows(table), 1):
        if not "".join(cells).strip():
            continue
        if len(cells) < 4 or any(map(str.strip, cells[5:])):
            raise InputError(
                f"{table}, line {number}: expected lemma, part of speech, two glosses and perhaps a relation, "
                f"between tabs, but found {counted(len(cells), 'cell')}. Save it tab-separated."
            )
        pairs.append(GlossPair._make([*[*cells, ""][:5], number]))
    return pairs


def _rows(table: TableSource) -> Iterable[list[str]]:
    """A table in memory that names its columns is read by those names."""
    if not isinstance(table, TableInMemory):
        return (line.removesuffix("\n").split("\t") for line in table_lines(table))
    names, header = GlossPair._fields[:5], [name.strip().lower() for name in table.header]
    if {"lemma", "source_gloss", "target_gloss"}.issubset(header):
        return ([row[header.index(name)] if name in header else "" for name in names] for row in table.rows)
    is_misplaced = any(name in names and names.index(name) != at for at, name in enumerate(header))
    if table.rows and (is_misplaced or len(header) < 4):
        raise InputError(
            f"The columns of {table} cannot be told apart. Name them lemma, source_gloss and target_gloss, "
            "and pos and relation if it has those."
        )
    return table.rows
