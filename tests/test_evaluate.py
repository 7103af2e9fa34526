"""`evaluate`, `train` and `disambiguation` on the small wordnet and Wiktionary."""

import csv
import json
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import semalign_neo as sa
from semalign_neo.alignment.methods import METHODS
from semalign_neo.alignment.methods.base import Thresholded
from semalign_neo.alignment.model_file import load_model
from semalign_neo.evaluation import plots

FIXTURES = Path(__file__).parent / "fixtures"
GOLD = FIXTURES / "wordnet-wiktionary.tsv"
HEADER, *LINES = GOLD.read_text().splitlines(True)
ROWS = [line.split("\t") for line in LINES]
LINKS = {(row[0], row[1]) for row in ROWS if row[2] != "none"}


@pytest.fixture(scope="module")
def db(empty_database):
    with empty_database() as database:
        sa.import_resource(database, "wordnet", FIXTURES / "wordnet")
        sa.import_resource(database, "wiktionary", FIXTURES / "wiktionary.jsonl")
        yield database


@pytest.fixture
def evaluate(db):
    return partial(sa.evaluate, db, "wn", "wt", gold=GOLD, engine="batch")


@pytest.fixture
def train(db, tmp_path):
    return partial(sa.train, db, "wn", "wt", gold=GOLD, engine="batch", output=tmp_path / "model.json")


@pytest.fixture
def halves(tmp_path):
    """The gold split by lemma."""
    for name, wanted in (("banks.tsv", True), ("others.tsv", False)):
        lines = [line for line in LINES if (line.split("\t")[3] in ("bank", "riverbank")) == wanted]
        (tmp_path / name).write_text(HEADER + "".join(lines))
    return tmp_path / "banks.tsv", tmp_path / "others.tsv"


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def aligned(db, **options):
    sa.align(db, "wn", "wt", engine="batch", **options)
    return {(link.source_id, link.target_id) for link in sa.links(db, "wn", "wt")}


def test_semalign_is_scored_unfitted_as_align_runs_it(db, cli):
    before = sa.links(db, "wn", "wt")
    done = cli(
        "evaluate", "wn", "wt", "--gold", GOLD, "--method", "semalign", "--engine", "batch", "--json"
    ).json
    assert sa.links(db, "wn", "wt") == before
    result, links = done["methods"]["semalign"], aligned(db, method="semalign")
    assert (done["pairs"], done["unresolved"], result["setup"]) == (len(ROWS), 0, "unsupervised")
    assert [(each["beta"], each["threshold"]) for each in result["parameters"]] == [(0.5, 0.5)]
    assert result["precision"] == len(links & LINKS) / len(links)
    assert result["recall"] == len(links & LINKS) / len(LINKS)
    assert sum(each["misses"] for each in result["by_pos"].values()) == len(LINKS - links)


def test_every_method_is_cross_validated_or_has_nothing_to_fit(evaluate):
    methods = [name for name in METHODS if name != "across"]  # which needs two languages
    done = evaluate(methods=methods, setup="cross-validated", folds=3)
    unfitted = {name for name, result in done.methods.items() if result.setup != "cross-validated"}
    assert unfitted == {"random", "only-candidate", "first"}
    failing = {name for name, result in done.methods.items() if result.f1 <= 0.5}
    assert failing == {"structural"}  # there are too few landmarks
    assert len(done.differences) == len(methods) * (len(methods) - 1) / 2


@pytest.mark.parametrize("options", [{"setup": "cross-validated"}, {"setup": "tuned", "items": 20}])
def test_no_lemma_is_both_fitted_on_and_scored(evaluate, monkeypatch, tmp_path, options):
    fitted_on, fit = [], Thresholded.fit

    def watched(self, data):
        (part,) = data
        fitted_on.append(
            set(part.table.comparison.target.column("id", part.table.candidates.target[part.pairs]))
        )
        return fit(self, data)

    monkeypatch.setattr(Thresholded, "fit", watched)
    done = evaluate(methods=["cos"], pairs_file=tmp_path / "pairs.tsv", **options)
    rows = table(tmp_path / "pairs.tsv")
    assert len(rows) == done.pairs == len(ROWS) - done.tuning_pairs
    assert len(fitted_on) == (1 if done.tuning_pairs else 5)
    lemma = {row[1]: row[3] for row in ROWS}
    for row in rows:
        fit_number = 0 if done.tuning_pairs else int(row["fold"]) - 1
        assert row["lemma"] not in {lemma[each] for each in fitted_on[fit_number]}
        threshold = done.methods["cos"].parameters[fit_number]["threshold"]
        assert int(row["cos:linked"]) == (float(row["cos"] or 0) > threshold)


