"""Time `concepts` against the driver alone, on made-up resources at two sizes. DB is emptied of them afterwards."""

import argparse
import random
import time
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import msgspec

import semalign_neo as sa
from semalign_neo.records import Link, Resource, Sense
from semalign_neo.store.pending import change, writing
from semalign_neo.store.snapshots import load_lexicon
from semalign_neo.store.staging import Stage

NAMES = {"made-wn": "wordnet", "made-a": "wiktionary", "made-b": "wiktionary"}
SENSES_OF_A_WORD = 4
BATCH = 10_000
READ = """MATCH (a:Sense)-[l:ALIGNED_TO]->(b) WHERE a.resource IN $names AND b.resource IN $names
RETURN collect(id(a)), collect(id(b)), collect(l.relation), collect(l.confidence), collect(l.reviewed)"""
RESULT = """RETURN COLLECT { MATCH (c:Concept) RETURN [c.id, c.label, [(c)<-[:IN_CONCEPT]-(s) | id(s)]] },
COLLECT { MATCH (a:Concept)-[:NARROWER_THAN]->(b) RETURN [a.id, b.id] }"""
WRITE = """UNWIND $rows AS row CREATE (c:Plain {id: row[0], label: row[1]}) WITH c, row[2] AS senses
CALL (c, senses) { UNWIND senses AS sense MATCH (s) WHERE id(s) = sense CREATE (s)-[:IN_PLAIN]->(c) }
RETURN collect(id(c))"""
WRITE_EDGES = """UNWIND $rows AS row MATCH (a) WHERE id(a) = row[0] MATCH (b) WHERE id(b) = row[1]
CREATE (a)-[:PLAIN_EDGE]->(b)"""
CLEAR = "MATCH (c:Plain|Concept|_SemAlignConcepts) CALL (c) { DETACH DELETE c } IN TRANSACTIONS OF 5000 ROWS"


def made_up_links(size: int, chance: random.Random) -> Iterator[Link]:
    """Most senses are linked, one in seven to another sense of its word."""
    for sense in range(size):
        if chance.random() < 0.8:
            word = sense - sense % SENSES_OF_A_WORD
            other = sense if chance.random() < 0.8 else word + chance.randrange(SENSES_OF_A_WORD)
            relation = "exact" if chance.random() < 0.9 else "narrower"
            yield Link(str(sense), str(other), 0.5, relation, chance.uniform(0.4, 1))


def fill(db: sa.Database, size: int) -> int:
    chance, total = random.Random(size), 0
    for name, kind in NAMES.items():
        with change(db, name, "senses") as generation:
            stage = Stage(db, name, generation, name)
            with stage.adding(
                Sense(str(at), f"gloss {at}", [f"word{at // SENSES_OF_A_WORD}"]) for at in range(size)
            ):
                properties = stage.properties(Resource(name, kind, senses=size), {})
            stage.commit(properties)
        load_lexicon(db, name)
    for source, target in combinations(NAMES, 2):
        rows = [msgspec.structs.astuple(link) for link in made_up_links(size, chance)]
        with writing(db):
            for first in range(0, len(rows), BATCH):
                batch = rows[first : first + BATCH]
                db.write("links/create", links=batch, run="", method="made up", source=source, target=target)
        total += len(rows)
    return total


def driver_alone(db: sa.Database, names: list[str], concepts: list[Any], edges: list[Any]) -> float:
    """Read the links, and write what `concepts` wrote."""
    with db.session(write=True) as session:
        began, nodes = time.perf_counter(), []
        session.run(READ, names=names).values()
        for first in range(0, len(concepts), BATCH):
            nodes += session.run(WRITE, rows=concepts[first : first + BATCH]).value()[0]
        node = dict(zip((concept[0] for concept in concepts), nodes, strict=True))
        for first in range(0, len(edges), BATCH):
            session.run(
                WRITE_EDGES, rows=[(node[a], node[b]) for a, b in edges[first : first + BATCH]]
            ).consume()
        return time.perf_counter() - began


def measure(folder: str, names: list[str]) -> tuple[float, float]:
    """Each on a server that has just started, unless the caller keeps it running."""
    with sa.connect(folder) as db:
        sa.query(db, CLEAR, write=True)
        for name in names:
            load_lexicon(db, name)
    with sa.connect(folder) as db:
        began = time.perf_counter()
        sa.concepts(db, *names)
        ours = time.perf_counter() - began
        result = sa.query(db, RESULT)[0]
    with sa.connect(folder) as db:
        plain = driver_alone(db, names, *result.values())
        sa.query(db, CLEAR, write=True)
    return ours, plain


def report(title: str, ours: float, plain: float) -> None:
    print(
        f"{title}: concepts {ours:.1f} s, the driver alone {plain:.1f} s: {ours / plain:.2f} times",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db", required=True, help="its concepts are deleted")
    parser.add_argument(
        "--size", type=int, default=12_000, help="senses of each resource, and ten times that"
    )
    parser.add_argument("names", nargs="*", help="measure these aligned resources instead")
    options = parser.parse_args()
    if options.names:
        report("A server that has just started", *measure(options.db, options.names))
        with sa.connect(options.db):
            measure(options.db, options.names)
            report("A warm server", *measure(options.db, options.names))
        return
    with sa.connect(options.db) as db:
        seconds = []
        for size in (options.size // 4, options.size, 10 * options.size):  # the first warms the server up
            links = fill(db, size)
            ours, plain = measure(options.db, list(NAMES))
            seconds.append(ours)
            report(f"{links:,} links", ours, plain)
            for name in NAMES:
                sa.remove(db, name)
        print(f"Ten times the links take {seconds[2] / seconds[1]:.1f} times as long.")


if __name__ == "__main__":
    main()
