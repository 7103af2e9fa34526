"""The user's own table again, with columns for its links."""

import json
from collections import defaultdict
from itertools import starmap
from operator import itemgetter
from pathlib import Path

import numpy as np

from semalign_neo.lexicon import Lexicon
from semalign_neo.publishing.mappings import Mapping, MappingSet, strongest_first
from semalign_neo.runtime.progress import warn
from semalign_neo.store.database import Database
from semalign_neo.store.lookups import table_rows
from semalign_neo.store.workbooks import WORKBOOK_ENDINGS, stored_workbook
from semalign_neo.tables.added_columns import add_columns
from semalign_neo.tables.link_columns import FIELDS, exported_columns, link_columns
from semalign_neo.tables.spreadsheets import Cell, unguarded, write_table


def has_columns_for(table: Lexicon, target: str) -> bool:
    """Whether it was imported with the link columns of an earlier export to that target."""
    columns = json.loads(table.column("row", np.arange(1))[0] or "{}")
    return not columns.keys().isdisjoint(link_columns(columns, [], target, has_remarks=False))


def write(path: Path, links: MappingSet, db: Database) -> None:
    """A row for each of the source's rows. Several links share a cell, the strongest first."""
    rows = table_rows(db, links.source.name)
    own = list(dict.fromkeys(column for _, cells in rows for column in cells))
    workbook = stored_workbook(db, links.source.name) if path.suffix.lower() in WORKBOOK_ENDINGS else None
    workbook = workbook if workbook and workbook.ending == path.suffix.lower() else None
    senses_at = defaultdict(list)
    for sheet, row, sense in sorted(workbook.rows, key=itemgetter(0, 1)) if workbook else ():
        senses_at[sheet, row].append(sense)
    sharing = {sense for senses in senses_at.values() if len(senses) > 1 for sense in senses}
    found = defaultdict(list)
    for mapping in sorted(links.mappings, key=strongest_first):
        if mapping.source and (mapping.link or not mapping.target):
            which = f"For the sense {mapping.source.id}." if mapping.source.id in sharing else None
            remark = " ".join(filter(None, (which, mapping.remark))) or None
            found[mapping.source.id, mapping.other.name].append([*_cells(mapping), remark])
    remarked = {name for (_, name), cells in found.items() if any(link[-1] for link in cells)}
    added, sizes = _columns(own, [target.name for target in links.targets], remarked)

    def link_cells(senses: list[str]) -> list[Cell]:
        cells: list[Cell] = []
        for name, size in sizes.items():
            cells += _joined([link for sense in senses for link in found.get((sense, name), [])])[:size]
        return cells

    glosses = {column: 60.0 for column in added if column.endswith("_gloss")}
    if workbook:
        cells_at: dict[str, dict[int, list[Cell]]] = defaultdict(dict)
        for (sheet, row), senses in senses_at.items():
            cells_at[sheet][row] = link_cells(senses)
        add_columns(workbook.content, path, added, cells_at, glosses)
        return
    header, own = list(dict.fromkeys([*own, *added])), [column for column in own if column not in added]
    longest = {column: max(len(cells.get(column, "")) for _, cells in rows) for column in own}
    widths = {column: min(max(size, len(column) + 2) + 2, 60) for column, size in longest.items()} | glosses

    def line(sense: str, cells: dict[str, str]) -> list[Cell]:
        new = dict(zip(added, link_cells([sense]), strict=True))
        return [new[column] if column in new else unguarded(cells.get(column, "")) for column in header]

    write_table(path, header, starmap(line, rows), widths=widths, wrapped=widths)


def _columns(own: list[str], targets: list[str], remarked: set[str]) -> tuple[list[str], dict[str, int]]:
    """The link columns to fill, and how many of them each target has."""
    added: list[str] = []
    sizes = {}
    for target in targets:
        columns = link_columns(own, added, target, target in remarked)
        added, sizes[target] = added + columns, len(columns)
        if columns[0] != f"{target}_id" and columns[0] not in own:
            warn(f"The table's own {target}_ columns stay as they are. The links begin at {columns[0]}.")
    if left := sorted(exported_columns(own) - set(added), key=own.index):
        warn(f"The link columns {left[0]} to {left[-1]} stay as they were imported, and may be outdated.")
    return added, sizes


def _cells(mapping: Mapping) -> list[Cell]:
    """All but the remark."""
    link, end = mapping.link, mapping.target
    if not link or not end:
        return [None, "none", None, None, "yes", None, None, None]
    reviewed = "yes" if link.reviewed else "no"
    return [
        end.id,
        link.relation,
        link.score,
        link.confidence,
        reviewed,
        "; ".join(end.lemmas),
        end.gloss,
        str(end.iri),
    ]


def _joined(links: list[list[Cell]]) -> list[Cell]:
    if len(links) < 2:
        return links[0] if links else [None] * len(FIELDS)
    columns = [["" if cell is None else str(cell) for cell in column] for column in zip(*links, strict=True)]
    return [" | ".join(column) if any(column) else None for column in columns]
