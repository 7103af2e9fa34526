"""Which pairs are in doubt, and the questions that show them among their rivals."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.judging import Question
from semalign_neo.alignment.scored_pairs import ScoredPairs
from semalign_neo.lexicon import Lexicon
from semalign_neo.runtime.arrays import Array, places_within

SHORTLIST = 8  # of a term's candidates, where the judge chooses among them
MOST_PAIRS, MOST_SENSES = 30, 40  # in a question, and on each of its sides: a small model's context
_LONG_SHOT = 0.1  # of the band's lower end: a term's candidates share one confidence, so each has little
Seeking = Literal["counterparts", "parent"]


@dataclass(frozen=True)
class Asked:
    question: Question
    places: Array  # of its pairs, among the scored ones


def in_band(scored: ScoredPairs, band: tuple[float, float]) -> Array:
    return np.asarray((scored.confidence >= band[0]) & (scored.confidence <= band[1]))


def shortlisted(scored: ScoredPairs, terms: Array, band: tuple[float, float]) -> Array:
    """The likeliest candidates of each term that has none above the band."""
    is_open = ~np.isin(terms, terms[scored.confidence > band[1]])
    is_likely = (places_within(terms, scored.confidence) < SHORTLIST) & (
        scored.confidence >= band[0] * _LONG_SHOT
    )
    return np.asarray(is_open & (is_likely | scored.linked))


def about_words(comparison: Comparison, scored: ScoredPairs, places: Array) -> Iterator[Asked]:
    """For pairs that share a lemma: all the senses of their word, in each dictionary's order."""
    candidates, (source, target) = comparison.candidates, comparison.lexicons
    by_word = np.argsort(candidates.word, kind="stable")
    ordered_words = candidates.word[by_word]
    first_cell = by_word[np.unique(candidates.pair[by_word], return_index=True)[1]]
    words = candidates.word[first_cell[candidates.find(scored.source[places], scored.target[places])]]
    for word, own in _grouped(words, places).items():
        cells = by_word[slice(*np.searchsorted(ordered_words, [word, word + 1]))]
        lemma = source.entries["form"][int(candidates.row[cells].min())].as_py()
        senses = _in_order(source, candidates.row[cells]), _in_order(target, candidates.column[cells])
        yield from _questions(comparison, scored, own, lemma, senses, "counterparts")


def about_terms(
    comparison: Comparison, scored: ScoredPairs, places: Array, turned: bool, seeking: Seeking
) -> Iterator[Asked]:
    """For pairs that a search found: one term, which is the target's if `turned`, and its likeliest candidates."""
    terms, others = (scored.target, scored.source) if turned else (scored.source, scored.target)
    known = np.flatnonzero(np.isin(terms, terms[places]))
    known = known[places_within(terms[known], scored.confidence[known]) < SHORTLIST]
    rivals = _grouped(terms[known], others[known])
    for term, own in _grouped(terms[places], places).items():
        lemmas = comparison.lexicons[turned].column("lemmas", np.array([term]))[0]
        shown = np.union1d(
            rivals[term], others[own]
        ).tolist()  # in an order that does not give our choice away
        senses = (shown, [term]) if turned else ([term], shown)
        yield from _questions(comparison, scored, own, lemmas[0] if lemmas else "", senses, seeking)


def _grouped(groups: Array, values: Array) -> dict[int, Array]:
    grouped = defaultdict(list)
    for group, value in zip(groups.tolist(), values.tolist(), strict=True):
        grouped[group].append(value)
    return {group: np.array(own) for group, own in grouped.items()}


def _in_order(lexicon: Lexicon, entries: Array) -> list[int]:
    return list(dict.fromkeys(lexicon.entries["row"].take(np.unique(entries)).to_pylist()))


def _questions(
    comparison: Comparison,
    scored: ScoredPairs,
    places: Array,
    lemma: str,
    senses: tuple[list[int], list[int]],
    seeking: Seeking,
) -> Iterator[Asked]:
    source, target = comparison.lexicons
    for first in range(0, len(places), MOST_PAIRS):
        own = places[first : first + MOST_PAIRS]
        ends = scored.source[own].tolist(), scored.target[own].tolist()
        left, right = (_shown(rows, set(needed)) for rows, needed in zip(senses, ends, strict=True))
        rows = np.array(left), np.array(right)
        parts_of_speech = source.column("pos", rows[0]) + target.column("pos", rows[1])
        question = Question(
            lemma,
            next(filter(None, parts_of_speech), None),
            source=[gloss or "" for gloss in source.column("gloss", rows[0])],
            target=[gloss or "" for gloss in target.column("gloss", rows[1])],
            pairs=[(left.index(i), right.index(j)) for i, j in zip(*ends, strict=True)],
            source_lemmas=source.column("lemmas", rows[0]),
            target_lemmas=target.column("lemmas", rows[1]),
            languages=(source.resource.language, target.resource.language),
            seeking=seeking,
        )
        yield Asked(question, own)


def _shown(rows: list[int], needed: set[int]) -> list[int]:
    others = [row for row in rows if row not in needed][: MOST_SENSES - len(needed)]
    return [row for row in rows if row in needed or row in others]
