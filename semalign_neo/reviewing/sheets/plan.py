"""What a spreadsheet's rows would add to the history, and where they conflict."""

from collections.abc import Iterable

from msgspec.structs import replace

from semalign_neo.decisions.history import History, told, withdrawal_of
from semalign_neo.decisions.standing import Standing, Subject, agree
from semalign_neo.errors import InputError
from semalign_neo.records import COMMENT, VERDICTS, Decision
from semalign_neo.reviewing.sheets.rows import Entry
from semalign_neo.reviewing.sheets.stamps import cells_digest
from semalign_neo.reviewing.verdicts import written


class Plan:
    """The file's statements, checked against each other and against those stored."""

    def __init__(self, history: History, seen: set[str], overwrite: bool) -> None:
        self._history, self._seen, self._overwrite = history, seen, overwrite
        self._by_start = {id_[:8]: statement for id_, statement in history.statements.items()}
        self._verdicts: dict[tuple[Subject, str], Decision] = {}  # by their subject and reviewer
        self._in_file = Standing()
        self._places: dict[Subject, str] = {}
        self._comments: list[Decision] = []
        self.withdrawals: dict[str, Decision] = {}  # by the id that each withdraws
        self.problems: list[str] = []

    def shown_in(self, entry: Entry) -> Decision | None:
        """The decision that the row went out with."""
        if not entry.stamp:
            return None
        seen = filter(None, map(self._by_start.get, entry.stamp.seen))
        return next((old for old in seen if cells_digest(*cells_of(old)) == entry.stamp.shown), None)

    def may_reword(self, shown: Decision, author: str) -> bool:
        return author == shown.reviewer and shown.id in self._history.live

    def withdraw(self, entry: Entry, undo: Decision) -> None:
        by_pair = self._history.standing.by_pair
        if old := by_pair.get(undo.pair) or by_pair.get((undo.source_id, None)):
            self._require_seen(entry, undo, old)
            self.withdrawals[old.id] = replace(withdrawal_of(old, undo.reviewer), origin=undo.origin)

    def comment(self, comment: Decision) -> None:
        self._comments.append(replace(comment, verdict=COMMENT, relation=None))

    def add(self, entry: Entry, decision: Decision) -> None:
        for other in self._in_file.contradicted_by(decision):
            raise InputError(self._contradiction(decision, other))
        self._in_file.add(decision)
        self._places.setdefault(decision.pair, entry.place)
        for old in self._stored(self._history.standing.contradicted_by(decision)):
            self._require_seen(entry, decision, old)
        if other_row := self._verdicts.get((decision.pair, decision.reviewer)):
            comment = "; ".join(dict.fromkeys(filter(None, (other_row.comment, decision.comment))))
            decision = replace(decision, relation=other_row.relation or decision.relation, comment=comment)
        self._verdicts[decision.pair, decision.reviewer] = decision

    def check_kept(self, entry: Entry, kept: Decision) -> None:
        """A verdict that went out with the sheet and still stands in it must not contradict a new one."""
        for new in self._in_file.contradicted_by(kept):
            self.problems.append(f"{entry.place}: {self._contradiction(kept, new)}")

    def check_cardinality(self, cardinality: str) -> None:
        stored = self._stored(each for each in self._history.live.values() if each.verdict in VERDICTS)
        accepted = Standing(old for old in stored if not self._in_file.contradicted_by(old))
        for new in self._in_file.by_pair.values():
            is_news = new.pair not in accepted.by_pair
            for rival in accepted.rivals_of(new, cardinality)[: is_news and not self._overwrite]:
                where = f"already {told(rival)}" if rival.id else f"in {self._places[rival.pair]}"
                self.problems.append(
                    f"{self._places[new.pair]}: {_said(new)} shares a sense with {_ids(rival)}, {where}, but the "
                    f"links are {cardinality}. Reject one of them, or set `overwrite` to keep both."
                )
            accepted.add(new)

    def statements(self) -> list[Decision]:
        """A row that only repeats what is stored adds nothing but its comment."""
        verdicts = []
        for new in self._verdicts.values():
            alike = [old for old in self._stored(self._history.standing.met_by(new)) if agree(new, old)]
            own = next((old for old in alike if old.reviewer == new.reviewer), None)
            corrects = own and (own.id[:8] in self._seen or (own.reviewer and own.origin == new.origin))
            if (
                not alike
                or (new.reviewer and not own)
                or (own and corrects and new.comment not in own.comment)
            ):
                verdicts.append(new)
            else:
                self.comment(new)
        said = {
            (old.pair, old.reviewer, old.comment)
            for old in self._stored(self._history.live.values())
            if not old.stale
        }
        comments = {(new.pair, new.reviewer, new.comment): new for new in self._comments if new.comment}
        return [*verdicts, *(comment for what, comment in comments.items() if what not in said)]

    def _stored(self, statements: Iterable[Decision]) -> list[Decision]:
        return [old for old in statements if old.id not in self.withdrawals]

    def _require_seen(self, entry: Entry, new: Decision, old: Decision) -> None:
        """A row may replace what its sheet showed, and what its own, named, author said before."""
        own = new.reviewer and new.reviewer == old.reviewer and (new.origin == old.origin or not entry.stamp)
        if not (self._overwrite or own or old.id[:8] in self._seen):
            raise InputError(
                f"{_said(new)} contradicts {_ids(old)}, {told(old)}. "
                "Clear the verdict, or set `overwrite` to let the file win."
            )

    def _contradiction(self, one: Decision, other: Decision) -> str:
        return f"{_said(one)} contradicts {_said(other)} in {self._places[other.pair]}. Keep one of them."


def cells_of(decision: Decision | None) -> list[str]:
    """The verdict, reviewer and comment that a row goes out with."""
    return [written(decision), decision.reviewer, decision.comment] if decision else ["", "", ""]


def _ids(decision: Decision) -> str:
    return " and ".join(repr(id_) for id_ in decision.pair if id_)


def _said(decision: Decision) -> str:
    return f'"{written(decision)}" for {_ids(decision)}'
