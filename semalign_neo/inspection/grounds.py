"""How sure a link is, and the evidence that a person can check, in plain words. For `explain` and the page."""

from collections.abc import Iterable, Iterator

import numpy as np
from msgspec import Struct

from semalign_neo.alignment.candidates import SHARED_LEMMA
from semalign_neo.alignment.kept_scores import KeptScores
from semalign_neo.alignment.scored_pairs import ATTACHED, BEFORE_JUDGE
from semalign_neo.inspection.relatives import parents
from semalign_neo.lexicon import Lexicon, opening
from semalign_neo.records import RELATIONS, Sense
from semalign_neo.store.database import Database
from semalign_neo.text.inflections import base_forms
from semalign_neo.text.tokens import PUNCTUATION, stop_words, tokens
from semalign_neo.text.words import key

LIKELIHOODS = (
    (0.9, "Very likely"),
    (0.7, "Likely"),
    (0.35, "Possibly"),
    (0.1, "Probably not"),
    (0, "Almost surely not"),
)
MOST_QUOTED = 6


class Grounds(Struct, frozen=True):
    sureness: str
    reasons: list[str]
    shared_words: list[str]  # as the two glosses have them, in small letters

    def __str__(self) -> str:
        return " ".join([self.sureness, *self.reasons])


def grounds(db: Database, kept: KeptScores, source_row: int, target_row: int) -> Grounds:
    pair = kept.place_of(source_row, target_row)
    one, other = _Side(kept.source, source_row), _Side(kept.target, target_row)
    lemmas = one.words(one.sense.lemmas) | other.words(other.sense.lemmas)
    shared = _shared(one.gloss, other.gloss) - _shared(one.gloss, lemmas) - _shared(other.gloss, lemmas)
    reasons = [
        *_wording(one, other, shared),
        *_kinds(one, other),
        *_examples(one, other, lemmas),
        *_third_dictionaries(db, one, other, kept, pair),
    ]
    if pair < 0:
        return Grounds("The method did not compare these two senses.", reasons, sorted(shared))
    reasons = [*_judge(db, kept, pair), *_origin(kept, pair), *reasons, *_runner_up(kept, pair)]
    return Grounds(_sureness(kept, pair), reasons, sorted(shared))


Words = dict[str, set[str]]  # each word as it is written, and the forms by which it may meet another


class _Side:
    def __init__(self, lexicon: Lexicon, row: int) -> None:
        self.name, self.language = lexicon.name, lexicon.resource.gloss_language
        self.sense: Sense = lexicon.sense(row)
        self.gloss = self.words([self.sense.gloss])
        self.examples = self.words(self.sense.examples)
        self.kinds = [lemma for above in parents(lexicon, row) for lemma in lexicon.sense(above).lemmas]
        self.kinds += [word for relation, word in self.sense.word_relations if relation == "hypernym"]

    def words(self, texts: Iterable[str]) -> Words:
        stop, words = stop_words(self.language), {}
        for word in (token.lower() for text in texts for token in tokens(text) if token not in PUNCTUATION):
            if len(word) > (2 if stop else 3) and key(word) not in stop:
                endings = ("noun", "verb") if self.language == "en" else ()
                words[word] = {
                    key(word),
                    *(base for pos in endings for base in base_forms(word, pos) if len(base) > 2),
                }
        return words

    def mentions(self, lemma: str) -> bool:
        """Whether its gloss has every word of the lemma."""
        words = self.words([lemma])
        return bool(words) and words.keys() <= _shared(words, self.gloss)


def _shared(one: Words, other: Words) -> set[str]:
    """The words of either that the other has too."""
    common = set().union(*one.values()) & set().union(*other.values())
    return {word for word, forms in (one | other).items() if forms & common}


def _quoted(words: Iterable[str]) -> str:
    *first, last = (f"“{word}”" for word in list(dict.fromkeys(words))[:MOST_QUOTED])
    return f"{', '.join(first)} and {last}" if first else last


def _shortened(gloss: str, length: int) -> str:
    start = opening(gloss, length)
    return start if start == gloss else f"{start}…"


def _figure(kept: KeptScores, pair: int, value: float) -> str:
    return f"{value:.2f}" if np.isnan(kept.scored.confidence[pair]) else f"{value:.0%}"


