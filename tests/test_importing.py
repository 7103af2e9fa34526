import pytest
from lexicons import FIXTURES, import_rows

import semalign_neo as sa
from semalign_neo.store.database import Database
from semalign_neo.store.snapshots import load_lexicon
from semalign_neo.tables.rows import read_rows

ROWS = [("1", "bank", "the land beside a river"), ("2", "bank", "a firm that lends money")]
GLOSSES = "MATCH (s:Sense) RETURN s.key AS key, s.gloss AS gloss ORDER BY key"
EVERYTHING = "MATCH (n) RETURN labels(n) AS labels, n, COUNT { (n)--() } AS edges ORDER BY elementId(n)"


def test_the_graph_has_the_documented_shape(cli):
    done = cli("import", "--resource", "wn", FIXTURES / "wordnet", "--json").json
    (counts,) = cli(
        "query", "RETURN COUNT { (:Sense) } AS senses, COUNT { ()-[:RELATED_TO]->() } AS relations", "--json"
    ).json
    assert counts == {"senses": done["senses"], "relations": done["relations"]}
    rows = cli(
        "query",
        "MATCH (s:Sense)-[l:LEXICALIZED_AS]->(:Lemma {key: $word, pos: 'noun'}) RETURN s.key AS key ORDER BY l.rank",
        *("--param", "word=bank", "--json"),
    ).json
    assert [row["key"] for row in rows] == ["wn:00001033-n", "wn:00001198-n", "wn:00001390-n"]
    assert [each["name"] for each in cli("status", "--json").json["resources"]] == ["wn"]
    assert cli("remove", "wn").status == 0
    assert cli("query", "MATCH (n) WHERE NOT n:_SemAlignDatabase RETURN n", "--json").json == []


def test_an_unchanged_file_changes_nothing_and_a_changed_one_replaces(db, tmp_path, capsys):
    import_rows(db, tmp_path, "mine", *ROWS)
    import_rows(db, tmp_path, "other", ROWS[0])
    assert sa.align(db, "mine", "other", method="cos").links == 1
    before = sa.query(db, EVERYTHING)
    assert not import_rows(db, tmp_path, "mine", *ROWS).changed
    assert sa.query(db, EVERYTHING) == before
    import_rows(db, tmp_path, "mine", ("1", "bank", "a row of oars"))
    assert "dropped its unreviewed links" in capsys.readouterr().err
    assert [row["gloss"] for row in sa.query(db, GLOSSES)] == ["a row of oars", ROWS[0][2]]
    assert sa.links(db, "mine", "other") == sa.status(db).runs == []
    assert sa.align(db, "mine", "other", method="cos").links == 0


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([*ROWS, ("1", "oar", "a pole")], "line 4.*'1'"),
        ([], "no senses"),
        ([("1", "x" * 1001, "long")], "limit"),
        ([("1", "\ufdfa" * 250, "a word that grows when it is normalised")], "limit"),
    ],
)
def test_bad_input_leaves_the_earlier_version(db, tmp_path, rows, message):
    import_rows(db, tmp_path, "mine", *ROWS)
    before = sa.query(db, EVERYTHING)
    with pytest.raises(sa.InputError, match=message):
        import_rows(db, tmp_path, "mine", *rows)
    assert sa.query(db, EVERYTHING) == before


def test_what_the_user_attached_survives_or_stops_a_new_import(db, tmp_path):
    import_rows(db, tmp_path, "mine", *ROWS)
    attach = """MATCH (a:Sense {id: '1'}), (b:Sense {id: '2'}) SET a:Checked, a.note = 'mine'
                CREATE (:Note)-[:ABOUT {page: 3}]->(a), (a)-[:RELATED_TO {type: 'pun'}]->(b)"""
    sa.query(db, attach, write=True)
    import_rows(db, tmp_path, "mine", ("1", "bank", "a river's edge"), ROWS[1])
    kept = (
        "MATCH (:Note)-[e:ABOUT]->(a:Checked)-[:RELATED_TO]->(b:Sense) RETURN e.page, a.note, a.gloss, b.id"
    )
    assert [list(row.values()) for row in sa.query(db, kept)] == [[3, "mine", "a river's edge", "2"]]
    with pytest.raises(sa.InputError, match="mine:2"):
        import_rows(db, tmp_path, "mine", ROWS[0])
    with pytest.raises(sa.InputError, match="`force`"):
        sa.remove(db, "mine")
    sa.remove(db, "mine", force=True)
    assert sa.query(db, "RETURN COUNT { (:Sense) } AS senses, COUNT { (:Note) } AS notes") == [
        {"senses": 0, "notes": 1}
    ]


def test_text_stays_text_and_query_is_read_only(cli, db, tmp_path):
    gloss = "'}) DETACH DELETE n // $x \\u0041 `"
    import_rows(db, tmp_path, "mine", ("a'b\\", "x", gloss))
    assert sa.query(db, GLOSSES) == [{"key": "mine:a'b\\", "gloss": gloss}]
    refused = cli("query", "MATCH (s:Sense) DETACH DELETE s")
    assert (refused.status, "--write" in refused.stderr) == (2, True)
    assert len(sa.query(db, GLOSSES)) == 1


