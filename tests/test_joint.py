from dataclasses import replace

import numpy as np
import pytest
from lexicons import FIXTURES, import_fixtures, import_rows, lexicon, scored

import semalign_neo as sa
from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.features import gloss
from semalign_neo.alignment.features.context import contexts
from semalign_neo.alignment.features.table import FeatureTable
from semalign_neo.alignment.methods import method_named
from semalign_neo.alignment.methods.shipped import shipped, shipped_stages
from semalign_neo.alignment.methods.stage import GRAPH_INPUTS
from semalign_neo.alignment.model_file import Model
from semalign_neo.alignment.options import RunOptions
from semalign_neo.alignment.recipe import resolve
from semalign_neo.encoders.choice import Encoders, choose_encoders
from semalign_neo.encoders.encoder import Encoder
from semalign_neo.encoders.models import ENGLISH, ENGLISH_LARGE, MULTILINGUAL
from semalign_neo.learning.gold_files import gold_rows
from semalign_neo.lexicon import Lexicon
from semalign_neo.readers import read

BANKS = [
    ("bank|depository", "noun", "a business that keeps and lends money"),
    ("bank|riverside", "noun", "sloping land beside a river"),
    ("bank", "verb", "put money into an account"),
    ("depository", "noun", "a place where goods are stored"),
    ("e-mail|email", "noun", "messages sent between computers"),
]


def confidences(source, target, pairs=None, cache=None):
    found = scored(source, target, pairs=pairs, cache=cache)
    ends = zip(found.source.tolist(), found.target.tolist(), strict=True)
    return dict(zip(ends, found.confidence.tolist(), strict=True))


def linked(found):
    return {pair for pair, confidence in found.items() if confidence > 0.4}


def test_a_glossary_with_no_parts_of_speech_and_a_sense_of_its_own():
    mine = lexicon(
        ("Banks", None, "The firms that hold our cash and give us loans."),
        ("Bank", None, "To pay the day's takings in."),
        ("Depository", None, "The nickname of our goalkeeper."),
        ("Email", None, "Notes we send from the computer."),
        kind="table",
    )
    assert linked(confidences(lexicon(*BANKS), mine)) == {(0, 0), (2, 1), (4, 3)}


def test_a_sense_is_not_its_own_rival_under_two_spellings():
    mine = lexicon(("email", "noun", "electronic letters"))
    once = confidences(lexicon(("email", *BANKS[4][1:])), mine)
    assert confidences(lexicon(BANKS[4]), mine) == pytest.approx(once, abs=0.02)


def test_a_pair_scores_the_same_alone_from_the_cache_and_turned(tmp_path, monkeypatch):
    one = lexicon(*BANKS)
    other = lexicon(("bank|depository", "noun", "a lender"), ("riverside|bank", "noun", "a shore"), BANKS[3])
    whole = confidences(one, other)
    for number in range(len(whole)):
        assert confidences(one, other, np.array([number]), tmp_path).items() <= whole.items()
    assert {pair[::-1]: value for pair, value in confidences(other, one).items()} == pytest.approx(
        whole, abs=1e-4
    )
    monkeypatch.delattr(gloss, "similarities")
    assert confidences(one, other, cache=tmp_path) == whole


def test_the_default_finds_the_fixtures_links(db):
    import_fixtures(db)
    assert sa.align(db, "wn", "wt", engine="batch").method == "joint"
    rows = gold_rows(FIXTURES / "wordnet-wiktionary.tsv")
    right, wrong = ({row[1:3] for row in rows if (row.label >= 0) == side} for side in (True, False))
    links = sa.links(db, "wn", "wt")
    found = {(link.source_id, link.target_id) for link in links}
    assert len(found & right) >= 0.85 * len(right) and len(found & wrong) <= 0.15 * len(right)
    assert all(0.4 < link.confidence <= 1 and link.score != link.confidence for link in links)


