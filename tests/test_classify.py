import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import semalign_neo as sa
from semalign_neo.alignment.gloss_pairs import gloss_table
from semalign_neo.alignment.methods import method_named
from semalign_neo.alignment.model_file import Model
from semalign_neo.readers.mwsa import GlossPair
from semalign_neo.records import INVERSE
from semalign_neo.similarity.rivalry import sinkhorn
from semalign_neo.text.glosses import cleaned

ENGLISH = {
    "crane": [
        (
            "a tall wading bird with long legs and a long neck",
            "A large long-necked bird that wades in marshes.",
        ),
        ("a machine that lifts heavy loads", "A device for raising and moving heavy weights."),
    ],
    "seal": [
        ("a marine mammal with flippers", "A fish-eating sea mammal that breeds on land."),
        (
            "a stamp pressed into wax to authenticate a document",
            "An emblem impressed on wax; a stamp of authority.",
        ),
        ("a tight closure that stops leaks", "A closure that keeps a joint from leaking."),
    ],
}
GERMAN = {
    "Schloss": [
        ("Vorrichtung zum Verschließen einer Tür", "Eine Vorrichtung, mit der Türen verschlossen werden."),
        ("prächtiges Wohngebäude des Adels", "Ein großes Gebäude, in dem Adelige prächtig wohnen."),
    ]
}


def rows_of(words):
    """Every pair of each word's glosses. Those written side by side are the links."""
    return [
        [lemma, "noun", one, other, "exact" if i == j else "none"]
        for lemma, senses in words.items()
        for i, (one, _) in enumerate(senses)
        for j, (_, other) in enumerate(senses)
    ]


