"""How far a review has come: the history and today's links, kept in memory and brought up to date as they grow."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from semalign_neo.alignment.kept_scores import KeptScores
from semalign_neo.decisions.agreement import agreements, disagreements, opinions
from semalign_neo.decisions.history import History
from semalign_neo.decisions.selection import Pairs
from semalign_neo.errors import InputError
from semalign_neo.records import Decision, Link
from semalign_neo.reviewing.senses import rows_of
from semalign_neo.runtime.arrays import Array
from semalign_neo.store.database import Database
from semalign_neo.store.links import links, runs
from semalign_neo.store.overruling import edges_in_play, is_limited
from semalign_neo.store.stale_decisions import Renewal, renewals
from semalign_neo.store.statements import read_statements, sense_keys

LINK = np.dtype([("source", np.int64), ("target", np.int64), ("reviewed", bool), ("to_parent", bool)])


class Progress:
    """A source sense is *settled* if it has no match, or has an accepted link and no link that is only proposed."""

    def __init__(self, db: Database, kept: KeptScores) -> None:
        self.db, self.kept, self._lexicons = db, kept, (kept.source, kept.target)
        self.names = kept.source.name, kept.target.name
        self._is_limited = is_limited(runs(db, *self.names))
        self._rows: tuple[dict[str | None, int], ...] = ({}, {})
        self._renewals: dict[str, Renewal] = {}
        self.by_source: dict[str | None, list[Decision]] = defaultdict(list)  # every statement
        self.history, self.number = History(), 0
        # The history first: a link that changes in between is read again with the statement that changed it.
        said = read_statements(db.read, *self.names)
        self.links = self._as_array(links(db, *self.names))
        self._add(said)

    def catch_up(self) -> None:
        if not (new := read_statements(self.db.read, *self.names, after=self.number)):
            return
        known = self.history.statements
        ended = [known[id_] for each in new for id_ in (*each.replaces, *each.withdraws) if id_ in known]
        revived = [known[id_] for each in ended for id_ in (*each.replaces, *each.withdraws) if id_ in known]
        self._read_links(sense_keys([*new, *ended, *revived], *self.names))
        self._add(new)

    def rows(self, side: int, ids: Sequence[str | None]) -> Array:
        known = self._rows[side]
        if missing := list(set(ids) - known.keys()):
            known.update(zip(missing, rows_of(self._lexicons[side], missing).tolist(), strict=True))
        return np.fromiter(map(known.__getitem__, ids), np.int64, len(ids))

    def row(self, side: int, id_: str | None) -> int:
        if (row := int(self.rows(side, [id_])[0])) < 0:
            raise InputError(f"{self.names[side]} has no sense {id_!r}.")
        return row

    @property
    def renewals(self) -> list[Renewal]:
        """One for each stale decision."""
        if new := [decision for decision in self.history.stale if decision.id not in self._renewals]:
            self._renewals |= {each.stale.id: each for each in renewals(self.db.read, *self.names, new)}
        return [self._renewals[decision.id] for decision in self.history.stale]

    def marked(self, rows: Array) -> Array:
        """A mask over the source senses. A row of -1 marks none."""
        mask = np.zeros(len(self._lexicons[0]) + 1, bool)
        mask[rows] = True
        return mask[:-1]

    def _add(self, new: list[Decision]) -> None:
        self.history = History([*self.history.statements.values(), *new])
        self.number = new[-1].number if new else self.number
        for statement in new:
            self.by_source[statement.source_id].append(statement)
        last_words = opinions(self.history)
        self.disagreements, self.agreements = disagreements(self.history, last_words), agreements(last_words)
        unmatched = [source_id for source_id, target_id in self.history.standing.by_pair if target_id is None]
        accepted, proposed = (
            self.marked(self.links["source"][self.links["reviewed"] == flag]) for flag in (True, False)
        )
        self.settled = self.marked(self.rows(0, unmatched)) | (accepted & ~proposed)

    def _read_links(self, keys: set[str]) -> None:
        edges, keys = edges_in_play(self.db.read, *self.names, keys, self._is_limited)
        read = [
            self.rows(side, [key.partition(":")[2] for key in keys if key.startswith(f"{name}:")])
            for side, name in enumerate(self.names)
        ]
        kept = self.links[~Pairs(self.links["source"], self.links["target"]).touching(Pairs(*read))]
        self.links = np.append(kept, self._as_array([edge.link for edge in edges if not edge.overruled]))

    def _as_array(self, some: list[Link]) -> Array:
        array = np.zeros(len(some), LINK)
        array["source"] = rows_of(self.kept.source, [link.source_id for link in some])
        array["target"] = rows_of(self.kept.target, [link.target_id for link in some])
        array["reviewed"] = [link.reviewed for link in some]
        array["to_parent"] = [link.relation == "narrower" for link in some]
        return array
