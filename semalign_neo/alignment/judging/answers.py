"""A judge's answers: which are usable, and how they are remembered."""

import time
from collections.abc import Mapping
from typing import NamedTuple

from semalign_neo.alignment.judging import NONE, Question
from semalign_neo.errors import SemAlignError
from semalign_neo.records import INVERSE
from semalign_neo.runtime.files import fingerprint
from semalign_neo.store.database import Database
from semalign_neo.store.pending import writing

Pair = tuple[int, int]
_TURNED = INVERSE | {NONE: NONE}


class Answer(NamedTuple):
    relation: str  # or NONE
    probability: float  # of a link

    def turned(self) -> "Answer":
        return Answer(_TURNED[self.relation], self.probability)


class NoAnswerError(SemAlignError):
    """Its message ends the sentence "... because". If it is `lasting`, no other question would fare better."""

    def __init__(self, cause: str, *, lasting: bool = False) -> None:
        super().__init__(cause)
        self.lasting = lasting


def usable_answers(question: Question, given: object) -> dict[Pair, Answer]:
    """Only the pairs that were asked about, with a known relation and a probability."""
    answers = {}
    for pair in question.pairs if isinstance(given, Mapping) else ():
        try:
            relation, probability = given[pair]  # type: ignore[index]
            relation, probability = relation.strip().lower(), float(probability)
        except (KeyError, TypeError, ValueError, AttributeError):
            continue
        if relation in _TURNED and 0 <= probability <= 1:
            # Models often give "none" the probability that they are right.
            answers[pair] = Answer(
                relation, min(probability, 1 - probability) if relation == NONE else probability
            )
    return answers


class Memory:
    """One judge's answers, a pair at a time, so that a wider band or the other direction asks only what is new."""

    def __init__(self, db: Database | None, identity: str) -> None:
        self._db, self._identity = db, identity
        self._answers: dict[str, Answer | None] = {}  # None for a pair that was asked about in vain
        self._unsaved: list[tuple[str, str | None, float | None]] = []
        self._saved_at = time.monotonic()
        for key, relation, probability in (
            db.read("answers/of_judge", judge=identity)[0]["answers"] if db else ()
        ):
            self._answers[key] = Answer(relation, probability) if relation else self._answers.get(key)

    def recall(self, question: Question, pair: Pair) -> Answer | None:
        key, is_turned = _key(question, pair)
        answer = self._answers.get(key)
        return answer.turned() if answer and is_turned else answer

    def has_failed(self, question: Question) -> bool:
        return all(_key(question, pair)[0] in self._answers for pair in question.pairs)

    def add(self, question: Question, answers: Mapping[Pair, Answer]) -> None:
        """A pair with no answer is noted too, so that the next run tries it last."""
        for pair in question.pairs:
            key, is_turned = _key(question, pair)
            answer = answers.get(pair)
            if answer or key not in self._answers:
                self._answers[key] = answer = answer.turned() if answer and is_turned else answer
                self._unsaved.append((key, *answer) if answer else (key, None, None))

    def save(self, *, at_most_every: float = 0) -> None:
        if self._db and self._unsaved and time.monotonic() - self._saved_at >= at_most_every:
            with writing(self._db):
                self._db.write("answers/create", judge=self._identity, answers=self._unsaved)
            self._unsaved, self._saved_at = [], time.monotonic()


def _key(question: Question, pair: Pair) -> tuple[str, bool]:
    """A hash of the two senses as the judge saw them, and whether it has them the other way round."""
    source = question.languages[0], question.source_lemmas[pair[0]], question.source[pair[0]]
    target = question.languages[1], question.target_lemmas[pair[1]], question.target[pair[1]]
    is_turned = question.seeking != "parent" and source > target
    senses = (target, source) if is_turned else (source, target)
    return fingerprint(question.seeking, question.pos, senses), is_turned
