"""The user's own dictionary as a table: one sense a row."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

import msgspec

from semalign_neo.readers.markup import without_markup
from semalign_neo.readers.options import ReadOptions
from semalign_neo.readers.pos import part_of_speech
from semalign_neo.readers.table_cells import glosses_in, headword, sentences_in, words_in
from semalign_neo.readers.table_translations import FIELD, Translations
from semalign_neo.records import Record, Sense, SpareRow
from semalign_neo.tables.headers import LEMMA_HEADERS
from semalign_neo.tables.rows import Table, read_rows
from semalign_neo.tables.sources import TableLike, table_source

NEEDED = {
    "lemma": LEMMA_HEADERS,
    "gloss": [
        *("definition", "meaning", "description", "definitions", "meanings", "def", "explanation"),
        *("Bedeutung", "définition", "definición", "significado"),
    ],
}
OPTIONAL = {
    "id": ["sense id", "identifier"],
    "pos": ["part of speech", "word class", "Wortart"],
    "synonyms": ["synonym", "aliases", "alias", "altLabel", "also known as", "Synonyme"],
    "examples": ["example", "example sentence", "Beispiel"],
    "labels": [
        *("label", "domain", "subject", "register", "tags"),
        *("subject field", "subject area", "field", "Fachgebiet"),
    ],
    "url": [],
}


def records(given: TableLike, options: ReadOptions, skipped: Counter[str]) -> Iterator[Record]:
    source = table_source(given, options)
    optional = OPTIONAL | {field: list[str]() for field in source.columns if FIELD.fullmatch(field)}
    table = read_rows(source, NEEDED, optional)
    translations = Translations(str(source), table, options)

    @cache
    def s_is_satellite() -> bool:
        """As in wordnets, whose nouns are `n`. In many languages' dictionaries it is a substantive."""
        return options.language in (None, "en") or any(
            row.fields["pos"] == "n" for row in read_rows(source, NEEDED, optional).rows
        )

    added_rows = 0
    for row in table.rows:
        fields = row.fields
        if "<" in (text := "".join(row.cells)) or "&" in text:
            fields = {
                name: cell if name in ("id", "url") else without_markup(cell) for name, cell in fields.items()
            }
        lemma, glosses = headword(fields["lemma"]), glosses_in(fields["gloss"])
        if not lemma or not glosses[0]:
            skipped["no gloss" if lemma else "no lemma"] += 1
            yield SpareRow(_as_json(table, row.cells), row.number + added_rows, place=row.place)
            continue
        sense = Sense(
            fields["id"],
            glosses[0],
            list(dict.fromkeys([lemma, *words_in(fields["synonyms"])])),
            "adjective"
            if fields["pos"] in ("s", "S") and s_is_satellite()
            else part_of_speech(fields["pos"]),
            examples=sentences_in(fields["examples"]),
            labels=words_in(fields["labels"]),
            translations=translations.of(row.cells, row.place),
            url=fields["url"] or None,
            row=_as_json(table, row.cells),
            position=row.number + added_rows,
            place=row.place,
        )
        if len(glosses) == 1:
            yield sense
        else:
            skipped["definition with numbered senses (each became a sense)"] += 1
            added_rows += len(glosses) - 1
            yield from _numbered(sense, glosses, table, row.cells)


def _numbered(whole: Sense, glosses: list[str], table: Table, cells: list[str]) -> Iterator[Sense]:
    """Each with the row that it would have had, so that an exported table gives the same senses."""
    for at, gloss in enumerate(glosses):
        sense_id = whole.id and f"{whole.id}~{at + 1}"
        own = {table.columns["gloss"]: gloss, table.columns.get("id"): sense_id}
        row = _as_json(table, [own.get(column, cell) for column, cell in enumerate(cells)])
        yield msgspec.structs.replace(whole, id=sense_id, gloss=gloss, row=row, position=whole.position + at)


def _as_json(table: Table, cells: list[str]) -> str:
    return msgspec.json.encode(dict(zip(table.header, cells, strict=True))).decode()
