"""Letting Neo4j finish a change while the command goes on, as if it were finished."""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from semalign_neo.store.database import Database

Promised = dict[str, dict[str, Any]]  # by a resource's name, the properties that it will have
Result = TypeVar("Result")
Promise = Callable[[Promised, Result], object]


@dataclass
class _Background:
    thread: ThreadPoolExecutor
    change: Future[Any] | None = None
    promised: Promised = field(default_factory=dict)


# Other threads, that of the change among them, see the database as it is.
_background: ContextVar[_Background | None] = ContextVar("background", default=None)


@contextmanager
def background_changes(db: Database) -> Iterator[None]:
    """Inside, a change may be left to finish by itself. Taking the write lock waits for it, and so does leaving."""
    if _background.get():
        yield
        return
    thread = ThreadPoolExecutor(1)
    token = _background.set(_Background(thread))
    try:
        yield
        await_background()
    except KeyboardInterrupt:
        db.is_interrupted = True
        raise
    finally:
        _background.reset(token)
        thread.shutdown()
        db.is_interrupted = False


def carry_out_change(db: Database, change: Callable[[Promise[Result]], Result]) -> Result:
    """The result of `change`. Within `background_changes`, as soon as it has promised one, if it does."""
    await_background()
    background = _background.get()
    if not background or db.is_locked:  # another thread would wait for the caller's lock for ever
        return change(lambda *_: None)
    promise: Future[tuple[Promised, Result]] = Future()
    running = background.thread.submit(change, lambda *promised: promise.set_result(promised))
    wait(list[Future[Any]]([promise, running]), return_when=FIRST_COMPLETED)
    if running.done():
        return running.result()
    background.change, (background.promised, result) = running, promise.result()
    return result


def promised() -> Promised:
    """Empty unless a change has been left to finish by itself."""
    background = _background.get()
    return background.promised if background else {}


def await_background() -> None:
    """Wait for that change, and raise its error if it had one."""
    if (background := _background.get()) and (change := background.change):
        background.change, background.promised = None, {}
        change.result()
