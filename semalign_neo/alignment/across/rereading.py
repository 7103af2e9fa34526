"""The shortlists of a small job, read by the encoder itself where the search had only its table."""

import numpy as np
import pyarrow as pa

from semalign_neo.alignment.across.space import Space
from semalign_neo.alignment.across.terms import descriptions
from semalign_neo.alignment.search.pairs import shortfall
from semalign_neo.lexicon import Lexicon
from semalign_neo.runtime.arrays import Array, greatest_of_each
from semalign_neo.similarity.neighbours import paired_cosines
from semalign_neo.similarity.ranking import Ranker

REREADING = "across-rereading"  # the name of the shipped ranker
_KEPT = ("evidence", "meaning", "lemma_meaning", "translation", "cognate", "gloss_words")


def reread(shortlists: pa.Table, terms: Lexicon, searched: Lexicon, space: Space, ranker: Ranker) -> pa.Table:
    """With the encoder's own `meaning`, and `evidence` changed by it."""
    features = rereading_features(shortlists, terms, searched, space)
    return (
        shortlists.drop_columns(["evidence", "meaning"])
        .append_column("evidence", [ranker.log_odds(features)])
        .append_column("meaning", [features["meaning"]])
    )


def rereading_features(
    shortlists: pa.Table, terms: Lexicon, searched: Lexicon, space: Space
) -> dict[str, Array]:
    sides: list[Array] = []
    for lexicon, end in ((terms, "term"), (searched, "sense")):
        rows, which = np.unique(shortlists[end].to_numpy(), return_inverse=True)
        sides += [space.encode(descriptions(lexicon, rows)), which]
    cosines, owners = paired_cosines(*sides), sides[1]
    features = {name: shortlists[name].to_numpy() for name in _KEPT}
    return features | {
        "table_meaning": features["meaning"],
        "meaning": cosines,
        "meaning_lag": shortfall(owners, cosines),
        "best_evidence": greatest_of_each(owners, features["evidence"], len(sides[0]))[owners],
    }
