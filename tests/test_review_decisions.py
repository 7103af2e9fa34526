"""Decisions outrank the method, and outlive runs, editions and removal."""

import pytest
from reviewing import MINE, OWN, THEIRS, align, aligned, decide, load, pairs, reviewed, verdicts, write

import semalign_neo as sa
from semalign_neo.reviewing.sample import wilson
from semalign_neo.store import pending

DECIDED = {("m1", "t1"): "reject", ("m2", "t2"): "broader", ("007", None): "no match", ("m7", "t9"): "exact"}
AFTER = {("m2", "t2"), ("1-2", "t6"), ("m6", "t8"), ("m7", "t9")}


@pytest.fixture
def decided(db, tmp_path):
    aligned(db, tmp_path)
    for pair, verdict in DECIDED.items():
        decide(db, *pair, verdict)
    return db


def test_decisions_outrank_every_run_and_withdrawing_them_restores_the_methods_links(db, tmp_path):
    own = set(sa.links(aligned(db, tmp_path), "mine", "theirs"))
    assert pairs(db) == OWN
    for pair, verdict in DECIDED.items():
        decide(db, *pair, verdict)
    assert pairs(db) == AFTER
    assert reviewed(db) == {("m2", "t2"): "broader", ("m7", "t9"): "exact"}

    run = align(db, "theirs", "mine")
    assert (pairs(db), run.new, run.gone) == (AFTER, [], [])
    edges = sa.query(
        db, "MATCH (a)-[e:ALIGNED_TO {reviewed: true}]->(b) RETURN a.id AS id, e.relation AS relation"
    )
    assert {edge["id"]: edge["relation"] for edge in edges} == {"t2": "narrower", "t9": "exact"}
    assert {each.pair: each.relation for each in sa.decisions(db, "theirs", "mine")}["t2", "m2"] == "narrower"

    align(db, method="first", threshold=None)
    assert pairs(db) == {("m2", "t1"), ("m2", "t2"), ("1-2", "t5"), ("m5", "t7"), ("m6", "t8"), ("m7", "t9")}
    align(db)
    align(db, lemmas=["bank"])
    assert pairs(db) == AFTER
    assert sa.withdraw(db, "mine", "theirs", sa.decisions(db, "mine", "theirs")) == 4
    assert set(sa.links(db, "mine", "theirs")) == own


def test_a_decision_replaces_those_that_it_contradicts(decided):
    decide(decided, "007", "t5", "accept")
    decide(decided, None, "t2", "no match")
    assert verdicts(decided) == {
        ("m1", "t1"): "reject",
        ("m7", "t9"): "exact",
        ("007", "t5"): "exact",
        (None, "t2"): "no match",
    }
    assert pairs(decided) == AFTER - {("m2", "t2")} | {("007", "t5")}
    for ids, verdict, cause in [
        (("m1", "t99"), "accept", "no sense 't99'"),
        (("m1", None), "reject", "needs both"),
        (("m1", "t1"), "maybe", "not a verdict"),
    ]:
        with pytest.raises(sa.InputError, match=cause):
            decide(decided, *ids, verdict)


def test_under_a_cardinality_an_acceptance_uses_up_its_senses_and_a_rejection_frees_them(db, tmp_path):
    load(db, tmp_path, "mine", [("a", "bank", "sloping land river"), ("b", "bank", "sloping land hill road")])
    load(db, tmp_path, "theirs", [("x", "bank", "sloping land river"), ("y", "bank", "money")])
    align(db, cardinality="one-to-one")
    assert pairs(db) == {("a", "x")}
    for pair, verdict in [(("a", "x"), "reject"), (("a", None), "no match"), (("a", "y"), "accept")]:
        decision = decide(db, *pair, verdict)
        kept = {pair} if verdict == "accept" else set()
        assert pairs(db) == kept
        align(db, cardinality="one-to-one")
        assert pairs(db) == kept | {("b", "x")}
        sa.withdraw(db, "mine", "theirs", [decision])
        assert pairs(db) == {("a", "x")}
        align(db, cardinality="one-to-one")


