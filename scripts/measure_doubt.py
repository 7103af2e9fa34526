"""Gold labels stand in for a judge and for a reviewer, for the tables of docs/judge.md."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from labelled_sets import (
    LANGUAGES,
    ROOT,
    arguments,
    english_sets,
    english_stages,
    fit_english,
    fit_general,
    folds,
    language_stages,
    mwsa,
    some,
)
from results import Page

import semalign_neo as sa
from semalign_neo.alignment.judging import BAND
from semalign_neo.alignment.judging.asking import Hearing
from semalign_neo.alignment.judging.stage import with_judged_pairs
from semalign_neo.alignment.methods.base import Labelled
from semalign_neo.alignment.methods.joint import Gloss
from semalign_neo.alignment.methods.stage import Stage
from semalign_neo.alignment.refitting.refit import refitted
from semalign_neo.alignment.refitting.verdicts import Verdicts
from semalign_neo.alignment.scored_pairs import ScoredPairs
from semalign_neo.decisions.selection import Pairs, Rulings
from semalign_neo.evaluation.statistics import Measures
from semalign_neo.runtime.arrays import Array, best_of_each
from semalign_neo.runtime.progress import LOGGER

BANDS = ((0.3, 0.5), (0.2, 0.7), BAND, (0.05, 0.95))
VERDICTS, FOLDS, THRESHOLD = 200, 5, 0.4
# The constants of learning were chosen on these sets.
DEVELOPMENT = (
    "wn-webster",
    "harbour",
    *(f"MWSA {code}" for code in ("bg", "nl", "et", "de", "it", "sr", "es")),
)
DRAWS, DRAWN_SHARE = (101, 102, 103), 0.6  # seeds, each for the random words that a reviewer gets to see
REVIEWERS = ("Questions only", "Settling each sense", "Every pair")


@dataclass
class LeftOut:
    """Distinct labelled pairs, and a model that has not seen their labels."""

    part: Labelled
    method: Gloss

    @classmethod
    def of(cls, part: Labelled, stages: list[Stage]) -> "LeftOut":
        comparison, first = part.table.comparison, np.unique(part.pairs, return_index=True)[1]
        return cls(some(part, first), Gloss().with_stages(stages).suited_to(comparison, comparison.encoders))

    def scored(self, method: Gloss | None = None) -> ScoredPairs:
        return ScoredPairs.of(self.part.table, method or self.method).take(self.part.pairs)


def f1(gold: Array, linked: Array) -> float:
    return Measures.of(gold, linked).f1


def judged(held: LeftOut, band: tuple[float, float], wrong_share: float) -> ScoredPairs:
    scored, (source, target) = held.scored(), held.part.table.comparison.lexicons
    said = held.part.linked ^ (np.random.default_rng(0).random(len(scored)) < wrong_share)

    def seen(lemmas: list[list[str]], glosses: list[str]) -> list[tuple[str, ...]]:
        return [(*words, gloss or "") for words, gloss in zip(lemmas, glosses, strict=True)]

    sides = (
        seen(lexicon.column("lemmas", rows), lexicon.column("gloss", rows))
        for lexicon, rows in ((source, scored.source), (target, scored.target))
    )
    is_link = dict(zip(zip(*sides, strict=True), said, strict=True))

    def judge(question: sa.Question) -> dict[tuple[int, int], tuple[str, float]]:
        ours, theirs = (
            seen(question.source_lemmas, question.source),
            seen(question.target_lemmas, question.target),
        )
        return {
            (i, j): ("exact", 1) if is_link[ours[i], theirs[j]] else ("none", 0) for i, j in question.pairs
        }

    hearing = Hearing(None, sa.Judge(judge, band=band))
    return with_judged_pairs(hearing, held.part.table.comparison, scored, THRESHOLD)


def judge_row(parts: list[LeftOut]) -> Iterator[float | str]:
    gold = np.concatenate([held.part.linked for held in parts])
    yield f1(gold, ScoredPairs.joined([held.scored() for held in parts]).linked)
    for band, wrong_share in [*((band, 0.0) for band in BANDS), (BAND, 0.2)]:
        scored = ScoredPairs.joined([judged(held, band, wrong_share) for held in parts])
        asked = "" if wrong_share else f" ({scored.judge.astype(bool).mean():.0%})"
        yield f"{f1(gold, scored.linked):.3f}{asked}"


def senses_in_page_order(
    held: LeftOut, scored: ScoredPairs, is_question: Array, draw: int | None
) -> list[int]:
    """Word by word, the word with the least certain question first."""
    lemmas = held.part.table.comparison.source.column("lemmas", scored.source)
    word = np.unique([forms[0].lower() for forms in lemmas], return_inverse=True)[1]
    certainty = np.full(word.max() + 1, np.inf)
    np.minimum.at(certainty, word[is_question], np.abs(scored.strength - THRESHOLD)[is_question])
    if draw:
        certainty[np.random.default_rng(draw).random(len(certainty)) >= DRAWN_SHARE] = np.inf
    return list(dict.fromkeys(scored.source[np.lexsort((word, certainty[word]))].tolist()))


def review(held: LeftOut, scored: ScoredPairs, reviewer: str, draw: int | None) -> Rulings:
    gold, is_question = held.part.linked, scored.linked.copy()
    is_question[best_of_each(scored.source, scored.strength)] = True
    marks = dict(zip(REVIEWERS, (is_question, gold | scored.linked, True), strict=True))[reviewer]
    decided, unmatched = np.zeros(len(scored), bool), []
    for sense in senses_in_page_order(held, scored, is_question, draw):
        own = scored.source == sense
        if (left := VERDICTS - decided.sum() - len(unmatched)) == 0:
            break
        if reviewer == REVIEWERS[1] and not gold[own].any():
            unmatched.append(sense)
        else:
            decided[np.flatnonzero(own & marks)[:left]] = True
    rejected = scored.pairs.take(decided & ~gold)
    no_match = np.array(unmatched, int), np.full(len(unmatched), -1)
    refused = Pairs(*map(np.concatenate, zip(rejected, no_match, strict=True)))
    return Rulings(scored.pairs.take(decided & gold), refused)


def learned(held: LeftOut, draw: int | None = None) -> Iterator[tuple[float, float]]:
    """For each reviewer: F1 on the other pairs, and what learning adds to it."""
    before, gold = held.scored(), held.part.linked
    for reviewer in REVIEWERS:
        verdicts = Verdicts(review(held, before, reviewer, draw), offered=before.pairs)
        after = held.scored(refitted(held.method, held.part.table.comparison, verdicts)[0])
        others = ~verdicts.rulings.decide(before.pairs)
        old, new = (f1(gold[others], scored.linked[others]) for scored in (before, after))
        yield old, new - old


def review_row(name: str, held: LeftOut, without_encoder: LeftOut | None = None) -> Iterator[str]:
    yield name
    yield from (f"{old:.3f} {gain:+z.3f}" for old, gain in learned(held))
    drawn = [result for draw in DRAWS for result in learned(held, draw)]
    for results in (drawn, learned(without_encoder) if without_encoder else ()):
        gains = [gain for _, gain in results]
        yield f"{min(gains):+z.3f} to {max(gains):+z.3f}" if gains else ""


def main() -> None:
    options, page = arguments(__doc__).parse_args(), Page(ROOT / "docs" / "judge.md")
    LOGGER.setLevel("WARNING")
    judges: dict[str, list[LeftOut]] = {}
    with sa.connect(options.db) as db:
        sets = english_sets(db, options.data)
        for name, part in sets.items():
            job, others = part.table.comparison.job, {key: each for key, each in sets.items() if key != name}
            stages = [
                stage
                for stage in english_stages("joint", job)
                if not stage.asks_a_third and (job == "small" or stage.reading != "large")
            ]
            judges[name] = [LeftOut.of(part, fit_english(stages, others))]
        reviews = {name: [held] for name, (held,) in judges.items()}
        for language in ("de", "en"):
            part = mwsa(options.data, language, db.cache)
            fold, stages = folds(part, FOLDS), language_stages(None)
            judges[f"MWSA {language}"] = [
                LeftOut.of(some(part, fold == k), fit_general(stages, [some(part, fold != k)]))
                for k in range(FOLDS)
            ]
        for encoder in (None, "none"):
            sets = {language: mwsa(options.data, language, db.cache, encoder) for language in LANGUAGES}
            for language, part in sets.items():
                stages = fit_general(
                    language_stages(encoder), [each for each in sets.values() if each is not part]
                )
                reviews.setdefault(f"MWSA {language}", []).append(LeftOut.of(part, stages))
        header = ["Set", "No judge", *(f"{low} to {high}" for low, high in BANDS), "One in five wrong"]
        page.update("judge", header, [[name, *judge_row(parts)] for name, parts in judges.items()])
        for table, was_seen in (("review", False), ("review-development", True)):
            rows = [
                [*review_row(name, *held)]
                for name, held in reviews.items()
                if (name in DEVELOPMENT) == was_seen
            ]
            page.update(table, ["Set", *REVIEWERS, "Other words", "No encoder"], rows)


if __name__ == "__main__":
    main()
