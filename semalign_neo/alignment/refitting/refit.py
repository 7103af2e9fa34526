"""The stages of `gloss` or `joint`, each moved by the verdicts."""

import numpy as np
from msgspec.structs import replace

from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.features.readings import can_read
from semalign_neo.alignment.features.table import FeatureTable
from semalign_neo.alignment.methods.joint import Gloss
from semalign_neo.alignment.methods.stage import Stage
from semalign_neo.alignment.refitting import Learning
from semalign_neo.alignment.refitting.evidence import moved
from semalign_neo.alignment.refitting.verdicts import Verdicts, labels, obstacle, reviewed_words


def learn(shipped: Gloss, table: FeatureTable, verdicts: Verdicts) -> tuple[Gloss, Learning]:
    """The refitted method, and how many of the table's undecided pairs it takes across the threshold."""
    method, learning = refitted(shipped, table.comparison, verdicts)
    if method is not shipped:
        is_open = ~verdicts.rulings.decide(table.candidates.pairs)
        before, after = (each.predict(table).linked[is_open] for each in (shipped, method))
        learning.gained, learning.lost = int((after & ~before).sum()), int((before & ~after).sum())
    return method, learning


def refitted(method: Gloss, comparison: Comparison, verdicts: Verdicts) -> tuple[Gloss, Learning]:
    """From the shipped weights and all the verdicts, whichever lemmas the run is on."""
    table = FeatureTable(comparison, reviewed_words(verdicts.rulings, comparison.candidates))
    candidates, threshold = table.candidates, method.parameters["threshold"]
    confidence = method.predict(table).confidence
    assert confidence is not None
    places, linked = labels(verdicts, candidates.pairs, confidence, threshold)
    known = ~np.isnan(linked)
    problem = obstacle(linked[known] == 1, confidence[places[known]], threshold)
    learning = Learning(int((linked == 1).sum()), int((linked == 0).sum()), problem)
    if learning.obstacle:
        return method, learning
    words = candidates.per_pair(candidates.word)[places].astype(int)
    stages: list[Stage] = []
    for stage in method.stages:
        if can_read(comparison.encoders, stage.reading) or not stages:
            link, warrant = moved(stage.link, stage.inputs(stage.signals(table.only(places))), linked, words)
            learning.warrant = max(learning.warrant, round(warrant, 3))
            stages.append(replace(stage, link=link))
    return method.with_stages(stages), learning
