"""Pairwise F1 on each gold set: of the links, of the concepts made from them, and of plain connected components."""

import zlib
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from labelled_sets import ENGLISH, arguments
from scipy.cluster.hierarchy import DisjointSet

import semalign_neo as sa
from semalign_neo.evaluation.statistics import MEASURES, Measures, resampled
from semalign_neo.store.snapshots import load_lexicon

NAMES = ("wn", "wt", "webster", "ow")
MEMBERS = "MATCH (s:Sense)-[:IN_CONCEPT]->(c:Concept) RETURN collect([s.key, c.id]) AS members"
LINKS = """MATCH (a:Sense)-[link:ALIGNED_TO]->(b) WHERE a.resource IN $names AND b.resource IN $names
RETURN collect([a.key, b.key, link.relation, link.confidence]) AS links"""


def gold_pairs(db: sa.Database, path: Path, target: str) -> pd.DataFrame:
    gold = pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)
    wordnet = load_lexicon(db, "wn")
    rows = wordnet.rows(list(gold.source_id))
    gold = gold[rows >= 0].assign(one=[f"wn:{sense}" for sense in wordnet.column("id", rows[rows >= 0])])
    return gold.assign(other=f"{target}:" + gold.target_id).drop_duplicates(["one", "other"])


def answers(
    gold: pd.DataFrame, links: pd.DataFrame, concept: dict[str, str], components: DisjointSet
) -> pd.DataFrame:
    """For each way of answering, whether it takes each gold pair for a link."""
    pairs = list(zip(gold.one, gold.other, strict=True))
    links = links[links.one.str.startswith("wn:")].sort_values(["confidence", "one"], ascending=False)
    right = set(zip(gold.one[gold.relation != "none"], gold.other[gold.relation != "none"], strict=True))
    is_right = np.array([pair in right for pair in zip(links.one, links.other, strict=True)])

    def among(chosen: pd.DataFrame) -> np.ndarray:
        return pd.MultiIndex.from_tuples(pairs).isin(list(zip(chosen.one, chosen.other, strict=True)))

    return pd.DataFrame(
        {
            "concepts": [one in concept and concept[one] == concept.get(other) for one, other in pairs],
            "components": [
                all(key in components for key in pair) and components.connected(*pair) for pair in pairs
            ],
            "exact and close links": among(links[links.relation.isin(("exact", "close"))]),
            "all links": among(links),
            # A sense shares its concept with one synset at most. These two show what that alone costs.
            "strongest link to WordNet": among(links.drop_duplicates("other")),
            "the gold's choice of link": among(pd.concat([links[is_right], links]).drop_duplicates("other")),
        },
        gold.index,
    )


def report(title: str, is_right: pd.Series, said: pd.DataFrame, lemmas: pd.Series) -> None:
    print(f"\n{title}: F1, and the lead of concepts with its 95% interval")
    f1 = {way: Measures.of(is_right.values, said[way].values).f1 for way in said}
    drawn = {
        way: resampled(is_right.values, said[way].values, lemmas.values, 0)[MEASURES.index("f1")]
        for way in said
    }
    for way in said:
        low, high = np.percentile(drawn["concepts"] - drawn[way], [2.5, 97.5])
        print(f"  {way:26} {f1[way]:.3f}  {f1['concepts'] - f1[way]:+.3f} ({low:+.3f} to {high:+.3f})")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--align", action="store_true", help="first align all six pairs of resources")
    parser.add_argument("--method")
    parser.add_argument("--encoder")
    options = parser.parse_args()
    with sa.connect(options.db) as db:
        for source, target in combinations(NAMES, 2) if options.align else ():
            sa.align(db, source, target, candidates="lemmas", method=options.method, encoder=options.encoder)
        golds = {
            name: gold_pairs(db, options.data / "gold" / file, target)
            for name, (target, file, _) in ENGLISH.items()
            if target in NAMES
        }
        made = sa.concepts(db, *NAMES)
        concept = dict(sa.query(db, MEMBERS)[0]["members"])
        rows = sa.query(db, LINKS, {"names": list(NAMES)})[0]["links"]
    links = pd.DataFrame(rows, columns=["one", "other", "relation", "confidence"])
    components = DisjointSet([*links.one, *links.other])
    for one, other, relation, _ in rows:
        if relation in ("exact", "close"):
            components.merge(one, other)
    synsets = [concept[key] for key in concept if key.startswith("wn:")]
    print(
        f"{len(links):,} links, {made.concepts:,} concepts, {len(synsets) - len(set(synsets))} second synsets"
    )
    for name, gold in golds.items():
        said, is_link = answers(gold, links, concept, components), gold.relation != "none"
        report(name, is_link, said, gold.lemma)
        # Other designs were tried on the lemmas with an even hash.
        half = gold.lemma.map(lambda lemma: zlib.crc32(lemma.lower().encode()) % 2 == 1)
        report(
            f"{name}, the half of the lemmas that was set aside", is_link[half], said[half], gold.lemma[half]
        )
        if (is_link != (gold.relation == "exact")).any():
            report(f"{name}, where only an exact pair is right", gold.relation == "exact", said, gold.lemma)


if __name__ == "__main__":
    main()
