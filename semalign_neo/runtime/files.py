"""Users' paths, files that appear whole or not at all, and cache files that are believed only while sound."""

import hashlib
import io
import json
import mmap
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import xxhash

from semalign_neo.errors import InputError

_SEAL_BYTES = 8
_PIECE_BYTES = 2**18  # stays in the processor's cache between being read and being hashed


def user_path(given: str | Path) -> Path:
    """A path as a user wrote it, with `~` expanded."""
    if "\0" in str(given):
        raise InputError(f"{str(given)!r} cannot name a file, since it holds a null character.")
    try:
        return Path(given).expanduser()
    except RuntimeError:
        raise InputError(f"{given}: there is no home folder {Path(given).parts[0]}.") from None


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a hidden path beside `path`, which becomes `path` if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def spool(folder: Path) -> IO[bytes]:
    """A file that vanishes when closed. The system's own folder for them may be held in memory."""
    folder.mkdir(parents=True, exist_ok=True)
    return tempfile.TemporaryFile(dir=folder)


def fingerprint(*parts: object) -> str:
    """A short hash of JSON-like values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:24]


def file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def write_cached(path: Path) -> Iterator[IO[bytes]]:
    """Yield a file to write. It appears whole, and ends in a seal that `read_cached` checks."""
    try:
        with whole_file(path) as draft:
            with draft.open("wb") as file:
                yield file
            with draft.open("r+b") as written:
                written.write(_seal(path, written, draft.stat().st_size))
    except PermissionError:
        if read_cached(path) is None:  # else it is there already, and Windows will not replace a mapped file
            raise


def read_cached(path: Path) -> memoryview | None:
    """What `write_cached` wrote, mapped into memory; None if it is absent or damaged, and must be made again."""
    try:
        with path.open("rb") as file:
            size = file.seek(0, io.SEEK_END) - _SEAL_BYTES
            if size >= 0 and _seal(path, file, size) == file.read():
                return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))[:size]
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        pass
    return None


def _seal(path: Path, file: IO[bytes], size: int) -> bytes:
    """A hash of the first `size` bytes, and of the name, so that no file passes for another."""
    digest = xxhash.xxh3_64(path.name.encode())
    file.seek(0)
    for start in range(0, size, _PIECE_BYTES):
        digest.update(file.read(min(_PIECE_BYTES, size - start)))
    return digest.digest()


def cached_array(path: Path | None, compute: Callable[[], Any]) -> Any:
    """The NumPy array at `path`, computed and saved first if it is absent or damaged."""
    import numpy as np

    if path and (saved := read_cached(path)):
        return np.load(io.BytesIO(saved))
    array = compute()
    if path:
        with write_cached(path) as file:
            np.save(file, array)
    return array


def cached_table(path: Path | None, compute: Callable[[], Any]) -> Any:
    """The same for an Arrow table."""
    if (table := path and read_cached_table(path)) is None:
        table = compute()
        if path:
            write_cached_table(path, table)
    return table


def write_cached_table(path: Path, table: Any) -> None:
    import pyarrow as pa

    with write_cached(path) as file, pa.ipc.new_file(file, table.schema) as writer:
        writer.write_table(table)


def read_cached_table(path: Path) -> Any:
    """An Arrow table, mapped so that only what is used takes memory; None if it is absent or damaged."""
    import pyarrow as pa

    saved = read_cached(path)
    return pa.ipc.open_file(pa.py_buffer(saved)).read_all() if saved else None
