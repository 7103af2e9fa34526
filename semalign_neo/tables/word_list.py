"""Lists of words, and of pairs of words."""

from dataclasses import replace

from semalign_neo.errors import InputError
from semalign_neo.tables.grids import grids
from semalign_neo.tables.headers import LEMMA_HEADERS, named_columns
from semalign_neo.tables.rows import read_rows
from semalign_neo.tables.sources import TableLike, table_source


def read_words(given: TableLike) -> list[str]:
    """A table's column of lemmas or, with no such header, its first: a plain list has one word a line."""
    if isinstance(given, list) and all(isinstance(word, str) for word in given):  # without loading pandas
        return [word.strip() for word in given if word.strip()]
    source = table_source(given)
    names = {"lemma": LEMMA_HEADERS}
    found = [grid for grid in grids(source) if grid.top]
    first_rows = [grid.top[0][1] for grid in found]
    # Alone on its line, "word" may well be one of the words.
    if source.columns or any(len(cells) > 1 and named_columns(cells, names) for cells in first_rows):
        words = [row.fields["lemma"] for row in read_rows(source, names).rows]
    else:
        chosen = found if source.sheets else found[:1]
        words = [cells[0].strip() for grid in chosen for _, cells in grid.rows_from(1)]
    return [word for word in words if word]


def read_word_pairs(given: TableLike) -> list[tuple[str, str]]:
    """The first two columns under a header, unless `columns` names the `source` and the `target`."""
    source = table_source(given)
    source = replace(source, columns={"source": 1, "target": 2, **source.columns})
    rows = read_rows(source, {"source": [], "target": []}, has_header=source.path is not None).rows
    pairs = [pair for row in rows if all(pair := (row.fields["source"], row.fields["target"]))]
    if not pairs:
        raise InputError(
            f"{source} has no pair of words. Its first two columns must hold them, under a header."
        )
    return pairs
