"""A recipe carried out: its pairs scored, and a record of what made the scores."""

import json
from importlib.metadata import version
from typing import Any

import msgspec

from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.engine_check import check_against_gds
from semalign_neo.alignment.features.table import FeatureTable
from semalign_neo.alignment.methods.joint import Gloss
from semalign_neo.alignment.options import RunOptions
from semalign_neo.alignment.own_columns import add_columns
from semalign_neo.alignment.recipe import FittedMethod, Recipe
from semalign_neo.alignment.refitting import Learning
from semalign_neo.alignment.refitting.refit import learn
from semalign_neo.alignment.refitting.verdicts import Verdicts
from semalign_neo.alignment.scored_pairs import ScoredPairs
from semalign_neo.encoders.choice import open_encoder
from semalign_neo.runtime.arrays import Array, positions
from semalign_neo.runtime.memory import require_memory
from semalign_neo.runtime.progress import counted, say
from semalign_neo.store.database import Database
from semalign_neo.store.resources import resource
from semalign_neo.tables.sources import TableSource


def require_memory_to_score(pairs: int) -> None:
    require_memory(f"Scoring {pairs:,} pairs", pairs=pairs)


def feature_table(
    recipe: Recipe, prepared: Comparison, pairs: Array | None = None, columns: TableSource | None = None
) -> FeatureTable:
    """The table of these pairs and their rivals, or of all pairs, with the features that every pair needs."""
    table = FeatureTable(prepared) if pairs is None else FeatureTable(prepared, pairs).with_rivals()
    require_memory_to_score(len(table))
    if recipe.engine:
        say(
            f"Scoring {counted(len(table), 'candidate pair')}. Graphs are walked by the {recipe.engine} engine."
        )
    features = [column for method in recipe.methods for column in method.features]
    if columns:
        add_columns(table, columns, features)
    table.compute(features)
    return table


def score(
    db: Database, recipe: Recipe, prepared: Comparison, options: RunOptions, verdicts: Verdicts | None = None
) -> tuple[ScoredPairs, dict[str, Any], Learning | None]:
    """The pairs of the options' lemmas, the properties of a Run that say how they were scored, and what the
    `verdicts` taught."""
    (method,), learning = recipe.methods, None
    pairs = prepared.pairs_sharing(options.lemmas)
    table = feature_table(recipe, prepared, pairs, options.columns)
    if verdicts and isinstance(method, Gloss):
        own = table if pairs is None else table.only(positions(table.pairs, pairs))
        method, learning = learn(method, own, verdicts)
    scored = ScoredPairs.of(table, method)
    gap = check_against_gds(db, table, method) if recipe.engine == "batch" else None
    recipe = msgspec.structs.replace(
        recipe,
        fitted=[FittedMethod(method.name, method.parameters, recipe.search)],
        encoders=prepared.encoders,  # those that could be had
        translated_by=prepared.shortlists.translated_by if prepared.shortlists else [],
    )
    learned_from = learning and learning.learned_from
    if pairs is not None:
        scored = scored.take(positions(table.pairs, pairs))
    return scored, _provenance(db, recipe) | {"engine_gap": gap, "learned_from": learned_from}, learning


def _provenance(db: Database, recipe: Recipe) -> dict[str, Any]:
    """The recipe, and the parts of it that users query."""
    (method,), encoders = recipe.fitted, recipe.encoders
    record = {
        "recipe": msgspec.json.encode(recipe).decode(),
        "method": method.name,
        "parameters": json.dumps(method.parameters),
        **{name: method.parameters.get(name) for name in ("threshold", "beta")},
        "engine": recipe.engine,
        "encoder": recipe.named_encoder,
        "encoder_version": encoders.encoder and open_encoder(encoders.encoder).name,
        "large_encoder_version": encoders.large and open_encoder(encoders.large).name,
        "columns": recipe.columns,
        "translated_by": recipe.translated_by or None,
        "searched_for": recipe.search.looked_up,
        "searched_through": recipe.search.through or None,
        "attach": recipe.search.attach,
        "version": version("semalign-neo"),
    }
    for role in ("source", "target", "reference", "third"):
        if name := getattr(recipe, role):
            stored = resource(db, name)
            record[role] = name
            record |= {
                f"{role}_{key}": getattr(stored, key) for key in ("version", "checksum", "disambiguator")
            }
    return record
