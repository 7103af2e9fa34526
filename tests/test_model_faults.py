"""What fitting starts from, and where a fitted model may be used."""

import json

import pytest
from lexicons import import_rows

import semalign_neo as sa
from semalign_neo.alignment.methods import method_named
from semalign_neo.alignment.methods.joint import Gloss
from semalign_neo.alignment.methods.shipped import shipped
from semalign_neo.alignment.methods.stage import Stage
from semalign_neo.alignment.model_file import Model, load_model, save_model
from semalign_neo.encoders.models import MULTILINGUAL

WORDS = {
    "Bank": ("Möbel zum Sitzen", "Institut für Geld"),
    "Schloss": ("Wohnsitz des Königs", "Riegel einer Tür"),
}


@pytest.fixture
def gold(db, tmp_path):
    """Two German resources with the same senses."""
    senses = [
        (f"{word}{n}", word, gloss) for word, glosses in WORDS.items() for n, gloss in enumerate(glosses)
    ]
    for name in ("eins", "zwei"):
        import_rows(db, tmp_path, name, *senses, language="de")
    rows = [f"{word}{i}\t{word}{j}\t{int(i == j)}\n" for word in WORDS for i in (0, 1) for j in (0, 1)]
    (tmp_path / "gold.tsv").write_text("source_id\ttarget_id\trelation\n" + "".join(rows))
    return tmp_path / "gold.tsv"


def test_train_starts_from_the_shipped_weights_and_evaluate_does_not_where_they_saw_the_labels(
    db, gold, tmp_path, monkeypatch
):
    priors, fit = [], Stage.fit
    monkeypatch.setattr(
        Stage, "fit", lambda self, data, prior: priors.append(prior) or fit(self, data, prior)
    )
    options = {"output": tmp_path / "model.json", "method": "gloss", "encoder": "none"}
    seen = load_model(sa.train(db, "eins", "zwei", gold, **options).file).fitted_on
    monkeypatch.setattr(shipped().fitted_on[0], "marks", seen[0].marks)
    sa.train(db, "eins", "zwei", gold, **options)
    assert len(priors) == 2 and None not in priors
    done = sa.evaluate(db, "eins", "zwei", gold, methods=["gloss"], encoder="none", folds=2)
    assert done.methods["gloss"].setup == "cross-validated" and priors[2:] == [None, None]


def test_outside_english_graphs_are_built_only_to_fit_their_weights(db, gold, tmp_path):
    assert sa.evaluate(db, "eins", "zwei", gold, encoder="none").engine is None
    assert [each.disambiguator for each in sa.resources(db)] == [None, None]
    model = sa.train(db, "eins", "zwei", gold, output=tmp_path / "model.json", encoder="none").file
    assert sa.align(db, "eins", "zwei", model=model).engine == "batch", "a tiny job does not wait for GDS"
    assert (
        json.loads(sa.query(db, "MATCH (r:Run) RETURN r.recipe AS recipe")[0]["recipe"])["encoders"][
            "encoder"
        ]
        is None
    )


def test_classify_refuses_a_model_that_needs_graphs(tmp_path):
    save_model(tmp_path / "model.json", Model(method_named("semalign")))
    (tmp_path / "pairs.tsv").write_text("oar\tnoun\ta pole\ta pole\n")
    with pytest.raises(sa.InputError, match="semalign needs graphs"):
        sa.classify(tmp_path / "pairs.tsv", "de", model=tmp_path / "model.json")


def test_a_model_of_format_1_becomes_one_stage(tmp_path):
    weights = {"link": {"blend": [0.3, 20.0], "bias": [0.0, 0.0]}, "relation": None}
    parameters = {"threshold": 0.5, "models": {"characters": weights}, "graphs": True}
    model, pairs = tmp_path / "model.json", tmp_path / "pairs.tsv"
    model.write_text(json.dumps({"format": 1, "method": "joint", "parameters": parameters, "fitted_on": []}))
    method = load_model(model).method
    assert isinstance(method, Gloss) and method.stages == [Stage("characters", **weights)]
    pairs.write_text("Ruder\tnoun\teine Stange\teine Stange\nRuder\tnoun\teine Stange\tKopf\n")
    assert [row.relation for row in sa.classify(pairs, "de", model=model)] == ["exact", "none"]


def test_paraphrases_get_no_direction_by_chance(db, tmp_path):
    ours = [
        ("a", "Bank", "Unternehmen für Geldgeschäfte"),
        ("b", "Bank", "Sitzgelegenheit für mehrere Personen"),
    ]
    theirs = [("a", "Bank", "Kreditinstitut, das Geld verleiht"), ("b", "Bank", "langes Möbel zum Sitzen")]
    import_rows(db, tmp_path, "ours", *ours, language="de")
    import_rows(db, tmp_path, "theirs", *theirs, language="de")
    sa.align(db, "ours", "theirs", encoder=MULTILINGUAL)
    assert sorted((*link.pair, link.relation) for link in sa.links(db, "ours", "theirs")) == [
        ("a", "a", "close"),
        ("b", "b", "close"),
    ]
