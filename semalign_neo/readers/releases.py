"""Where a resource's file is: at a path, at a URL, or in its usual release."""

import os
import re
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from semalign_neo.errors import InputError, SemAlignError
from semalign_neo.readers import full_kind
from semalign_neo.readers.languages import WIKTIONARY_EDITIONS, shortest_code, stated_language
from semalign_neo.runtime.downloads import Download, fetch, maven_url
from semalign_neo.runtime.files import fingerprint, user_path
from semalign_neo.runtime.machine import downloads_folder
from semalign_neo.runtime.progress import say

# Princeton's files with their own offsets, as the extJWNL project packs them.
_WORDNETS = {
    "3.0": ("wn30", "67ce20a24eeb03ccb604327761e4c7958fc761016f6833384493b7479fb3ad70"),
    "3.1": ("wn31", "00d0311ca86622ee4351663908d745f493d0e33ef22343b1d18486a08fc0f135"),
}
_KAIKKI = "https://kaikki.org"
_OMEGAWIKI = "datasets/n7shi/OmegaWiki/resolve/main/omegawiki-lexical-20230530.sql.gz"
_OMEGAWIKI_DAY = "2023-05-30"


class Release(NamedTuple):
    title: str
    url: str
    size: str  # roughly; the server gives the exact size when the download begins
    sha256: str | None = None


def locate(
    kind: str, source: str | Path | None, language: str | None = None, version: str | None = None
) -> Path:
    """A local file or folder for `source`, downloaded first if it is a URL, or None for the usual release."""
    if source is not None and not re.match(r"https?://", str(source), re.IGNORECASE):
        path = user_path(source)
        if not (path.is_file() or path.is_dir()):  # a pipe cannot be read twice
            cause = "is not a regular file" if path.exists() else "does not exist"
            raise InputError(f"{path} {cause}. Give the path of a file or folder, or an http(s) URL.")
        return path
    if source is not None:
        try:
            urlsplit(str(source))
        except ValueError as error:
            raise InputError(f"{source} is not a URL ({error}). Check the address.") from None
        return _from_url(str(source))
    kind, language = full_kind(kind), language or "en"
    if (code := stated_language(language)) != shortest_code(language):
        language = code  # it was a name; a code stays as typed, since `simple` is an edition of its own
    if kind == "wikipedia":
        from semalign_neo.readers.mediawiki.exports import fetch_wikipedia

        if version and version != "latest" and not _day(version):
            raise InputError(
                f"Wikipedia has no version {version!r}. Give an export's day, such as 2026-10-01."
            )
        return fetch_wikipedia(language, _day(version))
    release = usual_release(kind, language, version)
    path = _cached(release.url, "release")
    if not path.exists():
        say(f"No file was given, so {release.title} ({release.size}) is fetched from {release.url}")
    elif not release.sha256:
        _say_kept(path)
    if kind == "omegawiki" and not Download(release.url, path).is_intact():
        release = _pinned_by_hub(release, path)
    return _download(release.url, path, release.title, release.sha256)


def usual_release(kind: str, language: str, version: str | None) -> Release:
    if kind == "wordnet":
        return _wordnet(shortest_code(language), version or "3.0")
    if kind == "wiktionary":
        if version and re.match(r"20\d\d", version):
            raise InputError(
                f"Only the latest Wiktionary can be fetched. Give the file of {version}, or no version."
            )
        code = "simple" if language.lower() == "simple" else shortest_code(language)
        if code != "en" and code in ("simple", *WIKTIONARY_EDITIONS.values()):
            url = f"{_KAIKKI}/{code}wiktionary/raw-wiktextract-data.jsonl.gz"
            return Release(f"the {code} edition of Wiktionary", url, "under 1 GB")
        url = f"{_KAIKKI}/dictionary/raw-wiktextract-data.jsonl.gz"
        return Release("the English edition of Wiktionary", url, "over 2 GB")
    if kind == "omegawiki":
        if _day(version) not in (None, _OMEGAWIKI_DAY):
            raise InputError(f"Only OmegaWiki's last dump, of {_OMEGAWIKI_DAY}, can be fetched.")
        hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
        return Release("the last dump of OmegaWiki", f"{hub}/{_OMEGAWIKI}", "under 1 GB")
    raise InputError(f"A {kind} resource has no usual release. Give its file.")


def _day(version: str | None) -> str | None:
    parts = re.fullmatch(r"(\d{4})-?(\d\d)-?(\d\d)", version or "")
    return "-".join(parts.groups()) if parts else None


def _pinned_by_hub(release: Release, path: Path) -> Release:
    """At the commit, and with the checksum, that the hub states before it redirects to the file."""
    from semalign_neo.runtime.web import request

    stated = request("HEAD", release.url, allow_redirects=False).headers
    url = release.url.replace("/resolve/main/", f"/resolve/{stated.get('X-Repo-Commit', 'main')}/")
    checksum = re.search(r"[0-9a-f]{64}", stated.get("X-Linked-ETag", ""))
    if checksum:  # so that the next command need not ask
        Download(url, path).note_checksum(checksum[0])
    return release._replace(url=url, sha256=checksum[0] if checksum else None)


def _wordnet(language: str, version: str) -> Release:
    if language != "en":
        raise InputError(
            f"There is no usual wordnet for {language!r}. Give the path or URL of one in WN-LMF; "
            "https://github.com/omwn/omw-data has many."
        )
    if version in _WORDNETS:
        artifact, sha256 = _WORDNETS[version]
        url = maven_url(f"net.sf.extjwnl:extjwnl-data-{artifact}:1.2")
        return Release(f"WordNet {version}", url, "11 MB", sha256)
    if re.fullmatch(r"20\d\d(-plus|\+)?", version):
        url = f"https://en-word.net/static/english-wordnet-{version.replace('+', '-plus')}.xml.gz"
        return Release(f"Open English WordNet {version}", url, "about 13 MB")
    raise InputError(
        f"WordNet {version} cannot be fetched. Give a path, or 3.0, 3.1 or an edition of Open English WordNet, "
        "such as 2024 or 2025-plus."
    )


def _from_url(url: str) -> Path:
    """The cached copy while the server describes the file as before, or cannot be asked; else a new one."""
    from semalign_neo.runtime.web import request

    marks = []
    with suppress(SemAlignError, ValueError):
        headers = request("HEAD", url).headers
        marks = [headers.get(name) for name in ("ETag", "Last-Modified", "Content-Length")]
    path = _cached(url, f"copy-{fingerprint(marks)[:8]}")
    copies = list(path.parent.parent.glob("copy-*/[!.]*"))
    if copies and not marks:
        path = copies[0]
    if path.exists():
        _say_kept(path)
    _download(url, path, path.name, None)
    for outdated in set(copies) - {path}:
        outdated.unlink(missing_ok=True)
    return path


def _cached(url: str, state: str) -> Path:
    name = re.sub(r"[^\w.\-]", "_", unquote(urlsplit(url).path.rpartition("/")[2]))[-80:].lstrip(".")
    return downloads_folder() / "resources" / fingerprint(url) / state / (name or "download")


def _say_kept(path: Path) -> None:
    say(f"Using the download of {date.fromtimestamp(path.stat().st_mtime)}. For a new one, delete {path}")


def _download(url: str, path: Path, title: str, sha256: str | None) -> Path:
    try:
        return fetch(url, path, sha256=sha256, what=title)
    except SemAlignError as error:
        raise type(error)(f"{error}\nOr get the file some other way, and import it by its path.") from error
