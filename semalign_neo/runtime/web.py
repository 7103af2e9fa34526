"""Requests as sites ask for them: under our name, patient with a busy server, and explained when they fail."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from typing import Any, TypeVar
from urllib.parse import quote

import requests
import tenacity
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from semalign_neo.errors import InputError, SemAlignError
from semalign_neo.runtime.progress import duration, say

Result = TypeVar("Result")

_ATTEMPTS = 5
_FIRST_PAUSE, _FIRST_PAUSE_IF_BUSY, _LONGEST_PAUSE = 0.1, 2.0, 600  # seconds
_BUSY, _ABSENT = (429, 503), (404, 410)


class NotPublishedError(InputError):
    """The server has no such file."""


class DamagedError(requests.RequestException):
    """What came is not the whole file, or not the right one."""


class _RefusedError(requests.RequestException):
    def __init__(self, response: requests.Response) -> None:
        super().__init__(f"the server answered {response.status_code} {response.reason}")
        self.status, self.pause = response.status_code, 0.0
        with suppress(KeyError, InvalidHeader):
            self.pause = Retry().parse_retry_after(response.headers["Retry-After"])
        self.may_pass = (self.status >= 500 or self.status in (408, 429)) and self.pause <= _LONGEST_PAUSE


class Client(requests.Session):
    """Threads may share it. When a server asks one of them to wait, all do."""

    def __init__(self) -> None:
        super().__init__()
        contact = quote(os.environ.get("SEMALIGN_CONTACT", "").strip(), safe="@:/+;,=?&#% ")
        name = f"semalign-neo/{version('semalign-neo')}" + (f" ({contact})" if contact else "")
        self.headers.update({"User-Agent": name, "Accept-Encoding": "identity"})
        self.cancelled = threading.Event()
        self._not_before = 0.0

    def ask(self, method: str, url: str, **options: Any) -> requests.Response:
        """One request, in its turn. An answer that is an error is raised."""
        while (left := self._not_before - time.monotonic()) > 0:
            if self.cancelled.wait(left):
                raise requests.ConnectionError
        response = self.request(method, url, timeout=(10, 60), **options)
        if response.ok:
            return response
        response.close()
        refusal = _RefusedError(response)
        if refusal.may_pass and refusal.pause:
            say(f"The server is busy, and asks us to wait {duration(refusal.pause)}.")
            self._not_before = max(self._not_before, time.monotonic() + refusal.pause)
        raise refusal

    def persist(self, url: str, attempt: Callable[[], Result]) -> Result:
        """Repeat `attempt` while its failure may pass."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_may_pass),
            stop=tenacity.stop_after_attempt(_ATTEMPTS) | tenacity.stop_when_event_set(self.cancelled),
            wait=_backoff,
            sleep=tenacity.sleep_using_event(self.cancelled),
            reraise=True,
        )
        try:
            return retrying(attempt)
        except requests.RequestException as error:
            raise _explained(url, error) from error


def request(method: str, url: str, **options: Any) -> requests.Response:
    """A single one, repeated while its failure may pass."""
    with Client() as client:
        return client.persist(url, lambda: client.ask(method, url, **options))


def _may_pass(error: BaseException) -> bool:
    return (
        error.may_pass if isinstance(error, _RefusedError) else isinstance(error, requests.RequestException)
    )


def _backoff(state: tenacity.RetryCallState) -> float:
    error, first = state.outcome and state.outcome.exception(), _FIRST_PAUSE
    if isinstance(error, _RefusedError) and error.status in _BUSY and not error.pause:  # else `ask` waits
        first = _FIRST_PAUSE_IF_BUSY
    return first * 2.0 ** (state.attempt_number - 1)


def _explained(url: str, error: requests.RequestException) -> SemAlignError:
    message = f"Cannot download {url}: {error}."
    if isinstance(error, DamagedError):
        return SemAlignError(f"{message} Try again later, or on another network.")
    if not isinstance(error, _RefusedError):
        return SemAlignError(
            f"Cannot download {url}: the connection failed ({type(error).__name__}). This file is needed once: "
            "check the network or proxy and run the command again, and it goes on where it stopped."
        )
    if error.status in _ABSENT:
        return NotPublishedError(
            f"{message} It has no such file: check the address, or the language and version."
        )
    if error.pause or error.may_pass:
        message += f" Try again in {duration(error.pause)}." if error.pause else " Try again later."
    if error.status in (403, 429) and not os.environ.get("SEMALIGN_CONTACT"):
        message += (
            " Some sites want to know who is asking: set SEMALIGN_CONTACT to your e-mail or web address."
        )
    return SemAlignError(message)
