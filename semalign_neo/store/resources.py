"""The resources of a database."""

from typing import Any

import msgspec

from semalign_neo.errors import InputError
from semalign_neo.readers import KINDS
from semalign_neo.records import Resource
from semalign_neo.runtime.progress import counted
from semalign_neo.store.background import promised
from semalign_neo.store.database import Database
from semalign_neo.store.pending import KNOWN_PROPERTIES, change, writing
from semalign_neo.tables.results import keeps_columns


def stored(db: Database) -> dict[str, dict[str, Any]]:
    """Every property of each Resource node, by name."""
    found = {row["resource"]["name"]: row["resource"] for row in db.read("resources/all")}
    return found | {name: found.get(name, {}) | later for name, later in promised().items()}


def properties(db: Database, name: str) -> dict[str, Any]:
    known = stored(db)
    if name not in known:
        hint = (
            f"There are: {', '.join(map(str, known))}."
            if known
            else "The database is empty; start with `import`."
        )
        if KINDS.get(name) in known:
            hint = f"Did you mean {KINDS[name]}?"
        raise InputError(f"No resource is named {name!r}. {hint}")
    return known[name]


@keeps_columns(Resource)
def resources(db: Database) -> list[Resource]:
    return [as_resource(found) for found in stored(db).values()]


def resource(db: Database, name: str) -> Resource:
    return as_resource(properties(db, name))


def as_resource(found: dict[str, Any]) -> Resource:
    try:
        return msgspec.convert(found, Resource)
    except msgspec.ValidationError as error:
        raise InputError(
            f"After an edit in Cypher, the resource {found['name']} cannot be used: {error}. "
            "Set that right with another query."
        ) from None


def remove(db: Database, name: str, *, force: bool = False, discard_decisions: bool = False) -> Resource:
    """Delete a resource and its links. Edges that you attached to it stop this, unless `force`.

    Its review decisions stay, and hold again when it is imported again, unless `discard_decisions`.
    """
    removed = resource(db, name)
    with writing(db):
        attached = db.read("resources/attached", resource=name, known=KNOWN_PROPERTIES)
        if attached and not force:
            raise InputError(
                f"You added edges or properties to {counted(len(attached), 'node')} of {name}, "
                f"such as {attached[0]['name']}. Set `force` to delete those too."
            )
        with change(db, name, "senses") as generation, db.transaction() as transaction:
            transaction.run("resources/remove", resource=name, generation=generation)
            if discard_decisions:
                transaction.run("decisions/discard", resource=name)
        db.write("concepts/drop_empty")
    return removed
