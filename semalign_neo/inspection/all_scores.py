"""Every pair that the runs behind today's links have scored."""

import numpy as np
import pandas as pd

from semalign_neo.alignment.kept_scores import KeptScores
from semalign_neo.decisions.selection import Pairs
from semalign_neo.records import RELATIONS
from semalign_neo.store.database import Database
from semalign_neo.store.links import links


def scored_pairs(db: Database, source: str, target: str, *, signals: bool = False) -> pd.DataFrame:
    """A row for each candidate, linked or not. With `signals`, also a column for each feature that was read."""
    kept = KeptScores.of(db, source, target)
    scored, ids = kept.scored, [link.pair for link in links(db, source, target)]
    columns = {
        "source_id": kept.source.column("id", scored.source),
        "target_id": kept.target.column("id", scored.target),
        "confidence": scored.confidence,
        "score": scored.score,
        "relation": np.array(RELATIONS)[scored.relation],
        "linked": scored.pairs.among(Pairs.of(ids, kept.source.rows, kept.target.rows)),
        "stage": scored.stage,
        "origin": scored.origin,
        "via": scored.via,
        "judge": scored.judge,
        "run": np.array([run.id for run in kept.runs])[kept.run],
    }
    return pd.DataFrame(columns | (kept.signals(db, np.arange(len(scored))) if signals else {}))