def test_the_seed_alone_decides_the_folds(evaluate, tmp_path):
    (tmp_path / GOLD.name).write_text(HEADER + "".join(reversed(LINES)))
    run = partial(evaluate, methods=["cos"], setup="cross-validated")
    assert run() == run(gold=tmp_path / GOLD.name)
    assert run().methods != run(seed=1).methods


def test_tuning_on_another_set_equals_training_on_it(evaluate, train, halves):
    banks, others = halves
    moved = evaluate(gold=banks, methods=["cos"], tune_on=("wt", "wn", others)).methods["cos"]
    saved = evaluate(gold=banks, models=[train(gold=others, method="cos").file]).methods["cos"]
    assert (moved.setup, saved.setup) == ("transfer", "fitted on other labels")
    assert moved.f1 == saved.f1
    assert evaluate(gold=banks, methods=["cos"], tune_on=("wt", "wn", GOLD)).methods["cos"] == moved
    with pytest.raises(sa.InputError, match="pairs of the set to be scored"):
        evaluate(methods=["cos"], tune_on=("wn", "wt", banks))


def test_a_model_is_refitted_where_it_has_seen_the_labels(db, evaluate, train, halves):
    model = train(method="logistic").file
    both = evaluate(methods=["logistic"], models=[model]).methods
    assert both[model] == both["logistic"]
    turned = sa.evaluate(db, "wt", "wn", GOLD, models=[model], engine="batch")
    assert turned.methods["logistic"].setup == "cross-validated"
    partly = evaluate(models=[train(gold=halves[0], method="cos").file]).methods["cos"]
    assert f"on the {len(table(halves[0]))} pairs" in partly.setup


def test_align_uses_a_trained_threshold(db, evaluate, train):
    done = train(method="cos")
    assert (done.pairs, done.links) == (len(ROWS), len(LINKS))
    assert aligned(db, model=done.file) == aligned(db, method="cos", threshold=done.parameters["threshold"])
    assert aligned(db, model=done.file) != aligned(db, method="cos", threshold=0.9)


def test_pairs_that_are_no_candidates_count_as_unlinked(evaluate, tmp_path):
    extra = "00000136-n\ten-bank-en-noun-1\texact\t\t\n99999999-n\ten-bank-en-noun-1\texact\t\t\n"
    (tmp_path / "gold.tsv").write_text(GOLD.read_text() + extra)
    done = evaluate(
        gold=tmp_path / "gold.tsv", methods=["first"], errors=True, pairs_file=tmp_path / "pairs.xlsx"
    )
    assert (done.pairs, done.not_candidates, done.unresolved_ids) == (len(ROWS) + 1, 1, ["99999999-n"])
    result = done.methods["first"]
    assert result.misses == evaluate(methods=["first"]).methods["first"].misses + 1
    assert len(result.errors) == result.misses + result.false_links
    last = result.errors[-1]
    assert (last.kind, last.score, last.source_gloss) == ("miss", None, "anything that exists")


