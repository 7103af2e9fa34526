"""Which of the stored links a run replaces, and which of its own pairs then become links."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from semalign_neo.alignment.scored_pairs import ATTACHED, ScoredPairs
from semalign_neo.alignment.searching import Searcher
from semalign_neo.decisions import Cardinality
from semalign_neo.decisions.selection import NO_PAIRS, Pairs, Rulings, select
from semalign_neo.records import Link
from semalign_neo.runtime.arrays import Array
from semalign_neo.store.database import Database
from semalign_neo.store.links import links

IdPair = tuple[str, str]


@dataclass(frozen=True)
class Scope:
    """The defaults are those of a run on all lemmas, which replaces every link."""

    pairs: list[IdPair] | None = None  # whose links it replaces
    keys: set[str] | None = None  # of its senses
    others: list[Link] = field(default_factory=list)  # the links of those senses that it leaves
    fixed: Pairs = NO_PAIRS  # those of them that use up their senses

    @classmethod
    def of(cls, db: Database, scored: ScoredPairs, searcher: Searcher) -> Self:
        if searcher.lemmas is None:
            return cls()
        source, target = searcher.comparison.lexicons
        keys = {
            f"{lexicon.name}:{id_}"
            for lexicon, rows in ((source, scored.source), (target, scored.target))
            for id_ in lexicon.column("id", np.union1d(rows, searcher.terms(lexicon)))
        }
        stored = {link.pair: link for link in links(db, source.name, target.name, touching=keys)}
        pairs = dict.fromkeys(
            zip(source.column("id", scored.source), target.column("id", scored.target), strict=True)
        )
        pairs |= dict.fromkeys(_found_by_search(list(stored), searcher))
        others = [link for pair, link in stored.items() if pair not in pairs]
        fixed = [link.pair for link in others if not link.reviewed and not link.attached]
        return cls(list(pairs), keys, others, Pairs.of(fixed, source.rows, target.rows))

    def linked_sources(self, scored: ScoredPairs, cardinality: Cardinality, rulings: Rulings) -> Array:
        """The senses that need no parent."""
        linked = scored.take(scored.linked)
        standing, _ = select(linked.pairs, linked.strength, cardinality, rulings, fixed=self.fixed)
        return np.concatenate([linked.source[standing], self.fixed.source, rulings.accepted.source])

    def proposed(self, scored: ScoredPairs, cardinality: Cardinality, rulings: Rulings) -> ScoredPairs:
        """Many terms may have one parent, whatever the cardinality."""
        linked = scored.take(scored.linked & (scored.stage != ATTACHED))
        parents = scored.take(scored.linked & (scored.stage == ATTACHED))
        _, proposed = select(linked.pairs, linked.strength, cardinality, rulings, fixed=self.fixed)
        return ScoredPairs.joined([linked.take(proposed), parents])


def _found_by_search(linked: list[IdPair], searcher: Searcher) -> list[IdPair]:
    """The links that an earlier search gave to the run's terms, whose pairs this run may not have scored."""
    source, target = searcher.comparison.lexicons
    sources, targets = Pairs.of(linked, source.rows, target.rows)
    of_terms = np.isin(sources, searcher.terms(source))
    if searcher.recipe.search.looked_up == target.name:
        of_terms |= np.isin(targets, searcher.terms(target))
    by_search = searcher.comparison.candidates.find(sources, targets) < 0
    return [pair for pair, replaced in zip(linked, of_terms & by_search, strict=True) if replaced]
