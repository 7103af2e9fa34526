"""Run one function over blocks of work: on this machine's cores, or on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, TypeVar

from semalign_neo.errors import InputError
from semalign_neo.runtime.machine import cores

if TYPE_CHECKING:
    from semalign_neo.runtime.cluster import Cluster

Shared = TypeVar("Shared")
Block = TypeVar("Block")
Result = TypeVar("Result")

_cluster: ContextVar["Cluster | None"] = ContextVar("cluster", default=None)


@contextmanager
def use_scheduler(address: str | None) -> Iterator[None]:
    """Send every `map_blocks` inside to the Dask scheduler at `address`. None changes nothing."""
    if address is None:
        yield
        return
    if not find_spec("distributed"):
        raise InputError('A `scheduler` needs Dask. In the checkout, run: pip install ".[cluster]"')
    from semalign_neo.runtime.cluster import connect

    with connect(address) as cluster:
        token = _cluster.set(cluster)
        try:
            yield
        finally:
            _cluster.reset(token)


def threads(most: int | None = None) -> int:
    """How many blocks can run at once. `most` is how many this machine's memory allows."""
    if cluster := _cluster.get():
        return cluster.threads()
    return cores() if most is None else max(1, min(cores(), most))


def map_blocks(
    function: Callable[[Shared, Block], Result],
    shared: Shared,
    blocks: Iterable[Block],
    most: int | None = None,
) -> Iterator[Result]:
    """Yield `function(shared, block)` for each block, in order, reading only a few blocks ahead.

    `function` is a module's own, safe in threads, and does its work without the GIL, on `most` threads here.
    For a cluster, the arguments must pickle; `shared` (each item, if a tuple) reaches a worker once.
    """
    workers = threads(most)
    if cluster := _cluster.get():
        yield from in_order(cluster.submitter(function, shared), blocks, 4 * workers)
        return
    with ThreadPoolExecutor(workers) as pool:
        yield from in_order(lambda block: pool.submit(function, shared, block), blocks, 4 * workers)


def in_order(submit: Callable[[Block], Any], blocks: Iterable[Block], ahead: int) -> Iterator[Any]:
    """The result of each block's future, with only so many submitted `ahead`."""
    running: deque[Any] = deque()
    try:
        for block in blocks:
            running.append(submit(block))
            if len(running) > ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()
