"""The senses to be answered, each as words that can be held against the searched resource's."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from semalign_neo.alignment.across.index import WordIndex
from semalign_neo.alignment.across.languages import can_read
from semalign_neo.alignment.across.translations import Translations, WordPair, translations_into
from semalign_neo.alignment.across.wording import (
    as_written,
    base_word,
    known_ends,
    plain_word,
    short_clauses,
    split_compound,
    telling_words,
)
from semalign_neo.encoders.models import LABSE
from semalign_neo.lexicon import Lexicon, opening
from semalign_neo.runtime.arrays import Array, unit_rows
from semalign_neo.text.cognates import cognate_spellings
from semalign_neo.text.glosses import cleaned
from semalign_neo.text.headwords import plain_terms

MOST_LEMMAS, MOST_GLOSS_WORDS = 5, 20
_NAMES_SAMPLE = 2_000
_TEMPERATURE = 0.2  # for choosing among a word's translations

Found = dict[int, WordPair]  # translations, by their numbers in the index


@dataclass(frozen=True)
class Term:
    """Its words are its lemmas, then the parts of those, then the words of its gloss."""

    row: int
    pos: int
    is_name: int  # 1 or -1; 0 where capitals do not tell
    words: list[str]
    lemmas: slice
    parts: slice  # overlaps `lemmas`: a simple word is its own part
    gloss: slice
    own_translations: Found  # of this very sense
    # For each word.
    translations: list[Found]
    spellings: list[str]
    word_vectors: Array
    translation_vectors: Array  # of its translations that suit the sense; zero if it has none
    # For the whole.
    vector: Array
    gloss_vector: Array
    translated_vector: Array  # from its words' translations


class _Wording(NamedTuple):
    lemmas: list[str]
    parts: list[str]
    gloss: list[str]


def descriptions(lexicon: Lexicon, rows: Array) -> list[str]:
    """What an encoder reads of each sense. It knows few words in capitals, as some glossaries write them all."""
    texts, language = lexicon.described(rows), lexicon.resource.language
    if _share_of_lemmas(lexicon, str.isupper) < 0.5:
        return texts
    halves = (text.partition(": ") for text in texts)
    return [f"{as_written(plain_word(lemmas, language), language)}: {gloss}" for lemmas, _, gloss in halves]


def _share_of_lemmas(lexicon: Lexicon, has_it: Callable[[str], bool]) -> float:
    sample = lexicon.column("lemmas", np.arange(0, len(lexicon), 1 + len(lexicon) // _NAMES_SAMPLE))
    return float(np.mean([has_it(lemma) for lemmas in sample for lemma in lemmas[:1]] or 0))


class TermReader:
    def __init__(self, lexicon: Lexicon, index: WordIndex, word_pairs: Iterable[WordPair]) -> None:
        self.lexicon, self.index = lexicon, index
        self._ours, self._theirs = lexicon.resource, index.lexicon.resource
        self._listed = Translations(index, self._ours.language, word_pairs)
        self.learn(())
        self._own = translations_into(lexicon, self._theirs.language)
        self._capitals_tell = 0 < _share_of_lemmas(lexicon, lambda lemma: lemma[:1].isupper()) < 0.3

    def learn(self, word_pairs: Iterable[WordPair]) -> None:
        """They translate no lemma, or a word's other senses would be drawn to the one that is linked."""
        self._learned = Translations(self.index, self._ours.language, word_pairs)

    def lemma_keys(self, rows: Array) -> list[list[str]]:
        language, keys = self._ours.language, []
        for forms in self.lexicon.column("lemmas", rows):
            terms = [term for form in forms[:MOST_LEMMAS] for term in plain_terms(form, language)]
            keys.append(
                list(dict.fromkeys(plain_word(term, language) for term in terms))[:MOST_LEMMAS] or [""]
            )
        return keys

    def monosemous_translations(self, term: Term) -> list[int]:
        """The only sense of the only translation, for each lemma that has no other sense itself."""
        return [
            int(senses[0])
            for lemma, found in zip(term.words[term.lemmas], term.translations, strict=False)
            if self._polysemy[lemma] == 1 == len(found) and len(senses := self.index.senses(*found)) == 1
        ]

    @cached_property
    def _polysemy(self) -> Counter[str]:
        return Counter(word for words in self.lemma_keys(np.arange(len(self.lexicon))) for word in words)

    def read(self, rows: Array) -> list[Term]:
        lexicon, space = self.lexicon, self.index.space
        encoders = self.index.encoders
        reads_lemmas = can_read(encoders, self._ours.language, self._theirs.language)
        reads_glosses = can_read(encoders, self._ours.gloss_language, self._theirs.gloss_language)
        glosses = [
            opening(cleaned((gloss or "")[:1000], self._ours.gloss_language))
            for gloss in lexicon.column("gloss", rows)
        ]
        wordings = list(map(self._wording, self.lemma_keys(rows), glosses))
        words = [word for wording in wordings for field in wording for word in field]
        is_read = np.repeat(
            [reads_lemmas, reads_lemmas, reads_glosses] * len(rows),
            [len(field) for wording in wordings for field in wording],
        )
        spoken = self._ours.language, self._ours.language, self._ours.gloss_language
        written = [
            as_written(word, language) if encoders.encoder == LABSE else word
            for wording in wordings
            for field, language in zip(wording, spoken, strict=True)
            for word in field
        ]
        word_vectors = space.encode(written, reads_lemmas or reads_glosses) * is_read[:, None]
        spellings = cognate_spellings(words)
        gloss_vectors = space.encode(glosses, reads_glosses) * np.array(list(map(bool, glosses)))[:, None]
        vectors = space.encode(descriptions(lexicon, rows)) if reads_lemmas else gloss_vectors
        capitals = ["".join(forms)[:1].isupper() for forms in lexicon.column("lemmas", rows)]
        terms, first = [], 0
        for place, (row, wording) in enumerate(zip(rows.tolist(), wordings, strict=True)):
            lemmas, parts, gloss = map(len, wording)
            span = slice(first, first + lemmas + parts + gloss)
            first = span.stop
            own = self._own_translations(row, wording.lemmas[0], glosses[place])
            translations = self._translations(wording, own)
            translation_vectors, translated_vector = self._translated(
                translations, vectors[place] + word_vectors[span] / 2, lemmas
            )
            terms.append(
                Term(
                    row=row,
                    pos=int(lexicon.pos[row]),
                    is_name=self._capitals_tell * (1 if capitals[place] else -1),
                    words=words[span],
                    lemmas=slice(0, lemmas),
                    parts=slice(0, lemmas + parts),
                    gloss=slice(lemmas + parts, None),
                    own_translations=own,
                    translations=translations,
                    spellings=spellings[span],
                    word_vectors=word_vectors[span],
                    translation_vectors=translation_vectors,
                    vector=vectors[place],
                    gloss_vector=gloss_vectors[place],
                    translated_vector=translated_vector,
                )
            )
        return terms

    def _wording(self, lemmas: list[str], gloss: str) -> _Wording:
        parts = []
        for lemma in lemmas:
            if " " in lemma:
                parts += telling_words(lemma, self._ours.language)[:4]
            elif lemma not in self._listed:
                parts += split_compound(lemma, self._ours.language) or known_ends(lemma, self._listed)
        gloss_words = telling_words(gloss, self._ours.gloss_language)[:MOST_GLOSS_WORDS]
        return _Wording(lemmas, [part for part in dict.fromkeys(parts) if part not in lemmas], gloss_words)

    def _own_translations(self, row: int, lemma: str, gloss: str) -> Found:
        given = self._own.get(row, [])
        if self._ours.language != self._ours.gloss_language == self._theirs.language:
            given = [*given, *short_clauses(gloss)]
        found = {self.index.find(word): word for word in given}
        return {n: WordPair(lemma, word, self.lexicon.name) for n, word in found.items() if n is not None}

    def _translations(self, wording: _Wording, own: Found) -> list[Found]:
        lemmas = [self._translate_lemma(word) for word in wording.lemmas]
        parts = [self._translate_lemma(word) or self._learned.of(word) for word in wording.parts]
        return [*(listed | own for listed in lemmas), *parts, *map(self._translate_gloss_word, wording.gloss)]

    def _translate_lemma(self, word: str) -> Found:
        if self._ours.language == self._theirs.language:
            return self._itself(word)
        return self._listed.of(word) or self._listed.of(base_word(word, self._ours.language))

    def _translate_gloss_word(self, word: str) -> Found:
        if self._ours.gloss_language == self._theirs.gloss_language:
            return self._itself(word)
        found = self._listed.of(word) | self._learned.of(word)
        for part in () if found else known_ends(word, self._listed):
            found |= self._listed.of(part)
        return found

    def _itself(self, word: str) -> Found:
        number = self.index.find(word)
        return {} if number is None else {number: WordPair(word, self.index.words[number], "")}

    def _translated(self, translations: list[Found], contexts: Array, lemmas: int) -> tuple[Array, Array]:
        """A vector for each word, and one for all of them, in which rare words and the lemmas count most."""
        vectors = np.zeros((len(translations), self.index.word_vectors.shape[1]), np.float32)
        weights = np.zeros(len(translations), np.float32)
        for place, found in enumerate(translations):
            if numbers := list(found):
                fits = softmax(self.index.word_vectors[numbers] @ contexts[place] / _TEMPERATURE)
                vectors[place] = fits @ self.index.word_vectors[numbers]
                weights[place] = fits @ self.index.rarity[numbers]
        weights[:lemmas] *= 2 / np.sqrt(lemmas)
        return unit_rows(vectors), unit_rows(weights @ vectors)
