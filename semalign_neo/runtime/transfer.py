"""One file on its way, through any number of breaks."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import requests

from semalign_neo.runtime.files import file_checksum
from semalign_neo.runtime.web import Client, DamagedError


class Transfer:
    """It fills `draft`, whose content a later Transfer takes up."""

    def __init__(self, client: Client, url: str, draft: Path, sha256: str | None, size: int | None) -> None:
        self._client, self._url, self._sha256, self.size = client, url, sha256, size
        self._draft, self._edition = draft, draft.with_suffix(".version")
        self._furthest = 0
        if self.size is None:
            with suppress(requests.RequestException):  # met again, and reported, by the download itself
                self.size = _whole_size(client.ask("HEAD", url))

    def run(self, advance: Callable[[int], object]) -> str | None:
        """The checksum of the whole file, or None if it was cancelled."""
        self._draft.parent.mkdir(parents=True, exist_ok=True)
        checksum = None
        while not (checksum or self._client.cancelled.is_set()):
            checksum = self._client.persist(self._url, lambda: self._attempt(advance))
        return checksum

    def _attempt(self, advance: Callable[[int], object]) -> str | None:
        """A break does not count against a download that got further."""
        furthest = self._furthest
        try:
            self._receive(advance)
        except requests.RequestException:
            if self._furthest > furthest:
                return None
            raise
        checksum = file_checksum(self._draft)
        self._edition.unlink(missing_ok=True)
        if self._sha256 not in (None, checksum):
            self._draft.unlink()
            raise DamagedError("it does not match its checksum")
        return checksum

    def _receive(self, advance: Callable[[int], object]) -> None:
        # From the last byte again, since a range that begins at the file's end is refused.
        have = (
            max(self._draft.stat().st_size - 1, 0) if self._draft.exists() and self._edition.exists() else 0
        )
        # If-Range makes the server start again when the file has changed since the first part came.
        headers = {"Range": f"bytes={have}-", "If-Range": self._edition.read_text()} if have else {}
        with self._client.ask("GET", self._url, headers=headers, stream=True) as response:
            have = have if response.status_code == 206 else 0
            self.size = _whole_size(response) or self.size
            self._edition.unlink(missing_ok=True)
            with self._draft.open("ab") as file:
                file.truncate(have)
                if edition := response.headers.get("ETag") or response.headers.get("Last-Modified"):
                    self._edition.write_text(edition)
                for chunk in response.iter_content(1 << 16):
                    if self._client.cancelled.is_set():
                        raise requests.ConnectionError
                    have += file.write(chunk)
                    advance(max(have - self._furthest, 0))
                    self._furthest = max(have, self._furthest)
        if self.size and have < self.size:
            raise DamagedError(f"it ended after {have:,} of {self.size:,} bytes")


def _whole_size(response: requests.Response) -> int | None:
    size = response.headers.get("Content-Range", response.headers.get("Content-Length", "")).rpartition("/")[
        2
    ]
    return int(size) if size.isdecimal() and "Content-Encoding" not in response.headers else None
