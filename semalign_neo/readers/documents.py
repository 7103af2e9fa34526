"""The files of one resource, be they given singly, in a folder or in an archive, as streams of UTF-8."""

import codecs
import io
import json
import re
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from semalign_neo.errors import InputError
from semalign_neo.readers.formats import (
    FORMATS,
    JSON_DOCUMENT,
    OTHER_XML,
    TEI,
    Format,
    description,
    format_of,
    likely_kinds,
)
from semalign_neo.readers.options import ReadOptions
from semalign_neo.records import Reading
from semalign_neo.runtime.source import (
    BLOCK_BYTES,
    SNIFFED_BYTES,
    archive_format,
    base_name,
    head,
    members,
    stream_of,
)

Streams = Generator[tuple[str, io.BufferedReader], None, None]
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf-?(?:8|16|32))([\w.-]+)""", re.I)


@dataclass(frozen=True)
class Documents:
    paths: Sequence[Path]
    format: Format
    encoding: str | None = None

    def __str__(self) -> str:
        return ", ".join(map(str, self.paths))

    def streams(self, *, quiet: bool = False, named: Callable[[str], bool] | None = None) -> Streams:
        """The name and content of each file. Those in a folder or archive are chosen by format, or if `named`."""
        for path in self.paths:
            for name, stream in members(path, named or bool, quiet=quiet):
                start = stream.peek(SNIFFED_BYTES)[:SNIFFED_BYTES]
                if named or name == str(path) or self._belongs(name, start):
                    yield name, self._as_utf8(name, stream, start)

    def place(self, name: str, line: int) -> str:
        """A line, with its file where there may be several."""
        return f"line {line}" if name == str(self) else f"{base_name(name)}, line {line}"

    def _belongs(self, name: str, start: bytes) -> bool:
        found = format_of(start)
        if found is not None:
            return found is self.format
        # A file with the right name and no format at all is damaged, and reading it will say how.
        return not set(Path(base_name(name)).suffixes).isdisjoint(self.format.suffixes)

    def _as_utf8(self, name: str, stream: io.BufferedReader, start: bytes) -> io.BufferedReader:
        declared = _DECLARED_ENCODING.match(start)
        encoding = self.encoding or (declared[1].decode() if declared else json.detect_encoding(start))
        return stream if encoding == "utf-8" else stream_of(_recoded(stream, name, encoding))


@dataclass(kw_only=True)
class FileReading(Reading):
    """What a format's `records` is given: the files, and what the user said of them. It fills in the rest."""

    documents: Documents
    options: ReadOptions  # with each language as its shortest code


def documents_of(kind: str, paths: Sequence[Path], encoding: str | None) -> Documents:
    """The files as one resource of this kind, or an error that says what one of them seems to be."""
    formats = {_format_for(kind, path): path for path in paths}
    if len(formats) > 1:
        listed = ", and ".join(f"{path} is {found.title}" for found, path in formats.items())
        raise InputError(f"The files of one resource must have one format, but {listed}.")
    return Documents(paths, next(iter(formats)), encoding)


def table_file(paths: Sequence[Path]) -> Path:
    if len(paths) > 1:
        raise InputError("A table is one file. Put the others into it, as more rows or as sheets.")
    found = format_of(start := head(paths[0]))
    if found and (found.readers or found is JSON_DOCUMENT):
        raise _wrong_kind("table", str(paths[0]), start)
    return paths[0]


def _format_for(kind: str, path: Path) -> Format:
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the path.")
    of_another_kind = None
    with closing(members(path, quiet=True)) as files:
        for name, stream in files:
            start = stream.read(SNIFFED_BYTES)
            found = format_of(start)
            if found and kind in found.readers:
                return found
            if kind == "tei" and found is OTHER_XML and name == str(path):
                return TEI  # entries may stand under any root
            if name == str(path) or (found and found.readers):
                of_another_kind = of_another_kind or (name, start)
    if of_another_kind:
        raise _wrong_kind(kind, *of_another_kind)
    if path.is_file() and archive_format(start := head(path)):
        raise _wrong_kind(kind, str(path), start)
    raise InputError(f"{path}: expected {_expected(kind)}, but this folder has no such file. Check the path.")


def _wrong_kind(kind: str, name: str, start: bytes) -> InputError:
    found = format_of(start)
    if found and found.readers:
        return InputError(
            f"{name}, line 1: this is {found.title}, not a {kind} file. "
            f"Import it with `kind` {' or '.join(likely_kinds(found, start))}."
        )
    if found:
        return InputError(f"{name}, line 1: this is {found.title}. Give {_expected(kind)}.")
    return InputError(
        f"{name}, line 1: expected {_expected(kind)}, but {description(start)}. "
        "Check the path, or import a spreadsheet or CSV file with `kind` table."
    )


def _expected(kind: str) -> str:
    titles = " or ".join(known.title for known in FORMATS if kind in known.readers) or "a table"
    return titles.replace("RDF", "RDF as Turtle, N-Triples or RDF/XML")


def _recoded(stream: io.BufferedReader, name: str, encoding: str) -> Iterator[bytes]:
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"{name}: {encoding!r} is not an encoding. Try utf-8 or windows-1252.") from None
    # Stray bytes in UTF-8 are left to the reader, whether or not the file has a byte order mark.
    errors, line = "surrogateescape" if encoding == "utf-8-sig" else "strict", 1
    try:
        for text in codecs.iterdecode(iter(partial(stream.read, BLOCK_BYTES), b""), encoding, errors):
            yield text.encode(errors=errors)
            line += text.count("\n")
    except UnicodeError as error:
        line += error.object.count(b"\n", 0, error.start) if isinstance(error, UnicodeDecodeError) else 0
        raise InputError(
            f"{name}, line {line}: the text is not {encoding}. Save the file as UTF-8."
        ) from error
