"""A place on disk for what a format spreads over several files or tables, so that memory stays flat."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any
from uuid import uuid4

import msgspec

from semalign_neo.errors import SemAlignError


class Scratch(sqlite3.Connection):
    def add(self, table: str, *row: object) -> None:
        """Of two rows with one key, the first stays."""
        self.execute(f"INSERT OR IGNORE INTO {table} VALUES (?{', ?' * (len(row) - 1)})", row)

    def rows(self, query: str, *values: object) -> list[Any]:
        return self.execute(query, values).fetchall()

    def value(self, query: str, *values: object) -> Any:
        """The first cell of the first row, or None."""
        return (self.execute(query, values).fetchone() or [None])[0]

    def spooled(self, items: Iterable[Any], item_type: Any) -> Iterator[Any]:
        """Draw all the items now, and give them again one by one."""
        table, decode = f"spool_{uuid4().hex}", msgspec.msgpack.Decoder(item_type).decode
        self.execute(f"CREATE TABLE {table} (body BLOB)")
        self.executemany(f"INSERT INTO {table} VALUES (?)", zip(map(msgspec.msgpack.encode, items)))
        return (decode(body) for (body,) in self.execute(f"SELECT body FROM {table}"))


@contextmanager
def scratch(schema: str = "") -> Iterator[Scratch]:
    """A private SQLite database that vanishes when closed, or when the process dies."""
    try:
        # A reader's records may be drawn from another thread than the one that began them.
        with closing(Scratch("", check_same_thread=False)) as disk:
            disk.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -8000; {schema}")
            yield disk
    except sqlite3.OperationalError as error:
        if "user-defined function" in str(error):  # how SQLite passes on a Ctrl-C in one
            raise KeyboardInterrupt from error
        raise SemAlignError(
            f"What is being read cannot be kept in a temporary file ({error}). "
            "Free some space, or set TMPDIR to a folder on a larger disk."
        ) from error
