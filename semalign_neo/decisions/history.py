"""Who said what and when, and what follows from it.

A statement is never deleted. A later one may replace it or withdraw it, and withdrawing that later one in turn
cancels all that it did.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec.structs import replace

from semalign_neo.decisions.standing import Standing, Subject, agree
from semalign_neo.errors import ConflictError
from semalign_neo.records import ACCEPT, COMMENT, REJECT, UNDO, VERDICTS, WITHDRAWAL, Decision


class History:
    def __init__(self, statements: Iterable[Decision] = ()) -> None:
        self.statements = {each.id: each for each in sorted(statements, key=lambda each: each.number)}
        self.withdrawn: set[str] = set()
        replaced: set[str] = set()
        self.taken_back: set[str] = set()  # replaced by their own author, or cleared with a later one
        for statement in reversed(self.statements.values()):
            if statement.id not in self.withdrawn:
                self.withdrawn.update(statement.withdraws)
                replaced.update(statement.replaces)
                for old in filter(None, map(self.statements.get, statement.replaces)):
                    if statement.withdraws or old.reviewer == statement.reviewer:
                        self.taken_back.add(old.id)
        ended = self.withdrawn | replaced
        self.live = {id_: statement for id_, statement in self.statements.items() if id_ not in ended}

    @cached_property
    def standing(self) -> Standing:
        return Standing(each for each in self.live.values() if each.verdict in VERDICTS)

    @cached_property
    def stale(self) -> list[Decision]:
        return [each for each in self.live.values() if each.stale and each.verdict in VERDICTS]

    @cached_property
    def decisions(self) -> list[Decision]:
        """Those that stand and the stale ones, the oldest first, each with the other comments on its subject."""
        comments: dict[tuple[Subject, bool], list[Decision]] = defaultdict(list)
        for statement in self.live.values():
            if statement.comment:
                comments[statement.pair, statement.stale].append(statement)
        decisions = []
        for decision in sorted([*self.standing.by_pair.values(), *self.stale], key=lambda each: each.number):
            others = [
                other for other in comments.get((decision.pair, decision.stale), ()) if other != decision
            ]
            remarks = [f"{other.reviewer or 'Unnamed'}: {other.comment}" for other in others]
            decisions.append(replace(decision, remarks=remarks) if remarks else decision)
        return decisions

    def with_replacements(self, new: Decision) -> Decision:
        """A verdict replaces what it contradicts, and its author's own earlier one. A colleague's like one stays."""
        met = self.standing.met_by(new) if new.verdict in VERDICTS else []
        ended = [old.id for old in met if old.reviewer == new.reviewer or not agree(new, old)]
        return replace(new, replaces=list(dict.fromkeys([*new.replaces, *ended])))

    def with_what_stays_replaced(self, withdrawals: Sequence[Decision]) -> list[Decision]:
        """Withdrawing a decision brings back what it replaced, but not its author's own earlier verdicts.

        An undo brings back everything, and is refused if that would contradict what was decided since.
        """
        after = History([*self.statements.values(), *withdrawals]).live
        others = Standing(
            each for id_, each in after.items() if id_ in self.live and each.verdict in VERDICTS
        )
        completed = []
        for withdrawal in withdrawals:
            ended, held = self.statements[withdrawal.withdraws[0]], []
            for id_ in (*ended.replaces, *ended.withdraws):
                if not (back := after.get(id_)) or id_ in self.live or back.verdict not in VERDICTS:
                    continue
                clashes = [] if back.stale else others.contradicted_by(back)
                if withdrawal.verdict == UNDO and clashes:
                    raise ConflictError(f"Nothing was undone, since it is now {told(clashes[0])}.", clashes)
                own = back.reviewer == ended.reviewer or back.stale or ended.stale
                if withdrawal.verdict == WITHDRAWAL and (clashes or own):
                    held.append(id_)
            completed.append(replace(withdrawal, replaces=held))
        return completed


def withdrawal_of(statement: Decision, reviewer: str = "", kind: str = WITHDRAWAL) -> Decision:
    """It describes the same senses, so that it follows them to new editions as the rest of their history does."""
    unsaid = {"relation": None, "comment": "", "origin": "", "confirmed_by": None, "candidates": None}
    return replace(
        statement, verdict=kind, reviewer=reviewer, replaces=[], withdraws=[statement.id], **unsaid
    )


def told(statement: Decision) -> str:
    """As in "accepted as exact by A on 2026-01-31"."""
    said = {ACCEPT: f"accepted as {statement.relation}", REJECT: "rejected", COMMENT: "commented on"}
    said |= {WITHDRAWAL: "cleared", UNDO: "undone"}
    by = f" by {statement.reviewer}" if statement.reviewer else ""
    return f"{said.get(statement.verdict, f'marked “{statement.verdict}”')}{by} on {statement.time[:10]}"
