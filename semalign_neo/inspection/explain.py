"""Why two senses were linked, or were not."""

from contextlib import ExitStack, closing
from functools import cache

import numpy as np
from msgspec import Struct

from semalign_neo.alignment.across.languages import differ_in_language
from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.counterparts import SHIFT
from semalign_neo.alignment.kept_scores import KeptScores
from semalign_neo.alignment.recipe import Recipe
from semalign_neo.alignment.scored_pairs import BEFORE_JUDGE, rounded
from semalign_neo.decisions.standing import Standing
from semalign_neo.engines.batch import BatchEngine
from semalign_neo.engines.gds import GdsEngine
from semalign_neo.errors import InputError, StoreError
from semalign_neo.inspection import reasons
from semalign_neo.inspection.evidence import Concept, Step, shared_concepts, shortest_path
from semalign_neo.inspection.grounds import grounds
from semalign_neo.lexicon import Lexicon
from semalign_neo.records import ACCEPT, Decision, Link
from semalign_neo.runtime.arrays import Array
from semalign_neo.runtime.progress import say
from semalign_neo.store.database import Database
from semalign_neo.store.decisions import decisions
from semalign_neo.store.links import links as stored_links
from semalign_neo.store.resources import resources, stored
from semalign_neo.store.snapshots import load_lexicon


class Described(Struct, frozen=True):
    key: str
    lemmas: list[str]
    pos: str | None
    gloss: str


class Signal(Struct, frozen=True):
    """A feature's value, and its part in the decision where the method adds parts up."""

    name: str
    value: float | None
    share: float | None


class Rival(Struct, frozen=True):
    """The best other candidate of one of the two senses."""

    sense: Described
    score: float | None
    confidence: float | None
    linked: bool


class Explanation(Struct):
    """`source` and `target` are in the direction of the run, and so is `relation`."""

    source: Described
    target: Described
    outcome: str
    summary: str = ""  # how sure the method is, and why, in plain words
    relation: str | None = None
    score: float | None = None
    confidence: float | None = None
    threshold: float | None = None
    method: str | None = None
    run: str | None = None
    stage: str | None = None  # that settled the pair, where the method has stages
    origin: str | None = None  # what made it a candidate
    via: str | None = None
    judge: str | None = None  # the model that settled it after the method
    decision: Decision | None = None
    signals: list[Signal] = []
    runner_up: Rival | None = None  # for the source sense
    target_runner_up: Rival | None = None
    concepts: list[Concept] | None = None  # None where the graphs were not asked
    path: list[Step] | None = None


def explain(db: Database, one: str, other: str, *, graph: bool = True) -> Explanation:
    """Explain a pair, given in either order as keys (`wn:08420278-n`) or WordNet sense keys.

    Without `graph`, the shared concepts and the path are left out; they take seconds on large resources.
    """
    rows = {lexicon.name: row for lexicon, row in (_resolve(db, one), _resolve(db, other))}
    if len(rows) == 1:
        raise InputError(f"Both senses are in {min(rows)}. Give a sense of each of two resources.")
    kept = KeptScores.of(db, *rows, required=False)
    source, target = rows.values()
    pair = kept.place_of(source, target)
    run = kept.runs[kept.run[pair] if pair >= 0 else 0] if kept.runs else None
    if run and run.recipe.source != kept.source.name:
        kept, source, target = kept.turned(), target, source
        pair = kept.place_of(source, target)
    names = kept.source.name, kept.target.name
    ids = kept.source.sense(source).id, kept.target.sense(target).id
    near = stored_links(db, *names, touching=map(":".join, zip(names, ids, strict=True)))
    links = {link.pair: link for link in near}

    found = Explanation(
        _described(kept.source, source), _described(kept.target, target), reasons.NO_CANDIDATE
    )
    found.summary = str(grounds(db, kept, source, target))
    comparison = cache(lambda: Comparison.between(kept.source, kept.target, db.cache))
    if pair >= 0:
        _add_scores(db, found, kept, pair, links)
    elif comparison().candidates.find(np.array([source]), np.array([target]))[0] >= 0:
        found.outcome = reasons.NOT_ALIGNED
    found.decision = Standing(decisions(db, *names)).on(*ids)
    if link := links.get(ids):
        found.outcome, found.relation = reasons.LINKED, link.relation
        if link.score is not None:
            found.score, found.confidence = link.score, link.confidence
    elif found.decision and found.decision.verdict != ACCEPT:
        found.outcome = reasons.REJECTED
    if graph and not differ_in_language(kept.source.resource, kept.target.resource):
        _add_evidence(db, found, comparison(), source, target, run.recipe if run else None)
    return found


