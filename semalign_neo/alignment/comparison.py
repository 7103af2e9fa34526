"""Two lexicons, their candidates, and what features may use to compare them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from semalign_neo.alignment.across.languages import differ_in_language, is_searched, languages
from semalign_neo.alignment.candidates import Candidates
from semalign_neo.encoders.choice import Encoders
from semalign_neo.engines import Engine
from semalign_neo.engines.graph import Graph
from semalign_neo.errors import InputError
from semalign_neo.lexicon import OWN_KINDS, Lexicon
from semalign_neo.ontologization.vocabulary import Vocabulary
from semalign_neo.runtime.arrays import Array
from semalign_neo.store.database import Database
from semalign_neo.store.snapshots import load_lexicon

FEW_SENSES = 10_000  # about what the large encoder reads in two minutes on two cores
# Rows of a file; a user's glossary and any resource; other resources with few candidates, or with many.
Job = Literal["gloss pairs", "glossary", "small", "whole"]


@dataclass(frozen=True)
class Networks:
    """The graphs that `prepare` made ready, each by its resource's name, and the engine that walks them."""

    engine: Engine
    reference: Lexicon | None  # H, on which glosses are compared
    graphs: dict[str, Graph]
    fingerprints: dict[str, str]


@dataclass(frozen=True)
class Shortlists:
    """How the candidates of two resources in different languages were found."""

    turned: bool  # the terms are the target's senses
    signals: dict[str, Array]  # for each candidate
    translated_by: list[str]  # the word lists and resources whose translations were used
    fingerprint: str
    translate: Callable[[], Lexicon]  # gives the terms word by word in the other's language


@dataclass(frozen=True)
class Comparison:
    """`prepare` fills in the encoders, networks and further dictionaries, and between languages the candidates.

    Features that lack theirs are missing.
    """

    source: Lexicon
    target: Lexicon
    candidates: Candidates  # all of them, whichever are being scored
    cache: Path | None = None
    encoders: Encoders = field(default_factory=Encoders)
    networks: Networks | None = None
    third: Lexicon | None = None  # another dictionary, whose senses can vouch for a pair
    from_gloss_pairs: bool = False  # rows of a file, not whole resources
    quoted_dictionary: Lexicon | None = None  # from which such rows may have been copied
    shortlists: Shortlists | None = None
    _vocabularies: dict[str, Vocabulary] = field(default_factory=dict)

    @classmethod
    def between(cls, source: Lexicon, target: Lexicon, cache: Path | None = None) -> "Comparison":
        return cls(source, target, Candidates.between(source, target), cache)

    @classmethod
    def of(cls, db: Database, source: str, target: str) -> "Comparison":
        if source == target:
            raise InputError(f"{source} cannot be aligned with itself. Name two resources.")
        return cls.between(load_lexicon(db, source), load_lexicon(db, target), db.cache)

    @property
    def lexicons(self) -> tuple[Lexicon, Lexicon]:
        return self.source, self.target

    @property
    def in_one_language(self) -> tuple[Lexicon, Lexicon]:
        """The two lexicons, with a rough translation in place of one if their languages differ."""
        if not self.shortlists:
            return self.lexicons
        translated = self.shortlists.translate()
        return (self.source, translated) if self.shortlists.turned else (translated, self.target)

    @property
    def is_across(self) -> bool:
        return differ_in_language(self.source.resource, self.target.resource)

    @property
    def terms_and_searched(self) -> tuple[Lexicon, Lexicon]:
        """Between languages: the lexicon whose senses are searched for, and the one in which they are."""
        turned = is_searched(self.source.resource, self.target.resource)
        return (self.target, self.source) if turned else self.lexicons

    @property
    def languages_read(self) -> tuple[str, ...]:
        """Those that the encoders must know."""
        if not self.is_across:
            return (self.language,)
        return tuple(code for lexicon in self.terms_and_searched for code in languages(lexicon.resource))

    @property
    def language(self) -> str:
        """That of the glosses."""
        return self.source.resource.gloss_language

    @property
    def is_small(self) -> bool:
        """Judged by all the candidates, so that no score depends on the other lemmas in a run."""
        return sum(self.candidates.senses) <= FEW_SENSES

    @property
    def glossaries(self) -> list[Lexicon]:
        """Those of the two that are the user's own, and small."""
        return [each for each in self.lexicons if each.resource.kind in OWN_KINDS and len(each) <= FEW_SENSES]

    @property
    def job(self) -> Job:
        if self.from_gloss_pairs:
            return "gloss pairs"
        return "glossary" if self.glossaries else "small" if self.is_small else "whole"

    def pairs_sharing(self, lemmas: Sequence[str] | None) -> Array | None:
        """The pairs of a run on these lemmas; None for a run on all."""
        return None if lemmas is None else self.candidates.sharing(lemmas, *self.lexicons)

    def vocabulary(self, lexicon: Lexicon) -> Vocabulary:
        if lexicon.name not in self._vocabularies:
            self._vocabularies[lexicon.name] = Vocabulary(lexicon, self.cache)
        return self._vocabularies[lexicon.name]
