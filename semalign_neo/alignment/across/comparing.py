"""The candidates of two resources in different languages, which are searched for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import msgspec
import numpy as np
import pyarrow as pa

from semalign_neo.alignment.across import rounds
from semalign_neo.alignment.across.index import WordIndex
from semalign_neo.alignment.across.languages import (
    can_read,
    languages,
)
from semalign_neo.alignment.across.rereading import REREADING, reread, rereading_features
from semalign_neo.alignment.across.space import Space
from semalign_neo.alignment.across.terms import TermReader
from semalign_neo.alignment.across.translations import WordPair, pairs_in
from semalign_neo.alignment.across.word_by_word import translated_lexicon
from semalign_neo.alignment.candidates import Candidates
from semalign_neo.alignment.comparison import Comparison, Shortlists
from semalign_neo.alignment.options import RunOptions, WordLists
from semalign_neo.decisions.selection import NO_PAIRS, Pairs
from semalign_neo.encoders.choice import NO_ENCODER, Encoders, open_encoder
from semalign_neo.lexicon import Lexicon
from semalign_neo.readers.languages import language_name
from semalign_neo.readers.table_cells import words_in
from semalign_neo.runtime.arrays import Array
from semalign_neo.runtime.files import cached_table, fingerprint
from semalign_neo.runtime.progress import say, warn
from semalign_neo.similarity.ranking import Ranker, shares
from semalign_neo.similarity.rivalry import best_rival
from semalign_neo.store.database import Database
from semalign_neo.store.decisions import decisions
from semalign_neo.store.resources import resources
from semalign_neo.store.snapshots import load_lexicon

VERSION = 3  # raise it when the same inputs and ranker would give other shortlists
_LONGEST_LISTED = 3  # words, in one of several translations that share a cell


def with_searched_candidates(db: Database, comparison: Comparison, options: RunOptions) -> Comparison:
    """The comparison's encoders have been fetched."""
    terms, searched = comparison.terms_and_searched
    turned = terms is comparison.target
    word_pairs = [*_listed_pairs(options.word_lists, terms, turned), *_stored_pairs(db, terms, searched)]
    if options.encoder != NO_ENCODER:
        _tell_of_unread_languages(comparison.encoders, comparison.lexicons)
    if not word_pairs and searched.resource.language not in languages(terms.resource):
        say(
            f"The database has no translations for {terms.name}. "
            "With a bilingual dictionary imported, or a word list given, many more terms get the right link."
        )
    verdicts = decisions(db, terms.name, searched.name, stale=False) if options.search_from_accepted else []
    same = sorted(verdict.pair for verdict in verdicts if verdict.relation == "exact")
    accepted = Pairs.of(same, terms.rows, searched.rows)
    return with_shortlists(comparison, turned, word_pairs, accepted)


def with_shortlists(
    comparison: Comparison,
    turned: bool,
    word_pairs: list[WordPair],
    accepted: Pairs = NO_PAIRS,
    ranker: Ranker | None = None,
    rereading: Ranker | None = None,
) -> Comparison:
    """The terms are the source's senses or, if `turned`, the target's. `accepted` pairs start with the term."""
    terms, searched = comparison.lexicons[:: -1 if turned else 1]
    encoders, cached = comparison.encoders, comparison.cache
    ranker = ranker or rounds.shipped_ranker(rounds.ranker_name(encoders))

    @cache
    def reader() -> TermReader:
        return TermReader(terms, WordIndex(searched, encoders, cached), word_pairs)

    def kept(made_from: object, compute: Callable[[], pa.Table]) -> pa.Table:
        return cached_table(cached and cached / "shortlists" / fingerprint(made_from), compute)

    made_from = (
        VERSION,
        msgspec.to_builtins(ranker),
        [(each.fingerprint, each.name, each.resource.gloss_language) for each in (terms, searched)],
        [name and open_encoder(name).name for name in (encoders.table, encoders.encoder)],
        fingerprint(word_pairs),
    )
    first = kept(made_from, lambda: rounds.first_round(reader(), ranker, np.arange(len(terms))))
    whole = fingerprint(made_from, [rows.tolist() for rows in accepted])
    table = kept(whole, lambda: rounds.second_round(reader(), ranker, first, accepted))
    reader.cache_clear()  # its index is as large as the model that is loaded next
    if encoders.large and len(table) and can_read(encoders, *languages(terms.resource)):
        features = rereading_features(table, terms, searched, Space(encoders, searched, cached), cached)
        table = reread(table, features, rereading or rounds.shipped_ranker(REREADING))
    candidates, signals = _candidates(comparison, turned, table, accepted)
    translated_by = list(dict.fromkeys(pair.given_by for pair in word_pairs))

    @cache
    def translate() -> Lexicon:
        reader().learn(rounds.learned_translations(reader(), rounds.sure_links(table, accepted)))
        return translated_lexicon(reader())

    return replace(
        comparison,
        candidates=candidates,
        shortlists=Shortlists(turned, signals, translated_by, fingerprint(whole, encoders.large), translate),
    )


