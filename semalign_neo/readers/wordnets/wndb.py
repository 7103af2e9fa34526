"""WordNet's database files (`data.noun`, `index.noun`, `noun.exc`, ...), in a folder or an archive."""

import hashlib
import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from typing import NamedTuple

from semalign_neo.errors import InputError
from semalign_neo.readers.documents import Documents, FileReading
from semalign_neo.readers.scratch import Scratch, scratch
from semalign_neo.readers.wordnets.terms import DOMAINS, LEXICOGRAPHER_FILES, POINTERS, POS, split_gloss
from semalign_neo.records import Form, Reading, Sense
from semalign_neo.runtime.source import base_name, lines, text

_FILES = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
_NAME = re.compile(r"(?:(data|index)\.(noun|verb|adj|adv)|(noun|verb|adj|adv)\.exc)(?:\.gz|\.bz2|\.xz)?$")
_MARKER = re.compile(r"\((a|p|ip)\)$")
_SCHEMA = """
    CREATE TABLE synsets (id TEXT, file TEXT, number INTEGER, line TEXT);
    CREATE INDEX by_id ON synsets (id);
    CREATE TABLE ranks (id TEXT, lemma TEXT, rank INTEGER, PRIMARY KEY (id, lemma)) WITHOUT ROWID;
"""
# By a hash of all offsets. Other builds of one version shift them, and their ids would name other pages.
_PRINCETON = {
    "d643c1350a976a74": "http://wordnet-rdf.princeton.edu/pwn30/",
    "423af51333027fae": "http://wordnet-rdf.princeton.edu/id/",
}
_Word = tuple[str, int]  # with its lex_id


class _Synset(NamedTuple):
    offset: str
    file_number: int
    type: str
    words: list[_Word]
    pointers: list[tuple[str, str]]
    gloss: str


def records(reading: FileReading) -> Iterator[Sense | Form]:
    reading.language = reading.options.language or "en"
    with scratch(_SCHEMA) as disk:
        yield from _stage(reading.documents, disk, reading)
        offsets = hashlib.sha256()
        for (synset_id,) in disk.execute("SELECT id FROM synsets ORDER BY id"):
            offsets.update(synset_id.encode())
        site = _PRINCETON.get(offsets.hexdigest()[:16])
        short_name = cache(base_name)
        first_word = lru_cache(1000)(partial(_first_word, disk))  # many point at one head or domain
        for synset_id, file, number, line in disk.execute("SELECT * FROM synsets"):
            synset = _parse(line, file, number)
            sense = _sense(synset_id, synset, disk, first_word)
            sense.url = site and f"{site}{synset.offset}-{synset.type}"
            sense.place = f"{short_name(file)}, line {number}"
            if sense.gloss:
                yield sense
            else:
                reading.skipped["no gloss"] += 1


def _stage(documents: Documents, disk: Scratch, reading: Reading) -> Iterator[Form]:
    """Put the data and index files on disk, since an archive gives them in any order."""
    seen: dict[tuple[str, str], str] = {}
    for file, stream in documents.streams(named=lambda name: bool(_NAME.match(name))):
        if not (parts := _NAME.match(base_name(file))):
            break
        role, suffix = parts[1] or "exc", parts[2] or parts[3]
        if (role, suffix) in seen:
            raise InputError(
                f"{documents} holds two wordnets: {seen[role, suffix]} and {file}. Give only one."
            )
        seen[role, suffix] = file
        letter = _FILES[suffix]
        for number, raw in lines(stream, file):
            line = text(raw, reading.skipped)
            if line.startswith(" "):
                if found := re.search(r"WordNet (\d[\w.]*) Copyright", line):
                    reading.version, reading.licence = found[1], "https://wordnet.princeton.edu/license"
            elif role == "exc":
                form, *lemmas = (word.replace("_", " ") for word in line.split() or [""])
                yield from (Form(form, lemma, POS[letter]) for lemma in lemmas if lemma != form)
            elif not line.endswith("\n"):
                raise _broken(file, number, "the file ends in the middle of this line")
            elif role == "data":
                disk.add("synsets", f"{line[:8]}-{letter}", file, number, line)
            else:
                disk.executemany("INSERT OR IGNORE INTO ranks VALUES (?, ?, ?)", _ranks(line, file, number))
    _check_whole(documents, seen, disk)


