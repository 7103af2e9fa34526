"""A run's scores are kept with it, and outlast whatever made them."""

import numpy as np
import pytest
from lexicons import FIXTURES, import_rows

import semalign_neo as sa
from semalign_neo.alignment import engine_check, kept_scores, score_parts
from semalign_neo.alignment.features import table
from semalign_neo.engines.batch import BatchEngine

OURS = [
    ("1", "bank", "land beside a river"),
    ("2", "bank", "a firm that keeps money"),
    ("3", "crane", "a bird"),
]
THEIRS = [
    ("a", "bank", "the shore of a river"),
    ("b", "bank", "a lender of money"),
    ("c", "crane", "a hoist"),
]
PARTS = "MATCH (part:_SemAlignScores) RETURN count(part) AS parts"


@pytest.fixture
def db(db, tmp_path):
    import_rows(db, tmp_path, "ours", *OURS)
    import_rows(db, tmp_path, "theirs", *THEIRS)
    return db


def findings(db):
    explained = [
        sa.explain(db, f"ours:{one}", f"theirs:{other}", graph=False) for one in "12" for other in "ab"
    ]
    return explained, sa.unlinked(db, "ours", "theirs"), sa.scored_pairs(db, "theirs", "ours").to_csv()


def test_nothing_is_scored_again_after_the_cache_and_the_reference_are_gone(db, monkeypatch, tmp_path):
    monkeypatch.setattr(score_parts, "PART", 2)
    monkeypatch.setattr(kept_scores, "PART", 2)
    sa.import_resource(db, "wordnet", FIXTURES / "wordnet")
    sa.align(db, "ours", "theirs", method="semalign", engine="batch")
    before = findings(db)
    assert sum(signal.share for signal in before[0][3].signals) == pytest.approx(before[0][3].score, abs=1e-5)
    sa.clear_cache(db)
    sa.remove(db, "wn")
    monkeypatch.delattr(table.FeatureTable, "compute")
    assert findings(db) == before
    assert sa.explain(db, "ours:1", "theirs:a").concepts is None  # not those of some other graph
    assert sa.export_review(db, "ours", "theirs", tmp_path / "sheet.csv") > 0
    assert [each.name for each in sa.resources(db)] == ["ours", "theirs"]


def test_all_scored_pairs_come_as_a_frame_and_go_with_their_run(db, tmp_path):
    sa.align(db, "ours", "theirs", method="cos", threshold=0.9)
    sa.align(db, "ours", "theirs", method="cos")
    frame = sa.scored_pairs(db, "ours", "theirs", signals=True)
    assert (frame.source_id + frame.target_id).tolist() == ["1a", "1b", "2a", "2b", "3c"]
    assert frame.linked.tolist() == [True, False, False, True, False] and frame.cos.equals(frame.score)
    assert sa.query(db, PARTS) == [{"parts": 1}]
    import_rows(db, tmp_path, "ours", *OURS[:2])
    assert sa.query(db, PARTS) == [{"parts": 0}]


def test_a_deleted_sense_does_not_shift_the_others_scores(db):
    sa.align(db, "ours", "theirs", method="cos")
    before = sa.explain(db, "ours:2", "theirs:b", graph=False).signals
    sa.query(db, "MATCH (s:Sense {key: 'ours:1'}) DETACH DELETE s", write=True)
    assert sa.explain(db, "ours:2", "theirs:b", graph=False).signals == before


def test_a_run_of_format_1_is_scored_again_once(db, capsys):
    sa.align(db, "ours", "theirs", method="cos", lemmas=["bank"])
    before = findings(db)
    sa.query(db, "MATCH (run:Run), (part:_SemAlignScores) REMOVE run.recipe DELETE part", write=True)
    assert findings(db) == before
    assert capsys.readouterr().err.count("scored again, once") == 1


def test_a_damaged_cache_of_scores_is_made_again(db):
    sa.align(db, "ours", "theirs", method="cos")
    before = sa.links(db, "ours", "theirs")
    (path,) = (db.cache / "scores").glob("*/*")
    size = path.stat().st_size
    path.write_bytes(path.read_bytes()[: size // 2].ljust(size, b"\0"))
    sa.align(db, "ours", "theirs", method="cos")
    assert sa.links(db, "ours", "theirs") == before


def test_scores_that_gds_contradicts_give_no_links(db, monkeypatch):
    monkeypatch.setattr(engine_check, "MANY_PAIRS", 1)
    sa.align(db, "ours", "theirs", method="dwsa", engine="batch")
    before = sa.status(db).runs
    assert before[0]["engine_gap"] == 0
    sa.clear_cache(db)
    monkeypatch.setattr(BatchEngine, "distances", lambda self, graph, sources, targets: np.ones(len(sources)))
    with pytest.raises(sa.SemAlignError, match="differ from those of GDS"):
        sa.align(db, "ours", "theirs", method="dwsa", engine="batch")
    assert sa.status(db).runs == before
