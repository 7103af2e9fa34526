import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lexicons import FIXTURES, import_rows, lexicon

import semalign_neo as sa
from semalign_neo.text.matching import Headwords, matches, spelling_table


def headwords(forms, language, untidy):
    table = spelling_table(pa.array(forms), language, untidy=untidy, guessing=language == "en" and untidy)
    return Headwords(table, np.full(len(forms), -1), language)


def matched(left, right, language, both_untidy=False):
    met = matches(headwords(left, language, True), headwords(right, language, both_untidy))
    return {(left[one], right[other]) for one, other in zip(met.left, met.right, strict=True)}


@pytest.mark.parametrize(
    ("language", "ours", "theirs", "expected"),
    [
        ("en", "¹bow + bow II + 2. bow + bow_3", "bow", "all"),
        ("en", "B12 + CO2 + m² + km/h", "B + CO + m + h", ""),
        ("en", "ship + -ship + Pre-", "-ship + pre + pre-", "-ship=-ship + Pre-=pre-"),
        ("en", "- ship + ships", "ship + -ship", "- ship=ship + ships=ship"),
        ("sw", "-soma", "soma", "all"),
        ("en", "bar (n)", "bar + barn", "bar (n)=bar"),
        ("de", "Haus, ¨-er", "Haus + er", "Haus, ¨-er=Haus"),
        ("ja", "港「みなと」 + 港・湊", "港", "all"),
        ("en", "omega 3", "omega + omega-3", "omega 3=omega-3"),
        ("en", "colo(u)r(ed)", "color + colour + coloured", "all"),
        ("en", "(sea) anchor", "anchor + sea anchor", "all"),
        ("en", "har·bor + har|bor + har\u00adbor", "harbor", "all"),
        ("en", "trick or treat", "trick or treat + treat", "trick or treat=trick or treat"),
        ("en", "dry\ndock", "dry dock + dock", "dry\ndock=dry dock"),
        ("en", "1,2-diol", "1 + 2-diol", ""),
        ("en", "rose", "rose + rosé", "rose=rose"),
        ("en", "cafe", "café", "all"),
        ("de", "Maße + Masse", "Maße + Masse", "Maße=Maße + Masse=Masse"),
        ("de", "Maße + Masse", "Masse", "Masse=Masse"),
        ("de", "MASSE", "Maße + Masse", "all"),
        ("de", "Strasse", "Straße", "all"),
        ("de", "STRASSE + STRAẞE", "Straße", "all"),
        ("de", "schon + SCHON", "schön", ""),
        (
            "de",
            "Boje, die; -, -n + Boje f. + Boje {f} + Boje, f, -n + die Boje (-n) + Boje -n",
            "Boje",
            "all",
        ),
        ("de", "die Boje, -n", "die + n", ""),
        ("de", "Kai oder Pier", "Kai + Pier", "all"),
        ("fr", "l’école + ECOLE + école n.f.", "école", "all"),
        ("fr", "cote", "côte + côté", ""),
        ("es", "el año", "ano + año", "el año=año"),
        ("it", "àncora", "ancora + ancorà", "àncora=ancora"),
        ("sv", "får", "far", ""),
        ("lv", "kāzas", "kazas", ""),
        ("vi", "má", "ma + mà", ""),
        ("hi", "कुल", "कल", ""),
        ("ja", "かき", "かぎ", ""),
        ("zh", "港口，港湾 + 港口〔名〕", "港口", "all"),
        ("tr", "SINIR + SİNİR", "sınır + sinir", "SINIR=sınır + SİNİR=sinir"),
        ("tr", "SINIR", "sinir", ""),
        ("el", "ΝΟΜΟΣ", "νόμος + νομός", "all"),
        ("el", "νόμος", "νομός", ""),
        ("el", "ΑΓΙΟΣ ΤΟΠΟΣ", "άγιος τόπος", "all"),
        ("ru", "за́мок + замо́к + замок", "замок", "all"),
        ("ru", "за́мок", "за́мок + замо́к", "за́мок=за́мок"),
        ("ru", "елка + мой", "ёлка + мои", "елка=ёлка"),
        ("hr", "kȕća", "kuća + kuca", "kȕća=kuća"),
        ("la", "mālum + malum", "mālum + malum", "mālum=mālum + malum=malum"),
        ("la", "amīcus, -ī, m.", "amicus", "all"),
        ("he", "ספר", "סֵפֶר", "all"),
        ("ar", "سفينة، مركب + مـركب", "مَرْكَب", "all"),
        ("fa", "كتاب", "کتاب", "all"),
        ("en", "km/h + AC/DC + and/or", "km + AC + DC + or", ""),
        ("en", "axe/ax + 1axe + • axe?", "axe", "all"),
        ("en", "give sth up", "give up", "all"),
        ("en", "U.S.A. + manœuvre", "USA + manoeuvre", "U.S.A.=USA + manœuvre=manoeuvre"),
        ("de", "Lehrer/in + Lehrer*innen", "Lehrer + in + innen", "Lehrer/in=Lehrer + Lehrer*innen=Lehrer"),
        ("de", "etw. kaufen", "kaufen", "all"),
        ("fr", "oeuvre", "œuvre", "all"),
        ("es", "ARBOL + árbol s.m. + ANO", "árbol + año", "ARBOL=árbol + árbol s.m.=árbol"),
        ("ru", "маяк м. + м\u00e1як", "маяк", "all"),
        ("he", "בית־ספר", "בית ספר", "all"),
        ("ja", "みなと【港】 + 港１ + 港¹", "港", "all"),
        ("ko", "배01 + 배²", "배", "all"),
        ("zh", "能干 + 能干的", "能干+的", "all"),
    ],
)
def test_which_headwords_are_one_word(language, ours, theirs, expected):
    pairs = {tuple(pair.split("=")) for pair in expected.split(" + ") if pair}
    if expected == "all":
        pairs = {(one, other) for one in ours.split(" + ") for other in theirs.split(" + ")}
    assert matched(ours.split(" + "), theirs.split(" + "), language) == pairs


