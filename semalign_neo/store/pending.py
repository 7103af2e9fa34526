"""Changes too large for one transaction.

Such a change is staged under a new generation number and committed by marking it visible. Settling then
publishes what is visible and removes what it replaces, or discards what is not. It can be repeated, so it serves
alike after success, failure and a crash.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from msgspec.structs import replace
from neo4j.exceptions import DriverError, Neo4jError

from semalign_neo.errors import InputError, StoreError
from semalign_neo.runtime.progress import say, warn
from semalign_neo.store.audit import last_audit, run_audit, save_audit
from semalign_neo.store.background import await_background, promised
from semalign_neo.store.carrying import carry_decisions
from semalign_neo.store.database import Database
from semalign_neo.store.reference_writing import settle_references

_PUBLISHED_AT_ONCE = 10_000
# Any other property on one of our nodes is the user's.
KNOWN_PROPERTIES = (
    "key resource id gloss pos url ili row lemmas ranks examples labels translations sense_keys wikipedia "
    "word_relations gloss_tags form name _generation _position"
).split()


def recover(db: Database) -> None:
    """Finish or discard what a killed command left, and wait for a change that is half visible."""
    pending = db.state()["pending"]
    if pending and (any(change["visible"] for change in pending) or not db.has_writer()):
        with writing(db):
            pass


def notice_edits(db: Database, *, wait: bool = True) -> None:
    """Catch up with what other Cypher clients did, and refuse to go on if they left a value unusable.

    Without `wait`, that is left to any command that is writing now.
    """
    is_behind = last_audit(db).transaction != db.last_transaction() and db.state()["id"]
    # Our own change in the background caught up as it began.
    if is_behind and not promised() and (wait or not db.has_writer()):
        with writing(db):
            pass
    if fault := last_audit(db).fault:
        raise InputError(fault)


@contextmanager
def writing(db: Database) -> Iterator[None]:
    """Be the only writer, on a database with no pending work and no edit that we have not noticed."""
    await_background()
    with db.exclusive() as outermost:
        if not outermost:
            yield
            return
        db.accounted_for = last_audit(db).transaction
        try:
            if db.state()["pending"]:
                say("Tidying up after an interrupted command.")
                if refusal := _settle(db):
                    warn(refusal)
            if db.accounted_for != db.last_transaction():
                run_audit(db)
            yield
        finally:
            accounted_for, db.accounted_for = db.accounted_for or "", None
            with suppress(OSError):  # at worst, the next command takes our writes for another client's
                if accounted_for != (audit := last_audit(db)).transaction:
                    save_audit(db, replace(audit, transaction=accounted_for))


@contextmanager
def change(db: Database, resource: str, part: str) -> Iterator[int]:
    """Yield the generation under which to stage a resource's "senses" or "references", or the "concepts"."""
    with writing(db):
        generation = secrets.randbits(31)
        db.write("pending/begin", resource=resource, part=part, generation=generation)
        try:
            yield generation
        except Exception:
            with suppress(DriverError, Neo4jError):  # the first error is the one to tell
                _settle(db)
            raise
        if refusal := _settle(db):
            raise StoreError(refusal)


def _settle(db: Database) -> str | None:
    """Returns why a committed change had to be discarded, if one was."""
    refusal = None
    for pending in db.state()["pending"]:
        resource, generation = pending["resource"], pending["generation"]
        if pending["part"] == "references":
            refusal = settle_references(db, pending)
        elif pending["part"] == "concepts":
            db.write("pending/drop_concepts")
        elif pending["part"] == "rows":
            db.write("pending/adopt_rows", generation=generation)
            _catch_up(db, resource)
            db.write("pending/adopt_spare_rows", resource=resource, generation=generation)
            db.write("pending/discard", generation=generation)
        elif pending["visible"] and not (refusal := _publish(db, resource, generation)):
            db.write("pending/switch", generation=generation)
            if pending["replaces"]:
                for step in ("keep_properties", "keep_edges", "drop_old"):
                    db.write(
                        f"pending/{step}", resource=resource, generation=generation, known=KNOWN_PROPERTIES
                    )
            _catch_up(db, resource)
        else:
            db.write("pending/discard", generation=generation)
        db.write("pending/end", generation=generation)
    return refusal


def _catch_up(db: Database, resource: str) -> None:
    """With its new senses, which may also have mended a fault."""
    if last_audit(db).fault or db.accounted_for != db.last_transaction():
        run_audit(db)
    else:
        carry_decisions(db, resource)


def _publish(db: Database, resource: str, generation: int) -> str | None:
    """Give the staged nodes their public labels. If Neo4j refuses, mark the change for discarding and say why."""
    nodes = db.read("pending/staged", generation=generation)[0]["nodes"]
    try:
        # Not Cypher's own batches: one of those that an index refuses keeps its locks for ever.
        for first in range(0, len(nodes), _PUBLISHED_AT_ONCE):
            db.write("pending/publish", nodes=nodes[first : first + _PUBLISHED_AT_ONCE])
    except Neo4jError as error:
        db.write("pending/abandon", generation=generation)
        return (
            f"{resource} was left as it was, because Neo4j refused its new senses: {str(error.message)[:300]}"
        )
    return None