def test_a_new_edition_carries_decisions_only_to_the_senses_that_were_seen(decided, cli, tmp_path):
    decide(decided, "m5", "t7", "reject", reviewer="A", comment="a drink")
    edition = [
        ("m2", "bank", "The sloping land  beside a river."),  # the two ids have swapped
        ("m1", "bank", "a firm that keeps and lends money to customers"),
        ("007", "crane", MINE[3][2]),  # reused by its old neighbour
        ("m5", "port", "the right side of a ship"),
        ("m7", "key", MINE[6][2]),
    ]
    load(decided, tmp_path, "mine", edition)
    assert (verdicts(decided), pairs(decided)) == ({("m2", "t1"): "reject"}, set())
    decide(decided, "m5", "t7", "related", reviewer="B")
    assert len(verdicts(decided, stale=True)) == 4

    done = cli("review", "mine", "theirs", "--confirm", "--reviewer", "B", "--json").json
    assert [(each["source_id"], each["relation"], each["confirmed_by"]) for each in done["confirmed"]] == [
        ("m1", "broader", "B")
    ]
    gone, renamed, overruled = sa.decisions(decided, "mine", "theirs", stale=True)
    assert (gone.source_gloss, overruled.comment) == (MINE[2][2], "a drink")
    assert sa.confirm(decided, "mine", "theirs", [gone, renamed]).left == [gone]
    assert pairs(decided) == {("m1", "t2"), ("m5", "t7"), ("m7", "t9")}

    load(decided, tmp_path, "mine", MINE)
    assert verdicts(decided) == {("m1", "t1"): "reject", ("007", None): "no match", ("m5", "t7"): "reject"}


def test_twins_are_told_apart_by_their_other_cells(db, tmp_path):
    def load_twins(*fields):
        rows = [(f"m{n}", "cell", "the smallest unit", field) for n, field in enumerate(fields, 1)]
        path = write(tmp_path / "mine.csv", [("id", "term", "definition", "shelf"), *rows])
        sa.import_resource(db, "table", path, name="mine", language="en")

    load(db, tmp_path, "theirs", THEIRS)
    load_twins("biology", "prisons")
    decide(db, "m1", "t1", "accept")
    sa.query(db, "MATCH (s:Sense {id: 'm1'}) SET s.note = 'mine'", write=True)
    load_twins("radio", "biology", "prisons")
    assert pairs(db) == {("m2", "t1")}
    assert sa.query(db, "MATCH (s:Sense {note: 'mine'}) RETURN s.id AS id") == [{"id": "m2"}]
    with pytest.raises(sa.InputError, match="mine:m2"):
        load(db, tmp_path, "mine", [("m2", "perch", "the smallest unit")])


def test_a_new_candidate_makes_no_match_stale(db, tmp_path, capsys):
    aligned(db, tmp_path)
    decide(db, "m7", None, "no match")
    decide(db, "m5", None, "no match")
    load(db, tmp_path, "theirs", [*THEIRS[:3], *THEIRS[4:], ("t10", "quay", MINE[6][2])])
    assert "have 1 review decision in force, and 1 to look at again" in capsys.readouterr().err
    assert (verdicts(db), verdicts(db, stale=True)) == (
        {("m5", None): "no match"},
        {("m7", None): "no match"},
    )
    align(db)
    assert ("m7", "t10") in pairs(db)
    sa.confirm(db, "mine", "theirs")
    align(db)
    assert ("m7", "t10") not in pairs(db)

    # Only the alignment knows that this is the same word.
    load(db, tmp_path, "theirs", [*THEIRS, ("t11", "port (ships)", MINE[4][2])])
    align(db)
    assert ("m5", "t11") in pairs(db)
    assert verdicts(db, stale=True) == {("m5", None): "no match"}