def _resolve(db: Database, key: str) -> tuple[Lexicon, int]:
    known = resources(db)
    name, _, sense = key.strip().partition(":")
    if name in {each.name for each in known}:
        places, hint = [(name, sense)], f"{name} has no sense {sense!r}."
    else:
        places = [(each.name, key.strip()) for each in known if each.kind == "wordnet" and "%" in key]
        names = ", ".join(each.name for each in known) or "none yet"
        hint = f"{key!r} is neither RESOURCE:ID (resources: {names}) nor a WordNet sense key in the database."
    lexicons = [(load_lexicon(db, name), sense) for name, sense in places]
    found = [(lexicon, row) for lexicon, sense in lexicons if (row := int(lexicon.rows([sense])[0])) >= 0]
    if not found:
        raise InputError(f"{hint} `show WORD` lists a word's keys.")
    if len(found) > 1:
        raise InputError(f"Several wordnets have {key}. Name one, as in {found[0][0].name}:{key}")
    return found[0]


def _described(lexicon: Lexicon, row: int) -> Described:
    sense = lexicon.sense(row)
    return Described(f"{lexicon.name}:{sense.id}", sense.lemmas, sense.pos, sense.gloss)


def _add_scores(
    db: Database, found: Explanation, kept: KeptScores, pair: int, links: dict[tuple[str, str], Link]
) -> None:
    scored, run = kept.scored, kept.runs[kept.run[pair]]
    (method,) = run.recipe.methods

    def rival(best: int | None, lexicon: Lexicon, rows: Array) -> Rival | None:
        if best is None:
            return None
        (link,) = scored.take(np.array([best])).links(kept.source, kept.target)
        return Rival(_described(lexicon, rows[best]), link.score, link.confidence, link.pair in links)

    found.judge = scored.judge[pair]
    found.outcome = (
        reasons.LOST if scored.eligible[pair] else reasons.TURNED_DOWN if found.judge else reasons.BELOW
    )
    found.method, found.run, found.threshold = method.name, run.id, run.threshold
    found.score, found.confidence = rounded(np.array([scored.score[pair], scored.confidence[pair]]))
    found.stage, found.origin, found.via = scored.stage[pair], scored.origin[pair], scored.via[pair]
    signals = kept.signals(db, np.array([pair]))
    shares = dict(method.shares(signals, found.stage))
    if shares and not np.isnan(signals.get(SHIFT, np.nan)):
        shares[SHIFT] = float(signals[SHIFT][0])
    # Where several stages share a run, each has signals of its own.
    has_several = run.recipe.search.looked_up or run.recipe.search.attach
    found.signals = [
        Signal(name, rounded(signals[name])[0], shares.get(name))
        for name in sorted(shares, key=lambda name: -abs(shares[name] or 0)) or signals
        if shares or not (has_several or name == BEFORE_JUDGE) or not np.isnan(signals[name])
    ]
    found.runner_up = rival(kept.runner_up(pair), kept.target, scored.target)
    found.target_runner_up = rival(kept.runner_up(pair, of_target=True), kept.source, scored.source)


def _add_evidence(
    db: Database, found: Explanation, comparison: Comparison, source: int, target: int, recipe: Recipe | None
) -> None:
    """The signatures come from the engine that the run used, and the path from GDS."""
    with ExitStack() as stack:
        gds = None
        try:
            gds = stack.enter_context(closing(GdsEngine(db)))
        except StoreError:
            say("The shortest path is left out: this Neo4j has no recent Graph Data Science plugin.")
        walker = gds if gds and recipe and recipe.engine == "gds" else BatchEngine()
        if recipe and recipe.reference and recipe.reference not in stored(db):
            say(
                f"The shared concepts are left out: they were senses of {recipe.reference}, which has been removed."
            )
        else:
            found.concepts = shared_concepts(db, walker, comparison, source, target)
        phi = recipe.fitted[0].parameters.get("phi") if recipe else None
        found.path = shortest_path(db, gds, comparison, source, target, phi) if gds else None
