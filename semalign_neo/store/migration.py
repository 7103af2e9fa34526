"""Bringing a database of format 1 up to today's format, when it is first opened."""

from semalign_neo.decisions.descriptions import Description
from semalign_neo.decisions.history import History
from semalign_neo.runtime.files import fingerprint
from semalign_neo.runtime.progress import say
from semalign_neo.store.carrying import carry_decisions
from semalign_neo.store.database import FORMAT, Database
from semalign_neo.store.descriptions import StoredSenses, redescribed
from semalign_neo.store.pictures import colour_resources
from semalign_neo.store.statements import read_history, write_history


def migrate(db: Database) -> None:
    """The format is raised only after the last step, so an interrupted migration starts again: each is repeatable."""
    if db.state()["format"] in (None, FORMAT):
        return
    db.create_indexes()
    with db.exclusive():
        if db.state()["format"] == FORMAT:  # another command did it meanwhile
            return
        say("Upgrading the database. Earlier versions of semalign-neo will no longer open it.")
        db.write("migration/graphs_without_encoder", without_encoder=fingerprint(1, "encoder", None))
        _start_histories(db)
        colour_resources(db)
    # The lock is held on the node that records the format.
    db.write("migration/finish", format=FORMAT)


def _start_histories(db: Database) -> None:
    """Each decision becomes a statement, and learns what format 1 did not record of its senses."""
    db.write("migration/number_decisions")
    changing = {change["resource"] for change in db.state()["pending"]}  # settling carries their decisions
    names = sorted({row["resource"]["name"] for row in db.read("resources/all")} - changing)

    def in_full(old: Description, stored: StoredSenses) -> Description:
        new = stored.by_id.get(old.id) if stored.resource in names else None
        return stored.completed(new) if new and old.means_the_same_as(new) else old

    pairs = {tuple(row["pair"]) for name in names for row in db.read("decisions/pairs", resource=name)}
    for source, target in sorted(pairs):
        with db.transaction() as transaction:
            before = read_history(transaction.run, source, target)
            holding = [decision for decision in before.statements.values() if not decision.stale]
            completed = redescribed(transaction.run, source, target, holding, in_full)
            write_history(transaction, source, target, before, History([*before.stale, *completed]))
    for name in names if not changing else ():
        carry_decisions(db, name)
