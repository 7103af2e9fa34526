"""Bringing the decisions into line with a resource that was imported, edited or removed."""

from msgspec.structs import replace

from semalign_neo.decisions.carrying import successor, without_clashes
from semalign_neo.decisions.descriptions import Description
from semalign_neo.decisions.history import History
from semalign_neo.runtime.progress import counted, say
from semalign_neo.store.database import Database
from semalign_neo.store.descriptions import StoredSenses, redescribed, with_candidates_checked
from semalign_neo.store.overruling import enforce
from semalign_neo.store.statements import read_history, sense_keys, write_history


def carry_decisions(db: Database, resource: str) -> None:
    """One transaction a pair of resources, and it can be repeated."""
    present = {row["resource"]["name"] for row in db.read("resources/all")}
    for row in db.read("decisions/pairs", resource=resource):
        source, target = row["pair"]
        with db.transaction() as transaction:
            before = read_history(transaction.run, source, target)
            followed = [replace(statement, stale=False) for statement in before.statements.values()]
            followed = redescribed(transaction.run, source, target, followed, _successor)
            followed = with_candidates_checked(transaction.run, source, target, followed)
            after = History(without_clashes(before, followed))
            write_history(transaction, source, target, before, after)
            enforce(
                transaction, source, target, sense_keys([*before.decisions, *after.decisions], source, target)
            )
        if {source, target} <= present and len(after.stale) != len(before.stale):
            holding = f"{source} and {target} have {counted(len(after.standing.by_pair), 'review decision')} in force"
            look = f", and {len(after.stale):,} to look at again in `review {source} {target}`"
            say(f"{holding}{look if after.stale else ''}.")


def _successor(old: Description, stored: StoredSenses) -> Description | None:
    new = successor(old, stored.near(old))
    return new and stored.completed(new)
