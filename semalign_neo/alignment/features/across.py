"""What the search across languages found of each pair. Within one language it is missing."""

from collections.abc import Sequence

from semalign_neo.alignment.features.table import Columns, FeatureTable


def compute(table: FeatureTable, names: Sequence[str], variant: str) -> Columns:
    if not (shortlists := table.comparison.shortlists):
        return table.missing(names)
    return {name: shortlists.signals[name][table.pairs] for name in names}
