"""How often a disambiguator picks the sense that annotators gave to a gloss word."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semalign_neo.encoders.devices import on_its_device
from semalign_neo.errors import InputError
from semalign_neo.evaluation import statistics
from semalign_neo.learning.gold_files import too_many
from semalign_neo.ontologization import Disambiguator
from semalign_neo.ontologization.disambiguation import disambiguation, encoder_for
from semalign_neo.ontologization.mentions import Mentions
from semalign_neo.ontologization.vocabulary import Vocabulary
from semalign_neo.runtime.arrays import Array, pack
from semalign_neo.runtime.progress import warn
from semalign_neo.store.database import Database
from semalign_neo.store.snapshots import load_lexicon
from semalign_neo.tables.rows import read_rows
from semalign_neo.tables.sources import TableLike, TableSource, table_source
from semalign_neo.text.words import key


@dataclass(frozen=True)
class Accuracy:
    accuracy: float
    interval: statistics.Interval | None
    mcnemar_p: float  # against the first disambiguator named


@dataclass(frozen=True)
class Disambiguation:
    words: int
    unresolved: int  # rows left out: an id names no sense, or the sense does not have that word
    found: float  # the share that ontologization itself finds in the gloss, with that part of speech
    disambiguators: dict[str, Accuracy]


@on_its_device
def evaluate_disambiguation(
    db: Database,
    name: str,
    gold: TableLike,
    *,
    disambiguators: Sequence[Disambiguator] = (),
    held_out: bool = False,
    sample: int | None = None,
    seed: int = 0,
    encoder: str | None = None,
    device: str | None = None,
) -> Disambiguation:
    """Each word and its part of speech are given. Any of a word's rows in the file is a right answer.

    `held_out` keeps the glosses in odd rows of the resource: the sense-order prior was set on WordNet's others.
    """
    vocabulary = Vocabulary(load_lexicon(db, name), db.cache)
    answers, unresolved = _answers(table_source(gold), vocabulary)
    words = [word for word in sorted(answers) if word[0] % 2 or not held_out]
    if sample is not None and sample < len(words):
        words = [words[at] for at in np.sort(np.random.default_rng(seed).permutation(len(words))[:sample])]
    if not words:
        raise InputError(f"No word of {gold} is left to score. Give more rows, or a larger sample.")
    rows, terms = np.array(words).T
    glosses = np.unique(rows)
    seen = vocabulary.mentions(vocabulary.lexicon, glosses)
    keys, seen_keys = pack(rows, terms), pack(glosses[seen.gloss], seen.term)
    mentions = Mentions(rows, terms, np.isin(keys, seen_keys[seen.capital]))
    right: dict[str, Array] = {}
    for each in disambiguators or ("first", "encoder"):
        name_of_encoder = encoder_for(vocabulary.lexicon, each, encoder)
        with disambiguation(db, vocabulary, [mentions], each, name_of_encoder) as choose:
            chosen, _ = choose(mentions)
        right[each] = np.array(
            [row in answers[word] for word, row in zip(words, chosen.tolist(), strict=True)]
        )
    results = {
        each: Accuracy(
            float(hits.mean()),
            statistics.interval(statistics.resampled(np.ones_like(hits), hits, rows, seed)[-1]),
            statistics.mcnemar(hits, next(iter(right.values()))),
        )
        for each, hits in right.items()
    }
    return Disambiguation(len(words), unresolved, float(np.isin(keys, seen_keys).mean()), results)


def _answers(table: TableSource, vocabulary: Vocabulary) -> tuple[dict[tuple[int, int], set[int]], int]:
    """The right senses for each gloss and term, and the number of rows left out."""
    lexicon, inventory = vocabulary.lexicon, vocabulary.inventory
    rows = list(read_rows(table, {"source_id": [], "word": ["lemma"], "target_id": []}).rows)
    glosses, senses = (
        lexicon.rows([row.fields[side] for row in rows]).tolist() for side in ("source_id", "target_id")
    )
    answers, lost = defaultdict(set), []
    for row, gloss, sense in zip(rows, glosses, senses, strict=True):
        terms = inventory.terms(key(row.fields["word"]))
        own = [t for t in terms if sense in inventory.row[inventory.start[t] :][: inventory.size[t]]]
        if gloss >= 0 and own:
            answers[gloss, own[0]].add(sense)
        else:
            lost.append(row.place)
    if lost:
        message = (
            f"{table}: {len(lost):,} of {len(rows):,} rows, the first at {lost[0]}, do not fit {lexicon.name}"
        )
        if too_many(len(lost), len(rows)):
            raise InputError(
                f"{message}. It seems made for another version; import the one that was labelled."
            )
        warn(f"{message}, and are left out.")
    return dict(answers), len(lost)
