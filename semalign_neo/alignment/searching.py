"""What `align` does beyond its method: it looks terms up by meaning, and finds parents for those that stay unlinked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semalign_neo.alignment.attaching.stage import with_parents
from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.counterparts.stage import with_counterparts
from semalign_neo.alignment.methods.joint import Gloss
from semalign_neo.alignment.recipe import Recipe
from semalign_neo.alignment.scored_pairs import ScoredPairs
from semalign_neo.alignment.search.index import SenseIndex
from semalign_neo.alignment.search.shipped import open_index
from semalign_neo.decisions.selection import Pairs, Rulings
from semalign_neo.lexicon import Lexicon
from semalign_neo.runtime.arrays import Array
from semalign_neo.store.database import Database
from semalign_neo.store.snapshots import load_lexicon


@dataclass
class Searcher:
    """For the senses of these `lemmas`, or of these `listed` pairs, or for all."""

    db: Database
    recipe: Recipe
    comparison: Comparison
    lemmas: Sequence[str] | None = None
    listed: Pairs | None = None

    def terms(self, lexicon: Lexicon) -> Array:
        side = int(lexicon is not self.comparison.source)
        if self.listed is not None:
            return np.unique(self.listed[side])
        if self.lemmas is None:
            return np.arange(len(lexicon))
        named = lexicon.entries["row"].to_numpy()[lexicon.entries_of(self.lemmas)]
        return np.union1d(
            named, self.comparison.candidates.pairs[side][self.comparison.pairs_sharing(self.lemmas)]
        )

    def with_counterparts(self, scored: ScoredPairs) -> ScoredPairs:
        search, (source, target) = self.recipe.search, self.comparison.lexicons
        if search.looked_up is None:
            return scored
        forward = search.looked_up == source.name
        ours, (method,) = source if forward else target, self.recipe.methods
        found = with_counterparts(
            scored if forward else scored.turned(),
            ours,
            self.terms(ours),
            self._target_index if forward else self._index(source),
            method.parameters["threshold"] if isinstance(method, Gloss) else 0.5,
            may_overrule=search.overrules,
            thirds=[load_lexicon(self.db, name) for name in search.through],
        )
        return found if forward else found.turned()

    def with_parents(self, scored: ScoredPairs, linked_rows: Array, rulings: Rulings) -> ScoredPairs:
        rows = np.setdiff1d(self.terms(self.comparison.source), linked_rows)
        source, index = self.comparison.in_one_language[0], self._target_index
        return with_parents(scored, source, rows, index, rulings, translated=self.comparison.is_across)

    @cached_property
    def _target_index(self) -> SenseIndex:
        return self._index(self.comparison.target)

    def _index(self, lexicon: Lexicon) -> SenseIndex:
        return open_index(lexicon, self.recipe.search.encoders, self.db.cache)
