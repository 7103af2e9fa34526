"""Building and describing gold sets, as Matuschek and Gurevych (2014) did."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.methods.base import LINK, NO_LINK
from semalign_neo.errors import InputError
from semalign_neo.learning.gold import Gold, GoldFiles, Labels, paths, read_gold
from semalign_neo.records import RELATIONS
from semalign_neo.runtime.progress import say
from semalign_neo.store.database import Database
from semalign_neo.tables.outputs import Output
from semalign_neo.tables.sources import TableLike, table_source
from semalign_neo.tables.spreadsheets import write_table

_SAME = (RELATIONS.index("exact"), LINK)


@dataclass(frozen=True)
class GoldStatistics:
    gold: str
    links: int
    non_links: int
    sources: int
    polysemy: float  # listed pairs for each source sense
    one_candidate: float  # the share of source senses that have just one
    groups: int
    unresolved: int
    not_candidates: int


def describe_gold(
    db: Database, source: str, target: str, gold: GoldFiles = None, *, partial: bool = False
) -> GoldStatistics:
    """The statistics of a gold file, or with none of the review decisions."""
    labels = Labels(db, source, target, gold, False, partial)
    return _statistics(labels.among(labels.comparison))


def pivot_gold(
    db: Database,
    source: str,
    target: str,
    pivot: str,
    source_gold: TableLike,
    target_gold: TableLike,
    *,
    output: str | Path,
    partial: bool = False,
    overwrite: bool = False,
) -> GoldStatistics:
    """Where a sense is the same as one of the pivot's, it inherits that sense's labels. Only candidates are kept."""
    tables = [table_source(source_gold), table_source(target_gold)]
    file = Output(output, overwrite=overwrite, inputs=paths(tables))
    left = read_gold(tables[0], Comparison.of(db, source, pivot), partial)
    right = read_gold(tables[1], Comparison.of(db, pivot, target), partial)
    onward = defaultdict(list)
    for middle, end, label in zip(right.source, right.target, right.labels, strict=True):
        onward[middle].append((end, label))
    rows = [
        (start, end, second if first in _SAME else first)
        for start, middle, first in zip(left.source, left.target, left.labels, strict=True)
        for end, second in onward[middle]
        if first in _SAME or second in _SAME
    ]
    comparison = Comparison.of(db, source, target)
    found = np.array(rows, int).reshape(-1, 3)
    found = found[comparison.candidates.find(found[:, 0], found[:, 1]) >= 0]
    if not len(found):
        raise InputError(
            f"No candidate pair of {source} and {target} is labelled through a sense of {pivot}. "
            "The two gold sets must cover the same words."
        )
    return _written(file, Gold.of(str(output), comparison, *found.T, links_hold=True))


def wikipedia_gold(
    db: Database, source: str, target: str, *, output: str | Path, overwrite: bool = False
) -> GoldStatistics:
    """A sense's own links to Wikipedia are links, and its other candidates are not."""
    file = Output(output, overwrite=overwrite)
    comparison = Comparison.of(db, source, target)
    candidates, titles = comparison.candidates, comparison.source.column("wikipedia")
    senses = np.repeat(np.arange(len(titles)), list(map(len, titles)))
    if not len(senses):
        raise InputError(
            f"No sense of {source} links to Wikipedia. Only the German Wiktionary's XML dump has such links; "
            "import it, and name it first."
        )
    pages = comparison.target.rows([title for some in titles for title in some])
    pairs = candidates.find(senses, pages)
    say(
        f"Of {len(pairs):,} links, {(pages < 0).sum():,} name no article of {target}, and "
        f"{((pairs < 0) & (pages >= 0)).sum():,} an article with another title. They are left out."
    )
    if not (pairs >= 0).any():
        raise InputError(
            f"No link of {source} names an article of {target} with the same lemma. Is it Wikipedia?"
        )
    listed = np.flatnonzero(np.isin(candidates.source, senses[pairs >= 0]))
    labels = np.where(np.isin(listed, pairs), RELATIONS.index("exact"), NO_LINK)
    return _written(file, Gold.of(str(output), comparison, *candidates.pairs.take(listed), labels))


def _written(file: Output, gold: Gold) -> GoldStatistics:
    columns = gold.columns(np.arange(len(gold)))
    with file.writing() as path:
        write_table(path, list(columns), zip(*columns.values(), strict=True))
    return _statistics(gold)


def _statistics(gold: Gold) -> GoldStatistics:
    sizes = np.unique(gold.source, return_counts=True)[1]
    return GoldStatistics(
        gold=gold.name,
        links=int(gold.linked.sum()),
        non_links=int((~gold.linked).sum()),
        sources=len(sizes),
        polysemy=float(sizes.mean()),
        one_candidate=float((sizes == 1).mean()),
        groups=len(np.unique(gold.groups)),
        unresolved=len(gold.unresolved),
        not_candidates=len(gold) - len(gold.candidates),
    )
