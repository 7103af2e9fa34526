import bz2
import re
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading import read_all

from semalign_neo import readers
from semalign_neo.errors import InputError
from semalign_neo.readers.mediawiki import dump, wikipedia_page, wiktionary_page
from semalign_neo.readers.mediawiki.dump import Page, Site
from semalign_neo.readers.options import ReadOptions
from semalign_neo.records import Form, Sense

WIKIPEDIA = Path(__file__).parent / "fixtures/wikis/wikipedia.xml"
WIKTIONARY = WIKIPEDIA.with_name("wiktionary.xml")


def read(kind, path, **options):
    reading = readers.read(kind, path, ReadOptions(**options))
    reading.records = list(reading.records)
    return [record for record in reading.records if isinstance(record, Sense)], reading


def test_a_lead_is_plain_text_with_links_through_redirects():
    (crane, *_), reading = read("wikipedia", WIKIPEDIA)
    assert crane.gloss == "A crane (grue) lifts up to 90 t with a powered drum and wires & hooks."
    assert (crane.id, crane.lemmas, crane.pos) == ("Crane (machine)", ["Crane"], "noun")
    assert crane.relations == [("link", "Winch"), ("link", "Wire rope")]
    assert (crane.categories, crane.translations) == (["Lifting equipment"], ["de:Kran"])
    assert crane.url == "https://en.wikipedia.org/wiki/Crane_(machine)"
    assert (reading.language, sum(reading.skipped.values())) == ("en", 5)


def test_redirects_and_disambiguation_pages_give_lemmas():
    (_, winch, rope), _ = read("wikipedia", WIKIPEDIA)
    assert (winch.lemmas, winch.ranks) == (["Winch", "Winding drum", "Windlass", "Crane"], [1, 1, 1, 2])
    assert rope.lemmas == ["Wire rope"]


@pytest.mark.parametrize(
    ("lemma", "links"), [("Windlass", {"Winch": []}), ("Crane", {"Crane (machine)": ["Winch"], "Winch": []})]
)
def test_only_wanted_pages_are_kept(lemma, links):
    senses, reading = read("wikipedia", WIKIPEDIA, wanted=lemma.__eq__)
    assert {sense.id: [target for _, target in sense.relations] for sense in senses} == links
    assert reading.skipped["lemma not wanted"] == 3 - len(links)


def test_an_old_schema_in_another_language_as_multistream(tmp_path):
    old = re.sub(r"<ns>\d</ns>|<redirect[^>]*>", "", WIKIPEDIA.read_text("utf-8")).replace("0.11", "0.3")
    for english, finnish in {"Category": "Luokka", "File": "Tiedosto", "#REDIRECT": "#OHJAUS"}.items():
        old = old.replace(english, finnish)
    streams = re.split("(?=<page>)", old.replace("Disambiguation", "Täsmennyssivu"))
    (tmp_path / "old").write_bytes(b"".join(bz2.compress(part.encode()) for part in streams))
    assert read("wikipedia", tmp_path / "old")[0] == read("wikipedia", WIKIPEDIA)[0]


def test_workers_give_the_same_senses_and_the_same_line_numbers(tmp_path, monkeypatch):
    header, page, pages = WIKIPEDIA.read_text("utf-8").removesuffix("</mediawiki>\n").partition("<page>")
    copies = [(page + pages).replace("</title>", f" {n}</title>") for n in range(12)]
    whole, broken = tmp_path / "whole.xml", tmp_path / "broken.xml"
    whole.write_text("".join([header, *copies, "</mediawiki>"]), "utf-8")
    broken.write_text("".join([header, *copies, "<page>&</page>", *copies, "</mediawiki>"]), "utf-8")
    alone, _ = read("wikipedia", whole)
    monkeypatch.setattr(dump, "_EXCERPT_BYTES", 1500)
    assert read("wikipedia", whole)[0] == alone
    with pytest.raises(InputError, match=f"broken.xml, line {len(whole.read_bytes().splitlines())}:"):
        read("wikipedia", broken)


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import pathlib, sys\n"
        "from semalign_neo.readers import read\n"
        "from semalign_neo.readers.mediawiki import dump\n"
        "dump._EXCERPT_BYTES = 500\n"
        "print(len(list(read('wikipedia', pathlib.Path(sys.argv[1])).records)))\n"
    )
    assert subprocess.check_output([sys.executable, script, WIKIPEDIA], text=True).split() == ["3"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</mediawiki>", "", "the XML cannot be read"),
        ("{{Empty list}}", "{{" * 300, r"line \d+: a record is nested deeper"),
        ("{{Empty list}}", "x" * 2**25, r"line \d+: a record is larger"),
        ("en.wikipedia", "en.wiktionary", "`kind` wiktionary"),
    ],
    ids=["cut short", "deep", "large", "wrong project"],
)
def test_refusals(tmp_path, old, new, message):
    (tmp_path / "bad").write_text(WIKIPEDIA.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=message):
        read("wikipedia", tmp_path / "bad")


