"""Candidates: pairs of senses that share a lemma and a part of speech, and who their rivals are.

Think of one matrix for each *word*. A *row* is a source sense under one of its lemmas, a *column* is a target sense
under one of its, and a *cell* is a candidate. Two synsets that share three lemmas are one *pair* with three cells.
The pairs that generators propose for one term make a word of their own, so they join no two words together.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from semalign_neo.decisions.selection import Pairs
from semalign_neo.lexicon import Lexicon
from semalign_neo.runtime.arrays import Array, best_of_each, greatest_of_each, pack, positions, unpack
from semalign_neo.similarity.rivalry import strongest_rival
from semalign_neo.text.matching import matches

SHARED_LEMMA = "lemma"


@dataclass(frozen=True)
class Candidates:
    # For each pair, sorted: the two senses' rows in their lexicons.
    source: Array
    target: Array
    origin: Array  # SHARED_LEMMA, or the name of the generator that proposed it
    via: Array
    # For each cell.
    pair: Array
    row: Array  # an entry of the source lexicon
    column: Array  # an entry of the target lexicon
    word: Array
    loose: Array  # matched only as a plural, another spelling or the like, or proposed

    @classmethod
    def between(cls, source: Lexicon, target: Lexicon) -> Self:
        met = matches(source.headwords, target.headwords)
        cells = pack(met.left, met.right)
        first = best_of_each(cells, -met.loose.astype(int))
        row, column = unpack(cells[first])
        senses = pack(source.entries["row"].to_numpy()[row], target.entries["row"].to_numpy()[column])
        pairs, pair = np.unique(senses, return_inverse=True)
        return cls.of_lemmas(*unpack(pairs), pair, row, column, components(row, column), met.loose[first])

    @classmethod
    def of_lemmas(cls, source: Array, target: Array, *cells: Array) -> Self:
        return cls(
            source, target, np.full(len(source), SHARED_LEMMA, object), np.full(len(source), None), *cells
        )

    @classmethod
    def proposed(
        cls, lexicons: tuple[Lexicon, Lexicon], pairs: Pairs, origin: Array, via: Array, terms: Array
    ) -> Self:
        """Of sorted, distinct pairs, each with the word or sense that led to it. Those of one term are rivals."""
        source, target, word = (rows.astype(np.int64) for rows in (*pairs, terms))
        row, column = _first_entries(lexicons[0])[source], _first_entries(lexicons[1])[target]
        return cls(
            source, target, origin, via, np.arange(len(word)), row, column, word, np.ones(len(word), bool)
        )

    def __len__(self) -> int:
        return len(self.source)

    @property
    def pairs(self) -> Pairs:
        return Pairs(self.source, self.target)

    @cached_property
    def senses(self) -> tuple[int, int]:
        """How many of the source's senses, and of the target's, have a candidate."""
        return len(np.unique(self.source)), len(np.unique(self.target))

    def distinct_senses(self) -> list[tuple[Array, Array]]:
        """For each side: the rows of its senses, and which of them each pair has."""
        return [np.unique(rows, return_inverse=True) for rows in (self.source, self.target)]

    @cached_property
    def keys(self) -> Array:
        return pack(self.source, self.target)

    @cached_property
    def fingerprint(self) -> str:
        """Features among rivals depend on it."""
        return hashlib.sha256(np.r_[self.keys, self.pair, self.word].tobytes()).hexdigest()

    def find(self, source: Array, target: Array) -> Array:
        """The number of each given pair of rows, or -1 if it is no candidate."""
        return positions(self.keys, pack(source, target))

    def sharing(self, lemmas: Iterable[str], source: Lexicon, target: Lexicon) -> Array:
        """The pairs that share one of these lemmas."""
        words = list(lemmas)
        named = source.entries_of(words), target.entries_of(words)
        shared = self.pair[np.isin(self.row, named[0]) | np.isin(self.column, named[1])]
        # A proposed pair shares no lemma, so any lemma of its senses names it.
        rows = source.entries["row"].take(named[0]), target.entries["row"].take(named[1])
        has_lemma = np.isin(self.source, rows[0]) | np.isin(self.target, rows[1])
        return np.union1d(shared, np.flatnonzero(has_lemma & (self.origin != SHARED_LEMMA)))

    def with_rivals(self, pairs: Array) -> Array:
        """These pairs and every other of their words."""
        return np.unique(self.pair[np.isin(self.word, self.word[np.isin(self.pair, pairs)])])

    def only(self, pairs: Array) -> Self:
        """These sorted pairs, numbered anew."""
        if len(pairs) == len(self):
            return self
        cells = np.flatnonzero(np.isin(self.pair, pairs))
        of_pairs = (values[pairs] for values in (self.source, self.target, self.origin, self.via))
        of_cells = (values[cells] for values in (self.row, self.column, self.word, self.loose))
        return type(self)(*of_pairs, *(np.searchsorted(pairs, self.pair[cells]), *of_cells))

    def per_pair(self, values: Array) -> Array:
        """The greatest value among each pair's cells; NaN only where all are."""
        return greatest_of_each(self.pair, values, len(self))

    def strongest_rivals(self, values: Array) -> Array:
        """For each pair, its rival with the greatest value in its row, and in its column, or -1.

        Of several words, the one counts in which those rivals are weakest.
        """
        word, pair = self.word_pairs
        cells = np.array(
            [strongest_rival(pack(word, side[pair]), values[pair]) for side in (self.source, self.target)]
        )
        rivals = np.where(cells < 0, -1, pair[cells])
        return np.asarray(rivals[:, best_of_each(pair, -np.append(values, 0)[rivals].sum(axis=0))])

    def shared_words(self, lexicon: Lexicon, entries: Array) -> dict[int, set[str]]:
        """For each pair, the keys of its cells' lemmas on one side, whose `entries` are the rows or the columns."""
        shared = defaultdict(set)
        for pair, word in zip(
            self.pair.tolist(), lexicon.entries["word"].take(entries).to_pylist(), strict=True
        ):
            shared[pair].add(word)
        return shared

    def best_in_row(self, values: Array) -> Array:
        """Given a value for each cell, whether each pair wins a row. Ties go to the earlier sense."""
        won = np.zeros(len(self), bool)
        won[self.pair[best_of_each(self.row, values)]] = True
        return won

    @cached_property
    def row_size(self) -> Array:
        """For each cell, how many target senses its row has."""
        return np.bincount(self.row)[self.row]

    @cached_property
    def word_pairs(self) -> tuple[Array, Array]:
        """Each word with each of its pairs, once: a synset with "e-mail" and "email" is not its own rival."""
        return unpack(np.unique(pack(self.word, self.pair)))

    @cached_property
    def landmarks(self) -> tuple[Array, Array]:
        """The two senses of each word that is monosemous in both resources."""
        sure = ~self.loose
        alone = (np.bincount(self.row, sure)[self.row] == 1) & (
            np.bincount(self.column, sure)[self.column] == 1
        )
        pairs = np.unique(self.pair[alone & sure])
        return self.source[pairs], self.target[pairs]

    def blocks(self, chosen: Array, size: int) -> Iterator[Array]:
        """The chosen pairs, about `size` at a time. No word is split, and pairs that share a sense stay close."""
        word = np.empty(len(self), np.int64)
        word[self.pair] = self.word
        order = np.lexsort((word, components(self.source, self.target)))
        order = order[chosen[order]]
        starts = np.flatnonzero(np.diff(word[order], prepend=-1))
        cuts = starts[np.flatnonzero(np.diff(starts // size)) + 1]
        return map(np.sort, np.split(order, cuts))


def _first_entries(lexicon: Lexicon) -> Array:
    """For each sense, one of its entries."""
    rows, entries = np.unique(lexicon.entries["row"].to_numpy(), return_index=True)
    first = np.zeros(len(lexicon), np.int64)
    first[rows] = entries
    return first


def components(left: Array, right: Array) -> Array:
    """For each edge of a bipartite graph, the number of its connected part."""
    _, left = np.unique(left, return_inverse=True)
    _, right = np.unique(right, return_inverse=True)
    edges = coo_array((np.ones(len(left), bool), (left, right + len(left))), shape=(2 * len(left),) * 2)
    return np.asarray(connected_components(edges, directed=False)[1][left])
