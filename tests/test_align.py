import pytest
from lexicons import import_fixtures, import_rows

import semalign_neo as sa
from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.features import definitional
from semalign_neo.alignment.methods import method_named
from semalign_neo.alignment.model_file import Model
from semalign_neo.alignment.options import RunOptions
from semalign_neo.alignment.prepare import prepare
from semalign_neo.alignment.recipe import resolve
from semalign_neo.alignment.scoring import feature_table

STORED = """MATCH (a)-[l:ALIGNED_TO]->(b), (r:Run {id: l.run})
            RETURN a.resource AS start, r.method AS method, count(*) AS n"""


def scores(db):
    return {(link.source_id, link.target_id): link.score for link in sa.links(db, "wn", "wt")}


def test_semalign_from_files_to_links(cli, db):
    import_fixtures(db)
    run = cli(
        "align", "wn", "wt", "--method", "semalign", "--engine", "batch", "--threshold", 0, "--json"
    ).json
    assert sa.query(db, STORED) == [{"start": "wn", "method": "semalign", "n": run["links"]}]
    whole = scores(db)
    for sense, right in (("en-bank-en-noun-1", "00001198-n"), ("en-bank-en-noun-3", "00001033-n")):
        assert max((pair for pair in whole if pair[1] == sense), key=whole.get)[0] == right

    sa.clear_cache(db)
    part = sa.align(db, "wn", "wt", method="semalign", engine="batch", threshold=0, lemmas=["Bank"])
    assert 0 < part.candidates < run["candidates"]
    assert scores(db) == whole
    assert sa.align(db, "wn", "wt", method="semalign", threshold=0, lemmas=["crane"]).engine == "gds"
    assert scores(db) == pytest.approx(whole, abs=0.01)

    back = sa.align(db, "wt", "wn", method="dwsa", engine="batch")
    assert sa.query(db, STORED) == [{"start": "wt", "method": "dwsa", "n": back.links}]
    assert len(whole) + len(back.new) - len(back.gone) == back.links
    assert len(sa.status(db).runs) == 1


def test_scores_are_reused_until_an_input_changes(db, monkeypatch):
    import_fixtures(db)
    scored = []
    compare = definitional.compare
    monkeypatch.setattr(
        definitional, "compare", lambda *given: scored.append(len(given[3])) or compare(*given)
    )
    options = {"method": "semalign", "engine": "batch"}
    sa.align(db, "wn", "wt", lemmas=["bank"], **options)
    run = sa.align(db, "wn", "wt", **options)
    sa.align(db, "wn", "wt", beta=0.2, threshold=0.7, cardinality="one-to-one", **options)
    assert sum(scored) == run.candidates
    sa.ontologize(db, "wn", "first")
    sa.align(db, "wn", "wt", **options)
    sa.align(db, "wn", "wt", settings={"seeds": "paper"}, **options)
    assert sum(scored) == 3 * run.candidates


def test_structural_similarity_and_distance_follow_the_landmarks(db, tmp_path):
    words = [f"w{chr(97 + n // 26)}{chr(97 + n % 26)}x" for n in range(120)]
    chain = [(word, word, f"{words[n - 1]} {words[n - 2]}") for n, word in enumerate(words)]
    for name, near in (("one", 0), ("two", 1)):
        ambiguous = [(f"at{n}", "spot", words[n + near]) for n in (10, 70)]
        import_rows(db, tmp_path, name, *chain, *ambiguous, language="eo")
        sa.ontologize(db, name, "first")
    comparison = Comparison.of(db, "one", "two")
    pairs = comparison.candidates.sharing(["spot"], comparison.source, comparison.target)
    found = {}
    for engine in ("batch", "gds"):
        recipe = resolve(db, comparison, [Model(method_named("structural"))], RunOptions(engine=engine))
        with prepare(db, recipe, comparison, RunOptions()) as prepared:
            table = feature_table(recipe, prepared, pairs)
            found[engine] = table["structural"]
            assert table["distance"].tolist() == [4, 33, 33, 4]
    assert (found["batch"] > 0.5).tolist() == [True, False, False, True]
    assert found["batch"] == pytest.approx(found["gds"], abs=0.01)


def test_a_cardinality_holds_across_runs_on_some_lemmas(db, tmp_path):
    (tmp_path / "one.tsv").write_text("id\tlemma\tsynonyms\tgloss\n1\tcar\tauto\ta vehicle with an engine\n")
    sa.import_resource(db, "table", tmp_path / "one.tsv")
    import_rows(db, tmp_path, "two", ("a", "car", "a vehicle"), ("b", "auto", "a vehicle with an engine"))
    assert sa.align(db, "one", "two", method="cos").links == 2
    sa.align(db, "one", "two", method="cos", cardinality="many-to-one")
    sa.align(db, "one", "two", method="cos", cardinality="many-to-one", lemmas=["car"])
    assert [link.target_id for link in sa.links(db, "one", "two")] == ["b"]


def test_an_edit_through_query_is_seen_by_the_next_run(db, tmp_path):
    import_rows(db, tmp_path, "one", ("1", "oar", "a pole for rowing"))
    import_rows(db, tmp_path, "two", ("1", "oar", "a member of the crew"))
    assert sa.align(db, "one", "two", method="cos").links == 0
    sa.query(db, "MATCH (s:Sense {key: 'two:1'}) SET s.gloss = 'a rowing pole'", write=True)
    assert sa.align(db, "one", "two", method="cos").links == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["nope", "one"], "nope"), (["one", "one"], "itself"), (["one", "two", "--method", "svm"], "train")],
)
def test_bad_usage_is_status_2(cli, db, tmp_path, arguments, message):
    for name in ("one", "two"):
        import_rows(db, tmp_path, name, ("1", "oar", "a pole"))
    outcome = cli("align", *arguments)
    assert (outcome.status, outcome.stdout) == (2, "")
    assert message in outcome.stderr


def test_the_table_of_changes_names_the_words(db, run_cli, server):
    import_fixtures(db)
    said = run_cli("align", "wn", "wt", "--method=cos", "--threshold=0", "--changes", "--db", server.location)
    assert "bank (00001198-n)" in said.stdout and "bank (en-bank-en-noun-1)" in said.stdout
