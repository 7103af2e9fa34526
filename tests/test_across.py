"""Alignment across languages, against the small wordnet and with the real multilingual encoder."""

import random
from dataclasses import replace

import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache
from lexicons import FIXTURES, import_rows
from reading import read_all

import semalign_neo as sa
from semalign_neo.alignment.across.comparing import with_shortlists
from semalign_neo.alignment.across.proposing import best
from semalign_neo.alignment.across.space import Space
from semalign_neo.alignment.across.translations import WordPair, pairs_in
from semalign_neo.alignment.across.wording import as_written, split_compound, telling_words
from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.encoder_choice import encoders_across
from semalign_neo.alignment.features import structural
from semalign_neo.alignment.features.table import FeatureTable
from semalign_neo.alignment.methods.across import Across
from semalign_neo.alignment.scored_pairs import ScoredPairs
from semalign_neo.decisions.selection import NO_PAIRS, Pairs, Rulings
from semalign_neo.encoders.choice import LABSE_ACROSS, MULTILINGUAL_ACROSS, Encoders, fetch_encoders
from semalign_neo.encoders.cross_encoder import relevance
from semalign_neo.encoders.first_token import WEIGHTS, FirstTokenEncoder
from semalign_neo.encoders.models import CROSS_ENCODER, LABSE, MULTILINGUAL, READ_BY_FIRST_TOKEN
from semalign_neo.lexicon import Lexicon
from semalign_neo.text.cognates import cognate_spellings

GERMAN = [
    ("ufer", "Ufer", "Rand des Landes an einem Fluss oder See"),
    ("bank", "Bank", "Unternehmen, das Geld verwahrt und Kredite vergibt"),
    ("kran", "der Kran, -e", "Maschine zum Heben schwerer Lasten"),
    ("kranich", "Kranich", "großer Vogel mit langen Beinen und langem Hals"),
    ("lenz", "Frühling", "Jahreszeit nach dem Winter"),
]
ENGLISH = {
    "ufer": "sloping land",
    "bank": "keeps money",
    "kran": "tall machine",
    "kranich": "tall bird",
    "lenz": "season after",
}


@pytest.fixture(scope="module")
def wordnet():
    return Lexicon.from_senses(sa.Resource("wn", "wordnet"), read_all("wordnet", FIXTURES / "wordnet").senses)


def row_with(wordnet, words):
    (row,) = [row for row, gloss in enumerate(wordnet.column("gloss")) if words in gloss]
    return row


def compared(senses, searched, language="de", gloss_language="", words=(), encoder=None, accepted=NO_PAIRS):
    terms = Lexicon.from_senses(sa.Resource("mine", language=language, gloss_language=gloss_language), senses)
    encoders = encoders_across(terms, searched, encoder)
    comparison = replace(Comparison.between(terms, searched), encoders=encoders)
    return with_shortlists(comparison, False, [WordPair(*pair, "list") for pair in words], accepted)


def links(comparison):
    """By the term's id: the linked sense's row, the origin and what led there."""
    scored = ScoredPairs.of(FeatureTable(comparison), Across())
    assert np.bincount(scored.source, scored.confidence).max(initial=0) <= 1.0001
    linked = scored.take(scored.linked)
    ids = comparison.source.column("id", linked.source)
    return dict(zip(ids, zip(linked.target.tolist(), linked.origin, linked.via, strict=True), strict=True))


def german():
    return [sa.Sense(id, gloss, [lemma]) for id, lemma, gloss in GERMAN]


def test_terms_find_their_senses_with_nothing_but_their_language(wordnet):
    found = links(compared(german(), wordnet))
    assert {id: link[0] for id, link in found.items()} == {
        id: row_with(wordnet, words) for id, words in ENGLISH.items()
    }


def test_labse_serves_against_a_large_english_resource(wordnet, monkeypatch):
    def chosen(language="de", searched=wordnet, named=None):
        return encoders_across(
            Lexicon.from_senses(sa.Resource("x", language=language), german()), searched, named
        )

    assert chosen() == MULTILINGUAL_ACROSS
    monkeypatch.setattr("semalign_neo.alignment.encoder_choice.MANY_SENSES", 1)
    assert chosen() == chosen("eu") == Encoders(LABSE_ACROSS.table, LABSE, CROSS_ENCODER)
    assert chosen(named=MULTILINGUAL) == chosen("tlh") == MULTILINGUAL_ACROSS
    assert chosen("it", Lexicon.from_senses(sa.Resource("de", language="de"), german())).table is None
    monkeypatch.setattr("semalign_neo.alignment.encoder_choice.TERMS_FOR_REREADING", 2)
    assert chosen() == LABSE_ACROSS


