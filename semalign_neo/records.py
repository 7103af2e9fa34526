"""What a reader gives and the store keeps."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from msgspec import Struct
from msgspec.structs import force_setattr

PartOfSpeech = Literal["noun", "verb", "adjective", "adverb"]
PARTS_OF_SPEECH: tuple[str, ...] = get_args(PartOfSpeech)
HYPERNYMS, HYPONYMS = ("hypernym", "instance_hypernym"), ("hyponym", "instance_hyponym")
# A close link is one whose senses are not surely the same.
Relation = Literal["exact", "broader", "narrower", "related", "close"]
RELATIONS: tuple[str, ...] = get_args(Relation)
INVERSE = {name: name for name in RELATIONS} | {"broader": "narrower", "narrower": "broader"}


class Sense(Struct, gc=False):
    """One meaning, as its resource has it."""

    id: str
    gloss: str = ""
    lemmas: list[str] = []
    pos: str | None = None
    # Its place among each lemma's senses, from 1. Left empty, senses rank in order of arrival.
    ranks: list[int] = []
    examples: list[str] = []
    labels: list[str] = []
    translations: list[str] = []  # "de:Haus": a language's shortest code, a colon, and one term
    categories: list[str] = []
    url: str | None = None  # its own IRI, or the address of its page
    sense_keys: list[str] = []
    ili: str | None = None
    wikipedia: list[str] = []  # titles that an editor gave for this very sense
    relations: list[tuple[str, str]] = []  # (type, id of a sense of the same resource)
    word_relations: list[tuple[str, str]] = []  # (type, word), to be ontologized
    gloss_tags: list[tuple[str, str]] = []  # (gloss word, id of its sense), where the resource says
    row: str | None = None  # a table's own cells as a JSON object, to write the table out again
    position: int = 0  # of that row
    place: str = ""  # "line 12", for messages; not stored


class Form(Struct, gc=False):
    """An inflection or spelling variant: no sense, but a way to look a lemma up."""

    form: str
    lemma: str
    pos: str | None = None


class SpareRow(Struct, gc=False):
    """A table's row that is no sense of its own, kept so that the table can be written out whole."""

    row: str
    position: int
    id: str | None = None  # of the sense that it repeats
    place: str = ""


Record = Sense | Form | SpareRow


@dataclass
class Reading:
    """A file being read. Every field but `records` is final only once `records` is exhausted."""

    records: Iterable[Record] = ()
    language: str | None = None  # of the lemmas
    gloss_language: str | None = None  # where the file tells it
    version: str | None = None
    licence: str | None = None
    is_our_export: bool = False
    skipped: Counter[str] = field(default_factory=Counter)


class Resource(Struct, frozen=True):
    """One imported dictionary."""

    name: str
    kind: str = "table"
    language: str = "en"  # of the lemmas
    version: str | None = None
    licence: str | None = None
    base_iri: str | None = None
    checksum: str = ""
    senses: int = 0
    relations: int = 0
    disambiguator: str | None = None  # None until it is ontologized
    edges: int | None = None
    isolated: int | None = None
    gloss_language: str = ""  # left empty, that of the lemmas

    def __post_init__(self) -> None:
        force_setattr(self, "gloss_language", self.gloss_language or self.language)


class Link(Struct, frozen=True, gc=False):
    """Two senses that mean the same, or nearly, by their ids."""

    source_id: str
    target_id: str
    score: float | None = None
    relation: str = "exact"
    confidence: float | None = None
    reviewed: bool = False
    attached: bool = False  # it leads to the parent of a sense that has no counterpart
    judge: str | None = None  # the model that settled it; a reviewed link has none

    @property
    def pair(self) -> tuple[str, str]:
        return self.source_id, self.target_id

    @property
    def is_proposed_parent(self) -> bool:
        """Whether it leads from the source to a parent that no reviewer has accepted."""
        return self.attached and not self.reviewed and self.relation == "narrower"


def strength(scored: Any) -> Any:
    """The one number that users see, sort and filter by: the confidence, or the score of a method that has none."""
    return scored.score if scored.confidence is None else scored.confidence


def strength_name(scored: Iterable[Any]) -> str:
    return "confidence" if any(each.confidence is not None for each in scored) else "score"


ACCEPT, REJECT, NO_MATCH = VERDICTS = ("accept", "reject", "no match")
COMMENT, WITHDRAWAL, UNDO = "comment", "withdrawal", "undo"


class Decision(Struct, frozen=True, gc=False):
    """What a reviewer said of a pair, or of one sense: "no match" leaves the other side's id None.

    A `stale` one needs another look, because a sense has changed or gone, or has a new candidate. It has no
    effect, and its ids may now belong to other senses. The senses are described as they were when it last held.
    In a history, `verdict` may also be "comment", "withdrawal" or "undo".
    """

    source_id: str | None
    target_id: str | None
    verdict: str
    relation: str | None = None  # of an accepted pair
    reviewer: str = ""
    comment: str = ""
    time: str = ""  # ISO 8601, UTC
    stale: bool = False
    remarks: list[str] = []  # the other comments on the same senses, each after its author's name
    confirmed_by: str | None = None  # who said that it still holds, after it had become stale
    # The fields of a Description, for each side.
    source_lemmas: list[str] = []
    source_gloss: str = ""
    source_pos: str | None = None
    source_labels: list[str] | None = None
    source_details: str = ""
    source_homonyms: list[str] = []
    target_lemmas: list[str] = []
    target_gloss: str = ""
    target_pos: str | None = None
    target_labels: list[str] | None = None
    target_details: str = ""
    target_homonyms: list[str] = []
    candidates: list[str] | None = None  # of a "no match": the `meaning` of each sense that it turned down
    origin: str = ""  # the name of the spreadsheet that it came from
    id: str = ""
    number: int = 0  # its place in the history
    replaces: list[str] = []  # the ids of earlier statements
    withdraws: list[str] = []

    @property
    def pair(self) -> tuple[str | None, str | None]:
        return self.source_id, self.target_id
