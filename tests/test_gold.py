"""Reading gold files, and building gold sets."""

import numpy as np
import pytest

import semalign_neo as sa
from semalign_neo.alignment.comparison import Comparison
from semalign_neo.learning.gold import read_gold
from semalign_neo.lexicon import Lexicon
from semalign_neo.tables.rows import read_rows

HEADER = "source_id\ttarget_id\trelation\n"
ROWS = "00000001-n\tb1\texact\n00000002-n\tb1\tnone\n00000002-n\tb2\tbroader\n00000003-v\tb3\texact\n"


@pytest.fixture(scope="module")
def comparison():
    left = [
        sa.Sense("00000001-n", "the side of a river", ["bank"], "noun", sense_keys=["bank%1:17:01::"]),
        sa.Sense("00000002-n", "a firm that keeps money", ["bank", "lender"], "noun"),
        sa.Sense("00000003-v", "to tilt", ["tip"], "verb"),
    ]
    right = [
        sa.Sense("b1", "a shore", ["bank"], "noun"),
        sa.Sense("b2", "a savings firm", ["bank"], "noun"),
        sa.Sense("b3", "to lean", ["tip"], "verb"),
        sa.Sense("b4", "one who lends", ["lender"], "noun"),
    ]
    return Comparison.between(
        Lexicon.from_senses(sa.Resource("a"), left), Lexicon.from_senses(sa.Resource("b"), right)
    )


@pytest.fixture
def read(comparison, tmp_path):
    def gold(text, encoding="utf-8", **options):
        (tmp_path / "gold").write_bytes(text.encode(encoding))
        return read_gold(tmp_path / "gold", comparison, **options)

    return gold


def listed(gold):
    return list(zip(*list(gold.columns(np.arange(len(gold))).values())[:3], strict=True))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ((HEADER + ROWS).replace("\n", "\r\n"), "utf-16"),
        ((HEADER + ROWS + "\t\t\n").replace("\t", ";").replace("exact", " Exact "), "utf-8-sig"),
        (HEADER + "".join(reversed(ROWS.splitlines(True))) + ROWS, "utf-8"),
        (HEADER + ROWS.replace("00000001-n", "bank%1:17:01::").replace("b3", "b:b3"), "utf-8"),
        (
            HEADER
            + "b1\t00000001-n\texact\nb1\t00000002-n\tnone\nb2\t00000002-n\tnarrower\nb3\t00000003-v\texact\n",
            "utf-8",
        ),
    ],
    ids=["unicode text", "excel csv", "shuffled and doubled", "keys", "other direction"],
)
def test_the_same_labels_however_saved(read, text, encoding):
    assert listed(read(text, encoding)) == [tuple(line.split("\t")) for line in ROWS.splitlines()]


def test_the_papers_format(read):
    gold = read("# offset ; pos\n1 ; noun ; bank ; b1 ; 1\r\n00000003 ; verb ; tip ; b3 ; 0\n")
    assert listed(gold) == [("00000001-n", "b1", "link"), ("00000003-v", "b3", "none")]


def test_unknown_ids_and_disputed_pairs_are_reported(read, capsys):
    gold = read(HEADER + ROWS + "00000001-n\tgone\texact\n00000001-n\tb1\tnone\n")
    assert (len(gold), gold.unresolved, gold.linked.sum()) == (4, ["gone"], 3)
    said = capsys.readouterr().err
    assert "'gone', line 6" in said
    assert "both ways" in said


def test_a_sense_joins_the_groups_of_its_lemmas(read):
    gold = read(HEADER + ROWS + "00000002-n\tb4\texact\n")
    assert gold.lemmas.tolist() == ["bank", "bank", "bank", "lender", "tip"]
    assert gold.groups.tolist() == [0, 0, 0, 0, 1]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (HEADER + ROWS.replace("0000000", "1000000"), "another version.*4 of its 4 rows name no sense of a"),
        (HEADER + "00000001-n\tb3\texact\n00000003-v\tb1\tnone\n", "another version.*share no lemma"),
        (
            "source_id\ttarget_id\trelation\ttarget_gloss\n00000001-n\tb2\texact\ta shore\n",
            "another gloss than b",
        ),
        (HEADER + "00000001-n\tb1\tmaybe\n", "line 2: 'maybe' is not a label"),
        (HEADER + "00000001-n\tb1\t\n", "line 2: '' is not a label"),
        ("source_id\ttarget_id\n00000001-n\tb1\n", "no column for the relation"),
        ("1 ; noun ; bank ; b1 ; 1\n2 ; noun\n", "line 2: expected"),
        (HEADER, "lists no pairs"),
    ],
)
def test_refused_with_the_reason(read, text, reason):
    with pytest.raises(sa.InputError, match=reason):
        read(text)


