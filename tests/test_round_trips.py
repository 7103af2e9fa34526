"""A table that is exported with its links, imported again, and worked on further."""

import csv
import io
from itertools import combinations

import openpyxl
import pytest
import xlsxwriter
from lexicons import import_rows

import semalign_neo as sa
from semalign_neo.tables.added_columns import add_columns
from semalign_neo.tables.link_columns import FIELDS, link_columns

OAR = "a pole for rowing a boat"


@pytest.fixture
def export(db, tmp_path):
    """Gives the rows of `mine`, exported to a target, by id."""
    book = openpyxl.Workbook()
    for row in (
        ["id", "term", "definition"],
        ["1", "oar", OAR],
        ["2", "oar", OAR],
        ["3", "bow", "1. the front of a boat 2. a weapon for arrows"],
    ):
        book.active.append(row)
    book.save(tmp_path / "mine.xlsx")
    sa.import_resource(db, "table", tmp_path / "mine.xlsx", language="en")
    for name in ("one", "two"):
        import_rows(db, tmp_path, name, ("o", "oar", OAR), ("f", "bow", "the front of a boat"))
        sa.align(db, "mine", name, method="cos", threshold=0.9)

    def exported(*targets):
        sa.export(db, "mine", targets, tmp_path / "out.xlsx", format="table", overwrite=True)
        header, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
        sa.import_resource(db, "table", tmp_path / "out.xlsx", name="mine", language="en")
        return {row[0]: dict(zip(header, row, strict=True)) for row in rows}

    return exported


def test_link_columns_change_no_decision_on_a_twin_and_no_concept(db, export, tmp_path):
    sa.decide(db, "mine", "one", "1", "o", "reject")
    sa.concepts(db, "mine", "one", "two")
    export("one", "two")
    assert not sa.status(db).concepts["outdated"]
    sa.remove(db, "one")
    sa.import_resource(db, "table", tmp_path / "one.tsv", language="en")
    assert [each.stale for each in sa.decisions(db, "mine", "one")] == [False]


def test_an_export_brings_the_columns_of_earlier_targets_up_to_date(db, export):
    assert export("two")["1"]["two_id"] == "o"
    sa.decide(db, "mine", "two", "1", "o", "reject")
    rows = export("one")
    assert [(rows[n]["one_id"], rows[n]["two_id"]) for n in "12"] == [("o", None), ("o", "o")]
    sa.remove(db, "two")
    with pytest.warns(sa.SemAlignWarning, match="two_id to two_auto_remark stay as they were"):
        assert export("one")["2"]["two_id"] == "o"  # the sheet now holds the only copy


def test_a_row_of_several_senses_tells_which_has_each_link(export):
    rows = export("one")
    assert [rows[n]["one_auto_remark"] for n in "13"] == [None, "For the sense 3~1."]


def test_link_columns_are_known_while_most_are_left():
    names = [f"wn_{field}" for field in FIELDS[:-1]]
    for size in range(1, len(names) + 1):
        for left in combinations(names, size):
            stem = "wn" if size > len(names) / 2 else "wn_2"
            assert link_columns(["term", *left], [], "wn", has_remarks=False)[0] == f"{stem}_id"


def test_link_columns_are_replaced_where_they_stand_though_one_was_deleted(db, export, tmp_path):
    def exported():
        sa.export(db, "mine", ["two", "one"], tmp_path / "out.csv", format="table", overwrite=True)
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    header = [name for name in export("one", "two")["1"] if name != "one_relation"]
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    book.active.delete_cols(5)
    book.save(tmp_path / "edited.xlsx")
    sa.import_resource(db, "table", tmp_path / "edited.xlsx", name="mine", language="en")
    sa.decide(db, "mine", "one", "1", "o", "reject")
    first, second, *_ = exported()
    assert list(first) == [*header, "one_relation"]
    assert (first["one_id"], second["one_id"], second["one_relation"]) == ("", "o", "exact")


def test_sorting_one_words_rows_keeps_the_links_and_changes_the_ranks(db, tmp_path):
    rows = ("a", "port", "a place where ships load"), ("b", "port", "the left side of a ship")
    for name in ("mine", "one"):
        import_rows(db, tmp_path, name, *rows)
    sa.align(db, "mine", "one", method="cos", threshold=0.9)
    import_rows(db, tmp_path, "mine", *reversed(rows))
    assert not sa.unlinked(db, "mine", "one")
    assert sorted(link.pair for link in sa.links(db, "mine", "one")) == [("a", "a"), ("b", "b")]
    ranks = """MATCH (s:Sense {resource: 'mine'})-[entry:LEXICALIZED_AS]->()
               RETURN [s.id, s.ranks[0], entry.rank] AS ranks ORDER BY s.id"""
    assert [row["ranks"] for row in sa.query(db, ranks)] == [["a", 2, 2], ["b", 1, 1]]


def test_what_a_new_edition_leaves_to_do_is_said_until_it_is_done(db, cli, tmp_path):
    rows = ("o", "oar", OAR), ("m", "mast", "a tall spar")
    for name in ("mine", "one"):
        import_rows(db, tmp_path, name, *rows)
    sa.align(db, "mine", "one", method="cos")
    for sense in "om":
        sa.decide(db, "mine", "one", sense, sense, "accept")
    assert "`" not in cli("status").stdout
    import_rows(db, tmp_path, "mine", rows[0], ("m", "mast", "the nuts of the beech"))
    reminder = "mine and one have only reviewed links"
    assert reminder in cli("export", "mine", "one", "--output", tmp_path / "all.sssom.tsv").stderr
    assert (
        reminder not in cli("export", "mine", "one", "--reviewed-only", "--output", tmp_path / "r.ttl").stderr
    )
    assert reminder in cli("concepts", "mine", "one").stderr
    assert reminder in (shown := cli("status").stdout)
    assert "1 decision to look at again: `review mine one --stale`" in shown
    sa.align(db, "mine", "one", method="cos")
    assert reminder not in cli("status").stdout


@pytest.mark.parametrize(
    ("total_row", "last_name", "end"), [(False, "note", "E3"), (True, "note", "E4"), (False, "WN_ID", "C3")]
)
def test_a_range_formatted_as_a_table_takes_in_the_link_columns(tmp_path, total_row, last_name, end):
    names, added = ["term", "definition", last_name], ["wn_id", "wn_gloss"]
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet("Terms")
        options = {"columns": [{"header": name} for name in names], "data": [["oar", OAR, "x"]] * 2}
        sheet.add_table(0, 0, 2 + total_row, 2, options | {"total_row": total_row})
        sheet.add_table("A9:C11", options)
    add_columns(content.getvalue(), tmp_path / "out.xlsx", added, {"Terms": {2: "ab", 3: "cd"}}, {})
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    ours, other = sheet.tables.values()
    assert (ours.ref, ours.autoFilter.ref, other.ref) == (f"A1:{end}", f"A1:{end[0]}3", "A9:C11")
    assert ours.column_names == [cell.value for cell in sheet[ours.ref][0]]
    assert len({column.id for column in ours.tableColumns}) == len(ours.column_names)