def test_each_reviewer_keeps_what_they_said(db, cli, tmp_path):
    aligned(db, tmp_path)
    decide(db, "m1", "t1", "accept", reviewer="A", comment="plainly")
    decide(db, "m1", "t1", "accept", reviewer="B", comment="agreed")
    (standing,) = sa.decisions(db, "mine", "theirs")
    assert (standing.reviewer, standing.comment, standing.remarks) == ("A", "plainly", ["B: agreed"])
    decide(db, "m2", "t2", "accept", reviewer="A")
    contrary = decide(db, "m2", None, "no match", reviewer="B")
    assert (
        "A and B agree on whether to link in 1 of the 2" in cli("review", "mine", "theirs", "--list").stdout
    )
    sa.withdraw(db, "mine", "theirs", [contrary], reviewer="B")
    assert reviewed(db).keys() == {("m1", "t1"), ("m2", "t2")}
    said = cli("review", "mine", "theirs", "--history", "--json").json["history"]
    assert [each["reviewer"] + each["verdict"][0] for each in said] == ["Aa", "Ba", "Aa", "Bn", "Bw"]
    assert sa.query(db, "MATCH (d:Decision) RETURN collect(d.reviewer) AS names") == [{"names": ["A", "A"]}]


def test_a_decision_does_not_pass_to_an_old_neighbour_that_reads_alike(db, tmp_path):
    senses = [
        ("a", "colt", "a young male horse"),
        ("b", "colt", "a young horse"),
        ("c", "colt", "a young horse"),
    ]
    load(db, tmp_path, "mine", senses)
    load(db, tmp_path, "theirs", THEIRS)
    for sense in "ab":
        decide(db, sense, "t1", "accept")
    load(db, tmp_path, "mine", senses[2:])
    assert (verdicts(db), pairs(db), len(verdicts(db, stale=True))) == ({}, set(), 2)


def test_remove_keeps_decisions_unless_asked(decided, cli, tmp_path):
    for name in ("mine", "theirs"):
        assert cli("remove", name).status == 0
    assert len(cli("review", "mine", "theirs", "--stale", "--json").json["decisions"]) == 4
    load(decided, tmp_path, "theirs", THEIRS)
    load(decided, tmp_path, "mine", MINE)
    assert verdicts(decided) == DECIDED
    assert pairs(decided) == {("m2", "t2"), ("m7", "t9")}
    assert "broader" in cli("review", "mine", "theirs", "--list").stdout
    assert cli("remove", "theirs", "--discard-decisions").status == 0
    assert sa.decisions(decided, "mine", "theirs") == []
    assert cli("review", "mine", "thiers", "--list").status == 2


@pytest.mark.parametrize("carried", [False, True])
def test_an_import_that_dies_around_the_carrying_is_finished_by_the_next_command(decided, tmp_path, carried):
    carry = pending.carry_decisions

    def die(*arguments):
        if carried:
            carry(*arguments)
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(pending, "carry_decisions", die)
        load(decided, tmp_path, "theirs", [(f"new-{id_}", *rest) for id_, *rest in THEIRS])
    pending.recover(decided)
    assert pairs(decided) == {("m2", "new-t2"), ("m7", "new-t9")}
    assert len(verdicts(decided)) == 4


def test_only_the_start_of_the_random_order_counts_for_precision(db, tmp_path):
    sample = sa.review_sample(aligned(db, tmp_path), "mine", "theirs")
    assert set(sample) == OWN
    assert [pair[::-1] for pair in sa.review_sample(db, "theirs", "mine")] == sample
    decide(db, *sample[3], "reject")
    assert sa.sample_precision(db, "mine", "theirs").precision is None
    decide(db, *sample[0], "accept")
    decide(db, sample[1][0], None, "no match")
    assert sa.sample_precision(db, "mine", "theirs") == sa.Precision(5, 2, 1, 0.5, *wilson(1, 2))


def test_the_interval_is_wilsons():
    from scipy.stats import binomtest

    for right, judged in [(0, 5), (41, 50), (200, 200)]:
        assert wilson(right, judged) == pytest.approx(
            binomtest(right, judged).proportion_ci(method="wilson"), abs=1e-6
        )
