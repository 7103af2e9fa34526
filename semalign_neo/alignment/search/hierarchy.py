"""A resource's hypernyms, as sparse matrices. Cycles and several parents are allowed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, eye_array

from semalign_neo.alignment.search.pairs import values_at
from semalign_neo.errors import InputError
from semalign_neo.lexicon import Lexicon
from semalign_neo.ontologization.inventory import Inventory
from semalign_neo.records import HYPERNYMS, HYPONYMS
from semalign_neo.runtime.arrays import Array, best_of_each
from semalign_neo.similarity.neighbours import paired_cosines
from semalign_neo.text.words import key

_DEEPEST = 20


@dataclass(frozen=True)
class Hierarchy:
    parents: csr_array  # senses by their parents

    @classmethod
    def of(cls, lexicon: Lexicon, inventory: Inventory, vectors: Array) -> Self:
        """A hypernym that is given as a word means the word's nearest sense."""
        upward, downward = _edges(lexicon, HYPERNYMS), _edges(lexicon, HYPONYMS)
        edges = [upward, downward[::-1], _satellites(lexicon)]
        edges.append(_word_edges(lexicon, "hypernym", inventory, vectors))
        edges.append(_word_edges(lexicon, "hyponym", inventory, vectors)[::-1])
        children, parents = np.hstack(edges)
        return cls._between(children[children != parents], parents[children != parents], len(lexicon))

    @classmethod
    def _between(cls, children: Array, parents: Array, size: int) -> Self:
        matrix = csr_array((np.ones(len(children), np.float32), (children, parents)), shape=(size, size))
        matrix.data[:] = 1
        return cls(matrix)

    def without(self, leaves: Array) -> Self:
        children, parents = self.parents.nonzero()
        kept = ~np.isin(children, leaves)
        return self._between(children[kept], parents[kept], self.parents.shape[0])

    @cached_property
    def children(self) -> csr_array:
        return self.parents.T.tocsr()

    @cached_property
    def child_counts(self) -> Array:
        return np.bincount(self.parents.indices, minlength=self.parents.shape[0])

    @cached_property
    def leaves(self) -> Array:
        return np.flatnonzero((self.child_counts == 0) & (np.diff(self.parents.indptr) > 0))

    @cached_property
    def ancestors(self) -> csr_array:
        """Senses by themselves and all that is above them."""
        found = level = eye_array(self.parents.shape[0], dtype=bool, format="csr")
        step = self.parents.astype(bool)
        for _ in range(_DEEPEST):
            level = (level @ step) > found
            if not level.nnz:
                break
            found = found + level
        return found.astype(np.float32)

    @cached_property
    def depths(self) -> Array:
        """How many senses each is a kind of, itself included."""
        return np.diff(self.ancestors.indptr)

    @cached_property
    def descendant_counts(self) -> Array:
        return np.bincount(self.ancestors.indices, minlength=self.parents.shape[0]) - 1

    def weight_above(self, weights: csr_array, terms: Array, rows: Array) -> Array:
        """For each pair, the sum of the term's `weights` (terms by senses) on the sense's proper ancestors."""
        pair, above = self.ancestors[rows].nonzero()
        return np.bincount(pair, values_at(weights, terms[pair], above) * (above != rows[pair]), len(rows))

    def shared_path(self, weights: csr_array, terms: Array, rows: Array) -> Array:
        """For each pair, how much of the path down to the sense is shared by the senses that the term weighs."""
        return np.asarray(self.weight_above(weights @ self.ancestors, terms, rows) / self.depths[rows])


def require_hypernyms(lexicon: Lexicon) -> None:
    words = pc.list_flatten(lexicon.senses["word_relations"])
    by_word = pc.any(pc.match_substring_regex(words, "^hyp(er|o)nym\t")).as_py()
    if not (by_word or _edges(lexicon, HYPERNYMS + HYPONYMS).size):
        raise InputError(
            f"{lexicon.name} has no hypernyms, so nothing can be placed under its senses. "
            "Attach to a resource with a hierarchy, such as a wordnet or a thesaurus, or align without attaching."
        )


def _edges(lexicon: Lexicon, types: tuple[str, ...]) -> Array:
    edges = lexicon.relations.filter(pc.is_in(lexicon.relations["type"], pa.array(types)))
    return np.array([edges["start"].to_numpy(), edges["end"].to_numpy()], np.int64)


def _satellites(lexicon: Lexicon) -> Array:
    """A wordnet's adjectives have no hypernyms, but most stand under the head of a cluster."""
    edges = _edges(lexicon, ("similar",))
    counts = np.bincount(edges[0], minlength=len(lexicon))
    return edges[:, (counts[edges[0]] == 1) & (counts[edges[1]] > 1)]


def _word_edges(lexicon: Lexicon, relation: str, inventory: Inventory, vectors: Array) -> Array:
    starts, words = _related_words(lexicon, relation)
    named = [
        (start, term)
        for start, word in zip(starts.tolist(), words, strict=True)
        for term in inventory.terms(key(word))
        if inventory.pos[term] == lexicon.pos[start] or min(inventory.pos[term], lexicon.pos[start]) < 0
    ]
    starts, terms = np.array(named, np.int64).reshape(-1, 2).T
    entries, which = inventory.entries(terms)
    starts, ends = starts[which], inventory.row[entries].astype(np.int64)
    best = best_of_each(which, paired_cosines(vectors, starts, vectors, ends) - (starts == ends))
    return np.array([starts[best], ends[best]])


def _related_words(lexicon: Lexicon, relation: str) -> tuple[Array, list[str]]:
    """The rows that name a word in this relation, each with the word."""
    column = lexicon.senses["word_relations"]
    texts, rows = pc.list_flatten(column), pc.list_parent_indices(column)
    wanted = pc.starts_with(texts, f"{relation}\t")
    words = [text.partition("\t")[2] for text in texts.filter(wanted).to_pylist()]
    return np.asarray(rows.filter(wanted), np.int64), words
