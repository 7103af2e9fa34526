"""What a judge's answers make of scored pairs. A pair with no answer stays as the method left it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from semalign_neo.alignment.candidates import SHARED_LEMMA
from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.judging import NONE
from semalign_neo.alignment.judging.asking import Hearing
from semalign_neo.alignment.judging.questions import Asked, about_terms, about_words, in_band, shortlisted
from semalign_neo.alignment.methods.base import Method
from semalign_neo.alignment.scored_pairs import ATTACHED, BEFORE_JUDGE, ScoredPairs
from semalign_neo.decisions.selection import Rulings
from semalign_neo.errors import InputError
from semalign_neo.records import RELATIONS
from semalign_neo.runtime.arrays import Array, places_within

_EXACT, _CLOSE, _NARROWER = map(RELATIONS.index, ("exact", "close", "narrower"))
_NO_ANSWER, _NO_LINK = -2, -1  # beside the places in RELATIONS
_TIE_BREAK = 1e-3  # the weight of our own confidence, since a model gives many pairs the same probability


def require_confidence(methods: Sequence[Method], searches: bool = False) -> None:
    """Without one, a judge has nothing to settle. A search gives its own pairs one, whatever the method."""
    if not searches and not any(method.gives_probability for method in methods):
        raise InputError(
            "A judge settles the pairs whose confidence is in doubt, and this method gives no confidence. "
            "Use the default method."
        )


def with_judged_pairs(
    hearing: Hearing,
    comparison: Comparison,
    scored: ScoredPairs,
    threshold: float | None,
    turned: bool = False,
    rulings: Rulings | None = None,
) -> ScoredPairs:
    """Of the candidates that a search found for a term, which is the target's if `turned`, the judge links one."""
    turned = comparison.shortlists.turned if comparison.shortlists else turned
    band, terms = hearing.judge.band, scored.target if turned else scored.source
    is_searched = (scored.origin != SHARED_LEMMA) | comparison.is_across
    is_shortlisted = is_searched & shortlisted(scored, terms, band)
    asked = [
        *about_words(comparison, scored, np.flatnonzero(~is_searched & in_band(scored, band))),
        *about_terms(comparison, scored, np.flatnonzero(is_shortlisted), turned, "counterparts"),
    ]
    relation, probability = _answers(hearing, scored, asked, rulings)
    answered = relation != _NO_ANSWER
    eligible = (relation >= 0) & (probability > (0.5 if threshold is None else threshold))
    preference = np.where(eligible, _preference(scored, relation, probability), -1)
    linked = np.where(
        answered, eligible & (~is_searched | (places_within(terms, preference) == 0)), scored.linked
    )
    hearing.report.changed += int(((linked != scored.linked) & _is_open(scored, rulings)).sum())
    return _settled(hearing, scored, answered, relation, probability, linked, eligible)


def with_judged_parents(
    hearing: Hearing, comparison: Comparison, scored: ScoredPairs, rulings: Rulings, *, may_link: bool
) -> ScoredPairs:
    """The judge chooses among each term's proposed parents. Where it likes none, ours stays, but `turned_down`.

    If it `may_link`, a parent that it finds to mean the same becomes the term's counterpart.
    """
    places = np.flatnonzero(scored.stage == ATTACHED)
    # "No counterpart" settles no parent.
    parents = replace(scored.take(places), judge=np.full(len(places), None))
    doubtful = np.flatnonzero(shortlisted(parents, parents.source, (0, hearing.judge.band[1])))
    asked = list(about_terms(comparison, parents, doubtful, False, "parent"))
    relation, probability = _answers(hearing, parents, asked, rulings)
    fits = np.isin(relation, (_EXACT, _CLOSE, _NARROWER)) & ~rulings.forbid(parents.pairs)
    preference = np.where(fits, _preference(parents, relation, probability), parents.linked - 2)
    linked = places_within(parents.source, preference) == 0
    is_same = linked & fits & (relation != _NARROWER) & may_link
    probability = np.where(
        fits, probability, np.fmin(1 - probability, np.fmin(probability, parents.confidence))
    )
    turned_down = (relation != _NO_ANSWER) & ~fits
    is_judged = fits | turned_down & ~linked  # a link must not name a judge that is against it
    hearing.report.changed += int((linked != parents.linked).sum())
    parents = _settled(
        hearing, parents, is_judged, np.where(is_same, relation, _NARROWER), probability, linked, linked
    )
    parents = replace(
        parents,
        confidence=probability,
        strength=probability,
        eligible=linked & ~turned_down,
        stage=np.where(is_same, "judge", parents.stage),
    )
    return ScoredPairs.joined([scored.take(scored.stage != ATTACHED), parents])


def _answers(
    hearing: Hearing, scored: ScoredPairs, asked: list[Asked], rulings: Rulings | None
) -> tuple[Array, Array]:
    """Each pair's relation and probability. What a reviewer has decided is not worth a new question."""
    is_open = _is_open(scored, rulings)
    doubt = scored.confidence * (1 - scored.confidence) * is_open
    questions = []
    for each in sorted(asked, key=lambda each: -doubt[each.places].max()):
        pairs = [
            pair for pair, wanted in zip(each.question.pairs, is_open[each.places], strict=True) if wanted
        ]
        questions.append(replace(each.question, pairs=pairs))
    hearing.ask(questions)
    relation, probability = np.full(len(scored), _NO_ANSWER), np.full(len(scored), np.nan, np.float32)
    for each in asked:
        for pair, place in zip(each.question.pairs, each.places, strict=True):
            if answer := hearing.recall(each.question, pair):
                relation[place] = _NO_LINK if answer.relation == NONE else RELATIONS.index(answer.relation)
                probability[place] = answer.probability
    return relation, probability


def _is_open(scored: ScoredPairs, rulings: Rulings | None) -> Array:
    return ~rulings.decide(scored.pairs) if rulings else np.ones(len(scored), bool)


def _preference(scored: ScoredPairs, relation: Array, probability: Array) -> Array:
    """Among a term's candidates, one that probably means the same comes before any other."""
    is_same = np.isin(relation, (_EXACT, _CLOSE)) & (probability > 0.5)
    return np.asarray(is_same + probability + _TIE_BREAK * scored.confidence)


def _settled(
    hearing: Hearing,
    scored: ScoredPairs,
    judged: Array,
    relation: Array,
    probability: Array,
    linked: Array,
    eligible: Array,
) -> ScoredPairs:
    before = scored.signals.get(BEFORE_JUDGE, np.full(len(scored), np.nan, np.float32))
    return replace(
        scored,
        confidence=np.where(judged, probability, scored.confidence),
        strength=np.where(
            judged, probability + _TIE_BREAK * (scored.confidence - probability), scored.strength
        ),
        relation=np.where(judged & (relation >= 0), relation, scored.relation).astype(np.int8),
        linked=linked,
        eligible=np.where(judged, eligible, scored.eligible),
        judge=np.where(judged, hearing.report.judge, scored.judge),
        signals=scored.signals | {BEFORE_JUDGE: np.where(judged, scored.confidence, before)},
    )
