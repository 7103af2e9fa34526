"""What takes a pass over all links to find out, kept in the cache until a link may have changed."""

from typing import Any

import msgspec

from semalign_neo.runtime.files import fingerprint, read_cached, write_cached
from semalign_neo.store.audit import last_audit
from semalign_neo.store.database import Database


class LinkSummary:
    """Make it before reading the links, so that a change meanwhile leaves it under a name that is past."""

    def __init__(self, db: Database, *subject: str) -> None:
        version = db.read("links/version")
        audit, transaction = last_audit(db), db.last_transaction()
        # Until an audit has caught up with other clients, any transaction may have changed a link.
        edits = audit.epoch if audit.transaction == transaction else transaction
        self._path = db.cache / "links" / fingerprint(subject, version, edits)

    def recall(self) -> Any:
        saved = read_cached(self._path)
        return msgspec.json.decode(saved) if saved else None

    def keep(self, value: object) -> None:
        with write_cached(self._path) as file:
            file.write(msgspec.json.encode(value))


def link_counts(db: Database) -> list[dict[str, Any]]:
    """For each `source` and `target`, the number of `links` and of those `reviewed`."""
    summary = LinkSummary(db, "counts")
    counts: list[dict[str, Any]] = summary.recall() or []
    if not counts and (counts := db.read("links/counts")):  # an empty database may have no cache yet
        summary.keep(counts)
    return counts
