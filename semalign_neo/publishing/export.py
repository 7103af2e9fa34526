"""Writing the links of one resource to others to a file."""

import hashlib
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from semalign_neo.errors import InputError
from semalign_neo.lexicon import Lexicon
from semalign_neo.publishing import lmf, own_table, skos, sssom, tsv
from semalign_neo.publishing.formats import ENDINGS, FORMATS, Format
from semalign_neo.publishing.iris import require_iri
from semalign_neo.publishing.lmf_synsets import has_place
from semalign_neo.publishing.mappings import Filters, Mapping, MappingSet, collect
from semalign_neo.runtime.files import user_path
from semalign_neo.runtime.progress import counted, say, warn
from semalign_neo.store.database import Database
from semalign_neo.store.decisions import decisions
from semalign_neo.store.links import not_aligned, only_reviewed, runs
from semalign_neo.store.resources import stored
from semalign_neo.store.snapshots import load_lexicon
from semalign_neo.tables.outputs import Output


@dataclass(frozen=True)
class Export:
    file: str
    format: str
    links: int
    non_matches: int


def export(
    db: Database,
    source: str,
    target: str | Sequence[str],
    output: str | Path,
    *,
    format: Format | None = None,
    min_confidence: float | None = None,
    min_score: float | None = None,
    reviewed_only: bool = False,
    non_matches: bool = False,
    licence: str | None = None,
    iri: str | None = None,
    overwrite: bool = False,
) -> Export:
    """Write the links from `source` to one target or several, whichever way they were aligned.

    The formats are "sssom", "skos", "tsv", the "table" that was imported with link columns added, and "lmf":
    `source` as a wordnet. `licence` and `iri` are those of the published set. A reviewed link passes
    `min_confidence` and `min_score`.
    """
    names = [target] if isinstance(target, str) else list(dict.fromkeys(target))
    if not names:
        raise InputError(f"Name a resource to which {source} is linked.")
    if source in names:
        raise InputError(f"{source} has no links to itself. Name two resources.")
    require_iri("licence", licence)
    require_iri("iri", iri)
    filters = Filters(min_confidence, min_score, reviewed_only, non_matches)
    ours, *theirs = (load_lexicon(db, name) for name in (source, *names))
    format = _format(format, user_path(output))
    if format == "table" and ours.resource.kind != "table":
        if len(theirs) > 1 or theirs[0].resource.kind != "table":
            raise InputError(
                f"{source} was not imported as a table. Name one that was, or set `format` to tsv."
            )
        ours, theirs = theirs[0], [ours]
    if format == "table":
        theirs += _exported_before(db, ours, [each.name for each in theirs])
    made_by = [run for each in theirs for run in _runs(db, ours.name, each.name, filters)]
    file = Output(output, overwrite=overwrite)
    mappings = collect(db, ours, theirs, filters)
    iri = iri or _content_iri(mappings)
    links = MappingSet(ours.resource, [each.resource for each in theirs], made_by, mappings, licence, iri)
    with file.writing() as path:
        if format == "table":
            own_table.write(path, links, db)
            mappings = [each for each in mappings if each.link or not each.target]
        elif format == "lmf":
            lmf.write(path, links, ours, theirs, db)
            if left_out := sum(bool(each.link) and not has_place(each) for each in mappings):
                say(f"Left out {counted(left_out, 'close or related link')} to what is no wordnet.")
            mappings = list(filter(has_place, mappings))
        else:
            {"sssom": sssom.write, "skos": skos.write, "tsv": tsv.write}[format](path, links)
    linked = sum(each.link is not None for each in mappings)
    return Export(str(path), format, linked, len(mappings) - linked)


def _content_iri(mappings: list[Mapping]) -> str:
    """A version 5 UUID, so that the same links give the same file. `uuid5` would copy the content three times."""
    digest = hashlib.sha1(uuid.NAMESPACE_URL.bytes, usedforsecurity=False)
    digest.update(
        msgspec.json.encode([(each.source, each.target, each.link, each.method) for each in mappings])
    )
    return uuid.UUID(bytes=digest.digest()[:16], version=5).urn


def _exported_before(db: Database, table: Lexicon, named: list[str]) -> list[Lexicon]:
    """The other targets whose link columns the table holds, which would else go out with outdated links."""
    others = [name for name in stored(db) if name not in (table.name, *named)]
    others = [name for name in others if own_table.has_columns_for(table, name)]
    if linked := [name for name in others if _is_aligned(db, table.name, name)]:
        say(f"The table has link columns for {', '.join(linked)}, which are brought up to date too.")
    return [load_lexicon(db, name) for name in linked]


def _is_aligned(db: Database, source: str, target: str) -> bool:
    return bool(runs(db, source, target) or decisions(db, source, target, stale=False))


def _runs(db: Database, source: str, target: str, filters: Filters) -> list[dict[str, Any]]:
    if made_by := runs(db, source, target):
        return made_by
    if not decisions(db, source, target, stale=False):
        raise not_aligned(source, target)
    if not filters.reviewed_only:
        warn(only_reviewed(source, target))
    return []


def _format(given: Format | None, path: Path) -> Format:
    name = path.name.lower()
    format = given or next((each for ending, each in ENDINGS.items() if name.endswith(ending)), None)
    if format not in FORMATS:
        raise InputError(f"{path}: choose its `format` from {', '.join(FORMATS)}.")
    if format in ("sssom", "skos", "lmf") and name.endswith((".xlsx", ".csv")):
        raise InputError(f"{path}: name an SSSOM file .sssom.tsv, a SKOS file .ttl and a WN-LMF file .xml.")
    return format
