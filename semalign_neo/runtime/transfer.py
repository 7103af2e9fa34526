"""Files on their way, through any number of breaks."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress

import requests

from semalign_neo.runtime.downloads import Download
from semalign_neo.runtime.files import file_checksum
from semalign_neo.runtime.progress import progress, say
from semalign_neo.runtime.web import Client, DamagedError

_CONNECTIONS = 3  # as many as Wikimedia allows


def transfer_all(downloads: Sequence[Download], what: str) -> None:
    with Client() as client, ThreadPoolExecutor(_CONNECTIONS) as pool:
        transfers = [_Transfer(client, download) for download in downloads]
        total = sum(transfer.size or 0 for transfer in transfers)
        say(f"Downloading {what}" + (f" ({total / 1e6:,.0f} MB)" if total >= 1e6 else ""))
        with progress(what, total or None, "B") as advance:
            try:
                for job in as_completed([pool.submit(transfer.run, advance) for transfer in transfers]):
                    job.result()
            finally:
                client.cancelled.set()


class _Transfer:
    """It fills a draft beside the file, whose content a later one takes up."""

    def __init__(self, client: Client, download: Download) -> None:
        self._client, self._download, self.size = client, download, download.size
        self._draft, self._edition = download.beside("part"), download.beside("version")
        self._furthest = 0
        if self.size is None:
            with suppress(requests.RequestException):  # met again, and reported, by the download itself
                self.size = _whole_size(client.ask("HEAD", download.url))

    def run(self, advance: Callable[[int], object]) -> None:
        """Until the file is in its place, or the client is cancelled."""
        self._draft.parent.mkdir(parents=True, exist_ok=True)
        is_done = False
        while not (is_done or self._client.cancelled.is_set()):
            is_done = self._client.persist(self._download.url, lambda: self._attempt(advance))

    def _attempt(self, advance: Callable[[int], object]) -> bool:
        """A break does not count against a download that got further."""
        furthest = self._furthest
        try:
            self._receive(advance)
        except requests.RequestException:
            if self._furthest > furthest:
                return False
            raise
        checksum = file_checksum(self._draft)
        self._edition.unlink(missing_ok=True)
        if self._download.sha256 is None:
            self._download.note_checksum(checksum)
        elif self._download.sha256 != checksum:
            self._draft.unlink()
            raise DamagedError("it does not match its checksum")
        self._draft.replace(self._download.path)
        return True

    def _receive(self, advance: Callable[[int], object]) -> None:
        # From the last byte again, since a range that begins at the file's end is refused.
        have = (
            max(self._draft.stat().st_size - 1, 0) if self._draft.exists() and self._edition.exists() else 0
        )
        # If-Range makes the server start again when the file has changed since the first part came.
        headers = {"Range": f"bytes={have}-", "If-Range": self._edition.read_text()} if have else {}
        with self._client.ask("GET", self._download.url, headers=headers, stream=True) as response:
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
    stated = response.headers.get("Content-Range", response.headers.get("Content-Length", ""))
    size = stated.rpartition("/")[2]
    return int(size) if size.isdecimal() and "Content-Encoding" not in response.headers else None
