"""Concepts, and the exports that span several resources, read back by other people's parsers."""

import csv
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import rdflib
import wn
import wn.lmf
import wn.validate
import xlsxwriter
from lexicons import import_rows
from rdflib import RDF, SKOS
from test_export import validated

import semalign_neo as sa
from semalign_neo.lexicon import Lexicon
from semalign_neo.publishing.ilis import ilis
from semalign_neo.publishing.iris import distinct_iris
from semalign_neo.readers import read
from semalign_neo.store.snapshots import load_lexicon

CASE = Path(__file__).parent / "fixtures" / "export-ili-both-sides"
OAR, BUOY = "a pole with a blade for rowing a boat", "a floating marker in a channel"
TERMS = [
    ["ü 1", "oar", OAR, "rowing", "Pull <hard> & fast"],
    ["2", "buoy", BUOY, "", ""],
    ["3", "scull", "one of a pair of small oars", "", ""],
    ["4", "fid", "a spike for splicing rope", "", ""],
]
MEMBERS = """MATCH (s:Sense)-[:IN_CONCEPT]->(c:Concept) WITH c, s ORDER BY s.key
             RETURN c.id AS id, collect(s.key) AS keys"""


def members(db):
    return {tuple(row["keys"]): row["id"] for row in sa.query(db, MEMBERS)}


@pytest.fixture(scope="module")
def linked(empty_database, tmp_path_factory):
    folder = tmp_path_factory.mktemp("concepts")
    with xlsxwriter.Workbook(folder / "mine.xlsx") as book:
        notes, sheet = book.add_worksheet("Notes"), book.add_worksheet("Terms")
        notes.write_formula("A1", "=1+1", None, 2)
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Notes!$A$1:$A$1"})
        notes.insert_chart("C3", chart)
        sheet.write("B1", "Harbour terms")
        sheet.write_row(
            "B3", ["id", "term", "definition", "domain", "example"], book.add_format({"bold": True})
        )
        for row, cells in zip((4, 5, 7, 8), TERMS, strict=True):
            sheet.write_row(f"B{row}", cells, book.add_format({"bg_color": "#FFFF00"}))
    with empty_database() as db:
        sa.import_resource(db, "table", folder / "mine.xlsx", language="en")
        (folder / "mine.xlsx").unlink()
        for name in "ab":
            sa.import_resource(db, "wordnet", CASE / f"{name}.xml", name=name)
        import_rows(db, folder, "other", ("o", "oar", OAR), ("b", "buoy", "a marker floating in a channel"))
        for pair in (("mine", "a"), ("mine", "other"), ("a", "b")):
            sa.align(db, *pair, method="cos", threshold=0.3)
        sa.decide(db, "mine", "a", "3", "aa-1-n", "narrower")
        sa.decide(db, "other", "a", "b", "aa-2-n", "reject")
        yield db


def test_concepts_join_resources_and_list_what_the_triangles_show(linked, run_cli, server, tmp_path):
    findings = tmp_path / "findings.csv"
    done = run_cli(
        "concepts", "mine", "a", "other", "--findings", findings, "--json", "--db", server.location
    ).json
    oar, buoy = ("a:aa-1-n", "mine:ü 1", "other:o"), ("a:aa-2-n", "mine:2")
    assert members(linked).keys() == {oar, buoy, ("mine:3",), ("other:b",)}
    assert [
        (each["source"], each["via"], each["target"], each["cause"]) for each in done["contradictions"]
    ] == [("a:aa-2-n", "mine:2", "other:b", "rejected")]
    assert [(each["source"], each["target"]) for each in done["implied"]] == [("a:aa-1-n", "other:o")]
    assert findings.read_text("utf-8").count(OAR) == 3
    edges = "MATCH (a:Concept)-[:NARROWER_THAN]->(b:Concept) RETURN a.label, b.label"
    assert [list(row.values()) for row in sa.query(linked, edges)] == [["scull", "oar"]]
    assert f"── oar ({members(linked)[oar]})" in run_cli("show", "oar", "--db", server.location).stdout