def test_own_columns_reach_evaluate_train_and_align(db, evaluate, train, tmp_path):
    columns = tmp_path / "mine.csv"
    rows = (f"{row[1]};{row[0]};{'0,1' if row[2] == 'none' else '0,9'}\n" for row in ROWS)
    columns.write_text("source_id;target_id;oracle\n" + "".join(rows))
    assert evaluate(columns=columns).methods["logistic"].features == ["cos", "ppr", "distance", "oracle"]
    model = train(columns=columns, settings={"features": ["oracle"]}).file
    assert evaluate(models=[model], columns=columns).methods["logistic"].f1 == 1
    with pytest.raises(sa.InputError, match="`columns`"):
        aligned(db, model=model)
    assert aligned(db, model=model, columns=columns) == LINKS
    with pytest.raises(sa.InputError, match="Leave out `columns`") as refusal:
        aligned(db, method="cos", columns=columns)
    assert "`features`" not in str(refusal.value)  # `align` has no such parameter
    columns.write_text(columns.read_text() + "a;b;high\n")
    with pytest.raises(sa.InputError, match=f"line {len(ROWS) + 2}: the oracle 'high'"):
        evaluate(columns=columns)


def test_dataframes_serve_as_gold_features_and_lemmas(db, evaluate, train):
    gold = pd.read_csv(GOLD, sep="\t")
    columns = gold[["source_id", "target_id"]].assign(oracle=(gold["relation"] != "none") * 0.9)
    model = train(gold=gold, columns=columns, settings={"features": ["oracle"]}).file
    assert evaluate(gold=gold.to_dict("records"), models=[model], columns=columns).methods["logistic"].f1 == 1
    assert aligned(db, model=model, columns=columns, lemmas=gold) >= LINKS


def test_gold_takes_a_tables_options(db, run_cli, server, tmp_path):
    (tmp_path / GOLD.name).write_text("".join(LINES), encoding="utf-16-le")
    describe = partial(run_cli, "gold", "describe", "wn", "wt", "--db", server.location, "--json", "--gold")
    numbered = [f"--column={field}={n}" for n, field in enumerate(HEADER.split()[:4], 1)]
    assert describe(tmp_path / GOLD.name, *numbered, "--encoding", "utf-16-le").json == describe(GOLD).json
    assert "with --column, such as" in describe(tmp_path / GOLD.name).stderr


def test_tables_and_plots(cli, tmp_path):
    run = partial(
        cli,
        "evaluate",
        "wn",
        "wt",
        "--gold",
        GOLD,
        "--engine",
        "batch",
        "--method",
        "semalign",
        "--method",
        "first",
    )
    shown = run("--curve", tmp_path / "curve.svg", "--surface", tmp_path / "surface.png").stdout
    assert "unsupervised" in shown
    assert "McNemar" in shown
    assert "first (F1 0.778)" in (tmp_path / "curve.svg").read_text()
    assert (tmp_path / "surface.png").read_bytes().startswith(b"\x89PNG")
    assert float(list(csv.DictReader(run("--format", "csv").stdout.splitlines()))[1]["F1"]) == pytest.approx(
        7 / 9
    )
    latex = run("--format", "latex", "--show", "pos", "--show", "errors", "--show", "parameters").stdout
    assert latex.count(r"\begin{tabular}") == 3


def test_the_surface_holds_the_f1_of_each_setting(evaluate, monkeypatch, tmp_path):
    grids = []
    monkeypatch.setattr(plots, "f1_surface", lambda path, *rest: grids.append(plots.f1_grid(*rest)))
    done = evaluate(methods=["semalign"], beta=0.75, threshold=0.7, surface_file=tmp_path / "surface.png")
    assert grids[0][15, 70] == done.methods["semalign"].f1
    assert len(np.unique(grids[0])) > 5


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"methods": ["logistic"], "setup": "unsupervised"}, "no unsupervised set-up"),
        ({"methods": ["cos"], "setup": "tuned"}, "leaves none to score"),
        ({"methods": ["cos"], "setup": "transfer"}, "tune_on"),
        ({"methods": ["cos"], "beta": 0.2}, "cannot be given beta"),
        ({"methods": ["cos"], "features": ["pos"]}, "cannot be given features"),
        ({"methods": ["dwsa"], "settings": {"lambda": 30}, "setup": "cross-validated"}, "chooses its lambda"),
        ({"methods": ["cos"], "curve_file": "plot.doc"}, "must end in"),
        ({"methods": ["cos"], "folds": 1}, "at least 2 folds"),
    ],
)
def test_impossible_requests(evaluate, options, reason):
    with pytest.raises(sa.InputError, match=reason):
        evaluate(**options)


