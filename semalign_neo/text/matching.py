"""Which headwords of two lists are the same word. Aligning, `show` and every search go through this."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semalign_neo.errors import InputError
from semalign_neo.runtime.arrays import Array
from semalign_neo.runtime.memory import require_memory
from semalign_neo.text.headwords import spellings
from semalign_neo.text.spelling import Written, same_word, skeleton, stands_for

MAX_PAIRS = 250_000  # of one word: 500 senses on each side
_PLAIN = r"^[A-Za-z0-9]([A-Za-z0-9 _'.-]*[A-Za-z0-9 _'.])?$"  # no affix, bracket or accent
SPELLINGS = pa.schema(
    {
        "entry": pa.int32(),
        "key": pa.large_string(),  # the skeleton
        "word": pa.large_string(),  # null where it is the key
        **dict.fromkeys(("capitals", "part", "loose"), pa.bool_()),
    }
)


class Headwords(NamedTuple):
    spellings: pa.Table
    pos: Array  # of each entry; -1 matches any
    language: str


class Matches(NamedTuple):
    """Pairs of entries. A pair comes once for each spelling by which it matched."""

    left: Array
    right: Array
    loose: Array  # by a guess, a part of the headword or a spelling that is only close


def spelling_table(
    forms: pa.Array, language: str, *, untidy: bool, guessing: bool, first_entry: int = 0
) -> pa.Table:
    """A row for each spelling of each form."""
    entries = np.arange(first_entry, first_entry + len(forms), dtype=np.int32)
    if untidy or guessing or language != "en":
        return _spelled_out(forms, entries, language, untidy, guessing)
    # Nearly all of a public English resource's forms have one spelling, which Arrow finds at once.
    is_plain = np.asarray(pc.match_substring_regex(forms, _PLAIN))
    plain, no = forms.filter(is_plain), np.zeros(is_plain.sum(), bool)
    keys = pc.ascii_lower(pc.replace_substring_regex(plain, "[ _'-]", ""))
    columns = [entries[is_plain], keys, pa.nulls(len(plain)), pc.ascii_is_upper(plain), no, no]
    others = _spelled_out(forms.filter(~is_plain), entries[~is_plain], language, untidy, guessing)
    return pa.concat_tables([pa.table(columns, SPELLINGS.names).cast(SPELLINGS), others])


def _spelled_out(forms: pa.Array, entries: Array, language: str, untidy: bool, guessing: bool) -> pa.Table:
    distinct = forms.dictionary_encode()
    of_forms = [
        spellings(form, language, untidy=untidy, guessing=guessing)
        for form in distinct.dictionary.to_pylist()
    ]
    found = [spelling for of_form in of_forms for spelling in of_form]
    if not found:
        return SPELLINGS.empty_table()
    words, *flags = zip(*found, strict=True)
    keys = [skeleton(word) for word in words]
    marked = [None if word == key else word for word, key in zip(words, keys, strict=True)]
    starts = np.cumsum([0, *map(len, of_forms)], dtype=np.int32)
    places = pa.ListArray.from_arrays(starts, np.arange(len(found))).take(distinct.indices)
    columns = [pa.array(column).take(places.flatten()) for column in (keys, marked, *flags)]
    owners = entries[np.asarray(pc.list_parent_indices(places))]
    return pa.table([owners, *columns], SPELLINGS.names).cast(SPELLINGS)


def typed(words: Sequence[str], language: str, *, guessing: bool) -> Headwords:
    """Words that a user asks for."""
    table = spelling_table(pa.array(words, pa.large_string()), language, untidy=True, guessing=guessing)
    return Headwords(table if guessing else sure(table), np.full(len(words), -1), language)


def sure(table: pa.Table) -> pa.Table:
    return table.filter(~pc.field("part") & ~pc.field("loose"))


def matches(left: Headwords, right: Headwords) -> Matches:
    """The entries that share a word and a part of speech. The closest spelling wins; the sides are alike."""
    places = _same_skeleton(left.spellings, right.spellings)
    one, other = (_Side(headwords, at) for headwords, at in zip((left, right), places, strict=True))
    # Two wrong guesses could meet at a word that does not exist.
    kept = ((one.pos == other.pos) | (one.pos < 0) | (other.pos < 0)) & ~(one.loose & other.loose)
    loose = one.loose | other.loose | one.part | other.part

    exact = ~(one.is_marked | other.is_marked)
    marked = np.flatnonzero(one.is_marked & other.is_marked)
    exact[marked] = pc.equal(one.words(marked), other.words(marked))
    left_has_exact, right_has_exact = (_shared(at, exact & kept) for at in places)
    doubtful = np.flatnonzero(kept & ~exact & ~(left_has_exact & right_has_exact))
    kept &= exact
    if left.language == right.language:
        for at, ours, theirs in zip(doubtful, one.written(doubtful), other.written(doubtful), strict=True):
            if same_word(ours, theirs, left.language):
                plainer = stands_for(ours, theirs, left.language) or stands_for(theirs, ours, left.language)
                kept[at] = plainer or not (left_has_exact[at] or right_has_exact[at])
                loose[at] |= not plainer

    # "trick or treat" is no list of terms where the other side knows it whole.
    for side, opposite in ((one, other), (other, one)):
        known_whole = _shared(side.entry, kept & ~side.part)
        kept &= ~(side.part & ~opposite.part & known_whole)
    return Matches(one.entry[kept], other.entry[kept], loose[kept])


def _shared(groups: Array, flags: Array) -> Array:
    """Whether any member of each one's group has the flag."""
    flagged = np.zeros(groups.max(initial=0) + 1, bool)
    flagged[groups[flags]] = True
    return np.asarray(flagged[groups])


