import shutil
import threading
from contextlib import nullcontext

import numpy as np
import pytest
from lexicons import FIXTURES, import_fixtures, import_rows, lexicon
from neo4j.exceptions import Neo4jError

import semalign_neo as sa
from semalign_neo.encoders.choice import Encoders, choose_encoders, open_encoder
from semalign_neo.ontologization.disambiguators import disambiguate
from semalign_neo.ontologization.network import semantic_network
from semalign_neo.ontologization.ontologize import ensure_ontologized
from semalign_neo.ontologization.references import content_words
from semalign_neo.ontologization.similarities import encoder_similarity
from semalign_neo.ontologization.vocabulary import Vocabulary
from semalign_neo.records import PARTS_OF_SPEECH, Form
from semalign_neo.runtime.files import fingerprint
from semalign_neo.store.background import background_changes
from semalign_neo.store.migration import migrate
from semalign_neo.store.pending import recover
from semalign_neo.store.resources import properties
from semalign_neo.store.snapshots import load_lexicon

WORDS = [
    *[(word, "noun", "g") for word in ("cut", "river", "river bank", "bank", "goose", "light")],
    *[(word, "verb", "g") for word in ("cut", "take", "take up", "stop")],
    ("light", "adjective", "g"),
    Form("geese", "goose", "noun"),
    Form("took", "take", "verb"),
]
EDGES = "MATCH (a:Sense {resource: $name})-[r:REFERS_TO]->(b) RETURN a.id AS a, r.word AS word, r.via AS via, b.id AS b"


@pytest.mark.parametrize(
    ("gloss", "pos", "expected"),
    [
        ("cut the river banks", "verb", ["cut verb", "river bank noun"]),
        ("a cut in the river", "noun", ["cut noun", "river noun"]),
        (
            "geese that took up a light bank",
            "noun",
            ["goose noun", "take up verb", "light adjective", "bank noun"],
        ),
        ("stopped by the river's light", "adjective", ["stop verb", "river noun", "light noun"]),
    ],
)
def test_gloss_words_are_found_by_form_and_part_of_speech(gloss, pos, expected):
    vocabulary = Vocabulary(lexicon(*WORDS))
    terms = vocabulary.mentions(lexicon(("x", pos, gloss)), np.arange(1)).term
    inventory = vocabulary.inventory
    assert [f"{inventory.words[term]} {PARTS_OF_SPEECH[inventory.pos[term]]}" for term in terms] == expected


def test_word_relations_are_content_words_and_the_headword_is_not():
    shore = sa.Sense(
        "zz",
        "the shore of a river",
        ["shore"],
        "noun",
        word_relations=[("synonym", "bank"), ("synonym", "?")],
    )
    vocabulary = Vocabulary(lexicon(*WORDS, shore))
    (words,) = content_words(vocabulary)
    assert vocabulary.inventory.words.take(words.mentions.term).to_pylist() == ["bank", "river"]
    assert words.via.to_pylist() == ["synonym", "gloss"]


def test_a_common_word_does_not_mean_a_wikipedia_title():
    pages = [
        sa.Sense("Lies (song)", "Lies is a song.", ["Lies"], "noun"),
        sa.Sense("State (polity)", "A state is a polity.", ["State"], "noun"),
        sa.Sense("Town", "It lies in a state.", ["Town"], "noun"),
        sa.Sense("Tour", "They played Lies.", ["Tour"], "noun"),
    ]
    vocabulary = Vocabulary(lexicon(*pages, kind="wikipedia"))
    found = next(content_words(vocabulary)).mentions
    words = vocabulary.inventory.words.take(found.term).to_pylist()
    assert dict(zip(vocabulary.lexicon.column("id", found.gloss), words, strict=True)) == {
        "Tour": "lies",
        "Town": "state",
    }


