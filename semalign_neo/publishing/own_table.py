"""The user's own table again, with columns for its links."""

import json
from collections import defaultdict
from operator import itemgetter
from pathlib import Path

import numpy as np

from semalign_neo.lexicon import Lexicon
from semalign_neo.publishing.mappings import Mapping, MappingSet, strongest_first
from semalign_neo.store.database import Database
from semalign_neo.store.lookups import table_rows
from semalign_neo.store.workbooks import WORKBOOK_ENDINGS, stored_workbook
from semalign_neo.tables.added_columns import add_columns
from semalign_neo.tables.link_columns import FIELDS, link_columns
from semalign_neo.tables.spreadsheets import Cell, unguarded, write_table


def has_columns_for(table: Lexicon, target: str) -> bool:
    """Whether it was imported with the link columns of an earlier export to that target."""
    columns = json.loads(table.column("row", np.arange(1))[0] or "{}")
    return link_columns(columns, [], target, has_remarks=False)[0] in columns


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
    added: list[str] = []
    sizes: dict[str, int] = {}
    for target in links.targets:
        columns = link_columns(own, added, target.name, target.name in remarked)
        added, sizes[target.name] = added + columns, len(columns)
    own = [column for column in own if column not in added]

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
    longest = {column: max(len(cells.get(column, "")) for _, cells in rows) for column in own}
    widths = {column: min(max(size, len(column) + 2) + 2, 60) for column, size in longest.items()} | glosses
    lines = (
        [*(unguarded(cells.get(column, "")) for column in own), *link_cells([sense])] for sense, cells in rows
    )
    write_table(path, [*own, *added], lines, widths=widths, wrapped=widths)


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
