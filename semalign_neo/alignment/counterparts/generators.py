"""Where a term's counterpart may be found. Each generator proposes senses, and says by which word."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semalign_neo.alignment.search.index import Named, SenseIndex
from semalign_neo.alignment.search.terms import Terms
from semalign_neo.lexicon import Lexicon
from semalign_neo.runtime.arrays import Array, best_of_each, pack, places_within, unpack
from semalign_neo.similarity.neighbours import nearest, paired_cosines
from semalign_neo.text.matching import matches, typed
from semalign_neo.text.tokens import stop_words
from semalign_neo.text.words import key

SYNONYM = "a synonym"
INVERTED = "an inverted form"
THIRD = "a third resource"
ABBREVIATION = "an abbreviation"
DERIVED = "a derived form"
HEAD = "the head of the phrase"
COMPOUND = "a part of the compound"
NEAREST = "nearest meaning"
_NEAREST = 20
_KEPT = 3  # of a term's senses from each generator that goes by words
_MOST_DERIVED = 20
_OTHER_NAME = re.compile(
    r"(?:(?:also |[;,.] |\()called|known as|short for|same as|(?:synonym|abbreviation|acronym|initialism) (?:of|for)"
    r"|auch(?: genannt)?:|kurz für|Abkürzung (?:für|von)) (?:an? |the )?([^,;.()]+)",
    re.IGNORECASE,
)
_SHORT_CLAUSE = re.compile(r"(?:^|; )(?:an? |the )?((?:[\w'-]+ ){0,2}[\w'-]+)(?=;|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Proposed:
    origin: str
    pairs: Array  # packed: the term's place, the sense's row
    via: Array  # the word that led there, or None

    def only(self, kept: Array) -> "Proposed":
        return Proposed(self.origin, self.pairs[kept], self.via[kept])


@dataclass(frozen=True)
class WordMatches:
    """For each entry that matches one of the terms' words."""

    pairs: Array
    words: Array
    entries: Array
    loose: Array


def propose(
    index: SenseIndex, terms: Terms, vectors: Array, named: Named, thirds: Sequence[Lexicon] = ()
) -> Iterator[Proposed]:
    """All but the senses of the terms' own lemmas, the most telling origin first."""
    language = index.lexicon.resource.language
    by_words = [
        _senses_of(SYNONYM, list(map(_other_names, terms.glosses, terms.synonyms)), terms, index),
        _senses_of(INVERTED, [_inversions(lemmas[0], language) for lemmas in terms.lemmas], terms, index),
        *(_through(third, terms, vectors, index) for third in thirds),
        _abbreviations(terms, index),
        _expansions(terms, index),
        _senses_of(DERIVED, [_derived(lemmas[0], index) for lemmas in terms.lemmas], terms, index),
        _parts(HEAD, named, named.columns["name_head"], index),
        _parts(COMPOUND, named, named.columns["compound_end"] + named.columns["compound_start"], index),
    ]
    for proposed in by_words:
        proposed = proposed.only(np.unique(proposed.pairs, return_index=True)[1])
        asking, rows = unpack(proposed.pairs)
        yield proposed.only(
            places_within(asking, paired_cosines(vectors, asking, index.vectors, rows)) < _KEPT
        )
    # A misleading name draws the whole description away from the meaning, so the gloss asks by itself too.
    for asked, count in ((vectors, _NEAREST), (index.encode(terms.glosses), _NEAREST)):
        rows, _ = nearest(asked, index.vectors, count, terms.pos, index.lexicon.pos)
        pairs = pack(np.nonzero(rows >= 0)[0], rows[rows >= 0])
        yield Proposed(NEAREST, pairs, np.full(len(pairs), None))


def match_words(
    words: Sequence[Sequence[str]], pos: Array, lexicon: Lexicon, *, guessing: bool
) -> WordMatches:
    """`words` has a list for each term."""
    flat = np.array([word for of_term in words for word in of_term], object)
    places = np.repeat(np.arange(len(words)), [len(of_term) for of_term in words])
    asked = typed(flat.tolist(), lexicon.resource.language, guessing=guessing)._replace(pos=pos[places])
    spellings = lexicon.spellings.filter(pc.is_in(lexicon.spellings["key"], asked.spellings["key"]))
    met = matches(asked, lexicon.headwords._replace(spellings=spellings))
    order = np.lexsort((met.loose, met.right, met.left))
    left, right = met.left[order], met.right[order]
    return WordMatches(
        pack(places[left], lexicon.entries["row"].to_numpy()[right]), flat[left], right, met.loose[order]
    )


