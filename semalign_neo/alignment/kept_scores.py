"""The scores behind two resources' links, as their runs kept them."""

import json
from dataclasses import dataclass
from typing import Any, Self

import msgspec
import numpy as np

from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.features.table import Columns
from semalign_neo.alignment.model_file import model_of_format_1
from semalign_neo.alignment.options import RunOptions
from semalign_neo.alignment.prepare import prepare
from semalign_neo.alignment.recipe import Recipe, resolve
from semalign_neo.alignment.score_parts import PART, parts_of, read_outcomes, read_signals
from semalign_neo.alignment.scored_pairs import ATTACHED, ScoredPairs
from semalign_neo.alignment.scoring import score
from semalign_neo.lexicon import Lexicon
from semalign_neo.runtime.arrays import Array, pack, positions, unpack
from semalign_neo.runtime.progress import say
from semalign_neo.store.database import Database
from semalign_neo.store.links import is_whole, keep_scores, kept_outcomes, kept_signals, not_aligned, runs
from semalign_neo.store.pending import writing
from semalign_neo.store.snapshots import load_lexicon
from semalign_neo.tables.sources import optional_table


@dataclass(frozen=True)
class Run:
    id: str
    recipe: Recipe
    is_whole: bool  # it covered all lemmas

    @property
    def threshold(self) -> float | None:
        return self.recipe.fitted[0].parameters.get("threshold")


@dataclass(frozen=True)
class KeptScores:
    """Each pair once, from the latest run that scored it, sorted, and read from `source` to `target`."""

    source: Lexicon
    target: Lexicon
    runs: list[Run]  # the latest first
    scored: ScoredPairs  # without their signals
    run: Array  # for each pair, its place in `runs`
    place: Array  # and its own place in that run

    @classmethod
    def of(cls, db: Database, source: str, target: str, *, required: bool = True) -> Self:
        """Unless they are `required`, resources that are not aligned have no runs and no pairs."""
        lexicons = {name: load_lexicon(db, name) for name in (source, target)}
        kept = [_run(db, properties) for properties in runs(db, source, target)]
        if required and not kept:
            raise not_aligned(source, target)
        parts = []
        for run in kept:
            part = ScoredPairs.empty()
            if outcomes := kept_outcomes(db, run.id):
                part = read_outcomes(outcomes, lexicons[run.recipe.source], lexicons[run.recipe.target])
            parts.append(part if run.recipe.source == source else part.turned())
        scored, starts = ScoredPairs.joined(parts or [ScoredPairs.empty()]), np.cumsum([0, *map(len, parts)])
        latest = np.unique(pack(scored.source, scored.target), return_index=True)[1]
        latest = latest[(scored.source[latest] >= 0) & (scored.target[latest] >= 0)]
        run_of = np.searchsorted(starts, latest, "right") - 1
        return cls(
            lexicons[source], lexicons[target], kept, scored.take(latest), run_of, latest - starts[run_of]
        )

    @property
    def is_whole(self) -> bool:
        return any(run.is_whole for run in self.runs)

    def turned(self) -> Self:
        order = np.argsort(pack(self.scored.target, self.scored.source))
        scored = self.scored.take(order).turned()
        return type(self)(self.target, self.source, self.runs, scored, self.run[order], self.place[order])

    def find(self, source: Array, target: Array) -> Array:
        """The place of each given pair of rows, or -1 if no run scored it."""
        return positions(pack(self.scored.source, self.scored.target), pack(source, target))

    def place_of(self, source_row: int, target_row: int) -> int:
        return int(self.find(np.array([source_row]), np.array([target_row]))[0])

    def runner_up(self, pair: int, *, of_target: bool = False) -> int | None:
        """The strongest other pair of its source sense, or of its target. A parent's rivals are parents."""
        scored = self.scored
        senses = scored.pairs[of_target]
        rivals = np.setdiff1d(np.flatnonzero(senses == senses[pair]), [pair])
        rivals = rivals[(scored.stage[rivals] == ATTACHED) == (scored.stage[pair] == ATTACHED)]
        return int(rivals[scored.strength[rivals].argmax()]) if len(rivals) else None

    def signals(self, db: Database, pairs: Array) -> Columns:
        """What the method read of these pairs."""
        signals: Columns = {}
        parts = pack(self.run[pairs], self.place[pairs] // PART)
        for run, number in zip(*unpack(np.unique(parts)), strict=True):
            wanted = parts == pack(run, number)
            stored = kept_signals(db, self.runs[run].id, int(number))
            for name, values in read_signals(stored, self.place[pairs[wanted]] % PART).items():
                signals.setdefault(name, np.full(len(pairs), np.nan, np.float32))[wanted] = values
        return signals


def _run(db: Database, properties: dict[str, Any]) -> Run:
    recipe = properties.get("recipe") or _score_again(db, properties)
    return Run(properties["id"], msgspec.json.decode(recipe, type=Recipe), is_whole(properties))


def _score_again(db: Database, run: dict[str, Any]) -> str:
    """A run of format 1 kept no scores. Returns the recipe by which it gets them now."""
    say(
        f"Run {run['id']} is from an earlier version, which kept no scores. It is scored again, once; its links stay."
    )
    comparison = Comparison.of(db, run["source"], run["target"])
    used = run.get("large_encoder_version") or run.get("encoder_version") or "none"
    options = RunOptions(
        lemmas=run.get("lemmas"),
        engine=run.get("engine", "batch"),
        encoder=run.get("encoder")
        or (used.rpartition("@")[0] or used if run["method"] in ("joint", "gloss") else None),
        columns=optional_table(run.get("columns")),
    )
    recipe = resolve(
        db, comparison, [model_of_format_1(run["method"], json.loads(run["parameters"]))], options
    )
    with prepare(db, recipe, comparison, options) as prepared:
        scored, provenance, _ = score(db, recipe, prepared, options)
    with writing(db), db.transaction() as transaction:
        if transaction.run("scores/adopt", run=run["id"], recipe=provenance["recipe"]):
            keep_scores(transaction, run, parts_of(scored, *comparison.lexicons))
    return str(provenance["recipe"])
