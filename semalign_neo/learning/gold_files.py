"""A gold file, which is our table or in the papers' own format, and the senses that its rows name."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.label_sets import letters
from semalign_neo.alignment.listed_pairs import ID_COLUMNS, Located, both_ways, likeliest_way
from semalign_neo.alignment.methods.base import LINK, NO_LINK
from semalign_neo.errors import InputError
from semalign_neo.lexicon import Lexicon
from semalign_neo.readers.pos import LETTERS
from semalign_neo.records import RELATIONS
from semalign_neo.runtime import source
from semalign_neo.runtime.arrays import Array, pack
from semalign_neo.runtime.progress import warn
from semalign_neo.tables.cells import truth
from semalign_neo.tables.rows import read_rows
from semalign_neo.tables.sources import TableLike, TableSource, table_source

LABEL_NAMES = dict(enumerate(RELATIONS)) | {LINK: "link", NO_LINK: "none"}
_LABELS = {name: label for label, name in LABEL_NAMES.items()} | {"accept": LINK, "reject": NO_LINK}
_PAPERS_LINE = re.compile(rf"(\d{{1,8}}) ; ({'|'.join(LETTERS)}) ; [^;]*; (.+) ; (\S+)")


class GoldRow(NamedTuple):
    place: str
    source_id: str
    target_id: str
    label: int
    lemma: str = ""
    source_gloss: str = ""
    target_gloss: str = ""


class GoldFile:
    """It is refused if it fits the resources in neither direction, unless it may be `partial`."""

    def __init__(self, given: TableLike, comparison: Comparison, partial: bool) -> None:
        self.table = table_source(given)
        self.rows = rows = gold_rows(self.table)
        self.labels = np.array([row.label for row in rows])
        ways = both_ways(comparison, [row.source_id for row in rows], [row.target_id for row in rows])
        # Between languages, only the search may show which of two directions is meant.
        self.ways = [
            way for way in ways if (partial and way.known.any()) or not self._misfit(comparison, way)
        ]
        found = likeliest_way(comparison, self.ways or ways)
        if not self.ways:
            raise InputError(
                f"{self.table} seems made for other resources or another version of one: "
                f"{self._misfit(comparison, found)}. "
                "WordNet's offsets and Wiktionary's ids change between releases. Import the version that was labelled"
                + (", or set `partial` to use the rows whose ids are known." if found.known.any() else ".")
            )
        if unresolved := self.unresolved(found):
            warn(
                f"{self.table}: {len(unresolved):,} of {len(rows):,} rows name no sense and are left out; "
                f"the first is {unresolved[0][:80]!r}, {rows[found.known.argmin()].place}."
            )
        keys, linked = pack(found.source, found.target), self.labels != NO_LINK
        # A synset is listed once for each lemma, and may have been matched under one alone.
        if (disputed := np.isin(keys, np.intersect1d(keys[linked], keys[~linked])) & found.known).any():
            warn(
                f"{self.table}: {disputed.sum():,} rows label a pair both ways, which makes it a link; "
                f"the first is {rows[disputed.argmax()].place}."
            )

    def unresolved(self, way: Located) -> list[str]:
        """For each row that is left out, its unknown id."""
        ids = [(row.source_id, row.target_id)[:: -1 if way.turned else 1] for row in self.rows]
        return [ids[at][0 if way.source[at] < 0 else 1] for at in np.flatnonzero(~way.known)]

    def _misfit(self, comparison: Comparison, way: Located) -> str | None:
        """Another version shows in ids that name nothing, or that name other senses than they did."""
        glosses = [row.source_gloss for row in self.rows], [row.target_gloss for row in self.rows]
        ours, theirs = glosses[::-1] if way.turned else glosses
        source, target = comparison.lexicons
        strangers = way.known & (comparison.candidates.find(way.source, way.target) < 0)
        signs: dict[str, Array] = {
            f"name no sense of {_title(source)}": way.source < 0,
            f"name no sense of {_title(target)}": way.target < 0,
            "pair senses that share no lemma and part of speech": strangers & (not comparison.is_across),
            f"give another gloss than {_title(source)}": _changed(source, way.source, ours),
            f"give another gloss than {_title(target)}": _changed(target, way.target, theirs),
        }
        if not too_many(int(np.any(list(signs.values()), axis=0).sum()), len(self.rows)):
            return None
        sign, where = max(signs.items(), key=lambda each: each[1].sum())
        row = self.rows[where.argmax()]
        return (
            f"{where.sum():,} of its {len(self.rows):,} rows {sign}, "
            f"as at {row.place} ({row.source_id[:80]!r}, {row.target_id[:80]!r})"
        )


def _title(lexicon: Lexicon) -> str:
    version = lexicon.resource.version
    return f"{lexicon.name} (version {version})" if version else lexicon.name


def _changed(lexicon: Lexicon, rows: Array, glosses: list[str]) -> Array:
    senses = zip(rows.tolist(), glosses, lexicon.column("gloss", rows.clip(0)), strict=True)
    return np.array(
        [row >= 0 and given != "" and letters(given)[:30] not in letters(own) for row, given, own in senses]
    )


def too_many(misfits: int, rows: int) -> bool:
    """Whether these are more than stray rows."""
    return misfits > min(rows / 2, max(rows / 5, 10))


def gold_rows(given: TableLike) -> list[GoldRow]:
    table = table_source(given)
    rows = list(_papers_rows(table.path) if table.path and _is_papers(table.path) else _table_rows(table))
    if not rows:
        raise InputError(f"{table} lists no pairs. Add a row for each labelled pair.")
    return rows


def _is_papers(path: Path) -> bool:
    start = source.head(path).decode("utf-8-sig", "replace").splitlines()
    first = next((line.strip() for line in start if line.strip() and not line.startswith("#")), "")
    return bool(_PAPERS_LINE.fullmatch(first[:1000]))


def _table_rows(table: TableSource) -> Iterator[GoldRow]:
    optional = {"lemma": ["word", "headword"], "source_gloss": [], "target_gloss": []}
    for row in read_rows(table, ID_COLUMNS | {"relation": ["label", "gold"]}, optional).rows:
        fields = dict(row.fields)
        yield GoldRow(row.place, label=_label(table, row.place, fields.pop("relation")), **fields)


def _papers_rows(path: Path) -> Iterator[GoldRow]:
    with source.opened(path, quiet=True) as stream:
        for number, data in source.lines(stream, str(path)):
            line, place = source.text(data, Counter()).strip(), f"line {number}"
            if line.startswith("#"):
                continue
            if not (found := _PAPERS_LINE.fullmatch(line[:1000])):
                raise InputError(
                    f"{path}, {place}: expected 'offset ; part of speech ; anything ; target id ; label'."
                )
            offset, pos, target, label = found.groups()
            yield GoldRow(place, f"{offset:0>8}-{LETTERS[pos]}", target, _label(path, place, label))


def _label(origin: TableSource | Path, place: str, text: str) -> int:
    if (linked := truth(text)) is not None:
        return LINK if linked else NO_LINK
    if text.lower() not in _LABELS:
        raise InputError(
            f"{origin}, {place}: {text[:40]!r} is not a label. Write {', '.join(RELATIONS)} or none "
            "(or 1 and 0), or delete the row."
        )
    return _LABELS[text.lower()]