def _senses_of(origin: str, words: Sequence[Sequence[str]], terms: Terms, index: SenseIndex) -> Proposed:
    met = match_words(words, terms.pos, index.lexicon, guessing=False)
    return Proposed(origin, met.pairs, met.words)


def _other_names(gloss: str, synonyms: list[str]) -> list[str]:
    return [*synonyms, *_OTHER_NAME.findall(gloss), *_SHORT_CLAUSE.findall(gloss)]


def _inversions(lemma: str, language: str) -> list[str]:
    """ "Angle of attack" for "attack angle" and the reverse, and "fibrosis, cystic" without its comma."""
    words = key(lemma).replace(",", "").split()
    if len(words) == 2:
        return [f"{words[1]} {words[0]}", *([f"{words[1]} of {words[0]}"] if language == "en" else [])]
    head, of, tail = " ".join(words).replace(" of the ", " of ").partition(" of ")
    return [f"{tail} {head}"] if of else []


def _abbreviations(terms: Terms, index: SenseIndex) -> Proposed:
    """The senses that are written as a term's initials."""
    stop = stop_words(index.lexicon.resource.language)
    initials = []
    for lemmas in terms.lemmas:
        words = key(lemmas[0]).split()
        spelled = {"".join(word[0] for word in words if word not in left_out) for left_out in (stop, ())}
        initials.append(sorted(letters.upper() for letters in spelled if len(letters) > 1))
    met = match_words(initials, terms.pos, index.lexicon, guessing=False)
    capitals = np.asarray(pc.utf8_is_upper(index.lexicon.entries["form"].take(met.entries)), bool)
    return Proposed(ABBREVIATION, met.pairs, met.words).only(capitals)


def _expansions(terms: Terms, index: SenseIndex) -> Proposed:
    """The senses whose initials a term is."""
    askers = defaultdict(list)
    for place, lemmas in enumerate(terms.lemmas):
        if is_abbreviation(lemmas[0]):
            askers[key(lemmas[0]).replace(".", "")].append(place)
    expansions: list[list[str]] = [[] for _ in terms.lemmas]
    if askers:
        found = pc.is_in(index.initials, pa.array(askers, pa.large_string()))
        for letters, word in zip(
            *(x.filter(found).to_pylist() for x in (index.initials, index.inventory.words)), strict=True
        ):
            for place in askers[letters]:
                expansions[place].append(word)
    return _senses_of(ABBREVIATION, expansions, terms, index)


def is_abbreviation(word: str) -> bool:
    return 1 < len(word) < 8 and 2 * sum(map(str.isupper, word)) > len(word)


def _derived(lemma: str, index: SenseIndex) -> list[str]:
    """The words with the same stem: "pleurisy" for "pleuritis", "differential" for "diff"."""
    word, words = key(lemma), index.inventory.words
    if len(word) < 4:
        return []
    stem = word[: max(5, len(word) - 4)]
    first, end = (bisect_left(words, text, key=pa.Scalar.__str__) for text in (stem, stem + "\U0010ffff"))
    alike = words[first : min(end, first + 10 * _MOST_DERIVED)].to_pylist()
    return [other for other in alike if other != word and other.count(" ") <= word.count(" ")][:_MOST_DERIVED]


def _parts(origin: str, named: Named, shares: Array, index: SenseIndex) -> Proposed:
    words = index.inventory.words.take(named.inventory_terms[shares > 0]).to_pylist()
    return Proposed(origin, named.pairs[shares > 0], np.array(words, object))


def _through(third: Lexicon, terms: Terms, vectors: Array, index: SenseIndex) -> Proposed:
    """The senses of the other words that a third resource has for the term's nearest sense there."""
    asking, rows = unpack(np.unique(match_words(terms.lemmas, terms.pos, third, guessing=True).pairs))
    senses = Terms.of(third, rows)
    cosines = paired_cosines(vectors, asking, index.encode(senses.descriptions), np.arange(len(rows)))
    words: list[list[str]] = [[] for _ in terms.lemmas]
    for best in best_of_each(asking, cosines).tolist():
        if cosines[best] > 0.5:
            words[asking[best]] = [
                *senses.lemmas[best],
                *_other_names(senses.glosses[best], senses.synonyms[best]),
            ]
    proposed = _senses_of(THIRD, words, terms, index)
    return Proposed(THIRD, proposed.pairs, proposed.via + f" (in {third.name})")
