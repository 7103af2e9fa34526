"""What an import may replace, and what it takes over from the resource that it replaces."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from semalign_neo.errors import InputError
from semalign_neo.runtime.files import fingerprint
from semalign_neo.runtime.progress import counted
from semalign_neo.store.database import Database
from semalign_neo.tables.sources import TableInMemory


class Choices(Struct, frozen=True, omit_defaults=True):
    """How the user had a file read."""

    language: str | None = None
    gloss_language: str | None = None
    columns: dict[str, Any] | None = None
    sheet: Any = None
    encoding: str | None = None
    gloss_corpus: str | None = None
    only_lemmas_of: str | None = None


class Origin(Struct, frozen=True):
    """The file behind a resource. Its path is kept only as a fingerprint, since dumps are passed on."""

    file_name: str | None = None  # format 1 recorded none
    path: str | None = None
    choices: Choices = Choices()

    @classmethod
    def of(cls, file: Path | TableInMemory, choices: Choices) -> "Origin":
        if isinstance(file, TableInMemory):
            return cls(fingerprint(file.name), file.checksum(), choices)
        return cls(fingerprint(file.name), fingerprint(file.resolve()), choices)


@dataclass(frozen=True)
class Earlier:
    """The resource that has the name already."""

    stored: dict[str, Any]

    @property
    def origin(self) -> Origin:
        if "_origin" in self.stored:
            return msgspec.json.decode(self.stored["_origin"], type=Origin)
        return Origin(choices=Choices(self.stored["language"]))

    def has_file(self, kind: str, origin: Origin, checksum: str) -> bool:
        """Whether it came from this very file, or sheet, edited or not."""
        if self.stored["kind"] != kind:
            return False
        if self.origin.path and origin.choices.sheet not in (None, self.origin.choices.sheet):
            return False
        return self.origin.path == origin.path or self.stored["checksum"] == checksum

    def recall(self, choices: Choices, *, is_only_described: bool) -> Choices:
        """For its own file: the languages hold until others are given, and all holds for a new version or licence."""
        before = self.origin.choices
        if not is_only_described:
            before = Choices(before.language, before.gloss_language)
        if choices.language not in (None, before.language):
            before = msgspec.structs.replace(before, gloss_language=None)
        return msgspec.convert(msgspec.to_builtins(before) | msgspec.to_builtins(choices), Choices)

    def shares_glosses(self, db: Database, sample: list[str]) -> bool:
        """Whether a file that begins with these glosses looks like another edition of it."""
        (found,) = db.read("resources/shared_glosses", resource=self.stored["name"], glosses=sample)
        return bool(2 * found["shared"] >= min(len(set(sample)), self.stored["senses"]))

    def refusal(self, file: object) -> InputError:
        name = self.stored["name"]
        return InputError(
            f"{file} would replace {name}, which holds other data ({self.stored['kind']}, "
            f"{self.stored['language']}, {counted(self.stored['senses'], 'sense')}). "
            f"Set `name` to a new name to keep both, or to {name} to replace it."
        )
