"""SSSOM/TSV: a YAML block behind `#`, then a row for each mapping."""

import json
import re
from importlib.metadata import version
from itertools import chain, count
from pathlib import Path
from typing import Any

from semalign_neo.publishing.iris import URN, resource_iri
from semalign_neo.publishing.mappings import PREDICATES, SKOS, Mapping, MappingSet, edition
from semalign_neo.publishing.tsv import one_line, write_rows
from semalign_neo.records import Resource

NO_LICENCE = "https://w3id.org/sssom/license/unspecified"
_STANDARD = {"skos": SKOS, "semapv": "https://w3id.org/semapv/vocab/", "sssom": "https://w3id.org/sssom/"}
_RESERVED = {*_STANDARD, "owl", "rdf", "rdfs", "xsd", "linkml"}
_COLUMNS = (
    *("subject_id", "subject_label", "predicate_id", "predicate_modifier", "object_id", "object_label"),
    *("mapping_justification", "confidence", "similarity_score", "similarity_measure"),
)


def write(path: Path, links: MappingSet) -> None:
    prefixes = _prefixes(links)
    metadata = {
        "mapping_set_id": links.iri,
        "mapping_set_title": links.title,
        "mapping_set_description": links.provenance,
        "license": links.licence or NO_LICENCE,
        "mapping_tool": "semalign-neo",
        "mapping_tool_version": version("semalign-neo"),
        **_about("subject", links.source),
    }
    columns = list(_COLUMNS)
    objects = {target.name: _about("object", target) for target in links.targets}
    if len(objects) == 1:
        metadata |= objects[links.targets[0].name]
    else:
        columns += ["object_source", "object_source_version"]
    if len({resource.language for resource in links.resources}) > 1:
        columns.append("other")
    if any(each.remark for each in links.mappings):
        columns.append("comment")
    curie_map = {prefix: namespace for namespace, prefix in prefixes.items()} | _STANDARD
    block = [
        "curie_map:",
        *(f"  {_yaml(prefix)}: {_yaml(namespace)}" for prefix, namespace in sorted(curie_map.items())),
        *(f"{name}: {_yaml(value)}" for name, value in metadata.items()),
    ]
    rows = (_row(mapping, links.source, prefixes) | objects[mapping.other.name] for mapping in links.mappings)
    write_rows(path, columns, rows, above="".join(f"#{line}\n" for line in block))


def _about(side: str, resource: Resource) -> dict[str, str]:
    curie = f"resource:{resource_iri(resource.name).local}"
    return {f"{side}_source": curie, f"{side}_source_version": edition(resource)}


def _row(mapping: Mapping, source: Resource, prefixes: dict[str, str]) -> dict[str, Any]:
    link = mapping.link
    row: dict[str, Any] = {
        "predicate_id": f"skos:{PREDICATES[link.relation if link else 'exact']}",
        "predicate_modifier": "Not" if not link and mapping.source and mapping.target else None,
        "mapping_justification": "semapv:ManualMappingCuration",
        "other": f"subject_language={source.language}|object_language={mapping.other.language}",
        "comment": mapping.remark,
    }
    for side, end in (("subject", mapping.source), ("object", mapping.target)):
        row[f"{side}_id"] = f"{prefixes[end.iri.namespace]}:{end.iri.local}" if end else "sssom:NoTermFound"
        row[f"{side}_label"] = end and end.label
    if link and not link.reviewed:
        # Neither a judge's answer nor a proposed parent comes from a threshold.
        process = "CompositeMatching" if mapping.remark else "SemanticSimilarityThresholdMatching"
        row |= {"mapping_justification": f"semapv:{process}", "confidence": link.confidence}
    if link and link.score is not None and 0 <= link.score <= 1:
        row |= {"similarity_score": link.score, "similarity_measure": mapping.method}
    return row


def _prefixes(links: MappingSet) -> dict[str, str]:
    """A prefix for each namespace in use, after the name of its resource."""
    prefixes = {URN: "resource"}
    for resource in links.resources:
        if resource == links.source:
            ends = [mapping.source for mapping in links.mappings]
        else:
            ends = [mapping.target for mapping in links.mappings if mapping.other.name == resource.name]
        stem = re.sub(r"^(?![A-Za-z])", "r", re.sub(r"[^A-Za-z0-9]", "_", resource.name))
        for namespace in sorted({end.iri.namespace for end in ends if end} - prefixes.keys()):
            names = chain([stem], (f"{stem}_{number}" for number in count(2)))
            prefixes[namespace] = next(name for name in names if name not in {*_RESERVED, *prefixes.values()})
    return prefixes


def _yaml(text: str | None) -> str:
    return json.dumps(one_line(text or ""), ensure_ascii=False)
