"""Rows of gloss pairs as two lexicons, so that every feature and method applies to them without a database."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from semalign_neo.alignment.candidates import Candidates
from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.features import GRAPH_NEEDS, needs_of
from semalign_neo.alignment.features.table import FeatureTable
from semalign_neo.alignment.methods.base import Method
from semalign_neo.alignment.methods.joint import Gloss
from semalign_neo.alignment.model_file import Model
from semalign_neo.alignment.options import RunOptions
from semalign_neo.alignment.prepare import prepare
from semalign_neo.alignment.recipe import resolve
from semalign_neo.alignment.scoring import feature_table
from semalign_neo.errors import InputError
from semalign_neo.lexicon import Lexicon
from semalign_neo.readers.languages import stated_language
from semalign_neo.readers.mwsa import GlossPair
from semalign_neo.readers.pos import part_of_speech
from semalign_neo.records import Resource, Sense
from semalign_neo.runtime.arrays import Array
from semalign_neo.text.matching import MAX_PAIRS


def gloss_table(
    rows: Sequence[GlossPair], language: str, model: Model, encoder: str | None, cache: Path | None = None
) -> tuple[Method, FeatureTable, Array]:
    """The method suited to these rows, their features, and each row's pair."""
    comparison, pairs = _comparison(rows, stated_language(language), cache)
    options = RunOptions(encoder=encoder)
    recipe = resolve(None, comparison, [model], options)
    (method,) = recipe.methods
    if needs_of(method.features) & GRAPH_NEEDS and not isinstance(method, Gloss):
        raise InputError(
            f"{method.name} needs graphs, which gloss pairs do not have. Use gloss, or import the two dictionaries."
        )
    with prepare(None, recipe, comparison, options) as prepared:
        return method, feature_table(recipe, prepared), pairs


def _comparison(rows: Sequence[GlossPair], language: str, cache: Path | None) -> tuple[Comparison, Array]:
    """A word's senses are all rivals, whichever pairs are listed."""
    by_word = defaultdict(list)
    for row in rows:
        by_word[_word(row)].append(row)
    numbers: list[dict[tuple[str, ...], int]] = [{}, {}]
    cells = []
    for number, (word, own) in enumerate(sorted(by_word.items())):
        left, right = (
            [side.setdefault((*word, gloss), len(side)) for gloss in sorted(set(glosses))]
            for side, glosses in zip(numbers, zip(*map(_glosses, own), strict=True), strict=True)
        )
        if len(left) * len(right) > MAX_PAIRS:
            raise InputError(
                f"Line {own[0].line}: {word[0][:80]!r} has {len(left):,} by {len(right):,} senses, over the limit of "
                f"{MAX_PAIRS:,} pairs for one word. Check that the first column holds the lemma."
            )
        cells += [(i, j, number) for i in left for j in right]
    source, target, words = np.array(cells).T
    lexicons = [_lexicon(name, language, side) for name, side in zip("ab", numbers, strict=True)]
    row_of, column_of = (np.argsort(each.entries["row"].to_numpy()) for each in lexicons)
    every = np.arange(len(cells))
    candidates = Candidates.of_lemmas(
        source, target, every, row_of[source], column_of[target], words, every < 0
    )
    listed = [
        [side[*_word(row), gloss] for side, gloss in zip(numbers, _glosses(row), strict=True)] for row in rows
    ]
    comparison = Comparison(lexicons[0], lexicons[1], candidates, cache, from_gloss_pairs=True)
    return comparison, candidates.find(*np.array(listed).T)


def _word(row: GlossPair) -> tuple[str, str]:
    return row.lemma.strip(), row.pos.strip()


def _glosses(row: GlossPair) -> tuple[str, str]:
    return row.source_gloss.strip(), row.target_gloss.strip()


def _lexicon(name: str, language: str, senses: dict[tuple[str, ...], int]) -> Lexicon:
    records = (
        Sense(f"{number:09}", gloss, [lemma or "-"], part_of_speech(pos))
        for (lemma, pos, gloss), number in senses.items()
    )
    # No kind: the rows say which senses meet, so no other spellings are wanted.
    return Lexicon.from_senses(Resource(name, "", language), records)
