"""A large batch run is checked against GDS, the reference engine, before its links are written."""

from contextlib import closing
from dataclasses import replace

import numpy as np

from semalign_neo.alignment.features import GRAPH_NEEDS, needs_of
from semalign_neo.alignment.features.table import FeatureTable
from semalign_neo.alignment.methods.base import Method
from semalign_neo.engines.gds import GdsEngine
from semalign_neo.errors import SemAlignError, StoreError
from semalign_neo.runtime.progress import detail, quiet
from semalign_neo.store.database import Database

MANY_PAIRS = 100_000  # walked: then the check is a small part of the run
TOLERANCE = 0.01


def check_against_gds(db: Database, table: FeatureTable, method: Method) -> float | None:
    """How far GDS differs on a few pairs. Past TOLERANCE it stops the run."""
    networks = table.comparison.networks
    names = [name for name in method.features if needs_of([name]) & GRAPH_NEEDS]
    if len(table) < MANY_PAIRS or not names or networks is None:
        return None
    sample = table.only(np.arange(len(table))[len(table) // 2 :][:3])  # neighbours, which often share a walk
    try:
        with closing(GdsEngine(db)) as gds, quiet():
            again = FeatureTable(
                replace(table.comparison, networks=replace(networks, engine=gds)), sample.pairs
            )
            again.compute(names)
    except StoreError as error:
        detail(f"The scores were not checked against GDS: {error}")
        return None
    ours, theirs = (
        np.nan_to_num([each[name] for name in names], nan=-1, posinf=-1) for each in (sample, again)
    )
    # The median, since two nearly tied ranks may swap in one pair.
    gap = float(np.median(np.abs(ours - theirs).max(axis=0)))
    if gap > TOLERANCE:
        raise SemAlignError(
            f"The batch engine's scores differ from those of GDS by {gap:.3f}, so no link was written. "
            "Clear the cache and align again; if this comes back, please report it."
        )
    detail(f"The scores were checked against GDS, and differ by {gap:.4f}.")
    return gap
