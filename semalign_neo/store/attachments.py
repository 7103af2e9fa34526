"""Where the edges, labels and properties that a user gave to senses go in a new edition."""

from collections import defaultdict

from semalign_neo.decisions.carrying import likeliest, same_word, successor
from semalign_neo.decisions.descriptions import DESCRIBED_FIELDS, Description
from semalign_neo.errors import InputError
from semalign_neo.store.database import Database
from semalign_neo.store.descriptions import StoredSenses, described
from semalign_neo.store.pending import KNOWN_PROPERTIES


def plan_moves(db: Database, resource: str, generation: int, origin: str) -> None:
    """Note on the pending change which staged sense takes over from each such sense, or refuse it."""
    if not (attached := db.read("resources/attached", resource=resource, known=KNOWN_PROPERTIES)):
        return
    stored = StoredSenses(db.read, resource, (node["id"] for node in attached if node["id"]))
    lemmas = list({lemma for old in stored.by_id.values() for lemma in old.lemmas})
    (found,) = db.read(
        "staging/senses_like",
        generation=generation,
        ids=list(stored.by_id),
        lemmas=lemmas,
        fields=DESCRIBED_FIELDS,
    )
    staged = {sense.id: sense for sense in described(found["senses"])}
    by_lemma = defaultdict(list)
    for sense in staged.values():
        for lemma in sense.lemmas:
            by_lemma[lemma].append(sense.id)
    predecessors: dict[str, str] = {}
    for node in attached:
        new = None
        if old := stored.by_id.get(node["id"]):
            ids = {old.id, *(id_ for lemma in old.lemmas for id_ in by_lemma[lemma])}
            new = _heir(stored.completed(old), [staged[id_] for id_ in ids if id_ in staged])
        if not new or predecessors.setdefault(new.id, node["id"]) != node["id"]:
            raise InputError(
                f"You added edges or properties to {node['name']}, and {origin} has no sense to move "
                "them to. Delete them, or import under another `name`."
            )
    moves = {old_id: new_id for new_id, old_id in predecessors.items() if old_id != new_id}
    db.write("pending/note_moves", generation=generation, old_ids=list(moves), new_ids=list(moves.values()))


def _heir(old: Description, senses: list[Description]) -> Description | None:
    """The same sense under any id, or an edited one that has kept both its id and its word."""
    if sure := successor(old, senses):
        return sure
    edited = likeliest(old, senses)
    return edited if edited and edited.id == old.id and same_word(old, edited) else None
