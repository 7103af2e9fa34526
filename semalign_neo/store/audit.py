"""Noticing other Cypher clients' edits: any transaction that is not one of ours may have changed anything."""

import uuid

import msgspec
from msgspec import Struct

from semalign_neo.records import INVERSE, PARTS_OF_SPEECH
from semalign_neo.runtime.files import read_cached, write_cached
from semalign_neo.store.carrying import carry_decisions
from semalign_neo.store.database import Database

# Cypher cannot parse JSON. The repetitions are possessive, so that a long row does not fill Java's stack.
_TEXT = r'\s*+"(?:[^"\\\x00-\x1f]++|\\["\\/bfnrt]|\\u\p{XDigit}{4})*+"\s*+'
_ROW = rf"\{{{_TEXT}:{_TEXT}(?:,{_TEXT}:{_TEXT})*+\}}"


class Audit(Struct, frozen=True):
    """What we last knew of the database. It is kept beside the copies made from it."""

    transaction: str = ""  # the last one that is accounted for
    epoch: str = ""  # changes whenever another client may have edited something, and names the copies
    fault: str | None = None  # tells of a value that an edit has made unusable


def last_audit(db: Database) -> Audit:
    saved = read_cached(db.cache / "lexicons" / "audit")
    return msgspec.json.decode(saved, type=Audit) if saved else Audit()


def save_audit(db: Database, audit: Audit) -> None:
    with write_cached(db.cache / "lexicons" / "audit") as file:
        file.write(msgspec.json.encode(audit))


def run_audit(db: Database) -> None:
    """Under the write lock: check the stored values, put every copy out of date, and check the decisions."""
    transaction = db.last_transaction()
    fault, names = None, [row["resource"]["name"] for row in db.read("resources/all")]
    allowed = {"relations": list(INVERSE), "parts_of_speech": list(PARTS_OF_SPEECH), "row": _ROW}
    for row in db.read("database/fault", **allowed) if names else []:  # planning it takes half a second
        fault = (
            f"After an edit in Cypher, {row['owner']} cannot be used: its {row['rule']}. "
            f"Set that right with another query, or {row['remedy']}."
        )
    # Until the decisions are checked, no transaction counts as accounted for.
    save_audit(db, Audit("", uuid.uuid4().hex, fault))
    db.accounted_for = transaction
    try:
        for name in [] if fault else names:
            carry_decisions(db, name)
    except BaseException:
        db.accounted_for = None
        raise