def test_seeds_leave_out_the_headword_and_split_a_word_among_its_senses():
    reference = Vocabulary(
        lexicon(("bank", "noun", "g"), ("land", "noun", "g"), ("land", "noun", "h"), ("river", "noun", "g"))
    )
    seeds = reference.weighted_seeds(
        lexicon(("bank", "noun", "a bank of land by a river")), np.arange(1), 4
    ).toarray()[0]
    np.testing.assert_allclose(seeds / seeds.sum(), [0, 0.25, 0.25, 0.5])


def test_each_disambiguator_replaces_the_last_ones_edges(db):
    import_fixtures(db)
    sense_of_bank = {}
    for disambiguator in ("first", "monosemous", "semalign", "encoder"):
        done = sa.ontologize(db, "wn", disambiguator)
        edges = sa.query(db, EDGES, {"name": "wn"})
        assert len(edges) == done.edges == done.definition_ambiguous + done.definition_unambiguous
        sense_of_bank[disambiguator] = [
            e["b"] for e in edges if (e["a"], e["word"]) == ("00001877-n", "bank")
        ]
    financial = ["00001198-n"]  # "money that a bank lends"
    assert sense_of_bank == {
        "first": ["00001033-n"],
        "monosemous": [],
        "semalign": financial,
        "encoder": financial,
    }
    assert sa.ontologize(db, "wn") == done
    assert sa.query(db, EDGES, {"name": "wn"}) == edges


def test_a_graph_serves_the_runs_that_would_make_it_or_all_if_the_user_chose_it(db):
    import_fixtures(db)
    wordnet, default = load_lexicon(db, "wn"), choose_encoders("en")
    with pytest.raises(sa.StoreError, match="has not been ontologized"):
        semantic_network(db, wordnet)
    usual = ensure_ontologized(db, wordnet, default)
    without_encoder = ensure_ontologized(db, wordnet, choose_encoders("en", named="none"))
    assert without_encoder != usual == ensure_ontologized(db, wordnet, default)
    sa.ontologize(db, "wn", encoder="none")
    assert ensure_ontologized(db, wordnet, default) == usual
    assert ensure_ontologized(db, wordnet, choose_encoders("en", named="any/model")) == usual
    assert ensure_ontologized(db, wordnet, Encoders(table=default.table)) == usual
    sa.ontologize(db, "wn", encoder=default.encoder)
    assert ensure_ontologized(db, wordnet, default) not in (usual, without_encoder)


@pytest.mark.parametrize(
    ("encoder", "is_kept"), [(None, False), ("Xenova/all-MiniLM-L6-v2@751bff37182d", True)]
)
def test_a_graph_of_format_1_is_kept_unless_it_was_made_without_an_encoder(db, tmp_path, encoder, is_kept):
    import_rows(db, tmp_path, "one", ("1", "oar", "a pole"), ("2", "pole", "a long stick"))
    sa.ontologize(db, "one")
    stored = load_lexicon(db, "one")
    made_from = [stored.fingerprint, fingerprint(1, "encoder", encoder)]
    db.write("resources/update", resource="one", properties={"_made_from": made_from})
    db.write("migration/finish", format=1)
    migrate(db)
    assert (ensure_ontologized(db, stored, choose_encoders("en")) == fingerprint(*made_from)) == is_kept


@pytest.mark.parametrize("file_is_lost", [False, True])
def test_interrupted_writes_are_carried_on_or_else_undone(db, monkeypatch, file_is_lost):
    def edges():
        return sorted(map(str, sa.query(db, EDGES, {"name": "wn"})))

    import_fixtures(db)
    sa.ontologize(db, "wn", "first")
    new = edges()
    sa.ontologize(db, "wn", "monosemous")
    old, sent, write = edges(), [], db.write

    def interrupted_write(query, **parameters):
        rows = write(query, **parameters)
        if query == "references/create":
            write(query, **parameters)  # as a killed command's last batch may still arrive
            sent.extend(parameters["start"])
            if len(sent) == 8:
                raise KeyboardInterrupt
        return rows

    monkeypatch.setattr("semalign_neo.store.reference_writing.EDGE_BATCH", 4)
    monkeypatch.setattr(db, "write", interrupted_write)
    with pytest.raises(KeyboardInterrupt):
        sa.ontologize(db, "wn", "first")
    if file_is_lost:
        shutil.rmtree(db.cache / "pending")
    recover(db)
    assert (edges(), len(sent)) == ((old, 8) if file_is_lost else (new, len(new)))
    assert len(new) > 8


