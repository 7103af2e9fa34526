"""Messages, warnings and progress bars. The logger `semalign_neo` decides how much is told."""

import logging
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from semalign_neo.errors import SemAlignWarning

LOGGER = logging.getLogger("semalign_neo")
_inside_a_bar: ContextVar[bool] = ContextVar("inside_a_bar", default=False)
# The bars open in any thread share a line, on which the latest is drawn. Each has its id, since all compare equal.
_bars: list[tuple[int, Any]] = []


class _Stderr(logging.Handler):
    """Writes to whatever `sys.stderr` is at the moment, which notebooks and tests replace."""

    def emit(self, record: logging.LogRecord) -> None:
        is_drawn = any(bar.last_print_t > bar.start_t for _, bar in _bars)
        sys.stderr.write("\n" * is_drawn + f"{record.getMessage()}\n")
        sys.stderr.flush()


def counted(count: int, noun: str) -> str:
    """Such as "1 link" and "2,000 links"."""
    ending = "" if count == 1 else "es" if noun.endswith(("ch", "s")) else "s"
    return f"{count:,} {noun}{ending}"


def say(message: str) -> None:
    """Tell what is being done, where the user would otherwise wait or wonder."""
    _log(logging.INFO, message)


def detail(message: str) -> None:
    """Tell what only someone who is looking into a run wants to know."""
    _log(logging.DEBUG, message)


def warn(message: str) -> None:
    """Tell that the result may not be what the user meant."""
    warnings.warn(message, SemAlignWarning, stacklevel=2)


def _log(level: int, message: str) -> None:
    if LOGGER.hasHandlers():
        LOGGER.log(level, message)
    elif level >= (LOGGER.level or logging.INFO):  # a script with no logging still hears of long steps
        _Stderr().handle(logging.makeLogRecord({"msg": message}))


@contextmanager
def messages_on_stderr() -> Iterator[None]:
    """Show messages and our warnings as plain lines, as a command does."""
    before = LOGGER.level, LOGGER.handlers, LOGGER.propagate
    show_others = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any) -> None:
        if issubclass(category, SemAlignWarning):
            LOGGER.warning(f"Warning: {message}")
        else:
            show_others(message, category, *place)

    LOGGER.setLevel(logging.INFO)
    LOGGER.handlers, LOGGER.propagate = [_Stderr()], False
    try:
        with warnings.catch_warnings(action="default", category=SemAlignWarning):
            warnings.showwarning = show  # type: ignore[assignment]
            yield
    finally:
        level, LOGGER.handlers, LOGGER.propagate = before
        LOGGER.setLevel(level)


@contextmanager
def quiet() -> Iterator[None]:
    """Hide the bars of steps that are part of a longer one."""
    token = _inside_a_bar.set(True)
    try:
        yield
    finally:
        _inside_a_bar.reset(token)


@contextmanager
def progress(step: str, total: int | None, unit: str) -> Iterator[Callable[[int], object]]:
    """Yield a function that advances a bar with the time left. A step that ends quickly shows none."""
    if _inside_a_bar.get() or LOGGER.level > logging.INFO:
        yield lambda done: None
        return
    from tqdm import tqdm

    started = time.monotonic()
    pause = 0.5 if sys.stderr.isatty() else 15
    pace: dict[str, Any] = {"delay": 2, "mininterval": pause, "smoothing": 0.05}
    with tqdm(desc=step, total=total, unit=f" {unit}", unit_scale=True, position=0, **pace) as bar:

        def advance(done: int) -> None:
            if _bars[-1][1] is bar:
                bar.update(done)
            else:
                bar.n += done

        _bars.append((id(bar), bar))
        try:
            yield advance
        finally:
            _bars.remove((id(bar), bar))
    detail(f"{step}: {bar.n:,} {unit} in {time.monotonic() - started:.1f} s.")


def duration(seconds: float) -> str:
    unit, size = ("hours", 3600) if seconds > 7200 else ("minutes", 60) if seconds > 120 else ("s", 1)
    return f"{max(1, round(seconds / size)):,} {unit}"
