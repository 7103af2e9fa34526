"""The database, and the options that several commands share."""

import json
from collections.abc import Callable
from functools import reduce
from importlib import import_module
from typing import Any, TypeVar, get_args

import click

import semalign_neo as sa
from semalign_neo.alignment.methods import CandidateChoice
from semalign_neo.cli.start_up import load_driver_without_pandas
from semalign_neo.engines import EngineChoice

Function = TypeVar("Function", bound=Callable[..., Any])


FILE = click.Path(exists=True, dir_okay=False)


def combined(*options: Callable[[Any], Any]) -> Callable[[Function], Function]:
    """One decorator for several, in the order of the help."""
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


def location() -> str | None:
    return click.get_current_context().meta.get("db")


def database(*modules: str) -> "sa.Database":
    """If its server has to start, the `modules` that the command will need are loaded meanwhile."""
    load_driver_without_pandas()
    return sa.connect(location(), meanwhile=lambda: list(map(import_module, modules)))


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
    type=FILE,
    multiple=True,
    help="Across languages: a table of SOURCE words and their TARGET translations, under a header.",
)
encoder_options = combined(
    click.option("--encoder", metavar="NAME|FOLDER", help="A sentence encoder: a hub name or a folder."),
    click.option(
        "--device",
        metavar="NAME",
        help="Where the encoder runs, such as cpu or cuda:1. [default: a GPU, if one can be used]",
    ),
)
threshold_options = combined(
    click.option("--threshold", type=float, help="θ; for a model, the least confidence."),
    click.option("--beta", type=float, help="β, the weight of SemAlign's definitional half."),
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