def _check_whole(documents: Documents, seen: dict[tuple[str, str], str], disk: Scratch) -> None:
    suffixes = sorted({suffix for role, suffix in seen if role != "exc"}) or ["noun"]
    needed = [(role, suffix) for suffix in suffixes for role in ("data", "index")]
    if missing := [".".join(each) for each in needed if each not in seen]:
        raise InputError(
            f"{documents}: {' and '.join(missing)} cannot be found. Give the wordnet's whole folder or archive."
        )
    lost = disk.execute("SELECT id, lemma FROM ranks WHERE id NOT IN (SELECT id FROM synsets)").fetchone()
    if lost:
        raise InputError(
            f"{documents}: the index gives {lost[1]!r} the synset {lost[0]}, which no data file has. "
            "A file is truncated or from another version: get the wordnet again."
        )


def _ranks(line: str, file: str, number: int) -> list[tuple[str, str, int]]:
    try:
        lemma, letter, count, pointers, *rest = line.split()
        offsets = rest[int(pointers) + 2 :]
        if len(offsets) != int(count):
            raise ValueError
    except ValueError:
        raise _broken(file, number, "this is not an index entry") from None
    return [(f"{offset}-{letter}", lemma, rank) for rank, offset in enumerate(offsets, 1)]


def _parse(line: str, file: str, number: int) -> _Synset:
    start, bar, gloss = line.partition("|")
    fields = start.split()
    try:
        end = 4 + 2 * int(fields[3], 16)
        words = [(_MARKER.sub("", fields[at]), int(fields[at + 1], 16)) for at in range(4, end, 2)]
        pointers = [
            (POINTERS.get(fields[at], "other"), f"{fields[at + 1]}-{fields[at + 2].replace('s', 'a')}")
            for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4)
        ]
        if not (bar and words and fields[0].isdigit() and fields[2] in POS):
            raise ValueError
        return _Synset(fields[0], int(fields[1]), fields[2], words, pointers, gloss)
    except (ValueError, IndexError):
        raise _broken(file, number, "this is not a synset") from None


def _first_word(disk: Scratch, synset_id: str) -> _Word | None:
    row = disk.execute("SELECT line, file, number FROM synsets WHERE id = ?", (synset_id,)).fetchone()
    return _parse(*row).words[0] if row else None


def _sense(
    synset_id: str, synset: _Synset, disk: Scratch, first_word: Callable[[str], _Word | None]
) -> Sense:
    def first_words(*types: str) -> Iterator[_Word]:
        return filter(None, (first_word(target) for type_, target in synset.pointers if type_ in types))

    # Sense keys are built as senseidx(5WN) defines them, since not every package has index.sense.
    head = next(first_words("similar"), None) if synset.type == "s" else None
    ending = f"{head[0].lower()}:{head[1]:02}" if head else ":"
    middle = f"{'nvars'.index(synset.type) + 1}:{synset.file_number:02}"
    keys = [f"{word.lower()}%{middle}:{lex_id:02}:{ending}" for word, lex_id in synset.words]
    words = list(dict.fromkeys(word for word, _ in synset.words))
    ranks = dict(disk.execute("SELECT lemma, rank FROM ranks WHERE id = ?", (synset_id,)))
    domains = [word.replace("_", " ") for word, _ in first_words(*DOMAINS)]
    gloss, examples = split_gloss(synset.gloss)
    return Sense(
        id=synset_id,
        gloss=gloss,
        lemmas=[word.replace("_", " ") for word in words],
        pos=POS[synset.type],
        ranks=[ranks.get(word.lower(), 1) for word in words],
        examples=examples,
        labels=[*LEXICOGRAPHER_FILES[synset.file_number : synset.file_number + 1], *dict.fromkeys(domains)],
        sense_keys=list(dict.fromkeys(keys)),
        relations=[pointer for pointer in dict.fromkeys(synset.pointers) if pointer[1] != synset_id],
    )


def _broken(file: str, number: int, cause: str) -> InputError:
    return InputError(f"{file}, line {number}: {cause}. Correct the line, or get the wordnet again.")
