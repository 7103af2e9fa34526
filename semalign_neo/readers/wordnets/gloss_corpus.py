"""The Princeton Gloss Corpus: the sense that each word of a WordNet definition has."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from semalign_neo.errors import InputError
from semalign_neo.readers.documents import Documents
from semalign_neo.readers.formats import GLOSS_CORPUS
from semalign_neo.readers.scratch import Scratch, scratch
from semalign_neo.readers.xml import elements
from semalign_neo.records import Record, Sense

# Synsets are matched by sense key, since offsets differ between builds of WordNet.
_SCHEMA = """
    CREATE TABLE senses (body BLOB);
    CREATE TABLE keys (key TEXT PRIMARY KEY, id TEXT) WITHOUT ROWID;
    CREATE TABLE tags (id TEXT, word TEXT, target TEXT);
    CREATE INDEX by_id ON tags (id);
"""


def with_gloss_tags(records: Iterable[Record], corpus: Path, skipped: Counter[str]) -> Iterator[Record]:
    with scratch(_SCHEMA) as disk:
        for record in records:
            if not isinstance(record, Sense):
                yield record
                continue
            disk.add("senses", msgspec.msgpack.encode(record))
            for key in record.sense_keys:
                disk.add("keys", _plain(key), record.id)
        disk.executemany("INSERT INTO tags VALUES (?, ?, ?)", _tags(corpus, disk, skipped))
        if not disk.value("SELECT 1 FROM tags"):
            raise InputError(
                f"{corpus} tags no gloss of this wordnet. Give the Gloss Corpus's archive or folder, "
                "and a wordnet that has Princeton's sense keys."
            )
        for (body,) in disk.execute("SELECT * FROM senses"):
            sense = msgspec.msgpack.decode(body, type=Sense)
            tags = disk.rows("SELECT word, target FROM tags WHERE id = ? ORDER BY rowid", sense.id)
            sense.gloss_tags = list(dict.fromkeys(tags))
            yield sense


def _tags(corpus: Path, disk: Scratch, skipped: Counter[str]) -> Iterator[tuple[str, str, str]]:
    def synset_of(key: str | None) -> str | None:
        return disk.value("SELECT id FROM keys WHERE key = ?", _plain(key or ""))

    for name, stream in Documents([corpus], GLOSS_CORPUS).streams():
        for synset in elements(stream, name, ["synset"], skipped):
            source = next(filter(None, (synset_of(key.text) for key in synset.iterfind("keys/sk"))), None)
            # The examples are left out: their tags point back at the synset itself.
            for tag in synset.iterfind("gloss/def//id"):
                if tag.get("sk", "").startswith("purposefully_ignored%"):
                    continue
                target = synset_of(tag.get("sk"))
                if not (source and target):
                    skipped["gloss tag with an unknown sense key"] += 1
                elif target != source:
                    yield source, tag.get("lemma", "").replace("_", " "), target


def _plain(key: str) -> str:
    """The corpus writes a satellite adjective with %3 where WordNet has %5."""
    return key.strip().lower().replace("%5", "%3")
