"""`show`, `explain` and `unlinked`."""

import shutil
import textwrap
from collections import Counter
from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path
from typing import Any

import click

import semalign_neo as sa
from semalign_neo.cli.common import database, overwrite_option
from semalign_neo.cli.group import cli
from semalign_neo.cli.output import cell, emit, table
from semalign_neo.inspection import reasons
from semalign_neo.records import PARTS_OF_SPEECH, strength, strength_name

GLOSS = 240  # characters of a gloss in a table; --json has them all
_OUTCOMES = {
    reasons.BELOW: "Not linked: below the threshold.",
    reasons.LOST: "Not linked: lost to a rival.",
    reasons.REJECTED: "Not linked: rejected in review.",
    reasons.TURNED_DOWN: "Not linked: turned down by the judge.",
    reasons.NO_CANDIDATE: "Not a candidate: no shared lemma in one part of speech, and no search, led to this pair.",
    reasons.NOT_ALIGNED: "Not aligned: the pair is a candidate, but no run of `align` has covered it.",
}


def _short(gloss: str | None) -> str:
    return f"{gloss[:GLOSS]}…" if gloss and len(gloss) > GLOSS else gloss or ""


@cli.command()
@click.argument("word", nargs=-1, required=True)
def show(word: tuple[str, ...]) -> None:
    """Set a word's senses side by side across the resources, with their links."""
    typed = " ".join(word)
    with database() as db:
        senses = sa.show(db, typed)
    emit(
        {"word": typed, "senses": senses}, lambda: _sides(senses) if senses else f"No resource has {typed!r}."
    )


