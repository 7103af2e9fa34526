"""The embedded server: started when a command needs it, stopped when the last one using it ends."""

import socket
import subprocess
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from semalign_neo.errors import InputError, StoreError
from semalign_neo.runtime.memory import memory_limit
from semalign_neo.runtime.progress import say
from semalign_neo.server.folder import Ports, ServerFolder, is_held, lock


@dataclass(frozen=True)
class Address:
    """How any Neo4j client connects. `browser` is the page of Neo4j Browser, when it is served."""

    uri: str
    username: str
    password: str = field(repr=False)
    browser: str | None = None
    query: str | None = None  # a first one to try there


@contextmanager
def serve(
    folder: Path, browser: bool = False, meanwhile: Callable[[], object] | None = None
) -> Iterator[Address]:
    """Yield the address of the folder's server, which stays up at least until the block ends."""
    home = ServerFolder(folder)
    home.claim()
    if not home.password.exists() and home.read_ports():
        kept = home.keep.exists()
        with stopped(folder):
            say("Restarting the database with a new password, as its password file is gone")
        if kept:
            start(folder, browser)
    user = lock(home.users / uuid.uuid4().hex)
    with lock(home.gate):
        if not is_held(home.supervisor):  # a `db start` does not outlive its server
            home.keep.unlink(missing_ok=True)
            home.withdraw_ports()  # a killed server's port answers for a moment longer
        user.acquire()
    try:
        ports = _wait_until_ready(home, browser, meanwhile)
        uri = f"bolt://127.0.0.1:{ports.bolt}"
        page = f"http://127.0.0.1:{ports.http}/browser/?dbms={uri}" if ports.http else None
        yield Address(uri, "neo4j", home.password.read_text().strip(), page)
    except Exception as error:
        if not isinstance(error, InputError) and home.exists():
            home.require_room()  # Neo4j's own errors do not name this cause
        raise
    finally:
        user.release()
        _wait_if_stopping(home)


def start(folder: Path, browser: bool = False) -> Address:
    """Start the server and keep it up until `stop`. With `browser`, it also serves Neo4j Browser."""
    home = ServerFolder(folder)
    if browser and home.exists() and (ports := home.read_ports()) and not ports.http:
        with stopped(folder):
            say("Restarting the database to serve Neo4j Browser")
    with serve(folder, browser) as address:
        home.keep.touch()
        return address


def stop(folder: Path) -> bool:
    """Undo `start`. Return whether the server is down: commands still using it keep it until they end."""
    home = ServerFolder(folder)
    if not home.exists():
        return True
    home.keep.unlink(missing_ok=True)
    if not _wait_if_stopping(home):
        return False
    if home.process.exists():
        with stopped(folder):
            pass
    return True


@contextmanager
def stopped(folder: Path) -> Iterator[ServerFolder]:
    """Stop the server, and keep other commands waiting until the block ends."""
    from semalign_neo.server.supervisor import await_orphan

    home = ServerFolder(folder)
    home.claim()
    while True:
        with lock(home.gate):
            if home.count_users():
                raise InputError(f"Another command is using {home.path}. Try again when it has ended.")
            home.keep.unlink(missing_ok=True)
            if not is_held(home.supervisor):
                supervisor = lock(home.supervisor).acquire()
                break
        time.sleep(0.1)
    with supervisor:
        home.withdraw_ports()
        await_orphan(home)
        yield home


def _wait_if_stopping(home: ServerFolder) -> bool:
    """Let the last user return only once the files are closed, so that the folder can be moved or copied."""
    while home.users.is_dir():
        with lock(home.gate):
            if home.is_wanted():
                return False
        if not is_held(home.supervisor):
            break
        time.sleep(0.05)
    return True


def _wait_until_ready(home: ServerFolder, browser: bool, meanwhile: Callable[[], object] | None) -> Ports:
    launched = None
    while not ((ports := home.read_ports()) and _answers(ports.bolt)):
        if launched and launched.poll():
            raise StoreError(
                f"The database in {home.path} did not start: {_last_words(home)} See {home.log}."
            )
        if (launched is None or launched.returncode == 0) and not is_held(home.supervisor):
            launched = _launch(home, browser)
            if meanwhile:
                meanwhile()
        time.sleep(0.05)
    return ports


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _launch(home: ServerFolder, browser: bool) -> subprocess.Popen[bytes]:
    from semalign_neo.server.jars import ensure_jars
    from semalign_neo.server.java import detach

    memory_limit()  # a bad memory limit is reported here, not in the server's log
    ensure_jars(browser)
    home.require_room()
    say(f"Starting the database in {home.path}")
    options = ["--browser"] if browser else []
    with home.log.open("ab") as log:
        supervisor = detach("semalign_neo.server.supervisor", str(home.path), *options, output=log)
    threading.Thread(target=supervisor.wait, daemon=True).start()
    return supervisor


def _last_words(home: ServerFolder) -> str:
    lines = home.log.read_text(errors="replace").strip().splitlines() or ["it left no message"]
    causes = [line for line in lines if line.startswith("Caused by") or " ERROR " in line]
    return (causes or lines)[-1][:400].rstrip(".") + "."
