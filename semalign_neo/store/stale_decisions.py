"""What has become of the senses of stale decisions."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from semalign_neo.decisions.carrying import likeliest, same_word
from semalign_neo.decisions.descriptions import DESCRIBED_FIELDS, SIDES, Description
from semalign_neo.records import Decision
from semalign_neo.store.descriptions import StoredSenses, candidates_now, described, new_candidates
from semalign_neo.store.statements import Run


class Renewal(NamedTuple):
    """A stale decision, and the same on today's senses, or None if one of them has gone."""

    stale: Decision
    renewed: Decision | None
    senses: list[Description | None]  # what the source and the target sense have probably become
    new_candidates: list[Description]  # of a "no match"

    @property
    def renamed(self) -> bool:
        """The gloss alone points to one of the senses, so it is confirmed only singly."""
        return any(
            new and not same_word(Description.by(self.stale, side), new)
            for side, new in zip(SIDES, self.senses, strict=True)
        )


def renewals(run: Run, source: str, target: str, stale: Sequence[Decision]) -> list[Renewal]:
    sides = [
        _likeliest_senses(run, resource, [Description.by(decision, side) for decision in stale])
        for side, resource in zip(SIDES, (source, target), strict=True)
    ]
    renewed = {}
    for decision, *senses in zip(stale, *sides, strict=True):
        if all(new or id_ is None for id_, new in zip(decision.pair, senses, strict=True)):
            draft = replace(decision, stale=False, replaces=[decision.id])
            for side, new in zip(SIDES, senses, strict=True):
                draft = new.put_in(draft, side) if new else draft
            renewed[decision.id] = draft
    candidates = candidates_now(run, source, target, renewed.values())
    return [
        Renewal(decision, renewed.get(decision.id), senses, new_candidates(decision, candidates[decision.id]))
        for decision, *senses in zip(stale, *sides, strict=True)
    ]


def _likeliest_senses(run: Run, resource: str, olds: list[Description]) -> list[Description | None]:
    stored = StoredSenses.around(run, resource, olds)
    news = [None if old.id is None else likeliest(old, stored.near(old)) for old in olds]
    # A renamed term whose id came from its name is found by its gloss, which has no index.
    if glosses := list({old.gloss for old, new in zip(olds, news, strict=True) if old.gloss and not new}):
        (found,) = run(
            "decisions/senses_of_glosses", resource=resource, glosses=glosses, fields=DESCRIBED_FIELDS
        )
        by_gloss = defaultdict(list)
        for sense in described(found["senses"]):
            by_gloss[sense.gloss].append(sense)
        news = [new or likeliest(old, by_gloss[old.gloss]) for old, new in zip(olds, news, strict=True)]
    return news
