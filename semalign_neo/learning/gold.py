"""A gold set: labelled pairs of senses of two lexicons."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from semalign_neo.alignment.candidates import components
from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.features.table import FeatureTable
from semalign_neo.alignment.listed_pairs import Located, locate
from semalign_neo.alignment.methods.base import LINK, NO_LINK, Labelled
from semalign_neo.decisions.selection import Pairs, Rulings
from semalign_neo.errors import InputError
from semalign_neo.learning.gold_files import LABEL_NAMES, GoldRow, gold_rows
from semalign_neo.lexicon import Lexicon
from semalign_neo.records import INVERSE, NO_MATCH, PARTS_OF_SPEECH, RELATIONS
from semalign_neo.runtime.arrays import Array, best_of_each, pack
from semalign_neo.runtime.progress import warn
from semalign_neo.store.database import Database
from semalign_neo.store.decisions import decisions
from semalign_neo.tables.sources import TableLike, TableSource, table_source, table_sources
from semalign_neo.text.words import key

GoldFiles = TableLike | None  # or a list of them
_TURNED = np.array([*(RELATIONS.index(INVERSE[name]) for name in RELATIONS), LINK, NO_LINK])


@dataclass(frozen=True)
class Gold:
    """One entry for each distinct pair, sorted, so that the order of a file's rows changes nothing."""

    name: str
    comparison: Comparison
    source: Array  # rows in the lexicons
    target: Array
    labels: Array
    given_lemmas: Array  # "" where the file names none
    unresolved: list[str] = field(default_factory=list)  # for each row left out, its unknown id

    @classmethod
    def of(
        cls,
        name: str,
        comparison: Comparison,
        source: Array,
        target: Array,
        labels: Array,
        lemmas: Array | None = None,
        *,
        unresolved: Sequence[str] = (),
        links_hold: bool = False,
    ) -> Self:
        """Of a pair listed again the last label holds or, with `links_hold`, the closest relation."""
        weight = np.where(labels == NO_LINK, -2 * LINK, -labels) if links_hold else np.arange(len(labels))
        kept = best_of_each(pack(source, target), weight)
        lemmas = np.full(len(kept), "", object) if lemmas is None else lemmas[kept]
        return cls(name, comparison, source[kept], target[kept], labels[kept], lemmas, list(unresolved))

    def __len__(self) -> int:
        return len(self.source)

    @property
    def linked(self) -> Array:
        return np.asarray(self.labels != NO_LINK)

    @cached_property
    def candidates(self) -> Array:
        """The numbers of those pairs that are candidates."""
        pairs = self.comparison.candidates.find(self.source, self.target)
        return np.asarray(pairs[pairs >= 0])

    @cached_property
    def pos(self) -> Array:
        one, other = self.comparison.source.pos[self.source], self.comparison.target.pos[self.target]
        return np.array([*PARTS_OF_SPEECH, "unknown"])[np.where(one < 0, other, one)]

    @cached_property
    def lemmas(self) -> Array:
        """The file's lemma, or else one that the two senses share."""
        ours = self.comparison.source.column("lemmas", self.source)
        theirs = self.comparison.target.column("lemmas", self.target)
        found = [
            key(given) if given else min({*map(key, one)} & {*map(key, other)} or map(key, one), default="")
            for given, one, other in zip(self.given_lemmas, ours, theirs, strict=True)
        ]
        return np.array(found, object)

    @cached_property
    def groups(self) -> Array:
        """Pairs that share a lemma or a sense are one group, which no fold and no resample splits."""
        lemma = np.unique(self.lemmas, return_inverse=True)[1]
        senses = np.r_[2 * self.source, 2 * self.target + 1]
        if shortlists := self.comparison.shortlists:  # the searched senses would chain all terms together
            senses = np.tile(self.target if shortlists.turned else self.source, 2)
        return components(np.tile(lemma, 2), senses)[: len(self)]

    def columns(self, chosen: Array) -> dict[str, list[Any]]:
        """The chosen pairs as a gold file has them."""
        source, target = self.comparison.source, self.comparison.target
        return {
            "source_id": source.column("id", self.source[chosen]),
            "target_id": target.column("id", self.target[chosen]),
            "relation": [LABEL_NAMES[label] for label in self.labels[chosen].tolist()],
            "lemma": self.lemmas[chosen].tolist(),
            "pos": self.pos[chosen].tolist(),
            "source_gloss": source.column("gloss", self.source[chosen]),
            "target_gloss": target.column("gloss", self.target[chosen]),
        }

    def labelled(self, table: FeatureTable, chosen: Array | None = None) -> Labelled:
        """The chosen pairs, less those that are no candidates, for a method to be fitted to."""
        pairs = table.candidates.find(self.source, self.target)
        kept = (pairs >= 0) & (True if chosen is None else chosen)
        return Labelled(table, pairs[kept], self.labels[kept])