def test_status_reads_the_links_only_after_a_change_and_sees_edits_in_cypher(linked, monkeypatch):
    def status():
        found = sa.status(linked)
        return found.concepts["outdated"], sum(each["reviewed"] for each in found.alignments)

    def edit(reviewed):
        link = "(:Sense {key: 'mine:2'})-[link:ALIGNED_TO]-(:Sense {resource: 'other'})"
        sa.query(linked, f"MATCH {link} SET link.reviewed = {reviewed}", write=True)

    sa.concepts(linked, "a", "mine", "other")
    _, reviewed = status()
    queries, read = [], linked.read
    monkeypatch.setattr(linked, "read", lambda query, **given: queries.append(query) or read(query, **given))
    assert status() == (False, reviewed) and not {"concepts/links", "links/counts"} & set(queries)
    edit(True)
    assert status() == (True, reviewed + 1)
    sa.links(linked, "a", "mine")  # which audits the edit
    assert status() == (True, reviewed + 1)
    edit(False)
    assert status() == (False, reviewed)


def test_concepts_keep_their_ids_and_status_tells_when_links_have_changed(linked, tmp_path):
    sa.concepts(linked, "a", "mine", "other")
    before = members(linked)
    sa.query(linked, "MATCH (c:Concept {label: 'oar'}) SET c.note = 'mine'", write=True)
    assert not sa.status(linked).concepts["outdated"]
    sa.decide(linked, "mine", "other", "ü 1", "o", "reject")
    assert sa.status(linked).concepts["outdated"]
    with pytest.raises(sa.InputError, match="have changed"):
        sa.export_concepts(linked, tmp_path / "concepts.csv")
    sa.concepts(linked, "other", "a", "mine")
    assert members(linked)["a:aa-1-n", "mine:ü 1"] == before["a:aa-1-n", "mine:ü 1", "other:o"]
    sa.withdraw(linked, "mine", "other", sa.decisions(linked, "mine", "other"))
    sa.concepts(linked, "other", "a", "mine")
    assert members(linked) == before
    assert sa.query(linked, "MATCH (c:Concept {note: 'mine'}) RETURN c.label AS label") == [{"label": "oar"}]


def test_status_sees_a_decision_that_an_edit_in_cypher_made_stale(linked):
    edit = "MATCH (s:Sense {key: 'other:b'}) SET s.gloss = $gloss"
    sa.concepts(linked, "a", "mine", "other")
    sa.query(linked, edit, {"gloss": "a life belt"}, write=True)
    assert sa.status(linked).concepts["outdated"]
    sa.query(linked, edit, {"gloss": "a marker floating in a channel"}, write=True)
    sa.decide(linked, "other", "a", "b", "aa-2-n", "reject")


def test_concepts_say_what_they_replace_and_leave_out(linked, run_cli, server, tmp_path):
    def run(*arguments):
        return run_cli("concepts", *arguments, "--db", server.location).stderr

    run("a", "mine", "other")
    said = run("b", "mine", "other")
    assert "replace the concepts across a, mine, other" in said and "b has no links" in said
    assert "Name two files" in run(
        "a", "mine", "--output", tmp_path / "c.csv", "--findings", tmp_path / "c.csv"
    )
    for output in (["--output", tmp_path / "c.json"], ["--output", tmp_path / "c.csv"], []):
        assert ".ttl" in run("a", "mine", "--iri", "https://example.org/c", *output)
    assert "full address" in run("a", "mine", "--iri", "no iri", "--output", tmp_path / "c.ttl")
    assert sa.status(linked).concepts["resources"] == ["b", "mine", "other"]


