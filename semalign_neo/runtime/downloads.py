"""Downloads that resume, are checked, and appear whole or not at all."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from semalign_neo.runtime.files import file_checksum, whole_file
from semalign_neo.runtime.progress import say


class Download(NamedTuple):
    url: str
    path: Path
    sha256: str | None = None
    size: int | None = None

    def beside(self, ending: str) -> Path:
        return self.path.with_name(f".{self.path.name}.{ending}")

    def note_checksum(self, sha256: str) -> None:
        with whole_file(self.beside("sha256")) as draft:
            draft.write_text(sha256)

    def is_intact(self) -> bool:
        """Whether the file has its published checksum or, lacking one, that noted when it came."""
        noted = self.beside("sha256")
        expected = self.sha256 or (noted.read_text(errors="replace") if noted.exists() else None)
        return bool(expected) and self.path.is_file() and file_checksum(self.path) == expected


def maven_url(coordinate: str) -> str:
    """The address of the jar `group:artifact:version[:classifier]`."""
    from jgo import MAVEN_CENTRAL_URL

    base = os.environ.get("SEMALIGN_MAVEN_URL") or MAVEN_CENTRAL_URL
    group, artifact, version, *classifier = coordinate.split(":")
    name = "-".join([artifact, version, *classifier])
    return f"{base.rstrip('/')}/{group.replace('.', '/')}/{artifact}/{version}/{name}.jar"


def fetch(url: str, path: Path, *, sha256: str | None = None, what: str | None = None) -> Path:
    """Return `path`, downloaded from `url` unless it is there already and intact."""
    download = Download(url, path, sha256)
    fetch_all([download], what or path.name, download.beside("lock"))
    return path


def fetch_all(downloads: Sequence[Download], what: str, lock_file: Path) -> None:
    """Download those that are absent or damaged, under one bar. Commands that name the same lock take turns."""
    missing = [download for download in downloads if not download.is_intact()]
    if not missing:
        return
    lock = FileLock(lock_file)
    try:
        held = lock.acquire(timeout=0)
    except Timeout:
        say(f"Waiting for another command that is downloading {what}")
        held = lock.acquire()
    with held:
        if missing := [download for download in missing if not download.is_intact()]:
            from semalign_neo.runtime.transfer import transfer_all  # late, as most commands find every file

            transfer_all(missing, what)
