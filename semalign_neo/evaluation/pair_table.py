"""The gold's pairs one by one: for reading errors, and for analysis in other tools."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from semalign_neo.alignment.scored_pairs import rounded
from semalign_neo.evaluation.setups import Experiment, Outcome
from semalign_neo.tables.spreadsheets import write_table


@dataclass(frozen=True)
class Mistake:
    kind: str  # "false link" or "miss"
    score: float | None  # None for a pair that is no candidate
    lemma: str
    source_id: str
    source_gloss: str
    target_id: str
    target_gloss: str
    confidence: float | None = None


def mistakes(experiment: Experiment, outcome: Outcome) -> list[Mistake]:
    """False links, then misses, the most confidently wrong first."""
    gold, pairs = experiment.gold, outcome.pairs
    wrong = np.flatnonzero(experiment.scored & (pairs.linked != gold.linked))
    missed, strength = gold.linked[wrong], pairs.strength[wrong]
    wrong = wrong[np.lexsort((np.where(missed, strength, -strength), missed))]
    columns, kinds = gold.columns(wrong), np.where(gold.linked[wrong], "miss", "false link").tolist()
    texts = (columns[name] for name in ("lemma", "source_id", "source_gloss", "target_id", "target_gloss"))
    confidences = rounded(np.where(pairs.has_confidence, pairs.strength[wrong], np.nan))
    return list(map(Mistake, kinds, rounded(pairs.score[wrong]), *texts, confidences))


def write_pairs(path: Path, experiment: Experiment, outcomes: Mapping[str, Outcome]) -> None:
    """Each scored pair with its label, fold, features and predictions. The file can be read as gold again."""
    scored = np.flatnonzero(experiment.scored)
    numbers = {"group": experiment.gold.groups[scored], "fold": experiment.fold[scored] + 1}
    for outcome in outcomes.values():
        # A later stage has its signals for some pairs only.
        for name, values in outcome.pairs.signals.items():
            numbers[name] = np.where(np.isnan(values[scored]), numbers.get(name, np.nan), values[scored])
    for name, outcome in outcomes.items():
        numbers[f"{name}:{outcome.pairs.measure}"] = outcome.pairs.strength[scored]
        numbers[f"{name}:linked"] = outcome.pairs.linked[scored].astype(int)
    cells = {name: list(map(_cell, values.tolist())) for name, values in numbers.items()}
    columns = experiment.gold.columns(scored) | cells
    write_table(path, list(columns), zip(*columns.values(), strict=True))


def _cell(value: float) -> float | str | None:
    """A workbook has no infinity."""
    return round(value, 8) if math.isfinite(value) else None if math.isnan(value) else str(value)