def text_of(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


@pytest.fixture
def write(tmp_path):
    def written(rows, name="pairs.tsv") -> Path:
        (tmp_path / name).write_text(text_of(rows), encoding="utf-8")
        return tmp_path / name

    return written


@pytest.mark.parametrize(
    ("words", "options"),
    [
        (ENGLISH, ["--language", "en"]),
        (GERMAN, ["--language", "de"]),
        (GERMAN, ["--language", "de", "--encoder", "none"]),
    ],
)
def test_rows_come_back_in_order_with_a_relation(run_cli, write, words, options):
    rows = rows_of(words)
    assert run_cli("classify", write([row[:4] for row in rows]), *options).stdout == text_of(rows)


def test_given_labels_order_and_other_words_change_nothing(write):
    rows = rows_of(ENGLISH)
    whole = sa.classify(write(rows), "en")
    assert sa.classify(write([[*row[:4], "related"] for row in rows[::-1]]), "en") == whole[::-1]
    assert sa.classify(write(rows[:4]), "en") == whole[:4]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_a_spreadsheet_reads_like_a_clean_one(write, tmp_path, encoding):
    saved = tmp_path / "saved.txt"
    saved.write_text(text_of(rows_of(GERMAN)) + "\n", encoding=encoding, newline="\r\n")
    assert sa.classify(saved, "deu", encoder="none") == sa.classify(
        write(rows_of(GERMAN)), "de", encoder="none"
    )


def test_a_gloss_that_covers_two_senses_is_broader_from_either_side(write):
    both = "to damage with fire; to feel a stinging pain; to use up as fuel"
    rows = [["burn", "verb", both, one] for one in ("damage by fire", "feel a sharp stinging", "use as fuel")]
    found = [each.relation for each in sa.classify(write(rows), "en")]
    turned = sa.classify(write([[*row[:2], row[3], row[2]] for row in rows]), "en")
    assert "broader" in found and "narrower" not in found
    assert [INVERSE.get(each.relation, "none") for each in turned] == found


def test_records_are_read_by_the_names_of_their_columns():
    record = {"target_gloss": "land beside a river", "source_gloss": "the side of a river", "lemma": "bank"}
    (found,) = sa.classify([record], "en", encoder="none")
    assert (found.lemma, found.pos, found.source_gloss) == ("bank", "", "the side of a river")
    with pytest.raises(sa.InputError, match="Name them lemma, source_gloss and target_gloss"):
        sa.classify([{"one": "a", "other": "b", "lemma": "bank", "pos": "noun"}], "en")


def test_only_the_copy_of_a_gloss_is_exact(write):
    glosses = ["a small boat driven by oars", "a small boat driven by oars or by a sail"]
    rows = [["skiff", "noun", one, other] for one in glosses for other in glosses]
    assert [each.relation == "exact" for each in sa.classify(write(rows), "en")] == [True, False, False, True]


def test_empty_glosses_are_not_alike(write):
    assert sa.classify(write([["crane", "noun", "", ""]]), "en")[0].relation == "none"
    assert sa.classify(write([]), "en") == []


def test_bad_files_are_refused_with_their_line(run_cli, write, tmp_path):
    done = run_cli("classify", write([*rows_of(ENGLISH)[:2], ["crane,noun,a,b"]]), "--language", "en")
    assert (done.status, done.stdout) == (2, "") and "line 3" in done.stderr
    with pytest.raises(sa.InputError, match="over the limit"):
        sa.classify(write([["noun", "", f"a{n}", f"b{n}"] for n in range(501)]), "en")
    with pytest.raises(sa.InputError, match="line 1: the relation ''"):
        sa.train_on_glosses(
            write([row[:4] for row in rows_of(ENGLISH)]), "en", output=tmp_path / "model.json"
        )


def test_a_fitted_model_follows_its_labels_and_is_checked_when_read(write, tmp_path):
    rows = [[*row[:4], row[4].replace("exact", "related")] for row in rows_of(ENGLISH)]
    file, model = write(rows), tmp_path / "model.json"
    sa.train_on_glosses(file, "en", output=model)
    assert [each.relation for each in sa.classify(file, "en", model=model)] == [row[4] for row in rows]
    with pytest.raises(sa.InputError, match=r"fitted with the encoder .*MiniLM.*, and this run has none"):
        sa.classify(file, "en", model=model, encoder="none")
    with pytest.raises(sa.InputError, match="fitted to glosses in 'en', and these are in 'de'"):
        sa.classify(file, "de", model=model)
    content = json.loads(model.read_text())
    content["parameters"]["stages"][0]["link"]["blend"] = [1]
    model.write_text(json.dumps(content))
    with pytest.raises(sa.InputError, match="damaged"):
        sa.classify(file, "en", model=model)


@pytest.mark.parametrize(
    ("gloss", "expected"),
    [
        ("to rub; hence, to wear away; -- said of ropes.", "rub; wear away"),
        ("a din; a racket; ; .", "a din; a racket"),
        ("II.2/|\\a <i>loud</i> noise", "a loud noise"),
        ("...", "..."),
    ],
)
def test_cleaning(gloss, expected):
    assert cleaned(gloss, "en") == expected


GLOSSES = st.lists(st.text("abc d;.|ö", max_size=14), min_size=1, max_size=3)


@settings(max_examples=25)
@given(GLOSSES, GLOSSES)
def test_any_glosses_get_a_confidence_that_ignores_direction(left, right):
    def confidences(pairs):
        rows = [GlossPair("abc", "", *pair, "", 1) for pair in pairs]
        method, table, listed = gloss_table(rows, "xx", Model(method_named("gloss")), "none")
        return method.predict(table).confidence[listed]

    pairs = [(one, other) for one in left for other in right]
    found = confidences(pairs)
    assert ((found >= 0) & (found <= 1)).all()
    assert np.allclose(found, confidences([pair[::-1] for pair in pairs]), atol=1e-4)


@given(st.lists(st.floats(-1, 1), min_size=6, max_size=6))
def test_sinkhorn_gives_no_sense_much_more_than_one_match(values):
    row, column = np.divmod(np.arange(6), 3)
    assigned = sinkhorn(np.exp(10 * np.array(values)), row, column)
    assert max(np.bincount(row, assigned).max(), np.bincount(column, assigned).max()) < 1.25
    assert np.allclose(assigned, sinkhorn(np.exp(10 * np.array(values)), column, row))


def test_a_gloss_quoted_from_wordnet_is_read_with_its_synonyms(write, tmp_path, monkeypatch, capsys):
    def confidence():
        rows = [["car", "noun", "a wheeled vehicle adapted to the rails of railroad", "railcar"]]
        return sa.classify(write(rows), "en")[0].confidence

    informed = confidence()
    (tmp_path / "file").touch()
    monkeypatch.setenv("SEMALIGN_CACHE", str(tmp_path / "file"))
    assert confidence() < informed
    assert "WordNet cannot be fetched" in capsys.readouterr().err
