"""What lets a large resource fit: work in chunks, small indexes, and the memory limit."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lexicons import FIXTURES, import_fixtures, import_rows

import semalign_neo as sa
from semalign_neo.engines.graph import Graph
from semalign_neo.ontologization import vector_file
from semalign_neo.runtime import memory
from semalign_neo.runtime.files import spool
from semalign_neo.runtime.numbering import Numbering
from semalign_neo.store.resources import properties
from semalign_neo.store.snapshots import load_lexicon, snapshot_folder

EDGES = """MATCH (a:Sense)-[r]->(b) WHERE NOT r:ALIGNED_TO
           RETURN a.key AS a, type(r) AS type, coalesce(b.key, b.name) AS b, b.pos AS pos, b.form AS form,
                  r.word AS word, r.via AS via, r.score AS score, r.rank AS rank, r.type AS kind"""
CHUNKED = (
    "lexicon",
    "store.snapshots",
    "store.staged_copy",
    "ontologization.vocabulary",
    "ontologization.inventory",
    "ontologization.similarities",
)


@given(st.lists(st.lists(st.text("ab", max_size=3) | st.tuples(st.text("ab", max_size=2), st.none()))))
def test_numbering_acts_like_a_dict(batches):
    numbering, expected = Numbering(), {}
    for names in batches:
        assert numbering.find(names).tolist() == [expected.get(name, -1) for name in names]
        assert numbering.add(names).tolist() == [expected.setdefault(name, len(expected)) for name in names]
    assert {name: numbering.get(name) for name in expected} == expected
    assert numbering.get("c") is None


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 59)), max_size=300))
def test_a_graph_has_each_neighbour_once_and_in_order(edges):
    graph = Graph.from_edges(60, [a for a, _ in edges], [b for _, b in edges])
    for node in range(60):
        expected = {other for edge in edges if node in edge for other in edge} - {node}
        assert graph.indices[graph.indptr[node] : graph.indptr[node + 1]].tolist() == sorted(expected)


def test_vectors_from_a_file_keep_their_cosines(tmp_path, monkeypatch):
    monkeypatch.setattr(vector_file, "_WINDOW", 7)
    random = np.random.default_rng(0)
    vectors = random.normal(size=(50, 384))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    one, other = random.integers(0, 50, (2, 20))
    with spool(tmp_path) as file:
        held = vector_file.VectorFile(file)
        for some in np.split(vectors, [3, 31]):
            held.add(some)
        assert held.cosines(one, other) == pytest.approx(
            (vectors[one] * vectors[other]).sum(axis=1), abs=0.006
        )
    assert not list(tmp_path.iterdir())


def test_the_size_of_chunks_changes_nothing(empty_database, monkeypatch):
    def everything():
        with empty_database() as db:
            import_fixtures(db)
            sa.import_resource(db, "wikipedia", FIXTURES / "wikis" / "wikipedia.xml")
            counts = [sa.ontologize(db, name) for name in ("wn", "wt", "wp")]
            sa.align(db, "wn", "wt", engine="batch")
            links = {(each.source_id, each.target_id, each.confidence) for each in sa.links(db, "wn", "wt")}
            chunks = load_lexicon(db, "wt").senses["id"].num_chunks
            return chunks, counts, sorted(map(str, sa.query(db, EDGES))), links

    one, *whole = everything()
    for module in CHUNKED:
        monkeypatch.setattr(f"semalign_neo.{module}.CHUNK", 7)
    monkeypatch.setattr("semalign_neo.store.staging.BATCH", 5)
    monkeypatch.setattr("semalign_neo.ontologization.similarities._BLOCK", 6)
    several, *chunked = everything()
    assert one == 1 < several
    assert chunked == whole


@pytest.mark.parametrize("chunk", [7, 50_000])
@pytest.mark.parametrize(
    ("kind", "file"), [("wn", "wordnet"), ("wt", "wiktionary.jsonl"), ("wp", "wikis/wikipedia.xml")]
)
def test_an_import_leaves_the_lexicon_that_reading_back_gives(db, kind, file, chunk, monkeypatch):
    for module in CHUNKED:
        monkeypatch.setattr(f"semalign_neo.{module}.CHUNK", chunk)
    monkeypatch.setattr("semalign_neo.store.staging.BATCH", 5)
    sa.import_resource(db, kind, FIXTURES / file)
    folder = snapshot_folder(db, properties(db, kind))
    left = {path.name: path.read_bytes() for path in folder.iterdir()}
    shutil.rmtree(folder)
    load_lexicon(db, kind)
    assert left == {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_large_import_keeps_no_copy(db, monkeypatch):
    monkeypatch.setattr("semalign_neo.store.staged_copy.LARGEST_COPY", 1000)
    done = sa.import_resource(db, "wn", FIXTURES / "wordnet")
    assert not snapshot_folder(db, properties(db, "wn")).exists()
    assert len(load_lexicon(db, "wn")) == done.senses


def test_what_cannot_fit_is_refused_with_the_limit_that_would_do(db, tmp_path, monkeypatch):
    import_rows(db, tmp_path, "one", ("1", "oar", "a pole"))
    monkeypatch.setattr(memory, "BYTES_A_LEMMA", 3 * 2**30)
    monkeypatch.setenv("SEMALIGN_MEMORY", "4G")
    with pytest.raises(sa.InputError, match=r"needs a memory limit of 6G, and the limit is 4G"):
        sa.ontologize(db, "one", "first")
    monkeypatch.setenv("SEMALIGN_MEMORY", "6G")
    assert sa.ontologize(db, "one", "first").senses == 1


@given(st.integers(2 * 2**30, 2**40))
def test_the_server_and_the_arrays_leave_some_of_the_limit(limit):
    assert memory.room(limit) + (memory.heap_megabytes(limit) << 20) * 5 // 4 < limit - 2**29
    assert memory.room(limit) <= memory.room(limit + 2**30)


def test_a_node_that_is_looked_up_for_each_row_is_sought_in_its_index():
    """While an index's last sample says that it is empty, Neo4j would otherwise scan all of it for each row."""
    for file in (Path(__file__).parents[1] / "cypher").glob("*/*.cypher"):
        query = file.read_text(encoding="utf-8")
        lookups = re.findall(r"MATCH \((\w*):(Sense|Lemma|Statement)\S* \{(\w*key|id): ([^}]*)", query)
        for node, label, field, value in lookups if file.parent.name != "examples" else ():
            if not re.fullmatch(r"\$\w+(\[\d\])?|'\w+'", value):
                assert f"USING INDEX SEEK {node}:{label}({field})" in query, file
