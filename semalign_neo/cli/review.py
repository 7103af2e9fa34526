"""`review`."""

import sys
from pathlib import Path
from typing import Any

import click

import semalign_neo as sa
from semalign_neo.cli.common import database
from semalign_neo.cli.group import cli
from semalign_neo.cli.output import emit, table
from semalign_neo.cli.table_options import reading_options
from semalign_neo.runtime.progress import counted, say


@cli.command()
@click.argument("source")
@click.argument("target")
@click.option(
    "--export",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a sheet to fill in: .xlsx, .csv or .tsv.",
)
@click.option(
    "--import",
    "import_",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Save a sheet's verdicts, all or none.",
)
@click.option("--list", "list_", is_flag=True, help="List the decisions, and the sample's precision.")
@click.option("--stale", is_flag=True, help="List only the decisions that need another look.")
@click.option("--history", is_flag=True, help="List all that was ever said, by whom and when.")
@click.option("--confirm", is_flag=True, help="Confirm the stale decisions as they stood.")
@click.option(
    "--reviewer", default="", metavar="NAME", help="Who decides, on the page or in rows that name nobody."
)
@click.option(
    "--overwrite", is_flag=True, help="Import over others' decisions, or export over an edited file."
)
@reading_options()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, help="The page's port; by default a free one."
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def review(
    source: str,
    target: str,
    export: Path | None,
    import_: Path | None,
    list_: bool,
    stale: bool,
    history: bool,
    confirm: bool,
    reviewer: str,
    overwrite: bool,
    port: int,
    no_browser: bool,
    **reading: Any,
) -> None:
    """Check the links on a local page, or in a spreadsheet."""
    if sum(map(bool, (export, import_, history, confirm or list_ or stale))) > 1:
        raise click.UsageError("Give only one of --export, --import, --list, --history and --confirm.")
    with database() as db:
        if export:
            rows = sa.export_review(db, source, target, export, overwrite=overwrite)
            emit({"file": export, "rows": rows}, f"Wrote {counted(rows, 'row')} to {export}.")
        elif import_:
            done = sa.import_review(
                db, source, target, import_, reviewer=reviewer, overwrite=overwrite, **reading
            )
            emit(done, lambda: _imported(done, source, target))
        elif confirm:
            confirmation = sa.confirm(db, source, target, reviewer=reviewer)
            emit(confirmation, lambda: _confirmed(confirmation, source, target))
        elif history:
            sa.review_sample(db, source, target)  # names a misspelt resource
            said = sa.history(db, source, target)
            emit(
                {"history": said},
                lambda: _table(said, source, target) if said else "Nothing has been said yet.",
            )
        elif list_ or stale:
            sample = sa.sample_precision(db, source, target)
            found = sa.decisions(db, source, target, stale=stale or None)
            agreed = sa.review_agreement(db, source, target)
            emit(
                {"decisions": found, "sample": sample, "agreement": agreed},
                lambda: "\n\n".join([_listed(found, sample, source, target), *map(_agreed, agreed)]),
            )
        else:
            with sa.review_page(db, source, target, reviewer=reviewer, port=port) as page:
                emit({"url": page.url}, page.url)
                say("Every decision is saved at once. Ctrl-C stops the page.")
                if sys.stdout.isatty() and not no_browser:
                    page.open_in_browser()
                page.wait()


def _table(found: "list[sa.Decision]", source: str, target: str) -> str:
    def sense(id_: str | None, lemmas: list[str], gloss: str) -> str:
        return f"{id_} ({', '.join(lemmas[:3])}) {gloss[:120]}" if id_ else ""

    rows = (
        (
            sense(each.source_id, each.source_lemmas, each.source_gloss),
            sense(each.target_id, each.target_lemmas, each.target_gloss),
            f"{each.relation or each.verdict}{' (stale)' * each.stale}",
            each.reviewer + (f" (confirmed by {each.confirmed_by})" if each.confirmed_by else ""),
            each.time[:10],
            "; ".join(filter(None, (each.comment, *each.remarks))),
        )
        for each in found
    )
    return table([source, target, "verdict", "reviewer", "date", "comment"], rows)


def _listed(found: "list[sa.Decision]", sample: "sa.Precision", source: str, target: str) -> str:
    stale = sum(each.stale for each in found)
    parts = [_table(found, source, target)] if found else []
    parts.append(f"{counted(len(found), 'decision')} listed, and {stale:,} to look at again.")
    if sample.judged:
        parts.append(
            f"Precision {sample.precision:.0%} (95% interval {sample.low:.0%} to {sample.high:.0%}), "
            f"from a random {sample.judged:,} of the method's {sample.links:,} links."
        )
    return "\n\n".join(parts)


def _agreed(agreement: "sa.Agreement") -> str:
    kappa = "" if agreement.kappa is None else f" (Cohen's kappa {agreement.kappa:.2f})"
    return (
        f"{' and '.join(agreement.reviewers)} agree on whether to link in {agreement.agreed:,} of the "
        f"{agreement.judged:,} cases that both judged{kappa}, and on the relation too in {agreement.same_relation:,}."
    )


def _confirmed(done: "sa.Confirmation", source: str, target: str) -> str:
    text = f"Confirmed {counted(len(done.confirmed), 'decision')}."
    if done.left:
        text += (
            " These stay stale, since a sense has gone or was renamed, or a newer decision says otherwise:"
        )
        text += f"\n\n{_table(done.left, source, target)}"
    return text


def _imported(done: "sa.ReviewImport", source: str, target: str) -> str:
    text = f"Saved {counted(done.saved, 'decision')}; {done.unchanged:,} unchanged, {done.withdrawn:,} withdrawn."
    if places := done.comments_without_verdict:
        text += f"\nSaved as comments, with no verdict: {'; '.join(places)}."
    return (
        f"{text}\nThey replace these:\n\n{_table(done.replaced, source, target)}" if done.replaced else text
    )
