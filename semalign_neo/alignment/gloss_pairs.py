"""Rows of gloss pairs as two lexicons, so that every feature and method applies to them without a database."""

from collections.abc import Sequence
from itertools import groupby, product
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
    stripped = [[cell.strip() for cell in row[:4]] for row in rows]
    listed = [[(lemma, pos, glosses[side]) for lemma, pos, *glosses in stripped] for side in (0, 1)]
    numbers = [{sense: number for number, sense in enumerate(sorted(set(side)))} for side in listed]
    by_word = ([list(senses) for _, senses in groupby(side, lambda sense: sense[:2])] for side in numbers)
    cells: list[object] = []
    for word, (left, right) in enumerate(zip(*by_word, strict=True)):
        if len(left) * len(right) > MAX_PAIRS:
            first = next(row for row, sense in zip(rows, listed[0], strict=True) if sense[:2] == left[0][:2])
            raise InputError(
                f"Line {first.line}: {left[0][0][:80]!r} has {len(left):,} by {len(right):,} senses, over the limit of "
                f"{MAX_PAIRS:,} pairs for one word. Check that the first column holds the lemma."
            )
        cells += product(map(numbers[0].get, left), map(numbers[1].get, right), [word])
    source, target, words = np.array(cells).T
    lexicons = [_lexicon(name, language, side) for name, side in zip("ab", numbers, strict=True)]
    row_of, column_of = (np.argsort(each.entries["row"].to_numpy()) for each in lexicons)
    every = np.arange(len(cells))
    candidates = Candidates.of_lemmas(
        source, target, every, row_of[source], column_of[target], words, every < 0
    )
    ends = (np.array([side[sense] for sense in senses]) for side, senses in zip(numbers, listed, strict=True))
    return Comparison(lexicons[0], lexicons[1], candidates, cache, from_gloss_pairs=True), candidates.find(
        *ends
    )


def _lexicon(name: str, language: str, senses: dict[tuple[str, str, str], int]) -> Lexicon:
    records = (
        Sense(f"{number:09}", gloss, [lemma or "-"], part_of_speech(pos))
        for (lemma, pos, gloss), number in senses.items()
    )
    # No kind: the rows say which senses meet, so no other spellings are wanted.
    return Lexicon.from_senses(Resource(name, "", language), records)