def paths(*given: GoldFiles) -> list[Path]:
    return [table.path for files in given for table in table_sources(files) if table.path]


def load_gold(
    db: Database, comparison: Comparison, files: GoldFiles, reviewed: bool = False, partial: bool = False
) -> Gold:
    """The labels in these files, then the review decisions if asked for or if there is no file."""
    parts = [read_gold(table, comparison, partial) for table in table_sources(files)]
    if comparison.shortlists and parts and all(part.linked.all() for part in parts):
        parts = [_other_candidates(parts, comparison.shortlists.turned), *parts]
    if reviewed or not parts:
        parts.append(reviewed_gold(db, comparison))
    columns = zip(
        *((each.source, each.target, each.labels, each.given_lemmas) for each in parts), strict=True
    )
    return Gold.of(
        " + ".join(each.name for each in parts),
        comparison,
        *map(np.concatenate, columns),
        unresolved=[each for part in parts for each in part.unresolved],
    )


def _other_candidates(parts: list[Gold], turned: bool) -> Gold:
    """Across languages, gold is usually a wordnet's links alone. A linked term's other candidates are then wrong."""
    comparison, candidates = parts[0].comparison, parts[0].comparison.candidates
    same = [(part.target if turned else part.source)[np.isin(part.labels, (0, LINK))] for part in parts]
    listed = np.isin(candidates.target if turned else candidates.source, np.concatenate(same))
    ends = candidates.source[listed], candidates.target[listed]
    return Gold.of("those senses' other candidates", comparison, *ends, np.full(listed.sum(), NO_LINK))


def read_gold(given: TableLike, comparison: Comparison, partial: bool = False) -> Gold:
    """`partial` accepts a file of which much does not fit the two resources."""
    table = table_source(given)
    rows = gold_rows(table)
    found = locate(comparison, [row.source_id for row in rows], [row.target_id for row in rows])
    labels = np.array([row.label for row in rows])
    if found.turned:
        labels = _TURNED[labels]
        rows = [
            GoldRow(r.place, r.target_id, r.source_id, r.label, r.lemma, r.target_gloss, r.source_gloss)
            for r in rows
        ]
    known = (found.source >= 0) & (found.target >= 0)
    if not partial or not known.any():
        _require_same_version(table, comparison, rows, found)
    unresolved = [
        rows[at].source_id if found.source[at] < 0 else rows[at].target_id for at in np.flatnonzero(~known)
    ]
    if unresolved:
        first = rows[int(known.argmin())].place
        warn(
            f"{table}: {len(unresolved):,} of {len(rows):,} rows name no sense and are left out; "
            f"the first is {unresolved[0][:80]!r}, {first}."
        )
    keys = pack(found.source, found.target)
    # A synset is listed once for each lemma, and may have been matched under one alone.
    disputed = np.isin(keys, np.intersect1d(keys[labels == NO_LINK], keys[labels != NO_LINK])) & known
    if disputed.any():
        first = rows[int(disputed.argmax())].place
        warn(
            f"{table}: {disputed.sum():,} rows label a pair both ways, which makes it a link; the first is {first}."
        )
    columns = found.source, found.target, labels, np.array([row.lemma for row in rows], object)
    return Gold.of(
        table.name, comparison, *(column[known] for column in columns), unresolved=unresolved, links_hold=True
    )


