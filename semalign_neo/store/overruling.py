"""Making the links obey the decisions.

A method's link that a decision rules out or replaces becomes an _OVERRULED edge, and turns back when the decision
is withdrawn. An accepted pair has a reviewed link of its own.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from semalign_neo.decisions.history import History
from semalign_neo.decisions.selection import Pairs, Rulings, select
from semalign_neo.records import ACCEPT, INVERSE, Decision, Link, strength
from semalign_neo.runtime.arrays import Array
from semalign_neo.store.database import Database, Transaction
from semalign_neo.store.descriptions import with_candidates_checked
from semalign_neo.store.statements import Run, read_history, sense_keys, write_history

UNLIMITED = "many-to-many"
BY_HAND = "review"  # the `method` of an accepted link that no method proposed


class Edge(NamedTuple):
    id: str
    start: str
    end: str
    overruled: bool
    properties: dict[str, Any]
    link: Link  # as it reads from the source that was asked about


def read_edges(run: Run, source: str, target: str, keys: Iterable[str]) -> list[Edge]:
    edges = []
    for edge in run("decisions/edges", source=source, target=target, keys=list(keys))[0]["edges"]:
        _, start, end, _, said = edge
        (resource, _, one), other, relation = start.partition(":"), end.partition(":")[2], said["relation"]
        if resource != source:
            one, other, relation = other, one, INVERSE[relation]
        flags = said["reviewed"], bool(said.get("attached"))
        edges.append(
            Edge._make([*edge, Link(one, other, said.get("score"), relation, said.get("confidence"), *flags)])
        )
    return edges


def proposals(db: Database, source: str, target: str) -> list[tuple[str, str]]:
    """The pairs that the method linked, overruled or not."""
    (found,) = db.read("decisions/proposals", source=source, target=target)
    return [(start, end) for start, end in found["pairs"]]


def enforce(transaction: Transaction, source: str, target: str, keys: set[str] | None = None) -> None:
    """Bring the links of these senses into line with the decisions; without `keys`, all those of a new run."""
    if keys is None:
        keys = sense_keys(_after_new_links(transaction, source, target).decisions, source, target)
    if not keys:
        return
    runs = [row["run"] for row in transaction.run("links/runs", source=source, target=target)]
    edges, keys = edges_in_play(transaction.run, source, target, keys, is_limited(runs))
    proposed = [edge for edge in edges if not edge.link.reviewed]
    ends = {key for edge in proposed for key in (edge.start, edge.end)}
    decisions = list(read_history(transaction.run, source, target, keys | ends).standing.by_pair.values())
    accepted = [
        decision
        for decision in decisions
        if decision.verdict == ACCEPT and not keys.isdisjoint(sense_keys([decision], source, target))
    ]
    stands = _standing_edges(proposed, decisions, source, runs)
    old = [edge for edge, edge_stands in zip(proposed, stands, strict=True) if edge_stands == edge.overruled]
    new = [(edge.start, edge.end, not edge.overruled, edge.properties) for edge in old]

    reviewed: dict[object, Edge] = {edge.link.pair: edge for edge in edges if edge.link.reviewed}
    scores: dict[object, Any] = {edge.link.pair: edge.properties for edge in (*proposed, *reviewed.values())}
    for decision in accepted:
        start, end = f"{source}:{decision.source_id}", f"{target}:{decision.target_id}"
        relation = str(decision.relation)
        if runs and runs[0]["source"] != source:
            start, end, relation = end, start, INVERSE[relation]
        if (edge := reviewed.get(decision.pair)) and (edge.start, edge.properties["relation"]) == (
            start,
            relation,
        ):
            del reviewed[decision.pair]
        else:
            own = scores.get(decision.pair) or {"method": BY_HAND, "run": runs[0]["id"] if runs else None}
            new.append((start, end, False, own | {"relation": relation, "reviewed": True, "judge": None}))
    old += reviewed.values()
    if old:
        transaction.run("decisions/delete_edges", ids=[edge.id for edge in old])
    if new:
        transaction.run("decisions/create_edges", edges=new)


def _after_new_links(transaction: Transaction, source: str, target: str) -> History:
    """A method's new link is a new candidate for a "no match"."""
    before = read_history(transaction.run, source, target)
    live = list(before.live.values())
    if (checked := with_candidates_checked(transaction.run, source, target, live)) == live:
        return before
    after = History([*before.statements.values(), *checked])
    write_history(transaction, source, target, before, after)
    return after


def edges_in_play(
    run: Run, source: str, target: str, keys: set[str], limited: bool
) -> tuple[list[Edge], set[str]]:
    """The links of these senses and, under a cardinality, of every rival in turn; and the senses that were read."""
    edges: dict[str, Edge] = {}
    known: set[str] = set()
    while keys:
        known |= keys
        found = read_edges(run, source, target, keys)
        edges |= {edge.id: edge for edge in found}
        # A parent stands only while its child has no other link, so all the child's links are needed.
        keys = {edge.start for edge in found}
        if limited:
            keys |= {key for edge in found if not edge.link.attached for key in (edge.start, edge.end)}
        keys -= known
    return sorted(edges.values(), key=lambda edge: (edge.start, edge.end)), known


def _standing_edges(
    edges: list[Edge], decisions: list[Decision], source: str, runs: list[dict[str, Any]]
) -> Array:
    """Which of the method's links stand. Each run has its own cardinality, and yields to the runs before it."""
    numbering: dict[str, int] = {"": -1}

    def numbers(ids: list[str]) -> Array:
        return np.array([numbering.setdefault(id_, len(numbering)) for id_ in ids], np.int64)

    pairs = Pairs.of([edge.link.pair for edge in edges], numbers, numbers)
    rulings = Rulings.of(decisions, numbers, numbers)
    # A tie changes nothing.
    strengths = np.array([(strength(edge.link) or 0) + 1e-6 * (not edge.overruled) for edge in edges])
    by_run: dict[object, list[int]] = defaultdict(list, {run["id"]: [] for run in reversed(runs)})
    for place, edge in enumerate(edges):
        if not edge.link.attached:
            by_run[edge.properties.get("run")].append(place)
    cardinalities = {run["id"]: cardinality_from(source, run, _method_cardinality(run)) for run in runs}
    stands = np.zeros(len(edges), bool)
    for run_id, some in by_run.items():
        places, cardinality = np.array(some, np.int64), cardinalities.get(run_id, UNLIMITED)
        selection = select(
            pairs.take(places), strengths[places], cardinality, rulings, fixed=pairs.take(stands)
        )
        stands[places[selection.standing]] = True
    forward = np.array([edge.start.startswith(f"{source}:") for edge in edges], bool)
    linked = Pairs(*map(np.concatenate, zip(pairs.take(stands), rulings.accepted, strict=True)))
    has_a_link = np.where(
        forward, pairs.touching(linked, by_target=False), pairs.touching(linked, by_source=False)
    )
    attached = np.array([edge.link.attached for edge in edges], bool)
    return np.asarray(stands | attached & ~has_a_link & ~rulings.forbid(pairs))


def is_limited(runs: list[dict[str, Any]]) -> bool:
    """Whether one of their links can stand in the way of another."""
    return any(_method_cardinality(run) != UNLIMITED for run in runs)


def _method_cardinality(run: dict[str, Any]) -> str:
    """The user's, or a stricter one that the method keeps to."""
    return str(run.get("method_cardinality", run["cardinality"]))


def cardinality_from(source: str, run: dict[str, Any], cardinality: str) -> str:
    """A cardinality of this run, turned to read from `source`."""
    return cardinality if run["source"] == source else "-".join(reversed(cardinality.split("-")))
