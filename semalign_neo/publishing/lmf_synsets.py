"""A resource's senses as synsets, with the ILIs and the relations that their links give them."""

from collections import defaultdict
from dataclasses import dataclass, field

from semalign_neo.lexicon import Lexicon
from semalign_neo.publishing.ilis import ilis
from semalign_neo.publishing.mappings import Mapping, strongest_first
from semalign_neo.readers.wordnets.own_lmf import ELSEWHERE, REVERSED, borrowed_id, synset_id
from semalign_neo.records import Link, Sense
from semalign_neo.runtime.progress import warn

PROPOSED = "in"  # in place of an ILI, asks for a new one
# What a link becomes, where it does not give the sense its ILI. Each relation also has its reverse.
_RELATIONS = {
    "exact": "eq_synonym",
    "close": "similar",
    "narrower": "hypernym",
    "broader": "hyponym",
    "related": "also",
}
_OPPOSITES = (("hypernym", "hyponym"), ("instance_hypernym", "instance_hyponym"), ("holonym", "meronym"))
_REVERSE = dict(_OPPOSITES) | {other: one for one, other in _OPPOSITES}


def has_place(mapping: Mapping) -> bool:
    """Whether it is a link that a wordnet can state. `similar` and `also` are only for concepts of wordnets."""
    if not mapping.link:
        return False
    return mapping.other.kind == "wordnet" or mapping.link.relation not in ("close", "related")


@dataclass
class Synset:
    """With an empty sense, it only stands for another wordnet's concept, as a relation cannot leave its lexicon."""

    id: str
    pos: str | None
    sense: Sense
    ili: str = ""
    relations: dict[tuple[str, str], str | None] = field(default_factory=dict)  # type and target, to a note
    same_as: list[str] = field(default_factory=list)  # the IRIs of senses of other resources
    remarks: list[str] = field(default_factory=list)  # on its links


class Synsets:
    def __init__(self, name: str, source: Lexicon, targets: list[Lexicon], mappings: list[Mapping]) -> None:
        self._name = name
        self.own = {
            sense.id: Synset(synset_id(name, sense.id), sense.pos, sense) for sense in _senses(source)
        }
        self.borrowed: list[Synset] = []
        self._holders: dict[str, Synset] = {}  # by ILI or, for a synset that has none, by IRI
        rows = list(self.own.values())
        for start, end, type_ in zip(*source.relations.to_pydict().values(), strict=True):
            rows[start].relations[type_, rows[end].id] = None
            if type_ in _REVERSE:
                rows[end].relations.setdefault((_REVERSE[type_], rows[start].id), REVERSED)
        for sense_id, ili in ilis(source).items():
            if self._holders.setdefault(ili, self.own[sense_id]) is self.own[sense_id]:
                self.own[sense_id].ili = ili
        mappings = sorted(mappings, key=strongest_first)
        self._add_parts_of_speech(targets, mappings)
        self._add_links(targets, mappings)
        for synset in rows:
            for type_, word in synset.sense.word_relations:
                if word.startswith(ELSEWHERE):  # from an earlier export
                    self._relate(synset, type_, word.removeprefix(ELSEWHERE))
        self._spread_parts_of_speech()

    def propose(self, new: set[str]) -> None:
        """Ask for an ILI for each of the `new` senses that has a definition, and no ILI or match."""
        for sense_id, synset in self.own.items():
            has_match = any(type_ in ("eq_synonym", "similar") for type_, _ in synset.relations)
            if sense_id in new and synset.sense.gloss and not (synset.ili or has_match):
                synset.ili = PROPOSED

    def _add_parts_of_speech(self, targets: list[Lexicon], mappings: list[Mapping]) -> None:
        """A sense without one takes it from an exact link, or else from any link but `related`."""
        offers: list[tuple[Link, str | None]] = []
        for target in targets:
            links = [each.link for each in mappings if each.link and each.other.name == target.name]
            stated = target.column("pos", target.rows([link.target_id for link in links]))
            offers += [offer for offer in zip(links, stated, strict=True) if offer[0].relation != "related"]
        for link, pos in sorted(offers, key=lambda offer: offer[0].relation != "exact"):
            self.own[link.source_id].pos = self.own[link.source_id].pos or pos

    def _spread_parts_of_speech(self) -> None:
        """To those still without one, since a hypernym and its hyponym have the same."""
        by_id = {synset.id: synset for synset in (*self.own.values(), *self.borrowed)}
        known = [synset for synset in by_id.values() if synset.pos]
        for synset in known:  # which grows meanwhile
            for type_, target in synset.relations:
                if type_ in ("hypernym", "hyponym") and not by_id[target].pos:
                    by_id[target].pos = synset.pos
                    known.append(by_id[target])

    def _add_links(self, targets: list[Lexicon], mappings: list[Mapping]) -> None:
        wordnets = {target.name: ilis(target) for target in targets if target.resource.kind == "wordnet"}
        for name in (name for name, found in wordnets.items() if not found):
            warn(f"{name} has no ILIs to pass on. WordNet 3.0 and Open English WordNet have them.")
        related = defaultdict(list)
        for mapping in mappings:
            if not (mapping.link and mapping.source and mapping.target and has_place(mapping)):
                continue
            synset, relation = self.own[mapping.source.id], mapping.link.relation
            if mapping.remark:
                synset.remarks.append(f"Link to {mapping.target.iri}: {mapping.remark}")
            if relation == "exact":
                synset.same_as.append(str(mapping.target.iri))
            ili = wordnets.get(mapping.other.name, {}).get(mapping.target.id)
            if relation == "exact" and ili and not synset.ili and ili not in self._holders:
                synset.ili, self._holders[ili] = ili, synset
            elif ili or relation != "exact":
                related[mapping.source.id].append((_RELATIONS[relation], ili or str(mapping.target.iri)))
        # Only now is it known which concepts have a synset of our own.
        for sense_id, relations in related.items():
            for type_, concept in relations:
                self._relate(self.own[sense_id], type_, concept)

    def _relate(self, synset: Synset, type_: str, concept: str) -> None:
        if concept not in self._holders:
            other = Synset(borrowed_id(self._name, concept), synset.pos, Sense(""))
            other.ili, other.same_as = ("", [concept]) if ":" in concept else (concept, [])
            self._holders[concept] = other
            self.borrowed.append(other)
        if (other := self._holders[concept]) is not synset:
            synset.relations[type_, other.id] = None
            other.relations[_REVERSE.get(type_, type_), synset.id] = None
        if not other.sense.id and (type_, ELSEWHERE + concept) not in synset.sense.word_relations:
            synset.sense.word_relations.append((type_, ELSEWHERE + concept))


def _senses(lexicon: Lexicon) -> list[Sense]:
    senses = [lexicon.sense(row) for row in range(len(lexicon))]
    for row, category in zip(*lexicon.categories.to_pydict().values(), strict=True):
        senses[row].categories.append(category)
    return senses
