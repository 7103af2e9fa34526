import csv
import gzip
import io
import json

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from semalign_neo.errors import InputError
from semalign_neo.readers import read
from semalign_neo.readers.options import ReadOptions
from semalign_neo.readers.table import NEEDED
from semalign_neo.records import Sense
from semalign_neo.tables.rows import read_rows

HEADER = ["Headword", "Part of speech", "Meaning (English)"]
ROWS = [
    ["null", "n.", "no value; nothing, at all"],
    ["007", "NOUN", 'a spy\'s "code" number'],
    ["café", "", "a small\nrestaurant"],
]
SENSES = [
    ("null~n", "noun", "no value; nothing, at all"),
    ("007~n", "noun", 'a spy\'s "code" number'),
    ("café", None, "a small restaurant"),
]


def delimited(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "terms"


def senses(file, content=None, **options):
    if content is not None:
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [each for each in read("table", file, ReadOptions(**options)).records if isinstance(each, Sense)]


def brief(found):
    return [(sense.id, sense.pos, sense.gloss) for sense in found]


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_table_as_people_save_it(file, delimiter, encoding):
    rows = [[], HEADER, ROWS[0], ["", "", ""], HEADER, *ROWS[1:]]
    content = ('"Our" terms, 3rd draft\r\n' + delimited(rows, delimiter)).encode(encoding)
    assert brief(senses(file, content)) == brief(senses(file, gzip.compress(content))) == SENSES


def test_a_legacy_encoding_must_be_named(file):
    content = delimited([HEADER, *ROWS]).encode("cp1252")
    with pytest.raises(InputError, match=r"line 4.*`encoding`: windows-1252"):
        senses(file, content)
    assert brief(senses(file, encoding="windows-1252")) == SENSES


@pytest.mark.parametrize(
    "glosses", [['"cheers"', 'say "hi"'], ['"open', '5"', "last"], ['"never closed', "x"]]
)
def test_quotes_in_unquoted_tsv_are_text(file, glosses):
    content = "word\tgloss\n" + "".join(f"w{n}\t{gloss}\n" for n, gloss in enumerate(glosses))
    assert [sense.gloss for sense in senses(file, content)] == glosses


def test_optional_columns_and_the_rows_own_cells(file):
    header = ["Note", "ID", "term", "definition", "Synonyms", "Example", "Domain", "", "Note"]
    cells = [
        "a ",
        "x1",
        "glycol",
        "an alcohol",
        "1,2-diol, diol",
        "Add it; stir.|Wait.",
        "chem; old",
        "b",
        "c",
    ]
    (sense,) = senses(file, delimited([header, cells]))
    assert (sense.id, sense.place, sense.lemmas) == ("x1", "line 2", ["glycol", "1,2-diol", "diol"])
    assert (sense.examples, sense.labels) == (["Add it; stir.", "Wait."], ["chem", "old"])
    assert list(json.loads(sense.row).values()) == cells


def test_columns_named_by_option(file):
    (sense,) = senses(
        file, "word,Latin,text\nwolf,lupus,a wild dog\n", columns={"lemma": "latin", "gloss": "text"}
    )
    assert (sense.lemmas, sense.gloss) == (["lupus"], "a wild dog")


def test_incomplete_rows_are_counted(file):
    file.write_text("word,gloss\na,\n,b\nc\nd,e\n")
    reading = read("table", file, ReadOptions())
    assert [(record.position, record.id) for record in reading.records] == [
        (2, None),
        (3, None),
        (4, None),
        (5, "d"),
    ]
    assert reading.skipped == {"no gloss": 2, "no lemma": 1}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("cat,a pet\n", "line 1: found 'cat', 'a pet', but no column for the gloss"),
        ("word,term,gloss\na,b,c\n", "'word' and 'term' could each be the lemma"),
        ("word,gloss\na,b\ncat,small, furry\n", "line 3: 3 cells under a header of 2"),
        ('word,gloss\na,b\ncat,"small\ndog,big\n', "line 3: a quoted cell does not end"),
        ("word,gloss\na," + "b" * 2**24, "line 2: a record is larger than the limit"),
        (b"PK\x03\x04 cut short", "cannot be read as a workbook"),
    ],
    ids=lambda value: str(value[:20]),
)
def test_refusals_name_place_and_cause(file, content, message):
    with pytest.raises(InputError, match=message):
        senses(file, content)


def test_a_workbook(file):
    with xlsxwriter.Workbook(file) as book:
        book.add_worksheet("Read me").write(0, 0, "Terms are on the next sheet")
        sheet = book.add_worksheet("Terms")
        sheet.merge_range(1, 2, 1, 3, "Glossary")
        sheet.write_row(3, 2, ["Term", "Definition"])
        sheet.merge_range(4, 2, 5, 2, "bank")
        sheet.write_column(4, 3, ["a slope", "a lender", "a dozen", "not false"])
        sheet.write_column(6, 2, [12, True])
    assert [(sense.lemmas[0], sense.gloss, sense.place) for sense in senses(file)] == [
        ("bank", "a slope", "sheet Terms, row 5"),
        ("bank", "a lender", "sheet Terms, row 6"),
        ("12", "a dozen", "sheet Terms, row 7"),
        ("TRUE", "not false", "sheet Terms, row 8"),
    ]


def test_two_sheets_of_terms_need_a_choice(file):
    with xlsxwriter.Workbook(file) as book:
        for name in ("Old", "New"):
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ["term", "definition"])
            sheet.write_row(1, 0, ["a", name])
    with pytest.raises(InputError, match=r"'Old', 'New'.*`sheet`"):
        senses(file)
    assert senses(file, sheet="new")[0].gloss == "New"


@given(
    st.lists(st.tuples(*[st.text('a"é,;| \n', max_size=6).map("x{}".format)] * 2)), st.sampled_from(",;\t")
)
def test_whatever_a_spreadsheet_writes_comes_back(file, rows, delimiter):
    file.write_bytes(delimited([("left", "right"), *rows], delimiter).encode())
    assert [tuple(row.cells) for row in read_rows(file, {"left": [], "right": []}).rows] == rows


def test_real_tables(shared_data):
    webster = read("table", shared_data / "resources/webster-1913.tsv.xz", ReadOptions())
    assert brief([next(iter(webster.records))])[0][:2] == ("a-mornings.r.1", "adverb")
    german = read_rows(shared_data / "resources/wiktionary-de-glosses.tsv.xz", NEEDED)
    quoted = next(row for row in german.rows if row.fields["lemma"] == "Tu Felix Franconia")
    assert quoted.fields["gloss"].count('"') == 2
