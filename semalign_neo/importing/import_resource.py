"""A file in, a resource in the database."""

import hashlib
import json
import os
import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

import msgspec

from semalign_neo import readers
from semalign_neo.errors import InputError
from semalign_neo.importing.replacing import Choices, Earlier, Origin
from semalign_neo.lexicon import OWN_KINDS
from semalign_neo.readers.languages import language_name, stated_language
from semalign_neo.readers.options import ReadOptions
from semalign_neo.readers.releases import locate
from semalign_neo.records import Reading, Resource
from semalign_neo.runtime.files import file_checksum, fingerprint, user_path
from semalign_neo.runtime.progress import say, warn
from semalign_neo.store.audit import last_audit
from semalign_neo.store.background import Promise, carry_out_change
from semalign_neo.store.database import Database
from semalign_neo.store.links import runs
from semalign_neo.store.pending import change, writing
from semalign_neo.store.resources import as_resource, stored
from semalign_neo.store.snapshots import load_lexicon
from semalign_neo.store.staging import Stage
from semalign_neo.store.workbooks import WorkbookKeeper
from semalign_neo.tables.options import TableOptions
from semalign_neo.tables.outputs import protect
from semalign_neo.tables.sources import TableFile, TableInMemory, TableLike, in_memory, table_source
from semalign_neo.text.headwords import match_keys
from semalign_neo.text.tokens import looks_english

_ABOUT = ("version", "licence", "base_iri")
_SHRINKS_AT_MOST = 100  # times, from one release to another: a far smaller file is another resource


@dataclass(frozen=True)
class Import:
    resource: str
    senses: int
    relations: int
    skipped: dict[str, int]
    changed: bool


def import_resource(
    db: Database,
    kind: readers.Kind,
    path: TableLike | Sequence[str | Path] | None = None,
    *,
    name: str | None = None,
    language: str | None = None,
    gloss_language: str | None = None,
    version: str | None = None,
    licence: str | None = None,
    base_iri: str | None = None,
    columns: Mapping[str, str | int] | None = None,
    sheet: str | Sequence[str] | None = None,
    encoding: str | None = None,
    gloss_corpus: str | Path | None = None,
    only_lemmas_of: str | None = None,
) -> Import:
    """Store as one resource a file, folder or URL, a list of them, the kind's usual release, or a DataFrame.

    It replaces an earlier edition of itself. To replace anything else, give that resource's `name`.
    """
    kind = cast(readers.Kind, readers.full_kind(kind))
    if name is not None and not re.fullmatch(r"\w[\w.\-]{0,63}", name):
        raise InputError(f"{name!r} cannot name a resource. Use up to 64 letters, digits, dots and hyphens.")
    if only_lemmas_of and kind not in ("wikipedia", "wiktionary"):
        raise InputError("`only_lemmas_of` is for Wikipedia and Wiktionary.")
    options = TableOptions(columns=columns or {}, sheet=sheet, encoding=encoding)
    if isinstance(path, TableFile):
        options, path = table_source(path, options), path.path
    choices = Choices(
        language and stated_language(language),
        gloss_language and stated_language(gloss_language),
        dict(options.columns) or None,
        options.sheets or None,
        options.encoding,
        str(user_path(gloss_corpus).absolute()) if gloss_corpus else None,
        only_lemmas_of,
    )
    given = {"version": version, "licence": licence, "base_iri": base_iri}
    given = {field: value for field, value in given.items() if value}
    source: list[Path] | TableInMemory
    if addresses := _addresses(path):
        source = [locate(kind, address, language, version) for address in addresses]
        files = [*source, *readers.included_files(kind, source, options.encoding)]
        checksum = _checksum(*files)
    elif kind == "table" and name:
        source, files = in_memory(cast(TableLike, path)), []
        checksum = source.checksum()
    else:
        raise InputError("A DataFrame or records are imported with `kind` table, and need a `name`.")

    def write(promise: Promise[Import]) -> Import:
        with writing(db):
            return _Importer(db, kind, source, checksum, name, choices, given).run(promise)

    done = carry_out_change(db, write)
    for file in files:
        protect(file)
    return done


