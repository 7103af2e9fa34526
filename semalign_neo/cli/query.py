"""`query`."""

import sys
from typing import Any

import click

import semalign_neo as sa
from semalign_neo.cli.common import database, typed_assignments
from semalign_neo.cli.group import cli
from semalign_neo.cli.output import emit, table


@cli.command()
@click.argument("cypher")
@click.option(
    "--param",
    "parameters",
    metavar="NAME=VALUE",
    multiple=True,
    callback=typed_assignments,
    help="A value for $NAME: JSON, or else text.",
)
@click.option("--write", is_flag=True, help="Allow the query to change the database.")
def query(cypher: str, **options: Any) -> None:
    """Run Cypher, read-only unless --write. CYPHER may be - for standard input."""
    text = sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape") if cypher == "-" else cypher
    with database() as db:
        rows = sa.query(db, text, **options)
    emit(rows, lambda: table(list(rows[0]), (list(row.values()) for row in rows)) if rows else "No rows.")
