"""A term's possible parents, and what the target's own hierarchy says of each."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from semalign_neo.alignment.attaching.precedents import CUES, Precedents, cues_of
from semalign_neo.alignment.search.index import SenseIndex
from semalign_neo.alignment.search.likeness import careful_likeness, quick_likeness
from semalign_neo.alignment.search.pairs import (
    Options,
    as_matrix,
    greatest,
    pairs_of,
    shortfall,
    strongest,
    values_at,
    votes,
)
from semalign_neo.alignment.search.terms import Terms
from semalign_neo.ontologization.mentions import VERB
from semalign_neo.runtime.arrays import Array, pack, positions, unit_rows, unpack
from semalign_neo.similarity.neighbours import nearest, paired_cosines

OWN_WORD = "a word that the term uses"
HIERARCHY = "the place of similar senses"
_NEIGHBOURS = 30
_FEW = 10  # parents from each other source
_CARRIED = ("children", "genus", "first_genus", "name_head")  # from the first ranker to the second
_HIDDEN = 99  # a part of speech that no term has


class ParentEvidence:
    """As if the target lacked the `hidden` leaves."""

    def __init__(self, index: SenseIndex, projection: Array, hidden: Array | None = None) -> None:
        self.index, self.hierarchy, self._pos = index, index.hierarchy, index.lexicon.pos.copy()
        if hidden is not None:
            self.hierarchy, self._pos[hidden] = index.hierarchy.without(hidden), _HIDDEN
        self._precedents = Precedents(index, self.hierarchy, projection)

    def options(self, terms: Terms) -> Options:
        """The term's neighbours and what is above them, the senses of its words, and its precedents' parents."""
        index, hierarchy, parents = self.index, self.hierarchy, self.hierarchy.parents
        vectors, cues = index.encode(terms.descriptions), cues_of(index, terms)
        expected = self._precedents.expected_parents(vectors, cues)
        precedents = {cue: self._precedents.counts(cue, cues[cue]) for cue in CUES}
        named = index.named_by(terms, vectors)
        shape = len(terms), len(index.lexicon)
        near_terms, near_rows, near_cosines = self._neighbours(vectors, terms, _NEIGHBOURS)
        own_votes = csr_array((votes(near_terms, near_cosines), (near_terms, near_rows)), shape=shape)
        children_votes = own_votes @ parents
        grandchildren_votes = children_votes @ parents

        proposed = [named.pairs, pairs_of(own_votes), pairs_of(children_votes)]
        proposed.append(pack(*self._neighbours(expected, terms, _FEW)[:2]))
        proposed += [
            pairs_of(strongest(matrix, _FEW)) for matrix in (grandchildren_votes, *precedents.values())
        ]
        pairs = np.unique(np.concatenate(proposed))
        pairs = pairs[self._pos[unpack(pairs)[1]] != _HIDDEN]
        asking, rows = unpack(pairs)

        features = {name: greatest(pairs, named.pairs, values) for name, values in named.columns.items()}
        genus = as_matrix(asking, rows, features["genus"] ** 2 * features["meant_sense"], shape)
        head = as_matrix(asking, rows, (features["name_head"] > 0) * features["meant_sense"], shape)
        matrices = {
            "votes": own_votes,
            "children_votes": children_votes,
            "grandchildren_votes": grandchildren_votes,
            "descendants_votes": own_votes @ hierarchy.ancestors,
            "parent_of_genus": genus @ parents,
            "above_genus": genus @ hierarchy.ancestors,
            "above_head": head @ hierarchy.ancestors,
        }
        features |= {name: np.sqrt(values_at(matrix, asking, rows)) for name, matrix in matrices.items()}
        for cue, counts in precedents.items():
            count = values_at(counts, asking, rows)
            features[f"{cue}_precedents"] = np.log1p(count)
            features[f"{cue}_precedents_share"] = np.sqrt(count / (counts.sum(axis=1)[asking] + 1))
        cosines = {
            "cosine": paired_cosines(vectors, asking, index.vectors, rows),
            "expected_cosine": paired_cosines(expected, asking, index.vectors, rows),
            "family_cosine": self._family_cosines(vectors, asking, rows),
        }
        features |= cosines | {
            f"{name}_shortfall": shortfall(asking, values) for name, values in cosines.items()
        }
        child, parent = parents[near_rows].nonzero()
        features |= {
            "nearest_child": greatest(pairs, pack(near_terms[child], parent), near_cosines[child]),
            "neighbours_path": hierarchy.shared_path(own_votes, asking, rows),
            "under_genus": hierarchy.weight_above(genus, asking, rows),
            "under_head": hierarchy.weight_above(head, asking, rows),
            "children": np.log1p(hierarchy.child_counts[rows]),
            "leaf": hierarchy.child_counts[rows] == 0,
            "descendants": np.log1p(hierarchy.descendant_counts[rows]),
            "depth": np.log(hierarchy.depths[rows]),
            "verb": terms.likely_pos[asking] == VERB,
        }
        words = np.full(len(pairs) + 1, None)
        words[positions(pairs, named.pairs)] = index.inventory.words.take(named.inventory_terms).to_pylist()
        origins = np.where(np.isin(pairs, named.pairs), OWN_WORD, HIERARCHY).astype(object)
        return Options(asking, rows, features, origins, words[:-1])

    def _neighbours(self, vectors: Array, terms: Terms, count: int) -> tuple[Array, Array, Array]:
        """Terms, senses and cosines. Where the target lacks a term's part of speech, any will do."""
        pos = np.where(np.isin(terms.likely_pos, self._pos), terms.likely_pos, -1)
        rows, cosines = nearest(vectors, self.index.vectors, count, pos, self._pos)
        found = (rows >= 0) & (self._pos[rows] != _HIDDEN)
        return found.nonzero()[0], rows[found], cosines[found]

    def _family_cosines(self, vectors: Array, asking: Array, rows: Array) -> Array:
        """With the mean of each sense and its children."""
        distinct, which = np.unique(rows, return_inverse=True)
        sums = self.hierarchy.children[distinct] @ self.index.vectors + self.index.vectors[distinct]
        return paired_cosines(vectors, asking, unit_rows(sums), which)


def read_carefully(index: SenseIndex, terms: Terms, shortlist: Options, probabilities: Array) -> Options:
    """With the second ranker's features in place of the first's, which gave the `probabilities`."""
    features = {name: shortlist.features[name] for name in _CARRIED}
    features["by_hierarchy"] = np.log(probabilities + 1e-6)
    for likeness in (quick_likeness, careful_likeness):
        features |= likeness(index, terms, shortlist.terms, shortlist.rows)
    return replace(shortlist, features=features)
