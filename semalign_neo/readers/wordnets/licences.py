"""The licence and version of a resource that joins several wordnets."""

from collections.abc import Iterable

from semalign_neo.readers.documents import FileReading
from semalign_neo.runtime.progress import warn

Edition = tuple[str, str | None, str | None]  # a wordnet's language, licence and version


def name_licences(editions: Iterable[Edition], reading: FileReading) -> None:
    """Those of every wordnet in the reading's language, since any of its senses may be exported."""
    own = [(licence, version) for language, licence, version in editions if language == reading.language]
    licences = list(dict.fromkeys(licence for licence, _ in own if licence))
    reading.licence = " AND ".join(licences) or None
    reading.version = ", ".join(dict.fromkeys(version for _, version in own if version)) or None
    if len(licences) > 1:
        warn(
            f"The licences of the lexicons in {reading.documents} differ. Exports name all: {reading.licence}."
        )
