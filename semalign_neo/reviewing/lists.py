"""The page's lists: of words, of the sampled links, and of disagreements."""

from collections.abc import Sized
from typing import Any

import numpy as np
import pyarrow.compute as pc
from msgspec import Struct
from msgspec.structs import replace

from semalign_neo.reviewing.progress import Progress
from semalign_neo.reviewing.sample import estimate, shuffled
from semalign_neo.reviewing.senses import rows_with_id, rows_with_word
from semalign_neo.reviewing.words import POS_NAMES, Words
from semalign_neo.runtime.arrays import Array
from semalign_neo.store.overruling import proposals

PAGE = 100  # items sent at a time
BEFORE = 20  # of them, those before a word that was asked for


class Query(Struct):
    """What the page may send with any request."""

    version: str = ""
    sense: str | None = None  # the id of a source sense
    target: str | None = None
    after: int | None = None
    list: str = "open"
    pos: str = ""
    search: str = ""


class Lists:
    def __init__(self, progress: Progress) -> None:
        self._kept, self._progress, self.words = progress.kept, progress, Words(progress.kept)
        self._sample = shuffled(proposals(progress.db, *progress.names), *progress.names)
        self._masks: tuple[int, dict[str, Array]] = (-1, {})

    @property
    def masks(self) -> dict[str, Array]:
        """For each list of words, which are in it."""
        progress, words = self._progress, self.words
        if self._masks[0] != progress.number:
            links, counted = progress.links, words.in_review
            renewed = [each.senses[0].id for each in progress.renewals if each.senses[0]]
            senses = {
                "open": counted & ~progress.settled,
                "stale": progress.marked(progress.rows(0, renewed)),
                "linked": progress.marked(links["source"]),
                "unlinked": counted & ~progress.marked(links["source"]),
                "placed": progress.marked(links["source"][links["to_parent"]]),
                "alone": counted & ~words.has_candidates,
                "all": counted,
            }
            masks = {name: words.having(mask) for name, mask in senses.items()}
            self._masks = progress.number, masks | {"done": masks["all"] & ~masks["open"]}
        return self._masks[1]

    def totals(self) -> dict[str, Any]:
        progress, counted = self._progress, self.words.in_review
        sizes: dict[str, Sized] = {
            "sample": self._sample,
            "disputed": progress.disagreements,
            "stale": progress.history.stale,
        }
        return {
            "number": progress.number,
            "senses": int(counted.sum()),
            "settled": int((counted & progress.settled).sum()),
            "lists": {name: int(mask.sum()) for name, mask in self.masks.items()}
            | {name: len(items) for name, items in sizes.items()},
            "sample": estimate(self._sample, progress.history.standing),
            "agreement": progress.agreements,
        }

    def titles(self, rows: Array) -> list[dict[str, Any]]:
        """Those of the words of these senses."""
        return self.words.titles(self.words.of_sense[rows], self.masks["open"])

    def page(self, query: Query) -> dict[str, Any]:
        """Some items: from the start, around a `sense`, or from `after`, the `next` of the page before.

        `at` is the place of the item to open. An address may be old or mistyped, so what is unknown is dropped.
        """
        filters = {
            "list": query.list if query.list in (*self.masks, "sample", "disputed") else "open",
            "pos": query.pos if query.pos in self.words.parts_of_speech() else "",
            "search": query.search,
        }
        row = int(self._progress.rows(0, [query.sense])[0])
        query = replace(query, **filters, after=query.after and max(query.after, 0))
        is_of_pairs = query.list in ("sample", "disputed") and not query.search.strip()
        page = self._of_pairs(query, row) if is_of_pairs else self._of_words(query, row)
        return page | {"filters": filters, "sense": query.sense if row >= 0 else None}

    def _of_words(self, query: Query, row: int) -> dict[str, Any]:
        words, searching = self.words, bool(query.search.strip())
        named = self._named(query.search) if searching else {}
        if searching:
            found = rows_with_word(self._kept.source, query.search, within_words=True)
            rows = np.r_[list(named), found].astype(np.int64)
            order = np.asarray(pc.unique(words.of_sense[rows]))  # keeps their order
            passing = np.ones(len(order), bool)
        else:
            order, passing = words.order, self.masks[query.list][words.order]
        if query.pos:
            passing &= words.pos[order] == POS_NAMES.index(query.pos)
        total, asked = int(passing.sum()), (order == words.of_sense[row]) & (row >= 0)
        places = np.flatnonzero(passing | asked)  # a word that was settled meanwhile keeps its place
        at = int(np.searchsorted(places, asked.argmax())) if asked.any() else 0
        first = max(0, at - BEFORE) if query.after is None else int(np.searchsorted(places, query.after))
        before = order[places[max(first - 1, 0) : first]]
        items = words.titles(order[places[first : first + PAGE]], self.masks["open"])
        exact: dict[object, dict[str, Any]] = {}
        for named_row, ids in named.items():
            exact.setdefault(words.of_sense[named_row], ids | {"exact": True})
        opens_none = not asked.any() and (row >= 0 or (query.list == "stale" and not searching))
        return {
            "items": [item | exact.get(item["word"], {}) for item in items],
            "total": total,
            "at": -1 if opens_none else at - first,
            "earlier": next((title["sense"] for title in words.titles(before, self.masks["open"])), None),
            "next": int(places[first + PAGE]) if first + PAGE < len(places) else None,
        }

    def _named(self, text: str) -> dict[int, dict[str, str]]:
        """By their rows: the source sense with this id, and those that have it as a link or a candidate."""
        kept, links = self._kept, self._progress.links
        named = {
            row: {"sense": kept.source.sense(row).id} for row in rows_with_id(kept.source, text).tolist()
        }
        for other in rows_with_id(kept.target, text).tolist():
            pairs = np.flatnonzero(kept.scored.target == other)
            candidates = kept.scored.source[pairs[np.argsort(-kept.scored.strength[pairs])]]
            for row in np.r_[links["source"][links["target"] == other], candidates][:PAGE].tolist():
                named.setdefault(
                    row, {"sense": kept.source.sense(row).id, "other": kept.target.sense(other).id}
                )
        return named

    def _of_pairs(self, query: Query, row: int) -> dict[str, Any]:
        standing, asked = self._progress.history.standing, (query.sense, query.target) if row >= 0 else None
        pairs: list[Any] = self._sample
        start = estimate(self._sample, standing).judged
        if query.list == "disputed":  # of an acceptance and a "no match", the acceptance names both senses
            sides = self._progress.disagreements
            pairs, start = [one.pair if all(one.pair) else other.pair for one, other in sides], 0
        at = pairs.index(asked) if asked in pairs else start
        first = max(0, at - BEFORE) if query.after is None else query.after
        some = pairs[first : first + PAGE]
        items = self.titles(self._progress.rows(0, [pair[0] for pair in some]))
        for item, (sense, other) in zip(items, some, strict=True):
            is_open = query.list == "disputed" or not standing.on(sense, other)
            item |= {"sense": sense, "exact": True, "open": is_open}
            item["other" if query.list == "disputed" else "target"] = other
        return {
            "items": items,
            "total": len(pairs),
            "at": at - first - bool(asked and asked not in pairs),
            "earlier": None,
            "next": first + PAGE if first + PAGE < len(pairs) else None,
        }
