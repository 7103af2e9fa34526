"""`align`."""

from typing import Any, get_args

import click

import semalign_neo as sa
from semalign_neo.alignment.methods import DEFAULT, METHODS
from semalign_neo.cli import common
from semalign_neo.cli.common import FILE
from semalign_neo.cli.group import cli
from semalign_neo.cli.judge_options import judge_options
from semalign_neo.cli.output import emit, table, with_words
from semalign_neo.cli.table_options import table_options
from semalign_neo.decisions import Cardinality
from semalign_neo.records import strength, strength_name
from semalign_neo.runtime.progress import counted, say

SHOWN = 10  # of the links that came and went
CHANGES = ("new", "gone", "changed")


@cli.command()
@click.argument("source")
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True)
@click.option("--method", metavar="NAME", help=f"{', '.join(METHODS)}.  [default: {DEFAULT}]")
@click.option("--model", metavar="FILE", help="A model made by `train`.")
@click.option("--columns", metavar="FILE", help="Your own features, for a model that was fitted to them.")
@click.option("--lemma", multiple=True, help="Only the pairs that share this lemma.")
@click.option("--lemmas", type=FILE, help="The same, from a list or a table.")
@common.candidates_option
@click.option(
    "--attach", is_flag=True, help="Link each SOURCE sense that stays unlinked to its parent in TARGET."
)
@common.threshold_options
@click.option(
    "--cardinality",
    type=click.Choice(get_args(Cardinality)),
    default="many-to-many",
    show_default=True,
)
@click.option("--changes", is_flag=True, help="List every link that is new, gone or changed.")
@click.option(
    "--learn/--no-learn", default=True, help="Let the verdicts on each pair move the shipped model."
)
@judge_options
@common.wordlist_option
@table_options("lemmas", "wordlist")
@common.settings_option
@common.engine_option
@common.encoder_options
@common.scheduler_option
def align(
    source: str,
    targets: tuple[str, ...],
    lemma: tuple[str, ...],
    lemmas: "sa.TableFile | None",
    changes: bool,
    **options: Any,
) -> None:
    """Replace the links between SOURCE and each TARGET."""
    words = None
    if lemma or lemmas:
        from semalign_neo.tables.word_list import read_words

        words = [*lemma, *(read_words(lemmas) if lemmas else ())]
    with common.database("semalign_neo.alignment.align") as db:
        from semalign_neo.alignment.search.hierarchy import require_hypernyms
        from semalign_neo.store.resources import resource
        from semalign_neo.store.snapshots import load_lexicon

        for target in targets[1:]:  # a misspelt or unfit one must not wait for the runs before it
            resource(db, target)
            if options["attach"]:
                require_hypernyms(load_lexicon(db, target))
        runs = []
        for target in targets:
            runs.append(sa.align(db, source, target, lemmas=words, **options))
            if len(runs) < len(targets):  # in case a later run fails
                say(f"The links from {source} to {target} are written.")
        reports = [_report(run, changes) for run in runs]
        texts = (_text(db, run, changes) for run in runs)
        emit(reports[0] if len(runs) == 1 else reports, lambda: "\n\n".join(texts))


def _report(run: "sa.Alignment", changes: bool) -> dict[str, Any]:
    report = dict(vars(run))
    for change in CHANGES:
        report |= {change: len(report[change])} | ({f"{change}_links": report[change]} if changes else {})
    return report


def _text(db: "sa.Database", run: "sa.Alignment", changes: bool) -> str:
    parts = [
        _links_text(db, run, changes),
        run.learning,
        run.judging,
        f"Terms of {run.source}: {run.outcomes}.",
    ]
    return "\n\n".join(str(part) for part in parts if part)


def _links_text(db: "sa.Database", run: "sa.Alignment", changes: bool) -> str:
    text = f"{run.source} to {run.target}: {counted(run.links, 'link')}"
    text += f" among {counted(run.candidates, 'candidate')}, by {run.method} (run {run.run})."
    if len(run.new) == run.links and not run.gone and not changes:
        return text
    text += f"\n{len(run.new):,} new, {len(run.gone):,} gone"
    text += f", {len(run.changed):,} changed in relation." if run.changed else "."
    shown = [
        (change, link) for change in CHANGES for link in getattr(run, change)[: None if changes else SHOWN]
    ]
    if len(shown) < len(run.new) + len(run.gone) + len(run.changed):
        text += " The first of each (--changes lists all):"
    sources = with_words(db, run.source, [link.source_id for _, link in shown])
    targets = with_words(db, run.target, [link.target_id for _, link in shown])
    rows = [
        (change, source, target, link.relation, strength(link))
        for (change, link), source, target in zip(shown, sources, targets, strict=True)
    ]
    header = ["", run.source, run.target, "relation", strength_name([*run.new, *run.gone, *run.changed])]
    return f"{text}\n\n{table(header, rows)}" if rows else text
