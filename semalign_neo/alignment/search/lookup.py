"""The senses of one resource being looked up in another, a block at a time."""

from collections.abc import Callable
from functools import partial

import msgspec
import pyarrow as pa

from semalign_neo.alignment.scored_pairs import OUTCOMES, ScoredPairs
from semalign_neo.alignment.search.index import SenseIndex
from semalign_neo.alignment.search.pairs import Options
from semalign_neo.alignment.search.terms import Terms
from semalign_neo.lexicon import Lexicon
from semalign_neo.records import RELATIONS
from semalign_neo.runtime.arrays import Array
from semalign_neo.runtime.files import cached_table, fingerprint
from semalign_neo.runtime.progress import progress, quiet

_BLOCK = 1_000
# What `explain` shows of a pair's features.
_SIGNALS = {
    "cosine": "meaning",
    "encoder": "meaning_by_encoder",
    "gloss_covered": "term_covered",
    "their_gloss_covered": "sense_covered",
    "spelling": "spelling",
    "genus": "named_as_genus",
    "name_head": "head_of_term",
}


def looked_up(
    lexicon: Lexicon,
    rows: Array,
    index: SenseIndex,
    step: str,
    made_from: object,
    score: Callable[[Array, Terms], ScoredPairs],
) -> ScoredPairs:
    """What `score` makes of these rows. A block is cached by its rows, the two resources and `made_from`."""
    parts, careful = [], index.careful and index.careful.name
    identity = fingerprint(lexicon.fingerprint, careful, msgspec.to_builtins(made_from))

    def as_table(block: Array) -> pa.Table:
        part = score(block, Terms.of(lexicon, block))
        return pa.table({name: getattr(part, name) for name in OUTCOMES} | part.signals)

    with progress(step, len(rows), "terms") as advance, quiet():
        for first in range(0, len(rows), _BLOCK):
            block = rows[first : first + _BLOCK]
            table = cached_table(index.cache_path(identity, block.tolist()), partial(as_table, block))
            columns = {name: table[name].to_numpy() for name in table.column_names}
            parts.append(ScoredPairs(**{name: columns.pop(name) for name in OUTCOMES}, signals=columns))
            advance(len(block))
    return ScoredPairs.joined(parts)


def as_scored(
    options: Options, term_rows: Array, confidence: Array, relation: str, stage: str
) -> ScoredPairs:
    """From the terms' resource to the other, with none linked yet."""
    return ScoredPairs.between(
        term_rows[options.terms],
        options.rows,
        score=options.features["cosine"].clip(0, 1),
        confidence=confidence,
        strength=confidence,
        relation=RELATIONS.index(relation),
        stage=stage,
        origin=options.origins,
        via=options.via,
        signals={
            shown: options.features[name] for name, shown in _SIGNALS.items() if name in options.features
        },
    )
