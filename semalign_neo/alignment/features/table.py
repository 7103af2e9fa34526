"""The features of some candidates. A value is computed once, however many methods and stages ask."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from importlib import import_module

import numpy as np

from semalign_neo.alignment.candidates import Candidates
from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.features import Column
from semalign_neo.alignment.features.cache import add_to_cache, fill_from_cache
from semalign_neo.runtime.arrays import Array
from semalign_neo.runtime.files import fingerprint
from semalign_neo.runtime.progress import progress, quiet

BLOCK = 16_000  # pairs between two saves: well under a minute's work
Columns = dict[str, Array]


class FeatureTable:
    """A view of some of a comparison's candidates, by their sorted numbers. Views share their values."""

    def __init__(self, comparison: Comparison, pairs: Array | None = None) -> None:
        self.comparison = comparison
        self.pairs = np.arange(len(comparison.candidates)) if pairs is None else pairs
        # For each column, over all candidates: the values, and which of them have been computed.
        self._columns: dict[str, tuple[Array, Array]] = {}

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, column: str) -> Array:
        self.compute([column])
        return np.asarray(self._columns[column][0][self.pairs])

    @cached_property
    def candidates(self) -> Candidates:
        return self.comparison.candidates.only(self.pairs)

    def only(self, places: Array) -> "FeatureTable":
        """The view of the pairs at these ascending places."""
        return self._view(self.pairs[places])

    def with_rivals(self) -> "FeatureTable":
        """The view in which these pairs score as they would in a whole run."""
        return self._view(self.comparison.candidates.with_rivals(self.pairs))

    def put(self, column: str, values: Array) -> None:
        if column not in self._columns:
            size = len(self.comparison.candidates)
            self._columns[column] = np.empty(size, np.float32), np.zeros(size, bool)
        stored, known = self._columns[column]
        stored[self.pairs], known[self.pairs] = values, True

    def compute(self, columns: Iterable[str]) -> None:
        """Columns of one feature module that are asked for together share their work."""
        wanted: dict[tuple[str, str], list[str]] = defaultdict(list)
        for text in dict.fromkeys(columns):
            if text in self._columns and not self._unknown(text).any():
                continue
            column = Column.named(text)
            wanted[column.built_in().module, column.variant].append(column.name)
        for (module, variant), names in wanted.items():
            unknown = self.only(np.any([self._unknown(str(Column(name, variant))) for name in names], axis=0))
            compute = import_module(f"{__package__}.{module}").compute
            found = compute(unknown, names, variant) if len(unknown) else unknown.missing(names)
            for name, values in found.items():
                unknown.put(str(Column(name, variant)), values)

    def missing(self, names: Sequence[str]) -> Columns:
        return {name: np.full(len(self), np.nan, np.float32) for name in names}

    def cached(
        self,
        names: Sequence[str],
        made_from: object,
        score: Callable[["FeatureTable"], Columns],
        block: int = BLOCK,
    ) -> Columns:
        """Columns from the disk cache. `score` sees only pairs that were never scored, whole words at a time.

        `made_from` is whatever the result depends on besides the two lexicons: a version, a model, a graph.
        """
        comparison, candidates = self.comparison, self.candidates
        key = fingerprint(
            sorted(names), made_from, comparison.source.fingerprint, comparison.target.fingerprint
        )
        if comparison.shortlists:  # the landmarks and the translations come from the search
            key = fingerprint(key, comparison.shortlists.fingerprint)
        folder = comparison.cache and comparison.cache / "scores" / key
        columns = self.missing(names)
        known = fill_from_cache(folder, candidates.keys, columns) if folder else np.zeros(len(self), bool)
        if known.all():
            return columns
        with progress(f"Scoring {', '.join(names[:2])}", int((~known).sum()), "pairs") as advance, quiet():
            for places in candidates.blocks(~known, block):
                scores = score(self.only(places))
                for name in names:
                    columns[name][places] = scores[name]
                if folder:
                    add_to_cache(folder, candidates.keys[places], {n: columns[n][places] for n in names})
                advance(len(places))
        return columns

    def _unknown(self, column: str) -> Array:
        return ~self._columns[column][1][self.pairs] if column in self._columns else np.ones(len(self), bool)

    def _view(self, pairs: Array) -> "FeatureTable":
        view = FeatureTable(self.comparison, pairs)
        view._columns = self._columns
        return view