def test_two_german_resources_need_only_their_language(db, tmp_path):
    senses = {
        "eins": ["Sitzgelegenheit für mehrere Personen", "Unternehmen, das Geld verwahrt und verleiht"],
        "zwei": ["Ein langes Möbel, auf dem Personen sitzen.", "Ein Institut, das Geld verleiht."],
    }
    for name, glosses in senses.items():
        import_rows(
            db, tmp_path, name, *((str(n), "Bank", text) for n, text in enumerate(glosses)), language="de"
        )
    sa.align(db, "eins", "zwei", engine="batch")
    assert {(link.source_id, link.target_id) for link in sa.links(db, "eins", "zwei")} == {
        ("0", "0"),
        ("1", "1"),
    }


def test_the_large_encoder_serves_few_senses_or_when_named(monkeypatch):
    def large(encoder=None):
        comparison = Comparison.between(lexicon(*BANKS), lexicon(BANKS[0]))
        return resolve(
            None, comparison, [Model(method_named("gloss"))], RunOptions(encoder=encoder)
        ).encoders.large

    assert (large(), large(ENGLISH), large("none")) == (ENGLISH_LARGE, None, None)
    monkeypatch.setattr("semalign_neo.alignment.comparison.FEW_SENSES", 3)
    assert (large(), large(ENGLISH_LARGE)) == (None, ENGLISH_LARGE)