def test_the_multilingual_encoder_stands_in_where_labse_cannot_be_had(monkeypatch):
    def refuse(_):
        raise sa.SemAlignError("no hub")

    monkeypatch.setattr(FirstTokenEncoder, "fetch", refuse)
    with pytest.warns(sa.SemAlignWarning, match="LaBSE cannot be downloaded"):
        assert fetch_encoders(LABSE_ACROSS, "de", "en") == MULTILINGUAL_ACROSS
    with pytest.raises(sa.SemAlignError, match="no hub"):
        fetch_encoders(LABSE_ACROSS, "de", "en", named=LABSE)


def if_downloaded(model):
    repository, revision = READ_BY_FIRST_TOKEN[model]
    is_held = try_to_load_from_cache(repository, WEIGHTS, revision=revision)
    return pytest.mark.skipif(not is_held, reason=f"{model} is large, and has not been downloaded")


def test_labse_serves_alone_where_the_cross_encoder_cannot_be_had(monkeypatch):
    def fetch(encoder):
        if encoder.model == CROSS_ENCODER:
            raise sa.SemAlignError("no hub")

    monkeypatch.setattr(FirstTokenEncoder, "fetch", fetch)
    with pytest.warns(sa.SemAlignWarning, match="mMiniLMv2 cannot be downloaded"):
        assert fetch_encoders(Encoders(LABSE_ACROSS.table, LABSE, CROSS_ENCODER), "de", "en") == LABSE_ACROSS


@if_downloaded(CROSS_ENCODER)
def test_the_cross_encoder_reads_a_pair_whatever_is_read_with_it():
    term = "Kran: Maschine, die schwere Lasten hebt"
    senses = ["crane: a machine that lifts heavy loads", "crane: a tall wading bird", "tap: a water valve"]
    found = relevance([term] * 3, senses, None)
    assert found[0] > found[1:].max() + 2
    assert relevance([term], senses[1:2], None)[0] == pytest.approx(found[1], abs=1e-4)


@if_downloaded(LABSE)
def test_labse_and_its_table_share_a_space(wordnet):
    space, texts = Space(LABSE_ACROSS, wordnet, None), wordnet.described(np.arange(20))
    assert (space.encode(texts) * space.encode_quickly(texts)).sum(axis=1).mean() > 0.75
    found = links(compared(german(), wordnet, encoder=LABSE))
    assert {id: link[0] for id, link in found.items()} == {
        id: row_with(wordnet, words) for id, words in ENGLISH.items()
    }


def test_terms_in_capitals_are_read_as_they_are_usually_written(wordnet):
    loud = [sa.Sense(each.id, each.gloss, [each.lemmas[0].upper()]) for each in german() if each.id != "kran"]
    usual = [each for each in german() if each.id != "kran"]
    one, other = (compared(senses, wordnet).shortlists.signals["meaning"] for senses in (loud, usual))
    assert one.tolist() == other.tolist()


def test_a_rejected_link_makes_way_for_the_next_candidate():
    pairs = Pairs(np.array([0, 0, 0, 1, 1, 2, 2]), np.array([5, 6, 7, 5, 6, 5, 6]))
    strength = np.array([0.4, 0.2, 0.3, 0.5, 0, 0.6, 0.3])
    linked = np.array([1, 0, 0, 1, 0, 1, 0], bool)
    rulings = Rulings(refused=pairs.take(np.array([0, 3])))
    standing = rulings.with_heirs(pairs, linked, strength, False) & ~rulings.forbid(pairs)
    assert np.flatnonzero(standing).tolist() == [2, 5]


def test_neither_language_need_be_english():
    italian = [
        ("a", "fiume", "grande corso d'acqua"),
        ("b", "primavera", "stagione che segue l'inverno"),
        ("c", "banca", "istituto di credito"),
    ]
    searched = Lexicon.from_senses(
        sa.Resource("it", language="it"), [sa.Sense(id, gloss, [lemma]) for id, lemma, gloss in italian]
    )
    found = links(compared(german(), searched))
    assert (found["lenz"][0], found["bank"][0]) == (1, 2)


