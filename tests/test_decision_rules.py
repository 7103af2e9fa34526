"""The pure rules of decisions, without a database."""

import random
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from semalign_neo.decisions.agreement import agreements, disagreements, opinions
from semalign_neo.decisions.cardinality import CARDINALITIES, limits
from semalign_neo.decisions.carrying import likeliest, successor
from semalign_neo.decisions.descriptions import Description, wording
from semalign_neo.decisions.history import History, withdrawal_of
from semalign_neo.decisions.selection import Pairs, Rulings, select
from semalign_neo.decisions.standing import Standing
from semalign_neo.errors import ConflictError
from semalign_neo.records import UNDO, VERDICTS, WITHDRAWAL, Decision


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("A long,narrow boat.", " a long, narrow\u00a0 boat", True),
        ("(Nautical) a café", "(nautical) a cafe\u0301", True),
        ("1,000 watts", "1,000,000 watts", False),
        ("1 mW", "1 MW", False),
        ("mW of power", "MW of power", False),
        ("a plane", "a planet", False),
        ("to pay", "to refuse to pay", False),
        ("a polish word", "a Polish word", False),
        ("a part", "apart", False),
        ("the sign ?", "the sign !", False),
    ],
)
def test_only_spacing_the_first_letters_case_and_a_final_stop_leave_a_gloss_the_same(old, new, same):
    assert (wording(old) == wording(new)) == same


def sense(id_, gloss="a fish", lemmas=("pike",), labels=(), details=""):
    return Description(id_, list(lemmas), gloss, None, list(labels), details, [])


@pytest.mark.parametrize(
    ("beside", "now", "sure", "probable"),
    [
        ([], [sense("2")], "2", "2"),
        ([], [sense("1", details="a new example")], "1", "1"),
        ([], [sense("1", labels=["law"])], None, "1"),
        ([], [sense("1", lemmas=["perch"]), sense("2", "a long fish")], None, "2"),
        ([], [sense("1", details="inserted"), sense("2")], "2", "2"),
        ([], [sense("1"), sense("2")], None, "1"),
        ([sense("2")], [sense("1"), sense("2")], "1", "1"),
        ([sense("2", details="its twin")], [sense("1", details="its twin")], None, None),
        ([sense("2", "a spear")], [sense("1", "a spear")], None, None),
    ],
)
def test_what_a_sense_has_surely_or_probably_become(beside, now, sure, probable):
    old = sense("1").among(beside)
    assert [new and new.id for new in (successor(old, now), likeliest(old, now))] == [sure, probable]


def rows(ids):
    return np.array([int(id_ or -1) for id_ in ids], np.int64)


PAIRS = st.tuples(st.integers(0, 2), st.integers(0, 2))


@given(
    st.dictionaries(PAIRS, st.integers(1, 9), max_size=6),
    st.sampled_from(CARDINALITIES),
    PAIRS,
    st.sampled_from(VERDICTS),
)
def test_the_selection_is_the_strongest_that_is_allowed(strengths, cardinality, decided, verdict):
    def allowed(chosen):
        if decided in chosen or (verdict == "no match" and decided[0] in [pair[0] for pair in chosen]):
            return False
        links = [*chosen, *[decided] * (verdict == "accept")]
        return all(
            len({pair[side] for pair in links}) == len(links) for side in (0, 1) if limits(cardinality)[side]
        )

    decision = Decision(str(decided[0]), None if verdict == "no match" else str(decided[1]), verdict)
    pairs = Pairs(*np.array(list(strengths), np.int64).reshape(-1, 2).T)
    selection = select(
        pairs, np.array(list(strengths.values())) / 10, cardinality, Rulings.of([decision], rows, rows)
    )
    chosen = [list(strengths)[place] for place in selection.standing]
    sets = (some for size in range(7) for some in combinations(strengths, size) if allowed(some))
    assert allowed(chosen)
    assert sum(map(strengths.get, chosen)) == max(sum(map(strengths.get, some)) for some in sets)


