"""Labelling the gloss pairs of a file, with no database."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from semalign_neo.alignment.gloss_pairs import gloss_table
from semalign_neo.alignment.judging import JudgeLike
from semalign_neo.alignment.judging.asking import Hearing
from semalign_neo.alignment.judging.options import checked_judge
from semalign_neo.alignment.judging.stage import require_confidence, with_judged_pairs
from semalign_neo.alignment.methods import method_named
from semalign_neo.alignment.model_file import Model, load_model
from semalign_neo.alignment.scored_pairs import ScoredPairs, rounded
from semalign_neo.encoders.devices import on_its_device
from semalign_neo.readers.mwsa import read_mwsa
from semalign_neo.records import RELATIONS
from semalign_neo.runtime.progress import say
from semalign_neo.runtime.workers import use_scheduler
from semalign_neo.store.connection import connect
from semalign_neo.store.database import Database
from semalign_neo.tables.results import keeps_columns
from semalign_neo.tables.sources import TableLike


@dataclass(frozen=True)
class Classified:
    lemma: str
    pos: str
    source_gloss: str
    target_gloss: str
    relation: str  # or "none"
    confidence: float | None  # that there is a link
    judge: str | None = None  # that settled it


@on_its_device
@keeps_columns(Classified)
def classify(
    file: TableLike,
    language: str,
    *,
    model: str | Path | None = None,
    threshold: float | None = None,
    judge: JudgeLike | None = None,
    judge_model: str | None = None,
    judge_limit: int | None = None,
    db: Database | str | Path | None = None,
    encoder: str | None = None,
    device: str | None = None,
    scheduler: str | None = None,
) -> list[Classified]:
    """The rows of an MWSA file, in order, each with a relation. One that the file gives is not read.

    A judge's answers are kept in `db`. Those of a named model are kept in the default database if none is given.
    """
    chosen_judge = checked_judge(judge, judge_model, judge_limit)
    chosen = (load_model(model) if model else Model(method_named("gloss"))).using(threshold=threshold)
    if chosen_judge:
        require_confidence([chosen.method])
    rows = read_mwsa(file)
    if not rows:
        return []
    with use_scheduler(scheduler):
        method, table, pairs = gloss_table(rows, language, chosen, encoder)
        listed, pair_of_row = np.unique(pairs, return_inverse=True)
        scored = ScoredPairs.of(table, method).take(listed)
    if chosen_judge:
        with ExitStack() as stack:
            if not isinstance(db, Database):
                db = stack.enter_context(connect(db)) if db or chosen_judge.model else None
            hearing = Hearing(db, chosen_judge)
            scored = with_judged_pairs(hearing, table.comparison, scored, method.parameters.get("threshold"))
        say(str(hearing.report))
    scored = scored.take(pair_of_row)
    named = np.array([name.replace("close", "exact") for name in RELATIONS])  # MWSA has no such label
    relations = np.where(scored.linked, named[scored.relation], "none").tolist()
    return [
        Classified(*row[:4], relation, confidence, settled_by)
        for row, relation, confidence, settled_by in zip(
            rows, relations, rounded(scored.confidence), scored.judge, strict=True
        )
    ]
