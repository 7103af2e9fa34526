"""`--column`, `--sheet` and `--encoding`, for every command that reads a table."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

import click

import semalign_neo as sa
from semalign_neo.cli.common import Function, assignments, combined
from semalign_neo.errors import ColumnError, InputError

encoding_option = click.option("--encoding", help="The file's character encoding, if it is not Unicode.")


def reading_options(columns: str = "columns") -> Callable[[Function], Function]:
    """They are passed on as `sheet`, `encoding` and the given name."""
    column = click.option(
        "--column",
        columns,
        metavar="FIELD=COLUMN",
        multiple=True,
        callback=assignments,
        help="The table's column, by header or by number from 1, such as lemma=Stichwort or lemma=2.",
    )
    sheet = click.option("--sheet", multiple=True, help="The workbook's sheet; several are read as one.")
    return combined(column, sheet, encoding_option)


def table_options(*parameters: str) -> Callable[[Function], Function]:
    """The command gets each path in these parameters as a TableFile with the options.

    Its other tables, of features and of gold to tune on, have their own headers and sheets, and share the encoding.
    """

    def decorate(command: Function) -> Function:
        @wraps(command)
        def with_tables(
            column: dict[str, str], sheet: tuple[str, ...], encoding: str | None, **given: Any
        ) -> None:
            def table(path: str) -> "sa.TableFile":
                return sa.TableFile(path, columns=column, sheet=sheet, encoding=encoding)

            for name in parameters:
                if paths := given[name]:
                    given[name] = (
                        [table(path) for path in paths] if isinstance(paths, tuple) else table(paths)
                    )
            if encoding and given.get("columns"):
                given["columns"] = sa.TableFile(given["columns"], encoding=encoding)
            if encoding and given.get("tune_on"):
                *names, path = given["tune_on"]
                given["tune_on"] = (*names, sa.TableFile(path, encoding=encoding))
            try:
                command(**given)
            except ColumnError as error:  # on these commands, --columns is something else
                raise InputError(str(error).replace("`columns`", "--column")) from None

        return cast(Function, reading_options("column")(with_tables))

    return decorate
