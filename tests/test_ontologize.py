import numpy as np
import pytest
from lexicons import import_fixtures, lexicon

import semalign_neo as sa
from semalign_neo.ontologization.references import content_words
from semalign_neo.ontologization.vocabulary import Vocabulary
from semalign_neo.records import PARTS_OF_SPEECH, Form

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
