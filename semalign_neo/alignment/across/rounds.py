"""Each term's best candidates. A second round learns from the surest links of the first."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import chain
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from semalign_neo.alignment.across.evidence import evidence
from semalign_neo.alignment.across.proposing import Pool, propose
from semalign_neo.alignment.across.relatives import LinkedRelatives
from semalign_neo.alignment.across.terms import Term, TermReader
from semalign_neo.alignment.across.translations import WordPair
from semalign_neo.decisions.selection import Pairs
from semalign_neo.encoders.choice import Encoders
from semalign_neo.encoders.models import LABSE
from semalign_neo.runtime.arrays import Array
from semalign_neo.runtime.progress import progress, quiet
from semalign_neo.runtime.workers import in_order
from semalign_neo.similarity.ranking import Ranker, shares

RANKERS = Path(__file__).parents[1] / "models"
SHORTEST_LIST, LONGEST_LIST = 5, 20  # candidates of a term
_MOST_BEHIND = 4.0  # log-odds; what is further behind the best only fills the shortest list
SURE = 0.6  # the confidence from which a link teaches the second round
LEARNED = "learned from a sure link"
_READ, _SEARCHED = 2_048, 64  # terms at once
# The columns of `evidence` that are kept to explain a pair, under the names that users see.
_SHOWN = {
    "meaning": "meaning",
    "lemma_meaning": "lemma_meaning",
    "listed": "translation",
    "cognate": "cognate",
    "gloss_in_all": "gloss_words",
}
SIGNALS = ("evidence", *_SHOWN.values(), "linked_hypernym", "linked_relatives")
SCHEMA = pa.schema(
    dict.fromkeys(("term", "sense"), pa.int64())
    | dict.fromkeys(("origin", "via"), pa.string())
    | {"monosemous": pa.bool_()}
    | dict.fromkeys(SIGNALS, pa.float32())
)


def ranker_name(encoders: Encoders) -> str:
    """The cosines of LaBSE's table have a scale of their own. Any others are taken for the multilingual encoder's."""
    return "across-labse" if encoders.encoder == LABSE and encoders.table else "across"


@cache
def shipped_ranker(name: str) -> Ranker:
    return msgspec.json.decode((RANKERS / f"{name}.json").read_bytes(), type=Ranker)


def first_round(reader: TermReader, ranker: Ranker, rows: Array) -> pa.Table:
    """A row for each pair. `evidence` is its log-odds against all that is not on the term's shortlist."""
    return _shortlists(reader, ranker, rows, LinkedRelatives(reader, {}), lambda term: True, "Searching")


def second_round(reader: TermReader, ranker: Ranker, first: pa.Table, accepted: Pairs) -> pa.Table:
    """Search again for the terms in doubt of which the sure links, and the `accepted` ones, say something."""
    links = sure_links(first, accepted)
    learned = list(learned_translations(reader, links))
    words = {pair.word for pair in learned}
    reader.learn(learned)
    relatives = LinkedRelatives(reader, links)

    def has_news(term: Term) -> bool:
        return term.row in relatives or not words.isdisjoint(term.words[term.lemmas.stop :])

    terms = first["term"].to_numpy()
    in_doubt = np.setdiff1d(terms, list(links)) if links else terms[:0]
    second = _shortlists(reader, ranker, in_doubt, relatives, has_news, "Searching again")
    return pa.concat_tables([first.filter(~np.isin(terms, second["term"].to_numpy())), second])


def sure_links(shortlists: pa.Table, accepted: Pairs) -> dict[int, int]:
    """Each term's sense, where there is little doubt."""
    terms, senses = shortlists["term"].to_numpy(), shortlists["sense"].to_numpy()
    sure = shares(shortlists["evidence"].to_numpy(), terms) >= SURE
    ends = np.r_[terms[sure], accepted.source].tolist(), np.r_[senses[sure], accepted.target].tolist()
    return dict(zip(*ends, strict=True))


def pools(reader: TermReader, terms: Sequence[Term]) -> Iterator[tuple[Term, Pool]]:
    """Proposing needs little of the interpreter, so it runs ahead while the caller ranks."""
    blocks = [terms[first : first + _SEARCHED] for first in range(0, len(terms), _SEARCHED)]
    with ThreadPoolExecutor(1) as beside:
        proposed = in_order(lambda block: beside.submit(propose, reader.index, block), blocks, ahead=2)
        yield from zip(terms, chain.from_iterable(proposed), strict=True)


def _shortlists(
    reader: TermReader,
    ranker: Ranker,
    rows: Array,
    relatives: LinkedRelatives,
    is_wanted: Callable[[Term], bool],
    title: str,
) -> pa.Table:
    parts = []
    # Proposing and ranking have a core each, which the idle threads of BLAS would take by spinning.
    with progress(title, len(rows), "senses") as advance, quiet(), threadpool_limits(1, "blas"):
        for first in range(0, len(rows), _READ):
            read = reader.read(rows[first : first + _READ])
            terms = list(filter(is_wanted, read))
            advance(len(read) - len(terms))
            found = []
            for term, pool in pools(reader, terms):
                if pool := pool | relatives.proposals(term, pool):
                    found.append(_shortlist(reader, ranker, term, pool, relatives))
                advance(1)
            if found:
                parts.append(
                    pa.table({n: np.concatenate([f[n] for f in found]) for n in SCHEMA.names}, SCHEMA)
                )
    return pa.concat_tables([SCHEMA.empty_table(), *parts])


def _shortlist(
    reader: TermReader, ranker: Ranker, term: Term, pool: Pool, relatives: LinkedRelatives
) -> dict[str, Array]:
    rows = np.fromiter(pool, np.int64)
    columns, related = evidence(reader.index, term, rows), relatives.evidence(term, rows)
    log_odds = ranker.log_odds(columns)
    promise = log_odds + sum(related.values())
    length = np.clip(np.sum(promise > promise.max() - _MOST_BEHIND), SHORTEST_LIST, LONGEST_LIST)
    kept, rest = np.split(np.argsort(-promise, kind="stable"), [length])
    origins, vias = np.array([pool[row] for row in rows[kept].tolist()], object).T
    signals = {shown: columns[name] for name, shown in _SHOWN.items()} | related
    signals["evidence"] = log_odds - np.logaddexp.reduce(log_odds[rest], initial=0)
    return {
        "term": np.full(len(kept), term.row),
        "sense": rows[kept],
        "origin": origins,
        "via": vias,
        "monosemous": np.isin(rows[kept], reader.monosemous_translations(term)),
        **{name: values[kept].astype(np.float32) for name, values in signals.items()},
    }


def learned_translations(reader: TermReader, links: Mapping[int, int]) -> Iterator[WordPair]:
    ours = reader.lemma_keys(np.fromiter(links, int))
    theirs = reader.index.lexicon.column("lemmas", np.fromiter(links.values(), int))
    for words, translations in zip(ours, theirs, strict=True):
        for word in words:
            for translation in translations[:2]:
                yield WordPair(word, translation, LEARNED)
