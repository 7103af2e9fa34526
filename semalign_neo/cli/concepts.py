"""`concepts`."""

from typing import Any

import click

import semalign_neo as sa
from semalign_neo.cli.common import database, overwrite_option
from semalign_neo.cli.group import cli
from semalign_neo.cli.output import emit, table, with_words
from semalign_neo.errors import InputError
from semalign_neo.runtime.files import user_path
from semalign_neo.runtime.progress import counted

SHOWN = 10
_LISTS = {
    "accepted_apart": ("Accepted pairs that could not share a concept", ["source", "target", "cause"]),
    "contradictions": (
        "Contradictions: both are linked to a third sense, yet the cause speaks against their being the same",
        ["source", "via", "target", "confidence", "cause"],
    ),
    "circular": (
        "Left out: the source is linked as narrower than the target, which other links put under it or beside it",
        ["source", "target", "confidence"],
    ),
    "implied": (
        "Implied links: both are linked to a third sense, and not to each other",
        ["source", "via", "target", "confidence"],
    ),
}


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
        emit(done, lambda: _summary(db, done))


def _summary(db: "sa.Database", done: "sa.Concepts") -> str:
    parts = [
        f"{counted(done.concepts, 'concept')} of {counted(done.senses, 'sense')}, with {counted(done.edges, 'edge')} "
        f"from narrower to broader. Exact or close links left out: {done.links_left_out:,}."
    ]
    for name, (title, header) in _LISTS.items():
        findings = getattr(done, name)
        if shown := findings if name == "accepted_apart" else findings[:SHOWN]:
            rows = ([_cell(db, finding, column) for column in header] for finding in shown)
            more = len(findings) - len(shown)
            rest = f"\n… and {more:,} more; --findings FILE writes all." if more else ""
            parts.append(f"{title}.\n{table(header, rows)}{rest}")
    return "\n\n".join(parts)


def _cell(db: "sa.Database", finding: object, column: str) -> object:
    value = getattr(finding, column)
    if column not in ("source", "via", "target"):
        return value
    resource, _, sense = value.partition(":")
    return f"{resource}: {with_words(db, resource, [sense])[0]}"
