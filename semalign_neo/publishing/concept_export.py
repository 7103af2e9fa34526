"""Concepts as a table, or as a SKOS concept scheme."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from semalign_neo.errors import InputError
from semalign_neo.publishing.iris import URN, require_iri
from semalign_neo.publishing.mappings import End, ends
from semalign_neo.publishing.turtle import (
    Statement,
    about_datasets,
    dataset,
    remark_on,
    term,
    text,
    write_turtle,
)
from semalign_neo.records import Resource
from semalign_neo.store.concepts import concept_rows, concept_status
from semalign_neo.store.database import Database
from semalign_neo.store.pending import notice_edits
from semalign_neo.store.snapshots import load_lexicon
from semalign_neo.tables.outputs import Output
from semalign_neo.tables.spreadsheets import TABLE_ENDINGS, Cell, write_table

_FIELDS = ("id", "lemmas", "gloss", "iri")


class _Broader(NamedTuple):
    id: str
    confidence: float | None  # None on an edge that the user added
    reviewed: bool | None


class _Concept(NamedTuple):
    label: str
    id: str
    broader: list[_Broader]
    senses: list[tuple[Resource, End]]


def export_concepts(
    db: Database, output: str | Path, *, iri: str | None = None, overwrite: bool = False
) -> int:
    """Write what `concepts` made: SKOS to a .ttl file, under the scheme's `iri`, and else a table.

    Returns the number of concepts.
    """
    file = concept_output(output, iri, overwrite)
    notice_edits(db)
    if not (made := concept_status(db)):
        raise InputError("There are no concepts yet. Run `concepts` first.")
    if made["outdated"]:
        raise InputError("Links have changed since the concepts were made. Run `concepts` again.")
    lexicons = [load_lexicon(db, name) for name in made["resources"]]
    resources = {lexicon.name: lexicon.resource for lexicon in lexicons}
    rows, wanted = concept_rows(db), defaultdict(set)
    for row in rows:
        for name, sense in row["senses"]:
            wanted[name].add(sense)
    known = dict(zip(resources, ends(lexicons, [wanted[name] for name in resources]), strict=True))
    concepts = [
        _Concept(
            row["label"],
            row["id"],
            sorted(map(_Broader._make, row["broader"]), key=lambda broader: broader.id),
            [(resources[name], known[name][sense]) for name, sense in sorted(row["senses"])],
        )
        for row in sorted(rows, key=lambda row: (row["label"].casefold(), row["id"]))
    ]
    with file.writing() as path:
        if path.suffix.lower() == ".ttl":
            write_turtle(path, _scheme(concepts, list(resources.values()), iri))
        else:
            header = ["concept", "label", "broader", "broader_confidence", "broader_reviewed"]
            header += [f"{name}_{field}" for name in resources for field in _FIELDS]
            glosses = {f"{name}_gloss": 50 for name in resources}
            lines = (_row(concept, list(resources)) for concept in concepts)
            write_table(path, header, lines, widths=glosses, wrapped=glosses)
    return len(concepts)


def concept_output(output: str | Path, iri: str | None, overwrite: bool) -> Output:
    """Refuses what `export_concepts` could not write."""
    file = Output(output, overwrite=overwrite)
    require_iri("iri", iri)
    if (ending := file.path.suffix.lower()) not in (*TABLE_ENDINGS, ".ttl"):
        raise InputError(f"{file.path}: name a table .xlsx, .csv or .tsv, and a SKOS file .ttl.")
    if iri and ending != ".ttl":
        raise InputError(f"`iri` names a SKOS concept scheme, and {file.path} is a table. Name a .ttl file.")
    return file


def _row(concept: _Concept, names: list[str]) -> list[Cell]:
    broader = [
        (
            each.id,
            "" if each.confidence is None else f"{each.confidence:.3f}",
            "yes" if each.reviewed else "no",
        )
        for each in concept.broader
    ]
    cells: list[Cell] = [concept.id, concept.label, *_joined(broader, 3)]
    for name in names:
        senses = [end for resource, end in concept.senses if resource.name == name]
        fields = [(end.id, "; ".join(end.lemmas), end.gloss, str(end.iri)) for end in senses]
        cells += _joined(fields, len(_FIELDS))
    return cells


def _joined(records: Sequence[tuple[str, ...]], width: int) -> list[Cell]:
    return [" | ".join(values) for values in zip(*records, strict=True)] or [None] * width


def _scheme(concepts: list[_Concept], resources: list[Resource], iri: str | None) -> Iterator[Statement]:
    scheme = NamedNode(iri or f"{URN}~concepts")  # no resource can have that name
    namespace = scheme.value + ("" if scheme.value[-1] in "/#:" else "/" if iri else ":")
    yield scheme, "rdf:type", term("skos:ConceptScheme")
    yield scheme, "dcterms:title", Literal(f"Concepts across {', '.join(each.name for each in resources)}")
    yield from ((scheme, "dcterms:source", dataset(resource)) for resource in resources)
    yield from about_datasets(resources)
    remarks = count()
    for concept in concepts:
        node = NamedNode(namespace + concept.id)
        yield node, "rdf:type", term("skos:Concept")
        yield node, "skos:inScheme", scheme
        yield from dict.fromkeys(_from_senses(node, concept))
        for broader in concept.broader:
            yield (triple := (node, "skos:broader", NamedNode(namespace + broader.id)))
            if broader.confidence is not None and not broader.reviewed:
                remark = f"Proposed with confidence {broader.confidence:.3f}, and not reviewed by a person."
                yield from remark_on(triple, f"remark{next(remarks)}", remark)


def _from_senses(node: NamedNode, concept: _Concept) -> Iterator[Statement]:
    """SKOS allows one preferred label in each language."""
    lemmas: dict[str, dict[str, None]] = defaultdict(dict)
    for resource, end in concept.senses:
        lemmas[resource.language] |= dict.fromkeys(end.lemmas)
    for language, forms in lemmas.items():
        for at, form in enumerate(sorted(forms, key=lambda form: form != concept.label)):
            yield node, "skos:altLabel" if at else "skos:prefLabel", text(form, language)
    for resource, end in concept.senses:
        yield node, "skos:definition", text(end.gloss, resource.gloss_language) if end.gloss else None
        # Not exactMatch, which is transitive, and would make the same of senses that are only close.
        yield node, "skos:closeMatch", NamedNode(str(end.iri))