def test_bad_input_is_refused_before_any_work(
    db, evaluate, train, halves, tmp_path, monkeypatch, run_cli, server
):
    (tmp_path / "de.csv").write_text("id,lemma,gloss\nufer,Ufer,Land am Rand eines Flusses\n")
    sa.import_resource(db, "table", tmp_path / "de.csv", language="de")
    unknown, unlabelled = tmp_path / "unknown.tsv", tmp_path / "unlabelled.tsv"
    unknown.write_text("source_id\ttarget_id\trelation\nufer\tnothing\texact\n")
    unlabelled.write_text("source_id\ttarget_id\trelation\nufer\tnothing\tmaybe\n")
    row = {"source_id": ROWS[0][0], "target_id": ROWS[0][1], "oracle": 1}
    columns = [row, {"source_id": "nothing", "target_id": "nothing", "oracle": 1}]
    model = train(columns=columns, settings={"features": ["oracle"]}).file
    align = partial(sa.align, db, "wn", "wt")
    monkeypatch.delattr("semalign_neo.learning.labelled_table.prepare")
    monkeypatch.delattr("semalign_neo.alignment.align.prepare")
    requests = {
        "name no sense of wn": partial(sa.evaluate, db, "de", "wn", unknown),
        "is not a label": partial(sa.train, db, "de", "wn", unlabelled, output=tmp_path / "model.json"),
        "no review decisions": partial(sa.evaluate, db, "de", "wn"),
        "No resource is named 'missing'": partial(evaluate, tune_on=("wn", "missing", GOLD)),
        "another version": partial(evaluate, tune_on=("wn", "wt", unknown)),
        "only pairs of the set to be scored": partial(evaluate, tune_on=("wn", "wt", halves[0])),
        "leaves none to score": partial(evaluate, setup="tuned"),
        "no unsupervised set-up": partial(evaluate, methods=["logistic"], setup="unsupervised"),
        "must end in .xlsx": partial(evaluate, pairs_file=tmp_path / "pairs.doc"),
        "absent.csv": partial(align, model=model, columns=tmp_path / "absent.csv"),
        "has no column 'oracle'": partial(align, model=model, columns=GOLD),
        "the oracle 'high'": partial(align, model=model, columns=[row | {"oracle": "high"}]),
        "with another oracle": partial(align, model=model, columns=[row, row | {"oracle": 0}]),
        "lists no candidate pair": partial(align, model=model, columns=columns[1:]),
        "no feature 'oracle'": partial(align, model=model),
        "must follow the @": partial(evaluate, features=["distance@far"]),
        "absent.tsv": partial(sa.align, db, "de", "wn", wordlist=tmp_path / "absent.tsv"),
        "no pair of words": partial(sa.align, db, "de", "wn", wordlist=[{"de": "Ufer", "en": ""}]),
        "gives no confidence": partial(align, method="semalign", judge=dict),
        "this method gives no": partial(evaluate, methods=["semalign"], judge=dict),
    }
    for reason, request in requests.items():
        with pytest.raises(sa.InputError, match=reason):
            request()
    assert "No resource is named 'wx'" in run_cli("align", "wn", "wt", "wx", "--db", server.location).stderr
    monkeypatch.setattr("semalign_neo.runtime.memory.BYTES_A_PAIR", 2**33)
    with pytest.raises(sa.InputError, match="needs a memory limit"):
        align()
    sa.remove(db, "de")


def test_train_refuses_what_it_cannot_learn_and_keeps_the_labels(train, tmp_path):
    gold = tmp_path / "links.tsv"
    gold.write_text(HEADER + "".join(line for line in LINES if "none" not in line))
    with pytest.raises(sa.InputError, match="both links and non-links"):
        train(gold=gold, method="cos")
    with pytest.raises(sa.InputError, match="would be lost"):
        train(gold=gold, method="cos", output=gold)
    with pytest.raises(sa.InputError, match="nothing to fit"):
        train(method="first")
    assert list(tmp_path.iterdir()) == [gold]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"format": 99}, "format 99"),
        ({"method": "os.system"}, "not a method"),
        ({"parameters": {"threshold": "high"}}, "threshold of cos cannot be 'high'"),
        ({"parameters": {}}, "no parameters"),
        ({"method": "logistic", "parameters": {"threshold": 0.5, "features": ["cos"]}}, "damaged"),
        *(
            ({"method": "svm", "parameters": {"features": ["cos"], "spread": [1], **damaged}}, "damaged")
            for damaged in (
                {"mean": [], "learned": {"weights": [1], "bias": 0}},
                {"mean": [0], "learned": {"weights": [1], "bias": []}},
            )
        ),
        ({"fitted_on": 3}, "fitted_on"),
    ],
)
def test_a_damaged_model_is_refused(train, change, reason):
    path = Path(train(method="cos").file)
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(sa.InputError, match=reason):
        load_model(path)


