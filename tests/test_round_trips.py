"""A table that is exported with its links, imported again, and worked on further."""

import openpyxl
import pytest
from lexicons import import_rows

import semalign_neo as sa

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
    assert export("one")["2"]["two_id"] == "o"  # the sheet now holds the only copy


def test_a_row_of_several_senses_tells_which_has_each_link(export):
    rows = export("one")
    assert [rows[n]["one_auto_remark"] for n in "13"] == [None, "For the sense 3~1."]
