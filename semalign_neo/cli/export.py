"""`export`."""

from typing import Any

import click

import semalign_neo as sa
from semalign_neo.cli.common import database, overwrite_option
from semalign_neo.cli.group import cli
from semalign_neo.cli.output import emit
from semalign_neo.publishing.formats import FORMATS
from semalign_neo.runtime.progress import counted


@cli.command()
@click.argument("source")
@click.argument("target", nargs=-1, required=True)
@click.option(
    "--format",
    type=click.Choice(FORMATS),
    help="table is your own, with link columns added; lmf is SOURCE as a wordnet. "
    "Not needed for FILE.sssom.tsv, .ttl, .tsv or .xml.",
)
@click.option("--output", metavar="FILE", required=True, help="A table may be .xlsx, .csv or .tsv.")
@click.option("--min-confidence", type=float, help="Only links of this confidence, and reviewed ones.")
@click.option("--min-score", type=float, help="Only links of this score, and reviewed ones.")
@click.option("--reviewed-only", is_flag=True, help="Only links that a reviewer accepted.")
@click.option(
    "--non-matches", is_flag=True, help="Also rejected pairs, and senses confirmed to match nothing."
)
@click.option("--licence", "--license", "licence", metavar="URL", help="The licence of the links themselves.")
@click.option("--iri", help="The IRI under which the set of links is published.")
@overwrite_option
def export(**options: Any) -> None:
    """Write the links from SOURCE to each TARGET to a file."""
    with database() as db:
        done = sa.export(db, **options)
    others = f" and {counted(done.non_matches, 'non-match')}" if options["non_matches"] else ""
    emit(done, f"Wrote {counted(done.links, 'link')}{others} to {done.file}.")