def _sureness(kept: KeptScores, pair: int) -> str:
    scored, run = kept.scored, kept.runs[kept.run[pair]]
    value = float(scored.strength[pair])
    figure = _figure(kept, pair, value)
    cut_off = "" if run.threshold is None else f"; links start at {_figure(kept, pair, run.threshold)}"
    if scored.stage[pair] == ATTACHED:
        cut_off = "; the likeliest parent is linked"
    if np.isnan(scored.confidence[pair]):
        verdict = "Proposed" if scored.linked[pair] else "Not proposed"
        return (
            f"{verdict} by {run.recipe.fitted[0].name}: score {figure}{cut_off}. A score is no probability."
        )
    likelihood = next(words for least, words in LIKELIHOODS if value >= least)
    what = "the same sense" if RELATIONS[scored.relation[pair]] == "exact" else "a link"
    what = "its parent" if scored.stage[pair] == ATTACHED else what
    return f"{likelihood} {what}: confidence {figure}{cut_off}."


def _judge(db: Database, kept: KeptScores, pair: int) -> Iterator[str]:
    scored = kept.scored
    if judge := scored.judge[pair]:
        own = kept.signals(db, np.array([pair]))[BEFORE_JUDGE][0]
        yield f"That is the answer of the judge {judge}, a model and no reviewer; ours gave {own:.0%}."
    elif scored.take(np.array([pair])).turned_down[0]:
        yield "The judge chose none of the possible parents. This one is not exported unless a reviewer accepts it."


def _origin(kept: KeptScores, pair: int) -> Iterator[str]:
    if (origin := kept.scored.origin[pair]) not in (None, SHARED_LEMMA):
        via = kept.scored.via[pair]
        yield f"Found by {origin}{f' (“{via}”)' if via else ''}."


def _wording(one: _Side, other: _Side, shared: set[str]) -> Iterator[str]:
    their_lemmas = {key(lemma) for lemma in other.sense.lemmas}
    if len(synonyms := [lemma for lemma in one.sense.lemmas if key(lemma) in their_lemmas]) > 1:
        yield f"Both are called {_quoted(synonyms)}."
    if one.language != other.language:
        return
    if words := [word for word in one.gloss if word in shared]:
        yield f"Both glosses say {_quoted(words)}."
    elif one.gloss and other.gloss:
        yield "The glosses share no telling word."
    for side, opposite in ((one, other), (other, one)):
        own = {key(lemma) for lemma in side.sense.lemmas}
        if named := [
            lemma for lemma in opposite.sense.lemmas if key(lemma) not in own and side.mentions(lemma)
        ]:
            yield f"The gloss in {side.name} mentions {_quoted(named)}, which names the sense in {opposite.name}."


def _kinds(one: _Side, other: _Side) -> Iterator[str]:
    if both := [kind for kind in one.kinds if kind in other.kinds]:
        yield f"Both are a kind of {_quoted(both[:1])}."
        return
    for side, opposite in ((other, one), (one, other)):
        if named := [kind for kind in side.kinds if opposite.mentions(kind)]:
            yield f"In {side.name} it is a kind of {_quoted(named[:1])}, as the gloss in {opposite.name} says."
        elif side.kinds:
            yield f"In {side.name} it is a kind of {_quoted(side.kinds[:1])}."


def _examples(one: _Side, other: _Side, lemmas: Words) -> Iterator[str]:
    for side, opposite in ((other, one), (one, other)):
        telling = _shared(side.examples, opposite.gloss | opposite.examples) - _shared(side.examples, lemmas)
        if words := [word for word in side.examples if word in telling]:
            yield f"An example in {side.name} has {_quoted(words)}, and so has the sense in {opposite.name}."
            return


def _third_dictionaries(db: Database, one: _Side, other: _Side, kept: KeptScores, pair: int) -> Iterator[str]:
    keys = [f"{side.name}:{side.sense.id}" for side in (one, other)]
    linked = db.read("inspection/third_senses", keys=keys)
    for third in linked:
        yield f"Both are linked to one sense of {third['resource']}: “{_shortened(third['gloss'] or '', 100)}”."
    asked = kept.runs[kept.run[pair]].recipe.third if pair >= 0 else None
    if asked and asked not in [third["resource"] for third in linked]:
        agreement = kept.signals(db, np.array([pair])).get("third", [np.nan])[0]
        if not np.isnan(agreement):
            yield f"In {asked}, {'one' if agreement >= 0.5 else 'no'} sense of the word seems to match both."


def _runner_up(kept: KeptScores, pair: int) -> Iterator[str]:
    scored, best = kept.scored, kept.runner_up(pair)
    if best is None:
        yield "It is the only candidate."
        return
    sense = kept.target.sense(int(scored.target[best]))
    lead = "A stronger candidate" if scored.strength[best] > scored.strength[pair] else "The runner-up"
    named = ": ".join(filter(None, (", ".join(sense.lemmas[:2]), _shortened(sense.gloss, 80))))
    yield f"{lead}, at {_figure(kept, best, scored.strength[best])}, is “{named}”."