def test_two_dictionaries_need_not_write_headwords_alike():
    found = matched(["der Hafen", "Bank 1"], ["Hafen, der", "Bank²"], "de", both_untidy=True)
    assert found == {("der Hafen", "Hafen, der"), ("Bank 1", "Bank²")}


def test_a_typed_word_is_matched_likewise():
    words = ["Straße", "Straßenbahn", "Landstraße", "Maße", "Masse", "Brücke"]
    german = lexicon(*((word, None, "g") for word in words), language="de")

    def forms(entries):
        return german.entries["form"].take(entries).to_pylist()

    assert forms(german.entries_of(["STRASSE", "die Maße"])) == ["Maße", "Straße"]
    assert forms(german.entries_like("Bruecke", guessing=True)) == ["Brücke"]
    assert forms(german.search("STRASSE", within_words=False)) == words[:2]
    assert forms(german.search("straße", within_words=True)) == words[:3]


def test_show_matches_words_by_their_language(db, tmp_path):
    words = ["SINIR", "sinir", "İskele¹", "kıyı | sahil"]
    import_rows(db, tmp_path, "az", *((str(n), word, "g") for n, word in enumerate(words)), language="az")
    for typed, word in zip(["sınır", "SİNİR", "iskele", "Sahil"], words, strict=True):
        assert [sense.lemmas for sense in sa.show(db, typed)] == [[word]]
    sa.import_resource(db, "wordnet", FIXTURES / "wordnet")
    assert sa.show(db, "the CRANE²") == sa.show(db, "crane") != []


def test_show_needs_no_accents_in_a_public_english_resource(db, tmp_path):
    entry = '{"word": "%s", "lang": "English", "lang_code": "en", "senses": [{"glosses": ["a gloss"]}]}\n'
    words = ["résumé", "rose", "rosé"]
    (path := tmp_path / "loans.jsonl").write_text("".join(entry % word for word in words), "utf-8")
    sa.import_resource(db, "wiktionary", path, name="loans")
    for typed, word in zip(["resume", "rose", "rosé"], words, strict=True):
        assert [sense.lemmas for sense in sa.show(db, typed) if sense.resource == "loans"] == [[word]]


@given(st.lists(st.text("aB1 _'.-(é", min_size=1, max_size=5), min_size=1))
def test_the_quick_way_gives_plain_english_the_same_spellings(forms):
    quick, usual = (
        spelling_table(pa.array(forms), code, untidy=False, guessing=False) for code in ("en", "nl")
    )
    assert quick.sort_by("entry") == usual.sort_by("entry")


some_forms = st.lists(st.text("aāsßSIı ,()1²\u0301\u200c", min_size=1, max_size=5), min_size=1, max_size=6)


@given(some_forms, some_forms, st.sampled_from(["en", "la", "tr"]))
def test_matching_is_symmetric_and_a_headword_matches_itself(left, right, language):
    assert matched(left, right, language, True) == {
        pair[::-1] for pair in matched(right, left, language, True)
    }
    assert {(form, form) for form in left} <= matched(left, left, language)
