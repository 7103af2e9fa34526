"""What one key press on the page adds to the history."""

import msgspec
from msgspec.structs import replace

from semalign_neo.decisions.history import History, told, withdrawal_of
from semalign_neo.decisions.standing import Standing, agree
from semalign_neo.errors import ConflictError, InputError
from semalign_neo.records import COMMENT, NO_MATCH, UNDO, VERDICTS, Decision
from semalign_neo.reviewing.confirming import confirmations
from semalign_neo.reviewing.progress import Progress
from semalign_neo.reviewing.senses import describe
from semalign_neo.reviewing.verdicts import cardinality_of, parse, require_room
from semalign_neo.reviewing.word_view import offered
from semalign_neo.store.deciding import record

LONGEST_COMMENT = 10_000


class Verdict(msgspec.Struct):
    source_id: str | None
    target_id: str | None
    verdict: str
    comment: str | None = None  # None keeps the reviewer's own
    answers: list[str] = []  # the stale decisions that it is the other look at


class Step(msgspec.Struct):
    """Statements are named by their ids. The page keeps what it has made, so that each tab undoes only its own."""

    reviewer: str = ""
    verdicts: list[Verdict] = []
    withdrawn: list[str] = []
    undone: list[str] = []
    confirmed: list[str] = []
    confirm_all: bool = False
    seen: list[str] = []  # the statements that the page showed
    insist: bool = False  # the reviewer has been told of a conflict


def take(progress: Progress, step: Step) -> list[Decision]:
    """Save a step, under the write lock and with `progress` up to date. Gives the statements that it added."""
    db, kept, history, reviewer = progress.db, progress.kept, progress.history, step.reviewer.strip()
    drafts = [_undoing(history, id_, reviewer) for id_ in step.undone]
    drafts += [withdrawal_of(history.live[id_], reviewer) for id_ in step.withdrawn if id_ in history.live]
    renewals = [
        renewal for renewal in progress.renewals if step.confirm_all or renewal.stale.id in step.confirmed
    ]
    drafts += confirmations(history, renewals, not step.confirm_all, reviewer)[0]
    said = Standing(draft for draft in drafts if draft.verdict in VERDICTS)
    for verdict in step.verdicts:
        draft = _draft(history, verdict, reviewer)
        if draft.verdict == NO_MATCH and draft.source_id:
            shown = kept.scored.target[offered(kept, progress.row(0, draft.source_id))]
            draft = replace(
                draft, candidates=[each.meaning for each in describe(kept.target, shown).values()]
            )
        if draft.verdict in VERDICTS:
            if said.met_by(draft):
                raise InputError("These verdicts contradict each other.")
            said.add(draft)
        if not _repeats(history, draft):
            drafts.append(draft)

    def check(before: History, new: list[Decision]) -> None:
        replaced = (before.statements[id_] for each in new if not each.withdraws for id_ in each.replaces)
        if unseen := [old for old in replaced if old.id not in step.seen and not old.stale]:
            raise ConflictError(
                "Yours would replace a decision that was not there when you opened this word.", unseen
            )
        require_room(before, new, cardinality_of(db, *progress.names))

    return record(db, *progress.names, drafts, None if step.insist else check)


def _undoing(history: History, id_: str, reviewer: str) -> Decision:
    if id_ not in history.live:
        later = [each for each in history.statements.values() if id_ in (*each.replaces, *each.withdraws)]
        raise InputError(
            f"Nothing was undone: that has since been {told(later[-1]) if later else 'removed'}."
        )
    return withdrawal_of(history.live[id_], reviewer, UNDO)


def _repeats(history: History, draft: Decision) -> bool:
    return not draft.replaces and any(
        agree(draft, old) and (old.reviewer, old.comment) == (draft.reviewer, draft.comment)
        for old in history.standing.met_by(draft)
    )


def _draft(history: History, verdict: Verdict, reviewer: str) -> Decision:
    if len(verdict.comment or "") > LONGEST_COMMENT:
        raise InputError(f"A comment may have at most {LONGEST_COMMENT:,} characters.")
    draft = parse(verdict.source_id, verdict.target_id, verdict.verdict, reviewer)
    answered = [old for id_ in verdict.answers if (old := history.live.get(id_)) and old.stale]
    own = [old for old in (*history.standing.met_by(draft), *answered) if old.reviewer == reviewer]
    kept = next((old.comment for old in own if old.pair == draft.pair or old.stale), "")
    if draft.verdict == COMMENT and not (verdict.comment or "").strip():
        raise InputError("The comment is empty.")
    comment = kept if verdict.comment is None else verdict.comment.strip()
    return replace(draft, comment=comment, replaces=[old.id for old in answered])
