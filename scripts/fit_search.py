"""Fit the rankers behind `--candidates all` and `--attach`, and write them into the package."""

from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import numpy as np
from search_sets import LabelledTerms, arguments, labelled_terms

import semalign_neo as sa
from semalign_neo.alignment.attaching import learning
from semalign_neo.alignment.attaching import stage as attaching
from semalign_neo.alignment.attaching.evidence import ParentEvidence, read_carefully
from semalign_neo.alignment.attaching.precedents import fit_projection
from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.counterparts.evidence import possible_counterparts
from semalign_neo.alignment.counterparts.stage import SHORTLIST, opinions
from semalign_neo.alignment.methods import method_named
from semalign_neo.alignment.model_file import Model
from semalign_neo.alignment.options import RunOptions
from semalign_neo.alignment.prepare import prepare
from semalign_neo.alignment.recipe import resolve
from semalign_neo.alignment.scored_pairs import ScoredPairs
from semalign_neo.alignment.scoring import feature_table
from semalign_neo.alignment.search.index import SenseIndex
from semalign_neo.alignment.search.likeness import careful_likeness
from semalign_neo.alignment.search.lookup import as_scored
from semalign_neo.alignment.search.pairs import Options
from semalign_neo.alignment.search.shipped import SHIPPED_FILE, Rankers, Shipped, open_index
from semalign_neo.alignment.search.terms import Terms
from semalign_neo.encoders.characters import CharacterEncoder
from semalign_neo.encoders.choice import choose_encoders, open_encoder
from semalign_neo.encoders.models import MULTILINGUAL
from semalign_neo.lexicon import Lexicon
from semalign_neo.runtime.arrays import Array, pack, unpack
from semalign_neo.similarity.ranking import Ranker, fit_ranker, shares
from semalign_neo.store.snapshots import load_lexicon

# How much a term of each set counts.
COUNTERPART_SETS = {"specialist": 1.0, "harbour": 0.7, "trades": 0.7, "semeval16-training": 0.3}
PARENT_SETS = {"specialist": 1.0, "semeval16-training": 1.0, "semeval16-trial": 0.5, "oewn-new": 0.5}
GLOSSARIES = ("specialist", "harbour", "trades")
WITHOUT_LEAF = 0.7  # a specialist term whose synset is hidden
CAREFUL = {"passes": 50, "penalty": 10}
LEAVES = 12_000
FOLDS = 4


@dataclass(frozen=True)
class Examples:
    terms: Terms
    rows: Array  # of the terms, in their lexicon
    options: Options
    answers: Array  # packed pairs of rows
    importance: float

    @property
    def right(self) -> Array:
        return np.isin(pack(self.rows[self.options.terms], self.options.rows), self.answers)

    @property
    def folds(self) -> Array:
        return self.rows[self.options.terms] % FOLDS


def fitted(sets: list[Examples], left_out: int | None = None, seeds: int = 3, **settings: float) -> Ranker:
    features = {
        name: np.concatenate([each.options.features[name] for each in sets])
        for name in sets[0].options.features
    }
    terms = np.concatenate([pack(np.array(place), each.options.terms) for place, each in enumerate(sets)])
    right = np.concatenate([each.right for each in sets])
    importance = np.repeat([each.importance for each in sets], [len(each.right) for each in sets])
    kept = np.concatenate([each.folds != left_out for each in sets])
    features = {name: values[kept] for name, values in features.items()}
    return Ranker.mean_of(
        [
            fit_ranker(features, terms[kept], right[kept], importance=importance[kept], seed=seed, **settings)
            for seed in range(seeds)
        ]
    )


def fit_counterparts(
    index: SenseIndex, sets: dict[str, LabelledTerms]
) -> tuple[Ranker, Ranker, list[Examples]]:
    """The quick ranker, the careful one, and the shortlists that the careful one was fitted to."""
    parts = []
    for name, importance in COUNTERPART_SETS.items():
        rows = np.arange(len(sets[name].lexicon))
        terms = Terms.of(sets[name].lexicon, rows)
        parts.append(Examples(terms, rows, possible_counterparts(index, terms), sets[name].same, importance))
    quick, shortlists = fitted(parts, seeds=1, passes=40, penalty=10), []
    for part in parts:
        options, _ = part.options.shortlist(quick, *SHORTLIST)
        careful = careful_likeness(index, part.terms, options.terms, options.rows)
        shortlists.append(replace(part, options=options.adding(careful)))
    return quick, fitted(shortlists, **CAREFUL), shortlists