def test_a_run_without_the_large_download_says_so_and_is_explained_as_it_ran(db, tmp_path, capsys):
    import_rows(db, tmp_path, "one", ("1", "oar", "a pole with a blade, for rowing"))
    import_rows(db, tmp_path, "two", ("1", "oar", "an implement that propels a boat"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("semalign_neo.encoders.choice._ENGLISH", Encoders(None, ENGLISH, "not/a/hub/name"))
        sa.align(db, "one", "two", method="gloss", threshold=0)
    assert "the smaller encoder serves alone" in capsys.readouterr().err
    (link,) = sa.links(db, "one", "two")
    assert sa.explain(db, "one:1", "two:1").confidence == pytest.approx(link.confidence, abs=1e-5)
    sa.align(db, "one", "two", method="gloss", threshold=0)
    assert sa.links(db, "one", "two")[0].confidence != pytest.approx(link.confidence, abs=1e-3)


def test_examples_and_synonyms_tell_apart_equal_glosses():
    def sense(id_, lemmas, example):
        return sa.Sense(id_, "a kind of tool", lemmas, "noun", examples=[example])

    ours = lexicon(
        sense("0", ["plane"], "she smoothed the board with a plane"),
        sense("1", ["plane", "airliner"], "the plane landed"),
    )
    theirs = lexicon(
        ("plane", "noun", "a carpenter's blade for shaving wood"), ("plane", "noun", "an aircraft")
    )
    found = confidences(ours, theirs)
    assert found[0, 0] > found[1, 0] and found[1, 1] > found[0, 1]


def test_a_quoted_gloss_gets_its_context_back():
    bare = lexicon(("Bank", "noun", "Sloping land beside a river."), ("shore", "noun", BANKS[1][2]))
    quoting, own = contexts(bare, np.arange(2), lexicon(*BANKS))
    assert quoting.widened({"bank"}) == "sloping land beside a river; riverside"
    assert own.widened({"shore"}) == "sloping land beside a river"


def test_only_pairs_in_doubt_reach_the_encoder(monkeypatch):
    read = []
    encode = Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, texts: read.extend(texts) or encode(self, texts))
    theirs = [
        ("oar", "noun", "a pole for rowing a boat"),
        ("bank", "noun", "a row of keys"),
        ("bank", "noun", "a shore"),
    ]
    found = scored(lexicon(theirs[0], *BANKS), lexicon(*theirs), encoder=ENGLISH)
    assert (found.stage[0], found.confidence[0] > 0.95) == ("static table", True)
    assert "encoder" in found.stage and "a shore" in read and theirs[0][2] not in read


@pytest.mark.parametrize("method", ["gloss", "joint"])
def test_a_lone_candidate_needs_as_much_evidence_as_one_of_five(method):
    terms = Lexicon.from_senses(sa.Resource("terms"), read("table", FIXTURES / "cardiology.tsv").records)
    synsets = [
        ("gallop", "noun", "a fast gait of a horse; a stride with all four feet off the ground"),
        ("BB|BB shot", "noun", "a small pellet that an air gun fires"),
        ("Vermont|VT", "noun", "a state in the north east of the United States"),
        ("beta blocker", "noun", "a drug against high blood pressure that slows the heart"),
    ]
    alone = scored(lexicon(*synsets), terms, method)
    assert alone.source[alone.linked].tolist() == [3]
    others = ("a kind of biscuit", "a legal notice", "a woollen cap", "a garden tool")
    among = scored(lexicon(*synsets, *(("gallop", "noun", gloss) for gloss in others)), terms, method)
    assert alone.confidence[0] == pytest.approx(among.confidence[0], abs=0.1)


@pytest.mark.parametrize("encoder", ["none", None])
def test_unrelated_german_glosses_are_not_linked_for_want_of_a_rival(encoder):
    glosses = "Werkzeug zum Glätten von Holz", "Zeitraum zwischen Sommer und Herbst"
    one, other = (lexicon(("Hobel", "noun", gloss), language="de") for gloss in glosses)
    assert not scored(one, other, encoder=encoder or MULTILINGUAL).linked.any()


def test_no_shipped_stage_counts_graph_evidence_backwards():
    stages = [stage for model in shipped().models for stage in model.stages if stage.walks_graphs]
    assert stages and all(stage.link[name][1] >= 0 for stage in stages for name in GRAPH_INPUTS)


def test_a_probable_link_is_close_and_a_sure_one_exact():
    ours = lexicon(("oar", "noun", "a pole for rowing a boat"), *BANKS[:2])
    theirs = lexicon(("oar", "noun", "A pole for rowing a boat."), ("bank", "noun", "a long mound of earth"))
    found = scored(ours, theirs, encoder=ENGLISH)
    assert [link.relation for link in found.take(found.linked).links(ours, theirs)] == ["exact", "close"]


def test_a_third_dictionary_vouches_for_a_pair_and_is_recorded(db, tmp_path):
    import_rows(db, tmp_path, "ours", ("1", "mole", "a wall in the harbour"))
    import_rows(db, tmp_path, "theirs", ("1", "mole", "a breakwater"), ("2", "mole", "a burrowing animal"))
    sa.align(db, "ours", "theirs", method="gloss", encoder=ENGLISH)
    before = sa.explain(db, "ours:1", "theirs:1", graph=False)
    import_rows(
        db,
        tmp_path,
        "more",
        ("1", "mole", "a breakwater; a harbour wall"),
        ("2", "mole", "an animal that digs"),
    )
    sa.align(db, "ours", "theirs", method="gloss", encoder=ENGLISH)
    after = sa.explain(db, "ours:1", "theirs:1", graph=False)
    assert after.confidence > before.confidence and after.stage == "encoder, third dictionary"
    assert sa.status(db).runs[0]["third"] == "more"


def test_a_large_job_encodes_only_a_doubtful_pair_and_its_strongest_rivals(monkeypatch):
    monkeypatch.setattr("semalign_neo.alignment.comparison.FEW_SENSES", 0)
    glosses = [
        "a row of keys",
        "a long mound of earth",
        "a heap of snow",
        "a tilt of an aircraft",
        "a stock of blood",
    ]
    ours, theirs = lexicon(*BANKS[:2]), lexicon(*(("bank", "noun", gloss) for gloss in glosses))
    comparison = replace(Comparison.between(ours, theirs), encoders=choose_encoders("en"))
    _, stage, _ = shipped_stages("gloss", "en", comparison.job, comparison.encoders)
    read, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, texts: read.extend(texts) or encode(self, texts))
    alone = stage.signals(FeatureTable(comparison, np.array([6])))
    assert len(read) == 4 and glosses[1] in read
    assert {name: values[6] for name, values in stage.signals(FeatureTable(comparison)).items()} == alone
