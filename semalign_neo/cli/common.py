"""The options that every command takes, and those that several share."""

import json
import os
from collections.abc import Callable
from typing import Any, TypeVar, get_args

import click

import semalign_neo as sa
from semalign_neo.alignment.methods import CandidateChoice
from semalign_neo.cli.start_up import load_driver_without_pandas
from semalign_neo.engines import EngineChoice
from semalign_neo.runtime.progress import LOGGER

Function = TypeVar("Function", bound=Callable[..., Any])


def _remember(context: click.Context, option: click.Parameter, value: Any) -> None:
    if value:
        context.meta[str(option.name)] = value


def _limit_memory(context: click.Context, option: click.Parameter, value: str | None) -> None:
    if value:
        os.environ["SEMALIGN_MEMORY"] = value  # the embedded server's process reads it too


def _set_verbosity(context: click.Context, option: click.Parameter, given: bool) -> None:
    if given:
        LOGGER.setLevel("DEBUG" if option.name == "verbose" else "WARNING")


def shared_options(function: Function) -> Function:
    """They may stand before or after the command's name, and are not passed to its function."""
    verbosity: dict[str, Any] = {"is_flag": True, "expose_value": False, "callback": _set_verbosity}
    for option in (
        click.option("--quiet", help="No messages or progress; only warnings and errors.", **verbosity),
        click.option("--verbose", help="Also tell the details of each step.", **verbosity),
        click.option(
            "--memory",
            metavar="SIZE",
            expose_value=False,
            callback=_limit_memory,
            help="Memory limit, such as 6G (or SEMALIGN_MEMORY).",
        ),
        click.option(
            "--json",
            is_flag=True,
            expose_value=False,
            callback=_remember,
            help="One JSON document on stdout.",
        ),
        click.option(
            "--db",
            metavar="FOLDER|URI",
            expose_value=False,
            callback=_remember,
            help="The database (or SEMALIGN_DB).",
        ),
    ):
        function = option(function)
    return function


def location() -> str | None:
    return click.get_current_context().meta.get("db")


def database() -> "sa.Database":
    load_driver_without_pandas()
    return sa.connect(location())


def assignments(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    """The callback of a repeated NAME=VALUE option."""
    if wrong := [each for each in given if "=" not in each]:
        raise click.BadParameter(f"write {wrong[0]!r} as NAME=VALUE")
    return dict(each.split("=", 1) for each in given)


def typed_assignments(
    context: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> dict[str, Any]:
    """The same, with a value read as JSON where it is JSON."""
    return {name: _json_or_text(text) for name, text in assignments(context, option, given).items()}


def _json_or_text(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return text


candidates_option = click.option(
    "--candidates",
    type=click.Choice(get_args(CandidateChoice)),
    help="`all` also compares senses that share no lemma.  [default: all for your own resource, else lemmas]",
)
engine_option = click.option(
    "--engine",
    type=click.Choice(get_args(EngineChoice)),
    default="auto",
    help="auto takes GDS for the papers' methods, in jobs of under half a minute.",
)
wordlist_option = click.option(
    "--wordlist",
    type=click.Path(exists=True, dir_okay=False),
    multiple=True,
    help="Across languages: a table of SOURCE words and their TARGET translations, under a header.",
)
encoder_option = click.option(
    "--encoder", metavar="NAME|FOLDER", help="A sentence encoder: a hub name or a folder."
)
device_option = click.option(
    "--device",
    metavar="NAME",
    help="Where the encoder runs, such as cpu or cuda:1. [default: a GPU, if one can be used]",
)
overwrite_option = click.option(
    "--overwrite", is_flag=True, help="Replace a file that is not an untouched output of ours."
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Spread the work over this Dask scheduler."
)
settings_option = click.option(
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    callback=typed_assignments,
    help="Another parameter of the method, such as seeds=paper or lambda=4.",
)
