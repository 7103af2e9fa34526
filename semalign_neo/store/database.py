"""An open database: named queries, transactions, and the lock that lets one command write at a time."""

import threading
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import neo4j

from semalign_neo.errors import InputError, StoreError
from semalign_neo.runtime.machine import downloads_folder
from semalign_neo.runtime.progress import say
from semalign_neo.store.queries import cypher

FORMAT = 2
Rows = list[dict[str, Any]]


class Transaction:
    def __init__(self, transaction: neo4j.Transaction) -> None:
        self._transaction = transaction

    def run(self, query: str, /, **parameters: Any) -> Rows:
        return _rows(self._transaction, query, parameters)


def _rows(runner: neo4j.Session | neo4j.Transaction, query: str, parameters: dict[str, Any]) -> Rows:
    with sendable():
        return [dict(record) for record in runner.run(cypher(query), parameters)]


def _bookmark(session: neo4j.Session) -> str:
    return " ".join(sorted(session.last_bookmarks().raw_values))


@contextmanager
def sendable() -> Iterator[None]:
    """Explain a value that Neo4j's protocol cannot carry."""
    try:
        yield
    except UnicodeEncodeError as error:
        raise InputError(f"{error.object[:80]!r} is not valid Unicode text.") from None
    except OverflowError:
        raise InputError("A whole number is too large: Neo4j's limit is about 9.2 × 10¹⁸.") from None


class Database:
    """What `connect` gives. Every function of the API takes one first."""

    def __init__(self, driver: neo4j.Driver, name: str | None, folder: Path | None) -> None:
        self.driver = driver
        self.name = name
        self.folder = folder  # an embedded server's
        self._lock = threading.RLock()
        self.is_locked = False
        self.is_interrupted = False  # passes a Ctrl-C on to a change in the background
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        self.accounted_for: str | None = None  # under the write lock: the last transaction that we know about
        self.opened = ExitStack()  # what `connect` opened for it

    def close(self) -> None:
        self.opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self.opened.__exit__(*error)

    def session(self, *, write: bool) -> neo4j.Session:
        """On a cluster, `write` goes to the writer, and any session first waits for what we have seen there."""
        return self.driver.session(
            database=self.name,
            default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
            bookmark_manager=self._bookmarks,
            notifications_min_severity="OFF",
            fetch_size=-1,
        )

    def read(self, query: str, /, **parameters: Any) -> Rows:
        return self._run(query, parameters, write=False)

    def write(self, query: str, /, **parameters: Any) -> Rows:
        """Run a named query and commit it; it may commit in batches of its own."""
        with self.session(write=True) as session, self._own_change(session):
            return _rows(session, query, parameters)

    def _run(self, query: str, parameters: dict[str, Any], *, write: bool) -> Rows:
        with self.session(write=write) as session:
            return _rows(session, query, parameters)

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """Several named queries that take effect together or not at all."""
        with (
            self.session(write=True) as session,
            self._own_change(session),
            session.begin_transaction() as opened,
        ):
            yield Transaction(opened)

    def last_transaction(self) -> str:
        """A bookmark that changes whenever any client commits a change."""
        with self.session(write=True) as session:
            session.run("RETURN 1").consume()
            return _bookmark(session)

    @contextmanager
    def _own_change(self, session: neo4j.Session) -> Iterator[None]:
        """Keep `accounted_for` up with our own writes, for as long as no other client's comes between them."""
        if self.is_interrupted:
            raise KeyboardInterrupt
        is_unbroken = self.accounted_for is not None and self.accounted_for == self.last_transaction()
        yield
        if is_unbroken:
            self.accounted_for = _bookmark(session)

    def state(self) -> dict[str, Any]:
        """The database's `id`, its `format` and its `pending` work. A newer format is refused."""
        (state,) = self._run("database/state", {}, write=True)  # a follower may lag
        if (state["format"] or FORMAT) > FORMAT:
            raise StoreError(
                f"This database has format {state['format']}, and this semalign-neo reads up to {FORMAT}. "
                "It was left untouched; upgrade semalign-neo to open it."
            )
        return state

    def prepare(self) -> str:
        """Create the indexes and the format marker if this is the first write. Returns the database's id."""
        if (identity := self.state()["id"]) is None:
            self.create_indexes()
            identity = self.write("database/create", id=uuid.uuid4().hex, format=FORMAT)[0]["id"]
        return str(identity)

    def create_indexes(self) -> None:
        for statement in filter(str.strip, cypher("database/schema").split(";")):
            # The driver tries again where two first commands deadlock.
            self.driver.execute_query(statement, database_=self.name, bookmark_manager_=self._bookmarks)

    @cached_property
    def cache(self) -> Path:
        """Where things derived from this database are kept. All of it can be deleted."""
        if self.folder:
            return self.folder / "cache"
        return downloads_folder() / "databases" / (self.state()["id"] or "empty")

    def has_writer(self) -> bool:
        return bool(self._run("database/writers", {}, write=True)[0]["writers"])

    @contextmanager
    def exclusive(self) -> Iterator[bool]:
        """Hold the write lock; yields False where the caller already held it.

        The lock is an open transaction, so the server frees it when its holder dies, on whichever machine.
        """
        with self._lock:
            if self.is_locked:
                yield False
                return
            self.prepare()
            self.__dict__.pop("cache", None)
            if self.has_writer():
                say("Waiting for another command to finish writing.")
            with self.session(write=True) as session:
                holder = session.begin_transaction(metadata={"semalign_neo": "writer"}, timeout=0)
                holder.run(cypher("database/lock")).consume()
                self.is_locked = True
                try:
                    yield True
                finally:
                    self.is_locked = False
                    holder.close()
