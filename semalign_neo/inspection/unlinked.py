"""The senses that have no counterpart, and why."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from semalign_neo.alignment.across.languages import differ_in_language
from semalign_neo.alignment.candidates import SHARED_LEMMA, Candidates
from semalign_neo.alignment.kept_scores import KeptScores
from semalign_neo.alignment.scored_pairs import ATTACHED, rounded
from semalign_neo.decisions.selection import Pairs, Rulings
from semalign_neo.errors import require_choice
from semalign_neo.inspection.reasons import BELOW, LOST, NEW_WORD, REASONS, REJECTED, Reason
from semalign_neo.lexicon import Lexicon
from semalign_neo.records import PARTS_OF_SPEECH, Link, PartOfSpeech
from semalign_neo.runtime.arrays import Array, best_of_each, positions
from semalign_neo.runtime.progress import counted, warn
from semalign_neo.store.database import Database
from semalign_neo.store.decisions import decisions
from semalign_neo.store.links import links
from semalign_neo.tables.outputs import Output
from semalign_neo.tables.results import keeps_columns
from semalign_neo.tables.spreadsheets import write_table


class Unlinked(Struct, frozen=True, gc=False):
    """A sense with no link, its best candidate if it has one, and the parent that `attach` proposed."""

    id: str
    lemmas: list[str]
    pos: str | None
    gloss: str
    labels: list[str]
    reason: str
    candidate_id: str | None = None
    candidate_gloss: str | None = None
    score: float | None = None
    confidence: float | None = None
    parent_id: str | None = None
    parent_lemmas: list[str] = []
    parent_gloss: str | None = None
    parent_confidence: float | None = None


@keeps_columns(Unlinked)
def unlinked(
    db: Database,
    source: str,
    target: str,
    *,
    reasons: Iterable[Reason] = (),
    labels: Iterable[str] = (),
    without_labels: Iterable[str] = (),
    pos: PartOfSpeech | None = None,
    output: str | Path | None = None,
    overwrite: bool = False,
) -> list[Unlinked]:
    """The senses of `source` with no link to `target`, in the order of their first lemmas.

    A sense whose only link is an unreviewed one to its parent counts as unlinked.
    Each filter that is given keeps the senses with one of the `reasons`, one of the `labels`, none of
    `without_labels`, or that part of speech. Senses whose candidates no run has scored are left out.
    `output` also writes them to an XLSX, CSV or TSV file.
    """
    wanted = _words(reasons) or set(REASONS)
    for given in sorted(wanted):
        require_choice(given, "a reason", REASONS)
    file = Output(output, overwrite=overwrite) if output else None
    kept = KeptScores.of(db, source, target)
    ours, theirs, scored = kept.source, kept.target, kept.scored
    current = links(db, source, target)
    parents = _described([link for link in current if link.is_proposed_parent], theirs)
    rows = np.setdiff1d(
        _filtered(ours, _words(labels), _words(without_labels), pos),
        ours.rows([link.source_id for link in current if not link.is_proposed_parent]),
    )
    if not kept.is_whole:
        waiting = np.isin(rows, Candidates.between(ours, theirs).source) & ~np.isin(rows, scored.source)
        rows = rows[~waiting]
        if waiting.any():
            warn(f"Left out {counted(waiting.sum(), 'sense')}, whose lemmas have not been aligned.")

    rivals = scored.take(scored.stage != ATTACHED)
    best = rivals.take(best_of_each(rivals.source, rivals.strength))
    best = best.at(positions(best.source, rows))
    rulings = Rulings.of(decisions(db, source, target), ours.rows, theirs.rows)
    is_across = differ_in_language(ours.resource, theirs.resource)  # where every word is new
    is_known = np.isin(rows, scored.source[(scored.origin == SHARED_LEMMA) | is_across])
    reason = np.select(
        [rulings.forbid(Pairs(rows, best.target)), best.eligible, is_known], [REJECTED, LOST, BELOW], NEW_WORD
    )
    shown = np.isin(reason, list(wanted))
    rows, best, reason = rows[shown], best.take(shown), reason[shown].tolist()
    fields = (ours.column(name, rows) for name in ("id", "lemmas", "pos", "gloss", "labels"))
    others = zip(
        *(theirs.column(name, best.target[best.target >= 0]) for name in ("id", "gloss")), strict=True
    )
    candidates = [next(others) if row >= 0 else (None, None) for row in best.target.tolist()]
    found = [
        Unlinked(id_, lemmas, part, gloss or "", tags, why, *candidate, *numbers, *parents.get(id_, ()))
        for id_, lemmas, part, gloss, tags, why, candidate, *numbers in zip(
            *fields, reason, candidates, rounded(best.score), rounded(best.confidence), strict=True
        )
    ]
    found.sort(key=lambda each: each.lemmas[0].casefold() if each.lemmas else "")
    if file:
        with file.writing() as path:
            _write(path, found)
    return found


def _described(to_parents: list[Link], target: Lexicon) -> dict[str, tuple[Any, ...]]:
    """By each child's id: its parent's id, lemmas, gloss and confidence."""
    rows = target.rows([link.target_id for link in to_parents])
    senses = zip(to_parents, target.column("lemmas", rows), target.column("gloss", rows), strict=True)
    return {
        link.source_id: (link.target_id, lemmas, gloss, link.confidence) for link, lemmas, gloss in senses
    }


def _write(path: Path, found: list[Unlinked]) -> None:
    rows = (["; ".join(cell) if isinstance(cell, list) else cell for cell in astuple(each)] for each in found)
    glosses = {"gloss": 60, "candidate_gloss": 60, "parent_gloss": 60}
    write_table(path, Unlinked.__struct_fields__, rows, widths=glosses, wrapped=glosses)


def _words(given: Iterable[str]) -> set[str]:
    return {_plain(word) for word in ([given] if isinstance(given, str) else given)}


def _plain(word: str) -> str:
    return word.casefold().replace("-", " ").strip()


def _filtered(lexicon: Lexicon, labels: set[str], without: set[str], pos: str | None) -> Array:
    kept = np.ones(len(lexicon), bool)
    if pos:
        require_choice(pos, "a part of speech", PARTS_OF_SPEECH)
        kept &= np.isin(lexicon.pos, [PARTS_OF_SPEECH.index(pos), -1])
    if labels or without:
        own = [_words(some) for some in lexicon.column("labels")]
        for label in sorted((labels | without).difference(*own)):
            warn(f"No sense of {lexicon.name} has the label {label!r}.")
        kept &= [some.isdisjoint(without) and not (labels and some.isdisjoint(labels)) for some in own]
    return np.flatnonzero(kept)
