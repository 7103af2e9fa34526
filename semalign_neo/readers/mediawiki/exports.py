"""A Wikipedia as Wikimedia publishes it: each month in parts, which a SHA256SUMS file lists once all are there."""

import os
import re
from contextlib import suppress
from pathlib import Path

from semalign_neo.readers.languages import shortest_code
from semalign_neo.runtime.downloads import Download, fetch, fetch_all
from semalign_neo.runtime.files import fingerprint
from semalign_neo.runtime.machine import downloads_folder
from semalign_neo.runtime.progress import say
from semalign_neo.runtime.web import NotPublishedError, request

# The wikis that are not named after their language's shortest code.
_WIKI_CODES = {
    "be-tarask": "be-x-old",
    "bho": "bh",
    "cbk": "cbk-zam",
    "gsw": "als",
    "lzh": "zh-classical",
    "nan": "zh-min-nan",
    "nb": "no",
    "nds-nl": "nds-nl",
    "roa-tara": "roa-tara",
    "rup": "roa-rup",
    "sgs": "bat-smg",
    "simple": "simple",
    "vro": "fiu-vro",
    "yue": "zh-yue",
}
_PART = re.compile(r"^([0-9a-f]{64}) [ *](?:\S*/)?(\w[\w.\-]*\.xml\.bz2)\s*$", re.MULTILINE)


def fetch_wikipedia(language: str, day: str | None) -> Path:
    """A folder of the checked parts of that day's export, or of the latest when it was first asked for."""
    code = shortest_code(language)
    wiki = (_WIKI_CODES.get(language.lower()) or _WIKI_CODES.get(code, code)).replace("-", "_") + "wiki"
    url = f"{_site()}/other/mediawiki_content_current/{wiki}/"
    home = downloads_folder() / "resources" / fingerprint(url) / (day or "latest")
    for candidate in [day] if day else _kept_days(home) or _published_days(url):
        if parts := _parts(f"{url}{candidate}/xml/bzip2/", home / candidate):
            fetch_all(parts, f"{wiki} of {candidate} from {url}", home / "download.lock")
            return parts[0].path.parent
    if day:  # some days have only the older kind of dump, in one file
        name = f"{wiki}-{day.replace('-', '')}-pages-articles.xml.bz2"
        with suppress(NotPublishedError):
            return fetch(f"{_site()}/{wiki}/{day.replace('-', '')}/{name}", home / name)
    raise NotPublishedError(f"There is no finished export of {wiki}{f' of {day}' if day else ''}. See {url}")


def _kept_days(home: Path) -> list[str]:
    days = sorted((sums.parent.name for sums in home.glob("*/SHA256SUMS")), reverse=True)
    if days:
        say(f"Using the export of {days[0]}. For a newer one, delete {home}")
    return days


def _published_days(url: str) -> list[str]:
    """Newest first."""
    return sorted(set(re.findall(r"(\d{4}-\d\d-\d\d)/", request("GET", url).text)), reverse=True)


def _parts(url: str, folder: Path) -> list[Download]:
    """None while the export is still being written."""
    try:
        sums = fetch(f"{url}SHA256SUMS", folder / "SHA256SUMS", what=f"the list of parts of {folder.name}")
    except NotPublishedError:
        return []
    listed = _PART.findall(sums.read_text(errors="replace"))
    if not listed:
        sums.unlink()
    return [Download(url + name, folder / "parts" / name, sha256) for sha256, name in listed]


def _site() -> str:
    return (os.environ.get("SEMALIGN_WIKIMEDIA_URL") or "https://dumps.wikimedia.org").rstrip("/")
