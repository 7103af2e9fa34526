"""Writing a resource's nodes and edges under private labels, where no query meets them."""

import tempfile
import uuid
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import IO, Any

import msgspec

from semalign_neo.errors import InputError
from semalign_neo.lexicon import CATEGORIES, FORMS, RELATIONS, SENSES, fill_ranks, stored_fields
from semalign_neo.records import Form, Record, Resource, Sense, SpareRow
from semalign_neo.runtime.memory import collecting_garbage
from semalign_neo.runtime.numbering import Numbering
from semalign_neo.runtime.progress import progress
from semalign_neo.store.attachments import plan_moves
from semalign_neo.store.database import Database, Rows
from semalign_neo.store.pictures import colour_label
from semalign_neo.store.resources import stored
from semalign_neo.store.snapshots import BATCH_BYTES, snapshot_folder
from semalign_neo.store.staged_copy import StagedCopy
from semalign_neo.text.words import key

BATCH = 2_500
EDGE_BATCH = 25_000
LARGEST_SENSE = 4 * 2**20  # bytes
LONGEST_NAME = 1_000  # of an id or lemma: Neo4j indexes at most 8 kB

Word = tuple[str, str | None]  # a lemma and its part of speech
Write = Callable[[], object]


class Stage:
    """One resource on its way in."""

    def __init__(self, db: Database, name: str, generation: int, origin: str) -> None:
        self._db, self._name, self._generation, self._origin = db, name, generation, origin
        self.skipped: Counter[str] = Counter()
        self.relations = 0
        self._colour = colour_label(db, name)
        self._largest = 0  # the bytes of the largest sense
        self.sample: list[str] = []  # the first glosses
        self._ids, self._words, self._categories = Numbering(), Numbering(), Numbering()
        # By those numbers:
        self._contents, self._nodes = array("q"), array("q")
        self._uses, self._lemma_nodes = array("i"), array("q")
        self._category_nodes = array("q")
        self._revision = uuid.uuid4().hex
        self._copy = StagedCopy(snapshot_folder(db, {"name": name, "_revision": self._revision}))
        self._replaces = name in stored(db)
        if self._replaces:  # only a first import leaves a snapshot
            self._copy.give_up()

    def __len__(self) -> int:
        return len(self._ids)

    @contextmanager
    def adding(self, records: Iterable[Record]) -> Iterator[None]:
        """Inside, all has been read and counted. The relations are written as the block ends."""
        with (
            tempfile.TemporaryFile() as by_id,
            tempfile.TemporaryFile() as by_number,
            collecting_garbage(every=100_000),
        ):
            with progress(f"Storing {self._name}", None, "senses") as advance:
                _in_turn(self._sense_writes(records, by_id, advance))
            self._number_targets(by_id, by_number)
            yield
            _in_turn(self._relation_writes(by_number))

    def _sense_writes(
        self, records: Iterable[Record], spool: IO[bytes], advance: Callable[[int], object]
    ) -> Iterator[Write]:
        """The senses' relations go into the `spool`, since their other ends may come later."""
        for read, others in self._batches(records):
            first, senses = len(self), self._new(read, others)
            words = self._rank(senses)
            relations = [
                (n, *each) for n, s in enumerate(senses, first) for each in dict.fromkeys(s.relations)
            ]
            spool.write(msgspec.json.encode(relations) + b"\n")
            rows = [
                stored_fields(sense) | ({"_position": sense.position} if sense.row else {})
                for sense in senses
            ]
            yield partial(self._write, senses, rows, words, others)
            advance(len(senses))
            self._copy.add(SENSES, rows)
            self._copy.add(
                CATEGORIES, [(n, name) for n, s in enumerate(senses, first) for name in set(s.categories)]
            )
            self._copy.add(FORMS, [(f.form, f.lemma, f.pos or None) for f in others if isinstance(f, Form)])

    def differs(self, *, rows: bool) -> bool:
        """Whether what is staged differs from what the resource now holds. `rows` counts cells, order and ranks."""
        fields = [name for name in SENSES.names if rows or name not in ("row", "ranks")]
        (found,) = self._db.read(
            "staging/differs",
            resource=self._name,
            generation=self._generation,
            senses=len(self),
            fields=[*fields, "_position"] if rows else fields,
        )
        return bool(found["differs"])

    def commit_rows(self, properties: dict[str, Any]) -> None:
        """In place of `commit`, where only a table's other cells or its order differ."""
        pointers = {"_revision": self._revision, "_largest": self._largest}
        self._run(self._db.write, "commit_rows", properties=properties | pointers)

    def properties(self, resource: Resource, private: dict[str, Any]) -> dict[str, Any]:
        """Those that its Resource node will have."""
        pointers = {
            "_generation": self._generation,
            "_revision": self._revision,
            "_largest": self._largest,
            "_colour": self._colour,
        }
        properties = msgspec.structs.asdict(resource) | private | pointers
        return {name: value for name, value in properties.items() if value is not None}

    def commit(self, properties: dict[str, Any]) -> None:
        """Make the staged resource the real one, unless something of the user's own would be lost."""
        if self._replaces:
            plan_moves(self._db, self._name, self._generation, self._origin)
        self._db.write("staging/commit", properties=properties, generation=self._generation)

    def save_snapshot(self, resource: Resource) -> None:
        self._copy.save(resource, self._nodes)

    def _batches(self, records: Iterable[Record]) -> Iterator[tuple[list[Sense], list[Form | SpareRow]]]:
        senses: list[Sense] = []
        others: list[Form | SpareRow] = []
        size = 0
        for record in records:
            size += self._measure(record)
            if isinstance(record, Sense):
                senses.append(record)
            else:
                others.append(record)
            if len(senses) == BATCH or len(others) == EDGE_BATCH or size > BATCH_BYTES:
                yield senses, others
                senses, others, size = [], [], 0
        yield senses, others

    def _measure(self, record: Record) -> int:
        """Its size in bytes."""
        try:
            size = len(msgspec.msgpack.encode(record))
        except UnicodeEncodeError as error:
            raise self._error(record, f"{error.object[:80]!r} is not valid Unicode text.") from None
        if size > LARGEST_SENSE:
            raise self._error(record, f"an entry holds more text than the limit of {LARGEST_SENSE >> 20} MB.")
        self._largest = max(self._largest, size)
        return size

    def _new(self, senses: list[Sense], others: list[Form | SpareRow]) -> list[Sense]:
        """Those not met before. The rows of the rest join `others`."""
        new = []
        for sense, number in zip(senses, self._ids.add(each.id for each in senses).tolist(), strict=True):
            content = hash((sense.gloss, sense.pos, *sense.lemmas))
            # A lemma's key is what is indexed, and it can be many times as long.
            keys = (key(lemma) for lemma in sense.lemmas if not lemma.isascii())
            if max(map(len, (sense.id, *sense.lemmas, *keys))) > LONGEST_NAME:
                raise self._error(
                    sense, f"an id or a lemma is longer than the limit of {LONGEST_NAME:,} characters."
                )
            if number == len(self._contents):
                self._contents.append(content)
                new.append(sense)
            elif self._contents[number] == content:
                self.skipped["repeated entry"] += 1
                others += [SpareRow(sense.row, sense.position, sense.id)] if sense.row else []
            else:
                raise self._error(
                    sense, f"the id {sense.id!r} already names a different sense. Give each its own."
                )
        self.sample += [sense.gloss for sense in new[: 300 - len(self.sample)]]
        return new

    def _rank(self, senses: list[Sense]) -> dict[Word, int]:
        """Give ranks to the senses that have none. Returns their words, each with its number."""
        words = dict.fromkeys((lemma, sense.pos) for sense in senses for lemma in sense.lemmas)
        numbers = dict(zip(words, self._words.add(words).tolist(), strict=True))
        self._uses.extend([0] * (len(self._words) - len(self._uses)))
        seen = Counter({word: self._uses[number] for word, number in numbers.items()})
        for sense in senses:
            fill_ranks(sense, seen)
        for word, number in numbers.items():
            self._uses[number] = seen[word]
        return numbers

    def _error(self, record: Record, cause: str) -> InputError:
        place = None if isinstance(record, Form) else record.place
        return InputError(f"{', '.join(filter(None, (self._origin, place)))}: {cause}")

    def _run(self, run: Callable[..., Rows], query: str, **parameters: Any) -> Any:
        rows = run(f"staging/{query}", resource=self._name, generation=self._generation, **parameters)
        return rows[0]["nodes"] if rows else None

    def _write(
        self,
        senses: list[Sense],
        rows: list[dict[str, Any]],
        numbers: dict[Word, int],
        others: list[Form | SpareRow],
    ) -> None:
        # Together, since an edge costs less where its nodes are new in the same transaction.
        with self._db.transaction() as transaction:
            run = partial(self._run, transaction.run)
            nodes = run("senses", rows=rows, colour=self._colour)
            self._nodes.extend(nodes)
            starts, words, ranks, members, categories = [], [], [], [], []
            for node, sense in zip(nodes, senses, strict=True):
                starts += [node] * len(sense.lemmas)
                words += [numbers[lemma, sense.pos] for lemma in sense.lemmas]
                ranks += sense.ranks
                for category in dict.fromkeys(sense.categories):
                    members.append(node)
                    categories.append(category)
            if new := [word for word, number in numbers.items() if number >= len(self._lemma_nodes)]:
                self._lemma_nodes.extend(run("lemmas", rows=[(form, key(form), pos) for form, pos in new]))
            run("lexicalizations", starts=starts, ends=[self._lemma_nodes[n] for n in words], ranks=ranks)
            if members:
                groups = self._categories.add(categories).tolist()
                named = dict(zip(categories, groups, strict=True))
                if names := [name for name, number in named.items() if number >= len(self._category_nodes)]:
                    self._category_nodes.extend(run("categories", names=names))
                run("memberships", starts=members, ends=[self._category_nodes[n] for n in groups])
            if spare := [msgspec.structs.asdict(each) for each in others if isinstance(each, SpareRow)]:
                run("spare_rows", rows=spare)
            if forms := [each for each in others if isinstance(each, Form)]:
                run("forms", forms=[f"{each.pos or ''}\t{each.form}\t{each.lemma}" for each in forms])

    def _number_targets(self, by_id: IO[bytes], by_number: IO[bytes]) -> None:
        by_id.seek(0)
        for relations in map(msgspec.json.decode, by_id):
            ends = self._ids.find(each[2] for each in relations).tolist()
            found = [(each[0], end, each[1]) for each, end in zip(relations, ends, strict=True) if end >= 0]
            self.skipped += Counter({"dangling relation target": len(relations) - len(found)})
            self.relations += len(found)
            self._copy.add(RELATIONS, found)
            for first in range(0, len(found), EDGE_BATCH):
                by_number.write(msgspec.json.encode(found[first : first + EDGE_BATCH]) + b"\n")

    def _relation_writes(self, by_number: IO[bytes]) -> Iterator[Write]:
        by_number.seek(0)
        with progress("Writing relations", self.relations, "relations") as advance:
            for relations in map(msgspec.json.decode, by_number):
                starts, ends, types = zip(*relations, strict=True)
                yield partial(
                    self._run,
                    self._db.write,
                    "relations",
                    starts=[self._nodes[number] for number in starts],
                    ends=[self._nodes[number] for number in ends],
                    types=types,
                )
                advance(len(relations))


def _in_turn(writes: Iterable[Write]) -> None:
    """Carry out one after another, each while the next is being made ready."""
    with ThreadPoolExecutor(1) as writer:
        last: Future[object] | None = None
        for write in writes:
            if last:
                last.result()
            last = writer.submit(write)
        if last:
            last.result()
