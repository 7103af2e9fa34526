"""What the page asks for, as plain data. Each public method answers the route of its name."""

from dataclasses import replace
from typing import Any

import numpy as np

from semalign_neo.alignment.kept_scores import KeptScores
from semalign_neo.alignment.realign import can_realign, realign
from semalign_neo.errors import StoreError
from semalign_neo.inspection.grounds import Grounds, grounds
from semalign_neo.inspection.relatives import ancestors, children, parents
from semalign_neo.records import INVERSE
from semalign_neo.reviewing.confirming import confirmations
from semalign_neo.reviewing.lists import PAGE, Lists, Query
from semalign_neo.reviewing.progress import Progress
from semalign_neo.reviewing.senses import rows_with_id, rows_with_phrase, rows_with_word, shown
from semalign_neo.reviewing.stale_view import renewal_view, statement_view
from semalign_neo.reviewing.steps import Step, take
from semalign_neo.reviewing.verdicts import two_lexicons
from semalign_neo.reviewing.word_view import word_view
from semalign_neo.runtime.files import fingerprint
from semalign_neo.store.audit import last_audit
from semalign_neo.store.database import Database
from semalign_neo.store.pending import notice_edits, writing

ANCESTORS_SHOWN = 3


class OutdatedError(StoreError):
    """The page shows senses or links that have since been replaced."""


class Session:
    """Shared by every tab, so it holds nothing of any one's. Not for two threads at once."""

    def __init__(self, db: Database, source: str, target: str, reviewer: str = "") -> None:
        self._db, self._names, self._reviewer = db, (source, target), reviewer
        self._version = ""
        self.start(Query())

    def start(self, query: Query) -> dict[str, Any]:
        notice_edits(self._db)
        if (version := self._stored_version()) != self._version:
            two_lexicons(self._db, *self._names)
            self._kept = KeptScores.of(self._db, *self._names)
            self._progress = Progress(self._db, self._kept)
            self._lists, self._version = Lists(self._progress), version
        self._progress.catch_up()
        resources = self._kept.source.resource, self._kept.target.resource
        return {
            "source": self._names[0],
            "target": self._names[1],
            "languages": [resource.language for resource in resources],
            "gloss_languages": [resource.gloss_language for resource in resources],
            "measure": self._kept.scored.measure,
            "relations": list(INVERSE),
            "parts_of_speech": self._lists.words.parts_of_speech(),
            "reviewer": self._reviewer,
            "can_learn": can_realign(self._db, *self._names),
            "version": version,
            "totals": self._lists.totals(),
        }

    def changes(self, query: Query) -> dict[str, Any]:
        """What was said after the statement with the number `after`."""
        notice_edits(self._db, wait=False)
        self._catch_up(query)
        said = self._progress.history.statements.values() if query.after != self._progress.number else ()
        new = [each for each in said if each.number > (query.after or 0) and not each.stale]
        rows = np.unique(self._progress.rows(0, [statement.source_id for statement in new]))
        latest = None
        if new:
            term = ", ".join(new[-1].source_lemmas[:1] or new[-1].target_lemmas[:1])
            latest = statement_view(new[-1]) | {"term": term}
        return {
            "totals": self._lists.totals(),
            "words": self._lists.titles(rows[rows >= 0]),
            "latest": latest,
        }

    def words(self, query: Query) -> dict[str, Any]:
        self._catch_up(query)
        page = self._lists.page(query)
        if query.list == "stale" and not query.search.strip():
            # Those that need a person come first, so that the many that can be confirmed at once never hide them.
            renewals = sorted(
                self._progress.renewals, key=lambda each: bool(each.renewed) and not each.renamed
            )
            page["stale"] = [renewal_view(renewal) for renewal in renewals[:PAGE]]
            page["confirmable"] = len(confirmations(self._progress.history, renewals, singly=False)[0])
        return page

    def word(self, query: Query) -> dict[str, Any]:
        self._catch_up(query)
        return self._view(self._progress.row(0, query.sense))

    def why(self, query: Query) -> Grounds:
        self._require(query, self._version)
        return grounds(
            self._db, self._kept, self._progress.row(0, query.sense), self._progress.row(1, query.target)
        )

    def hierarchy(self, query: Query) -> dict[str, Any]:
        self._require(query, self._version)
        lexicon, row = self._kept.target, self._progress.row(1, query.target)
        below = sorted(
            shown(lexicon, children(lexicon, row)), key=lambda sense: str(sense["lemmas"]).casefold()
        )
        return {
            "ancestors": shown(lexicon, ancestors(lexicon, row, ANCESTORS_SHOWN)),
            "other_parents": shown(lexicon, parents(lexicon, row)[1:]),
            "children": below,
        }

    def find(self, query: Query) -> list[dict[str, Any]]:
        """Target senses by id, by word and, where those are few, by their glosses."""
        self._require(query, self._version)
        lexicon, text = self._kept.target, query.search
        if not text.strip():
            return []
        rows = np.r_[rows_with_id(lexicon, text), rows_with_word(lexicon, text, within_words=False)[:PAGE]]
        if len(rows) < 10:
            rows = np.r_[rows, rows_with_phrase(lexicon, text)[:PAGE]]
        return shown(lexicon, dict.fromkeys(rows.tolist()))

    def decide(self, query: Query, step: Step) -> dict[str, Any]:
        with writing(self._db):
            self._catch_up(query)
            row = None if query.sense is None else self._progress.row(0, query.sense)
            made = take(self._progress, step)
        self._progress.catch_up()
        view = None if row is None else self._view(row)
        return {"made": [statement.id for statement in made], "view": view, "totals": self._lists.totals()}

    def learn(self, query: Query) -> dict[str, Any]:
        """Refit the model to the verdicts so far, and score the pairs again."""
        self._catch_up(query)
        learned = [run.learning for run in realign(self._db, *self._names) if run.learning]
        if not learned:
            return {"message": "There is no verdict on a shared word to learn from yet."}
        gained, lost = sum(each.gained for each in learned), sum(each.lost for each in learned)
        return {"message": str(replace(learned[-1], gained=gained, lost=lost))}

    def _view(self, row: int) -> dict[str, Any]:
        (title,), words = self._lists.titles(np.array([row])), self._lists.words
        return title | word_view(self._progress, words.senses_of(title["word"]))

    def _stored_version(self) -> str:
        return fingerprint(
            self._db.read("decisions/version", source=self._names[0], target=self._names[1]),
            last_audit(self._db).epoch,
        )

    def _catch_up(self, query: Query) -> None:
        self._require(query, self._stored_version())
        self._progress.catch_up()

    def _require(self, query: Query, version: str) -> None:
        if not query.version == version == self._version:
            raise OutdatedError(
                "Another command has changed these dictionaries or their links. Please look again."
            )
