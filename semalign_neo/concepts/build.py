"""Clustering the links of several resources into Concept nodes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from semalign_neo.concepts.clustering import CIRCULAR, Clustering
from semalign_neo.concepts.evidence import Evidence
from semalign_neo.concepts.hierarchy import hierarchy
from semalign_neo.concepts.naming import inherited_ids, label, new_id
from semalign_neo.concepts.triangles import Finding, triangles
from semalign_neo.errors import InputError
from semalign_neo.runtime.memory import collecting_garbage
from semalign_neo.runtime.progress import say, warn
from semalign_neo.store.concepts import (
    Concept,
    ConceptEdge,
    Stored,
    concept_resources,
    replace_concepts,
    stored_concepts,
)
from semalign_neo.store.database import Database
from semalign_neo.store.pending import writing
from semalign_neo.store.snapshots import load_lexicon
from semalign_neo.tables.outputs import Output
from semalign_neo.tables.spreadsheets import Cell, write_table


@dataclass(frozen=True)
class Concepts:
    resources: list[str]
    concepts: int
    senses: int
    edges: int  # between concepts
    links_left_out: int  # exact and close links whose senses are in different concepts
    accepted_apart: list[Finding]  # those of them that a reviewer accepted as exact
    contradictions: list[Finding]
    implied: list[Finding]
    circular: list[Finding]  # broader and narrower links left out, each from its narrower sense


def concepts(
    db: Database, *names: str, findings: str | Path | None = None, overwrite: bool = False
) -> Concepts:
    """Cluster the current links among these resources, in place of any earlier concepts.

    `findings` names a table to write: the contradictions and implied links, with their senses' glosses.
    """
    if not all(isinstance(name, str) for name in names):
        raise InputError('Give each name by itself, as in concepts(db, "mine", "wn").')
    names = tuple(dict.fromkeys(names))
    if len(names) < 2:
        raise InputError("Name at least two resources that are aligned.")
    output = Output(findings, overwrite=overwrite) if findings else None
    with writing(db), collecting_garbage(every=10_000_000):
        lexicons = [load_lexicon(db, name) for name in names]
        # A concept's first sense leads it, so that a synset does, whatever the order of the names.
        lexicons.sort(key=lambda lexicon: (lexicon.resource.kind != "wordnet", lexicon.name))
        evidence = Evidence(db, lexicons)
        clustering = Clustering(evidence.joins, evidence.constraints)
        stored = stored_concepts(db)
        found = _named(evidence, clustering, stored)
        kept, circular = hierarchy(evidence.hierarchy, clustering.cluster, evidence.keys)
        edges = [ConceptEdge(found[start].id, found[end].id, *about) for (start, end), about in kept.items()]
        earlier = concept_resources(db)
        if not found and earlier != sorted(names):
            raise InputError(f"There are no links among {', '.join(names)}. Run `align` on them first.")
        listed = triangles(evidence.joins, evidence.linked, evidence.constraints, clustering, evidence.keys)
        replace_concepts(
            db, stored, list(found.values()), edges, names=sorted(names), made_from=evidence.made_from
        )
    if earlier and earlier != sorted(names):
        ended = len(stored.keys() - {concept.id for concept in found.values()})
        say(f"These replace the concepts across {', '.join(earlier)}, of which {ended:,} have ended.")
    for place in np.setdiff1d(range(len(lexicons)), evidence.resource) if found else ():
        warn(f"{lexicons[place].name} has no links to the others, and so is in no concept. Align it first.")
    if output:
        with output.writing() as path:
            write_table(path, _HEADER, _rows(evidence, listed + circular), widths=_WIDTHS, wrapped=_WIDTHS)
    cluster = np.array(clustering.cluster)
    return Concepts(
        list(names),
        len(found),
        len(evidence),
        len(edges),
        int((cluster[evidence.joins.one] != cluster[evidence.joins.other]).sum()),
        [each for each in listed if not each.via],
        [each for each in listed if each.via and each.cause],
        [each for each in listed if not each.cause],
        circular,
    )


_SIDES = ("source", "via", "target")
_HEADER = ["finding", "cause", "confidence"]
_HEADER += [f"{side}_{field}" for side in _SIDES for field in ("key", "lemmas", "gloss")]
_WIDTHS = {f"{side}_gloss": 50 for side in _SIDES}


def _rows(evidence: Evidence, findings: list[Finding]) -> Iterator[list[Cell]]:
    places = {key: at for at, key in enumerate(evidence.keys)}
    for finding in findings:
        kind = "contradiction" if finding.via or finding.cause == CIRCULAR else "accepted apart"
        cells: list[Cell] = [kind if finding.cause else "implied link", finding.cause, finding.confidence]
        for key in (finding.source, finding.via, finding.target):
            cells += (
                [key, "; ".join(evidence.lemmas[places[key]]), evidence.glosses[places[key]]]
                if key
                else [None] * 3
            )
        yield cells


def _named(evidence: Evidence, clustering: Clustering, stored: dict[str, Stored]) -> dict[int, Concept]:
    """By cluster."""
    clusters = defaultdict(list)
    for sense, cluster in enumerate(clustering.cluster):
        clusters[cluster].append(sense)
    nodes = evidence.nodes.tolist()
    before = {node: concept for concept, old in stored.items() for node in old.senses}
    earlier = {sense: before[node] for sense, node in enumerate(nodes) if node in before}
    constraints = evidence.constraints
    synsets = {sense for sense, at in enumerate(constraints.resource) if at in constraints.wordnets}
    ids = inherited_ids(list(clusters.values()), earlier, synsets) if earlier else {}
    taken = set(ids.values())
    return {
        cluster: Concept(
            ids.get(place) or new_id(evidence.keys[members[0]], evidence.glosses[members[0]] or "", taken),
            label([evidence.lemmas[sense] for sense in members]),
            [nodes[sense] for sense in members],
        )
        for place, (cluster, members) in enumerate(clusters.items())
    }
