"""Aligning two stored resources: options, recipe, scored pairs, links."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np

from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.judging import JudgeLike, Judging
from semalign_neo.alignment.judging.asking import Hearing
from semalign_neo.alignment.judging.options import checked_judge
from semalign_neo.alignment.judging.stage import require_confidence, with_judged_pairs, with_judged_parents
from semalign_neo.alignment.kept_scores import KeptScores
from semalign_neo.alignment.methods import DEFAULT, CandidateChoice, MethodName, method_named
from semalign_neo.alignment.methods.across import Across
from semalign_neo.alignment.methods.joint import Gloss
from semalign_neo.alignment.model_file import Model, load_model
from semalign_neo.alignment.options import RunOptions
from semalign_neo.alignment.outcomes import Outcomes
from semalign_neo.alignment.prepare import prepare
from semalign_neo.alignment.recipe import method_between, resolve
from semalign_neo.alignment.refitting import Learning
from semalign_neo.alignment.refitting.verdicts import Verdicts, reviewed_words
from semalign_neo.alignment.scope import Scope
from semalign_neo.alignment.score_parts import parts_of
from semalign_neo.alignment.scored_pairs import ScoredPairs
from semalign_neo.alignment.scoring import require_memory_to_score, score
from semalign_neo.alignment.searching import Searcher
from semalign_neo.decisions import Cardinality
from semalign_neo.decisions.cardinality import one_for_each_term
from semalign_neo.decisions.selection import Pairs, Rulings
from semalign_neo.encoders.devices import on_its_device
from semalign_neo.engines import EngineChoice
from semalign_neo.errors import InputError
from semalign_neo.records import Link
from semalign_neo.runtime.progress import say
from semalign_neo.runtime.workers import use_scheduler
from semalign_neo.store.background import background_changes
from semalign_neo.store.database import Database
from semalign_neo.store.decisions import decisions
from semalign_neo.store.links import is_whole, links, replace_links, runs
from semalign_neo.store.pending import writing
from semalign_neo.store.snapshots import require_current
from semalign_neo.tables.sources import TableLike, optional_table
from semalign_neo.tables.word_list import read_words


@dataclass(frozen=True)
class Alignment:
    run: str
    source: str
    target: str
    method: str
    engine: str | None  # None for a method that walks no graph
    sources: int  # senses with a candidate
    targets: int
    candidates: int
    links: int
    outcomes: Outcomes  # of the source's senses
    new: list[Link]
    gone: list[Link]
    changed: list[Link]  # they stay, under another relation
    learning: Learning | None = None  # None where there was no verdict to learn from
    judging: Judging | None = None


@on_its_device
def align(
    db: Database,
    source: str,
    target: str,
    *,
    method: MethodName | None = None,
    model: str | Path | None = None,
    columns: TableLike | None = None,
    engine: EngineChoice = "auto",
    lemmas: TableLike | None = None,
    wordlist: TableLike | None = None,
    candidates: CandidateChoice | None = None,
    attach: bool = False,
    learn: bool = True,
    judge: JudgeLike | None = None,
    judge_model: str | None = None,
    judge_limit: int | None = None,
    threshold: float | None = None,
    beta: float | None = None,
    cardinality: Cardinality = "many-to-many",
    settings: Mapping[str, Any] | None = None,
    encoder: str | None = None,
    device: str | None = None,
    scheduler: str | None = None,
) -> Alignment:
    """Replace the links between two resources; with `lemmas`, only those of the pairs that share one.

    `lemmas` is one word, several, or a table of them.
    `wordlist` is a table, or a list of them, whose first two columns are a source word and its translation.
    `candidates="all"` also compares senses that share no lemma. It is the default for a user's own resource.
    `attach` links each source sense that is left without a link to its likeliest parent in the target.
    `learn` lets the verdicts on these two resources move the shipped model.
    `judge`, a chat server's address or a function, settles the doubtful pairs, in at most `judge_limit` questions.
    `settings` are the method's other parameters, such as `{"seeds": "paper"}`.
    """
    name = method if model else method_between(db, source, target, method or DEFAULT)
    chosen = _model(name, model).using(**{"threshold": threshold, "beta": beta, **(settings or {})})
    chosen_judge = checked_judge(judge, judge_model, judge_limit)
    hearing = Hearing(db, chosen_judge) if chosen_judge else None
    words = (
        None if lemmas is None else [lemmas] if isinstance(lemmas, str) else sorted(set(read_words(lemmas)))
    )
    options = RunOptions(
        lemmas=words,
        candidates=candidates,
        attach=attach,
        cardinality=cardinality,
        engine=engine,
        encoder=encoder,
        columns=optional_table(columns),
        wordlist=wordlist,
        learn=learn,
        search_from_accepted=True,
    )
    with use_scheduler(scheduler), background_changes(db):
        return carry_out(db, Comparison.of(db, source, target), chosen, options, hearing)


def carry_out(
    db: Database, comparison: Comparison, model: Model, options: RunOptions, hearing: Hearing | None
) -> Alignment:
    """One run: the method, which first learns from the verdicts; the search; the judge; the parents."""
    source, target = comparison.source.name, comparison.target.name
    # A user's own weights stay as they are.
    can_learn = isinstance(model.method, Gloss) and not model.method.stages
    rulings = Rulings.of(decisions(db, source, target), comparison.source.rows, comparison.target.rows)
    recipe = resolve(db, comparison, [model], options)
    if options.lemmas is None:
        require_memory_to_score(len(comparison.candidates))
    if hearing:
        require_confidence(recipe.methods, searches=bool(recipe.search.looked_up))
    learns = options.learn and can_learn and len(reviewed_words(rulings, comparison.candidates))
    verdicts = Verdicts(rulings, _offered(db, source, target)) if learns else None
    with prepare(db, recipe, comparison, options) as comparison:
        scored, run, learning = score(db, recipe, comparison, options, verdicts)
    comparison = replace(comparison, networks=None, third=None)  # they are large, and have served
    searcher = Searcher(db, recipe, comparison, options.lemmas)
    scored = searcher.with_counterparts(scored)
    if hearing:
        turned = recipe.search.looked_up == target
        scored = with_judged_pairs(hearing, comparison, scored, run["threshold"], turned, rulings)
    cardinality = options.cardinality
    if comparison.shortlists and isinstance(model.method, Across):
        strength, turned = scored.strength * scored.eligible, comparison.shortlists.turned
        scored = replace(scored, linked=rulings.with_heirs(scored.pairs, scored.linked, strength, turned))
        cardinality = one_for_each_term(cardinality, turned)
    if options.attach:
        linked = Scope.of(db, scored, searcher).linked_sources(scored, cardinality, rulings)
        scored = searcher.with_parents(scored, linked, rulings)
        if hearing:
            may_link = options.cardinality == "many-to-many"
            scored = with_judged_parents(hearing, comparison, scored, rulings, may_link=may_link)
    if not len(scored):
        say(
            f"{source} and {target} share {'no lemma' if options.lemmas is None else 'none of these lemmas'}."
        )
    run |= {
        "id": uuid.uuid4().hex[:12],
        "cardinality": options.cardinality,
        "method_cardinality": cardinality,  # which binds no reviewer
        "lemmas": options.lemmas,
        "sources": len(np.unique(scored.source)),
        "targets": len(np.unique(scored.target)),
        "candidates": len(scored),
        "can_learn": can_learn,
        **(hearing.provenance if hearing else {}),
    }
    with writing(db):
        alignment = _publish(db, run, scored, searcher)
    return replace(alignment, learning=learning, judging=hearing.report if hearing else None)


def _offered(db: Database, source: str, target: str) -> Pairs | None:
    """The pairs that the earlier runs scored, where those were all on some lemmas."""
    earlier = runs(db, source, target)
    if earlier and all(not is_whole(run) and "recipe" in run for run in earlier):
        return KeptScores.of(db, source, target).scored.pairs
    return None


def _publish(db: Database, run: dict[str, Any], scored: ScoredPairs, searcher: Searcher) -> Alignment:
    """Select among the scored pairs, write their links, and say what changed."""
    source, target = searcher.comparison.lexicons
    require_current(db, source)
    require_current(db, target)
    scope = Scope.of(db, scored, searcher)
    before = {link.pair: link for link in links(db, source.name, target.name, touching=scope.keys)}
    in_force = decisions(db, source.name, target.name, stale=False)  # some may have come during the run
    rulings = Rulings.of(in_force, source.rows, target.rows)
    proposed = scope.proposed(scored, run["method_cardinality"], rulings).links(source, target)
    finished = run | {"finished": datetime.now(UTC).isoformat()}
    replace_links(db, finished, proposed, scope.pairs, parts_of(scored, source, target))

    now = links(db, source.name, target.name, touching=scope.keys) if in_force else scope.others + proposed
    after = {link.pair: link for link in now}
    staying = (after[pair] for pair in sorted(after.keys() & before.keys()))
    recorded = ("source", "target", "method", "engine", "sources", "targets", "candidates")
    return Alignment(
        **{name: run[name] for name in recorded},
        run=run["id"],
        links=len(after) if scope.pairs is None else len(after.keys() & set(scope.pairs)),
        outcomes=Outcomes.of(source.column("id", searcher.terms(source)), after.values()),
        new=[after[pair] for pair in sorted(after.keys() - before.keys())],
        gone=[before[pair] for pair in sorted(before.keys() - after.keys())],
        changed=[link for link in staying if link.relation != before[link.pair].relation],
    )


def _model(name: str | None, file: str | Path | None) -> Model:
    if file:
        model = load_model(file)
        if name not in (None, model.method.name):
            raise InputError(f"{file} holds a {model.method.name} model, not {name}. Leave out `method`.")
        return model
    method = method_named(name or DEFAULT)
    if method.needs_fitting:
        raise InputError(f"{method.name} must be fitted first: train it, then give its file as `model`.")
    return Model(method)
