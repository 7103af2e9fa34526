"""The encoders of each language, and what a name given by the user stands for."""

from pathlib import Path

import msgspec

from semalign_neo.encoders.encoder import Encoder
from semalign_neo.encoders.first_token import FirstTokenEncoder
from semalign_neo.encoders.models import (
    ENGLISH,
    ENGLISH_LARGE,
    LABSE,
    MULTILINGUAL,
    MULTILINGUAL_LARGE,
    READ_BY_FIRST_TOKEN,
)
from semalign_neo.encoders.static_table import TABLES, StaticTable
from semalign_neo.encoders.text_encoder import TextEncoder
from semalign_neo.errors import SemAlignError
from semalign_neo.runtime.progress import warn

NO_ENCODER = "none"
TABLE_PREFIX = "table:"  # before the name of a file in TABLES


class Encoders(msgspec.Struct, frozen=True):
    """Names for `open_encoder`, cheapest first. With no `encoder`, glosses are compared by their characters."""

    table: str | None = None  # a static token table that approximates `encoder`
    encoder: str | None = None
    large: str | None = None  # better than `encoder`, and about seven times slower

    @property
    def quickest(self) -> str | None:
        """The one that ontologizes and searches for neighbours."""
        return self.table or self.encoder

    @property
    def is_shipped(self) -> bool:
        """Whether the shipped models know the scale of the encoder's cosines."""
        return self.encoder in (ENGLISH, MULTILINGUAL)


_ENGLISH = Encoders(f"{TABLE_PREFIX}english", ENGLISH, ENGLISH_LARGE)
_MULTILINGUAL = Encoders(None, MULTILINGUAL, MULTILINGUAL_LARGE)
# Across languages, the table reads English as the encoder does.
LABSE_ACROSS = Encoders(f"{TABLE_PREFIX}english-labse", LABSE)
MULTILINGUAL_ACROSS = Encoders(f"{TABLE_PREFIX}english-across", MULTILINGUAL)


def choose_encoders(*languages: str | None, named: str | None = None, large: bool = False) -> Encoders:
    """The encoders for glosses in these languages. `large` says that the job is worth a large one.

    `named` is the user's choice: a hub name, a folder, or "none". A shipped encoder brings its smaller kin.
    """
    if named == NO_ENCODER:
        return Encoders()
    if named is None:
        family = _ENGLISH if _all_english(languages) else _MULTILINGUAL
        return family if large else msgspec.structs.replace(family, large=None)
    for family in (_ENGLISH, _MULTILINGUAL):
        if named == family.large:
            return family
        if named == family.encoder:
            return msgspec.structs.replace(family, large=None)
    return Encoders(encoder=named)


def disambiguating_encoder(language: str | None, named: str | None) -> str | None:
    """The one encoder that disambiguates a resource's gloss words: the very one named, or the quickest."""
    return choose_encoders(language, named=named).quickest if named in (None, NO_ENCODER) else named


def graph_encoder(language: str | None, encoders: Encoders) -> str | None:
    """The same for a run with these encoders. An English resource gets the table, so that runs share its graph."""
    if not encoders.quickest:
        return None
    usual = choose_encoders(language).quickest
    return usual if _all_english((language,)) else encoders.encoder or usual


def open_encoder(name: str, cache: Path | None = None) -> TextEncoder:
    """Loads and downloads nothing yet. Vectors that are slow to compute are kept under `cache`."""
    if name.startswith(TABLE_PREFIX):
        return StaticTable(TABLES / f"{name.removeprefix(TABLE_PREFIX)}.npz")
    return FirstTokenEncoder(name, cache) if name in READ_BY_FIRST_TOKEN else Encoder(name, cache)


def fetch_encoders(encoders: Encoders, *languages: str | None, named: str | None = None) -> Encoders:
    """Download them, and return those that can serve: a smaller stands in for one that the user did not name."""
    if encoders.encoder == LABSE:
        if not _is_fetched(LABSE, named):
            return fetch_encoders(MULTILINGUAL_ACROSS, *languages)
    elif encoders.encoder:
        encoder = Encoder(encoders.encoder)
        encoder.fetch()
        if not _all_english(languages) and encoder.knows_only_english:
            spoken = " and ".join(dict.fromkeys(language or "not known" for language in languages))
            warn(f"The encoder {encoders.encoder} is an English one, and the language is {spoken}.")
    if encoders.large and not _is_fetched(encoders.large, named):
        return msgspec.structs.replace(encoders, large=None)
    return encoders


def _is_fetched(large: str, named: str | None) -> bool:
    try:
        open_encoder(large).fetch()
    except SemAlignError:
        if named:
            raise
        warn(f"{large} cannot be downloaded, so the smaller encoder serves alone, less well.")
        return False
    return True


def _all_english(languages: tuple[str | None, ...]) -> bool:
    codes = {(language or "").lower().replace("_", "-").partition("-")[0] for language in languages}
    return codes <= {"en", "eng"}
