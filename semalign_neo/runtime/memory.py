"""The memory limit, and how a command and its embedded server share it."""

import gc
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from semalign_neo.errors import InputError

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
# At the peak of a step, as scripts/benchmark_scale.py shows it.
BYTES_A_LEMMA, BYTES_A_NODE, BYTES_AN_EDGE = 250, 250, 20
BYTES_A_MATCH, BYTES_A_PAIR = 100, 600  # two senses that share a word; and the same once they are scored
_JAVA, _PYTHON = 450 * 2**20, 550 * 2**20  # what each takes for itself and its libraries


def memory_limit() -> int:
    """Bytes for a command and its embedded server: `SEMALIGN_MEMORY`, or 3/4 of what the machine allows."""
    if given := os.environ.get("SEMALIGN_MEMORY"):
        size = re.fullmatch(r"(\d+(?:\.\d+)?) ?([MG])i?B?", given.strip(), re.IGNORECASE)
        if not size:
            raise InputError(f"The memory limit {given!r} is not a size. Write it like 6G or 1500M.")
        return int(float(size[1]) * (2**30 if size[2] in "Gg" else 2**20))
    import psutil

    limits = [path.read_text().strip() for path in map(Path, _CONTAINER_LIMITS) if path.exists()]
    return min([psutil.virtual_memory().total, *(int(text) for text in limits if text.isdigit())]) * 3 // 4


def heap_megabytes(limit: int) -> int:
    """A quarter of a small limit, 2 GB of a middling one, an eighth of a large one."""
    megabytes = limit >> 20
    return max(512, min(megabytes // 4, max(2048, megabytes // 8)))


def room(limit: int) -> int:
    """The bytes left for a command's arrays. The page cache adds a quarter to the server's heap."""
    return max(limit - _JAVA - _PYTHON - (heap_megabytes(limit) << 20) * 5 // 4, limit // 3)


def require_memory(
    step: str, *, lemmas: int = 0, nodes: int = 0, edges: int = 0, matches: int = 0, pairs: int = 0
) -> None:
    """Refuse at once what would pass the limit later."""
    needed, limit = BYTES_A_LEMMA * lemmas + BYTES_A_NODE * nodes + BYTES_AN_EDGE * edges, memory_limit()
    needed += BYTES_A_MATCH * matches + BYTES_A_PAIR * pairs
    if needed > room(limit):
        enough = next(gigabytes for gigabytes in count(1) if needed <= room(gigabytes << 30))
        raise InputError(
            f"{step} needs a memory limit of {enough}G, and the limit is {limit / 2**30:.3g}G. "
            f"Set SEMALIGN_MEMORY to {enough}G if the machine has that much, or import a smaller part of the resource."
        )


@contextmanager
def collecting_garbage(*, every: int) -> Iterator[None]:
    """After so many new objects. Python's usual 700 has it search millions of small lists for cycles, in vain."""
    usual = gc.get_threshold()
    gc.set_threshold(every)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
