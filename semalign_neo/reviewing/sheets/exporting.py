"""A spreadsheet that a colleague can work from alone."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from semalign_neo.alignment.kept_scores import KeptScores
from semalign_neo.alignment.scored_pairs import ATTACHED
from semalign_neo.decisions.descriptions import Description
from semalign_neo.decisions.standing import Standing
from semalign_neo.records import ACCEPT, UNDO, Decision, Link
from semalign_neo.reviewing.senses import describe
from semalign_neo.reviewing.sheets.plan import cells_of
from semalign_neo.reviewing.sheets.stamps import Homonyms, Stamp, cells_digest
from semalign_neo.reviewing.verdicts import CHOICES, two_lexicons
from semalign_neo.runtime.arrays import places_within
from semalign_neo.store.database import Database
from semalign_neo.store.links import links
from semalign_neo.store.statements import read_history
from semalign_neo.tables.outputs import Output
from semalign_neo.tables.spreadsheets import Cell, write_table

BEST = 3
LONGEST_GLOSS = 2_000
WIDTHS = {
    "term": 18,
    "pos": 9,
    "definition": 48,
    "candidate": 22,
    "candidate_definition": 48,
    "confidence": 11,
    "link": 9,
    "verdict": 11,
    "reviewer": 12,
    "comment": 30,
    "source_id": 16,
    "target_id": 16,
    "stamp": 8,
}


def export_review(
    db: Database, source: str, target: str, path: str | Path, *, overwrite: bool = False
) -> int:
    """Write every source sense with its best three candidates, and any other that is linked or decided.

    The ending of `path` gives the format: .xlsx, .csv or .tsv. Returns the number of rows.
    """
    output = Output(path, overwrite=overwrite)
    two_lexicons(db, source, target)
    scores = KeptScores.of(db, source, target)
    rows = list(_rows(scores, links(db, source, target), read_history(db.read, source, target).standing))
    header = [scores.scored.measure if name == "confidence" else name for name in WIDTHS]
    wrapped = ("term", "definition", "candidate", "candidate_definition", "comment")
    with output.writing() as file:
        write_table(file, header, rows, widths=WIDTHS, choices={"verdict": [*CHOICES, UNDO]}, wrapped=wrapped)
    return len(rows)


def _rows(scores: KeptScores, linked: list[Link], standing: Standing) -> Iterator[list[Cell]]:
    relations = {
        link.pair: f"{link.relation}, by the judge" if link.judge else link.relation for link in linked
    }
    offered = _offered(scores, [*relations, *((a, b) for a, b in standing.by_pair if a and b)])
    sources = describe(scores.source, range(len(scores.source)) if scores.is_whole else offered)
    targets = describe(scores.target, (other for others in offered.values() for other in others))
    source_lemmas = [lemma for sense in sources.values() for lemma in sense.lemmas]
    ours = Homonyms(scores.source, source_lemmas)
    theirs = Homonyms(
        scores.target, [*source_lemmas, *(sense.lemmas[0] for sense in targets.values() if sense.lemmas)]
    )
    for row, sense in sorted(
        sources.items(), key=lambda item: ([lemma.casefold() for lemma in item[1].lemmas], item[1].pos or "")
    ):
        stamped, homonyms = ours.stamped(sense), theirs.digest(sense.lemmas)
        unmatched = standing.by_pair.get((sense.id, None))
        ranked = sorted(offered[row].items(), key=lambda other: -(other[1] or 0))
        others: list[tuple[Description | None, float | None]] = [
            (targets[other], value) for other, value in ranked
        ]
        # "No match" stands on the first row that has no verdict of its own, if need be an extra one.
        if not others or (
            unmatched and all((sense.id, targets[other].id) in standing.by_pair for other, _ in ranked)
        ):
            others.append((None, None))
        for other, strength in others:
            their_id = other.id if other else ""
            if not (decision := standing.by_pair.get((sense.id, their_id))):
                decision, unmatched = unmatched, None
            said = cells_of(decision)
            # A target sense's "no match" is not on the sheet, so a verdict that contradicts it is a conflict.
            seen = [
                old.id[:8] for old in standing.met_by(Decision(sense.id, their_id, ACCEPT)) if old.source_id
            ]
            senses = stamped, theirs.stamped(other) if other else None
            yield [
                ", ".join(sense.lemmas),
                sense.pos,
                sense.gloss[:LONGEST_GLOSS],
                ", ".join(other.lemmas) if other else "",
                other.gloss[:LONGEST_GLOSS] if other else "",
                strength,
                relations.get((sense.id, their_id)),
                *said,
                sense.id,
                their_id,
                str(Stamp(sense.id, their_id, "", "", cells_digest(*said), seen, *senses, homonyms)),
            ]


def _offered(scores: KeptScores, always: list[tuple[str, str]]) -> dict[int, dict[int, float | None]]:
    """For each source row, the target rows to show, with their strengths."""
    candidates = scores.scored
    # A sense's parents have places of their own.
    best = places_within(2 * candidates.source + (candidates.stage == ATTACHED), candidates.strength) < BEST
    rows = np.r_[candidates.source[best], scores.source.rows([pair[0] for pair in always])]
    others = np.r_[candidates.target[best], scores.target.rows([pair[1] for pair in always])]
    strengths = np.append(candidates.strength, np.nan)[scores.find(rows, others)].astype(float).round(3)
    offered: dict[int, dict[int, float | None]] = defaultdict(dict)
    for row, other, strength in zip(rows.tolist(), others.tolist(), strengths.tolist(), strict=True):
        offered[row][other] = None if strength != strength else strength
    return offered
