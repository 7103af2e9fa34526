"""What a dictionary's table holds in its cells."""

import json

import pytest

from semalign_neo.errors import InputError
from semalign_neo.readers import read
from semalign_neo.readers.markup import without_markup
from semalign_neo.readers.options import ReadOptions
from semalign_neo.readers.table_cells import glosses_in, one_line, words_in
from semalign_neo.tables.sources import in_memory


def senses(records, **options):
    return list(read("table", in_memory(records), ReadOptions(**options)).records)


@pytest.mark.parametrize(
    ("cell", "glosses"),
    [
        ("1) a bird; 2) a machine", ["a bird", "a machine"]),
        ("(1) a bird (2) a machine of 3.5 tons", ["a bird", "a machine of 3.5 tons"]),
        ("1 a bird\n2 a machine", ["a bird", "a machine"]),
        ("I. a bird II. a machine", ["a bird", "a machine"]),
        ("①鳥②機械", ["鳥", "機械"]),
        ("１．鳥　２．機械", ["鳥", "機械"]),
        ("١. طائر ٢. آلة", ["طائر", "آلة"]),
        ("(naut.) 1. a rope 2. a chain", ["(naut.) a rope", "(naut.) a chain"]),
        ("<ol><li>a bird<ul><li>grey</li></ul></li><li>a machine</li></ol>", ["a bird grey", "a machine"]),
        ("1.5 to 2.5 litres", None),
        ("1 or 2 things", None),
        ("1. Person Singular", None),
        ("1. und 2. Person", None),
        ("a test of (1) speed and (2) strength", None),
    ],
)
def test_numbered_senses(cell, glosses):
    assert glosses_in(without_markup(cell)) == (glosses or [cell])


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('<a href="x">R&amp;D</a><br/>m<sup>2</sup>', "R&D m²"),
        ("<i>if</i> a<b and c>d", "if a<b and c>d"),
        ("the <b> tag, the <br> tag and List<T>", None),
        ("<br>", None),
        ("?a=1&copy=2", None),
    ],
)
def test_html_becomes_text_and_other_text_stays(cell, text):
    assert one_line(without_markup(cell)) == (text or cell)


@pytest.mark.parametrize("nothing", ["-", "—", "N/A", "#N/A", "?"])
def test_a_sign_for_nothing_is_no_synonym_or_translation(nothing):
    (sense,) = senses([{"term": "oar", "gloss": "g"} | dict.fromkeys(("synonyms", "de", "example"), nothing)])
    assert (sense.lemmas, sense.translations, sense.examples) == (["oar"], [], [])


def test_lists_in_any_script():
    assert words_in("ميناء، مرفأ") == ["ميناء", "مرفأ"]
    assert words_in("港口，港湾") == ["港口", "港湾"]
    assert words_in("boat,4x4") == ["boat", "4x4"]


def test_a_numbered_senses_row_reads_as_that_sense():
    found = senses([{"id": "a", "word": "crane", "gloss": "1. a bird 2. a machine"}])
    again = senses([json.loads(sense.row) for sense in found])
    assert [(sense.id, sense.gloss, sense.position) for sense in again] == [
        (sense.id, sense.gloss, sense.position) for sense in found
    ]


@pytest.mark.parametrize(("labels", "pos"), [(["s", "v"], "noun"), (["s", "n"], "adjective")])
def test_outside_english_s_is_a_satellite_only_beside_n(labels, pos):
    records = [{"word": label, "gloss": "g", "pos": label} for label in labels]
    assert senses(records, language="es")[0].pos == pos


@pytest.mark.parametrize(
    ("header", "options", "expected"),
    [
        *[(name, {}, "en") for name in ("english", "EN", "en-GB", "Englisch", "English term", "translation")],
        *[(name, {}, "fr") for name in ("translation_fr", "Translation (French)", "français")],
        ("translation", {"gloss_language": "es"}, "es"),
        ("translation_pl", {}, "pl"),
        ("Notes", {"columns": {"translations": "Notes"}}, "en"),
        ("Notes", {"columns": {"translations_sw": "3"}}, "sw"),
        *[(name, {}, None) for name in ("German", "No.", "pl", "definition_en", "translation id", "source")],
    ],
)
def test_translation_columns(header, options, expected):
    (sense,) = senses([{"word": "Kai", "gloss": "g", header: "quay, wharf"}], language="de", **options)
    assert sense.translations == ([f"{expected}:quay", f"{expected}:wharf"] if expected else [])


def test_a_translation_may_give_its_own_language_and_must_have_one():
    options = {"columns": {"translations": "other"}}
    (sense,) = senses([{"word": "quay", "gloss": "g", "other": "deu:Kai; fr: quai"}], **options)
    assert sense.translations == ["de:Kai", "fr:quai"]
    with pytest.raises(InputError, match="row 1: the language of the translation 'Kai'"):
        senses([{"word": "quay", "gloss": "g", "other": "Kai"}], **options)
