"""What the database knows about the linked senses of several resources, with each sense as a number."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from typing import Any

import numpy as np

from semalign_neo.alignment.kept_scores import KeptScores
from semalign_neo.concepts.clustering import (
    FAR_APART,
    NOT_THE_SAME,
    REJECTED,
    Cause,
    Constraints,
    Joins,
    Pair,
)
from semalign_neo.lexicon import Lexicon
from semalign_neo.records import NO_MATCH, REJECT
from semalign_neo.runtime.arrays import Array, pack, positions
from semalign_neo.runtime.progress import warn
from semalign_neo.store.concepts import all_links
from semalign_neo.store.database import Database
from semalign_neo.store.decisions import decisions
from semalign_neo.store.links import only_reviewed, runs
from semalign_neo.store.snapshots import nodes_of

# As shares of a run's threshold:
FAR = 0.25  # a pair that scored less is far apart
NEAR = 0.75  # a pair that scored more speaks for its senses sharing a concept


class Evidence:
    """Senses are numbered by lexicon and row. One whose links are all `related` is left out."""

    def __init__(self, db: Database, lexicons: list[Lexicon]) -> None:
        self.lexicons = lexicons
        self._starts = np.cumsum([0, *map(len, lexicons)])
        nodes = np.concatenate([nodes_of(db, lexicon) for lexicon in lexicons])
        by_node = np.argsort(nodes)
        names = [lexicon.name for lexicon in lexicons]
        resource_pairs = list(combinations(range(len(lexicons)), 2))
        with ThreadPoolExecutor(1) as meanwhile:  # the scores are unpacked while the server finds the links
            reading = meanwhile.submit(all_links, db, names)
            scored = [self._scored_pairs(db, *pair) for pair in resource_pairs]
            links, self.made_from = reading.result()
        ends = np.r_[by_node, -1][positions(nodes[by_node], np.r_[links.start, links.end])].reshape(2, -1)
        is_inside = (ends >= 0).all(axis=0)
        self._places = np.unique(ends[:, is_inside & (links.relation != "related")])
        self.nodes: Array = nodes[self._places]  # Neo4j's ids
        self.resource: Array = np.searchsorted(self._starts, self._places, "right") - 1
        self._numbers = np.full(len(nodes) + 1, -1)  # the last is for the place -1
        self._numbers[self._places] = np.arange(len(self))
        self.keys = [
            f"{names[at]}:{sense}" for at, sense in zip(self.resource, self._column("id"), strict=True)
        ]
        self.lemmas, self.glosses = self._column("lemmas"), self._column("gloss")

        start, end = self._numbers[ends]
        is_inside = (start >= 0) & (end >= 0)
        low, high = np.minimum(start, end), np.maximum(start, end)
        strength = np.where(links.reviewed, 1.0, links.strength)
        is_join = is_inside & np.isin(links.relation, ("exact", "close"))
        is_accepted = links.reviewed & (links.relation == "exact")
        self.joins = Joins(low[is_join], high[is_join], strength[is_join], is_accepted[is_join])
        self.linked = pack(low, high)[is_inside]
        source, target, share, turned_down = map(np.concatenate, zip(*scored, strict=True))
        unfit = np.isin(pack(*np.sort(ends, axis=0)), pack(source[turned_down], target[turned_down]))
        stands = is_inside & (links.reviewed | ~unfit)
        # As (narrower, broader, strength, reviewed).
        self.hierarchy = [
            *_rows(stands & (links.relation == "narrower"), start, end, strength, links.reviewed),
            *_rows(stands & (links.relation == "broader"), end, start, strength, links.reviewed),
        ]

        one, other, share = self._could_meet(source, target, share)
        is_linked = np.isin(pack(one, other), self.linked)
        apart: dict[Pair, Cause] = dict.fromkeys(_rows(~is_linked & (share < FAR), one, other), FAR_APART)
        wordnets = frozenset(at for at, lexicon in enumerate(lexicons) if lexicon.resource.kind == "wordnet")
        has_synset = np.isin(self.resource[one], [*wordnets]) | np.isin(self.resource[other], [*wordnets])
        share[is_linked] = share[is_linked].clip(1)  # a reviewer may have linked what scored less
        support = dict(zip(_rows(has_synset, one, other), (share[has_synset] - NEAR).tolist(), strict=True))
        unmatched: dict[int, set[int]] = defaultdict(set)
        apart |= dict.fromkeys(_rows(is_inside & ~is_join & links.reviewed, low, high), NOT_THE_SAME)
        for first, second in resource_pairs:
            self._add_decisions(db, first, second, apart, unmatched)
        self.constraints = Constraints(self.resource.tolist(), wordnets, apart, unmatched, support)

    def __len__(self) -> int:
        return len(self._places)

    def numbers(self, resource: int, rows: Array) -> Array:
        """Of a lexicon's rows; -1 for a sense that is left out."""
        return self._numbers[np.where(rows < 0, -1, rows + self._starts[resource])]

    def _column(self, name: str) -> list[Any]:
        """One field of every sense."""
        rows = self._places - self._starts[self.resource]
        return [
            value
            for at, lexicon in enumerate(self.lexicons)
            for value in lexicon.column(name, rows[self.resource == at])
        ]

    def _scored_pairs(self, db: Database, first: int, second: int) -> tuple[Array, Array, Array, Array]:
        """Their senses' places among all rows, their strengths as shares of the threshold, and `turned_down`."""
        names = self.lexicons[first].name, self.lexicons[second].name
        # A run of format 1 kept no scores.
        if not (made_by := runs(db, *names)) or not all("recipe" in run for run in made_by):
            return np.empty(0, int), np.empty(0, int), np.empty(0), np.empty(0, bool)
        kept = KeptScores.of(db, *names)
        thresholds = np.array([run.threshold or 0.5 for run in kept.runs])
        source, target = kept.scored.source + self._starts[first], kept.scored.target + self._starts[second]
        return source, target, kept.scored.strength / thresholds[kept.run], kept.scored.turned_down

    def _could_meet(self, source: Array, target: Array, share: Array) -> tuple[Array, Array, Array]:
        """Those of the scored pairs whose senses a chain of links connects, by number."""
        one, other = self._numbers[source], self._numbers[target]
        component = np.r_[self.joins.components(len(self)), -1]
        could_meet = (one >= 0) & (component[one] == component[other])
        return one[could_meet], other[could_meet], share[could_meet]

    def _add_decisions(
        self, db: Database, first: int, second: int, apart: dict[Pair, Cause], unmatched: dict[int, set[int]]
    ) -> None:
        source, target = self.lexicons[first], self.lexicons[second]
        said = decisions(db, source.name, target.name, stale=False)
        if said and not runs(db, source.name, target.name):
            warn(only_reviewed(source.name, target.name))
        ones = self.numbers(first, source.rows([each.source_id or "" for each in said]))
        others = self.numbers(second, target.rows([each.target_id or "" for each in said]))
        for decision, one, other in zip(said, ones.tolist(), others.tolist(), strict=True):
            if decision.verdict == REJECT and min(one, other) >= 0:
                apart[one, other] = REJECTED
            elif decision.verdict == NO_MATCH and max(one, other) >= 0:
                unmatched[max(one, other)].add(second if one >= 0 else first)


def _rows(is_wanted: Array, *columns: Array) -> list[Any]:
    return list(zip(*(column[is_wanted].tolist() for column in columns), strict=True))
