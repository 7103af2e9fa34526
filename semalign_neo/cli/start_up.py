"""What a command may do to its own process, and a library may not."""

import _thread
import atexit
import gc
import sys
import threading
from importlib import import_module


def collect_garbage_less_often() -> None:
    """Most objects here are modules and records that live to the end, where none needs collecting."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def switch_threads_sooner() -> None:
    """The thread that feeds Neo4j otherwise waits 5 ms for the one that computes, at every step of every query."""
    sys.setswitchinterval(0.001)


def keep_interrupts() -> None:
    """Python drops a Ctrl-C that falls inside a `__del__`, as it does any error there. Send it again."""

    def resend(dropped: "sys.UnraisableHookArgs") -> None:
        if dropped.exc_type is KeyboardInterrupt:
            threading.Timer(0.05, _thread.interrupt_main).start()  # at once, it would be dropped here
        else:
            sys.__unraisablehook__(dropped)

    sys.unraisablehook = resend


def load_driver_without_pandas() -> None:
    """Neo4j's driver imports pandas in case a parameter is a DataFrame, which takes a third of a short command."""
    if "pandas" not in sys.modules:
        sys.modules["pandas"] = None  # type: ignore[assignment]  # so that importing it fails
        try:
            import_module("neo4j")
        finally:
            del sys.modules["pandas"]