def test_a_language_that_the_encoder_lacks_goes_by_translations_and_spelling(wordnet):
    senses = [
        sa.Sense("bird", "lepo luzea duen hegazti", ["kurrilo"]),
        sa.Sense("metal", "gai gogorra", ["metala"]),
        sa.Sense("own", "", ["aintzira"], translations=["en:lake", "de:See"]),
    ]
    found = links(
        compared(senses, wordnet, "eu", words=[("Kurrilo", "crane"), ("hegazti", "bird"), ("lepo", "neck")])
    )
    assert found["bird"] == (row_with(wordnet, "tall bird"), "translation", "Kurrilo = crane (list)")
    assert found["metal"] == (row_with(wordnet, "hard shiny"), "cognate", "metala ~ metal")
    assert found["own"] == (row_with(wordnet, "still water"), "translation", "aintzira = lake (mine)")


def test_glosses_are_read_in_their_own_language(wordnet):
    french = [
        sa.Sense("a", "spring (coil of metal)", ["ressort"]),
        sa.Sense("b", "spring (season)", ["printemps"]),
    ]
    found = links(compared(french, wordnet, "fr", "en"))
    assert found["a"] == (row_with(wordnet, "coil of metal"), "translation", "ressort = spring (mine)")
    assert found["b"][0] == row_with(wordnet, "season after")
    english = [
        sa.Sense("a", "Geldinstitut, das Konten führt", ["bank"]),
        sa.Sense("b", "Ufer eines Flusses", ["bank"]),
    ]
    found = links(compared(english, wordnet, "en", "de"))
    assert [found[id][0] for id in "ab"] == [
        row_with(wordnet, "keeps money"),
        row_with(wordnet, "sloping land"),
    ]


@pytest.mark.parametrize(
    ("hypernym", "expected"), [("with feathers", "tall bird"), ("moving parts", "tall machine")]
)
@pytest.mark.parametrize("way", ["relation", "word", "gloss"])
def test_an_accepted_link_decides_between_the_senses_of_a_translation(wordnet, hypernym, expected, way):
    ways = {
        "relation": {"relations": [("hypernym", "a")]},
        "word": {"word_relations": [("hypernym", "zzyzx")]},
    }
    senses = [
        sa.Sense("a", "", ["zzyzx"]),
        sa.Sense("b", "zzyzx" * (way == "gloss"), ["qqq"], "noun", **ways.get(way, {})),
    ]
    accepted = Pairs(np.array([0]), np.array([row_with(wordnet, hypernym)]))
    found = links(
        compared(senses, wordnet, "eu", words=[("qqq", "crane")], encoder="none", accepted=accepted)
    )
    assert found["b"][0] == row_with(wordnet, expected)


def test_a_gloss_is_translated_alike_whether_or_not_the_shortlists_were_cached(wordnet, tmp_path):
    senses = [sa.Sense("a", "", ["zzyzx"]), sa.Sense("b", "zzyzx", ["qqq"])]
    terms = Lexicon.from_senses(sa.Resource("mine", language="eu"), senses)
    comparison = replace(
        Comparison.between(terms, wordnet, tmp_path), encoders=encoders_across(terms, wordnet, "none")
    )
    accepted = Pairs(np.array([0]), np.array([row_with(wordnet, "with feathers")]))
    for _ in range(2):
        translated = with_shortlists(comparison, False, [], accepted).shortlists.translate()
        assert translated.column("gloss")[1] == "bird"


def test_landmarks_are_monosemous_translations_and_accepted_links(wordnet):
    senses = [
        sa.Sense(id, "", [lemma], "noun")
        for id, lemma in zip("abcde", ["aaa", "bbb", "ccc", "ddd", "ddd"], strict=True)
    ]
    words = [("aaa", "heron"), ("bbb", "bank"), ("ccc", "spring"), ("ddd", "goose"), ("ddd", "perch")]
    accepted = Pairs(np.array([2]), np.array([row_with(wordnet, "coil of metal")]))
    ours, theirs = compared(
        senses, wordnet, "eu", words=words, encoder="none", accepted=accepted
    ).candidates.landmarks
    landmarks = dict(zip(ours.tolist(), theirs.tolist(), strict=True))
    assert (landmarks[0], landmarks[2]) == (row_with(wordnet, "grey bird"), accepted.target[0])
    assert landmarks.keys().isdisjoint({3, 4})


