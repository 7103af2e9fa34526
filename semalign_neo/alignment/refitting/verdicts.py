"""Verdicts as labels. A pair counts only if it would have been labelled whichever its answer is."""

from typing import NamedTuple

import numpy as np

from semalign_neo.alignment.candidates import Candidates
from semalign_neo.decisions.selection import Pairs, Rulings
from semalign_neo.runtime.arrays import Array, best_of_each

FEWEST = 10  # pairs
_LEAST_SHARE = 0.2  # of the links, non-links or agreements that the model expects


class Verdicts(NamedTuple):
    rulings: Rulings
    offered: Pairs | None = None  # the pairs that a reviewer can have seen; None for all


def reviewed_words(rulings: Rulings, candidates: Candidates) -> Array:
    """The candidates of every word with a verdict."""
    decided = np.flatnonzero(rulings.decide(candidates.pairs))
    return candidates.with_rivals(decided) if len(decided) else decided


def labels(verdicts: Verdicts, pairs: Pairs, confidence: Array, threshold: float) -> tuple[Array, Array]:
    """The places of the pairs to learn from, and whether each is linked: NaN for a weak pair that does not count.

    Reviewers answer what is put to them: the links, and each sense's best candidate. Of the weak rest they mostly
    mark the right ones alone, which would teach that weak pairs are links; so those count only where wrong ones
    are rejected too, as in a sheet that lists every pair.
    """
    rulings, offered = verdicts
    accepted, rejected = pairs.among(rulings.accepted), pairs.among(rulings.refused)
    # "No match" says nothing of the sense's candidates under a lemma that was not aligned.
    seen = accepted | rejected | (offered is None or pairs.among(offered))
    decided, is_weak = seen & rulings.decide(pairs), confidence <= threshold
    passed_over = seen & ~decided & is_weak & pairs.touching(rulings.accepted)  # for another link
    is_weak[best_of_each(pairs.source, confidence + seen)] = False
    marks_every_pair = (rejected & is_weak).sum() > (passed_over & is_weak).sum()
    counts = decided if marks_every_pair else ~is_weak & (decided | passed_over)
    places = np.flatnonzero(counts | is_weak)
    return places, np.where(counts, accepted, np.nan)[places]


def obstacle(linked: Array, confidence: Array, threshold: float) -> str | None:
    """Why these labels must not be learned from. Someone who marks only mistakes would turn the model round."""
    if len(linked) < FEWEST:
        return f"it needs {FEWEST} or more"
    proposed = confidence > threshold
    counts = {
        "rejections": (linked, confidence),
        "acceptances": (~linked, 1 - confidence),
        "corrections": (linked & proposed, confidence * proposed),
    }
    for kind, (seen, expected) in counts.items():
        if seen.sum() < _LEAST_SHARE * expected.sum():
            return f"they are nearly all {kind}. Decide the right links as well as the wrong ones"
    return None
