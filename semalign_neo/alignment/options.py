"""What a user may ask of a run, besides its method."""

from dataclasses import dataclass
from functools import cached_property
from typing import get_args

from semalign_neo.alignment.methods import CandidateChoice
from semalign_neo.decisions import Cardinality
from semalign_neo.decisions.cardinality import limits
from semalign_neo.engines import EngineChoice
from semalign_neo.errors import require_choice
from semalign_neo.tables.sources import TableLike, TableSource, table_sources
from semalign_neo.tables.word_list import read_word_pairs

WordLists = list[tuple[TableSource, list[tuple[str, str]]]]


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    lemmas: list[str] | None = None  # None for all
    candidates: CandidateChoice | None = "lemmas"  # None leaves it to the resources
    attach: bool = False
    cardinality: Cardinality = "many-to-many"
    engine: EngineChoice = "auto"
    encoder: str | None = None
    columns: TableSource | None = None
    wordlist: TableLike | None = None
    fitting: bool = False  # the method is about to be fitted
    learn: bool = False  # verdicts may move the shipped weights
    # Accepted links teach the search between languages, and so cannot then serve to measure it.
    search_from_accepted: bool = False

    def __post_init__(self) -> None:
        limits(self.cardinality)
        require_choice(self.engine, "an engine", get_args(EngineChoice))
        if self.candidates is not None:
            require_choice(self.candidates, "a choice of candidates", get_args(CandidateChoice))

    @cached_property
    def word_lists(self) -> WordLists:
        return [(table, read_word_pairs(table)) for table in table_sources(self.wordlist)]
