"""Dumps, and databases of other formats."""

import os
from pathlib import Path

import pytest
from faults import Graph
from servers import ask

import semalign_neo as sa
from semalign_neo.store.database import FORMAT

FIXTURES = Path(__file__).parent / "fixtures"
STORED = FIXTURES / "format-1.dump"


@pytest.fixture(scope="module")
def stored(spare_folder):
    sa.load_database(STORED, spare_folder, overwrite=True)
    sa.start_server(spare_folder)
    return spare_folder


def test_a_database_of_format_1_opens_and_can_be_worked_on(stored):
    with sa.connect(stored) as db:
        assert {each.name: each.senses for each in sa.resources(db)} == {"wn": 69, "wt": 49, "mine": 5}
        links = sa.links(db, "wn", "wt")
        assert len(links) > 40
        verdicts = {each.source_id: each.verdict for each in sa.decisions(db, "wn", "wt", stale=False)}
        assert verdicts == {"00001198-n": "accept", "00001033-n": "reject"}
        assert sa.query(db, "MATCH (:Sense)-[:NOTED]->(n) RETURN n.text AS text") == [{"text": "café"}]

        sa.align(db, "wn", "wt", method="first")
        bank = {
            e.source_id: e.reviewed for e in sa.links(db, "wn", "wt") if e.target_id == "en-bank-en-noun-1"
        }
        assert bank["00001198-n"] is True
        assert "00001033-n" not in bank


def test_its_decisions_start_a_history_and_its_sheet_and_model_still_work(stored, tmp_path):
    def said(**which):
        found = sa.decisions(db, "mine", "wn", **which)
        return {
            each.source_id: (each.relation or each.verdict, each.reviewer, each.comment) for each in found
        }

    with sa.connect(stored) as db:
        assert said(stale=False) == {
            "m1": ("broader", "A", "also of lakes"),
            "m3": ("reject", "B", ""),
            "m4": ("no match", "A", ""),
        }
        assert said(stale=True) == {"m5": ("related", "B", "which fish?")}
        assert [each.time[:10] for each in sa.history(db, "mine", "wn")] == ["2027-01-04"] * 4
        assert len(sa.confirm(db, "mine", "wn").confirmed) == 1

        sheet = FIXTURES / "format-1-sheet.csv"
        assert sa.import_review(db, "mine", "wn", sheet).unchanged == 3
        filled = sheet.read_text("utf-8").replace("broader,broader", "broader,reject")
        (tmp_path / "sheet.csv").write_text(
            filled.replace("0.535,exact,,,,m2", "0.535,exact,yes,,,m2"), "utf-8"
        )
        assert sa.import_review(db, "mine", "wn", tmp_path / "sheet.csv", reviewer="B").saved == 2
        assert (said()["m1"], said()["m2"]) == (("reject", "B", ""), ("exact", "B", ""))

        assert sa.align(db, "wn", "wt", model=FIXTURES / "format-1-model.json").links > 30


def test_nothing_is_overwritten_unasked(stored, run_cli, tmp_path):
    before = Graph(stored)
    (tmp_path / "mine").write_text("mine")
    for arguments in (["load", STORED], ["dump", tmp_path / "mine"]):
        refused = run_cli("db", *arguments, "--db", stored)
        assert refused.status == 2
        assert "--overwrite" in refused.stderr
    assert (tmp_path / "mine").read_text() == "mine"
    assert Graph(stored).content == before.content


def test_a_dump_round_trips_with_a_judges_answers_and_a_cut_one_changes_nothing(stored, run_cli, tmp_path):
    indexes = "SHOW INDEXES YIELD name RETURN name ORDER BY name"

    def judged(db, judge):
        pairs = [{"lemma": "Kran", "pos": "noun", "a": "ein Vogel", "b": "eine Maschine"}]
        (row,) = sa.classify(pairs, "de", encoder="none", db=db, judge=sa.Judge(judge, "m", band=(0, 1)))
        return row.relation, row.judge

    with sa.connect(stored) as db:
        judged(db, lambda question: {(0, 0): ("broader", 0.9)})
        sa.query(db, "CREATE INDEX my_notes IF NOT EXISTS FOR (n:Note) ON (n.text)", write=True)
        names = sa.query(db, indexes)
    before, dump, copy = Graph(stored), tmp_path / "sauvegarde é.dump", tmp_path / "copy"
    sa.stop_server(stored)
    (Path(stored) / "password").unlink()  # its owner gets a new one
    assert run_cli("db", "dump", dump, "--db", stored).status == 0
    assert os.name != "posix" or dump.stat().st_mode & 0o077 == 0
    assert run_cli("db", "load", dump, "--db", copy).status == 0

    dump.write_bytes(dump.read_bytes()[:-100])
    assert run_cli("db", "load", dump, "--db", copy, "--overwrite").status == 2
    with sa.connect(copy) as db:
        assert Graph(copy).content == before.content
        assert sa.query(db, indexes) == names
        assert judged(db, lambda question: pytest.fail("asked again")) == ("broader", "m")


def test_a_newer_format_is_refused_untouched(cli, db, server):
    sa.import_resource(db, "wordnet", FIXTURES / "wordnet")
    ask(server.address, f"MATCH (d:_SemAlignDatabase) SET d.format = {FORMAT + 1}")
    everything = "MATCH (n) RETURN labels(n), properties(n), COUNT { (n)--() } ORDER BY elementId(n)"
    before = ask(server.address, everything)
    for command in (["status"], ["remove", "wn"], ["query", "--write", "MATCH (n) DETACH DELETE n"]):
        refused = cli(*command)
        assert refused.status != 0
        assert "upgrade semalign-neo" in refused.stderr
    assert ask(server.address, everything) == before
