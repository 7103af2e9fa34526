"""A resource in memory, as columns. A sense is known by its row; rows are in the order of the ids."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semalign_neo.records import PARTS_OF_SPEECH, Form, Record, Resource, Sense
from semalign_neo.runtime.arrays import Array
from semalign_neo.runtime.files import (
    fingerprint,
    read_cached,
    read_cached_table,
    write_cached,
    write_cached_table,
)
from semalign_neo.text.matching import Headwords, matches, spelling_table, sure, typed
from semalign_neo.text.words import key

CHUNK = 50_000  # senses that are handled at once
LAYOUT = 2  # raise it when a Lexicon's tables, or the word keys in them, change
OWN_KINDS = ("table", "tei", "ontolex", "skos", "tbx", "lift")
DESCRIPTION_LENGTH = 240
LEAD_LENGTH = 100  # an encyclopedia has said what a thing is by then, and encoding costs by the word

_TEXT = pa.large_string()
_TEXTS = pa.list_(_TEXT)
SENSES = pa.schema(
    dict.fromkeys(("id", "gloss", "pos", "url", "ili", "row"), _TEXT)
    | dict.fromkeys(("lemmas", "examples", "labels", "translations", "sense_keys", "wikipedia"), _TEXTS)
    | dict.fromkeys(("word_relations", "gloss_tags"), _TEXTS)  # the two halves of each, joined by a tab
    | {"ranks": pa.list_(pa.int32())}
)
RELATIONS = pa.schema({"start": pa.int32(), "end": pa.int32(), "type": _TEXT})
CATEGORIES = pa.schema({"start": pa.int32(), "name": _TEXT})
FORMS = pa.schema(dict.fromkeys(("form", "lemma", "pos"), _TEXT))
_TABLES = ("senses", "relations", "categories", "forms", "entries", "spellings")


def stored_fields(sense: Sense) -> dict[str, Any]:
    """The sense's own columns, without the empty ones."""
    fields = {name: value for name in _COLUMNS if (value := getattr(sense, name))}
    for name in ("word_relations", "gloss_tags"):
        if name in fields:
            fields[name] = ["\t".join(halves) for halves in fields[name]]
    return fields


_COLUMNS = tuple(SENSES.names)


def fill_ranks(sense: Sense, seen: Counter[tuple[str, str | None]]) -> None:
    """Rank a sense by its order of arrival, unless its resource says otherwise."""
    if not sense.ranks:
        words = [(lemma, sense.pos) for lemma in sense.lemmas]
        seen.update(words)
        sense.ranks = [seen[word] for word in words]


