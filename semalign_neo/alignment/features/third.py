"""What a third dictionary says of a pair: whether its two senses match the same sense there.

`third` is the root of the best product of their two confidences with one of its senses. `third_shortfall` is how
far that falls below the root of the product of each one's own best. Both are missing where it lacks the word.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.features.table import Columns, FeatureTable
from semalign_neo.alignment.methods.shipped import shipped_stages
from semalign_neo.runtime.arrays import Array, greatest_of_each


def compute(table: FeatureTable, names: Sequence[str], variant: str) -> Columns:
    comparison, third = table.comparison, table.comparison.third
    if third is None:
        return table.missing(names)
    sides = [
        replace(Comparison.between(lexicon, third, comparison.cache), encoders=comparison.encoders)
        for lexicon in comparison.lexicons
    ]
    senses = table.candidates.source, table.candidates.target
    has_ours, has_theirs = (_candidate_matrix(side)[rows] for side, rows in zip(sides, senses, strict=True))
    pair, middle = has_ours.multiply(has_theirs).nonzero()
    ours, theirs = (_confidences(side, rows[pair], middle) for side, rows in zip(sides, senses, strict=True))

    both, best_ours, best_theirs = (
        greatest_of_each(pair, each, len(table)) for each in (ours * theirs, ours, theirs)
    )
    return {"third": np.sqrt(both), "third_shortfall": np.sqrt(best_ours * best_theirs) - np.sqrt(both)}


def _candidate_matrix(comparison: Comparison) -> csr_array:
    candidates = comparison.candidates
    shape = len(comparison.source), len(comparison.target)
    return csr_array((np.ones(len(candidates), bool), candidates.pairs), shape=shape)


def _confidences(comparison: Comparison, sources: Array, targets: Array) -> Array:
    """By the default's cheapest stage."""
    pairs, which = np.unique(comparison.candidates.find(sources, targets), return_inverse=True)
    stage = shipped_stages("gloss", comparison.language, "whole", comparison.encoders)[0]
    return np.asarray(stage.confidence(stage.signals(FeatureTable(comparison, pairs)))[which])
