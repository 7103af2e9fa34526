"""The rules of concepts, on numbers."""

from collections import namedtuple
from graphlib import TopologicalSorter
from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from semalign_neo.concepts.clustering import Clustering, Constraints, Joins
from semalign_neo.concepts.hierarchy import hierarchy
from semalign_neo.concepts.naming import inherited_ids, label, new_id
from semalign_neo.concepts.triangles import Finding, triangles
from semalign_neo.runtime.arrays import pack

RESOURCE = [0, 0, 0, 1, 1, 1, 2, 2, 2]  # the first is a wordnet
WORDNETS = frozenset({0})
PAIRS = [(a, b) for a, b in combinations(range(9), 2) if RESOURCE[a] != RESOURCE[b]]
Join = namedtuple("Join", Joins._fields, defaults=[False])


def columns(joins):
    return Joins(
        *(np.array([join[at] for join in joins], kind) for at, kind in enumerate((int, int, float, bool)))
    )


def shown(joins, constraints):
    joins = columns(joins)
    return triangles(
        joins, pack(joins.one, joins.other), constraints, Clustering(joins, constraints), range(9)
    )


def groups(joins, **given):
    cluster = Clustering(columns(joins), Constraints(RESOURCE, WORDNETS, **given)).cluster
    found = [[sense for sense in range(9) if cluster[sense] == name] for name in set(cluster)]
    return sorted(group for group in found if len(group) > 1)


def test_a_chain_between_two_synsets_breaks_at_its_weakest_link():
    assert groups([Join(0, 3, 0.9), Join(3, 6, 0.6), Join(1, 6, 0.8)]) == [[0, 3], [1, 6]]
    assert groups([Join(0, 3, 0.9), Join(3, 6, 0.1, True), Join(1, 6, 0.8)]) == [[0, 3, 6]]


def test_a_sense_with_no_match_stays_away_from_that_resource():
    assert groups([Join(0, 3, 0.9), Join(3, 6, 0.6)], unmatched={6: {0}}) == [[0, 3]]


def test_far_pairs_outweigh_a_link_unless_it_was_accepted():
    joins, apart = [Join(0, 3, 0.9), Join(0, 4, 0.9)], {(0, 6): "far apart", (4, 6): "far apart"}
    assert groups([*joins, Join(3, 6, 0.6)], apart=apart) == [[0, 3, 4]]
    assert [0, 3, 4, 6] in groups(
        [*(each._replace(is_accepted=True) for each in joins), Join(3, 6, 0.6, True)], apart=apart
    )


def test_a_chain_brings_senses_to_a_synset_only_if_their_own_scores_allow_it():
    joins, against = [Join(0, 3, 0.9), Join(3, 6, 0.6)], {(0, 3): 1.5, (0, 6): -0.3}
    assert groups(joins, support=against) == [[0, 3]]
    assert groups(joins, support=against | {(0, 6): 0.1}) == [[0, 3, 6]]
    assert groups([Join(0, 3, 0.9), Join(3, 6, 0.6, True)], support=against) == [[0, 3, 6]]
    assert groups([Join(0, 3, 0.5), Join(3, 6, 0.9)], support={(0, 3): 0.5, (0, 6): -0.7}) == [[3, 6]]


@given(
    st.dictionaries(st.sampled_from(PAIRS), st.tuples(st.floats(0, 1), st.booleans())),
    st.dictionaries(st.sampled_from(PAIRS), st.sampled_from(["rejected", "far apart", "not the same"])),
    st.dictionaries(st.sampled_from([pair for pair in PAIRS if pair[0] < 3]), st.floats(-1, 1)),
    st.randoms(),
)
def test_the_constraints_hold_whatever_the_links_and_their_order(links, apart, support, chance):
    joins = [Join(*pair, *about) for pair, about in links.items() if pair not in apart]
    constraints = Constraints(RESOURCE, WORDNETS, apart, support=support)
    cluster = Clustering(columns(joins), constraints).cluster
    assert len({cluster[0], cluster[1], cluster[2]}) == 3
    assert all(cluster[a] != cluster[b] for (a, b), cause in apart.items() if cause == "rejected")
    listed = {(each.source, each.target) for each in shown(joins, constraints) if each.via is None}
    parted = [join for join in joins if join.is_accepted and cluster[join.one] != cluster[join.other]]
    assert listed == {join[:2] for join in parted}
    for join in parted:
        together = [sense for sense in range(9) if cluster[sense] in (cluster[join.one], cluster[join.other])]
        causes = {constraints.between(*pair) for pair in combinations(together, 2)}
        assert causes & {"two synsets", "rejected"}
    chance.shuffle(joins)
    assert Clustering(columns(joins), constraints).cluster == cluster


