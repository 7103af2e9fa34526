"""The precision of a method's links, from a random sample of them."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import starmap, takewhile

from semalign_neo.decisions.standing import Standing
from semalign_neo.records import ACCEPT
from semalign_neo.store.database import Database
from semalign_neo.store.decisions import decisions
from semalign_neo.store.overruling import proposals
from semalign_neo.store.resources import resource


@dataclass(frozen=True)
class Precision:
    """`precision`, `low` and `high` are None until a link of the sample is judged."""

    links: int
    judged: int
    right: int
    precision: float | None
    low: float | None
    high: float | None


def shuffled(pairs: Iterable[tuple[str, str]], source: str, target: str) -> list[tuple[str, str]]:
    """In a random order that depends on the ids alone, so that the sample can be resumed in either direction."""
    step = 1 if source < target else -1
    return sorted(pairs, key=lambda pair: hashlib.blake2s("\t".join(pair[::step]).encode()).digest())


def estimate(sample: list[tuple[str, str]], standing: Standing) -> Precision:
    """From the links before the first that is not judged: those picked out by doubt would bias it."""
    verdicts = [each.verdict for each in takewhile(bool, starmap(standing.on, sample)) if each]
    judged, right = len(verdicts), verdicts.count(ACCEPT)
    if not judged:
        return Precision(len(sample), 0, 0, None, None, None)
    low, high = (right / judged,) * 2 if judged == len(sample) else wilson(right, judged)
    return Precision(len(sample), judged, right, right / judged, low, high)


def wilson(right: int, judged: int) -> tuple[float, float]:
    from scipy.stats import binomtest

    low, high = binomtest(right, judged).proportion_ci(method="wilson")
    return float(low), float(high)


def review_sample(db: Database, source: str, target: str) -> list[tuple[str, str]]:
    """The ids of the method's links, in the order in which to judge them for `sample_precision`."""
    if not (pairs := proposals(db, source, target)) and not decisions(db, source, target):
        for name in (source, target):  # a misspelt name; a removed resource still has its decisions
            resource(db, name)
    return shuffled(pairs, source, target)


def sample_precision(db: Database, source: str, target: str) -> Precision:
    """The share of the sample judged so far that was accepted, under any relation, with its 95% Wilson interval."""
    return estimate(review_sample(db, source, target), Standing(decisions(db, source, target)))
