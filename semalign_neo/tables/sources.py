"""Whatever a user may give as a table: a path, a path with options, a DataFrame or records."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

import msgspec

from semalign_neo.errors import InputError
from semalign_neo.runtime.files import user_path
from semalign_neo.runtime.source import opened
from semalign_neo.tables.cells import as_text
from semalign_neo.tables.options import TableOptions


@dataclass(frozen=True)
class TableFile(TableOptions):
    """A table's path with its `sheet`, `encoding` or `columns`, for wherever a path alone would do."""

    file: str | os.PathLike[str]

    @property
    def path(self) -> Path:
        return user_path(os.fspath(self.file))

    @property
    def name(self) -> str:
        return self.path.name

    def __str__(self) -> str:
        return str(self.path)

    def checksum(self) -> str:
        digest = hashlib.sha256(msgspec.json.encode([dict(self.columns), self.sheets, self.encoding]))
        with opened(self.path, quiet=True) as stream:
            return hashlib.file_digest(stream, lambda: digest).hexdigest()


@dataclass(frozen=True)
class TableInMemory(TableOptions):
    header: list[str]
    rows: list[list[str]]
    path: ClassVar[None] = None
    name: ClassVar[str] = "the given table"

    def __str__(self) -> str:
        return self.name

    def checksum(self) -> str:
        return hashlib.sha256(msgspec.json.encode([self.header, self.rows])).hexdigest()


TableSource = TableFile | TableInMemory
TableLike = str | os.PathLike[str] | TableSource | Iterable[Any]  # a DataFrame is iterable


def table_source(given: TableLike, options: TableOptions | None = None) -> TableSource:
    """What `options` says wins over what a TableFile says."""
    if not isinstance(given, TableSource):
        given = TableFile(given) if isinstance(given, str | os.PathLike) else in_memory(given)
    if not options:
        return given
    return replace(
        given,
        columns={**given.columns, **options.columns},
        sheet=options.sheet or given.sheet,
        encoding=options.encoding or given.encoding,
    )


def optional_table(given: TableLike | None) -> TableSource | None:
    return None if given is None else table_source(given)


def table_sources(given: TableLike | None) -> list[TableSource]:
    """For a parameter that takes one table or a list of them. A list of records is one table."""
    if given is None:
        return []
    if isinstance(given, list | tuple) and all(map(_is_whole_table, given)):
        return [table_source(table) for table in given]
    return [table_source(given)]


def _is_whole_table(item: object) -> bool:
    if isinstance(item, list):
        return not any(
            isinstance(cell, str) or not isinstance(cell, Iterable | msgspec.Struct) for cell in item
        )
    return isinstance(item, str | os.PathLike | TableSource) or hasattr(item, "columns")


def in_memory(given: Any) -> TableInMemory:
    import pandas as pd
    import pyarrow as pa

    def cell(value: Any) -> str:
        if pd.api.types.is_list_like(value):
            return "\n".join(map(cell, value))
        text = "" if pd.isna(value) else as_text(value)
        text.encode()  # fails on half a character
        return text

    try:
        if isinstance(given, pd.DataFrame):
            named = [name for name in given.index.names if name is not None and name not in given.columns]
            frame = given.reset_index(named) if named else given
        elif hasattr(given, "__arrow_c_stream__") and hasattr(given, "columns"):  # Arrow, Polars
            frame = pd.DataFrame(pa.table(given).to_pydict(), dtype=object)
        elif isinstance(given, Mapping):
            frame = pd.DataFrame(dict(given), dtype=object)
        else:
            records = [
                msgspec.structs.asdict(row) if isinstance(row, msgspec.Struct) else row for row in given
            ]
            frame = pd.DataFrame(records, dtype=object)
        # pandas numbers the columns that have no names.
        header = [cell(name) if isinstance(name, str) else "" for name in frame.columns]
        return TableInMemory(
            header, [list(map(cell, row)) for row in frame.itertuples(index=False, name=None)]
        )
    except (TypeError, ValueError, AttributeError) as error:
        raise InputError(
            f"This {type(given).__name__} cannot be read as a table ({error}). "
            "Give a path, a DataFrame, or a list with a dict for each row."
        ) from error