def test_ids_that_both_resources_have_are_told_apart_by_the_glosses():
    sides = {"de": ("Ufer", "Kran"), "en": ("crane", "shore")}
    lexicons = [
        Lexicon.from_senses(
            sa.Resource(code, language=code),
            [sa.Sense(str(number), f"about {word}", [word]) for number, word in enumerate(words)],
        )
        for code, words in sides.items()
    ]
    row = {"source_id": "1", "target_id": "0", "relation": "exact", "source_gloss": "about shore"}
    assert listed(read_gold([row], Comparison.between(*lexicons))) == [("0", "1", "exact")]


def test_partial_takes_the_rows_that_fit(read):
    gold = read(HEADER + ROWS.replace("b1", "x").replace("b2", "y"), partial=True)
    assert (len(gold), len(gold.unresolved)) == (1, 3)


def written(path):
    return {tuple(row.cells[:3]) for row in read_rows(path, {"source_id": []}).rows}


def test_gold_through_a_pivot(db, cli, tmp_path):
    senses = {"a": "a1 bank,a2 bank", "p": "p1 bank,p2 bank", "b": "b1 bank,b2 bank,b3 shore"}
    for name, entries in senses.items():
        rows = "".join(f"{entry.replace(' ', ',')},meaning {entry}\n" for entry in entries.split(","))
        (tmp_path / f"{name}.csv").write_text("id,lemma,gloss\n" + rows)
        sa.import_resource(db, "table", tmp_path / f"{name}.csv")
    left, right, output = (tmp_path / name for name in ("left.tsv", "right.tsv", "out.tsv"))
    left.write_text(HEADER + "p1\ta1\texact\np1\ta2\tnone\np2\ta2\tbroader\n")
    right.write_text(HEADER + "p1\tb1\texact\np1\tb2\tnone\np2\tb2\texact\np1\tb3\texact\n")
    command = (
        "gold",
        "pivot",
        "a",
        "b",
        "--via",
        "p",
        "--source-gold",
        left,
        "--target-gold",
        right,
        "--output",
    )
    made = cli(*command, output, "--json").json
    assert written(output) == {
        ("a1", "b1", "exact"),
        ("a1", "b2", "none"),
        ("a2", "b1", "none"),
        ("a2", "b2", "narrower"),
    }
    assert (made["links"], made["non_links"], made["polysemy"], made["one_candidate"]) == (2, 2, 2, 0)
    assert cli("gold", "describe", "a", "b", "--gold", output, "--json").json == made | {"gold": "out.tsv"}
    assert "would be lost" in cli(*command, left).stderr


def test_gold_from_wiktionarys_links(db, cli, tmp_path):
    def dump(project, pages):
        body = "".join(
            f"<page><title>{title}</title><ns>0</ns><revision><text>{text}</text></revision></page>"
            for title, text in pages.items()
        )
        site = f"<siteinfo><base>https://de.{project}.org/wiki/Start</base></siteinfo>"
        (path := tmp_path / f"{project}.xml").write_text(
            f'<mediawiki xml:lang="de">{site}{body}</mediawiki>', "utf-8"
        )
        sa.import_resource(db, project, path)

    entry = """== Bank ({{Sprache|Deutsch}}) ==
=== {{Wortart|Substantiv|Deutsch}} ===
{{Bedeutungen}}
:[1] langer Sitz
:[2] Haus für Geld
:[3] Untiefe aus Sand
{{Referenzen}}
:[1] {{Wikipedia|Bank (Möbel)}}
:[2] {{Wikipedia|Kreditinstitut}}
:[3] {{Wikipedia|Sandbank}}
"""
    dump("wiktionary", {"Bank": entry})
    titles = "Bank (Möbel)", "Bank (Meer)", "Kreditinstitut"
    dump("wikipedia", {title: f"Dies ist der ganze Artikel über {title}, in einem Satz." for title in titles})
    done = cli("gold", "wikipedia", "wt", "wp", "--output", tmp_path / "out.xlsx")
    assert "Of 3 links, 1 name no article of wp, and 1 an article with another title" in done.stderr
    assert {row[1:] for row in written(tmp_path / "out.xlsx")} == {
        ("Bank (Möbel)", "exact"),
        ("Bank (Meer)", "none"),
    }
    assert cli("gold", "wikipedia", "wp", "wt", "--output", tmp_path / "other.tsv").status == 2
