"""One real Neo4j for each process of a run, and the fixtures that reach it."""

import io
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import neo4j
import pytest
from hypothesis import settings

from semalign_neo.runtime.progress import LOGGER, messages_on_stderr
from semalign_neo.server.embedded import Address, serve, stop

ROOT = Path(__file__).parents[1]
IMAGE = "neo4j:2026.01.4-community"
WORKER = os.environ.get("PYTEST_XDIST_WORKER")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and the commands that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# These servers are too short-lived to repay Java's optimizing compiler, or its check of each class.
os.environ.setdefault(
    "SEMALIGN_JAVA_OPTIONS",
    "-XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote",
)
# The tests empty their database so often that Neo4j would keep planning each query again.
os.environ.setdefault("SEMALIGN_NEO4J_SETTINGS", "dbms.cypher.min_replan_interval=1h")
# The idle threads of BLAS would spin on the other test process's core.
os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_addoption(parser):
    parser.addoption("--every-moment", action="store_true", help="try each fault after every write (slow)")


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    """The whole suite runs in two processes, a file at a time, unless `-n` says otherwise."""
    options = config.option
    if getattr(options, "numprocesses", 0) is None and not (options.file_or_dir or options.keyword or WORKER):
        options.numprocesses, options.dist, options.loadscopereorder = 2, "loadfile", False


def pytest_collection_modifyitems(items):
    """The files that start and stop servers are the slowest, so they go first and the processes end together."""
    slowest = {item.path for item in items if "spare_folder" in item.fixturenames}
    items.sort(key=lambda item: item.path not in slowest)


class Server(NamedTuple):
    location: str  # what --db takes
    address: Address


class Outcome(NamedTuple):
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        assert self.status == 0, self.stderr
        return json.loads(self.stdout)


def docker_answers():
    import docker

    try:
        return docker.from_env(timeout=5).ping()
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def container():
    from testcontainers.community.neo4j import Neo4jContainer

    with Neo4jContainer(IMAGE).with_env("NEO4J_PLUGINS", '["graph-data-science"]') as running:
        yield Address(running.get_connection_url(), running.username, running.password)


@pytest.fixture(scope="session", autouse=True)
def _keep_away_from_the_users_database(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEMALIGN_DB", str(tmp_path_factory.mktemp("default-database")))
        patch.delenv("NEO4J_DATABASE", raising=False)
        patch.setenv("COLUMNS", "200")  # so that no terminal decides where tables wrap
        yield


@pytest.fixture(autouse=True)
def _messages_reach_capsys_and_caplog():
    with messages_on_stderr():
        LOGGER.propagate = True
        yield


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The folder SEMALIGN_TEST_DB (it is emptied), else a container if Docker answers, else a new folder."""
    folder = os.environ.get("SEMALIGN_TEST_DB")
    if not folder and docker_answers():
        with container() as address, pytest.MonkeyPatch.context() as patch:
            patch.setenv("NEO4J_USERNAME", address.username)
            patch.setenv("NEO4J_PASSWORD", address.password)
            yield Server(address.uri, address)
    else:
        folder = folder if WORKER in (None, "gw0") else None  # each process empties its own
        path = Path(folder or tmp_path_factory.mktemp("database")).absolute()
        with serve(path) as address:
            yield Server(str(path), address)


@pytest.fixture(scope="session")
def spare_folder(tmp_path_factory):
    """A second, always embedded, database for tests that stop or kill their server. Start it with `start`."""
    folder = tmp_path_factory.mktemp("spare") / "base de données"
    yield str(folder)
    stop(folder)


@pytest.fixture(scope="session")
def empty_database(server):
    """A context manager that gives the emptied database, for fixtures with a wider scope than `db`."""
    from semalign_neo.store.connection import connect

    @contextmanager
    def emptied():
        driver.execute_query("MATCH (n) DETACH DELETE n")
        driver.execute_query(
            "CALL gds.graph.list() YIELD graphName AS g CALL gds.graph.drop(g) YIELD nodeCount RETURN 1"
        )
        with connect(server.location) as database:
            # Embeddings depend on no database, so they serve the next test. Those of a server by URI are
            # under an id that is now new.
            for part in database.cache.glob("*"):
                if part.name != "embeddings":
                    shutil.rmtree(part) if part.is_dir() else part.unlink()
            yield database

    address = server.address
    with neo4j.GraphDatabase.driver(address.uri, auth=(address.username, address.password)) as driver:
        yield emptied


@pytest.fixture
def db(empty_database):
    with empty_database() as database:
        yield database


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(os.environ.get("SEMALIGN_TEST_DATA") or ROOT.parent / "shared" / "data")
    if not folder.is_dir():
        pytest.skip(f"needs the data folder {folder}")
    return folder


@pytest.fixture(scope="session")
def run_cli():
    """Run the command line as it is, in this process or (`process=True`) in one of its own."""

    def run(*arguments, process=False):
        words = [str(word) for word in arguments]
        if process:
            command = [sys.executable, "-m", "semalign_neo", *words]
            done = subprocess.run(command, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL)
            return Outcome(done.returncode, done.stdout, done.stderr)
        from semalign_neo.cli import main

        out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
        status = 0
        with (
            redirect_stdout(out),
            redirect_stderr(err),
            mock.patch.object(sys, "argv", ["semalign-neo", *words]),
            mock.patch.dict(os.environ),
            mock.patch.object(sys, "unraisablehook"),
        ):
            try:
                main()
            except SystemExit as end:
                status = end.code or 0
        return Outcome(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())

    return run


@pytest.fixture
def cli(run_cli, db, server, monkeypatch):
    """`cli("status", "--json")` against the emptied database: status, stdout, stderr and `.json`."""
    monkeypatch.setenv("SEMALIGN_DB", server.location)
    return run_cli
