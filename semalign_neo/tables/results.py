"""An empty list of results that still knows its columns, for `dataframe`."""

from collections.abc import Callable, Iterable
from functools import wraps
from inspect import signature
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., list[Any]])


class NoResults(list[Any]):
    def __init__(self, columns: Iterable[str]) -> None:
        self.columns = list(columns)


def keeps_columns(record: type[Any]) -> Callable[[Function], Function]:
    """For a function that returns a list of this Struct or dataclass."""

    def decorate(function: Function) -> Any:
        @wraps(function)
        def with_columns(*arguments: Any, **options: Any) -> list[Any]:
            return function(*arguments, **options) or NoResults(signature(record).parameters)

        return with_columns

    return decorate
