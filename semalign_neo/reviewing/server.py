"""Serving the page to this machine alone, and to whoever holds its token."""

import secrets
import sys
import threading
import webbrowser
import zlib
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

import msgspec
from neo4j.exceptions import DriverError, Neo4jError

from semalign_neo.errors import ConflictError, InputError, SemAlignError
from semalign_neo.reviewing.lists import Query
from semalign_neo.reviewing.session import OutdatedError, Session
from semalign_neo.reviewing.stale_view import statement_view
from semalign_neo.reviewing.steps import Step
from semalign_neo.store.database import Database

LARGEST_REQUEST = 2**23  # enough to undo the confirming of 200,000 decisions
USUAL_PORTS = range(20_000, 30_000)  # below those that a system hands out by itself
KINDS = {"js": "text/javascript; charset=utf-8", "css": "text/css; charset=utf-8"}
_ROUTES = {  # under /api/, each a method of Session
    "GET": ("start", "changes", "words", "word", "why", "hierarchy", "find"),
    "POST": ("decide", "learn"),
}
GUARDS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class ReviewPage:
    """A page being served in the background at `url`, until `close` or the end of a `with` block."""

    def __init__(self, session: Session, port: int) -> None:
        try:
            self._server = _Server(session, port)
        except (OSError, OverflowError) as error:
            raise InputError(
                f"Port {port} cannot be used ({error}). Choose another, or leave it out."
            ) from error
        self.url = f"{self._server.origin}/?token={self._server.token}"
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.1,), daemon=True)
        self._thread.start()

    def open_in_browser(self) -> None:
        # Other users can read a command line, so the browser gets a ticket that works once.
        self._server.ticket = secrets.token_urlsafe(24)
        link = f"{self._server.origin}/?ticket={self._server.ticket}"
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

    def wait(self) -> None:
        """Until Ctrl-C."""
        with suppress(KeyboardInterrupt):
            while self._thread.is_alive():
                self._thread.join(1)

    def close(self) -> None:
        self._server.shutdown()
        with self._server.lock:  # lets a decision that is being saved finish
            self._server.server_close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def review_page(db: Database, source: str, target: str, *, reviewer: str = "", port: int = 0) -> ReviewPage:
    """Serve the review page on a loopback port, by default a free one. `db` must stay open meanwhile."""
    session = Session(db, source, target, reviewer)
    if not port:
        # A browser keeps drafts by port, so a review that is started again asks for the one that it had.
        review = repr((db.folder, source, target, reviewer)).encode()
        with suppress(InputError):
            return ReviewPage(session, USUAL_PORTS[zlib.crc32(review) % len(USUAL_PORTS)])
    return ReviewPage(session, port)


class _Server(ThreadingHTTPServer):
    request_queue_size = 64  # a browser asks for all the modules at once
    allow_reuse_address = sys.platform != "win32"  # there it would let two servers share a port

    def __init__(self, session: Session, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.session, self.lock = session, threading.Lock()
        self.token, self.ticket = secrets.token_urlsafe(24), ""
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.hosts = {f"{name}:{self.server_port}" for name in ("127.0.0.1", "localhost")}
        self.files = {
            f"/page/{file.name}": file.read_bytes() for file in (files(__package__) / "page").iterdir()
        }


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 30

    def _body(self) -> bytes:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) > LARGEST_REQUEST:
            raise InputError(f"A request must state its length, of at most {LARGEST_REQUEST:,} bytes.")
        return self.rfile.read(int(length))

    def _answer(self) -> None:
        server, address, host = self.server, urlsplit(self.path), self.headers.get("Host")
        query, path = dict(parse_qsl(address.query)), address.path
        if host not in server.hosts or self.headers.get("Origin", f"http://{host}") != f"http://{host}":
            return self._refuse(HTTPStatus.FORBIDDEN, "This page answers only at its own address.")
        if path in server.files and (kind := KINDS.get(path.rpartition(".")[2])):  # these hold no data
            return self._send(HTTPStatus.OK, server.files[path], kind)
        if server.ticket and _same(query.get("ticket", ""), server.ticket):
            server.ticket = ""
            return self._send(HTTPStatus.SEE_OTHER, b"", "text/plain", Location=f"/?token={server.token}")
        if not _same(query.get("token", ""), server.token):
            return self._refuse(
                HTTPStatus.FORBIDDEN, "Open the address that `review` printed, with its token."
            )
        if (self.command, path) == ("GET", "/"):
            return self._send(HTTPStatus.OK, server.files["/page/page.html"], "text/html; charset=utf-8")
        if (route := path.removeprefix("/api/")) not in _ROUTES[self.command]:
            return self._refuse(HTTPStatus.NOT_FOUND, "There is nothing here.")
        try:
            # Left unread, a body would reset the connection.
            sent = self._body() if self.command == "POST" else b""
            steps = [msgspec.json.decode(sent, type=Step)] if route == "decide" else []
            asked = msgspec.convert(query, Query, strict=False)
            with server.lock:
                body = msgspec.json.encode(getattr(server.session, route)(asked, *steps))
        except ConflictError as error:
            shown = [statement_view(decision) for decision in error.decisions]
            return self._refuse(HTTPStatus.CONFLICT, str(error), kind="conflict", decisions=shown)
        except OutdatedError as error:
            return self._refuse(HTTPStatus.CONFLICT, str(error), kind="outdated")
        except (SemAlignError, msgspec.MsgspecError, UnicodeError) as error:
            return self._refuse(HTTPStatus.BAD_REQUEST, str(error), kind="refused")
        except (DriverError, Neo4jError):
            return self._refuse(
                HTTPStatus.SERVICE_UNAVAILABLE, "Neo4j does not answer. Start `review` again."
            )
        return self._send(HTTPStatus.OK, body, "application/json")

    do_GET = do_POST = _answer

    def _refuse(self, status: HTTPStatus, message: str, **more: object) -> None:
        self._send(status, msgspec.json.encode({"message": message, **more}), "application/json")

    def _send(self, status: HTTPStatus, body: bytes, kind: str, **more: str) -> None:
        headers = {"Content-Type": kind, "Content-Length": str(len(body))}
        with suppress(ConnectionError):  # the tab was closed
            self.send_response(status)
            for name, value in (GUARDS | headers | more).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *arguments: Any) -> None:
        """Requests are not logged: they hold the token."""


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())
