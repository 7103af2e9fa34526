"""Files as streams of bytes: compressed or not, alone or in a folder or archive, within stated limits."""

import io
import tarfile
import zipfile
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from xopen import xopen

from semalign_neo.errors import InputError
from semalign_neo.runtime.progress import progress

# The largest real records, Wikipedia pages and lines of a mysqldump, have about 2 MB and nest 20 deep.
MAX_RECORD_BYTES = 16 * 2**20
MAX_NESTING = 256
STRAY_BYTES = "stray byte, not UTF-8 text (the rest was kept)"
BLOCK_BYTES = 2**18
SNIFFED_BYTES = 2**16


def too_large(name: str, place: str) -> InputError:
    return InputError(
        f"{name}, {place}: a record is larger than the limit of {MAX_RECORD_BYTES >> 20} MB. "
        "Check that the file is of this kind and is not damaged."
    )


def too_deep(name: str, place: str) -> InputError:
    return InputError(
        f"{name}, {place}: a record is nested deeper than the limit of {MAX_NESTING} levels. "
        "Check that the file is of this kind and is not damaged."
    )


@contextmanager
def opened(path: Path, *, quiet: bool = False) -> Iterator[io.BufferedReader]:
    """The content of a plain, gzip, bzip2, xz or zstd file, read forward under a progress bar."""
    with _raw(path, quiet) as raw, _unpacked(raw, str(path)) as stream:
        yield stream


def head(path: Path) -> bytes:
    """The first bytes of the content, by which its format is told."""
    with opened(path, quiet=True) as stream:
        return stream.read(SNIFFED_BYTES)


def archive_format(start: bytes) -> str | None:
    return "zip" if start.startswith(b"PK\x03\x04") else "tar" if start[257:262] == b"ustar" else None


def members(
    path: Path, wanted: Callable[[str], bool] = bool, *, quiet: bool = False
) -> Generator[tuple[str, io.BufferedReader], None, None]:
    """The name and content of each file in a folder, zip, jar or tar, or of `path` itself if it is none.

    `wanted` is asked about each member's base name. A stream lasts until the next is asked for.
    """

    def chosen(member: str) -> bool:
        base = member.rpartition("/")[2]
        return not base.startswith(".") and wanted(base)

    if path.is_dir():
        for file in sorted(path.rglob("*")):
            if chosen(file.name) and file.is_file():
                with opened(file, quiet=quiet) as stream:
                    yield str(file), stream
        return
    archive = archive_format(head(path))
    if archive == "zip":
        with _raw(path, quiet) as raw, _damage(str(path)), zipfile.ZipFile(raw) as zipped:
            for member in sorted(zipped.namelist()):
                if chosen(member):
                    name = f"{path} ({member})"
                    with zipped.open(member) as inner, _unpacked(inner, name) as stream:
                        yield name, stream
    elif archive == "tar":
        with opened(path, quiet=quiet) as whole, _damage(str(path)):
            with tarfile.open(fileobj=whole, mode="r|") as tar:
                for item in tar:
                    if item.isfile() and chosen(item.name) and (content := tar.extractfile(item)):
                        name = f"{path} ({item.name})"
                        with _unpacked(content, name) as stream:
                            yield name, stream
            # The checksum of a compressed archive comes after its last member.
            while whole.read(BLOCK_BYTES):
                pass
            if whole.tell() < tar.offset + tarfile.BLOCKSIZE:  # which tarfile takes for the end
                raise EOFError("it stops between two members")
    else:
        with opened(path, quiet=quiet) as stream:
            yield str(path), stream


def base_name(name: str) -> str:
    """`data.noun` for a member that `members` calls `wordnet.zip (dict/data.noun)`."""
    return Path(name.removesuffix(")").rpartition(" (")[2] if name.endswith(")") else name).name


def lines(stream: IO[bytes], name: str) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, with its number from 1 and without a byte order mark."""
    number = 0
    while line := stream.readline(MAX_RECORD_BYTES + 1):
        number += 1
        if len(line) > MAX_RECORD_BYTES:
            raise too_large(name, f"line {number}")
        line = line.removeprefix(b"\xef\xbb\xbf")
        if line and not line.isspace():
            yield number, line


def text_lines(stream: IO[bytes], name: str, encoding: str, advice: str) -> Iterator[str]:
    """Each line, however it ends. The `advice` follows "the text is not UTF-8" in a refusal."""
    try:
        decoded = io.TextIOWrapper(stream, encoding, "surrogateescape")
    except LookupError as error:
        raise InputError(f"{encoding!r} is not an encoding. Try utf-8 or windows-1252.") from error
    number = 1
    try:
        for number, line in enumerate(iter(partial(decoded.readline, MAX_RECORD_BYTES + 1), ""), 1):
            if len(line) > MAX_RECORD_BYTES:
                raise too_large(name, f"line {number}")
            line.encode()  # fails on an escaped byte, at its own line
            yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        expected = encoding.removesuffix("-sig").upper()
        raise InputError(f"{name}, line {number}: the text is not {expected}{advice}") from error


def text(data: bytes, skipped: Counter[str]) -> str:
    """UTF-8, with each byte that is not valid counted and shown as U+FFFD."""
    decoded = data.decode(errors="replace")
    if "\ufffd" in decoded and (strays := decoded.count("\ufffd") - data.count("\ufffd".encode())):
        skipped[STRAY_BYTES] += strays
    return decoded


@contextmanager
def _damage(name: str, place: str = "") -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # every decompressor has errors of its own
        raise InputError(
            f"{name}{place}: the file is truncated or damaged ({error}). Download or copy it again."
        ) from error


class _Blocks(io.RawIOBase):
    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks, self._rest, self._done = filter(None, blocks), memoryview(b""), 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._done

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        rest = self._rest or memoryview(next(self._blocks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        self._done += size
        return size


def stream_of(blocks: Iterable[bytes]) -> io.BufferedReader:
    """The blocks as a file that can be read forward."""
    return io.BufferedReader(_Blocks(blocks), BLOCK_BYTES)


def _guarded(stream: IO[bytes], name: str) -> Iterator[bytes]:
    done = 0
    while True:
        with _damage(name, f", after {done:,} bytes of content"):
            if not (block := stream.read(BLOCK_BYTES)):
                return
        done += len(block)
        yield block


@contextmanager
def _raw(path: Path, quiet: bool) -> Iterator[IO[bytes]]:
    from tqdm.utils import CallbackIOWrapper

    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Give the path of a file.") from error
    with file, progress(f"Reading {path.name}", path.stat().st_size, "B") as advance:
        yield file if quiet else CallbackIOWrapper(advance, file)


@contextmanager
def _unpacked(packed: IO[bytes], name: str) -> Iterator[io.BufferedReader]:
    # With its name hidden, xopen goes by content: browsers unpack downloads and keep the ".gz".
    with xopen(stream_of(_guarded(packed, name)), "rb", threads=0) as plain:
        yield stream_of(_guarded(plain, name))
