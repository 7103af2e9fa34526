"""Describing senses as the graph has them now, whoever last wrote to it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Self

from msgspec.structs import replace

from semalign_neo.decisions.descriptions import DESCRIBED_FIELDS, SIDES, Description
from semalign_neo.records import NO_MATCH, Decision
from semalign_neo.store.statements import Run
from semalign_neo.text.headwords import spellings
from semalign_neo.text.words import key


def described(rows: Iterable[Sequence[object]]) -> list[Description]:
    return [Description.of(dict(zip(DESCRIBED_FIELDS, row, strict=True))) for row in rows]


class StoredSenses:
    """Some of a resource's senses: those with these ids, their homonyms, and those of these further words."""

    def __init__(self, run: Run, resource: str, ids: Iterable[str] = (), words: Iterable[str] = ()) -> None:
        self.resource = resource
        self.by_id: dict[str, Description] = {}
        self._by_word: dict[str, list[Description]] = defaultdict(list)
        self._completed: dict[str, Description] = {}
        if ids := list(set(ids)):
            (found,) = run("decisions/senses", resource=resource, ids=ids, fields=DESCRIBED_FIELDS)
            self.by_id = {sense.id: sense for sense in described(found["senses"])}
        if words := list({*words, *(key(lemma) for sense in self.by_id.values() for lemma in sense.lemmas)}):
            rows = run("decisions/senses_of_words", resource=resource, words=words, fields=DESCRIBED_FIELDS)
            self._by_word |= {row["word"]: described(row["senses"]) for row in rows}

    @classmethod
    def around(cls, run: Run, resource: str, olds: Sequence[Description]) -> Self:
        """All that these senses may have become, under their ids or their words."""
        words = (key(lemma) for old in olds for lemma in old.lemmas)
        return cls(run, resource, (old.id for old in olds if old.id is not None), words)

    def of_words(self, words: Iterable[str]) -> list[Description]:
        return list({sense.id: sense for word in words for sense in self._by_word[word]}.values())

    def near(self, sense: Description) -> list[Description]:
        """Its homonyms, and the sense that has its id: an edit in Cypher may leave the Lemma nodes behind."""
        near = {other.id: other for other in self.of_words(map(key, sense.lemmas))}
        if sense.id in self.by_id:
            near[sense.id] = self.by_id[sense.id]
        return list(near.values())

    def completed(self, sense: Description) -> Description:
        """One of these senses, with its homonyms."""
        if sense.id not in self._completed:
            self._completed[sense.id] = sense.among(self.near(sense))
        return self._completed[sense.id]


def redescribed(
    run: Run,
    source: str,
    target: str,
    statements: Sequence[Decision],
    find: Callable[[Description, StoredSenses], Description | None],
) -> list[Decision]:
    """Each with what `find` makes of its senses among today's. Where that is nothing, the statement is stale."""
    after = list(statements)
    for side, resource in zip(SIDES, (source, target), strict=True):
        olds = [Description.by(statement, side) for statement in statements]
        stored = StoredSenses.around(run, resource, olds)
        for at, old in enumerate(olds):
            if old.id is not None:
                new = find(old, stored)
                after[at] = new.put_in(after[at], side) if new else replace(after[at], stale=True)
    return after


def candidates_now(
    run: Run, source: str, target: str, statements: Iterable[Decision]
) -> dict[str, dict[str, Description]]:
    """For each "no match", by its id: the other resource's senses that might match, by their `meaning`.

    They are those that share a word with its sense, and those that a method links to it.
    """
    candidates: dict[str, dict[str, Description]] = defaultdict(dict)
    if not (no_matches := [each for each in statements if each.verdict == NO_MATCH]):
        return candidates
    languages = {row["resource"]["name"]: row["resource"]["language"] for row in run("resources/all")}
    for side, own, other in zip(SIDES, (source, target), (target, source), strict=True):
        senses = {
            each.id: sense for each in no_matches if (sense := Description.by(each, side)).id is not None
        }
        if not senses or other not in languages:
            continue
        words = {id_: _words(sense, languages.get(own)) for id_, sense in senses.items()}
        stored = StoredSenses(run, other, words=set().union(*words.values()))
        ids = list({sense.id for sense in senses.values()})
        rows = run("decisions/proposed_senses", resource=own, other=other, ids=ids, fields=DESCRIBED_FIELDS)
        proposed = {row["id"]: described(row["senses"]) for row in rows}
        for id_, sense in senses.items():
            homonyms = [
                homonym
                for homonym in stored.of_words(words[id_])
                if sense.pos == homonym.pos or None in (sense.pos, homonym.pos)
            ]
            candidates[id_] = {each.meaning: each for each in (*homonyms, *proposed.get(sense.id, ()))}
    return candidates


def with_candidates_checked(run: Run, source: str, target: str, statements: list[Decision]) -> list[Decision]:
    """A "no match" becomes stale when its sense has a candidate that the reviewer had not turned down."""
    candidates = candidates_now(run, source, target, [each for each in statements if not each.stale])
    checked = []
    for statement in statements:
        if (now := candidates.get(statement.id)) is not None:
            seen = sorted(now) if statement.candidates is None else statement.candidates
            statement = replace(statement, candidates=seen, stale=bool(new_candidates(statement, now)))
        checked.append(statement)
    return checked


def new_candidates(no_match: Decision, now: dict[str, Description]) -> list[Description]:
    """Any of these makes it stale."""
    seen = now if no_match.candidates is None else no_match.candidates
    return [sense for meaning, sense in now.items() if meaning not in seen]


def _words(sense: Description, language: str | None) -> set[str]:
    guesses = (
        each for lemma in sense.lemmas for each in spellings(lemma, language, untidy=True, guessing=True)
    )
    return {*map(key, sense.lemmas), *(guess.word for guess in guesses)}
