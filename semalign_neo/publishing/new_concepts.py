"""Which senses an exported wordnet may propose as new concepts."""

from semalign_neo.alignment.kept_scores import KeptScores
from semalign_neo.lexicon import Lexicon
from semalign_neo.records import NO_MATCH
from semalign_neo.runtime.progress import counted, say
from semalign_neo.store.database import Database
from semalign_neo.store.decisions import decisions
from semalign_neo.store.links import is_whole, links, runs
from semalign_neo.store.resources import stored


def new_concepts(db: Database, source: Lexicon) -> set[str]:
    """The ids of the senses for which no wordnet has an exact or close link, be it exported or not.

    Once any work with a wordnet has begun, a sense that it has not reached may well be known, and is left out.
    """
    ids = set(source.column("id"))
    known: set[str] = set()
    sought: set[str | None] = set()
    has_begun = False
    for name, resource in stored(db).items():
        if resource.get("kind") != "wordnet" or name == source.name:
            continue
        made, said = runs(db, source.name, name), decisions(db, source.name, name)
        has_begun |= bool(made or said)
        known |= {
            each.source_id for each in links(db, source.name, name) if each.relation in ("exact", "close")
        }
        sought |= {each.source_id for each in said if each.verdict == NO_MATCH and not each.stale}
        if any(map(is_whole, made)):
            sought |= ids
        elif made:
            sought.update(source.column("id", KeptScores.of(db, source.name, name).scored.source))
    waiting = ids - sought - known if has_begun else set()
    if waiting:
        say(
            f"No new concept is proposed for {counted(len(waiting), 'sense')} not yet aligned with a wordnet."
        )
    return ids - known - waiting
