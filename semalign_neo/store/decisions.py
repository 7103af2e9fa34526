"""Reading what reviewers said."""

from typing import Any

from semalign_neo.decisions.agreement import Agreement, agreements, opinions
from semalign_neo.records import Decision
from semalign_neo.store.database import Database
from semalign_neo.store.pending import notice_edits
from semalign_neo.store.statements import read_history, read_statements
from semalign_neo.tables.results import keeps_columns


@keeps_columns(Decision)
def decisions(db: Database, source: str, target: str, *, stale: bool | None = None) -> list[Decision]:
    """The decisions on two resources, the oldest first, turned to read from `source` to `target`.

    By default all of them; `stale=True` gives those that need another look, and `stale=False` those in force.
    """
    notice_edits(db)
    return [each for each in read_history(db.read, source, target).decisions if stale in (None, each.stale)]


def stale_counts(db: Database) -> list[dict[str, Any]]:
    """For each `source` and `target`, the number of `decisions` that need another look."""
    return db.read("decisions/stale_counts")


@keeps_columns(Agreement)
def review_agreement(db: Database, source: str, target: str) -> list[Agreement]:
    """How far each two named reviewers agree, in their last words on what both have judged."""
    notice_edits(db)
    return agreements(opinions(read_history(db.read, source, target)))


@keeps_columns(Decision)
def history(db: Database, source: str, target: str) -> list[Decision]:
    """All that was ever said of two resources, the oldest first: verdicts, comments and withdrawals."""
    notice_edits(db)
    return read_statements(db.read, source, target)