def test_a_language_other_than_english_must_be_stated(db, tmp_path):
    rows = [
        ("1", "Bank", "Sitzgelegenheit für mehrere Personen"),
        ("2", "Bank", "Unternehmen, das Geld verleiht"),
    ]
    with pytest.raises(sa.InputError, match="`language`"):
        import_rows(db, tmp_path, "meins", *rows, language=None)
    import_rows(db, tmp_path, "meins", *rows, language="de")
    import_rows(db, tmp_path, "mine", *ROWS, language=None)
    assert {each.name: each.language for each in sa.status(db).resources} == {"meins": "de", "mine": "en"}


def test_rows_that_are_no_sense_are_kept_for_export(db, tmp_path):
    rows = ["oar,a pole for rowing,a", "keel,,b", "oar,a pole for rowing,c", ",left over,d"]
    for name in ("one", "two"):
        (tmp_path / f"{name}.csv").write_text("\n".join(["term,definition,note", *rows]))
        sa.import_resource(db, "table", tmp_path / f"{name}.csv", language="en")
    sa.align(db, "one", "two", method="cos")
    sa.export(db, "one", "two", tmp_path / "out.csv", format="table")
    found = [row.cells[2:4] for row in read_rows(tmp_path / "out.csv", {"term": []}).rows]
    assert found == [["a", "oar"], ["b", ""], ["c", "oar"], ["d", ""]]


def test_several_files_are_one_resource_with_two_languages(cli, tmp_path):
    for name, word in (("a", "mate"), ("b", "kite"), ("included", "mashua")):
        entry = f"<entry><orth xml:lang='sw'>{word}</orth><def>a gloss</def></entry>"
        include = "<include xmlns='http://www.w3.org/2001/XInclude' href='included.xml'/>" * (name == "a")
        (tmp_path / f"{name}.xml").write_text(f"<TEI xml:lang='en'>{entry}{include}</TEI>")
    command = ("import", "--resource", "tei", tmp_path / "a.xml", tmp_path / "b.xml", "--json")
    done = cli(*command)
    assert (done.json["senses"], "not Swahili but English" in done.stderr) == (3, True)
    (stored,) = cli("status", "--json").json["resources"]
    assert (stored["name"], stored["language"], stored["gloss_language"]) == ("a", "sw", "en")
    (tmp_path / "included.xml").write_text("<TEI/>")
    assert cli(*command).json["senses"] == 2
    assert "Import it with --resource tei" in cli("import", "--resource", "lift", tmp_path / "b.xml").stderr


@pytest.mark.parametrize("interrupted_at", ["adopt_rows", "adopt_spare_rows", "discard", "end"])
def test_a_table_with_other_cells_and_order_keeps_its_links(db, tmp_path, monkeypatch, interrupted_at):
    def write(query, **parameters):
        if query == f"pending/{interrupted_at}":
            raise KeyboardInterrupt
        return Database.write(db, query, **parameters)

    def imported(*rows):
        (tmp_path / "one.csv").write_text("\n".join(["term,definition,note", *rows]))
        return sa.import_resource(db, "table", tmp_path / "one.csv", language="en")

    def exported():
        sa.export(db, "one", "two", tmp_path / "out.csv", format="table", overwrite=True)
        return [row.cells[2:4] for row in read_rows(tmp_path / "out.csv", {"term": []}).rows]

    imported("oar,a pole for rowing,a", "keel,,b", "mast,a tall spar,c")
    import_rows(db, tmp_path, "two", ("1", "oar", "a pole for rowing"))
    sa.align(db, "one", "two", method="cos")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(db, "write", write)
        imported(",left over,x", "mast,a tall spar,y", "oar,a pole for rowing,z")
    assert exported() == [["x", ""], ["y", ""], ["z", "1"]]
    assert sa.import_resource(db, "table", tmp_path / "out.csv", name="one", language="en").changed
    assert exported() == [["x", ""], ["y", ""], ["z", "1"]]
    assert all("two_id" in row for row in load_lexicon(db, "one").column("row"))


def test_a_usual_name_takes_no_file_that_is_plainly_no_release(db, tmp_path, monkeypatch):
    senses = sa.import_resource(db, "wordnet", FIXTURES / "wordnet").senses
    import_rows(db, tmp_path, "mine", *ROWS)
    sa.align(db, "mine", "wn", method="cos")
    sa.export(db, "mine", "wn", tmp_path / "mine.xml")
    with pytest.raises(sa.InputError, match="would replace wn"):
        sa.import_resource(db, "wordnet", tmp_path / "mine.xml")
    monkeypatch.setattr("semalign_neo.importing.import_resource._SHRINKS_AT_MOST", 2)
    with pytest.raises(sa.InputError, match="would replace wn"):
        sa.import_resource(db, "wordnet", FIXTURES / "export-ili-both-sides" / "a.xml")
    assert len(load_lexicon(db, "wn")) == senses
