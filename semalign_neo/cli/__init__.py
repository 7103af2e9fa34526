"""The command line: arguments in, tables or JSON out. Nothing heavy is imported until a command runs."""

import io
import os
import sys
from importlib import import_module

import click

from semalign_neo.cli.group import cli
from semalign_neo.cli.start_up import collect_garbage_less_often, keep_interrupts, switch_threads_sooner
from semalign_neo.errors import InputError, SemAlignError
from semalign_neo.runtime.progress import messages_on_stderr

# The modules of this package that add commands to the group, in the order of the help.
_MODULES = [
    "resources",
    "align",
    "classify",
    "evaluate",
    "inspect",
    "concepts",
    "export",
    "review",
    "query",
    "demo",
    "db",
]


for _module in _MODULES:
    import_module(f"{__name__}.{_module}")


def _require_text(arguments: list[str]) -> None:
    for argument in arguments:
        if argument.encode(errors="replace").decode() != argument and not os.path.lexists(argument):
            raise InputError(
                f"The argument {os.fsencode(argument)!r} is not UTF-8 text. Set your terminal to UTF-8."
            )


def main(arguments: list[str] | None = None) -> None:
    collect_garbage_less_often()
    switch_threads_sooner()
    keep_interrupts()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        _require_text(sys.argv[1:] if arguments is None else arguments)
        with messages_on_stderr():
            cli.main(arguments, prog_name="semalign-neo")
    except SemAlignError as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(error.exit_status)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}." if error.filename else error
        click.echo(f"Error: {cause}", err=True)
        sys.exit(2 if isinstance(error, FileNotFoundError | IsADirectoryError | NotADirectoryError) else 1)
