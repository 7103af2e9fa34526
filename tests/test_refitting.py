"""Learning from review."""

import numpy as np
import pytest
from browsing import chromium, press, tab
from lexicons import import_rows
from scipy.special import expit

import semalign_neo as sa
from semalign_neo.alignment.methods import linear
from semalign_neo.alignment.refitting import refit
from semalign_neo.alignment.refitting.evidence import moved
from semalign_neo.alignment.refitting.verdicts import Verdicts, labels, obstacle
from semalign_neo.decisions.selection import Pairs, Rulings

WEIGHTS = {"bias": [0, 0], "blend": [0, 1], "words": [0, 0]}
OPTIONS = {"method": "gloss", "encoder": "none", "candidates": "lemmas"}


@pytest.mark.parametrize("seed", range(5))
def test_labels_move_a_model_only_as_far_as_they_warrant(seed):
    random = np.random.default_rng(seed)
    inputs = {"blend": random.uniform(-1, 1, 200), "words": random.normal(size=200)}

    def learned(bias, words, count=200, per_word=1):
        linked = random.random(200) < expit(inputs["blend"] + bias + words * inputs["words"])
        return moved(
            WEIGHTS,
            {name: values[:count] for name, values in inputs.items()},
            linked[:count],
            np.arange(count) // per_word,
        )

    weights, warrant = learned(0, 0)
    assert warrant < 0.5 and abs(weights["bias"][1]) < 0.15 and abs(weights["words"][1]) < 0.1
    weights, warrant = learned(-1.5, 1.5)
    assert warrant > 0.99 and weights["bias"][1] < -0.7 and weights["words"][1] > 0.6
    assert abs(learned(-1.5, 1.5, count=5)[0]["bias"][1]) < 0.4
    assert learned(-1, 0, per_word=200)[1] < 0.5


def test_verdicts_on_best_candidates_do_not_lift_their_weak_rivals():
    weights, is_rival = {"bias": [0, -0.5], "rival": [0, -0.5]}, np.arange(200) % 2
    inputs = {"rival": is_rival.astype(float)}
    weights, warrant = moved(weights, inputs, np.where(is_rival, np.nan, 1), np.arange(200) // 2)
    best, rival = expit(linear.log_odds(weights, inputs)[:2, 0])
    assert warrant > 0.99 and best > 0.9 and rival == pytest.approx(expit(-1), abs=0.01)


def test_weak_pairs_count_only_where_the_wrong_ones_are_marked_too():
    pairs = Pairs(np.array([0, 0, 0, 1, 1, 2]), np.array([0, 1, 2, 3, 4, 5]))
    confidence = np.array([0.3, 0.2, 0.1, 0.9, 0.5, 0.6])

    def counted(accepted, rejected):
        rulings = Rulings(pairs.take(np.array(accepted, int)), pairs.take(np.array(rejected, int)))
        places, linked = labels(Verdicts(rulings), pairs, confidence, 0.4)
        return places[~np.isnan(linked)].tolist(), places[np.isnan(linked)].tolist()

    assert counted([1], []) == ([0], [1, 2])
    assert counted([1], [0, 2]) == ([0, 1, 2], [])
    assert counted([3], [5]) == ([3, 5], [1, 2])


def test_one_sided_verdicts_teach_nothing():
    confidence = np.linspace(0.2, 0.7, 40)
    assert obstacle(np.arange(40) % 2 == 0, confidence, 0.4) is None
    assert "rejections" in obstacle(confidence < 0, confidence, 0.4)
    assert "acceptances" in obstacle(confidence > 0, confidence, 0.4)
    assert "corrections" in obstacle(confidence < 0.4, confidence, 0.4)


def test_align_and_the_page_learn_from_a_strict_reviewer(db, cli, tmp_path):
    random, ours, theirs = np.random.default_rng(0), [], []
    for number in range(120):
        words = ["".join(random.choice(list("bdfgklmnprstaeiou"), 6)) for _ in range(21)]
        kept = 2 + number % 8
        ours.append((f"a{number}", words[20], " ".join(words[:10])))
        theirs.append((f"b{number}", words[20], " ".join(words[:kept] + words[10 + kept : 20])))
    import_rows(db, tmp_path, "a", *ours)
    import_rows(db, tmp_path, "b", *theirs)
    asked = []
    judge = sa.Judge(lambda question: asked.append(1) or {(0, 0): ("related", 0.9)}, limit=1, band=(0, 1))

    def confidences():
        return sa.scored_pairs(db, "a", "b").set_index("source_id").confidence

    assert sa.align(db, "a", "b", judge=judge, **OPTIONS).learning is None
    shipped, (judged,) = confidences(), [link for link in sa.links(db, "a", "b") if link.judge]
    reviewed = [number for number in range(80) if f"a{number}" != judged.source_id]
    sheet = [
        {"source_id": f"a{n}", "target_id": f"b{n}", "verdict": "accept" if n % 8 > 4 else "reject"}
        for n in reviewed
    ]
    sa.import_review(db, "a", "b", sheet)

    with chromium() as browser, sa.review_page(db, "a", "b") as served, tab(browser, served.url) as page:
        page.click("header [data-do=learn]")
        assert f"learned from {len(reviewed)} reviewed pairs" in press(page).text_content("#summary")
    assert len(asked) == 1 and judged in sa.links(db, "a", "b")
    on_the_page = confidences().drop(judged.source_id)

    run = sa.align(db, "a", "b", **OPTIONS)
    learned, others = confidences(), [f"a{number}" for number in range(80, 120)]
    assert learned.drop(judged.source_id).equals(on_the_page)
    assert run.learning.warrant > 0.99 and run.learning.lost > 0
    assert (learned[others] > 0.4).sum() < (shipped[others] > 0.4).sum()
    (stored,) = sa.status(db).runs
    assert stored["learned_from"] == len(reviewed)

    options = "--method", "gloss", "--encoder", "none", "--candidates", "lemmas"
    assert "The model learned from" in cli("align", "b", "a", "--lemma", ours[100][1], *options).stdout
    assert confidences()["a100"] == pytest.approx(learned["a100"], abs=1e-4)
    assert cli("align", "a", "b", "--no-learn", "--json", *options).json["learning"] is None
    assert confidences().drop(judged.source_id).equals(shipped.drop(judged.source_id))


def test_no_match_teaches_nothing_of_a_lemma_that_was_not_aligned(db, tmp_path):
    import_rows(db, tmp_path, "a", ("a1", "quay; wharf", "a platform for loading ships"))
    import_rows(
        db, tmp_path, "b", ("b1", "quay", "a kind of snow"), ("b2", "wharf", "a platform for loading ships")
    )
    assert sa.align(db, "a", "b", lemmas="quay", **OPTIONS).candidates == 1
    sa.decide(db, "a", "b", "a1", None, "no match")
    rejected = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            refit, "obstacle", lambda linked, confidence, _: rejected.extend(confidence) or "too few"
        )
        sa.align(db, "a", "b", lemmas="quay", **OPTIONS)
    assert len(rejected) == 1 and rejected[0] < 0.4
