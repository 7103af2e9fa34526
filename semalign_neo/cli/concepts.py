"""`concepts`."""

from typing import Any

import click

import semalign_neo as sa
from semalign_neo.cli.common import database, overwrite_option
from semalign_neo.cli.group import cli
from semalign_neo.cli.output import emit, table
from semalign_neo.errors import InputError
from semalign_neo.runtime.files import user_path

SHOWN = 10


@cli.command()
@click.argument("names", metavar="NAME NAME...", nargs=-1, required=True)
@click.option("--output", metavar="FILE", help="Also write them: a table (.xlsx, .csv, .tsv) or SKOS (.ttl).")
@click.option("--findings", metavar="FILE", help="Write all contradictions and implied links as a table.")
@click.option("--iri", help="The IRI of the SKOS concept scheme.")
@overwrite_option
def concepts(names: tuple[str, ...], output: str | None, iri: str | None, **options: Any) -> None:
    """Cluster the links among several resources into one concept for each meaning."""
    from semalign_neo.publishing.concept_export import concept_output

    if output:  # refused before the work, not after
        path = concept_output(output, iri, options["overwrite"]).path
        if options["findings"] and user_path(options["findings"]).resolve() == path.resolve():
            raise InputError(f"{path} cannot hold both the concepts and the findings. Name two files.")
    elif iri:
        raise InputError("`iri` names a SKOS concept scheme. Give its .ttl file as `output`.")
    with database() as db:
        done = sa.concepts(db, *names, **options)
        if output:
            sa.export_concepts(db, output, iri=iri, overwrite=options["overwrite"])
    emit(done, lambda: _summary(done))


def _summary(done: "sa.Concepts") -> str:
    parts = [
        f"{done.concepts:,} concepts of {done.senses:,} senses, with {done.edges:,} edges from narrower to "
        f"broader. {done.links_left_out:,} exact or close links were left out."
    ]
    lists = (
        ("Accepted pairs that could not share a concept", done.accepted_apart, len(done.accepted_apart)),
        (
            "Contradictions: both are linked to a third sense, yet the cause speaks against their being the same",
            done.contradictions,
            SHOWN,
        ),
        ("Implied links: both are linked to a third sense, and not to each other", done.implied, SHOWN),
    )
    header = ["source", "via", "target", "confidence", "cause"]
    for title, findings, most in lists:
        if findings:
            rows = ([getattr(finding, name) for name in header] for finding in findings[:most])
            rest = f"\n… and {len(findings) - most:,} more; --findings FILE writes all." * (
                len(findings) > most
            )
            parts.append(f"{title}.\n{table(header, rows)}{rest}")
    return "\n\n".join(parts)
