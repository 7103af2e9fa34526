"""Remake the projection of LaBSE's vectors in which linked senses lie together, and the English table for it.

The cache also gets one without each language, for fit_across.py and measure_across.py.
"""

import json
import re
from itertools import compress
from pathlib import Path

import numpy as np
from across_sets import WORDNETS, arguments, left_out_table, linked_wordnet
from fit_english_table import fit, starting_vectors
from scipy.linalg import eigh
from scipy.special import softmax
from table_fitting import Adam, Examples, before_scaling, quantised, save_table
from table_texts import read_lexicon

from semalign_neo.alignment.comparison import Comparison
from semalign_neo.encoders.choice import open_encoder
from semalign_neo.encoders.encoder import model_files
from semalign_neo.encoders.models import ENGLISH, LABSE
from semalign_neo.encoders.static_table import TABLES, Projection, StaticTable
from semalign_neo.encoders.tokenizing import read_tokenizer, token_ids
from semalign_neo.lexicon import Lexicon, opening
from semalign_neo.runtime.arrays import Array, best_of_each, unit_rows
from semalign_neo.similarity.neighbours import nearest, paired_cosines

LINKS = 6_000  # of each language
PLAINLY_SHARED = 0.6  # the least cosine
WIDTH = 192
SHRINKAGE = 0.3  # of the scatter within links, towards a sphere
PASSES, BATCH, RATE, TEMPERATURE = 3, 256, 0.04, 0.05
NEAREST, RIVALS = 24, 6  # each step draws so many rivals from a term's nearest senses
TABLE_RATE = 0.015
HIGHEST_LEVEL = 3.3  # so coarse that the file stays under 8 MB


def main() -> None:
    options = arguments(__doc__).parse_args()
    encoder, wordnet = open_encoder(LABSE, options.cache), read_lexicon("wordnet", None)
    described = wordnet.described(np.arange(len(wordnet)))
    senses, links = encoder.encode(described).astype(np.float32), {}
    for language in WORDNETS:
        linked = linked_wordnet(language, options.data, wordnet)
        terms = linked.lexicon(linked.sample(LINKS, for_fitting=True))
        vectors = encoder.encode(terms.described(np.arange(len(terms))))
        links[language] = vectors, np.array([linked.exact[term][0] for term in terms.column("id")])
    glosses, defined = second_definitions(wordnet, options.data)
    seconds = encoder.encode(glosses)

    # Each of WordNet's words is a token, since a specialist's term is found by its rarest.
    words = list(dict.fromkeys(word for text in described for word in re.findall("[a-z]{2,}", text.lower())))
    description = json.loads(model_files(ENGLISH).path("tokenizer.json").read_bytes())
    tokens = description["model"]["vocab"]
    for word in words:
        tokens.setdefault(word, len(tokens))
    tokenizer = json.dumps(description, separators=(",", ":"))
    texts = token_ids(read_tokenizer(tokenizer), described + words)
    targets = np.vstack([senses, encoder.encode(words)])

    for left_out in (*WORDNETS, None):
        fitted = [links[language] for language in WORDNETS if language != left_out]
        fitted.append((seconds[::2], defined[::2]))  # more would outweigh the other languages
        projection = fit_projection(*map(np.concatenate, zip(*fitted, strict=True)), senses)
        examples = Examples(texts, projection.apply(targets))
        examples.targets[defined] = unit_rows(examples.targets[defined] + projection.apply(seconds) / 2)
        start = starting_vectors(encoder, list(tokens), examples, projection)
        vectors, position_weights = fit(examples, start, TABLE_RATE)
        file = left_out_table(options.cache, left_out) if left_out else TABLES / "english-labse.npz"
        stored = {"centre": projection.centre, "axes": projection.axes.astype(np.float16)}
        save_table(file, *quantised(vectors, HIGHEST_LEVEL), position_weights, tokenizer, **stored)
        print(f"Wrote {file}", flush=True)


def second_definitions(wordnet: Lexicon, data: Path) -> tuple[list[str], Array]:
    """Wiktionary's glosses of the senses that it plainly shares with WordNet, and WordNet's rows for them."""
    wiktionary = read_lexicon("wiktionary", data / "resources/wiktionary-en-2023.jsonl.xz")
    pairs, table = Comparison.between(wordnet, wiktionary).candidates, StaticTable(TABLES / "english.npz")
    ours, theirs = (table.encode(each.described(np.arange(len(each)))) for each in (wordnet, wiktionary))
    cosines = paired_cosines(ours, pairs.source, theirs, pairs.target)
    mutual = np.intersect1d(best_of_each(pairs.source, cosines), best_of_each(pairs.target, cosines))
    mutual = mutual[cosines[mutual] > PLAINLY_SHARED]
    glosses = [opening(gloss, 120) for gloss in wiktionary.column("gloss", pairs.target[mutual])]
    defines = [len(gloss.split()) >= 5 for gloss in glosses]  # a shorter one only names a synonym
    return list(compress(glosses, defines)), pairs.source[mutual][defines]


def fit_projection(terms: Array, counterparts: Array, senses: Array) -> Projection:
    """Each term should be nearer to its counterpart among the `senses` than to any other: a softmax loss."""
    centre = senses.mean(axis=0)
    terms, senses = terms - centre, senses - centre
    axes = discriminants(senses, terms - senses[counterparts])
    near, _ = nearest(unit_rows(terms @ axes), unit_rows(senses @ axes), NEAREST)
    optimiser, random, rate = Adam(axes), np.random.default_rng(0), RATE * axes.std()
    order = np.concatenate([random.permutation(len(terms)) for _ in range(PASSES)])
    for first in range(0, len(order), BATCH):
        batch = order[first : first + BATCH]
        rivals = near[batch][:, random.permutation(NEAREST)[:RIVALS]]
        rows, places = np.unique(np.r_[counterparts[batch], rivals.ravel()], return_inverse=True)
        sides = terms[batch], senses[rows]
        sums = [side @ axes for side in sides]
        ours, theirs = map(unit_rows, sums)
        errors = softmax(ours @ theirs.T / TEMPERATURE, axis=1)
        errors[np.arange(len(batch)), places[: len(batch)]] -= 1
        pulls = errors @ theirs, errors.T @ ours
        gradient = sum(side.T @ before_scaling(*rest) for side, *rest in zip(sides, sums, pulls, strict=True))
        optimiser.step(slice(None), gradient, rate * (1 - first / len(order)))
    return Projection(centre, axes)


def discriminants(senses: Array, differences: Array) -> Array:
    """The axes along which senses vary most, against how much the two ends of a link do."""
    among, within = (each.T @ each / len(each) for each in (senses, differences))
    within += SHRINKAGE * np.trace(within) / len(within) * np.eye(len(within))
    axes = eigh(among, within)[1][:, -WIDTH:]
    return (axes / np.sqrt(np.trace(axes.T @ among @ axes))).astype(np.float32)


if __name__ == "__main__":
    main()