def _candidates(
    comparison: Comparison, turned: bool, table: pa.Table, accepted: Pairs
) -> tuple[Candidates, dict[str, Array]]:
    ends = ["sense", "term"] if turned else ["term", "sense"]
    table = table.sort_by([(end, "ascending") for end in ends])
    columns = {name: table[name].to_numpy() for name in table.column_names}
    terms, senses = columns["term"], columns["sense"]
    pairs = Pairs(*(columns[end] for end in ends))
    candidates = Candidates.proposed(comparison.lexicons, pairs, columns["origin"], columns["via"], terms)
    # Only a cell that is not loose can be a landmark. Links outrank monosemous translations.
    links = rounds.sure_links(table, accepted)
    linked = np.array([links.get(term, -1) for term in terms.tolist()], np.int64)
    is_landmark = np.where(linked >= 0, linked == senses, columns["monosemous"])
    signals = {name: columns[name] for name in rounds.SIGNALS}
    signals["contested"] = np.nan_to_num(best_rival(senses, shares(columns["evidence"], terms)))
    return replace(candidates, loose=~is_landmark), signals


def _listed_pairs(word_lists: WordLists, terms: Lexicon, turned: bool) -> Iterator[WordPair]:
    for table, pairs in word_lists:
        if turned:
            pairs = [(second, first) for first, second in pairs]
        lemmas = {lemma.casefold() for some in terms.column("lemmas") for lemma in some}
        ours, theirs = (
            len(lemmas.intersection(map(str.casefold, side))) for side in zip(*pairs, strict=True)
        )
        if theirs > 2 * ours:
            right, wrong = ("second", "first") if turned else ("first", "second")
            warn(
                f"{table} seems to be the wrong way round, and so translates little: the words of {terms.name} "
                f"are in its {wrong} column, and belong in the {right}."
            )
        for word, cell in pairs:
            for translation in _translations_in(cell):
                yield WordPair(word, translation, table.name)


def _translations_in(cell: str) -> list[str]:
    """A comma may also stand inside a name or a saying, so the whole cell counts too."""
    parts = words_in(cell)
    is_list = len(parts) > 1 and all(len(part.split()) <= _LONGEST_LISTED for part in parts)
    return [cell, *parts] if is_list else [cell]


def _stored_pairs(db: Database, terms: Lexicon, searched: Lexicon) -> Iterator[WordPair]:
    if terms.resource.language != searched.resource.language:
        for stored in resources(db):
            yield from pairs_in(
                load_lexicon(db, stored.name), terms.resource.language, searched.resource.language
            )


def _tell_of_unread_languages(encoders: Encoders, lexicons: Sequence[Lexicon]) -> None:
    for lexicon in lexicons:
        parts = dict(zip(("lemmas", "glosses"), languages(lexicon.resource), strict=True))
        for language in sorted(set(parts.values()) - {"en"}):
            if not can_read(encoders, language):
                unread = " and ".join(part for part in parts if parts[part] == language)
                warn(
                    f"The encoder does not know {language_name(language) or repr(language)}, so the {unread} of "
                    f"{lexicon.name} are compared by their translations and their spelling alone."
                )
