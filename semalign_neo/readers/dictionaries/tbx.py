"""A termbase in TBX (ISO 30042), of 2008 or 2019, with its data categories as attributes or as tags."""

import re
from collections.abc import Iterable, Iterator

from lxml import etree

from semalign_neo.readers.dictionaries.licences import licence_in
from semalign_neo.readers.documents import FileReading
from semalign_neo.readers.markup import shown_text
from semalign_neo.readers.multilingual import Meaning, Pointer, Text, in_one_language
from semalign_neo.readers.pos import part_of_speech
from semalign_neo.readers.xml import XML_ID, Element, elements, language_of, local_name, plain_text
from semalign_neo.records import Record, Sense

_HEADERS = ("martifHeader", "tbxHeader", "header")
_CONCEPTS = ("termEntry", "conceptEntry", "entry")  # the last of each is TBX-Min's
_TERM_SECTIONS = ("{*}tig", "{*}ntig", "{*}termSec", "{*}termGroup")
_NATIVE_CODES = ("{*}bpt", "{*}ept", "{*}ph", "{*}sc", "{*}ec")  # the markup of a quoted document
# Data categories, in lower case and without spaces, since tools spell them each in their own way.
# MultiTerm exports the names that its user gave to the fields; Weblate's `descrip` has no type.
_DEFINITIONS = (
    "definition",
    "définition",
    "definición",
    "definizione",
    "explanation",
    "descrip",
)  # by preference
_EXAMPLES = ("context", "example", "samplesentence", "kontext", "beispiel", "contexte", "contexto")
_SUBJECTS = ("subjectfield", "subject", "domain", "fachgebiet", "sachgebiet", "domaine")
_USAGES = ("register", "geographicalusage")  # these hold of a term, so only in its language
_PARTS_OF_SPEECH = ("partofspeech", "pos", "wortart", "catégoriegrammaticale")
_STATUSES = ("administrativestatus", "normativeauthorization", "usagestatus", "termstatus", "status")
_CATEGORIES_OF_RELATIONS = {
    "hypernym": """broaderconceptgeneric superordinateconceptgeneric superordinateconcept genericconcept
        broaderconcept relatedconceptbroader broaderterm""",
    "hyponym": """subordinateconceptgeneric narrowerconceptgeneric subordinateconcept specificconcept
        narrowerconcept relatedconceptnarrower narrowerterm""",
    "part_holonym": "broaderconceptpartitive superordinateconceptpartitive comprehensiveconcept",
    "part_meronym": "subordinateconceptpartitive partitiveconcept",
    "coordinate_term": "coordinateconceptgeneric coordinateconcept",
    "antonym": "antonymconcept antonymterm",
    "related": "relatedconcept associatedconcept relatedterm crossreference see",
}
_RELATIONS = {name: type_ for type_, names in _CATEGORIES_OF_RELATIONS.items() for name in names.split()}


def records(reading: FileReading) -> Iterator[Record]:
    return in_one_language(_meanings(reading), reading)


def _meanings(reading: FileReading) -> Iterator[Meaning]:
    for name, stream in reading.documents.streams():
        for element in elements(stream, name, (*_HEADERS, *_CONCEPTS)):
            reading.language = reading.language or language_of(element.getroottree().getroot())
            if local_name(element) in _HEADERS:
                statements = map(licence_in, element.iter("{*}publicationStmt", "{*}sourceDesc"))
                in_prose = next(filter(None, statements), None)
                reading.licence = plain_text(element.find("{*}license")) or in_prose
            elif (meaning := _meaning(element, reading.documents.place(name, element.sourceline))).terms:
                yield meaning
            else:
                reading.skipped["no lemma"] += 1


def _meaning(concept: Element, place: str) -> Meaning:
    etree.strip_elements(concept, *_NATIVE_CODES, with_tail=False)
    stated = _by_category(concept)
    own_id = _id(concept) or plain_text(next(iter(stated.get("conceptidentifier", ())), None))
    terms = sorted(stated.get("term", ()), key=_standing)
    meaning = Meaning(
        Sense(
            own_id,
            labels=list(dict.fromkeys(label for _, label in _texts(_among(stated, _SUBJECTS)))),
            url=own_id if re.match(r"https?://|urn:", own_id) else None,
            place=place,
        ),
        _texts(terms),
        next(filter(None, (_texts(stated.get(category, ())) for category in _DEFINITIONS)), []),
        examples=_texts(_among(stated, _EXAMPLES)),
        labels=_texts(_among(stated, _USAGES)),
        keys=list(filter(None, map(_id, concept.iter("{*}term", *_TERM_SECTIONS)))),
    )
    for language, label in _texts(_among(stated, _PARTS_OF_SPEECH)):
        if pos := part_of_speech(label):
            meaning.parts_of_speech.append(Text(language, pos))
    for category, relations in stated.items():
        for relation in relations if category in _RELATIONS else ():
            word = plain_text(relation)
            if key := relation.get("target", "").removeprefix("#") or word:
                meaning.pointers.append(Pointer(_RELATIONS[category], key, word))
    return meaning


def _by_category(section: Element) -> dict[str, list[Element]]:
    """Everything inside, by data category: `<descrip type="definition">` is `<basic:definition>`."""
    stated: dict[str, list[Element]] = {}
    for element in section.iterdescendants():
        name = local_name(element)
        if name in ("descrip", "termNote", "admin", "ref"):
            name = element.get("type", name)
        stated.setdefault(name.lower().replace(" ", ""), []).append(element)
    return stated


def _among(stated: dict[str, list[Element]], categories: Iterable[str]) -> list[Element]:
    return [element for category in categories for element in stated.get(category, ())]


def _texts(stated: Iterable[Element]) -> list[Text]:
    return [
        Text(language_of(element), text) for element in stated if (text := shown_text(plain_text(element)))
    ]


def _standing(term: Element) -> int:
    """Preferred terms come first and those advised against last, since the first names the sense."""
    section = next(term.iterancestors(*_TERM_SECTIONS), term)
    status = " ".join(text for _, text in _texts(_among(_by_category(section), _STATUSES))).lower()
    if re.search("deprecated|superseded|obsolete|not ?recommended|forbidden", status):
        return 2
    return 0 if "preferred" in status else 1


def _id(element: Element) -> str:
    return (element.get("id") or element.get(XML_ID) or "").strip()