def added(history, statement):
    number = len(history.statements) + 1
    statement = replace(statement, id=str(number), number=number)
    (statement,) = (
        history.with_what_stays_replaced([statement])
        if statement.withdraws
        else [history.with_replacements(statement)]
    )
    return History([*history.statements.values(), statement])


def history_of(*said):
    history = History()
    for reviewer, source_id, target_id, verdict in said:
        history = added(history, Decision(source_id, target_id, verdict, reviewer=reviewer))
    return history


@pytest.mark.parametrize("seed", range(20))
def test_what_stands_never_contradicts_itself_and_an_undo_restores_it(seed):
    draw, history = random.Random(seed), History()
    for _ in range(60):
        source, target, reviewer = draw.choice("12"), draw.choice("12"), draw.choice("AB")
        statements = [
            *(Decision(source, target, verdict, reviewer=reviewer) for verdict in ("accept", "reject")),
            Decision(*draw.choice([(source, None), (None, target)]), "no match", reviewer=reviewer),
            *(withdrawal_of(old, reviewer) for old in history.decisions[:1]),
            *(
                withdrawal_of(old, reviewer, UNDO)
                for old in draw.sample(list(history.live.values()), min(1, len(history.live)))
                if old.verdict != UNDO
            ),
        ]
        try:
            after = added(history, statement := draw.choice(statements))
        except ConflictError:
            continue
        live = [each for each in after.live.values() if each.verdict in VERDICTS]
        assert not any(after.standing.contradicted_by(decision) for decision in live)
        if statement.verdict != UNDO:
            last = list(after.statements.values())[-1]
            assert added(after, withdrawal_of(last, reviewer, UNDO)).decisions == history.decisions
        history = after


def test_clearing_brings_back_a_colleagues_verdict_but_not_ones_own():
    for earlier, expected in ("A", []), ("B", ["accept"]):
        history = history_of((earlier, "1", "1", "accept"), ("A", "1", "1", "reject"))
        history = added(history, withdrawal_of(history.decisions[0], "A", WITHDRAWAL))
        assert [decision.verdict for decision in history.decisions] == expected


def disputes(*said):
    history = history_of(*said)
    return disagreements(history, opinions(history))


def test_agreement_is_on_each_reviewers_last_word():
    from sklearn.metrics import cohen_kappa_score

    first, second = (
        [{"a": "accept", "r": "reject"}[letter] for letter in said] for said in ("aaarrra", "aarrraa")
    )
    said = [("A", "0", "0", "reject")]
    said += [
        (name, str(n), str(n), verdict)
        for name, verdicts in (("A", first), ("B", second))
        for n, verdict in enumerate(verdicts)
    ]
    (agreement,) = agreements(opinions(history_of(*said)))
    assert (agreement.judged, agreement.agreed, agreement.kappa) == (
        7,
        5,
        pytest.approx(cohen_kappa_score(first, second)),
    )
    assert [decision.source_id for decision, _ in disputes(*said)] == ["2", "5"]
    assert len(disputes(*said, ("C", "2", "2", "accept"), ("A", "5", "5", "accept"))) == 0


@given(
    st.dictionaries(st.tuples(st.integers(-1, 3), st.integers(-1, 3)), st.sampled_from(["accept", "reject"]))
)
def test_arrays_and_ids_agree_on_which_pairs_are_decided(verdicts):
    names = ["0", "1", "2", "3", None]
    said = [
        Decision(names[source], names[target], "no match" if -1 in (source, target) else verdict)
        for (source, target), verdict in verdicts.items()
        if max(source, target) >= 0
    ]

    def numbers(ids):
        return np.array([int(id_ or -1) for id_ in ids], int)

    pairs = Pairs(*np.divmod(np.arange(16), 4))
    by_ids = [
        bool(Standing(said).on(names[source], names[target])) for source, target in zip(*pairs, strict=True)
    ]
    assert Rulings.of(said, numbers, numbers).decide(pairs).tolist() == by_ids
