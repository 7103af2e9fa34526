"""One reader a format: files in, a stream of senses out. No database."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from semalign_neo.errors import InputError, require_choice
from semalign_neo.readers.options import ReadOptions
from semalign_neo.records import Reading

if TYPE_CHECKING:
    from semalign_neo.tables.sources import TableInMemory

READERS = 2  # raise it when the same file would give other senses
Kind = Literal[
    "wordnet", "wn", "wiktionary", "wt", "wikipedia", "wp", "omegawiki", "ow",
    "table", "tei", "ontolex", "skos", "tbx", "lift",
]  # fmt: skip
SHORT_NAMES = {"wn": "wordnet", "wt": "wiktionary", "wp": "wikipedia", "ow": "omegawiki"}
# Each way to name a kind, with the name that its resource gets by default.
KINDS = {name: name for name in get_args(Kind)} | {kind: short for short, kind in SHORT_NAMES.items()}


def full_kind(kind: str) -> str:
    """`wordnet` for `wn`, and so on."""
    require_choice(kind, "a kind of resource", KINDS)
    return SHORT_NAMES.get(kind, kind)


def read(
    kind: str, path: "Path | Sequence[Path] | TableInMemory", options: ReadOptions | None = None
) -> Reading:
    """Start reading a file, a folder or several. Where a kind has several formats, the content tells which."""
    from semalign_neo.readers import table
    from semalign_neo.readers.documents import FileReading, documents_of, table_file
    from semalign_neo.readers.ids import with_ids
    from semalign_neo.readers.languages import shortest_code

    kind, options = full_kind(kind), options or ReadOptions()
    codes = [code and shortest_code(code) for code in (options.language, options.gloss_language)]
    options = replace(options, language=codes[0], gloss_language=codes[1])
    paths = [path] if isinstance(path, Path) else path
    if options.gloss_corpus and kind != "wordnet":
        raise InputError("The Gloss Corpus tags WordNet's glosses. Give it only with `kind` wordnet.")
    if kind == "table" or not isinstance(paths, Sequence):
        reading, source = Reading(), table_file(paths) if isinstance(paths, Sequence) else paths
        records = table.records(source, options, reading.skipped)
    else:
        reading = FileReading(documents=documents_of(kind, paths, options.encoding), options=options)
        records = import_module(f"{__name__}.{reading.documents.format.readers[kind]}").records(reading)
    reading.records = with_ids(records, reading.skipped)
    if options.gloss_corpus:
        from semalign_neo.readers.wordnets.gloss_corpus import with_gloss_tags

        reading.records = with_gloss_tags(reading.records, options.gloss_corpus, reading.skipped)
    return reading


def included_files(kind: str, paths: Sequence[Path], encoding: str | None = None) -> list[Path]:
    """The other files that reading these will open."""
    if kind != "tei":
        return []
    from semalign_neo.readers.dictionaries import tei
    from semalign_neo.readers.documents import documents_of

    return tei.included_files(documents_of(kind, paths, encoding))
