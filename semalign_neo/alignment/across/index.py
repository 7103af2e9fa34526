"""The resource that is searched, as matrices: its senses by its words, and a vector for each of both."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from semalign_neo.alignment.across.space import Space
from semalign_neo.alignment.across.wording import WORD_BREAK, function_words
from semalign_neo.encoders.choice import Encoders
from semalign_neo.lexicon import DESCRIPTION_LENGTH, Lexicon
from semalign_neo.records import HYPERNYMS
from semalign_neo.runtime.arrays import Array, ranges, unit_rows
from semalign_neo.text.cognates import cognate_spellings
from semalign_neo.text.words import dictionary_form, key

_MOST_LEMMAS = 12  # of a sense; a Wikipedia page can have hundreds of redirects
_MOST_RELATED = 6  # neighbours whose lemmas stand for a sense
_CENTRALITY_SAMPLE, _CENTRALITY_NEIGHBOURS = 4_000, 5


class WordIndex:
    """A *word* is a lemma, or the dictionary form of a word in a lemma or a gloss. Lemmas come first."""

    def __init__(self, lexicon: Lexicon, encoders: Encoders, cache: Path | None = None) -> None:
        self.lexicon, self.encoders = lexicon, encoders
        self.space = space = Space(encoders, lexicon, cache)
        resource, entries = lexicon.resource, lexicon.entries
        lemmas = entries["word"].combine_chunks().dictionary_encode()
        self.numbers = {word: number for number, word in enumerate(lemmas.dictionary.to_pylist())}
        self.lemma_count = len(self.numbers)
        rows, words = entries["row"].to_numpy(), lemmas.indices.to_numpy()
        in_lemmas = self._content_words(entries["word"], resource.language)
        glosses = pc.utf8_slice_codeunits(lexicon.senses["gloss"].fill_null(""), 0, DESCRIPTION_LENGTH)
        in_glosses = self._content_words(glosses, resource.gloss_language)
        self.words = list(self.numbers)
        self.spellings = np.array(cognate_spellings(self.words), object)

        # Senses by words. In `lemmas`, a value is the sense's rank among those of the lemma.
        ranks = entries["rank"].to_numpy().clip(1).astype(np.float32)
        every_lemma = csr_array((ranks, (rows, words)), shape=(len(lexicon), len(self.words)))
        self.senses_of = csr_array(every_lemma.T)
        self.lemmas = _first_of_each_row(every_lemma, _MOST_LEMMAS)
        self.lemma_words = self._bag(rows[in_lemmas[0]], in_lemmas[1])
        self.gloss_words = self._bag(*in_glosses)
        self.parents, self.neighbours = _graphs(lexicon)
        self.broader_words = csr_array(self.parents @ self.lemma_words)
        self.related_words = csr_array(
            _first_of_each_row(csr_array(self.neighbours > self.parents), _MOST_RELATED) @ self.lemma_words
        )

        self.polysemy = np.diff(self.senses_of.indptr)
        self.frequency = np.bincount(self.gloss_words.indices, minlength=len(self.words))
        uses = self.frequency + np.bincount(self.lemma_words.indices, minlength=len(self.words))
        self.rarity = (1 - np.log1p(uses) / np.log(len(lexicon) + 1000)).astype(np.float32)
        self.is_name = np.zeros(len(lexicon), bool)
        self.is_name[rows[np.asarray(pc.match_substring_regex(entries["form"], r"^\p{Lu}"))]] = True

        self.word_vectors = space.encode_quickly(self.words)
        self.sense_vectors = space.encode_quickly(lexicon.described(np.arange(len(lexicon))))
        self._centrality = np.full(len(lexicon), np.nan, np.float32)

    def __len__(self) -> int:
        return len(self.lexicon)

    def find(self, word: str) -> int | None:
        """The number of a word as a dictionary writes it: "to run", "bank (of a river)" or "scissors"."""
        language = self.lexicon.resource.language
        plain = key(word)
        if plain not in self.numbers:
            plain = " ".join(_without_function_words(plain.partition("(")[0].split(), language))
        if plain not in self.numbers and " " not in plain:
            plain = dictionary_form(plain, language)
        return self.numbers.get(plain)

    def senses(self, word: int) -> Array:
        return np.asarray(
            self.senses_of.indices[self.senses_of.indptr[word] : self.senses_of.indptr[word + 1]]
        )

    def suits(self, pos: int, rows: Array | slice = slice(None)) -> Array:
        """Which senses may have this part of speech."""
        return np.asarray((self.lexicon.pos[rows] == pos) | (self.lexicon.pos[rows] < 0) | (pos < 0))

    def centrality(self, rows: Array) -> Array:
        """How near each sense is to those nearest it. A hub is near to any term, which then says less."""
        new = np.unique(rows[np.isnan(self._centrality[rows])])
        for block in np.array_split(new, 1 + len(new) // 2_000):
            cosines = np.sort(self.sense_vectors[block] @ self._centrality_sample.T, axis=1)
            self._centrality[block] = cosines[:, -_CENTRALITY_NEIGHBOURS:].clip(max=0.7).mean(axis=1)
        return np.asarray(self._centrality[rows])

    @cached_property
    def _centrality_sample(self) -> Array:
        return self.sense_vectors[:: 1 + len(self) // _CENTRALITY_SAMPLE].copy()

    @cached_property
    def lemma_vectors(self) -> Array:
        """For each sense, the mean of its lemmas' vectors."""
        return unit_rows(csr_array(self.lemmas > 0, dtype=np.float32) @ self.word_vectors)

    @cached_property
    def postings(self) -> csr_array:
        """Words by senses, weighted so that a sum over a term's words finds the senses that it is about."""
        bags = csr_array(2 * self.lemma_words + self.gloss_words + 0.7 * (self.broader_words > 0))
        weighted = csr_array(bags.multiply(self.rarity**2), dtype=np.float32)
        lengths = np.sqrt(np.diff(weighted.indptr) + 6, dtype=np.float32)
        return csr_array(weighted.multiply(1 / lengths[:, None]).T)

    def _content_words(self, texts: pa.ChunkedArray, language: str) -> tuple[Array, Array]:
        """The place of a text and the number of a word, for each content word. New words are numbered."""
        parts = pc.split_pattern_regex(pc.utf8_lower(texts), WORD_BREAK).combine_chunks()
        tokens, ignored = parts.flatten().dictionary_encode(), function_words(language)
        numbers = np.full(len(tokens.dictionary), -1)
        for place, token in enumerate(tokens.dictionary.to_pylist()):
            if len(token) > 1 and token not in ignored:
                word = token if token in self.numbers else key(dictionary_form(token, language))
                numbers[place] = self.numbers.setdefault(word, len(self.numbers))
        words = numbers[tokens.indices.to_numpy()]
        return pc.list_parent_indices(parts).to_numpy()[words >= 0], words[words >= 0]

    def _bag(self, rows: Array, words: Array) -> csr_array:
        shape = len(self.lexicon), len(self.words)
        return csr_array(csr_array((np.ones(len(rows), bool), (rows, words)), shape=shape), dtype=np.float32)


def _graphs(lexicon: Lexicon) -> tuple[csr_array, csr_array]:
    """Each sense's hypernyms, and its neighbours by any relation in either direction."""
    start, end = lexicon.relations["start"].to_numpy(), lexicon.relations["end"].to_numpy()
    is_broader = np.asarray(pc.is_in(lexicon.relations["type"], pa.array(HYPERNYMS)))
    shape = len(lexicon), len(lexicon)
    parents = csr_array((is_broader[is_broader], (start[is_broader], end[is_broader])), shape=shape)
    related = csr_array((np.ones(len(start), bool), (start, end)), shape=shape)
    return parents, csr_array(related + related.T)


def _first_of_each_row(matrix: csr_array, most: int) -> csr_array:
    counts = np.diff(matrix.indptr).clip(max=most)
    kept = ranges(matrix.indptr[:-1], counts)
    return csr_array(
        (matrix.data[kept], matrix.indices[kept], np.r_[0, np.cumsum(counts)]), shape=matrix.shape
    )


def _without_function_words(words: Sequence[str], language: str) -> Sequence[str]:
    while len(words) > 1 and words[0] in function_words(language):
        words = words[1:]
    return words