def _same_skeleton(left: pa.Table, right: pa.Table) -> tuple[Array, Array]:
    _require_few_pairs(left, right)
    sides = [
        pa.table({"key": table["key"], name: np.arange(len(table), dtype=np.int32)})
        for name, table in (("left", left), ("right", right))
    ]
    smaller, larger = sorted(sides, key=len)
    met = larger.join(smaller, "key", join_type="inner")  # Arrow holds the second in memory
    return met["left"].to_numpy(), met["right"].to_numpy()


def _require_few_pairs(left: pa.Table, right: pa.Table) -> None:
    """A word's senses are compared all at once, so its cost grows with the product of their numbers."""
    if len(left) * len(right) <= MAX_PAIRS:
        return
    if len(left) < len(right):  # one typed word need not count all the others' senses
        right = right.filter(pc.is_in(right["key"], left["key"].combine_chunks()))
    ours, theirs = (
        table.group_by("key").aggregate([([], "count_all")]).rename_columns({"count_all": name})
        for name, table in (("left", left), ("right", right))
    )
    words = ours.join(theirs, "key", join_type="inner")
    pairs = pc.multiply(words["left"], words["right"]).to_numpy()
    for word in words.filter(pairs > MAX_PAIRS)[:1].to_pylist():
        raise InputError(
            f"{word['key'][:80]!r} has {word['left']:,} by {word['right']:,} senses, over the limit of "
            f"{MAX_PAIRS:,} pairs for one word. Check that the right column was imported as the lemma."
        )
    require_memory("Finding the senses that share a word", matches=int(pairs.sum()))


class _Side:
    """One side's spelling in each pair."""

    def __init__(self, headwords: Headwords, places: Array) -> None:
        self._table, self._places = headwords.spellings, places
        self.entry, self.capitals, self.part, self.loose = (
            self._table[name].to_numpy()[places] for name in ("entry", "capitals", "part", "loose")
        )
        self.pos = headwords.pos[self.entry]
        self.is_marked = self._table["word"].is_valid().to_numpy()[places]

    def words(self, pairs: Array) -> pa.ChunkedArray:
        return pc.coalesce(*(self._table[name].take(self._places[pairs]) for name in ("word", "key")))

    def written(self, pairs: Array) -> list[Written]:
        return list(map(Written, self.words(pairs).to_pylist(), self.capitals[pairs].tolist()))
