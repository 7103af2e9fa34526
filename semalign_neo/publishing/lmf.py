"""A resource as a wordnet, in WN-LMF 1.1."""

import re
from collections import defaultdict
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from semalign_neo.lexicon import Lexicon
from semalign_neo.publishing.lmf_synsets import PROPOSED, Synset, Synsets
from semalign_neo.publishing.mappings import MappingSet
from semalign_neo.publishing.new_concepts import new_concepts
from semalign_neo.readers.pos import LETTERS
from semalign_neo.readers.wordnets.own_lmf import note, xml_id
from semalign_neo.readers.wordnets.terms import LMF_RELATIONS
from semalign_neo.runtime.files import whole_file
from semalign_neo.store.database import Database

_OPENING = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
"""
# Our relations that the format has between synsets. The rest are of its type "other".
_RELATIONS = {ours: theirs for theirs, ours in LMF_RELATIONS.items()} | {
    name: name
    for name in (
        "hypernym hyponym instance_hypernym instance_hyponym holonym meronym antonym attribute entails causes "
        "also similar eq_synonym domain_topic has_domain_topic domain_region has_domain_region"
    ).split()
}
_NOT_XML = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write(path: Path, links: MappingSet, source: Lexicon, targets: list[Lexicon], db: Database) -> None:
    resource = source.resource
    name = re.sub(r"^(?![A-Za-z])", "r", xml_id(resource.name).replace("_", "-"))
    synsets = Synsets(name, source, targets, links.mappings)
    synsets.propose(new_concepts(db, source))
    about = {
        "id": name,
        "label": resource.name,
        "language": resource.language,
        "email": "",
        "license": resource.licence or links.licence or "",
        "version": resource.version or resource.checksum[:12],
        "url": None if links.iri.startswith("urn:uuid:") else links.iri,
        "dc:description": links.provenance,
        "dc:creator": f"semalign-neo {version('semalign-neo')}",
    }
    language = None if resource.gloss_language == resource.language else resource.gloss_language
    with whole_file(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"{_OPENING}  <Lexicon{_attributes(about)}>\n")
        file.writelines(f"    {line}\n" for line in _entries(name, source, synsets))
        for synset in (*synsets.own.values(), *synsets.borrowed):
            file.writelines(f"    {line}\n" for line in _synset(synset, language))
        file.write("  </Lexicon>\n</LexicalResource>\n")


def _attributes(values: dict[str, str | None]) -> str:
    return "".join(
        f" {name}={quoteattr(_NOT_XML.sub(' ', value))}"
        for name, value in values.items()
        if value is not None
    )


def _element(tag: str, values: dict[str, str | None], text: str | None = None) -> str:
    rest = "/>" if text is None else f">{escape(_NOT_XML.sub(' ', text))}</{tag}>"
    return f"  <{tag}{_attributes(values)}{rest}"


def _letter(pos: str | None) -> str:
    return LETTERS.get(pos or "", "u")


def _members(synset: Synset) -> dict[str, str]:
    """The id that each of its lemmas has in it."""
    lemmas = dict.fromkeys(synset.sense.lemmas)
    return {lemma: f"{synset.id}_w_{number}" for number, lemma in enumerate(lemmas, 1)}


def _entries(name: str, source: Lexicon, synsets: Synsets) -> Iterator[str]:
    entries, forms = defaultdict(list), defaultdict(list)
    for synset in synsets.own.values():
        ranks = dict(zip(synset.sense.lemmas, synset.sense.ranks, strict=False))
        for lemma, member in _members(synset).items():
            entries[lemma, _letter(synset.pos)].append((ranks.get(lemma, 1), member, synset.id))
    for form, lemma, pos in zip(*source.forms.to_pydict().values(), strict=True):
        forms[lemma, _letter(pos)].append(form)
    for (lemma, letter), members in sorted(entries.items()):
        yield f'<LexicalEntry id="{name}_e_{xml_id(lemma)}-{letter}">'
        yield _element("Lemma", {"writtenForm": lemma, "partOfSpeech": letter})
        for form in dict.fromkeys(forms[lemma, letter] + forms[lemma, "u"]):
            if form != lemma:
                yield _element("Form", {"writtenForm": form})
        for _, member, synset_id in sorted(members):
            yield _element("Sense", {"id": member, "synset": synset_id})
        yield "</LexicalEntry>"


def _synset(synset: Synset, language: str | None) -> Iterator[str]:
    sense = synset.sense
    about = {
        "id": synset.id,
        "ili": synset.ili,
        "partOfSpeech": _letter(synset.pos),
        "members": " ".join(_members(synset).values()) or None,
        "lexicalized": None if sense.id else "false",
        "dc:relation": " ".join(synset.same_as) or None,
        "dc:description": " ".join(synset.remarks) or None,
        "note": note(sense, synset.pos) if sense.id else None,
    }
    yield f"<Synset{_attributes(about)}>"
    if sense.gloss:
        yield _element("Definition", {"language": language}, sense.gloss)
        if synset.ili == PROPOSED:
            yield _element("ILIDefinition", {}, sense.gloss)
    for (type_, target), remark in synset.relations.items():
        own_type = None if type_ in _RELATIONS else type_
        relation = {"relType": _RELATIONS.get(type_, "other"), "target": target, "dc:type": own_type}
        yield _element("SynsetRelation", relation | {"note": remark})
    for example in sense.examples:
        yield _element("Example", {}, example)
    yield "</Synset>"