def test_any_text_is_taken(wordnet):
    pieces = ["", " ", "(", ")", "-", ",", "ß", "İ", "字", "🙂", "a", "bank", "\u0301", "x" * 300, "1", "'"]
    choose = random.Random(0).choices
    senses = [
        sa.Sense(str(n), "".join(choose(pieces, k=n % 7)), ["".join(choose(pieces, k=1 + n % 3))])
        for n in range(60)
    ]
    comparison = compared(
        senses, wordnet, words=[("a", ""), ("(", ")"), ("bank", "to bank (money)")], encoder="none"
    )
    assert np.isfinite(comparison.shortlists.signals["evidence"]).all()
    assert comparison.in_one_language[0].column("id") == comparison.source.column("id")


def test_a_third_resource_translates_between_any_two_of_its_languages():
    third = Lexicon.from_senses(
        sa.Resource("wt"), [sa.Sense("a", "", ["dog"], translations=["deu:Hund", "it:cane"])]
    )
    assert list(pairs_in(third, "de", "en")) == [("Hund", "dog", "wt")]
    assert list(pairs_in(third, "en", "it")) == [("dog", "cane", "wt")]
    assert list(pairs_in(third, "it", "de")) == [("cane", "Hund", "wt")]
    assert list(pairs_in(third, "fr", "en")) == []


def test_words():
    assert len(set(cognate_spellings(["Philosophie", "filosofie", "философие"]))) == 1
    assert split_compound("arbeitszimmer", "de") == ["arbeit", "zimmer"]
    assert telling_words("Die Häuser der Stadt", "de") == ["haus", "stadt"]
    assert telling_words("Breite des Flusses am Fuß", "de")[1:] == ["fluss", "fuß"]
    assert telling_words("Gerät, das den Druck im Blut misst", "de")[:3] == ["gerät", "druck", "blut"]
    written = [as_written(word, "de") for word in ("gläubiger", "kochen", "dampfbremsfolie")]
    assert written == ["Gläubiger", "kochen", "Dampfbremsfolie"] and as_written("casa", "it") == "casa"


def test_the_best_are_those_that_sorting_gives():
    generator = np.random.default_rng(0)
    for size in (0, 5, 700, 9_000):
        values = generator.integers(-3, 200, size).astype(np.float32)
        order = np.argsort(-values, kind="stable")[:7]
        assert best(values, 7).tolist() == order[values[order] > 0].tolist()


@pytest.mark.parametrize("names", [("de", "wn"), ("wn", "de")])
def test_a_term_keeps_one_link_through_verdicts_and_their_withdrawal(db, tmp_path, names):
    sa.import_resource(db, "wordnet", FIXTURES / "wordnet")
    import_rows(db, tmp_path, "de", ("a", "Bank", "Ort"), language="de")

    def align():
        sa.align(db, *names, threshold=0.01, encoder="none", wordlist=[{"de": "Bank", "en": "bank"}])

    def linked():
        return [link.target_id for link in sa.links(db, "de", "wn")]

    align()
    (best,) = linked()
    rejection = sa.decide(db, "de", "wn", "a", best, "reject")
    align()
    (second,) = linked()
    sa.withdraw(db, "de", "wn", [rejection])
    assert linked() == [best] != [second]

    acceptance = sa.decide(db, "de", "wn", "a", second, "close")
    assert linked() == [second]
    align()
    sa.withdraw(db, "de", "wn", [acceptance])
    assert linked() == [best]