@pytest.mark.parametrize("ending", ["well", "interrupted", "refused"])
def test_edges_are_written_while_the_command_goes_on(db, ending, monkeypatch):
    sa.import_resource(db, "wordnet", FIXTURES / "wordnet")
    wordnet, write, may_write = load_lexicon(db, "wn"), db.write, threading.Event()

    def held_write(query, **parameters):
        if query == "references/create":
            while not (may_write.wait(0.01) or db.is_interrupted):
                pass
            if ending == "refused":
                raise Neo4jError
        return write(query, **parameters)

    def count_edges():
        return sa.query(db, "MATCH ()-[r:REFERS_TO]->() RETURN count(r) AS edges")[0]["edges"]

    monkeypatch.setattr(db, "write", held_write)
    error = {"interrupted": KeyboardInterrupt, "refused": sa.StoreError}.get(ending)
    with pytest.raises(error) if error else nullcontext(), background_changes(db):
        ensure_ontologized(db, wordnet, choose_encoders("en"))
        graph, promised = semantic_network(db, load_lexicon(db, "wn")), properties(db, "wn")["edges"]
        if ending == "interrupted":
            raise KeyboardInterrupt
        may_write.set()
    assert count_edges() == (0 if error else promised)
    may_write.set()
    recover(db)
    if ending != "refused":
        shutil.rmtree(db.cache / "lexicons")
        assert count_edges() == promised > 0
        assert semantic_network(db, load_lexicon(db, "wn")).fingerprint == graph.fingerprint


def test_a_senses_neighbours_help_to_disambiguate_its_gloss(tmp_path):
    senses = [
        sa.Sense("1", "a kind of bank", ["zork"], "noun", relations=[("hypernym", "5")]),
        sa.Sense("2", "a kind of bank", ["zork"], "noun", relations=[("hypernym", "6")]),
        sa.Sense("3", "sloping land beside a river", ["bank"], "noun"),
        sa.Sense("4", "an institution that lends money", ["bank"], "noun"),
        sa.Sense("5", "the land along the edge of a lake or river", ["shore"], "noun"),
        sa.Sense("6", "a financial institution that gives loans of money", ["lender"], "noun"),
    ]
    vocabulary = Vocabulary(lexicon(*senses))
    mentions, table = vocabulary.mentions(vocabulary.lexicon, np.arange(2)), choose_encoders("en").table
    with encoder_similarity(
        vocabulary.lexicon, vocabulary.inventory, [mentions], open_encoder(table), tmp_path
    ) as similarity:
        assert disambiguate(vocabulary.inventory, mentions, similarity, prior=True)[0].tolist() == [2, 3]


def test_a_glosss_mentions_do_not_depend_on_the_glosses_around_it(monkeypatch):
    monkeypatch.setattr("semalign_neo.ontologization.mentions._BLOCK_CHARACTERS", 300)
    random, finder = np.random.default_rng(0), Vocabulary(lexicon(*WORDS)).finder
    tokens = "cut river Bank banks took up light geese to the or ; . stopped 7 x".split()
    glosses = [" ".join(random.choice(tokens, random.integers(7))) for _ in range(60)]
    pos = random.integers(-1, 4, len(glosses))
    together = finder.find(glosses, pos)
    for place, gloss in enumerate(glosses):
        alone, own = finder.find([gloss], pos[[place]]), together.gloss == place
        assert alone.term.tolist() == together.term[own].tolist()
        assert alone.capital.tolist() == together.capital[own].tolist()
