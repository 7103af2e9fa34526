"""The user's own table again, with columns for its links."""

from collections import defaultdict
from itertools import count, groupby
from operator import itemgetter
from pathlib import Path

from semalign_neo.publishing.mappings import Mapping, MappingSet, strongest_first
from semalign_neo.store.database import Database
from semalign_neo.store.lookups import table_rows
from semalign_neo.store.workbooks import WORKBOOK_ENDINGS, stored_workbook
from semalign_neo.tables.added_columns import add_columns
from semalign_neo.tables.spreadsheets import Cell, unguarded, write_table

_ADDED = ("id", "relation", "score", "confidence", "reviewed", "lemmas", "gloss", "iri", "auto_remark")


def write(path: Path, links: MappingSet, db: Database) -> None:
    """A row for each of the source's rows. Several links share a cell, the strongest first."""
    rows = table_rows(db, links.source.name)
    own = list(dict.fromkeys(column for _, cells in rows for column in cells))
    added: list[str] = []
    sizes: dict[str, int] = {}
    remarked = {mapping.other.name for mapping in links.mappings if mapping.remark}
    for target in links.targets:
        columns = _link_columns(own, added, target.name, target.name in remarked)
        added, sizes[target.name] = added + columns, len(columns)
    own = [column for column in own if column not in added]
    found = defaultdict(list)
    for mapping in sorted(links.mappings, key=strongest_first):
        if mapping.source and (mapping.link or not mapping.target):
            found[mapping.source.id, mapping.other.name].append(_cells(mapping))

    def link_cells(senses: list[str]) -> list[Cell]:
        cells: list[Cell] = []
        for name, size in sizes.items():
            cells += _joined([link for sense in senses for link in found.get((sense, name), [])])[:size]
        return cells

    glosses = {column: 60.0 for column in added if column.endswith("_gloss")}
    workbook = stored_workbook(db, links.source.name) if path.suffix.lower() in WORKBOOK_ENDINGS else None
    if workbook and workbook.ending == path.suffix.lower():
        cells_at: dict[str, dict[int, list[Cell]]] = defaultdict(dict)
        for (sheet, row), on_row in groupby(sorted(workbook.rows, key=itemgetter(0, 1)), itemgetter(0, 1)):
            cells_at[sheet][row] = link_cells([sense for _, _, sense in on_row])
        add_columns(workbook.content, path, added, cells_at, glosses)
        return
    longest = {column: max(len(cells.get(column, "")) for _, cells in rows) for column in own}
    widths = {column: min(max(size, len(column) + 2) + 2, 60) for column, size in longest.items()} | glosses
    lines = (
        [*(unguarded(cells.get(column, "")) for column in own), *link_cells([sense])] for sense, cells in rows
    )
    write_table(path, [*own, *added], lines, widths=widths, wrapped=widths)


def _link_columns(own: list[str], taken: list[str], target: str, has_remarks: bool) -> list[str]:
    """An earlier export's link columns are replaced. A column of the user's is never replaced."""
    stems = (target if number == 1 else f"{target}_{number}" for number in count(1))
    choices = ([f"{stem}_{field}" for field in _ADDED] for stem in stems)
    *usual, remark = next(
        names
        for names in choices
        if (set(names[:-1]) <= set(own) or set(names).isdisjoint(own)) and set(names).isdisjoint(taken)
    )
    return [*usual, remark] if has_remarks or remark in own else usual


def _cells(mapping: Mapping) -> list[Cell]:
    link, end = mapping.link, mapping.target
    if not link or not end:
        return [None, "none", None, None, "yes", None, None, None, None]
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
        mapping.remark,
    ]


def _joined(links: list[list[Cell]]) -> list[Cell]:
    if len(links) < 2:
        return links[0] if links else [None] * len(_ADDED)
    columns = [["" if cell is None else str(cell) for cell in column] for column in zip(*links, strict=True)]
    return [" | ".join(column) if any(column) else None for column in columns]