def test_train_on_gloss_pairs_needs_no_database(run_cli, tmp_path):
    rows = "bank\tnoun\tthe edge of a river\ta river's edge\texact\nbank\tnoun\ta money firm\ta river's edge\tnone\n"
    (tmp_path / "rows.tsv").write_text(rows)
    options = "--language", "en", "--output", tmp_path / "model.json"
    done = run_cli("train", tmp_path / "rows.tsv", *options, "--method", "cos", "--json").json
    assert (done["pairs"], done["links"]) == (2, 1)
    assert run_cli("classify", tmp_path / "rows.tsv", *options[:2], "--model", options[3]).stdout == rows
    assert "graph" in run_cli("train", tmp_path / "rows.tsv", *options, "--method", "ppr").stderr
    assert run_cli("train", tmp_path / "rows.tsv", *options[2:]).status == 2


def test_disambiguation_accuracy(cli, tmp_path):
    (gold := tmp_path / "words.tsv").write_text(
        "source_id\tword\ttarget_id\n"
        "00001877-n\tbank\t00001198-n\n"
        "00001997-n\tbank\t00001198-n\n"
        "00001997-n\tbank\t00001033-n\n"
        "00001997-n\tbank\t99999999-n\n"
    )
    done = cli("disambiguation", "wn", "--gold", gold, "--json").json
    assert (done["words"], done["unresolved"], done["found"]) == (2, 1, 1)
    assert {name: each["accuracy"] for name, each in done["disambiguators"].items()} == {
        "first": 0.5,
        "encoder": 1,
    }


def test_review_decisions_are_labels(db, evaluate, train):
    """Last, since decisions change what `align` writes."""
    with pytest.raises(sa.InputError, match="no review decisions"):
        evaluate(gold=None, methods=["first"])
    sa.decide(db, "wn", "wt", "00001198-n", "en-bank-en-noun-1", "accept")
    sa.decide(db, "wt", "wn", "en-bank-en-noun-3", "00001033-n", "reject")
    sa.decide(db, "wn", "wt", "00001390-n", None, "no match")
    done = evaluate(gold=None, methods=["first"])
    assert (done.pairs, done.links) == (6, 1)
    assert train(gold=None, method="cos").pairs == 6
    assert evaluate(methods=["first"], reviewed=True).links == len(LINKS) - 2


def test_gloss_pairs_in_a_code_page_are_read_once_it_is_named(run_cli, tmp_path):
    rows = "Tür\tnoun\teine Öffnung\teine Öffnung\texact\nTür\tnoun\teine Öffnung\tChance\tnone\n"
    (path := tmp_path / "rows.tsv").write_text(rows, encoding="windows-1252")
    train = "train", "--method", "cos", "--output", tmp_path / "model.json"
    for command in (train, ("classify",)):
        arguments = *command, path, "--language", "de", "--encoder", "none"
        assert "--encoding" in run_cli(*arguments).stderr
        assert run_cli(*arguments, "--encoding", "windows-1252").status == 0


def test_no_output_replaces_the_word_list(db, tmp_path):
    words = tmp_path / "words.tsv"
    words.write_text("de\ten\nUfer\tbank\n")
    for command, output in ((sa.train, "output"), (sa.evaluate, "pairs_file")):
        with pytest.raises(sa.InputError, match="is being read"):
            command(db, "de", "wn", wordlist=words, overwrite=True, **{output: words})