@dataclass(eq=False)
class Lexicon:
    resource: Resource
    content: str  # a hash of the tables
    senses: pa.Table
    relations: pa.Table
    categories: pa.Table
    forms: pa.Table
    entries: pa.Table  # one for each lemma of each sense: word, pos, rank, row, form; in that order
    spellings: pa.Table  # each way in which an entry may match: see text/matching.py

    @classmethod
    def from_senses(cls, resource: Resource, records: Iterable[Record]) -> Self:
        """A lexicon that no database holds. The senses' ids must differ."""
        read = list(records)
        senses = [record for record in read if isinstance(record, Sense)]
        seen: Counter[tuple[str, str | None]] = Counter()
        for sense in senses:
            fill_ranks(sense, seen)
        senses.sort(key=lambda sense: sense.id)
        row = {sense.id: number for number, sense in enumerate(senses)}
        relations = [
            {"start": row[sense.id], "end": row[end], "type": kind}
            for sense in senses
            for kind, end in sense.relations
            if end in row
        ]
        categories = [{"start": row[sense.id], "name": name} for sense in senses for name in sense.categories]
        forms = [{"form": f.form, "lemma": f.lemma, "pos": f.pos} for f in read if isinstance(f, Form)]
        table = pa.Table.from_pylist([stored_fields(sense) for sense in senses], SENSES)
        content, rest = _indexed(
            resource,
            table.to_batches(CHUNK),
            pa.Table.from_pylist(relations, RELATIONS),
            pa.Table.from_pylist(categories, CATEGORIES),
            pa.Table.from_pylist(forms, FORMS),
        )
        return cls(resource, content, table, *rest)

    @classmethod
    def load(cls, resource: Resource, folder: Path) -> Self | None:
        """Map the saved tables into memory. None if any is absent or damaged."""
        content = read_cached(folder / "content")
        tables = [read_cached_table(folder / name) for name in _TABLES]
        if not content or any(table is None for table in tables):
            return None
        return cls(resource, str(content, "ascii"), *tables)

    def save(self, folder: Path) -> None:
        _save(folder, self.content, {name: getattr(self, name) for name in _TABLES})

    def __len__(self) -> int:
        return int(self.senses.num_rows)

    @property
    def name(self) -> str:
        return self.resource.name

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.content, self.resource.kind, self.resource.language)

    @cached_property
    def pos(self) -> Array:
        """Each sense's part of speech as its place in PARTS_OF_SPEECH, or -1."""
        return _pos_codes(self.senses["pos"])

    def blocks(self) -> list[Array]:
        """All rows, at most a CHUNK at a time."""
        return np.array_split(np.arange(len(self)), len(self) // CHUNK + 1)

    def column(self, name: str, rows: Array | None = None) -> list[Any]:
        """One field of the given senses, or of all."""
        column = self.senses[name] if rows is None else _take(self.senses[name], np.asarray(rows, np.int64))
        values: list[Any] = column.to_pylist()
        return [value or [] for value in values] if pa.types.is_list(column.type) else values

    def sense(self, row: int) -> Sense:
        """One sense, without its relations and categories."""
        fields = {name: value for name, value in self.senses.slice(row, 1).to_pylist()[0].items() if value}
        for name in ("word_relations", "gloss_tags"):
            fields[name] = [text.partition("\t")[::2] for text in fields.get(name, ())]
        return Sense(gloss=fields.pop("gloss", ""), lemmas=fields.pop("lemmas", []), **fields)

    def rows(self, ids: Sequence[str]) -> Array:
        """The row of each id or WordNet sense key, or -1."""
        wanted = pa.array(ids, _TEXT)
        if not len(wanted):
            return np.empty(0, np.int64)
        ours = self.senses["id"]
        named = np.flatnonzero(pc.is_in(ours, wanted))  # so that only these are hashed
        rows = np.r_[named, -1][pc.index_in(wanted, _take(ours, named)).fill_null(-1).to_numpy()]
        if (rows < 0).any() and len(keys := pc.list_flatten(self.senses["sense_keys"])):
            owners = pc.list_parent_indices(self.senses["sense_keys"])
            by_key = owners.take(pc.index_in(_plain_keys(wanted), _plain_keys(keys))).fill_null(-1).to_numpy()
            rows = np.where(rows < 0, by_key, rows)
        return rows

    @property
    def headwords(self) -> Headwords:
        return Headwords(self.spellings, self.entries["pos"].to_numpy(), self.resource.language)

    def entries_of(self, words: Iterable[str]) -> Array:
        """The entries that surely are one of these words."""
        asked = typed(list(words), self.resource.language, guessing=False)
        return np.unique(matches(asked, self.headwords._replace(spellings=sure(self.spellings))).right)

    def entries_like(self, word: str, *, guessing: bool = False) -> Array:
        """The entries that would be aligned with this word; `guessing` lets it be a plural or the like."""
        return np.unique(
            matches(typed([word], self.resource.language, guessing=guessing), self.headwords).right
        )

    def search(self, text: str, *, within_words: bool) -> Array:
        """The entries that are this word, then those that begin with it, then any that hold it; short ones first."""
        words = self.entries["word"]
        beginning = np.array(pc.starts_with(words, key(text)))
        start = typed([text], self.resource.language, guessing=False).spellings["key"][0].as_py()
        beginning[self.spellings["entry"].filter(pc.starts_with(self.spellings["key"], start))] = True
        holding = np.asarray(pc.match_substring(words, key(text))) if within_words else False
        same = self.entries_like(text)
        found = np.union1d(same, np.flatnonzero(beginning | holding))
        lengths = np.asarray(pc.utf8_length(words.take(found)))
        return found[np.lexsort((lengths, ~beginning[found], ~np.isin(found, same)))]

    @property
    def description_length(self) -> int:
        return LEAD_LENGTH if self.resource.kind == "wikipedia" else DESCRIPTION_LENGTH

    def described(self, rows: Array) -> list[str]:
        """The text that stands for each sense before the encoder: its first lemmas, then its gloss."""
        lemmas, glosses = self.column("lemmas", rows), self.column("gloss", rows)
        return [
            f"{', '.join(forms[:4])}: {opening(gloss or '', self.description_length)}"
            for forms, gloss in zip(lemmas, glosses, strict=True)
        ]


def save_lexicon(
    folder: Path, resource: Resource, senses: Iterable[pa.RecordBatch], *others: pa.Table
) -> None:
    """The senses come a CHUNK at a time, and are never held together. `others` are relations, categories and forms."""
    with write_cached(folder / "senses") as sink, pa.ipc.new_file(sink, SENSES) as file:

        def written() -> Iterator[pa.RecordBatch]:
            for batch in senses:
                file.write_batch(batch)
                yield batch

        content, rest = _indexed(resource, written(), *others)
    _save(folder, content, dict(zip(_TABLES[1:], rest, strict=True)))


def _save(folder: Path, content: str, tables: dict[str, pa.Table]) -> None:
    for name, table in tables.items():
        write_cached_table(folder / name, table)
    with write_cached(folder / "content") as file:
        file.write(content.encode())


def opening(gloss: str, length: int = DESCRIPTION_LENGTH) -> str:
    """A long gloss cut at a sentence's end, or else a word's."""
    if len(gloss) <= length:
        return gloss
    start = gloss[:length]
    stop = start.find(". ", 60)
    return start[: stop + 1] if stop > 0 else start.rsplit(" ", 1)[0]


def _plain_keys(keys: pa.Array) -> pa.Array:
    # Corpora write adjective satellites with either type number.
    return pc.replace_substring(pc.utf8_lower(keys), "%5:", "%3:")


def _pos_codes(names: pa.ChunkedArray) -> Array:
    return np.asarray(pc.index_in(names, pa.array(PARTS_OF_SPEECH, _TEXT)).fill_null(-1), np.int8)


def _take(column: pa.ChunkedArray, rows: Array) -> pa.ChunkedArray:
    """Arrow's own would first copy all the chunks into one."""
    if column.num_chunks < 2 or not len(rows):
        return (column if len(rows) else column[:0]).take(rows)
    starts = np.cumsum([0, *map(len, column.chunks)])
    which = np.searchsorted(starts, rows, "right") - 1
    parts = [column.chunk(k).take(rows[which == k] - starts[k]) for k in np.unique(which)]
    return pa.chunked_array(parts).take(np.argsort(np.argsort(which, kind="stable")))


def _indexed(
    resource: Resource, senses: Iterable[pa.RecordBatch], *others: pa.Table
) -> tuple[str, list[pa.Table]]:
    """A hash of the content, and the tables that follow the senses."""
    digest, parts, first = hashlib.sha256(), [_entries(SENSES.empty_table(), 0)], 0
    for batch in senses:
        digest.update(batch.serialize())
        parts.append(_entries(pa.table(batch), first))
        first += len(batch)
    tables = [_sorted(table, table.column_names) for table in others]
    for table in tables:
        for batch in table.to_batches(CHUNK):
            digest.update(batch.serialize())
    entries = pa.concat_tables(parts).combine_chunks()
    del parts
    entries = _sorted(entries, ("word", "pos", "rank", "row"))
    return digest.hexdigest(), [*tables, entries, _spellings(entries, resource)]


def _sorted(table: pa.Table, names: Sequence[str]) -> pa.Table:
    return table.sort_by([(name, "ascending") for name in names]).combine_chunks()


def _entries(senses: pa.Table, first: int) -> pa.Table:
    forms, ranks = pc.list_flatten(senses["lemmas"]), pc.list_flatten(senses["ranks"])
    rows = np.asarray(pc.list_parent_indices(senses["lemmas"]), np.int32)
    if len(ranks) != len(forms):  # lemmas edited in Cypher
        ranks = np.ones(len(forms), np.int32)
    words = pa.array(map(key, forms.to_pylist()), _TEXT)
    columns = {"word": words, "pos": _pos_codes(senses["pos"])[rows], "row": rows + first}
    entries = pa.table(columns | {"rank": ranks, "form": forms})
    # `Baroque` and `baroque` on one sense are one entry.
    merged = entries.group_by(list(columns)).aggregate([("rank", "min"), ("form", "max")])
    return merged.rename_columns({"rank_min": "rank", "form_max": "form"})


def _spellings(entries: pa.Table, resource: Resource) -> pa.Table:
    is_own = resource.kind in OWN_KINDS
    tables = [
        spelling_table(
            entries["form"].slice(first, CHUNK).combine_chunks(),
            resource.language,
            untidy=is_own,
            guessing=is_own,
            first_entry=first,
        )
        for first in range(0, len(entries) + 1, CHUNK)
    ]
    return pa.concat_tables(tables).combine_chunks()
