"""What is published: links, confirmed non-matches, and where they came from."""

from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from msgspec import Struct

from semalign_neo.alignment.kept_scores import KeptScores
from semalign_neo.errors import InputError, StoreError
from semalign_neo.lexicon import Lexicon
from semalign_neo.publishing.iris import Iri, distinct_iris
from semalign_neo.records import ACCEPT, Link, Resource, strength
from semalign_neo.runtime.progress import counted, say
from semalign_neo.store.database import Database
from semalign_neo.store.decisions import decisions
from semalign_neo.store.links import links, runs
from semalign_neo.store.lookups import link_methods

SKOS = "http://www.w3.org/2004/02/skos/core#"
# A `broader` link's start covers its end, whereas `a skos:broadMatch b` says that b is the broader.
PREDICATES = {
    "exact": "exactMatch",
    "close": "closeMatch",
    "broader": "narrowMatch",
    "narrower": "broadMatch",
    "related": "relatedMatch",
}


class End(Struct, frozen=True, gc=False):
    id: str
    iri: Iri
    lemmas: list[str]
    gloss: str

    @property
    def label(self) -> str:
        return self.lemmas[0] if self.lemmas else ""


class Mapping(Struct, frozen=True, gc=False):
    """A link or, with no `link`, a rejected pair or a sense that matches nothing, whose other end is None."""

    source: End | None
    target: End | None
    link: Link | None
    other: Resource  # the target's resource
    method: str | None

    @property
    def remark(self) -> str | None:
        """What a reader should know of a link that nobody has reviewed."""
        if not self.link or self.link.reviewed:
            return None
        if self.link.judge:
            return f"Settled by the language model {self.link.judge}, and not reviewed by a person."
        return "A proposed parent, not reviewed by a person." if self.link.attached else None


@dataclass(frozen=True)
class MappingSet:
    source: Resource
    targets: list[Resource]
    runs: list[dict[str, Any]]
    mappings: list[Mapping]
    licence: str | None  # of the links themselves
    iri: str

    @property
    def resources(self) -> list[Resource]:
        return [self.source, *self.targets]

    @property
    def title(self) -> str:
        return f"Links from {self.source.name} to {', '.join(target.name for target in self.targets)}"

    @property
    def provenance(self) -> str:
        sources = [
            f"{each.name}: {each.kind}, language {each.language}, version {edition(each)}, "
            f"licence {each.licence or 'not stated'}."
            for each in self.resources
        ]
        methods = dict.fromkeys(map(_settings, self.runs))
        return " ".join([*sources, *methods, f"Made with semalign-neo {version('semalign-neo')}."])


def strongest_first(mapping: Mapping) -> tuple[bool, float]:
    link = mapping.link
    return (not link.reviewed, -(strength(link) or 0)) if link else (True, 0)


def edition(resource: Resource) -> str:
    return resource.version or f"sha256:{resource.checksum[:16]}"


@dataclass(frozen=True)
class Filters:
    min_confidence: float | None
    min_score: float | None
    reviewed_only: bool
    non_matches: bool

    def __post_init__(self) -> None:
        for field, least in (("confidence", self.min_confidence), ("score", self.min_score)):
            if least is not None and not 0 <= least <= 1:
                raise InputError(f"The least {field} must be between 0 and 1, not {least}.")


def collect(db: Database, source: Lexicon, targets: list[Lexicon], filters: Filters) -> list[Mapping]:
    """For each target, the links that pass the filters and then the non-matches, in the order of their ids."""
    chosen = [_pairs(db, source.name, target.name, filters) for target in targets]
    wanted = [
        {pair[0] for pairs in chosen for pair in pairs},
        *({pair[1] for pair in pairs} for pairs in chosen),
    ]
    ours, *others = ends([source, *targets], wanted)
    mappings = []
    for target, pairs, theirs in zip(targets, chosen, others, strict=True):
        methods = link_methods(db, source.name, target.name)
        mappings += [
            Mapping(ours.get(pair[0]), theirs.get(pair[1]), link, target.resource, methods.get(pair))
            for pair, link in pairs.items()
        ]
    return mappings


def _pairs(db: Database, source: str, target: str, filters: Filters) -> dict[Any, Link | None]:
    kept = [link for link in links(db, source, target) if link.reviewed or not filters.reviewed_only]
    kept = _at_least(_at_least(kept, "confidence", filters.min_confidence), "score", filters.min_score)
    linked = {link.pair: link for link in kept}
    if unfit := [
        pair for pair in _turned_down(db, source, target) if pair in linked and not linked[pair].reviewed
    ]:
        say(f"Left out {counted(len(unfit), 'proposed parent')} that the judge turned down.")
        for pair in unfit:
            del linked[pair]
    said = decisions(db, source, target, stale=False) if filters.non_matches else []
    refused = [each.pair for each in said if each.verdict != ACCEPT]
    refused.sort(key=lambda pair: (pair[0] or "", pair[1] or ""))
    return {pair: linked.get(pair) for pair in (*sorted(linked), *refused)}  # type: ignore[arg-type]


def _turned_down(db: Database, source: str, target: str) -> list[tuple[str, str]]:
    if not any(run.get("judge") and run.get("attach") for run in runs(db, source, target)):
        return []
    kept = KeptScores.of(db, source, target)
    parents = kept.scored.take(kept.scored.turned_down).links(kept.source, kept.target)
    return [link.pair for link in parents]


def _at_least(found: list[Link], field: str, least: float | None) -> list[Link]:
    """A reviewed link passes whatever the method thought of it."""
    if least is None:
        return found
    unreviewed = [link for link in found if not link.reviewed]
    if field == "confidence" and unreviewed and all(link.confidence is None for link in unreviewed):
        raise InputError(
            "These links have scores but no confidence, since their method gives no probability. "
            "Use `min_score`, or align with a method that does."
        )
    return [link for link in found if link.reviewed or (getattr(link, field) or 0) >= least]


def ends(lexicons: list[Lexicon], wanted: list[set[Any]]) -> list[dict[str, End]]:
    """For each lexicon, the senses with its wanted ids. No two have the same IRI."""
    ids = [list(filter(None, some)) for some in wanted]
    rows = [lexicon.rows(some) for lexicon, some in zip(lexicons, ids, strict=True)]
    if any((some < 0).any() for some in rows):
        raise StoreError("Another command replaced one of the resources meanwhile. Run this one again.")
    found = []
    for lexicon, names, places, own in zip(lexicons, ids, rows, distinct_iris(lexicons, rows), strict=True):
        glosses = [gloss or "" for gloss in lexicon.column("gloss", places)]
        found.append({end.id: end for end in map(End, names, own, lexicon.column("lemmas", places), glosses)})
    return found


def _settings(run: dict[str, Any]) -> str:
    given = "".join(f", {name} {run[name]}" for name in ("threshold", "beta", "cardinality") if name in run)
    return f"Method {run['method']}{given}."
