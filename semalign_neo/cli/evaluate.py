"""`evaluate`, `train`, `gold` and `disambiguation`."""

from typing import Any, get_args

import click

import semalign_neo as sa
from semalign_neo.alignment.methods import DEFAULT, METHODS
from semalign_neo.cli import common
from semalign_neo.cli.common import FILE
from semalign_neo.cli.evaluation_tables import TABLES, p_value, span
from semalign_neo.cli.group import cli
from semalign_neo.cli.judge_options import judge_options
from semalign_neo.cli.output import cell, emit
from semalign_neo.cli.table_options import table_options
from semalign_neo.cli.tables import FORMATS, formatted
from semalign_neo.evaluation import Setup
from semalign_neo.ontologization import DISAMBIGUATORS

_format = click.option("--format", type=click.Choice(FORMATS), default="text", help="How tables are printed.")
_seed = click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
_output = click.option("--output", metavar="FILE", required=True)
_partial = click.option(
    "--partial", is_flag=True, help="Accept gold of which much does not fit the resources."
)
_gold = click.option(
    "--gold", type=FILE, multiple=True, help="Labelled pairs.  [default: the review decisions]"
)
_labels_and_features = common.combined(
    table_options("gold", "wordlist"),
    common.wordlist_option,
    _gold,
    click.option("--reviewed", is_flag=True, help="Add the review decisions to --gold; they overrule it."),
    _partial,
    common.settings_option,
    click.option(
        "--feature", "features", metavar="NAME", multiple=True, help="One more feature for a classifier."
    ),
    click.option(
        "--columns", type=FILE, help="Your own features: source_id, target_id and a column for each."
    ),
    common.engine_option,
    common.encoder_options,
    common.overwrite_option,
)


@cli.command()
@click.argument("source")
@click.argument("target")
@click.option(
    "--method", "methods", metavar="NAME", multiple=True, help=f"{', '.join(METHODS)}.  [default: {DEFAULT}]"
)
@click.option("--model", "models", type=FILE, multiple=True, help="A model made by `train`.")
@click.option(
    "--setup",
    type=click.Choice(get_args(Setup)),
    default="auto",
    help="auto scores a method as `align` would run it, but cross-validates one "
    "that must be fitted or has seen the labels.",
)
@click.option("--folds", default=5, show_default=True, help="For cross-validation.")
@click.option("--items", default=100, show_default=True, help="Source senses to tune on, for --setup tuned.")
@click.option(
    "--tune-on", type=(str, str, FILE), metavar="SOURCE TARGET FILE", help="Fit to another pair's gold."
)
@_seed
@common.candidates_option
@common.threshold_options
@click.option(
    "--show",
    type=click.Choice(list(TABLES)),
    multiple=True,
    help="The tables to print.  [default: scores, and in text tests]",
)
@_format
@click.option(
    "--pairs",
    "pairs_file",
    metavar="FILE",
    help="Write every pair's features and predictions (.tsv, .csv, .xlsx).",
)
@click.option(
    "--curve", "curve_file", metavar="FILE", help="Plot precision against recall (.png, .pdf, .svg)."
)
@click.option("--surface", "surface_file", metavar="FILE", help="Plot SemAlign's F1 over β and θ.")
@judge_options
@_labels_and_features
def evaluate(show: tuple[str, ...], format: str, **options: Any) -> None:
    """Score methods on labelled pairs. No link is written."""
    if format == "csv" and len(show) > 1:
        raise click.UsageError("CSV holds one table. Give --show once.")
    with common.database() as db:
        done = sa.evaluate(db, errors="errors" in show, **options)

    def text() -> str:
        parts = [_summary(done)] if format == "text" else []
        for name in show or (["scores", "tests"] if parts and done.differences else ["scores"]):
            header, *rows = TABLES[name](done, format == "csv")
            parts.append(formatted(header, rows, format))
        return "\n\n".join(parts)

    emit(done, text)


def _summary(done: "sa.Evaluation") -> str:
    notes = {
        "rows left out because an id names no sense": done.unresolved,
        "pairs that are no candidates, scored as unlinked": done.not_candidates,
        "more pairs tuned on and not scored": done.tuning_pairs,
    }
    text = f"{done.source} to {done.target} on {cell(done.gold)}: {done.pairs:,} pairs, {done.links:,} of them links."
    if any(result.setup.startswith("cross") for result in done.methods.values()):
        text += f" {done.folds} folds by lemma, seed {done.seed}."
    if done.judging:
        text += f"\n{done.judging}"
    return text + "".join(f"\n  {note}: {count:,}" for note, count in notes.items() if count)


