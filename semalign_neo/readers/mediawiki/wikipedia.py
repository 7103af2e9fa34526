"""Wikipedia as MediaWiki XML. A redirect may come long after its target, so pages wait on disk."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

import msgspec

from semalign_neo.readers.documents import FileReading
from semalign_neo.readers.mediawiki.dump import LICENCE, Page, Site, parsed_articles, site_of
from semalign_neo.readers.mediawiki.wikipedia_page import parse
from semalign_neo.readers.scratch import Scratch, scratch
from semalign_neo.records import Sense
from semalign_neo.runtime.progress import progress, warn

_QUALIFIER = re.compile(r"(?<=\S) \([^()]*\)$")
_TABLES = """
    CREATE TABLE pages (n INTEGER PRIMARY KEY, title TEXT, body BLOB);
    CREATE TABLE redirects (title TEXT PRIMARY KEY, target TEXT) WITHOUT ROWID;
    CREATE TABLE choices (title TEXT, target TEXT);
"""
_ONE_HOP = """
    UPDATE {0} SET target = next.target FROM redirects AS next WHERE next.title = {0}.target;
"""
# A lemma's senses rank: the page of that title, the one it redirects to, qualified titles, other choices.
_NAMES = f"""
    {_ONE_HOP.format("redirects") * 2} {_ONE_HOP.format("choices")}
    CREATE INDEX by_title ON pages (title);
    CREATE INDEX choices_by_title ON choices (title);
    CREATE TABLE names AS
    WITH offered (lemma, target, nearness, own) AS (
        SELECT lemma(title), title, 2 * (lemma(title) != title), 1 FROM pages
        UNION ALL SELECT lemma(title), target, 1 + 2 * (lemma(title) != title), 0 FROM redirects
        UNION ALL SELECT lemma(title), target, 4 + rowid, 0 FROM choices
        UNION ALL SELECT lemma(redirects.title), choices.target, 4 + choices.rowid, 0
            FROM redirects JOIN choices ON choices.title = redirects.target
    )
    SELECT n, lemma, max(own) AS own, min(nearness) AS nearness,
        row_number() OVER (PARTITION BY lemma ORDER BY min(nearness), n) AS rank
    FROM offered JOIN pages ON pages.title = offered.target GROUP BY lemma, n;
    CREATE INDEX by_page ON names (n, own DESC, nearness, lemma, rank);
"""
_KEEP_WANTED = """
    CREATE TABLE unwanted (title TEXT PRIMARY KEY) WITHOUT ROWID;
    INSERT OR IGNORE INTO unwanted SELECT title FROM pages
    WHERE {} AND n NOT IN (SELECT n FROM names WHERE wanted(lemma));
"""
_LINKS = """
    SELECT coalesce(target, value) AS page FROM json_each(?) LEFT JOIN redirects ON title = value
    WHERE page NOT IN unwanted ORDER BY key
"""
_LEMMAS = "SELECT lemma, rank FROM names WHERE n = ? ORDER BY own DESC, nearness, lemma"


def records(reading: FileReading) -> Iterator[Sense]:
    site, wanted = site_of(reading, "wikipedia"), reading.options.wanted
    reading.language = language = reading.options.language or site.language
    reading.licence = LICENCE if site.project else None
    if site.language not in (None, language):
        warn(
            f"{reading.documents} says that its language is {site.language!r}. Taking {language!r}, as given."
        )
    with scratch(_TABLES) as disk:
        disk.create_function("lemma", 1, _lemma, deterministic=True)
        disk.create_function("wanted", 1, wanted or bool)
        _spool(reading, site, disk)
        disk.executescript(_NAMES + _KEEP_WANTED.format(wanted is not None))
        yield from _senses(disk, reading.skipped)


def _lemma(title: str) -> str:
    return _QUALIFIER.sub("", title) if title.endswith(")") else title


def _packed(site: Site, page: Page) -> tuple[str, str, list[str], bytes]:
    """The workers encode each sense, so that it goes to disk as it comes."""
    kind, links, sense = parse(site, page)
    return kind, page.title, links, msgspec.msgpack.encode(sense) if sense else b""


def _spool(reading: FileReading, site: Site, disk: Scratch) -> None:
    for kind, title, links, body in parsed_articles(reading, site, partial(_packed, site)):
        if body:
            disk.add("pages", None, title, body)
        elif kind == "redirect":
            reading.skipped["redirect (a lemma of its target)"] += 1
            disk.executemany("REPLACE INTO redirects VALUES (?, ?)", [(title, target) for target in links])
        elif kind == "disambiguation":
            reading.skipped["disambiguation page"] += 1
            disk.executemany("INSERT INTO choices VALUES (?, ?)", [(title, target) for target in links])
        else:
            reading.skipped["no gloss"] += 1


def _senses(disk: Scratch, skipped: Counter[str]) -> Iterator[Sense]:
    decode = msgspec.msgpack.Decoder(Sense).decode
    total, unwanted = disk.execute("SELECT count(*), (SELECT count(*) FROM unwanted) FROM pages").fetchone()
    if unwanted:
        skipped["lemma not wanted"] += unwanted
    with progress("Resolving redirects", total - unwanted, "pages") as advance:
        for n, body in disk.execute("SELECT n, body FROM pages WHERE title NOT IN unwanted ORDER BY n"):
            sense = decode(body)
            for lemma, rank in disk.execute(_LEMMAS, (n,)):
                sense.lemmas.append(lemma)
                sense.ranks.append(rank)
            if sense.relations:
                links = msgspec.json.encode([title for _, title in sense.relations]).decode()
                targets = dict.fromkeys(disk.execute(_LINKS, (links,)))
                sense.relations = [("link", target) for (target,) in targets if target != sense.id]
            yield sense
            advance(1)
