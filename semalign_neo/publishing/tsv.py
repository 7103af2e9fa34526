"""Plain TSV, for programs: a header, and one line for each mapping."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from semalign_neo.publishing.mappings import MappingSet, edition
from semalign_neo.runtime.files import whole_file
from semalign_neo.tables.spreadsheets import guarded, write_table

_COLUMNS = (
    *("source_id", "target_id", "relation", "score", "confidence", "reviewed", "method"),
    *(
        f"{side}_{field}"
        for field in ("lemmas", "gloss", "iri", "version", "licence")
        for side in ("source", "target")
    ),
    *("source_resource", "target_resource", "source_language", "target_language", "remark"),
)
# Programs need "-ness" as it is, so only what could compute or call something is guarded.
_CALL = re.compile(r"\s*(=|[+\-@].*[(|!])")


def write(path: Path, links: MappingSet) -> None:
    if path.suffix.lower() in (".csv", ".xlsx"):
        write_table(path, _COLUMNS, ([row.get(name) for name in _COLUMNS] for row in _rows(links)))
    else:
        write_rows(path, _COLUMNS, _rows(links))


def write_rows(path: Path, columns: Sequence[str], rows: Iterable[dict[str, Any]], above: str = "") -> None:
    with whole_file(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.write(above)
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(columns)
        writer.writerows([_cell(row.get(name)) for name in columns] for row in rows)


def one_line(text: str) -> str:
    return text if text.isprintable() else re.sub(r"[\0-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]+", " ", text)


def _cell(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = one_line(value)
    return guarded(text) if _CALL.match(text) else text


def _rows(links: MappingSet) -> Iterator[dict[str, Any]]:
    for mapping in links.mappings:
        row: dict[str, Any] = {"relation": "none", "reviewed": "true", "remark": mapping.remark}
        if link := mapping.link:
            row |= {name: getattr(link, name) for name in ("relation", "score", "confidence")}
            row |= {"reviewed": str(link.reviewed).lower(), "method": mapping.method}
        sides = {"source": (mapping.source, links.source), "target": (mapping.target, mapping.other)}
        for side, (end, resource) in sides.items():
            row |= {f"{side}_version": edition(resource), f"{side}_licence": resource.licence}
            row |= {f"{side}_resource": resource.name, f"{side}_language": resource.language}
            if end:
                row |= {f"{side}_id": end.id, f"{side}_lemmas": "; ".join(end.lemmas)}
                row |= {f"{side}_gloss": end.gloss, f"{side}_iri": str(end.iri)}
        yield row
