"""`import`, `ontologize`, `status`, `remove` and `clear-cache`."""

from collections.abc import Iterator
from typing import Any

import click

import semalign_neo as sa
from semalign_neo.cli.common import database, encoder_options, scheduler_option
from semalign_neo.cli.group import cli
from semalign_neo.cli.output import emit, table
from semalign_neo.cli.table_options import reading_options
from semalign_neo.ontologization import DISAMBIGUATORS
from semalign_neo.readers import KINDS
from semalign_neo.runtime.progress import counted


@cli.command("import")
@click.argument("path", nargs=-1)
@click.option(
    "--resource",
    "kind",
    metavar="KIND",
    required=True,
    help=f"One of {', '.join(KINDS)}.",
)
@click.option("--name", help="Its name in the database: by default wn, wt, wp or ow, or your file's name.")
@click.option("--language", metavar="CODE", help="The language to read, such as de.")
@click.option("--gloss-language", metavar="CODE", help="The language of the definitions, if it is another.")
@click.option("--version", help="Its version; for WordNet with no PATH, 3.0 or 3.1.")
@click.option("--licence", "--license", "licence", help="Its licence, for exports.")
@click.option("--base-iri", metavar="IRI", help="What an id is appended to, for exports.")
@reading_options()
@click.option("--gloss-corpus", metavar="PATH", help="The Princeton Gloss Corpus, for WordNet's gloss edges.")
@click.option("--only-lemmas-of", metavar="NAME", help="Keep only what this resource could match.")
def import_(path: tuple[str, ...], **options: Any) -> None:
    """Read a dictionary from files, a folder or a URL; with no PATH, fetch its usual release."""
    with database() as db:
        done = sa.import_resource(db, path=path or None, **options)
    skipped = "".join(f"\n  {count:>9,}  {reason}" for reason, count in done.skipped.items())
    skipped = skipped and f"\nSkipped or mended:{skipped}"
    senses, relations = counted(done.senses, "sense"), counted(done.relations, "relation")
    emit(done, f"{done.resource}: {senses}, {relations} between senses{skipped}")


@cli.command()
@click.argument("name")
@click.option(
    "--disambiguator",
    type=click.Choice(DISAMBIGUATORS),
    default="encoder",
    show_default=True,
)
@encoder_options
@scheduler_option
def ontologize(**options: Any) -> None:
    """Link a resource's glosses and word-level relations to its senses."""
    with database() as db:
        done = sa.ontologize(db, **options)
    origins = [
        (origin, kind, count := getattr(done, f"{origin}_{kind}"), f"{count / max(done.edges, 1):.1%}")
        for origin in ("definition", "relation")
        for kind in ("ambiguous", "unambiguous")
    ]
    summary = (
        f"{options['name']}: {done.edges:,} edges beside its own {done.relations:,} relations; "
        f"{done.isolated:,} of {done.senses:,} senses ({done.isolated / done.senses:.1%}) are isolated."
    )
    emit(done, lambda: f"{summary}\n\n{table(['origin', 'word', 'edges', 'share'], origins)}")


@cli.command()
def status() -> None:
    """List the resources, the alignments and the caches."""
    with database() as db:
        found = sa.status(db)

    def text() -> str:
        fields = ["name", "kind", "language", "version", "senses", "relations", "disambiguator", "edges"]
        parts = [
            table(fields, ([getattr(each, field) for field in fields] for each in found.resources))
            if found.resources
            else "No resources yet; start with `import`."
        ]
        if found.alignments:
            parts.append(table(list(found.alignments[0]), (list(each.values()) for each in found.alignments)))
        if reminders := list(_reminders(found)):
            parts.append("\n".join(reminders))
        if made := found.concepts:
            again = " Links have changed since: run `concepts` again." * made["outdated"]
            parts.append(
                f"{counted(made['concepts'], 'concept')} across {', '.join(made['resources'])}.{again}"
            )
        sizes = "".join(f"\n  {name}: {size / 1e6:,.1f} MB" for name, size in found.cache_bytes.items())
        parts.append(
            f"Downloads: {found.downloads_bytes / 1e6:,.0f} MB in {found.downloads}\nCache: {found.cache}{sizes}"
        )
        return "\n\n".join(parts)

    emit(found, text)


def _reminders(found: "sa.Status") -> Iterator[str]:
    from semalign_neo.store.links import only_reviewed

    aligned = [{run["source"], run["target"]} for run in found.runs]
    for each in found.alignments:
        if {each["source"], each["target"]} not in aligned and each["links"] == each["reviewed"]:
            yield only_reviewed(each["source"], each["target"])
    for each in found.stale:
        command = f"review {each['source']} {each['target']} --stale"
        yield f"{counted(each['decisions'], 'decision')} to look at again: `{command}`."


@cli.command()
@click.argument("name")
@click.option("--force", is_flag=True, help="Also delete edges and properties that you added to it.")
@click.option("--discard-decisions", is_flag=True, help="Also delete the review decisions on its senses.")
def remove(name: str, **options: Any) -> None:
    """Delete a resource and its links. Review decisions are kept."""
    with database() as db:
        removed = sa.remove(db, name, **options)
    emit({"resource": name, "senses": removed.senses}, f"Removed {name}: {counted(removed.senses, 'sense')}.")


@cli.command("clear-cache")
def clear_cache() -> None:
    """Delete this database's cached scores and embeddings."""
    with database() as db:
        freed = sa.clear_cache(db)
    emit({"bytes": freed}, f"Freed {freed / 1e6:,.1f} MB.")
