"""What our WN-LMF exports keep beyond the format, so that they are imported again unchanged."""

import re
from contextlib import suppress

import msgspec
from msgspec import Struct

from semalign_neo.records import Sense

NOTE = "semalign-neo "  # begins the note on each of our synsets
# Relations to a concept of another wordnet are kept among a sense's word relations, after this.
ELSEWHERE = "concept:"
REVERSED = f"{NOTE}added this reverse"  # the note on a relation that the resource states only one way


class Extras(Struct, omit_defaults=True):
    """The fields of a sense for which a synset has no place."""

    labels: list[str] = []
    url: str | None = None
    translations: list[str] = []
    categories: list[str] = []
    sense_keys: list[str] = []
    wikipedia: list[str] = []
    word_relations: list[tuple[str, str]] = []
    # The part of speech that only a link gave it, and its ranks before that moved it to other entries.
    linked_pos: tuple[str, list[int]] | None = None


def xml_id(text: str) -> str:
    """With whatever an XML id cannot hold, and the underscore, as `_code_`."""
    return re.sub(r"[^A-Za-z0-9.-]", lambda found: f"_{ord(found[0]):x}_", text)


def synset_id(lexicon: str, sense_id: str) -> str:
    return f"{lexicon}_s_{xml_id(sense_id)}"


def borrowed_id(lexicon: str, concept: str) -> str:
    """Of a synset that only stands for a concept of another wordnet."""
    return f"{lexicon}_x_{xml_id(concept)}"


def is_borrowed(synset: str) -> bool:
    return bool(re.match("[^_]*_x_", synset))


def note(sense: Sense, pos: str | None) -> str:
    """For a synset with this part of speech."""
    extras = msgspec.convert(sense, Extras, from_attributes=True)
    extras.linked_pos = (pos, sense.ranks) if pos and not sense.pos else None
    return NOTE + msgspec.json.encode(extras).decode()


def restore(sense: Sense, written: str) -> None:
    """Give a synset with one of our notes the id and the fields that it had. An edited note is passed over."""
    with suppress(msgspec.MsgspecError):
        extras = msgspec.json.decode(written.removeprefix(NOTE), type=Extras)
        fields = msgspec.structs.asdict(extras)
        pos, ranks = fields.pop("linked_pos") or (None, [])
        if pos == sense.pos and len(ranks) == len(sense.lemmas):  # or else the file was edited since
            sense.pos, sense.ranks = None, ranks
        for field, value in fields.items():
            setattr(sense, field, value)
    sense.id = _original_id(sense.id)
    sense.relations = [(type_, _original_id(end)) for type_, end in sense.relations if not is_borrowed(end)]


def _original_id(synset: str) -> str:
    escaped = synset.partition("_s_")[2] or synset
    return re.sub(r"_([0-9a-f]{1,5})_", lambda found: chr(int(found[1], 16)), escaped)
