"""The stage that follows a method: it scores senses under other words, and weighs the method's pairs against them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc
from scipy.special import expit, logit

from semalign_neo.alignment.candidates import SHARED_LEMMA
from semalign_neo.alignment.counterparts import SHIFT
from semalign_neo.alignment.counterparts.evidence import possible_counterparts
from semalign_neo.alignment.scored_pairs import ScoredPairs
from semalign_neo.alignment.search.index import SenseIndex
from semalign_neo.alignment.search.likeness import careful_likeness
from semalign_neo.alignment.search.lookup import as_scored, looked_up
from semalign_neo.alignment.search.pairs import greatest, shortfall
from semalign_neo.alignment.search.shipped import rankers_for, shipped
from semalign_neo.alignment.search.terms import Terms
from semalign_neo.lexicon import OWN_KINDS, Lexicon
from semalign_neo.records import RELATIONS
from semalign_neo.runtime.arrays import Array
from semalign_neo.similarity.ranking import Ranker, shares

STAGE = "search by meaning"
SURE = 0.8  # the least probability of a link that this stage calls exact
SHORTLIST = 6, 0.002  # the most senses that are read carefully for a term, and their least probability
_SETTLED = 0.97  # a term with such a link is not looked up
_WORTH_KEEPING = 0.02  # for review; each term keeps its likeliest anyway
_GENERAL_DICTIONARY = 20_000  # senses
_FLOOR = 1e-3
_EXACT, _CLOSE = RELATIONS.index("exact"), RELATIONS.index("close")


def with_counterparts(
    scored: ScoredPairs,
    ours: Lexicon,
    rows: Array,
    index: SenseIndex,
    threshold: float,
    *,
    may_overrule: bool,
    thirds: Sequence[Lexicon] = (),
) -> ScoredPairs:
    """`scored`, which reads from `ours` to the index, with what a search finds for these rows."""
    rows = np.setdiff1d(rows, scored.source[scored.confidence > _SETTLED])
    if not len(rows) or not len(index.lexicon):
        return scored
    found = _search(ours, rows, index, thirds)
    if may_overrule and _knows_better(ours, index):
        scored = reconsidered(scored, found, shipped().second_opinion, threshold)
    else:
        found = _yielding_to(scored, found)
    if may_overrule:
        scored = _decided_without_glosses(scored, found, (ours, index.lexicon), threshold)
    is_new = scored.find(*found.pairs) < 0
    is_first = shortfall(found.source, found.confidence) == 0
    found = found.take(
        is_new & (found.origin != SHARED_LEMMA) & (is_first | (found.confidence > _WORTH_KEEPING))
    )
    return ScoredPairs.joined([scored, _decided(found, found.confidence, threshold)])


def _search(ours: Lexicon, rows: Array, index: SenseIndex, thirds: Sequence[Lexicon]) -> ScoredPairs:
    """Each term's shortlist, shared lemmas included, with the probability that each sense is its counterpart.

    The senses are rivals of each other, and of "none of these".
    """
    quick, careful = rankers_for(index).counterparts, rankers_for(index).careful_counterparts

    def score(block: Array, terms: Terms) -> ScoredPairs:
        options, _ = possible_counterparts(index, terms, thirds).shortlist(quick, *SHORTLIST)
        if index.careful:
            options = options.adding(careful_likeness(index, terms, options.terms, options.rows))
        log_odds = (careful if index.careful else quick).log_odds(options.features)
        part = as_scored(options, block, shares(log_odds, options.terms), "exact", STAGE)
        return replace(part, signals=part.signals | {"against_none": log_odds})

    made_from = quick, careful, [(each.name, each.fingerprint) for each in thirds]
    return looked_up(ours, rows, index, f"Searching {index.lexicon.name} by meaning", made_from, score)


def opinions(scored: ScoredPairs, found: ScoredPairs) -> dict[str, Array]:
    """What the method and the search each make of the method's pairs."""
    place = found.find(*scored.pairs)
    return {
        "method": _log_odds(scored.confidence),
        "among_rivals": _log_odds(np.append(found.confidence, 0)[place]),
        "against_none": _log_odds(np.append(expit(found.signals["against_none"]), 0)[place]),
    }


def reconsidered(
    scored: ScoredPairs, found: ScoredPairs, second_opinion: Ranker, threshold: float
) -> ScoredPairs:
    searched = np.isin(scored.source, found.source)
    own = scored.take(searched)
    both = opinions(own, found)
    log_odds = second_opinion.log_odds(both)
    confirmed = (own.relation == _CLOSE) & (expit(both["among_rivals"]) > SURE)
    relation = np.where(confirmed, _EXACT, own.relation)
    own = replace(own, relation=relation, signals=own.signals | {SHIFT: log_odds - both["method"]})
    return ScoredPairs.joined([scored.take(~searched), _decided(own, expit(log_odds), threshold)])


def _knows_better(ours: Lexicon, index: SenseIndex) -> bool:
    """The second opinion was fitted on English glossaries against a general dictionary."""
    is_glossary = ours.resource.kind in OWN_KINDS and index.lexicon.resource.kind not in OWN_KINDS
    is_read_in_english = index.careful is not None and rankers_for(index) is shipped().english
    return is_glossary and is_read_in_english and len(index.lexicon) > _GENERAL_DICTIONARY


def _decided_without_glosses(
    scored: ScoredPairs, found: ScoredPairs, lexicons: tuple[Lexicon, Lexicon], threshold: float
) -> ScoredPairs:
    """A method makes nothing of a sense with no gloss, so the search decides by its lemmas. It is never sure."""
    lacking = [np.asarray(pc.equal(lexicon.senses["gloss"].fill_null(""), "")) for lexicon in lexicons]
    place = found.find(*scored.pairs)
    unglossed = (lacking[0][scored.source] | lacking[1][scored.target]) & (place >= 0)
    own = replace(
        scored.take(unglossed), relation=np.full(unglossed.sum(), _CLOSE), stage=found.stage[place[unglossed]]
    )
    return ScoredPairs.joined(
        [scored.take(~unglossed), _decided(own, found.confidence[place[unglossed]], threshold)]
    )


def _yielding_to(scored: ScoredPairs, found: ScoredPairs) -> ScoredPairs:
    """Another word's sense is only as likely as it is that no sense of the term's own word is right."""
    terms, term = np.unique(found.source, return_inverse=True)
    taken = greatest(
        terms, scored.source, np.where(np.isnan(scored.confidence), scored.linked, scored.confidence)
    )
    return replace(found, confidence=np.minimum(found.confidence, 1 - taken[term]))


def _decided(scored: ScoredPairs, confidence: Array, threshold: float) -> ScoredPairs:
    confidence, linked = confidence.astype(np.float32), confidence > threshold
    doubted = (scored.relation == _EXACT) & (confidence < SURE)
    relation = np.where(doubted, _CLOSE, scored.relation).astype(np.int8)
    return replace(
        scored, confidence=confidence, strength=confidence, relation=relation, linked=linked, eligible=linked
    )


def _log_odds(probabilities: Array) -> Array:
    return np.asarray(logit(probabilities.clip(_FLOOR, 1 - _FLOOR)))