def _sides(senses: "list[sa.LinkedSense]") -> str:
    from semalign_neo.inspection.show import by_concept, side_by_side

    names = sorted({sense.resource for sense in senses})
    width = max(shutil.get_terminal_size((160, 0)).columns // len(names) - 2, 16)

    def lines(sense: "sa.LinkedSense | None") -> list[str]:
        if sense is None:
            return []
        labels = f" [{cell(sense.labels)}]" if sense.labels else ""
        about = f"{_first(sense.lemmas, 4)}{f' ({sense.pos})' if sense.pos else ''}{labels}"
        parts = sense.key, f"{about}: {_short(sense.gloss)}", *map(_link, sense.links)
        wrap = textwrap.TextWrapper(width, break_on_hyphens=False).wrap
        return [*(line for part in parts for line in wrap(part)), ""]

    order = [*PARTS_OF_SPEECH, None]

    def place(group: "Iterable[sa.LinkedSense]") -> int:
        return min(order.index(sense.pos) for sense in group)

    groups = sorted(by_concept(senses), key=lambda group: (group[0].concept is None, place(group)))
    columns = []
    for group in groups:
        if group[0].concept or len(groups) > 1:
            title = f"{group[0].concept_label} ({group[0].concept})" if group[0].concept else "in no concept"
            columns.append([[f"── {title}"], *[[]] * (len(names) - 1)])
        for row in sorted(side_by_side(group), key=lambda row: place(row.values())):
            columns.append([lines(row.get(name)) for name in names])
    return table(names, (line for row in columns for line in zip_longest(*row))).rstrip()


def _link(link: "sa.Counterpart") -> str:
    sign = "=" if link.relation == "exact" else link.relation
    return f"{sign} {link.key} {'reviewed' if link.reviewed else cell(strength(link))}"


@cli.command()
@click.argument("one", metavar="KEY")
@click.argument("other", metavar="KEY")
@click.option("--graph/--no-graph", default=True, help="Also the shared concepts and the shortest path.")
def explain(**options: Any) -> None:
    """Say why two senses were or were not linked. A KEY is RESOURCE:ID or a WordNet sense key."""
    with database() as db:
        found = sa.explain(db, **options)
    emit(found, lambda: "\n\n".join(_explanation(found)))


def _first(lemmas: list[str], most: int) -> str:
    return cell(lemmas[:most] + ["…"] * (len(lemmas) > most))


def _explanation(found: "sa.Explanation") -> list[str]:
    senses = [
        (each.key, _first(each.lemmas, 12), each.pos, each.gloss) for each in (found.source, found.target)
    ]
    lead = textwrap.fill(
        cell(f"{_OUTCOMES.get(found.outcome, f'Linked: {found.relation}.')} {found.summary}"), 100
    )
    verdict = []
    if found.method:
        stage = f" Stage: {found.stage}." if found.stage else ""
        verdict.append(f"Scored by {found.method} in run {found.run}.{stage}")
    if said := found.decision:
        note = " ".join(filter(None, (said.reviewer, said.time[:10], said.comment)))
        verdict.append(cell(f"Review: {said.verdict} ({note})."))
    parts = [lead, table(["sense", "lemmas", "pos", "gloss"], senses), *filter(None, ["\n".join(verdict)])]
    if found.signals:
        parts.append(table(["signal", "value", "share"], [(s.name, s.value, s.share) for s in found.signals]))
    rivals = []
    for own, rival in ((found.source, found.runner_up), (found.target, found.target_runner_up)):
        if rival:
            linked = "yes" if rival.linked else "no"
            rivals.append((own.key, rival.sense.key, strength(rival), linked, _short(rival.sense.gloss)))
    if rivals:
        parts.append(table(["runner-up for", "sense", strength_name([found]), "linked", "gloss"], rivals))
    if found.concepts is not None:
        concepts = [
            (c.key, f"{c.source_rank}, {c.target_rank}", c.lemmas[:3], _short(c.gloss))
            for c in found.concepts
        ]
        header = ["shared concept", "ranks", "lemmas", "gloss"]
        parts.append(table(header, concepts) if concepts else "The two signatures share no concept.")
    if found.path is not None:
        steps = [(step.key, step.via, step.lemmas[:3], _short(step.gloss)) for step in found.path]
        header = ["shortest path", "via", "lemmas", "gloss"]
        parts.append(table(header, steps) if steps else "No path joins the two senses.")
    return parts


@cli.command()
@click.argument("source")
@click.argument("target")
@click.option(
    "--reason",
    "reasons",
    multiple=True,
    type=click.Choice([reason.replace(" ", "-") for reason in reasons.REASONS]),
    help="Only senses with this reason.",
)
@click.option("--label", "labels", multiple=True, help="Only senses with this label.")
@click.option(
    "--without-label", "without_labels", multiple=True, help="Leave out this label, such as obsolete."
)
@click.option("--pos", help=f"Only this part of speech: {', '.join(PARTS_OF_SPEECH)}.")
@click.option("--limit", type=click.IntRange(0), help="How many to print.  [default: 50; all with --json]")
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write all to XLSX, CSV or TSV."
)
@overwrite_option
def unlinked(source: str, target: str, limit: int | None, output: Path | None, **filters: Any) -> None:
    """List the senses of SOURCE with no link to TARGET, each with the reason and its best candidate."""
    with database() as db:
        found = sa.unlinked(db, source, target, output=output, **filters)
    counts = dict(Counter(each.reason for each in found).most_common())

    def text() -> str:
        shown = [] if output else found[: 50 if limit is None else limit]
        why = ", ".join(f"{count:,} {reason}" for reason, count in counts.items())
        some = f"1 sense of {source} has" if len(found) == 1 else f"{len(found):,} senses of {source} have"
        summary = f"{some} no link to {target}{why and f': {why}'}."
        if len(shown) < len(found):
            summary += f" They are in {output}." if output else " --limit or --output gives the rest."
        return f"{_unlinked_table(source, shown)}\n\n{summary}" if shown else summary

    report = {"source": source, "target": target, "unlinked": len(found), "reasons": counts}
    emit(report | {"senses": found[:limit]}, text)


def _unlinked_table(source: str, senses: "list[sa.Unlinked]") -> str:
    if any(s.parent_id for s in senses):  # a parent says more than a candidate that was turned down
        header = ["proposed parent", "its lemmas", "confidence"]
        others: list[Any] = [
            (s.parent_id, s.parent_lemmas[:3], s.parent_confidence, _short(s.parent_gloss)) for s in senses
        ]
    else:
        header = ["best candidate", strength_name(senses)]
        others = [(s.candidate_id, strength(s), _short(s.candidate_gloss)) for s in senses]
    rows = (
        (s.id, s.lemmas[:3], _short(s.gloss), s.reason, *other)
        for s, other in zip(senses, others, strict=True)
    )
    return table([source, "lemmas", "gloss", "reason", *header, "its gloss"], rows)
