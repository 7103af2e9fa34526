"""A gold set: labelled pairs of senses of two lexicons."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from semalign_neo.alignment.candidates import components
from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.features.table import FeatureTable
from semalign_neo.alignment.listed_pairs import likeliest_way
from semalign_neo.alignment.methods.base import LINK, NO_LINK, Labelled
from semalign_neo.decisions.selection import Pairs, Rulings
from semalign_neo.errors import InputError
from semalign_neo.learning.gold_files import LABEL_NAMES, GoldFile
from semalign_neo.records import INVERSE, PARTS_OF_SPEECH, RELATIONS, Decision
from semalign_neo.runtime.arrays import Array, best_of_each, pack
from semalign_neo.store.database import Database
from semalign_neo.store.decisions import decisions
from semalign_neo.tables.sources import TableLike, table_sources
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
    def pairs(self) -> Pairs:
        return Pairs(self.source, self.target)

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


class Labels:
    """Those in these files, then the review decisions if asked for or if there is no file.

    They are read and checked at once. Between languages, the search then adds to the `listed` pairs.
    """

    def __init__(
        self, db: Database, source: str, target: str, files: GoldFiles, reviewed: bool, partial: bool
    ) -> None:
        self.comparison = comparison = Comparison.of(db, source, target)
        self._files = [GoldFile(table, comparison, partial) for table in table_sources(files)]
        self._decisions = decisions(db, source, target, stale=False) if reviewed or not self._files else None
        self.listed = self.among(comparison, is_final=not comparison.is_across)

    def among(self, comparison: Comparison, *, is_final: bool = True) -> Gold:
        """With what follows from them for the candidates of this comparison."""
        parts = [_file_gold(file, comparison) for file in self._files]
        if comparison.shortlists and parts and all(part.linked.all() for part in parts):
            parts.insert(0, _other_candidates(parts, comparison.shortlists.turned))
        if self._decisions is not None:
            parts.append(_reviewed_gold(self._decisions, comparison))
            if not self._decisions or (is_final and not len(parts[-1])):
                raise InputError(
                    f"There are no review decisions on {comparison.source.name} and {comparison.target.name} to use "
                    "as labels. Give a file as `gold`, or review some links."
                )
        columns = zip(*((*part.pairs, part.labels, part.given_lemmas) for part in parts), strict=True)
        name, unresolved = (
            " + ".join(part.name for part in parts),
            [id_ for part in parts for id_ in part.unresolved],
        )
        return Gold.of(name, comparison, *map(np.concatenate, columns), unresolved=unresolved)


def _other_candidates(parts: list[Gold], turned: bool) -> Gold:
    """Across languages, gold is usually a wordnet's links alone. A linked term's other candidates are then wrong."""
    comparison, candidates = parts[0].comparison, parts[0].comparison.candidates
    same = [(part.target if turned else part.source)[np.isin(part.labels, (0, LINK))] for part in parts]
    listed = np.isin(candidates.target if turned else candidates.source, np.concatenate(same))
    ends = candidates.source[listed], candidates.target[listed]
    return Gold.of("those senses' other candidates", comparison, *ends, np.full(listed.sum(), NO_LINK))


def read_gold(given: TableLike, comparison: Comparison, partial: bool = False) -> Gold:
    return _file_gold(GoldFile(given, comparison, partial), comparison)


def _file_gold(file: GoldFile, comparison: Comparison) -> Gold:
    way = likeliest_way(comparison, file.ways)
    labels, lemmas = (
        _TURNED[file.labels] if way.turned else file.labels,
        np.array([row.lemma for row in file.rows], object),
    )
    columns = (column[way.known] for column in (way.source, way.target, labels, lemmas))
    return Gold.of(file.table.name, comparison, *columns, unresolved=file.unresolved(way), links_hold=True)


def _reviewed_gold(in_force: list[Decision], comparison: Comparison) -> Gold:
    """Accepted and rejected pairs; "no match" rejects every candidate of its sense."""
    numbers, candidates = (comparison.source.rows, comparison.target.rows), comparison.candidates.pairs
    decided = Pairs.of([each.pair for each in in_force], *numbers)
    labels = np.array(
        [RELATIONS.index(each.relation) if each.relation else NO_LINK for each in in_force], int
    )
    forbidden = candidates.take(Rulings.of(in_force, *numbers).forbid(candidates))
    of_pairs = (decided.source >= 0) & (decided.target >= 0)
    columns = (
        (*forbidden, np.full(len(forbidden.source), NO_LINK)),
        (*decided.take(of_pairs), labels[of_pairs]),
    )
    return Gold.of("review decisions", comparison, *map(np.append, *columns))
