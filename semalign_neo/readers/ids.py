"""Ids for senses whose source gives none: from content, never from position."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from unicodedata import normalize

import msgspec

from semalign_neo.readers.pos import LETTERS
from semalign_neo.readers.scratch import Scratch, scratch
from semalign_neo.records import Record, Sense, SpareRow

_LISTS = ("examples", "labels", "translations", "categories", "wikipedia", "relations", "word_relations")
_IN_ORDER = """
    SELECT body, term, digest,
        (SELECT min(n) FROM waiting WHERE term = this.term AND digest = this.digest) < n,
        (SELECT max(n) FROM waiting WHERE term = this.term AND digest = this.digest) > n
    FROM waiting AS this ORDER BY n
"""
_TWINS = "SELECT body FROM waiting WHERE term = ? AND digest = ? ORDER BY n"
_POLYSEMOUS = """
    SELECT (SELECT min(digest) FROM waiting WHERE term = ?) < (SELECT max(digest) FROM waiting WHERE term = ?)
"""


def with_ids(records: Iterable[Record], skipped: Counter[str]) -> Iterator[Record]:
    """The records in their order, each sense whose `id` is "" having been given one.

    A term with one sense is its own id (`bank~n`), so the id outlives edits to the definition. A term with
    several adds a hash of lemmas and gloss (`bank~n~5f0c2a9e41`). Senses alike in all of these become one.
    Which case holds is known only at the end, so from the first sense without an id they wait on disk.
    """
    rest = iter(records)
    for record in rest:
        if isinstance(record, Sense) and not record.id:
            yield from _derived(chain([record], rest), skipped)
        else:
            yield record


def reference(sense: Sense) -> str:
    """What a relation may give as its target before `with_ids` has named `sense`, which must come first."""
    return sense.id or f"\0{_term(sense)}\0{_digest(sense)}"


def _derived(records: Iterable[Record], skipped: Counter[str]) -> Iterator[Record]:
    decode = msgspec.msgpack.Decoder(Sense).decode
    with scratch("CREATE TABLE waiting (n INTEGER PRIMARY KEY, term TEXT, digest TEXT, body BLOB)") as disk:
        for record in records:
            if not isinstance(record, Sense):
                yield record
            else:
                name = (None, None) if record.id else (_term(record), _digest(record))
                disk.add("waiting", None, *name, msgspec.msgpack.encode(record))
        disk.execute("CREATE INDEX by_content ON waiting (term, digest)")
        for body, term, digest, seen, repeated in disk.execute(_IN_ORDER):
            sense = decode(body)
            if seen:
                skipped["repeated sense (merged)"] += 1
                if sense.row:
                    yield SpareRow(sense.row, sense.position, _id(disk, term, digest), sense.place)
                continue
            if repeated:
                _merge(sense, (decode(twin) for (twin,) in disk.execute(_TWINS, (term, digest))))
            sense.id = sense.id or _id(disk, term, digest)
            sense.relations = [
                (type_, _id(disk, *target[1:].rsplit("\0", 1)) if target.startswith("\0") else target)
                for type_, target in sense.relations
            ]
            yield sense


def _id(disk: Scratch, term: str, digest: str) -> str:
    return f"{term}~{digest}" if disk.value(_POLYSEMOUS, term, term) else term


def _term(sense: Sense) -> str:
    word = _one_line(sense.lemmas[0]).replace("~", "~~") if sense.lemmas else ""
    return f"{word}~{LETTERS[sense.pos]}" if sense.pos else word


def _digest(sense: Sense) -> str:
    lemmas = sorted(map(_one_line, sense.lemmas))
    content = msgspec.json.encode([lemmas, normalize("NFC", " ".join(sense.gloss.split()))])
    return hashlib.sha256(content).hexdigest()[:10]


def _one_line(lemma: str) -> str:
    return normalize("NFC", lemma).replace("\n", " ")


def _merge(sense: Sense, twins: Iterable[Sense]) -> None:
    union: dict[str, dict[object, None]] = {field: {} for field in _LISTS}
    for twin in twins:
        for field, values in union.items():
            values.update(dict.fromkeys(getattr(twin, field)))
    for field, values in union.items():
        setattr(sense, field, list(values))
