"""OmegaWiki's mysqldump. A DefinedMeaning is a sense; its expressions in one language are the lemmas."""

from collections import Counter
from collections.abc import Iterator

from semalign_neo.errors import InputError
from semalign_neo.readers.documents import Documents, FileReading
from semalign_neo.readers.languages import shortest_code
from semalign_neo.readers.omegawiki.mysqldump import rows
from semalign_neo.readers.pos import part_of_speech
from semalign_neo.readers.scratch import Scratch, scratch
from semalign_neo.records import Sense

# The columns that matter. Each table is looked up by its first.
_TABLES = {
    "language": ["language_id", "iso639_3", "wikimedia_key", "iso639_2"],
    "uw_defined_meaning": ["defined_meaning_id", "expression_id", "meaning_text_tcid"],
    "uw_syntrans": ["defined_meaning_id", "syntrans_sid", "expression_id", "identical_meaning"],
    "uw_expression": ["expression_id", "spelling", "language_id"],
    "uw_translated_content": ["translated_content_id", "language_id", "text_id"],
    "uw_text": ["text_id", "text_text"],
    "uw_meaning_relations": ["meaning1_mid", "meaning2_mid", "relationtype_mid"],
    "uw_option_attribute_values": ["object_id", "option_id"],
    "uw_option_attribute_options": ["option_id", "attribute_id", "option_mid"],
    "uw_class_attributes": ["object_id", "attribute_mid"],
}
_NEEDED = list(_TABLES)[:6]
_EXPRESSIONS = """
    SELECT spelling, language_id, syntrans_sid FROM uw_syntrans AS s JOIN uw_expression USING (expression_id)
    WHERE defined_meaning_id = ? AND trim(spelling) <> '' ORDER BY identical_meaning = '0', s.rowid
"""
_DEFINITIONS = """
    SELECT text_text, language_id FROM uw_translated_content JOIN uw_text USING (text_id)
    WHERE translated_content_id = ? AND trim(text_text) <> '' ORDER BY CAST(language_id AS INTEGER)
"""
_DEFINING_LABEL = """
    SELECT spelling FROM uw_defined_meaning JOIN uw_expression USING (expression_id)
    WHERE defined_meaning_id = ?
"""
_MEANINGS = """
    SELECT DISTINCT defined_meaning_id, meaning_text_tcid FROM uw_defined_meaning
    WHERE defined_meaning_id NOT NULL ORDER BY rowid
"""
_OPTIONS = """
    SELECT option_id, option_mid, attribute_mid
    FROM uw_option_attribute_options LEFT JOIN uw_class_attributes ON object_id = attribute_id
"""


def records(reading: FileReading) -> Iterator[Sense]:
    documents, skipped = reading.documents, reading.skipped
    reading.language = language = reading.options.language or "en"
    reading.licence = "https://creativecommons.org/publicdomain/zero/1.0/"
    with scratch() as disk:
        _stage(documents, disk, skipped)
        dump = _Dump(disk, language)
        if language not in dump.codes.values():
            found = ", ".join(sorted(set(dump.codes.values()))[:30])
            raise InputError(
                f"{documents} has no language {language!r}. Set `language` to a code such as: {found}."
            )
        for meaning, definition in disk.execute(_MEANINGS):
            sense = dump.sense(meaning, definition)
            if sense.lemmas and sense.gloss:
                yield sense
            else:
                skipped["no gloss" if sense.lemmas else "no word in the language"] += 1


def _stage(documents: Documents, disk: Scratch, skipped: Counter[str]) -> None:
    wanted = {table: [*columns, "remove_transaction_id"] for table, columns in _TABLES.items()}
    for table, columns in _TABLES.items():
        disk.execute(f"CREATE TABLE {table} ({', '.join(columns)})")
    for name, stream in documents.streams():
        for table, row in rows(stream, name, wanted, skipped):
            if row.pop() is None:
                disk.add(table, *row)
            else:
                skipped["removed row"] += 1
    if empty := [table for table in _NEEDED if not disk.value(f"SELECT 1 FROM {table}")]:
        raise InputError(f"{documents} has no rows in {', '.join(empty)}. Give a whole dump of OmegaWiki.")
    for table, columns in _TABLES.items():
        disk.execute(f"CREATE INDEX by_{table} ON {table} ({columns[0]})")


class _Dump:
    def __init__(self, disk: Scratch, language: str) -> None:
        self._disk, self._language = disk, language
        self.codes = {
            number: shortest_code(next(filter(None, codes)))
            for number, *codes in disk.rows("SELECT * FROM language")
            if any(codes)
        }
        types = disk.rows("SELECT DISTINCT relationtype_mid FROM uw_meaning_relations")
        self._types = {number: self._name(number) or "related" for (number,) in types}
        self._pos = {
            option: part_of_speech(self._name(value))
            for option, value, attribute in disk.rows(_OPTIONS)
            if self._name(attribute).lower() in ("part of speech", "")
        }

    def sense(self, meaning: str, definition: str | None) -> Sense:
        words: dict[bool, dict[str, None]] = {True: {}, False: {}}
        votes: dict[bool, Counter[str | None]] = {True: Counter(), False: Counter()}
        for spelling, language, syntrans in self._disk.rows(_EXPRESSIONS, meaning):
            if code := self.codes.get(language):
                own = code == self._language
                words[own][spelling.strip() if own else f"{code}:{spelling.strip()}"] = None
                options = self._disk.rows(
                    "SELECT option_id FROM uw_option_attribute_values WHERE object_id = ?", syntrans
                )
                votes[own].update(self._pos[option] for (option,) in options if option in self._pos)
        # Few words are marked, so a translation's mark will do. Marks that disagree leave it open.
        marks = votes[True] or votes[False]
        glosses = self._disk.rows(_DEFINITIONS, definition)
        gloss = next((text for text, language in glosses if self.codes.get(language) == self._language), "")
        relations = self._disk.rows("SELECT * FROM uw_meaning_relations WHERE meaning1_mid = ?", meaning)
        return Sense(
            id=meaning,
            gloss=" ".join(gloss.split()),
            lemmas=list(words[True]),
            pos=next(iter(marks)) if len(marks) == 1 else None,
            translations=list(words[False]),
            relations=list({(self._types[type_], target): None for _, target, type_ in relations if target}),
            place=f"DefinedMeaning {meaning}",
        )

    def _name(self, meaning: str | None) -> str:
        """What a relation type, an attribute or its value is called, in English if possible."""
        words = self._disk.rows(_EXPRESSIONS, meaning)
        english = [spelling for spelling, language, _ in words if self.codes.get(language) == "en"]
        label = self._disk.value(_DEFINING_LABEL, meaning) or ""
        return label if label in english or not english else english[0]