def test_the_commands_work_across_languages(cli, db, tmp_path, wordnet, monkeypatch):
    sa.import_resource(db, "wordnet", FIXTURES / "wordnet")
    import_rows(db, tmp_path, "de", *GERMAN, language="de")
    right = {id: wordnet.sense(row_with(wordnet, words)).id for id, words in ENGLISH.items()}
    words, gold, model = tmp_path / "words.csv", tmp_path / "gold.tsv", tmp_path / "model.json"

    words.write_text("English;German\nhoist, crane;Kran\nspring;Frühling\n", encoding="utf-8")
    assert "wrong way round" in cli("align", "de", "wn", "--wordlist", words).stderr
    assert cli("align", "wn", "de", "--wordlist", words, "--json").json["method"] == "across"
    assert {link.source_id: link.target_id for link in sa.links(db, "de", "wn")} == right
    assert "Kran = crane (words.csv)" in cli("explain", "de:kran", f"wn:{right['kran']}").stdout
    shares = {each.name: each.share for each in sa.explain(db, "de:kran", f"wn:{right['kran']}").signals}
    assert next(iter(shares)) == "evidence" and shares["translation"] is None
    kran = sa.scored_pairs(db, "de", "wn").query("source_id == 'kran'").confidence
    odds = kran.max() / (1 - kran.astype(float).sum())
    assert sum(filter(None, shares.values())) == pytest.approx(np.log(odds), abs=0.05)
    assert sa.align(db, "wn", "de", lemmas="Kranich").links == 1
    assert cli("export", "de", "wn", "--format", "skos", "--output", tmp_path / "out.ttl").status == 0
    assert '"Kranich"@de' in (tmp_path / "out.ttl").read_text(encoding="utf-8")

    gold.write_text(
        "source_id\ttarget_id\trelation\n" + "".join(f"{a}\t{b}\texact\n" for a, b in right.items())
    )
    scores = sa.evaluate(db, "de", "wn", gold, methods=["joint", "semalign"], engine="batch")
    assert (scores.links, scores.methods["across"].f1) == (5, 1)
    assert scores.pairs > 20 and scores.methods["semalign"].recall > 0.5
    monkeypatch.setattr(structural, "FEWEST_LANDMARKS", 2)
    waters = [
        ("a", "Fluss", "großer Strom von Wasser, der zum Meer fließt"),
        ("b", "Wasser", "klare Flüssigkeit in Fluss und Meer"),
        ("c", "Meer", "weite Fläche von salzigem Wasser"),
    ]
    import_rows(db, tmp_path, "wasser", *waters, language="de")
    sa.align(db, "wasser", "wn", method="structural", engine="batch")
    assert sa.explain(db, "wasser:a", f"wn:{wordnet.sense(row_with(wordnet, 'large stream')).id}").score > 0
    sa.train(db, "de", "wn", gold, output=model)
    sa.align(db, "de", "wn", model=model)
    assert {link.source_id: link.target_id for link in sa.links(db, "de", "wn")} == right

    import_rows(db, tmp_path, "neu", ("a", "Amsel", "Vogel, der im Garten singt"), language="de")
    sa.align(db, "neu", "wn", attach=True, threshold=0.9)
    (link,) = sa.links(db, "neu", "wn")
    assert (link.relation, link.target_id) == (
        "narrower",
        wordnet.sense(row_with(wordnet, "with feathers")).id,
    )

    signals = sa.explain(db, "neu:a", f"wn:{link.target_id}", graph=False).signals
    assert signals and None not in [signal.value for signal in signals]

    sa.decide(db, "de", "wn", "kran", right["lenz"], "exact")
    for names in (("de", "wn"), ("wn", "de")):
        sa.align(db, *names, threshold=0.01)
        assert [link.target_id for link in sa.links(db, "de", "wn") if link.source_id == "kran"] == [
            right["lenz"]
        ]

    import_rows(db, tmp_path, "eu", ("a", "gitarra", "hari tresna"), language="eu")
    told = cli("align", "eu", "wn").stderr
    assert "does not know Basque" in told and "no translations for eu" in told
    sa.import_resource(db, "wiktionary", FIXTURES.parent / "cases/kaikki-foreign-glosses/in.jsonl", name="x")
    told = cli("align", "x", "wn", "--method", "gloss", "--encoder", "Xenova/all-MiniLM-L6-v2").stderr
    assert "does not know German, so the glosses of x" in told and "no translations" not in told
    import_rows(db, tmp_path, "en", ("a", "bank", "a river's side"))
    assert "nothing to translate" in cli("align", "en", "wn", "--wordlist", words).stderr
    with pytest.raises(sa.InputError, match="different languages"):
        sa.align(db, "en", "wn", method="across")
