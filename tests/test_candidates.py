import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lexicons import lexicon

import semalign_neo as sa
from semalign_neo.alignment.candidates import Candidates
from semalign_neo.decisions.cardinality import CARDINALITIES, constrain, limits
from semalign_neo.decisions.selection import Pairs


def pairs(source, target):
    found = Candidates.between(source, target)
    return list(zip(found.source.tolist(), found.target.tolist(), strict=True))


@pytest.mark.parametrize(
    ("term", "lemma"),
    [
        ("Flood-Plain", "flood plain"),
        ("floodplain", "flood_plain"),
        ("crow’s nest", "crow's nest"),
        ("lock (canal)", "lock"),
        ("central processing unit (CPU)", "CPU"),
        ("GPS (Global Positioning System)", "global positioning system"),
        ("Estuaries", "estuary"),
        ("geese", "goose"),
        ("Cafés", "cafe"),
        ("Loaves", "loaf"),
        ("diagnoses", "diagnosis"),
        ("bills of lading", "bill of lading"),
        ("harbour", "harbor"),
        ("center", "centre"),
        ("fertiliser", "fertilizer"),
        ("acid, sulphuric", "sulfuric acid"),
    ],
)
def test_a_term_matches_as_people_write_it(term, lemma):
    assert pairs(lexicon((term, None, "g"), kind="table"), lexicon((lemma, "noun", "g"))) == [(0, 0)]


def test_a_qualifier_is_no_lemma_and_published_resources_are_not_respelled():
    assert pairs(lexicon(("lock (canal)", None, "g"), kind="table"), lexicon(("canal", "noun", "g"))) == []
    assert pairs(lexicon(("glasses", "noun", "g")), lexicon(("glass", "noun", "g"))) == []


def test_a_missing_part_of_speech_matches_any():
    target = lexicon(("bank", "noun", "g"), ("bank", "verb", "g"))
    assert pairs(lexicon(("bank", "verb", "g"), ("bank", None, "g")), target) == [(0, 1), (1, 0), (1, 1)]


def test_rivals_are_the_senses_of_one_lemma():
    source = lexicon(("car|auto", "noun", "g"))
    target = lexicon(("car", "noun", "g"), ("car", "noun", "h"), ("auto", "noun", "g"))
    found = Candidates.between(source, target)
    assert found.strongest_rivals(np.array([0.7, 0.2, 0.9])).tolist() == [[1, 0, -1], [-1, -1, -1]]
    assert [side.tolist() for side in found.landmarks] == [[0], [2]]


def test_a_sense_with_two_spellings_is_not_its_own_rival():
    found = Candidates.between(lexicon(("e-mail|email", "noun", "g")), lexicon(("email", "noun", "g")))
    assert found.strongest_rivals(np.array([0.7])).tolist() == [[-1], [-1]]


senses = st.lists(
    st.tuples(
        st.sampled_from(["a", "b", "c", "a|b", "c|d", "b|d"]),
        st.sampled_from(["noun", "verb", None]),
        st.just("g"),
    ),
    min_size=1,
    max_size=7,
)


@given(senses, senses)
def test_candidates_are_the_pairs_with_a_common_lemma_and_keep_their_rivals_in_a_part(left, right):
    expected = [
        (i, j)
        for (i, a), (j, b) in itertools.product(enumerate(left), enumerate(right))
        if set(a[0].split("|")) & set(b[0].split("|")) and (a[1] == b[1] or None in (a[1], b[1]))
    ]
    assert pairs(lexicon(*left), lexicon(*right)) == expected
    whole = Candidates.between(lexicon(*left), lexicon(*right))
    values = np.random.default_rng(0).random(len(whole))
    for pair in range(len(whole)):
        part = whole.only(whole.with_rivals(np.array([pair])))
        kept = whole.find(part.source, part.target)
        np.testing.assert_array_equal(
            np.append(kept, -1)[part.strongest_rivals(values[kept])[:, kept == pair][:, 0]],
            whole.strongest_rivals(values)[:, pair],
        )


@given(
    st.dictionaries(st.tuples(st.integers(0, 3), st.integers(0, 3)), st.integers(0, 20), max_size=8),
    st.sampled_from(CARDINALITIES),
)
def test_a_cardinality_keeps_the_strongest_set_that_it_allows(links, cardinality):
    ends, strength = np.array(list(links), int).reshape(-1, 2), np.array(list(links.values())) / 20

    def allowed(kept):
        return all(
            len(set(ends[kept, side])) == len(kept) for side, one in enumerate(limits(cardinality)) if one
        )

    subsets = (
        list(some)
        for size in range(len(links) + 1)
        for some in itertools.combinations(range(len(links)), size)
    )
    kept = constrain(ends[:, 0], ends[:, 1], strength, cardinality)
    assert allowed(kept)
    assert strength[kept].sum() == pytest.approx(
        max(strength[some].sum() for some in subsets if allowed(some))
    )


@given(senses, senses, st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9))))
def test_proposals_are_rivals_by_term_and_no_landmarks(left, right, proposed):
    pairs = sorted({(i, j) for i, j in proposed if i < len(left) and j < len(right)})
    terms, found = np.array(pairs, int).reshape(-1, 2).T
    origins = np.full(len(terms), "meaning", object)
    more = Candidates.proposed(
        (lexicon(*left), lexicon(*right)), Pairs(terms, found), origins, origins, terms
    )
    assert more.find(terms, found).tolist() == list(range(len(more)))
    assert not np.size(more.landmarks)
    for pair in range(len(more)):
        assert more.with_rivals(np.array([pair])).tolist() == np.flatnonzero(terms == terms[pair]).tolist()


@given(senses, senses, st.integers(1, 5))
def test_blocks_hold_each_pair_once_and_split_no_word(left, right, size):
    whole = Candidates.between(
        *(lexicon(*((lemmas[0], *rest) for lemmas, *rest in side)) for side in (left, right))
    )
    blocks = list(whole.blocks(np.ones(len(whole), bool), size))
    assert sorted(np.concatenate(blocks)) == list(range(len(whole)))
    assert all(np.array_equal(whole.with_rivals(block), block) for block in blocks)


def test_a_word_with_thousands_of_senses_is_refused_with_the_limit():
    crowded = lexicon(*[("set", "noun", "g")] * 6_000)
    with pytest.raises(sa.InputError, match="'set' has 6,000 by 6,000 senses, over the limit of 250,000"):
        Candidates.between(crowded, crowded)
