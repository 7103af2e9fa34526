"""The errors that a user can meet. Each message gives the place, the cause and what to do."""

from collections.abc import Collection, Sequence
from typing import Any


class SemAlignError(Exception):
    """The base of every error raised on purpose. The CLI prints it without a traceback."""

    exit_status = 1


class InputError(SemAlignError):
    """Bad usage or a bad file; nothing was changed."""

    exit_status = 2


class ColumnError(InputError):
    """A table's column cannot be found, or told from another."""


class ConflictError(InputError):
    """It would overrule `decisions` that its author had not seen, or break a limit together with them."""

    def __init__(self, message: str, decisions: Sequence[Any] = ()) -> None:
        super().__init__(message)
        self.decisions = decisions


class StoreError(SemAlignError):
    """The database cannot be started, reached or used."""


class SemAlignWarning(UserWarning):
    """The work was done, but its result may not be what was meant."""


def require_choice(given: object, what: str, choices: Collection[str]) -> None:
    """`what` has its article, as in "an engine"."""
    if not isinstance(given, str) or given not in choices:
        raise InputError(f"{given!r} is not {what}. Choose from {', '.join(choices)}.")
