"""The shortlists of a small job, read by the encoder and the cross-encoder where the search had only a table."""

from itertools import compress
from pathlib import Path

import numpy as np
import pyarrow as pa

from semalign_neo.alignment.across.space import Space
from semalign_neo.alignment.across.terms import descriptions
from semalign_neo.alignment.search.pairs import shortfall
from semalign_neo.encoders.cross_encoder import relevance
from semalign_neo.lexicon import Lexicon
from semalign_neo.runtime.arrays import Array, greatest_of_each, places_within
from semalign_neo.similarity.ranking import Ranker

REREADING = "across-rereading"  # the name of the shipped ranker
_READ_TOGETHER = 8  # of a term's candidates; more gain nothing
_KEPT = ("evidence", "meaning", "lemma_meaning", "translation", "cognate", "gloss_words")


def reread(shortlists: pa.Table, features: dict[str, Array], ranker: Ranker) -> pa.Table:
    """With the encoder's own `meaning`, and `evidence` changed by all of the `rereading_features`."""
    return (
        shortlists.drop_columns(["evidence", "meaning"])
        .append_column("evidence", [ranker.log_odds(features)])
        .append_column("meaning", [features["meaning"]])
    )


def rereading_features(
    shortlists: pa.Table, terms: Lexicon, searched: Lexicon, space: Space, cache: Path | None
) -> dict[str, Array]:
    owners = shortlists["term"].to_numpy()
    ours, theirs = descriptions(terms, owners), descriptions(searched, shortlists["sense"].to_numpy())
    cosines = np.einsum("ij,ij->i", space.encode(ours), space.encode(theirs))
    features = {name: shortlists[name].to_numpy() for name in _KEPT}
    is_read = places_within(owners, features["evidence"]) < _READ_TOGETHER
    read = relevance(compress(ours, is_read), compress(theirs, is_read), cache)
    least_of_term = -greatest_of_each(owners[is_read], -read, len(terms))
    relevances = least_of_term[owners]
    relevances[is_read] = read
    return features | {
        "table_meaning": features["meaning"],
        "meaning": cosines,
        "meaning_lag": shortfall(owners, cosines),
        "relevance": relevances,
        "relevance_lag": shortfall(owners, relevances),
        "best_evidence": greatest_of_each(owners, features["evidence"], len(terms))[owners],
    }
