"""The last stage: a parent for each sense that is left without a link."""

from dataclasses import replace
from functools import cache

import numpy as np

from semalign_neo.alignment.attaching.evidence import read_carefully
from semalign_neo.alignment.attaching.learning import learned
from semalign_neo.alignment.candidates import SHARED_LEMMA
from semalign_neo.alignment.scored_pairs import ATTACHED, ScoredPairs
from semalign_neo.alignment.search.hierarchy import Hierarchy
from semalign_neo.alignment.search.index import SenseIndex
from semalign_neo.alignment.search.lookup import as_scored, looked_up
from semalign_neo.alignment.search.shipped import rankers_for
from semalign_neo.alignment.search.terms import Terms
from semalign_neo.decisions.selection import Rulings
from semalign_neo.lexicon import Lexicon
from semalign_neo.records import RELATIONS
from semalign_neo.runtime.arrays import Array, best_of_each, pack, places_within

SHORTLIST = 10, 0.005  # the most senses that are read carefully for a term, and their least probability
KEPT = 5  # parents of a term: the best, and its runners-up


def with_parents(
    scored: ScoredPairs,
    source: Lexicon,
    rows: Array,
    index: SenseIndex,
    rulings: Rulings,
    *,
    translated: bool = False,
) -> ScoredPairs:
    """`scored`, with the best parent of each of these rows linked, and its runners-up.

    A confidence is the probability that the sense is the term's nearest broader one, or its counterpart after all.
    A `translated` source may mislead, so its parents must be among its candidates or above them.
    """
    if not len(rows):
        return scored
    parents = _parents(source, rows, index)
    if translated:
        parents = _near_candidates(parents, scored.take(~scored.linked), index.hierarchy)
    places = _with_doubtful_counterparts(parents, scored.take(np.isin(scored.source, rows) & ~scored.linked))
    lost = scored.take(scored.linked)  # to a rival or to a reviewer
    places = places.take(lost.find(*places.pairs) < 0)
    rank = places_within(places.source, places.confidence - rulings.forbid(places.pairs))
    places = replace(places, linked=rank == 0, eligible=rank == 0).take(rank < KEPT)
    # A pair is kept once. One that shares a lemma stays as the method scored it, unless it is the parent.
    of_lemmas = scored.take(scored.origin == SHARED_LEMMA)
    places = places.take(places.linked | (of_lemmas.find(*places.pairs) < 0))
    return ScoredPairs.joined([scored.take(places.find(*scored.pairs) < 0), places])


def _parents(source: Lexicon, rows: Array, index: SenseIndex) -> ScoredPairs:
    """A shortlist for each term, with each sense's probability of being its parent, if it has no counterpart."""
    rankers = rankers_for(index)
    learn = cache(lambda: learned(index, rankers.parents))

    def score(block: Array, terms: Terms) -> ScoredPairs:
        evidence, ranker = learn()
        options, probabilities = evidence.options(terms).shortlist(ranker, *SHORTLIST)
        if index.careful:
            options = read_carefully(index, terms, options, probabilities)
            probabilities = rankers.careful_parents.probabilities(options.features, options.terms)
        return as_scored(options, block, probabilities, "narrower", ATTACHED)

    made_from = rankers.parents, rankers.careful_parents
    return looked_up(source, rows, index, f"Finding parents in {index.lexicon.name}", made_from, score)


def _near_candidates(parents: ScoredPairs, candidates: ScoredPairs, hierarchy: Hierarchy) -> ScoredPairs:
    candidates = candidates.take(np.isin(candidates.source, parents.source) & (candidates.confidence > 0))
    candidate, above = hierarchy.ancestors[candidates.target].nonzero()
    is_near = np.isin(pack(*parents.pairs), pack(candidates.source[candidate], above))
    return parents.take(is_near | ~np.isin(parents.source, candidates.source))


def _with_doubtful_counterparts(parents: ScoredPairs, doubtful: ScoredPairs) -> ScoredPairs:
    """A term needs a parent only if none of its candidates is right, and a right candidate is the best place for it."""
    doubtful = doubtful.take(
        (doubtful.confidence > 0.01) | (doubtful.confidence > 0) & ~np.isin(doubtful.source, parents.source)
    )
    totals = np.bincount(doubtful.source, doubtful.confidence, parents.source.max(initial=0) + 1)
    as_parent = parents.confidence * (1 - totals[parents.source]).clip(0)
    as_counterpart = doubtful.confidence / totals[doubtful.source].clip(1)
    both = ScoredPairs.joined([parents, replace(doubtful, signals={})])
    pair = np.unique(pack(both.source, both.target), return_inverse=True)[1]
    confidence = np.bincount(pair, np.r_[as_parent, as_counterpart]).astype(np.float32)
    return replace(
        both.take(best_of_each(pair, np.zeros(len(pair)))),
        confidence=confidence,
        strength=confidence,
        relation=np.full(len(confidence), RELATIONS.index("narrower"), np.int8),
        stage=np.full(len(confidence), ATTACHED, object),
    )