@cli.command()
@click.argument("inputs", metavar="SOURCE TARGET | FILE...", nargs=-1, required=True)
@_output
@click.option("--language", metavar="CODE", help="Learn from MWSA files in this language, with no database.")
@click.option(
    "--method",
    metavar="NAME",
    help=f"Any that can be fitted.  [default: {DEFAULT}; with features, logistic; for files, gloss]",
)
@_labels_and_features
def train(inputs: tuple[str, ...], language: str | None, **options: Any) -> None:
    """Fit a method to labelled pairs, and save it for `align --model`."""
    if language:
        del options["engine"]
        if unusable := [
            name for name in ("gold", "reviewed", "partial", "columns", "wordlist") if options.pop(name)
        ]:
            raise click.UsageError(f"--{unusable[0]} is for two resources, and --language for MWSA files.")
        encoding = click.get_current_context().params["encoding"]
        files = [sa.TableFile(path, encoding=encoding) for path in inputs]
        done = sa.train_on_glosses(files, language, **options)
    elif len(inputs) == 2:
        with common.database() as db:
            done = sa.train(db, *inputs, **options)
    else:
        raise click.UsageError("Name two resources, or MWSA files and their --language.")
    values = "".join(f"\n  {name}: {cell(value)}" for name, value in done.parameters.items())
    emit(
        done,
        f"{done.file}: {done.method} fitted to {done.pairs:,} pairs, {done.links:,} of them links.{values}",
    )


@cli.group()
def gold() -> None:
    """Describe or build a gold set."""


@gold.command()
@click.argument("source")
@click.argument("target")
@_gold
@table_options("gold")
@_partial
@_format
def describe(format: str, **options: Any) -> None:
    """Count a gold set's links and candidates."""
    with common.database() as db:
        _statistics(sa.describe_gold(db, **options), format)


@gold.command()
@click.argument("source")
@click.argument("target")
@click.option("--via", "pivot", metavar="NAME", required=True, help="The pivot resource.")
@click.option("--source-gold", type=FILE, required=True, help="Labelled pairs of SOURCE and the pivot.")
@click.option("--target-gold", type=FILE, required=True, help="Labelled pairs of TARGET and the pivot.")
@table_options("source_gold", "target_gold")
@_output
@common.overwrite_option
@_partial
def pivot(**options: Any) -> None:
    """Build one from two gold sets that share a resource."""
    with common.database() as db:
        _statistics(sa.pivot_gold(db, **options), "text")


@gold.command()
@click.argument("source", metavar="WIKTIONARY")
@click.argument("target", metavar="WIKIPEDIA")
@_output
@common.overwrite_option
def wikipedia(**options: Any) -> None:
    """Build one from the German Wiktionary's links to Wikipedia."""
    with common.database() as db:
        _statistics(sa.wikipedia_gold(db, **options), "text")


def _statistics(done: "sa.GoldStatistics", format: str) -> None:
    header = [name.replace("_", " ") for name in vars(done)]
    emit(done, formatted(header, [list(vars(done).values())], format))


@cli.command()
@click.argument("name")
@click.option("--gold", type=FILE, required=True, help="Tagged gloss words: source_id, word, target_id.")
@table_options("gold")
@click.option(
    "--disambiguator",
    "disambiguators",
    type=click.Choice(DISAMBIGUATORS),
    multiple=True,
    help="[default: first and encoder]",
)
@click.option(
    "--held-out", is_flag=True, help="Only the half of WordNet's glosses that the default was not set on."
)
@click.option("--sample", type=click.IntRange(1), help="Only so many words, drawn at random.")
@_seed
@_format
@common.encoder_options
def disambiguation(format: str, **options: Any) -> None:
    """Score the disambiguators of `ontologize` on tagged gloss words."""
    with common.database() as db:
        done = sa.evaluate_disambiguation(db, **options)
    header = ["disambiguator", "words", "accuracy", "95%", "McNemar p against the first row"]
    rows = [
        (name, done.words, each.accuracy, span(each.interval), p_value(each.mcnemar_p, format == "csv"))
        for name, each in done.disambiguators.items()
    ]
    emit(done, lambda: formatted(header, rows, format))
