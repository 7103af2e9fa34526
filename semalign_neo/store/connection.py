"""Opening the embedded server, the user's own, or the caller's driver."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from semalign_neo.errors import InputError, StoreError
from semalign_neo.runtime.files import user_path
from semalign_neo.runtime.machine import default_database
from semalign_neo.store.database import Database
from semalign_neo.store.migration import migrate
from semalign_neo.store.pending import recover


def connect(
    location: str | Path | None = None,
    *,
    driver: neo4j.Driver | None = None,
    database: str | None = None,
    meanwhile: Callable[[], object] | None = None,
) -> Database:
    """Open a folder (embedded), a `bolt://` or `neo4j://` URI, or the caller's own driver, which stays open.

    Use it in a `with` block or, as in a notebook, call `close` when done.
    `meanwhile` is called while an embedded server starts, if one has to.
    """
    where = str(location or default_database())
    folder = None
    with ExitStack() as stack:
        stack.enter_context(_explained())
        if driver is None and "://" in where:
            database = database or os.environ.get("NEO4J_DATABASE")
            driver = stack.enter_context(_own_server(where))
        elif driver is None:
            from semalign_neo.server.embedded import serve

            folder, database = user_path(where).absolute(), "neo4j"
            address = stack.enter_context(serve(folder, meanwhile=meanwhile))
            driver = stack.enter_context(_driver(address.uri, (address.username, address.password)))
        db = Database(driver, database, folder)
        migrate(db)
        recover(db)
        db.opened = stack.pop_all()
    return db


def _driver(uri: str, login: tuple[str, str] | None) -> neo4j.Driver:
    return neo4j.GraphDatabase.driver(uri, auth=login, telemetry_disabled=True, connection_timeout=10)


@contextmanager
def _own_server(uri: str) -> Iterator[neo4j.Driver]:
    if "@" in uri:
        raise InputError("Leave the login out of the URI, and set NEO4J_USERNAME and NEO4J_PASSWORD.")
    password = os.environ.get("NEO4J_PASSWORD")
    try:
        address = urlsplit(uri)
        if not address.hostname or address.port == 0:  # the driver would try its default in their place
            raise ValueError(uri)
        driver = _driver(uri, (os.environ.get("NEO4J_USERNAME", "neo4j"), password) if password else None)
    except (DriverError, ValueError) as error:
        raise InputError(f"{uri} is not a Neo4j address such as bolt://localhost:7687.") from error
    with driver:
        try:
            driver.verify_connectivity()
        except AuthError:
            raise InputError(f"{uri} refused the login; check NEO4J_USERNAME and NEO4J_PASSWORD.") from None
        except (DriverError, ValueError, OSError) as error:
            raise InputError(
                f"No Neo4j answers at {uri}; check the address and that it is running."
            ) from error
        yield driver


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except DriverError as error:
        raise StoreError(
            "The connection to Neo4j was lost. Nothing is half done: run the command again."
        ) from error
    except Neo4jError as error:
        if "Memory" in str(error.code):
            raise StoreError(
                "Neo4j ran out of memory, and nothing is half done. Raise the limit with `memory` or, "
                "on a server of your own, its heap size."
            ) from error
        raise StoreError(f"Neo4j failed: {error.message}") from error