@given(
    st.dictionaries(st.sampled_from(PAIRS), st.floats(0, 1), max_size=8),
    st.dictionaries(st.sampled_from(PAIRS), st.sampled_from(["rejected", "far apart"]), max_size=3),
    st.dictionaries(st.integers(0, 8), st.sets(st.integers(0, 2), min_size=1), max_size=1),
)
def test_every_triangle_is_listed_once_by_its_strongest_path(links, apart, unmatched):
    joins, constraints = (
        [Join(*pair, links[pair]) for pair in links],
        Constraints(RESOURCE, WORDNETS, apart, unmatched),
    )
    cluster, expected = Clustering(columns(joins), constraints).cluster, []
    strength = links | {pair[::-1]: links[pair] for pair in links}
    for a, b in PAIRS:
        paths = [
            min(strength[a, via], strength[via, b])
            for via in range(9)
            if {(a, via), (via, b)} <= strength.keys()
        ]
        if paths and (constraints.between(a, b) or (cluster[a] == cluster[b] and (a, b) not in links)):
            expected.append((a, b, max(paths)))
    assert (
        sorted((each.source, each.target, each.confidence) for each in shown(joins, constraints)) == expected
    )


def test_a_triangle_is_a_contradiction_or_implies_a_link():
    joins = [Join(0, 3, 0.9), Join(0, 6, 0.7), Join(1, 4, 0.8), Join(1, 7, 0.6)]
    constraints = Constraints(RESOURCE, WORDNETS, {(4, 7): "rejected"})
    found = shown(joins, constraints)
    assert found == [Finding(3, 0, 6, 0.7, None), Finding(4, 1, 7, 0.6, "rejected")]


def test_an_id_follows_its_synset_or_else_most_of_its_senses():
    earlier = {0: "x", 3: "x", 6: "x", 4: "y", 5: "y", 7: "y"}
    assert inherited_ids([[0], [1, 3, 6], [4], [2, 5, 7]], earlier, {0, 1, 2}) == {0: "x", 3: "y"}
    taken = set()
    assert new_id("a:1", "gloss", taken) == new_id("a:1", "gloss", set()) != new_id("a:1", "gloss", taken)
    assert label([["car", "auto"], ["auto"]]) == "auto"
    assert label([["blend", "Blend"], ["fold"], ["Fold"]]) == "fold"


@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 8)), unique=True, max_size=20), st.randoms())
def test_no_concept_is_broader_than_itself_and_every_link_left_out_is_listed(pairs, random):
    cluster = [0, 1, 2, 0, 1, 3, 4, 5, 5]
    links = [(start, end, 1.0, True) for start, end in pairs]
    edges, circular = hierarchy(links, cluster, range(9))
    order = TopologicalSorter()
    for edge in edges:
        order.add(*edge)
    order.prepare()
    left_out = {(start, end) for start, end in pairs if (cluster[start], cluster[end]) not in edges}
    assert {(each.source, each.target) for each in circular} == left_out
    random.shuffle(links)
    assert hierarchy(links, cluster, range(9)) == (edges, circular)


def test_the_weakest_link_of_a_circle_is_left_out():
    links = [(0, 1, 0.9, False), (1, 2, 0.2, False), (2, 0, 1.0, True)]
    edges, circular = hierarchy(links, range(3), range(3))
    assert (edges.keys(), circular) == ({(0, 1), (2, 0)}, [Finding(1, None, 2, 0.2, "circular")])
