"""What `show` and `export` read."""

import json
from typing import Any

from semalign_neo.store.database import Database


def senses_of_word(
    db: Database, resources: list[str], keys: list[str], prefix: str, lemmas: list[tuple[str, str, str]]
) -> list[dict[str, Any]]:
    """The senses, with their links, of these `lemmas` and of those in `resources` with such a key or beginning."""
    found = db.read("inspection/word", resources=resources, keys=keys, prefix=prefix, lemmas=lemmas)
    return [row["sense"] for row in found]


def link_methods(db: Database, source: str, target: str) -> dict[tuple[str, str], str]:
    """By the link's source's and target's id."""
    (found,) = db.read("publishing/methods", source=source, target=target)
    return {(start, end): method for start, end, method in found["methods"]}


def table_rows(db: Database, name: str) -> list[tuple[str, dict[str, str]]]:
    """The id and the cells of each row of an imported table, in the file's order."""
    rows = sorted(db.read("publishing/rows", resource=name), key=lambda row: (row["position"], row["id"]))
    return [(row["id"], json.loads(row["cells"])) for row in rows]