def test_concepts_that_fail_half_way_leave_the_earlier_ones(linked, monkeypatch):
    sa.concepts(linked, "a", "mine")
    before = members(linked)
    monkeypatch.setattr("semalign_neo.store.concepts._in_batches", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        sa.concepts(linked, "a", "mine", "other")
    assert members(linked) == before
    assert sa.query(linked, "MATCH (c:_StagedConcept) RETURN c") == []


def test_concepts_export_as_a_table_and_as_a_scheme(linked, tmp_path):
    sa.concepts(linked, "a", "mine", "other")
    sa.export_concepts(linked, tmp_path / "concepts.csv")
    with (tmp_path / "concepts.csv").open(encoding="utf-8-sig") as file:
        rows = {row["label"]: row for row in csv.DictReader(file)}
    assert [rows["oar"][f"{name}_id"] for name in ("a", "mine", "other")] == ["aa-1-n", "ü 1", "o"]
    broader = [rows["scull"][f"broader{field}"] for field in ("", "_confidence", "_reviewed")]
    assert broader == [rows["oar"]["concept"], "1.000", "yes"]
    sa.export_concepts(linked, tmp_path / "concepts.ttl", iri="https://example.org/c")
    graph = rdflib.Graph().parse(tmp_path / "concepts.ttl")
    oar = rdflib.URIRef(f"https://example.org/c/{rows['oar']['concept']}")
    assert len(set(graph.subjects(RDF.type, SKOS.Concept))) == 4
    assert list(graph.objects(oar, SKOS.prefLabel)) == [rdflib.Literal("oar", lang="en")]
    assert list(graph.objects(None, SKOS.broader)) == [oar]
    assert len(list(graph.objects(oar, SKOS.closeMatch))) == 3
    assert not list(graph.objects(None, rdflib.RDFS.comment))
    sa.query(linked, "MATCH ()-[e:NARROWER_THAN]->() SET e.reviewed = false, e.confidence = 0.02", write=True)
    sa.export_concepts(linked, tmp_path / "guessed.ttl")
    (remark,) = rdflib.Graph().parse(tmp_path / "guessed.ttl").objects(None, rdflib.RDFS.comment)
    assert str(remark) == "Proposed with confidence 0.020, and not reviewed by a person."


def test_a_circle_of_broader_links_is_listed(linked, run_cli, server, tmp_path):
    for name in "xyz":
        import_rows(linked, tmp_path, name, ("1", f"{name}-oar", OAR))
    for narrower, broader in ("xy", "yz", "zx"):
        sa.decide(linked, narrower, broader, "1", "1", "narrower")
    said = run_cli("concepts", *"xyz", "--findings", tmp_path / "found.csv", "--db", server.location).stdout
    assert "with 2 edges" in said and "z: z-oar (1)" in said
    assert "contradiction,circular" in (tmp_path / "found.csv").read_text("utf-8")


def test_wn_validates_and_loads_the_wordnet_and_we_import_it_unchanged(linked, tmp_path, monkeypatch):
    sa.decide(linked, "mine", "b", "4", "bb-2-n", "narrower")
    path = tmp_path / "mine.xml"
    sa.export(linked, "mine", ["a", "b", "other"], path, format="lmf")
    (lexicon,) = wn.lmf.load(path, progress_handler=None)["lexicons"]
    report = wn.validate.validate(lexicon, progress_handler=None)
    assert [code for code, found in report.items() if found["items"]] == ["W301"]  # the parent has no words
    monkeypatch.setattr(wn.config, "data_directory", tmp_path / "wn")
    wn.add(path, progress_handler=None)
    oar, scull, fid = (wn.Wordnet("mine").synsets(word)[0] for word in ("oar", "scull", "fid"))
    assert (oar.ili, oar.definition(), oar.examples()) == ("i100", OAR, ["Pull <hard> & fast"])
    assert (scull.hypernyms(), [parent.ili for parent in fid.hypernyms()]) == ([oar], ["i300"])
    assert wn.Wordnet("mine").synsets("oar", pos="n") == [oar]  # the glossary gives no part of speech
    assert [synset["ili"] for synset in lexicon["synsets"]] == ["i200", "in", "in", "i100", "i300"]

    assert not sa.import_resource(linked, "wordnet", path, name="again").skipped
    before, after = (load_lexicon(linked, name) for name in ("mine", "again"))
    for field in ("id", "lemmas", "gloss", "pos", "examples", "labels", "ranks"):
        assert before.column(field) == after.column(field)
    edited = tmp_path / "edited.xml"
    edited.write_text(path.read_text("utf-8").replace('partOfSpeech="n"', 'partOfSpeech="v"'), "utf-8")
    assert {sense.pos for sense in read("wordnet", edited).records} == {"verb"}
    sa.align(linked, "again", "other", method="cos")
    sa.export(linked, "again", "other", tmp_path / "again.xml")
    (second,) = wn.lmf.load(tmp_path / "again.xml", progress_handler=None)["lexicons"]

    def outline(wordnet):
        return [
            (each["ili"], [to["relType"] for to in each.get("relations", [])]) for each in wordnet["synsets"]
        ]

    assert outline(second) == outline(lexicon)


def test_only_a_sense_that_was_sought_in_a_wordnet_is_a_new_concept(linked, tmp_path):
    def proposed(target="a"):
        sa.export(linked, "some", target, tmp_path / "some.xml", overwrite=True)
        synsets = wn.lmf.load(tmp_path / "some.xml", progress_handler=None)["lexicons"][0]["synsets"]
        return [each["id"].removeprefix("some_s_") for each in synsets if each["ili"] == "in"]

    rows = [("1", "oar", OAR), ("2", "oar", "one who pulls well"), ("3", "buoy", BUOY), ("4", "fid", "spike")]
    import_rows(linked, tmp_path, "some", *rows)
    sa.align(linked, "some", "a", method="cos", threshold=0.3, lemmas=["oar"])
    assert proposed() == ["2"]
    sa.decide(linked, "some", "a", "4", None, "no match")
    assert proposed() == ["2", "4"]
    import_rows(linked, tmp_path, "some", *rows, ("5", "thole", "a pin that holds an oar"))
    assert proposed() == ["4"]  # a new edition keeps only the decisions
    for target in ("a", "other"):
        sa.align(linked, "some", target, method="cos", threshold=0.3)
    assert proposed() == proposed("other") == ["2", "4", "5"]


def test_a_parent_in_any_resource_is_a_hypernym_and_only_written_links_count(linked, tmp_path):
    import_rows(linked, tmp_path, "small", ("1", "scull", "a small oar"), ("2", "paddle", "a short oar"))
    import_rows(linked, tmp_path, "large", ("o", "oar", OAR))
    sa.decide(linked, "small", "large", "1", "o", "narrower")
    sa.decide(linked, "small", "large", "2", "o", "related")
    assert sa.export(linked, "small", "large", tmp_path / "small.xml").links == 1
    scull, _, parent = wn.lmf.load(tmp_path / "small.xml", progress_handler=None)["lexicons"][0]["synsets"]
    assert [(to["relType"], to["target"]) for to in scull["relations"]] == [("hypernym", parent["id"])]
    assert parent["meta"]["relation"] == "urn:semalign-neo:large:o"


def test_a_thesaurus_has_its_hyponyms_too_and_comes_back_without_them(linked, tmp_path):
    (tmp_path / "oars.ttl").write_text(f"""@prefix skos: <{SKOS}> .
        <urn:x:oar> a skos:Concept ; skos:prefLabel "oar"@en ; skos:definition "{OAR}"@en .
        <urn:x:scull> a skos:Concept ; skos:prefLabel "scull"@en ; skos:broader <urn:x:oar> .""")
    sa.import_resource(linked, "skos", tmp_path / "oars.ttl")
    sa.align(linked, "oars", "a", method="cos", threshold=0.3)
    sa.export(linked, "oars", "a", tmp_path / "oars.xml")
    (lexicon,) = wn.lmf.load(tmp_path / "oars.xml", progress_handler=None)["lexicons"]
    report = wn.validate.validate(lexicon, progress_handler=None)
    assert [code for code, found in report.items() if found["items"]] == []
    assert sum(len(each["relations"]) for each in lexicon["synsets"]) == 2
    assert sa.import_resource(linked, "wordnet", tmp_path / "oars.xml", name="oars-again").relations == 1


def test_princetons_ilis_follow_the_order_of_its_files():
    counts = {"a": 18_156, "n": 82_115, "r": 3_621, "v": 13_767}
    ids = sorted(f"{offset:08}-{letter}" for letter, count in counts.items() for offset in range(count))

    class Princeton:
        resource = sa.Resource("wn", "wordnet")
        column = staticmethod({"id": ids}.get)

    found = ilis(Princeton)
    assert (found["00000000-a"], found["00000000-n"], found["00082114-n"]) == ("i1", "i35545", "i117659")


def test_the_workbook_comes_back_whole_with_columns_for_each_target(linked, tmp_path):
    path = tmp_path / "linked.xlsx"
    sa.export(linked, "mine", ["a", "other"], path, format="table")
    book = openpyxl.load_workbook(path, data_only=True)
    sheet = book["Terms"]
    assert (book["Notes"]["A1"].value, len(book["Notes"]._charts), sheet["B1"].value) == (
        2,
        1,
        "Harbour terms",
    )
    assert (sheet["C4"].fill.fgColor.rgb, sheet["G3"].font.b) == ("FFFFFF00", True)
    assert [cell.value for cell in sheet["G"][2:]] == ["a_id", "aa-1-n", "aa-2-n", None, "aa-1-n", None]
    assert [cell.value for cell in sheet["O"][2:5]] == ["other_id", "o", "b"]
    sa.import_resource(linked, "table", path, name="round", language="en")
    sa.decide(linked, "round", "a", "4", "aa-2-n", "related")
    sa.export(linked, "round", "a", tmp_path / "second.xlsx", format="table")
    again = openpyxl.load_workbook(tmp_path / "second.xlsx")["Terms"]
    assert again.max_column == sheet.max_column
    assert [cell.value for cell in again["G"][2:]] == ["a_id", None, None, None, None, "aa-2-n"]
    sa.remove(linked, "round")
    assert len(sa.query(linked, "MATCH (kept:_SemAlignWorkbook) RETURN 1")) == 1


def test_one_sssom_file_has_several_targets_and_says_what_a_judge_settled(linked, run_cli, server, tmp_path):
    judge = """MATCH (:Sense {key: 'mine:2'})-[l:ALIGNED_TO]-(:Sense {resource: 'a'})
               SET l.judge = $judge, l.relation = $relation"""
    sa.query(linked, judge, {"judge": "a-model", "relation": "close"}, write=True)
    path = tmp_path / "links.sssom.tsv"
    assert run_cli("export", "mine", "a", "other", "--output", path, "--db", server.location).status == 0
    sa.export(linked, "mine", ["a", "other"], tmp_path / "links.ttl")
    sa.query(linked, judge, {"judge": None, "relation": "exact"}, write=True)
    rows = validated(path).df.astype(object).fillna("").to_dict("records")
    assert sorted(row["object_source"] for row in rows) == ["resource:a"] * 3 + ["resource:other"] * 2
    (judged,) = (row for row in rows if "a-model" in row["comment"])
    assert (judged["predicate_id"], judged["mapping_justification"]) == (
        "skos:closeMatch",
        "semapv:CompositeMatching",
    )
    graph = rdflib.Graph().parse(tmp_path / "links.ttl")
    assert [len(list(graph.subjects(match))) for match in (SKOS.exactMatch, SKOS.closeMatch)] == [3, 1]


def test_a_row_names_both_synsets_though_they_share_an_ili(linked, tmp_path):
    sa.export(linked, "a", "b", tmp_path / "links.sssom.tsv")
    rows = validated(tmp_path / "links.sssom.tsv").df
    assert ("a:aa-1-n", "b:bb-1-n") in zip(rows["subject_id"], rows["object_id"], strict=True)


@pytest.mark.parametrize(
    ("urls", "expected"),
    [
        (["https://example.org/oar"] * 2, ["urn:semalign-neo:x:1", "urn:semalign-neo:y:1"]),
        (["urn:isbn:123", "https://example.org/oar"], ["urn:isbn:123", "https://example.org/oar"]),
    ],
)
def test_two_resources_never_share_an_iri(urls, expected):
    lexicons = [
        Lexicon.from_senses(sa.Resource(name), [sa.Sense("1", OAR, ["oar"], url=url)])
        for name, url in zip("xy", urls, strict=True)
    ]
    assert [str(iri) for (iri,) in distinct_iris(lexicons, [np.arange(1)] * 2)] == expected


def test_links_across_languages_carry_their_tags(linked, tmp_path):
    import_rows(linked, tmp_path, "meins", ("1", "Ruder", "Stange mit einem Blatt"), language="de")
    sa.decide(linked, "meins", "a", "1", "aa-1-n", "exact")
    for name in ("links.sssom.tsv", "links.ttl"):
        sa.export(linked, "meins", "a", tmp_path / name)
    assert list(validated(tmp_path / "links.sssom.tsv").df["other"]) == [
        "subject_language=de|object_language=en"
    ]
    labels = rdflib.Graph().parse(tmp_path / "links.ttl").objects(None, rdflib.RDFS.label)
    assert {(str(label), label.language) for label in labels} == {("Ruder", "de"), ("oar", "en")}


def test_concepts_go_with_the_last_of_their_senses(linked, tmp_path):
    for name in ("one", "two"):
        import_rows(linked, tmp_path, name, ("1", "oar", OAR))
    with pytest.raises(sa.InputError, match="no links"):
        sa.concepts(linked, "one", "two")
    sa.decide(linked, "one", "two", "1", "1", "exact")
    sa.concepts(linked, "one", "two")
    sa.remove(linked, "one")
    assert sa.status(linked).concepts == {"resources": ["two"], "concepts": 1, "outdated": True}
    sa.remove(linked, "two")
    assert (sa.status(linked).concepts, sa.query(linked, "MATCH (c:Concept) RETURN c")) == (None, [])