def reviewed_gold(db: Database, comparison: Comparison) -> Gold:
    """Accepted and rejected pairs; "no match" rejects every candidate of its sense."""
    source, target, candidates = comparison.source, comparison.target, comparison.candidates
    held = decisions(db, source.name, target.name, stale=False)
    of_pairs = [each for each in held if each.verdict != NO_MATCH]
    decided = Pairs.of([each.pair for each in of_pairs], source.rows, target.rows)
    labels = np.array(
        [RELATIONS.index(each.relation) if each.relation else NO_LINK for each in of_pairs], int
    )
    forbidden = Rulings.of(held, source.rows, target.rows).forbid(candidates.pairs)
    known = (decided.source >= 0) & (decided.target >= 0)
    columns = (
        np.r_[candidates.source[forbidden], decided.source[known]],
        np.r_[candidates.target[forbidden], decided.target[known]],
        np.r_[np.full(forbidden.sum(), NO_LINK), labels[known]],
    )
    if not len(columns[0]):
        raise InputError(
            f"There are no review decisions on {source.name} and {target.name} to use as labels. "
            "Give a file as `gold`, or review some links."
        )
    return Gold.of("review decisions", comparison, *columns)


def too_many(misfits: int, rows: int) -> bool:
    """Whether these are more than stray rows."""
    return misfits > min(rows / 2, max(rows / 5, 10))


def _require_same_version(
    table: TableSource, comparison: Comparison, rows: list[GoldRow], found: Located
) -> None:
    """Another version shows in ids that name nothing, or that name other senses than they did."""
    source, target = comparison.source, comparison.target
    known = (found.source >= 0) & (found.target >= 0)
    strangers = (
        known & (comparison.candidates.find(found.source, found.target) < 0) & (not comparison.is_across)
    )
    signs = {
        f"name no sense of {_title(source)}": found.source < 0,
        f"name no sense of {_title(target)}": found.target < 0,
        "pair senses that share no lemma and part of speech": strangers,
        f"give another gloss than {_title(source)}": _changed(
            source, found.source, [r.source_gloss for r in rows]
        ),
        f"give another gloss than {_title(target)}": _changed(
            target, found.target, [r.target_gloss for r in rows]
        ),
    }
    misfits = int(np.logical_or.reduce(list(signs.values())).sum())
    if too_many(misfits, len(rows)):
        sign, where = max(signs.items(), key=lambda each: each[1].sum())
        row = rows[int(where.argmax())]
        raise InputError(
            f"{table} seems made for other resources or another version of one: {where.sum():,} of its "
            f"{len(rows):,} rows {sign}, as at {row.place} ({row.source_id[:80]!r}, {row.target_id[:80]!r}). "
            "WordNet's offsets and Wiktionary's ids change between releases. Import the version that was labelled"
            + (", or set `partial` to use the rows whose ids are known." if known.any() else ".")
        )


def _title(lexicon: Lexicon) -> str:
    version = lexicon.resource.version
    return f"{lexicon.name} (version {version})" if version else lexicon.name


def _changed(lexicon: Lexicon, rows: Array, glosses: list[str]) -> Array:
    def letters(text: str | None) -> str:
        return re.sub(r"[\W_]", "", (text or "").casefold())

    stored = lexicon.column("gloss", rows.clip(0))
    differs = [
        bool(given) and letters(given)[:30] not in letters(own)
        for given, own in zip(glosses, stored, strict=True)
    ]
    return np.asarray(differs & (rows >= 0))
