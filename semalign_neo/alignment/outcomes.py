"""What became of a resource's terms."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from semalign_neo.records import Link


@dataclass(frozen=True)
class Outcomes:
    """Each sense counts once, under the first of these that holds."""

    same: int  # it has an exact link
    close: int  # a close, broader or related one
    placed_under: int  # it is narrower than what it is linked to
    unanswered: int

    @classmethod
    def of(cls, ids: list[str], links: Iterable[Link]) -> Self:
        terms, relations = set(ids), [(link.source_id, link.relation) for link in links]
        linked = terms & {term for term, _ in relations}
        same = linked & {term for term, relation in relations if relation == "exact"}
        near = linked & {term for term, relation in relations if relation != "narrower"}
        return cls(len(same), len(near - same), len(linked - near), len(terms - linked))

    def __str__(self) -> str:
        return ", ".join(f"{count:,} {outcome.replace('_', ' ')}" for outcome, count in vars(self).items())
