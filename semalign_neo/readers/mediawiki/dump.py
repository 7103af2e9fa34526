"""A MediaWiki export of any schema version: its site, and its articles parsed on all cores."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import NamedTuple, TypeVar
from urllib.parse import quote

from semalign_neo.errors import InputError
from semalign_neo.readers.documents import Documents, FileReading
from semalign_neo.readers.languages import shortest_code
from semalign_neo.readers.xml import XML_LANG, Element, elements
from semalign_neo.runtime.machine import cores
from semalign_neo.runtime.source import MAX_RECORD_BYTES, base_name, too_deep, too_large
from semalign_neo.runtime.workers import in_order

LICENCE = "https://creativecommons.org/licenses/by-sa/4.0/"
_EXCERPT_BYTES = 2**20
_EXCERPTS_WITHOUT_WORKERS = 4  # starting them would take longer
_PARTS = ("title", "ns", "redirect", "revision")
# With the name of its file, and the number of lines left out after its header.
_Excerpt = tuple[str, bytes, int]
_Parsed = TypeVar("_Parsed")


@dataclass(frozen=True)
class Site:
    project: str = ""  # "wikipedia", "wiktionary", or "" for any other wiki
    language: str | None = None
    address: str | None = None  # to which a title is appended
    capitalizes: bool = True
    namespaces: dict[str, int] = field(default_factory=dict)  # by name in lower case

    def title(self, target: str) -> str:
        """The title of the page that a link names."""
        title = " ".join(target.partition("#")[0].replace("_", " ").split()).lstrip(": ")
        first = title[:1].upper()
        return first + title[1:] if self.capitalizes and len(first) == 1 and self.language != "ka" else title

    def url(self, title: str) -> str | None:
        return self.address and self.address + quote(title.replace(" ", "_"), safe="/:(),!*;@$")


class Page(NamedTuple):
    title: str
    text: str
    redirect: str | None  # its target; "" where the export does not give it
    line: int


def site_of(reading: FileReading, project: str) -> Site:
    """The wiki of which all the files are parts. The date in their names is the only version that a dump has."""
    sites, dates = {}, {}
    for name, stream in reading.documents.streams(quiet=True):
        info = next(elements(stream, name, ("siteinfo", "page"), Counter()), None)
        sites[name] = Site() if info is None else _site(info)
        if date := re.search(r"-(20\d\d)-?(\d\d)-?(\d\d)-", base_name(name)):
            dates["-".join(date.groups())] = name
    (first_name, site), *others = sites.items()
    for name, other in others:
        if (other.address, other.language) != (site.address, site.language):
            raise InputError(
                f"{first_name} and {name} are exports of different wikis. Import each by itself."
            )
    if site.project not in ("", project):
        raise InputError(
            f"{reading.documents}, line 1: this is a {site.project.title()}. Import it with `kind` {site.project}."
        )
    if len(dates) > 1:
        raise InputError(
            f"{' and '.join(dates.values())} are dumps of different days. Give the parts of one."
        )
    reading.version = next(iter(dates), None)
    return site


def parsed_articles(reading: FileReading, site: Site, parse: Callable[[Page], _Parsed]) -> Iterator[_Parsed]:
    """`parse` of the last revision of each page in the main namespace, in order. It must pickle."""
    for parsed, reasons in _on_all_cores(partial(_parse_excerpt, site, parse), _excerpts(reading.documents)):
        reading.skipped.update(reasons)
        yield from parsed


def _excerpts(documents: Documents) -> Iterator[_Excerpt]:
    """The dump cut between pages into small exports, so that workers parse the XML too."""
    for name, stream in documents.streams():
        rest = stream.read(_EXCERPT_BYTES)
        header = rest[: max(rest.find(b"<page>"), 0)]
        rest, lines_left_out = rest[len(header) :], 0
        while block := stream.read(_EXCERPT_BYTES):
            pages, end, rest = (rest + block).rpartition(b"</page>")
            if end:
                yield name, header + pages + end + b"</mediawiki>", lines_left_out
                lines_left_out += pages.count(b"\n")
            elif len(rest) > MAX_RECORD_BYTES:
                raise too_large(name, f"line {len(header.splitlines()) + lines_left_out}")
        yield name, header + rest, lines_left_out


def _on_all_cores(work: Callable[[_Excerpt], _Parsed], excerpts: Iterator[_Excerpt]) -> Iterator[_Parsed]:
    first = list(islice(excerpts, _EXCERPTS_WITHOUT_WORKERS + 1))
    workers = cores() if len(first) > _EXCERPTS_WITHOUT_WORKERS else 1
    if workers == 1:
        yield from map(work, chain(first, excerpts))
        return
    # Unlike multiprocessing, loky never runs the caller's script again, so it needs no main guard.
    from joblib.externals.loky import ProcessPoolExecutor

    with ProcessPoolExecutor(workers, timeout=60) as pool:
        yield from in_order(partial(pool.submit, work), chain(first, excerpts), 2 * workers)


def _parse_excerpt(
    site: Site, parse: Callable[[Page], _Parsed], excerpt: _Excerpt
) -> tuple[list[_Parsed], Counter[str]]:
    name, content, shift = excerpt
    skipped: Counter[str] = Counter()
    parsed = []
    try:
        for element in elements(io.BytesIO(content), name, ("page",), skipped):
            if not (page := _article(element, site, shift)):
                skipped["not an article"] += 1
                continue
            try:
                parsed.append(parse(page))
            except RecursionError:
                raise too_deep(name, f"line {element.sourceline}") from None
    except InputError as error:
        told = re.sub(r"(?<=line )\d+", lambda line: str(int(line[0]) + shift), str(error).removeprefix(name))
        raise InputError(name + told) from None
    return parsed, skipped


def _article(element: Element, site: Site, shift: int) -> Page | None:
    schema = element.tag.removesuffix("page")
    find = {child.tag: child for child in element}.get
    heading, space, redirect, revision = map(find, (schema + tag for tag in _PARTS))
    title = "" if heading is None else (heading.text or "").strip()
    if space is None:
        prefix, colon, _ = title.partition(":")
        elsewhere = bool(colon) and prefix.lower() in site.namespaces
    else:
        elsewhere = (space.text or "0").strip() != "0"
    if elsewhere or not title:
        return None
    texts = [] if revision is None else [child.text for child in revision if child.tag == schema + "text"]
    target = None if redirect is None else redirect.get("title", "").strip()
    return Page(title, "".join(filter(None, texts)), target, element.sourceline + shift)


def _site(info: Element) -> Site:
    base, database = ((info.findtext(f"{{*}}{tag}") or "").strip() for tag in ("base", "dbname"))
    edition, project, address = None, "", None
    if host := re.match(r"https?://([\w-]+)\.(wikipedia|wiktionary)\.org/", base):
        edition, project = host.groups()
    elif name := re.fullmatch(r"([a-z]{2,3})(wiki|wiktionary)", database):
        edition, project = name[1], "wikipedia" if name[2] == "wiki" else name[2]
    elif base.startswith("http"):
        address = re.sub(r"[^/=]*$", "", base)
    language = info.getroottree().getroot().get(XML_LANG) or edition
    return Site(
        project,
        shortest_code(language.partition("-")[0]) if language else None,
        f"https://{edition}.{project}.org/wiki/" if project else address,
        (info.findtext("{*}case") or "").strip() != "case-sensitive",
        {
            space.text.strip().lower(): int(key)
            for space in info.iter("{*}namespace")
            if space.text and re.fullmatch(r"-?[1-9]\d{0,8}", key := space.get("key", ""))
        },
    )
