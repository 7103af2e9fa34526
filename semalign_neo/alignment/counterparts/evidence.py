"""A term's possible counterparts, and the quick evidence for each."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from semalign_neo.alignment.candidates import SHARED_LEMMA
from semalign_neo.alignment.counterparts import generators
from semalign_neo.alignment.counterparts.generators import Proposed, is_abbreviation, match_words, propose
from semalign_neo.alignment.search.index import SenseIndex
from semalign_neo.alignment.search.likeness import quick_likeness
from semalign_neo.alignment.search.pairs import Options, as_matrix, greatest, votes
from semalign_neo.alignment.search.terms import Terms
from semalign_neo.lexicon import Lexicon
from semalign_neo.ontologization.mentions import VERB
from semalign_neo.runtime.arrays import Array, pack, places_within, unpack

_NAMINGS = ("genus", "early", "name_head", "name_modifier", "compound_end", "whole_phrase", "meant_sense")


def possible_counterparts(index: SenseIndex, terms: Terms, thirds: Sequence[Lexicon] = ()) -> Options:
    vectors = index.encode(terms.descriptions)
    named = index.named_by(terms, vectors)
    shared = match_words(terms.lemmas, terms.pos, index.lexicon, guessing=True)
    proposals = [
        Proposed(SHARED_LEMMA, shared.pairs, shared.words),
        *propose(index, terms, vectors, named, thirds),
    ]
    all_pairs = np.concatenate([proposed.pairs for proposed in proposals])
    all_origins = np.repeat([proposed.origin for proposed in proposals], [len(x.pairs) for x in proposals])
    pairs, first = np.unique(all_pairs, return_index=True)
    asking, rows = unpack(pairs)

    def proposed_by(*origins: str) -> Array:
        return np.isin(pairs, all_pairs[np.isin(all_origins, origins)])

    def best_of_term(values: Array) -> Array:
        return greatest(np.arange(len(terms)), asking, values)[asking]

    features = quick_likeness(index, terms, asking, rows)
    features |= {name: greatest(pairs, named.pairs, named.columns[name]) for name in _NAMINGS}
    entries = index.lexicon.entries.take(shared.entries)
    short = np.array([is_abbreviation(word) for word in shared.words], bool)
    headwords = np.array([lemmas[0] for lemmas in terms.lemmas], object)[unpack(shared.pairs)[0]]
    capital = np.asarray(pc.utf8_is_upper(pc.utf8_slice_codeunits(entries["form"], 0, 1)), bool)
    same_word = proposed_by(SHARED_LEMMA, generators.SYNONYM, generators.INVERTED, generators.THIRD)
    senses_of_word = np.bincount(asking, proposed_by(SHARED_LEMMA))[asking]
    hierarchy = index.hierarchy
    children, parents = hierarchy.parents[rows].nonzero()
    parent_pairs = pack(asking[children], parents)
    distinct_parents, which = np.unique(parent_pairs, return_inverse=True)
    parent_is_genus = greatest(distinct_parents, named.pairs, named.columns["genus"])[which]
    parent_is_head = greatest(distinct_parents, named.pairs, named.columns["name_head"])[which]
    crowd = places_within(asking, features["cosine"]) < 10
    shape = len(terms), len(index.lexicon)
    neighbours = as_matrix(asking, rows, votes(asking, features["gloss_cosine"]), shape)
    genus = as_matrix(
        *unpack(named.pairs), named.columns["first_genus"] * named.columns["meant_sense"], shape
    )
    features |= {
        "neighbours_path": hierarchy.shared_path(neighbours, asking, rows),
        "genus_path": hierarchy.shared_path(genus, asking, rows),
        "under_genus": hierarchy.weight_above(genus, asking, rows),
        "same_word": same_word,
        "same_headword": greatest(pairs, shared.pairs, shared.words == headwords),
        "same_long_word": greatest(
            pairs, shared.pairs, np.log([len(word) / 3 for word in shared.words]) * ~short
        ),
        "same_abbreviation": greatest(pairs, shared.pairs, short),
        "same_name": greatest(pairs, shared.pairs, capital),
        "same_loosely": same_word & (greatest(pairs, shared.pairs, ~shared.loose) == 0),
        "senses_of_word": np.log1p(senses_of_word) * same_word,
        "initials": proposed_by(generators.ABBREVIATION),
        "derived": proposed_by(generators.DERIVED),
        "word_is_known": senses_of_word > 0,
        "best_under_same_word": best_of_term(features["gloss_to_whole"] * same_word),
        "crowd": (np.bincount(asking, features["cosine"] * crowd) / np.bincount(asking, crowd).clip(1))[
            asking
        ],
        "phrase": np.array([" " in lemmas[0] for lemmas in terms.lemmas], bool)[asking],
        "other_pos": (terms.likely_pos[asking] != index.lexicon.pos[rows]) & (index.lexicon.pos[rows] >= 0),
        "verb": terms.likely_pos[asking] == VERB,
        "children": np.log1p(hierarchy.child_counts[rows]),
        "their_lemmas": np.log1p([len(lemmas) for lemmas in index.lexicon.column("lemmas", rows)]),
        "parent_is_genus": greatest(pairs, pairs[children], parent_is_genus),
        "parent_is_head": greatest(pairs, pairs[children], parent_is_head > 0),
    }
    via = np.concatenate([proposed.via for proposed in proposals])[first]
    return Options(asking, rows, features, all_origins[first], via)
