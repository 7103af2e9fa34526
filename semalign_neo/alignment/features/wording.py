"""The similarities of glosses: senses as texts, words and character n-grams, and those as vectors."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.features.context import Context, contexts
from semalign_neo.alignment.features.table import Columns
from semalign_neo.encoders.text_encoder import TextEncoder
from semalign_neo.lexicon import opening
from semalign_neo.runtime.arrays import Array, pack, ranges, unit_rows
from semalign_neo.similarity.glosses import Matrices, bag_cosines, cosines, coverages
from semalign_neo.text.glosses import character_grams, content_words, plain_words, word_grams
from semalign_neo.text.words import key

_BACKGROUND = 100  # glosses of each lexicon


def similarities(
    comparison: Comparison,
    matrices: Matrices,
    headwords: Sequence[set[str]],
    of_glosses: TextEncoder | None,
    of_widened: TextEncoder | None,
) -> Columns:
    """For each cell. `headwords` are each word's spellings, which say nothing about which sense is meant."""
    senses: list[Context] = []
    sense_of_line = np.empty(len(matrices.sense), int)
    for lexicon, lines in zip(
        comparison.lexicons, (slice(matrices.rows), slice(matrices.rows, None)), strict=True
    ):
        rows, which = np.unique(matrices.sense[lines], return_inverse=True)
        sense_of_line[lines] = which + len(senses)
        senses += contexts(lexicon, rows, comparison.quoted_dictionary)
    left, right = sense_of_line[matrices.row], sense_of_line[matrices.column]

    glosses = [sense.gloss for sense in senses]
    widened = [
        senses[sense].widened(headwords[word])
        for word, sense in zip(matrices.word.tolist(), sense_of_line.tolist(), strict=True)
    ]
    if of_glosses is of_widened:  # many a gloss has nothing to widen it with
        bare, wide = np.split(unit_vectors(comparison, of_glosses, glosses + widened), [len(glosses)])
    else:
        bare, wide = (
            unit_vectors(comparison, of_glosses, glosses),
            unit_vectors(comparison, of_widened, widened),
        )
    grams = _gram_sets(glosses)
    of_left, of_right = _coverages(comparison, of_glosses, matrices, senses, sense_of_line, headwords)
    columns = {
        "encoder": cosines(bare, left, right),
        "widened": cosines(wide, matrices.row, matrices.column),
        "words": (of_left + of_right) / 2,
        "characters": np.sqrt(
            bag_cosines(matrices, grams[sense_of_line])
        ),  # the first few shared say the most
        "coverage": of_left - of_right,
    }

    sizes = np.diff(grams.indptr)
    length, clauses = np.log(sizes + 10), np.log([min(gloss.count(";") + 1, 4) for gloss in glosses])
    has_words = np.minimum(sizes[left], sizes[right]) > 0  # two empty glosses are not alike
    return {name: values.astype(np.float32) * has_words for name, values in columns.items()} | {
        "lower_length": np.minimum(length[left], length[right]),
        "higher_length": np.maximum(length[left], length[right]),
        "longer": length[left] - length[right],
        "more_clauses": clauses[left] - clauses[right],
    }


def _coverages(
    comparison: Comparison,
    encoder: TextEncoder | None,
    matrices: Matrices,
    senses: list[Context],
    sense_of_line: Array,
    headwords: Sequence[set[str]],
) -> tuple[Array, Array]:
    """The headword's own words count only where they are all that a gloss has."""
    language = comparison.language
    listed = _listed_stop_words(language) if encoder and language != "en" else frozenset()
    of_senses = [
        [
            word
            for word in content_words(" ".join([sense.gloss, *sense.terms]), language)
            if word not in listed
        ]
        or [sense.gloss]
        for sense in senses
    ]
    distinct, words, starts = _numbered(
        of_senses + [content_words(" ".join(each), language) for each in headwords]
    )
    sizes = np.diff(starts)
    own = pack(np.repeat(np.arange(len(headwords)), sizes[len(senses) :]), words[starts[len(senses)] :])

    line = np.repeat(np.arange(len(sense_of_line)), sizes[sense_of_line])
    words = words[ranges(starts[sense_of_line], sizes[sense_of_line])]
    telling = ~np.isin(pack(matrices.word[line], words), own)
    kept = telling | (np.bincount(line, telling)[line] == 0)
    used, words = np.unique(words[kept], return_inverse=True)
    # Outside English, the encoder matches single words no better than their characters do.
    vectors = unit_vectors(comparison, encoder if language == "en" else None, distinct.take(used).to_pylist())
    return coverages(matrices, vectors.astype(np.float32), words, np.bincount(line[kept]))


def _gram_sets(glosses: list[str]) -> csr_array:
    """Glosses by their character n-grams. Each distinct word is cut up once."""
    distinct, *by_word = _numbered([plain_words(gloss) for gloss in glosses])
    grams, *by_gram = _numbered([word_grams(word) for word in distinct.to_pylist()])
    words, grams_of_words = (
        csr_array((np.ones(len(items), bool), items, starts), shape=(len(starts) - 1, width))
        for (items, starts), width in ((by_word, len(distinct)), (by_gram, len(grams)))
    )
    return words @ grams_of_words


def _numbered(lists: list[list[str]]) -> tuple[pa.Array, Array, Array]:
    """The distinct texts, the number of each item, and where each list starts and the last ends."""
    items = pa.array(list(chain.from_iterable(lists)), pa.large_string()).dictionary_encode()
    return items.dictionary, items.indices.to_numpy(), np.cumsum([0, *map(len, lists)])


@cache
def _listed_stop_words(language: str) -> frozenset[str]:
    import stopwordsiso

    return frozenset(map(key, stopwordsiso.stopwords(language)))


def unit_vectors(comparison: Comparison, encoder: TextEncoder | None, texts: list[str]) -> Array:
    distinct, which, _ = _numbered([texts])
    return np.asarray(vectorizer(comparison, encoder)(distinct.to_pylist())[which])


def vectorizer(comparison: Comparison, encoder: TextEncoder | None) -> Callable[[Sequence[str]], Array]:
    """From texts to unit vectors, whose cosines are on the scale that the shipped models know."""
    if encoder is None:
        return _hashed_characters
    if comparison.encoders.table or comparison.encoders.is_shipped:
        return encoder.encode
    # Some encoders give any two texts a cosine of 0.7. Without what all glosses share, they give about 0.
    sample = [
        opening(gloss or "")
        for lexicon in (comparison.source, comparison.target)
        for gloss in lexicon.column("gloss", np.arange(0, len(lexicon), 1 + len(lexicon) // _BACKGROUND))
    ]
    shared = encoder.encode(sample).astype(np.float32).sum(axis=0) / (len(sample) + 2)

    return lambda texts: unit_rows(encoder.encode(texts) - shared)


def _hashed_characters(texts: Sequence[str]) -> Array:
    from sklearn.feature_extraction.text import HashingVectorizer

    hashing = HashingVectorizer(analyzer=character_grams, n_features=1024, dtype=np.float32)
    return np.asarray(hashing.transform(texts).toarray())
