"""Refit how LaBSE and the cross-encoder change the evidence. Run fit_across.py first, with the same cache."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from across_sets import (
    WORDNETS,
    LinkedWordnet,
    arguments,
    encoders_without,
    linked_wordnet,
    specialist_glossaries,
)
from fit_across import SPECIALIST_WEIGHT, Example, joined, left_out_ranker, write_rankers
from table_texts import read_lexicon

from semalign_neo.alignment.across.index import WordIndex
from semalign_neo.alignment.across.rereading import REREADING, rereading_features
from semalign_neo.alignment.across.rounds import first_round, ranker_name
from semalign_neo.alignment.across.terms import TermReader
from semalign_neo.encoders.models import LABSE
from semalign_neo.similarity.ranking import Ranker, fit_ranker

EVERY = 4  # of the terms that the ranker is fitted to; a few weights need few


def main() -> None:
    options = arguments(__doc__).parse_args()
    wordnet, examples = read_lexicon("wordnet", None), {}
    for language in WORDNETS:
        encoders = encoders_without(language, LABSE, options.cache)
        index = WordIndex(wordnet, encoders, options.cache)
        ranker = left_out_ranker(ranker_name(encoders), options.cache, language)
        linked = linked_wordnet(language, options.data, wordnet)
        senses, lacking = linked.ranker_sample()
        sample = replace(linked, senses=(senses + lacking)[::EVERY])
        examples[language] = list(examples_of(sample, index, ranker, options.cache))
        for linked in specialist_glossaries(wordnet, language):
            examples[language] += SPECIALIST_WEIGHT * list(examples_of(linked, index, ranker, options.cache))
    write_rankers(REREADING, options.cache, examples, fit)


def examples_of(linked: LinkedWordnet, index: WordIndex, ranker: Ranker, cache: Path) -> Iterator[Example]:
    """The shortlists with the word list, if there is one, and without."""
    lexicon = linked.lexicon(linked.senses)
    for word_list in (linked.word_list, []) if linked.word_list else ([],):
        table = first_round(TermReader(lexicon, index, word_list), ranker, np.arange(len(lexicon)))
        features = rereading_features(table, lexicon, index.lexicon, index.space, cache)
        for row, term in enumerate(lexicon.column("id")):
            own = table["term"].to_numpy() == row
            right = np.isin(table["sense"].to_numpy()[own], linked.exact[term])
            yield Example({name: values[own] for name, values in features.items()}, right)


def fit(examples: list[Example]) -> Ranker:
    return fit_ranker(*joined(examples), hidden_units=6, passes=20, penalty=3)


if __name__ == "__main__":
    main()
