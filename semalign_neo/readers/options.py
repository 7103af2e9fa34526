"""What the user may say about a file."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from semalign_neo.tables.options import TableOptions


@dataclass(frozen=True)
class ReadOptions(TableOptions):
    language: str | None = None
    gloss_corpus: Path | None = None
    # Whether a lemma could match the resource named by `only_lemmas_of`; None keeps everything.
    wanted: Callable[[str], bool] | None = None
    gloss_language: str | None = None
