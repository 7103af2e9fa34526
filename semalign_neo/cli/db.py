"""`db start`, `db stop`, `db dump` and `db load`."""

import click

import semalign_neo as sa
from semalign_neo.cli.common import location
from semalign_neo.cli.group import cli
from semalign_neo.cli.output import emit


@cli.group()
def db() -> None:
    """Keep the embedded server up, stop it, back it up or restore it."""


@db.command()
@click.option("--browser", is_flag=True, help="Also serve Neo4j Browser, on this machine only.")
def start(browser: bool) -> None:
    """Keep the server up until `db stop`, and print how any Neo4j client connects."""
    address = sa.start_server(location(), browser=browser)
    lines = [f"{name + ':':<10}{value}" for name, value in vars(address).items() if value]
    emit(address, "\n".join([*lines, "It stays up until `db stop`."]))


@db.command()
def stop() -> None:
    """Stop the server, as soon as no command is using it."""
    down = sa.stop_server(location())
    later = "Other commands are using the server. It stops when they end."
    emit({"stopped": down}, "The server is stopped." if down else later)


@db.command()
@click.argument("file")
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
def dump(file: str, overwrite: bool) -> None:
    """Write the whole database to FILE."""
    sa.dump_database(file, location(), overwrite=overwrite)
    emit({"file": file}, f"Dumped to {file}.")


@db.command()
@click.argument("file")
@click.option("--overwrite", is_flag=True, help="Replace a database that is not empty.")
def load(file: str, overwrite: bool) -> None:
    """Restore a database from a FILE that `db dump` wrote."""
    sa.load_database(file, location(), overwrite=overwrite)
    emit({"file": file}, f"Loaded {file}.")
