"""What a database holds, and how much room its caches take."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from semalign_neo.records import Resource
from semalign_neo.runtime.machine import downloads_folder
from semalign_neo.store.concepts import concept_status
from semalign_neo.store.database import FORMAT, Database
from semalign_neo.store.decisions import stale_counts
from semalign_neo.store.link_summaries import link_counts
from semalign_neo.store.links import runs
from semalign_neo.store.pending import writing
from semalign_neo.store.resources import resources


@dataclass(frozen=True)
class Status:
    format: int
    resources: list[Resource]
    alignments: list[dict[str, Any]]  # source, target, links, reviewed
    runs: list[dict[str, Any]]
    cache: str
    cache_bytes: dict[str, int]
    downloads: str
    downloads_bytes: int
    concepts: dict[str, Any] | None = None  # resources, concepts, outdated
    stale: list[dict[str, Any]] = field(default_factory=list)  # source, target, decisions


def status(db: Database) -> Status:
    parts = sorted(db.cache.glob("*"))
    return Status(
        db.state()["format"] or FORMAT,
        resources(db),
        link_counts(db),
        [
            {name: value for name, value in run.items() if name not in ("parameters", "recipe")}
            for run in runs(db)
        ],
        str(db.cache),
        {part.name: _size(part) for part in parts},
        str(downloads_folder()),
        _size(downloads_folder()),
        concept_status(db),
        stale_counts(db),
    )


def clear_cache(db: Database) -> int:
    """Delete what was derived from this database and can be computed again. Returns the bytes freed."""
    with writing(db):
        size = _size(db.cache)
        shutil.rmtree(db.cache, ignore_errors=True)
    return size


def _size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file() and path.suffix != ".part")