def fit_prior(index: SenseIndex) -> Ranker:
    hidden = learning.leaves_to_hide(index, LEAVES)
    projection = fit_projection(index, index.hierarchy.without(hidden))
    return fit_ranker(*learning.examples(index, projection, hidden), hidden_units=32, passes=8, penalty=3)


def fit_parents(index: SenseIndex, sets: dict[str, LabelledTerms], prior: Ranker) -> Ranker:
    evidence, ranker = learning.learned(index, prior)

    def examples(evidence: ParentEvidence, lexicon: Lexicon, answers: Array, importance: float) -> Examples:
        rows = np.unique(unpack(answers)[0])
        terms = Terms.of(lexicon, rows)
        options = read_carefully(
            index, terms, *evidence.options(terms).shortlist(ranker, *attaching.SHORTLIST)
        )
        return Examples(terms, rows, options, answers, importance)

    parts = [
        examples(evidence, sets[name].lexicon, sets[name].under, share) for name, share in PARENT_SETS.items()
    ]
    terms, synsets = unpack(sets["specialist"].same)
    terms, leaves = (rows[np.isin(synsets, index.hierarchy.leaves)] for rows in (terms, synsets))
    leaf, parents = index.hierarchy.parents[leaves].nonzero()
    lacking = ParentEvidence(index, fit_projection(index, index.hierarchy.without(leaves)), leaves)
    parts.append(examples(lacking, sets["specialist"].lexicon, pack(terms[leaf], parents), WITHOUT_LEAF))
    return fitted(parts, hidden_units=12, passes=25, penalty=15)


def left_out_searches(shortlists: list[Examples]) -> list[ScoredPairs]:
    """What the search finds for each set's terms, by rankers that were fitted without them."""
    log_odds = [np.zeros(len(each.right), np.float32) for each in shortlists]
    for fold in range(FOLDS):
        ranker = fitted(shortlists, fold, **CAREFUL)
        for each, values in zip(shortlists, log_odds, strict=True):
            values[each.folds == fold] = ranker.log_odds(each.options.features)[each.folds == fold]
    return [
        replace(
            as_scored(each.options, each.rows, shares(values, each.options.terms), "exact", ""),
            signals={"against_none": values},
        )
        for each, values in zip(shortlists, log_odds, strict=True)
    ]


def by_gloss_method(glossary: Lexicon, wordnet: Lexicon, cache: Path) -> ScoredPairs:
    comparison = Comparison.between(glossary, wordnet, cache)
    recipe = resolve(None, comparison, [Model(method_named("gloss"))], RunOptions())
    with prepare(None, recipe, comparison, RunOptions()) as prepared:
        return ScoredPairs.of(feature_table(recipe, prepared), recipe.methods[0])


def fit_second_opinion(
    index: SenseIndex, sets: dict[str, LabelledTerms], shortlists: list[Examples]
) -> Ranker:
    searches = dict(zip(COUNTERPART_SETS, left_out_searches(shortlists), strict=True))
    features, right = [], []
    for name in GLOSSARIES:
        scored = by_gloss_method(sets[name].lexicon, index.lexicon, index.cache)
        features.append(opinions(scored, searches[name]))
        right.append(np.isin(pack(scored.source, scored.target), sets[name].answers))
    columns = {name: np.concatenate([part[name] for part in features]) for name in features[0]}
    pairs = np.arange(len(columns["method"]))  # each is its own term, so this is logistic regression
    return fit_ranker(columns, pairs, np.concatenate(right), hidden_units=0, passes=30)


def fit_rankers(index: SenseIndex, sets: dict[str, LabelledTerms]) -> tuple[Rankers, list[Examples]]:
    quick, careful, shortlists = fit_counterparts(index, sets)
    prior = fit_prior(index)
    return Rankers(quick, careful, prior, fit_parents(index, sets, prior)), shortlists


def main() -> None:
    options = arguments(__doc__)
    with sa.connect(options.db) as db:
        wordnet, cache = load_lexicon(db, "wn"), db.cache
    sets = {name: labelled_terms(name, wordnet, options.data) for name in COUNTERPART_SETS | PARENT_SETS}
    index = open_index(wordnet, choose_encoders("en"), cache)
    english, shortlists = fit_rankers(index, sets)
    # Other languages have no labels, so their encoders are fitted on the English ones.
    other, _ = fit_rankers(
        SenseIndex(wordnet, CharacterEncoder(), open_encoder(MULTILINGUAL, cache), cache), sets
    )
    fitted_rankers = Shipped(english, other, fit_second_opinion(index, sets, shortlists))
    SHIPPED_FILE.write_bytes(msgspec.json.encode(fitted_rankers) + b"\n")
    print(f"Wrote {SHIPPED_FILE}")


if __name__ == "__main__":
    main()
