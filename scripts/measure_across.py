"""The figures of docs/across.md. Run fit_across.py and fit_across_rereading.py first, with the same cache."""

import csv
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from across_sets import (
    GLOSSARIES,
    WORDNETS,
    arguments,
    encoders_without,
    linked_wordnet,
    specialist_glossaries,
)
from fit_across import left_out_ranker
from table_texts import read_lexicon

from semalign_neo import readers
from semalign_neo.alignment.across.comparing import with_shortlists
from semalign_neo.alignment.across.rereading import REREADING
from semalign_neo.alignment.across.rounds import ranker_name
from semalign_neo.alignment.across.translations import WordPair
from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.encoder_choice import encoders_across
from semalign_neo.alignment.features.table import FeatureTable
from semalign_neo.alignment.methods.across import Across
from semalign_neo.alignment.scored_pairs import ScoredPairs
from semalign_neo.decisions.selection import NO_PAIRS
from semalign_neo.encoders.choice import Encoders
from semalign_neo.encoders.models import LABSE, MULTILINGUAL
from semalign_neo.lexicon import Lexicon
from semalign_neo.records import RELATIONS, Resource
from semalign_neo.runtime.arrays import Array, best_of_each
from semalign_neo.similarity.ranking import Ranker

GLOSSARY_NAMES = ("fachbegriffe", "fachbegriffe-held-out", "glossar")
BANDS = (0, 0.1, 0.2, 0.3, 0.5, 0.7, 1)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--terms", type=int, default=1_000, help="of each language")
    parser.add_argument("--encoder", choices=(LABSE, MULTILINGUAL), default=LABSE)
    options = parser.parse_args()
    wordnet = read_lexicon("wordnet", None)
    for name in GLOSSARY_NAMES:
        measure_glossary(name, wordnet, options.encoder, options.cache)
    confidences, verdicts = [], []
    for language in WORDNETS:
        linked = linked_wordnet(language, options.data, wordnet)
        lexicon = linked.lexicon(linked.sample(options.terms, for_fitting=False))
        encoders = encoders_without(language, options.encoder, options.cache)
        rankers = [
            left_out_ranker(name, options.cache, language) for name in (ranker_name(encoders), REREADING)
        ]
        for word_list in (linked.word_list, []):
            scored = score(lexicon, wordnet, word_list, encoders, options.cache, *rankers)
            title = f"{language}, {'with a' if word_list else 'no'} word list"
            right = report(title, scored, lexicon, linked.exact)
            best = best_of_each(scored.source, scored.confidence)
            confidences.append(scored.confidence[best])
            verdicts.append(right[best])
        for linked in specialist_glossaries(wordnet, language):
            lexicon = linked.lexicon(linked.senses)
            scored = score(lexicon, wordnet, [], encoders, options.cache, *rankers)
            known = sum(map(bool, linked.exact.values()))
            report(f"{linked.language}, of which WordNet has {known}", scored, lexicon, linked.exact)
    confidence, right = np.concatenate(confidences), np.concatenate(verdicts)
    for band, low in enumerate(BANDS[:-1], 1):
        within = np.digitize(confidence, BANDS) == band
        print(f"confidence from {low}: {within.mean():.0%} of terms, {right[within].mean():.0%} right")


def measure_glossary(name: str, wordnet: Lexicon, encoder: str, cache: Path) -> None:
    records = readers.read("table", GLOSSARIES / f"{name}.tsv").records
    lexicon, exact = Lexicon.from_senses(Resource("de", language="de"), records), defaultdict(list)
    with (GLOSSARIES / f"{name}-wn.model-labelled.tsv").open(encoding="utf-8") as file:
        for term, sense, relation in csv.reader(file, delimiter="\t"):
            if relation == "exact":
                exact[term].append(wordnet.rows([sense])[0])
    scored = score(lexicon, wordnet, [], encoders_across(lexicon, wordnet, encoder), cache)
    report(f"{name}, of which WordNet has {len(exact)}", scored, lexicon, exact)


def report(title: str, scored: ScoredPairs, lexicon: Lexicon, exact: dict[str, list[int]]) -> Array:
    """Returns which pairs are right."""
    right = is_right(scored, lexicon, exact)
    counts = {
        "terms": len(lexicon),
        "link right": (right & scored.linked).sum(),
        "best candidate right": right[best_of_each(scored.source, scored.confidence)].sum(),
        "on the shortlist": len(np.unique(scored.source[right])),
        "false exact links": (~right & scored.linked & (scored.relation == RELATIONS.index("exact"))).sum(),
    }
    print(title, *(f"{what} {count}" for what, count in counts.items()), sep="; ", flush=True)
    return right


def score(
    lexicon: Lexicon,
    wordnet: Lexicon,
    word_list: list[WordPair],
    encoders: Encoders,
    cache: Path,
    *rankers: Ranker,
) -> ScoredPairs:
    comparison = replace(Comparison.between(lexicon, wordnet, cache), encoders=encoders)
    return ScoredPairs.of(
        FeatureTable(with_shortlists(comparison, False, word_list, NO_PAIRS, *rankers)), Across()
    )


def is_right(scored: ScoredPairs, lexicon: Lexicon, exact: dict[str, list[int]]) -> Array:
    pairs = zip(lexicon.column("id", scored.source), scored.target.tolist(), strict=True)
    return np.array([sense in exact.get(term, ()) for term, sense in pairs])


if __name__ == "__main__":
    main()
