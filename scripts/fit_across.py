"""Refit a ranker of `across`. For LaBSE's, run fit_labse_table.py first, with the same cache."""

from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec
import numpy as np
from across_sets import (
    WORDNETS,
    LinkedWordnet,
    arguments,
    encoders_without,
    linked_wordnet,
    specialist_glossaries,
)
from msgspec.structs import replace
from table_texts import read_lexicon

from semalign_neo.alignment.across.evidence import evidence
from semalign_neo.alignment.across.index import WordIndex
from semalign_neo.alignment.across.rounds import RANKERS, pools, ranker_name
from semalign_neo.alignment.across.terms import TermReader
from semalign_neo.alignment.across.translations import WordPair
from semalign_neo.encoders.models import LABSE, MULTILINGUAL
from semalign_neo.lexicon import Lexicon
from semalign_neo.records import Sense
from semalign_neo.runtime.arrays import Array
from semalign_neo.similarity.ranking import Ranker, fit_ranker

HIDDEN = 0.1  # the share of terms whose counterpart is taken away, so that "none of these" is right
WRONG_TRANSLATIONS = 0.15  # the share of made-up translations that name a relative of the counterpart
UNKNOWN_LANGUAGE = "und"
SPECIALIST_WEIGHT = 3  # they are few, and most like what users bring
HIDDEN_UNITS, PASSES, PENALTY = 24, 6, 5.0


class Example(NamedTuple):
    """One term's candidates."""

    features: dict[str, Array]
    right: Array


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--encoder", choices=(LABSE, MULTILINGUAL), default=LABSE)
    options = parser.parse_args()
    wordnet, examples = read_lexicon("wordnet", None), {}
    for language in WORDNETS:
        encoders = encoders_without(language, options.encoder, options.cache)
        index = WordIndex(wordnet, encoders, options.cache)
        examples[language] = list(examples_of(linked_wordnet(language, options.data, wordnet), index))
        for linked in specialist_glossaries(wordnet, language):
            found = ranked(linked, linked.lexicon(linked.senses), [], index, Random(0), hidden=0)
            examples[language] += SPECIALIST_WEIGHT * list(found)
    write_rankers(ranker_name(encoders), options.cache, examples, fit)


def write_rankers(
    name: str, cache: Path, examples: dict[str, list[Example]], fit: Callable[[list[Example]], Ranker]
) -> None:
    """The one to ship, and one without each language."""
    for left_out in (*WORDNETS, None):
        ranker = fit([example for each in WORDNETS if each != left_out for example in examples[each]])
        file = cache / f"{name}-without-{left_out}.json" if left_out else RANKERS / f"{name}.json"
        file.write_bytes(msgspec.json.encode(ranker).replace(b'],"', b'],\n"') + b"\n")


def left_out_ranker(name: str, cache: Path, language: str) -> Ranker:
    return msgspec.json.decode((cache / f"{name}-without-{language}.json").read_bytes(), type=Ranker)


def examples_of(linked: LinkedWordnet, index: WordIndex) -> Iterator[Example]:
    random = Random(0)
    for lexicon, word_list in kinds_of_dictionary(linked, index, random):
        yield from ranked(linked, lexicon, word_list, index, random, HIDDEN)


def ranked(
    linked: LinkedWordnet,
    lexicon: Lexicon,
    word_list: list[WordPair],
    index: WordIndex,
    random: Random,
    hidden: float,
) -> Iterator[Example]:
    reader, ids = TermReader(lexicon, index, word_list), lexicon.column("id")
    for term, pool in pools(reader, reader.read(np.arange(len(lexicon)))):
        rows, right = np.fromiter(pool, int), linked.exact[ids[term.row]]
        if random.random() < hidden:
            rows = rows[~np.isin(rows, right)]
        if len(rows):
            features = {name: np.float32(values) for name, values in evidence(index, term, rows).items()}
            yield Example(features, np.isin(rows, right))


def kinds_of_dictionary(
    linked: LinkedWordnet, index: WordIndex, random: Random
) -> Iterator[tuple[Lexicon, list[WordPair]]]:
    """The wordnet's senses as they are, and made over into what else users bring."""
    senses, lacking = linked.ranker_sample()

    def some(share: float) -> list[Sense]:
        return random.sample(senses, int(share * len(senses)))

    def english(sense: Sense) -> list[str]:
        row = linked.exact[sense.id][0]
        if random.random() < WRONG_TRANSLATIONS:
            row = random.choice([row, *index.neighbours[[row]].indices.tolist()])
        lemmas = index.lexicon.column("lemmas", np.array([row]))[0]
        return list(
            dict.fromkeys(
                random.choices(lemmas, [2.0**-n for n in range(len(lemmas))], k=random.randint(1, 2))
            )
        )

    for word_list in (linked.word_list, []):
        # A glossary has no parts of speech, and it is mostly of nouns.
        bare = [
            replace(sense, pos=None) if sense.pos == "noun" or random.random() < 0.3 else sense
            for sense in senses + lacking
        ]
        yield (
            linked.lexicon(
                [random.choices(both, (3, 1))[0] for both in zip(senses + lacking, bare, strict=True)]
            ),
            word_list,
        )
    yield linked.lexicon(some(0.2), UNKNOWN_LANGUAGE), linked.word_list
    yield linked.lexicon(some(0.05), UNKNOWN_LANGUAGE), []
    for language, share in ((linked.language, 0.1), (UNKNOWN_LANGUAGE, 0.03)):
        translated = [
            replace(sense, translations=[f"en:{word}" for word in english(sense)]) for sense in some(share)
        ]
        yield linked.lexicon(translated, language), []
        bilingual = [replace(sense, gloss=", ".join(english(sense))) for sense in some(share / 2)]
        yield linked.lexicon(bilingual, language, "en"), []


def fit(examples: list[Example]) -> Ranker:
    return fit_ranker(*joined(examples), hidden_units=HIDDEN_UNITS, passes=PASSES, penalty=PENALTY)


def joined(examples: list[Example]) -> tuple[dict[str, Array], Array, Array]:
    """The features, each candidate's term, and which candidates are right."""
    features = {
        name: np.concatenate([example.features[name] for example in examples])
        for name in examples[0].features
    }
    terms = np.repeat(np.arange(len(examples)), [len(example.right) for example in examples])
    return features, terms, np.concatenate([example.right for example in examples])


if __name__ == "__main__":
    main()
