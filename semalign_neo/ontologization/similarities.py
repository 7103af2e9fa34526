"""How alike two senses of one resource are: the measures by which a gloss word's sense is chosen."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from semalign_neo.encoders.text_encoder import TextEncoder
from semalign_neo.engines.batch import BatchEngine
from semalign_neo.engines.graph import Graph
from semalign_neo.lexicon import CHUNK, Lexicon
from semalign_neo.ontologization.disambiguators import Similarity
from semalign_neo.ontologization.inventory import Inventory
from semalign_neo.ontologization.mentions import Mentions
from semalign_neo.ontologization.network import monosemous_network, network
from semalign_neo.ontologization.vector_file import VectorFile
from semalign_neo.ontologization.vocabulary import Vocabulary
from semalign_neo.runtime.arrays import Array, ranges, unit_rows
from semalign_neo.runtime.files import spool
from semalign_neo.runtime.progress import progress
from semalign_neo.similarity.signatures import Walks, compare

_BLOCK = 5_000  # senses whose vectors, and whose neighbours', are floats at once
_MOST_NEIGHBOURS = 24


@contextmanager
def encoder_similarity(
    lexicon: Lexicon, inventory: Inventory, blocks: Iterable[Mentions], encoder: TextEncoder, folder: Path
) -> Iterator[Similarity]:
    """The cosine of two senses, each being its own description and, in equal measure, its neighbours'.

    Only the senses that take part in a choice, and their neighbours, are encoded.
    """
    compared, graph = _senses_in_a_choice(len(lexicon), inventory, blocks), network(lexicon)
    encoded = compared.copy()
    for rows in _in_blocks(compared):
        encoded[_neighbours(graph, rows, len(lexicon))[0]] = True
    own_place, blended_place = (np.cumsum(chosen, dtype=np.int32) - 1 for chosen in (encoded, compared))
    with spool(folder) as own_file, spool(folder) as blended_file:
        own, blended = VectorFile(own_file), VectorFile(blended_file)
        with progress(f"Encoding {lexicon.name}", int(encoded.sum()), "glosses") as advance:
            for rows in _in_blocks(encoded):
                own.add(encoder.encode(lexicon.described(rows), advance))
        if not len(lexicon.relations):
            yield lambda glosses, senses: own.cosines(own_place[glosses], own_place[senses])
            return
        for rows in _in_blocks(compared):
            neighbours, owners = _neighbours(graph, rows, len(lexicon))
            levels, columns = own.levels(own_place[neighbours])
            sums = csr_array(
                (np.ones(len(owners), np.float32), (owners, columns)), shape=(len(rows), len(levels))
            )
            described = own.levels(own_place[rows])[0].astype(np.float32)
            blended.add(unit_rows(unit_rows(described) + unit_rows(sums @ levels)))
        yield lambda glosses, senses: blended.cosines(blended_place[glosses], blended_place[senses])


def _neighbours(graph: Graph, rows: Array, senses: int) -> tuple[Array, Array]:
    """Senses next to `rows`, and the place in `rows` that each is next to. Of very many, an even sample."""
    counts = graph.degree[rows].clip(max=_MOST_NEIGHBOURS)
    owners = np.repeat(np.arange(len(rows)), counts)
    offsets = ranges(np.zeros_like(counts), counts) * graph.degree[rows][owners] // counts[owners]
    nodes = graph.indices[graph.indptr[rows][owners] + offsets]
    return nodes[nodes < senses], owners[nodes < senses]


def _senses_in_a_choice(size: int, inventory: Inventory, blocks: Iterable[Mentions]) -> Array:
    chosen = np.zeros(size, bool)
    for mentions in blocks:
        ambiguous = inventory.choices(mentions.term, mentions.capital) > 1
        met = np.flatnonzero(np.bincount(2 * mentions.term[ambiguous] + mentions.capital[ambiguous]))
        chosen[mentions.gloss[ambiguous]] = True
        chosen[inventory.row[inventory.options(met // 2, met % 2 > 0)[0]]] = True
    return chosen


def _in_blocks(chosen: Array) -> Iterator[Array]:
    rows = np.flatnonzero(chosen)
    return (rows[first : first + _BLOCK] for first in range(0, len(rows), _BLOCK))


def character_similarity(lexicon: Lexicon) -> Similarity:
    """The cosine of character 4-grams, for a language with no encoder. A sample says which are rare."""
    from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

    grams = HashingVectorizer(
        analyzer="char_wb", ngram_range=(4, 4), alternate_sign=False, norm=None, dtype=np.float32
    )
    sample = np.arange(0, len(lexicon), len(lexicon) // CHUNK + 1)
    weights = TfidfTransformer(sublinear_tf=True).fit(grams.transform(lexicon.described(sample)))

    def similarity(one: Array, other: Array) -> Array:
        rows, places = np.unique(np.r_[one, other], return_inverse=True)
        vectors = weights.transform(grams.transform(lexicon.described(rows)))
        pairs = np.array_split(places.reshape(2, -1), len(one) // CHUNK + 1, axis=1)
        return np.concatenate(
            [np.asarray(vectors[i].multiply(vectors[j]).sum(axis=1)).ravel() for i, j in pairs]
        )

    return similarity


def definitional_similarity(vocabulary: Vocabulary, reference: Vocabulary) -> Similarity:
    """Pilehvar and Navigli's: the Weighted Overlap of the signatures of the two senses' extended glosses.

    The walks follow the reference's own relations and its monosemous links, which need no disambiguation.
    """
    lexicon, graph = vocabulary.lexicon, monosemous_network(reference)
    own_graph = network(lexicon)

    def similarity(glosses: Array, senses: Array) -> Array:
        rows, places = np.unique(np.r_[glosses, senses], return_inverse=True)
        walks = Walks(graph, reference.extended_seeds(lexicon, own_graph, rows, graph.size), None)
        order = np.argsort(senses, kind="stable")  # a common word's senses are then walked once
        scores = compare(BatchEngine(), walks, walks, *places.reshape(2, -1)[:, order])["overlap"]
        return np.asarray(scores[np.argsort(order)])

    return similarity