def _addresses(path: Any) -> list[str | None]:
    """Each path or URL, with None for the usual release. Nothing for a table in memory."""
    given = path if isinstance(path, list | tuple) else [path]
    if not all(each is None or isinstance(each, str | os.PathLike) for each in given):
        return []
    return [None if each is None else os.fspath(each) for each in given]


class _Importer:
    def __init__(
        self,
        db: Database,
        kind: str,
        source: list[Path] | TableInMemory,
        checksum: str,
        name: str | None,
        choices: Choices,
        given: dict[str, Any],
    ) -> None:
        self.db, self.kind, self.source, self.checksum, self.given = db, kind, source, checksum, given
        self.file = file = source[0] if isinstance(source, list) else source  # the first stands for all
        self.is_named = name is not None
        stem = re.sub(r"\W+", "-", file.name.split(".")[0]).strip("-")[:64]
        self.name = name or (kind in OWN_KINDS and stem) or readers.KINDS[kind]
        found = stored(db).get(self.name)
        self.earlier = Earlier(found) if found else None
        self.is_same_file = False
        if self.earlier and self.earlier.has_file(kind, Origin.of(file, choices), checksum):
            self.is_same_file = True
            is_only_described = bool(given) and self.earlier.stored["checksum"] == checksum
            choices = self.earlier.recall(choices, is_only_described=is_only_described)
        self.origin = Origin.of(file, choices)

    def run(self, promise: Promise[Import]) -> Import:
        db, name = self.db, self.name
        self._refuse_another_file()
        options, settings = self._options()
        private = {
            "_settings": settings,
            "_origin": msgspec.json.encode(self.origin).decode(),
            "_epoch": last_audit(db).epoch,  # while it lasts, no other client has edited the senses
        }
        before = self.earlier.stored if self.earlier else {}
        if (before.get("_settings"), before.get("_epoch")) == (settings, private["_epoch"]):
            return self._unchanged(self.given | private)
        pairs = [{run["source"], run["target"]} for run in runs(db)] if before else []
        partners = sorted({other for pair in pairs if name in pair for other in pair} - {name})
        reading = readers.read(self.kind, self.source, options)
        with ThreadPoolExecutor(1) as beside, change(db, name, "senses") as generation:
            stage = Stage(db, name, generation, str(self.file))
            workbook = WorkbookKeeper(self.file)
            with stage.adding(workbook.watch(reading.records)):
                skipped = dict((reading.skipped + stage.skipped).most_common())
                if not len(stage):
                    reasons = ", ".join(f"{count:,} for {reason}" for reason, count in skipped.items())
                    raise InputError(
                        f"{self.file} holds no senses{f' (skipped: {reasons})' if reasons else ''}."
                    )
                private["_skipped"] = json.dumps(skipped)
                resource = self._describe(reading, stage)
                properties = stage.properties(resource, private)
                done = Import(name, len(stage), stage.relations, skipped, True)
                if not before:  # should this fail, the resource is read back when it is needed
                    saving = beside.submit(stage.save_snapshot, resource)
                    saving.add_done_callback(lambda _: promise({name: properties}, done))
            is_same = before and _identity(as_resource(before)) == _identity(resource)
            is_table = self.kind == "table"  # people sort one, and add notes to it
            if is_same and not stage.differs(rows=not is_table):
                about = {field: getattr(resource, field) for field in ("checksum", *_ABOUT)} | private
                has_new_rows = is_table and stage.differs(rows=True)
                workbook.keep(db, name, generation if has_new_rows else before["_generation"])
                if has_new_rows:
                    stage.commit_rows(about)
                return replace(self._unchanged(about), changed=has_new_rows)
            workbook.keep(db, name, generation)
            stage.commit(properties)
        self._tell(resource, partners)
        return done

    def _tell(self, resource: Resource, partners: list[str]) -> None:
        """`partners` were aligned with the resource that it replaced."""
        if resource.gloss_language != resource.language:
            words, glosses = (
                language_name(code) or code for code in (resource.language, resource.gloss_language)
            )
            say(f"The words of {self.name} are {words}; its glosses are not {words} but {glosses}.")
        if self.earlier:
            again = f"; align it again with {', '.join(partners)}" if partners else ""
            say(f"Replaced {self.name} and dropped its unreviewed links{again}.")

    def _refuse_another_file(self) -> None:
        """As far as that can be told before the file is read."""
        if self.earlier and not self.is_named and not self.is_same_file:
            is_renamed = self.earlier.origin.file_name not in (None, self.origin.file_name)
            if self.earlier.stored["kind"] != self.kind or (self.kind in OWN_KINDS and is_renamed):
                raise self.earlier.refusal(self.file)

    def _options(self) -> tuple[ReadOptions, str]:
        """How to read the file, and a fingerprint of all that decides what is read."""
        choices = self.origin.choices
        corpus = Path(choices.gloss_corpus) if choices.gloss_corpus else None
        options = ReadOptions(
            choices.language,
            corpus,
            columns=choices.columns or {},
            sheet=choices.sheet,
            encoding=choices.encoding,
            gloss_language=choices.gloss_language,
        )
        settings = [readers.READERS, self.kind, self.checksum, msgspec.to_builtins(choices)]
        settings.append(corpus and _checksum(corpus))
        if choices.only_lemmas_of:
            other = load_lexicon(self.db, choices.only_lemmas_of)
            keys = set(other.spellings["key"].to_pylist())
            options = replace(options, wanted=lambda lemma: not keys.isdisjoint(match_keys(lemma)))
            settings.append(other.fingerprint)
        return options, fingerprint(settings)

    def _describe(self, reading: Reading, stage: Stage) -> Resource:
        choices = self.origin.choices
        language = reading.language or choices.language or _evident_language(stage.sample, self.file)
        about = self._kept(reading, language, stage)
        about |= {field: value for field in ("version", "licence") if (value := getattr(reading, field))}
        return Resource(
            self.name,
            self.kind,
            language,
            gloss_language=choices.gloss_language or reading.gloss_language or language,
            checksum=self.checksum,
            senses=len(stage),
            relations=stage.relations,
            **about | self.given,
        )

    def _kept(self, reading: Reading, language: str, stage: Stage) -> dict[str, Any]:
        """A new edition keeps what the user said about the last. Anything else replaces it only by name."""
        if not self.earlier:
            return {}
        before = self.earlier.stored
        is_alike = (before["kind"], before["language"]) == (self.kind, language)
        if self.is_same_file and (is_alike or self.kind in OWN_KINDS):
            is_edition = True
        else:
            is_edition = is_alike and self.earlier.shares_glosses(self.db, stage.sample)
        # A kind's usual name, such as wt, stands for any of its releases in one language.
        is_release = self.kind not in OWN_KINDS and not reading.is_our_export
        is_release &= len(stage) * _SHRINKS_AT_MOST >= before["senses"]
        if not (self.is_named or is_edition or (is_alike and is_release)):
            raise self.earlier.refusal(self.file)
        fields = _ABOUT if before["checksum"] == self.checksum else ("licence", "base_iri")
        kept = {field: before[field] for field in fields if before.get(field)}
        if not is_edition and kept.keys() - self.given.keys() and self.kind in OWN_KINDS:
            warn(f"{self.file} is no edition of {self.name}, so it does not inherit its licence or base IRI.")
        return kept if is_edition else {}

    def _unchanged(self, properties: dict[str, Any]) -> Import:
        self.db.write("resources/update", resource=self.name, properties=properties)
        say(f"{self.name} already holds these senses; they and their links are unchanged.")
        now = stored(self.db)[self.name]
        return Import(self.name, now["senses"], now["relations"], json.loads(now["_skipped"]), False)


def _identity(resource: Resource) -> tuple[str, str, str]:
    return resource.kind, resource.language, resource.gloss_language


def _checksum(path: Path, *more: Path) -> str:
    """The SHA-256 of a file, or of the sums of several or of a folder's."""
    if more or path.is_dir():
        sums = "".join(map(_checksum, [path, *more] if more else sorted(path.iterdir())))
        return hashlib.sha256(sums.encode()).hexdigest()
    try:
        return file_checksum(path)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def _evident_language(glosses: list[str], file: object) -> str:
    """English need not be stated. Anything else must be, or it would meet the English encoder."""
    if not any(glosses) or not looks_english(glosses):
        raise InputError(
            f"{file} does not state its language, and its glosses are not plainly English. "
            "Set `language` to its code, such as de or en."
        )
    return "en"