def test_german_senses_and_their_links_to_wikipedia():
    senses, reading = read("wiktionary", WIKTIONARY)
    assert [(sense.gloss, sense.labels, sense.wikipedia) for sense in senses] == [
        ("Stange, die das Segel trägt", ["Seefahrt"], ["Schiffsmast"]),
        ("hoher Träger", ["Technik"], []),
        ("für Leitungen", ["Technik"], ["Freileitungsmast"]),
        ("Pfahl für eine Fahne", [], []),
        ("das Füttern von Schlachtvieh", ["ugs."], ["Mast"]),
    ]
    assert senses[0].word_relations == [("link", "Stange"), ("link", "Segel"), ("hypernym", "Rundholz")]
    assert senses[0].examples == ["Der Mast brach im Sturm."]
    assert senses[2].relations == [("subsense_of", senses[1].id)]
    assert [sense.translations for sense in senses] == [["en:mast"], ["en:pole"], [], ["en:pole"], []]
    assert {record.form for record in reading.records if isinstance(record, Form)} == {"Masten", "Mastes"}
    assert [sense.gloss for sense in read("wiktionary", WIKTIONARY, language="en")[0]] == ["ein Familienname"]
    assert read("wiktionary", WIKTIONARY, wanted="Baum".__eq__)[1].records == []


def test_other_editions_are_sent_to_kaikki(tmp_path):
    french = WIKTIONARY.read_text("utf-8").replace('"de"', '"fr"').replace("dewikt", "frwikt")
    (tmp_path / "fr.xml").write_text(french, "utf-8")
    with pytest.raises(InputError, match=r"kaikki\.org/frwiktionary"):
        read("wiktionary", tmp_path / "fr.xml")


MARKUP = "{{ }} [[ ]] | = '' ''' <ref> </ref> <!-- --> File: lang convert K Wikipedia &#0; : [1] [a] x ( ; )"


@given(st.lists(st.sampled_from([*MARKUP.split(), " ", "\n", "\n{|", "\n|}", "\n==", "\n:[2]"])).map("".join))
def test_broken_wikitext_never_fails(text):
    *_, sense = wikipedia_page.parse(Site(), Page("A", text, None, 1))
    gloss = sense.gloss if sense else ""
    assert "\n" not in gloss and "<!--" not in gloss
    entry = "== A ({{Sprache|Deutsch}}) ==\n=== {{Wortart|Verb}} ===\n{{Bedeutungen}}\n:[1] " + text
    records, skipped = wiktionary_page.parse(Site(), "Deutsch", Page("A", entry, None, 1))
    assert (records or skipped) and all(record.gloss for record in records)


def test_real_articles_are_free_of_markup(shared_data):
    (dump,) = (shared_data / "formats/wikipedia-xml").glob("enwiki*")
    senses, reading = read("wikipedia", dump)
    assert (len(senses), reading.skipped["disambiguation page"]) == (97, 8)
    assert not [sense.id for sense in senses if re.search(r"[{}|]|\[\[|''|<[a-z/]|&\w+;", sense.gloss)]
    assert "ANOVA" in next(sense for sense in senses if sense.id == "Analysis of variance").lemmas


def test_a_real_german_export(shared_data):
    senses, _ = read("wiktionary", shared_data / "formats/wiktionary-xml/WiktionaryTestData_de_20080617.xml")
    assert [sense.wikipedia for sense in senses if sense.lemmas == ["Mönch"]] == [["Mönch"], [], [], [], []]


def test_the_parts_of_a_dump_are_one_resource(tmp_path):
    header, *pages = WIKIPEDIA.read_text("utf-8").removesuffix("</mediawiki>\n").split("<page>")
    parts = [tmp_path / f"enwiki-2026-10-01-p{number}.xml" for number in (1, 2)]
    for path, some in zip(parts, (pages[:2], pages[2:]), strict=True):
        path.write_text("<page>".join([header, *some]) + "</mediawiki>", "utf-8")
    (tmp_path / "SHA256SUMS").write_text("no export")

    def without_places(source):
        return [msgspec.structs.replace(sense, place="") for sense in read_all("wikipedia", source).senses]

    assert without_places(tmp_path) == without_places(parts) == without_places(WIKIPEDIA)
    assert read_all("wikipedia", tmp_path).about.version == "2026-10-01"
    parts[1].write_text(parts[1].read_text("utf-8").replace("en.wikipedia", "de.wikipedia"), "utf-8")
    with pytest.raises(InputError, match="different wikis"):
        read_all("wikipedia", tmp_path)
    parts[1].write_text("")
    with pytest.raises(InputError, match=r"p2\.xml, line 1"):
        read_all("wikipedia", tmp_path)
