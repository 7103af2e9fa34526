"""Candidates beyond the lemma, and parents for the terms that have no counterpart."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lexicons import FIXTURES, import_rows, lexicon, scored

import semalign_neo as sa
from semalign_neo.alignment.attaching import learning
from semalign_neo.alignment.attaching.stage import with_parents
from semalign_neo.alignment.counterparts import generators
from semalign_neo.alignment.counterparts.evidence import possible_counterparts
from semalign_neo.alignment.counterparts.stage import with_counterparts
from semalign_neo.alignment.encoder_choice import encoders_for_search
from semalign_neo.alignment.outcomes import Outcomes
from semalign_neo.alignment.scored_pairs import ATTACHED
from semalign_neo.alignment.search.hierarchy import require_hypernyms
from semalign_neo.alignment.search.shipped import open_index, rankers_for
from semalign_neo.alignment.search.terms import Terms
from semalign_neo.decisions.selection import Rulings
from semalign_neo.encoders.choice import choose_encoders
from semalign_neo.encoders.models import ENGLISH

MANY_TERMS = 10**6  # too many for the sentence encoder


def index_of(target, cache=None):
    return open_index(target, encoders_for_search(target.resource.language, MANY_TERMS, None), cache)


def all_terms(source):
    return Terms.of(source, np.arange(len(source)))


def noun(id_, lemma, gloss, **fields):
    return sa.Sense(id_, gloss, lemma.split("|"), "noun", **fields)


@pytest.mark.parametrize(
    ("lemma", "gloss", "genus"),
    [
        ("cling film", "Thin, clear plastic sheet for wrapping food.", "sheet"),
        ("primer", "A primer is a short sequence used in a reaction.", "sequence"),
        ("BAC", "A bacterial chromosome (BAC) is an engineered molecule.", "molecule"),
        ("tort", "(law) A kind of wrong for which damages are paid.", "wrong"),
        ("brine", "A term for a fluid containing salt.", "fluid"),
        ("binding", "Binding in which the pages are glued.", "binding"),
        ("tunnel", "A walk-in structure made of hoops.", "structure"),
        ("dag", "To carefully clip wool from a sheep.", "clip"),
    ],
)
def test_the_genus_of_a_definition(lemma, gloss, genus):
    nouns = "plastic sheet food sequence molecule chromosome kind wrong fluid salt term binding walk structure wool"
    words = [(word, "noun", "") for word in nouns.split()] + [("clip", "verb", ""), ("contain", "verb", "")]
    words += [(word, "adjective", "") for word in ("thin", "clear", "short")] + [("carefully", "adverb", "")]
    assert index_of(lexicon(*words)).genera(all_terms(lexicon((lemma, None, gloss)))) == [genus]


@pytest.mark.parametrize(
    ("term", "word", "origin", "language"),
    [
        (noun("t", "corrie", "A hollow; also called a cirque."), "cirque", generators.SYNONYM, "en"),
        (
            noun("t", "corrie", "A hollow.", word_relations=[("synonym", "cwm")]),
            "cwm",
            generators.SYNONYM,
            "en",
        ),
        (noun("t", "attack angle", "How a wing is set."), "angle of attack", generators.INVERTED, "en"),
        (noun("t", "local area network", "Linked machines."), "LAN", generators.ABBREVIATION, "en"),
        (noun("t", "LAN", "Linked machines."), "local area network", generators.ABBREVIATION, "en"),
        (noun("t", "pleuritis", "A painful illness."), "pleurisy", generators.DERIVED, "en"),
        (noun("t", "wheel brace", "It loosens nuts."), "brace", generators.HEAD, "en"),
        (noun("t", "Hafenkran", "Er hebt Lasten."), "Kran", generators.COMPOUND, "de"),
        (noun("t", "sparky", "Someone who installs wiring."), "electrician", generators.THIRD, "en"),
        (noun("t", "octet", "A group of eight bits."), "byte", generators.NEAREST, "en"),
    ],
)
def test_each_generator_proposes_its_sense_and_says_how(term, word, origin, language):
    target = lexicon((word, "noun", "its gloss"), (word, "verb", "another"), language=language)
    third = lexicon(("sparky|electrician", "noun", "Someone who installs electrical wiring."), name="slang")
    terms = all_terms(lexicon(term, kind="table", language=language))
    found = possible_counterparts(index_of(target), terms, [third] * (language == "en"))
    assert (found.rows.tolist(), found.origins.tolist()) == ([0], [origin])
    assert found.via[0] is None if origin == generators.NEAREST else word.lower() in found.via[0].lower()


def test_a_hierarchy_may_be_given_by_words_and_may_have_cycles():
    target = lexicon(
        noun("1", "crane", "A tall bird of marshes.", relations=[("hyponym", "3")]),
        noun("2", "crane", "A machine that lifts loads.", relations=[("hypernym", "4")]),
        noun("3", "sandhill", "A grey bird.", relations=[("hypernym", "3")]),
        noun("4", "derrick", "A lifting machine.", word_relations=[("hypernym", "crane")]),
    )
    hierarchy = index_of(target).hierarchy
    require_hypernyms(target)
    assert sorted(zip(*hierarchy.parents.nonzero(), strict=True)) == [(1, 3), (2, 0), (3, 1)]
    assert hierarchy.depths.tolist() == [1, 2, 2, 2]


def test_a_target_teaches_its_own_habits_once(tmp_path, monkeypatch):
    """This thesaurus files what is defined as a tool under "pantry", which no other would."""
    names = [f"{first}{vowel}{last}ix" for first in "bdfgk" for vowel in "aeiou" for last in "lmnprstv"]
    filed = {"tool": "pantry", "food": "shed"}
    senses = [noun(word, word, f"a {word}") for word in (*filed, *filed.values())]
    for name, genus in zip(names, list(filed) * 100, strict=True):
        senses.append(noun(name, name, f"a {genus} of sailors", relations=[("hypernym", filed[genus])]))
    target = lexicon(*senses)
    index = index_of(target, tmp_path)
    prior = rankers_for(index).parents

    evidence, ranker = learning.learned(index, prior)

    options = evidence.options(all_terms(lexicon(("zorp", "noun", "A tool of farmers."))))
    (pantry,) = np.flatnonzero(options.rows == target.rows(["pantry"]))
    before, after = (each.probabilities(options.features, options.terms)[pantry] for each in (prior, ranker))
    assert after > max(before, 0.5)
    monkeypatch.delattr(learning, "fit_ranker")
    assert learning.learned(index_of(target, tmp_path), prior)[1] == ranker


def test_each_term_counts_once_by_its_best_outcome():
    relations = [("a", "narrower"), ("a", "exact"), ("b", "related"), ("c", "narrower"), ("z", "exact")]
    links = [sa.Link(term, "x", relation=relation) for term, relation in relations]
    assert Outcomes.of(list("abcde"), links) == Outcomes(same=1, close=1, placed_under=1, unanswered=2)


GLOSSARY = [
    ("1", "crane", "A tall wading bird with long legs."),
    ("2", "riverside", "The sloping land beside a river."),
    ("3", "dunlin", "A small brown bird of mudflats."),
]


@pytest.fixture
def aligned(db, tmp_path):
    sa.import_resource(db, "wordnet", FIXTURES / "wordnet")
    import_rows(db, tmp_path, "mine", *GLOSSARY)

    def align(source="mine", target="wn", **options):
        sa.align(db, source, target, method="gloss", encoder=ENGLISH, **options)
        return answers(db)

    return align


def answers(db):
    found = """MATCH (a:Sense {resource: 'mine'})-[l:ALIGNED_TO]-(b)
               RETURN a.id AS id, b.lemmas[0] AS word, l.relation AS how"""
    return {(row["id"], row["word"], row["how"] == "narrower") for row in sa.query(db, found)}


def test_every_term_gets_an_answer(aligned, db, cli):
    by_lemma, by_meaning = {("1", "crane", False)}, {("1", "crane", False), ("2", "bank", False)}
    assert aligned(candidates="lemmas") == by_lemma
    assert aligned("wn", "mine") == aligned() == by_meaning
    assert aligned(attach=True, cardinality="one-to-one") == by_meaning | {("3", "bird", True)}

    (term,) = sa.unlinked(db, "mine", "wn")
    assert (term.id, term.parent_lemmas[0], term.reason) == ("3", "bird", "new word")
    assert 0.3 < term.parent_confidence < 1
    assert term.parent_id in cli("unlinked", "mine", "wn").stdout
    (other_word,) = (link for link in sa.links(db, "mine", "wn") if link.source_id == "2")
    assert "“riverbank”" in cli("explain", "mine:2", f"wn:{other_word.target_id}", "--no-graph").stdout
    scores = sa.scored_pairs(db, "mine", "wn")
    assert not scores.duplicated(["source_id", "target_id"]).any()
    assert (scores.source_id == "3").sum() > 1  # the runners-up

    # A rejected parent gives way to the next; a run on its lemma alone replaces it, and touches no other.
    sa.decide(db, "mine", "wn", "3", term.parent_id, "reject")
    (second,) = aligned(attach=True, lemmas="dunlin") - by_meaning
    assert second[0] == "3" and second[1] != "bird" and second[2]
    assert aligned(candidates="lemmas", lemmas="dunlin") == by_meaning
    assert (
        "0 placed under, 1 unanswered."
        in cli("align", "mine", "wn", "--method", "gloss", "--encoder", ENGLISH).stdout
    )


def test_an_accepted_parent_keeps_its_confidence_through_later_runs(aligned, db):
    aligned(attach=True)
    (term,) = sa.unlinked(db, "mine", "wn")
    sa.decide(db, "mine", "wn", term.id, term.parent_id, "accept")
    parent = """MATCH (:Sense {key: 'mine:3'})-[l:ALIGNED_TO]-(), (:Run {id: l.run})
                RETURN l.reviewed AS reviewed, l.confidence AS confidence"""
    for options in ({"attach": True}, {"attach": True, "lemmas": "dunlin"}, {}):
        aligned(**options)
        assert sa.query(db, parent) == [{"reviewed": True, "confidence": term.parent_confidence}]


def test_a_target_without_hypernyms_cannot_be_attached_to(aligned, db, run_cli, server):
    with pytest.raises(sa.InputError, match="mine has no hypernyms"):
        aligned("wn", "mine", attach=True)
    done = run_cli("align", "mine", "wn", "mine", "--attach", "--db", server.location)
    assert "mine has no hypernyms" in done.stderr
    assert not sa.status(db).runs


def test_evaluate_scores_what_align_would_write(aligned, db):
    aligned()
    links = sa.links(db, "mine", "wn")
    gold = [{"source_id": link.source_id, "target_id": link.target_id, "relation": "exact"} for link in links]
    for candidates, recall in ((None, 1), ("lemmas", 0.5)):
        done = sa.evaluate(db, "mine", "wn", gold, methods=["gloss"], encoder=ENGLISH, candidates=candidates)
        assert done.methods["gloss"].recall == recall


def test_terms_with_no_gloss_are_linked_by_their_lemmas_and_never_surely():
    ours = lexicon(("tidal lock", "noun", ""), ("weir", "noun", ""), kind="skos")
    theirs = lexicon(("harbour dues", "noun", ""), ("tidal lock", "noun", ""), kind="skos", name="y")
    by_lemma = scored(ours, theirs, encoder="none")
    found = with_counterparts(by_lemma, ours, np.arange(2), index_of(theirs), 0.4, may_overrule=True)
    (link,) = found.take(found.linked).links(ours, theirs)
    assert (link.source_id, link.target_id, link.relation) == ("000", "001", "close")


ODD_SENSES = st.tuples(
    st.sampled_from(["oar", "Oar|OAR", "sea oar", "of", "-", "O.A.R.", "Ruder (das)", "水"]),
    st.sampled_from(["noun", "verb", "adverb", None]),
    st.sampled_from(["", "(", "of the", "an oar", "To row; oar", "oar is a", "; ; ,", "oar " * 400]),
)


@settings(max_examples=15)
@given(
    st.lists(ODD_SENSES, min_size=1, max_size=3),
    st.lists(ODD_SENSES, max_size=3),
    st.sampled_from(["en", "de"]),
    st.booleans(),
)
def test_whatever_its_words_each_term_gets_a_link_or_one_parent(terms, senses, language, translated):
    ours = lexicon(*terms, kind="table", language=language)
    tree = noun("a", "tool", "a thing"), noun("b", "pole", "a tool", relations=[("hypernym", "a")])
    theirs = lexicon(*senses, *tree, name="y", language=language)
    index, rows = index_of(theirs), np.arange(len(ours))

    found = with_counterparts(scored(ours, theirs, encoder="none"), ours, rows, index, 0.4, may_overrule=True)
    unlinked = np.setdiff1d(rows, found.source[found.linked])
    found = with_parents(
        found,
        ours,
        unlinked,
        index,
        Rulings.of([], ours.rows, theirs.rows),
        translated=translated,
    )

    assert sorted(found.source[found.linked & (found.stage == ATTACHED)]) == unlinked.tolist()
    assert len(set(zip(found.source, found.target, strict=True))) == len(found)
    assert ((found.confidence >= 0) & (found.confidence <= 1)).all()


def test_a_sense_under_another_word_overrules_a_wrong_sense_of_the_terms_own(monkeypatch):
    monkeypatch.setattr("semalign_neo.alignment.counterparts.stage._GENERAL_DICTIONARY", 0)
    ours = lexicon(("pound", "noun", "A short piece of canal that lies between two locks."), kind="table")
    theirs = lexicon(
        ("pound", "noun", "an enclosure in which stray dogs are kept"),
        ("reach|canal reach", "noun", "a piece of a canal between two locks"),
        name="y",
    )
    believed = replace(
        scored(ours, theirs, encoder="none"), confidence=np.array([0.6]), linked=np.array([True])
    )
    index = open_index(theirs, choose_encoders("en"))

    def links(may_overrule):
        found = with_counterparts(believed, ours, np.arange(1), index, 0.45, may_overrule=may_overrule)
        return found.target[found.linked].tolist()

    assert (links(may_overrule=True), links(may_overrule=False)) == ([1], [0])
