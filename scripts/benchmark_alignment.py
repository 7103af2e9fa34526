"""Time a whole `align` against what a plain engine would take, projected from a sample in the same run.

semalign is compared with SciPy's power iteration (one signature at a time, 30 steps, float32, all cores), and
dwsa with GDS Dijkstra (a call for each source sense, several at once). The baselines are charged for their
graph work alone.

This deletes the database's cached scores and replaces the links between the two resources.
"""

import argparse
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
from power_iteration import power_iteration, transitions
from timing import timed

import semalign_neo as sa
from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.features.definitional import gloss_walks
from semalign_neo.alignment.features.distance import joined_graph
from semalign_neo.alignment.features.structural import has_landmarks, sense_walks
from semalign_neo.alignment.methods import method_named
from semalign_neo.alignment.model_file import Model
from semalign_neo.alignment.options import RunOptions
from semalign_neo.alignment.prepare import prepare
from semalign_neo.alignment.recipe import resolve
from semalign_neo.engines.batch import BatchEngine
from semalign_neo.engines.gds import GdsEngine
from semalign_neo.runtime.machine import cores
from semalign_neo.similarity.signatures import Walks, restarts


def scipy_seconds(walks: Walks) -> float:
    """The wall time a walk, all cores working. One that has no seed costs nothing."""
    step, seeds = transitions(walks.graph), restarts(walks.graph, walks.seeds)
    rows = np.flatnonzero(np.diff(seeds.indptr))
    began = time.perf_counter()
    with ThreadPoolExecutor(cores()) as pool:
        list(pool.map(lambda row: power_iteration(step, seeds[[row]].toarray()[0]).sum(), rows))
    return (time.perf_counter() - began) / seeds.shape[0]


def project_scipy(
    db: sa.Database, comparison: Comparison, sources: np.ndarray, targets: np.ndarray, sample: int
) -> float:
    networks, total = comparison.networks, 0.0
    sides = (comparison.source, comparison.target), (sources, targets), comparison.candidates.landmarks
    for lexicon, paired, landmarks in zip(*sides, strict=True):
        senses = np.unique(paired)
        rows = np.random.default_rng(0).choice(senses, sample)
        kinds = {"definitional": gloss_walks(comparison, lexicon, rows)}
        if has_landmarks(comparison):
            kinds["structural"] = sense_walks(networks, lexicon, rows, landmarks)
        for kind, walks in kinds.items():
            each = scipy_seconds(walks)
            print(f"SciPy, {lexicon.name} {kind}: {len(senses):,} signatures at {each * 1e3:.1f} ms")
            total += each * len(senses)
    return total


def project_gds(
    db: sa.Database, comparison: Comparison, sources: np.ndarray, targets: np.ndarray, sample: int
) -> float:
    graph, senses = joined_graph(comparison), np.unique(sources)
    chosen = np.isin(sources, np.random.default_rng(0).permutation(senses)[:sample])
    starts, ends = sources[chosen], targets[chosen] + len(comparison.source)
    with closing(GdsEngine(db)) as gds:
        gds.distances(graph, starts[:20], ends[:20])  # projects the graph and warms the JVM
        began = time.perf_counter()
        theirs = gds.distances(graph, starts, ends)
        each = (time.perf_counter() - began) / len(np.unique(starts))
    different = int((theirs != BatchEngine().distances(graph, starts, ends)).sum())
    print(f"GDS: {len(senses):,} searches at {each * 1e3:.1f} ms")
    print(f"Distances: {different} of {len(starts):,} differ; {np.isinf(theirs).sum()} are infinite")
    return each * len(senses)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--db", required=True, help="an embedded database in which both resources are imported"
    )
    parser.add_argument("--method", choices=["semalign", "dwsa"], default="semalign")
    parser.add_argument("--source", default="wn")
    parser.add_argument("--target", default="wt")
    parser.add_argument("--sample", type=int, default=100, help="walks or searches of each kind to time")
    parser.add_argument("--lemma", action="append", default=[], help="align only these, for a quick trial")
    arguments = parser.parse_args()
    names, method = (arguments.source, arguments.target), arguments.method
    with sa.connect(arguments.db) as db:
        comparison = Comparison.of(db, *names)
        options = RunOptions(engine="batch")
        recipe = resolve(db, comparison, [Model(method_named(method))], options)
        with prepare(db, recipe, comparison, options) as prepared:  # Ontologization is not timed.
            comparison = prepared
        shutil.rmtree(db.cache / "scores", ignore_errors=True)
        words = [
            "align",
            *names,
            f"--method={method}",
            "--engine=batch",
            *(f"--lemma={each}" for each in arguments.lemma),
        ]
        taken, gigabytes, result = timed(db, *words)
        print(f"{result}\nPeak memory with the server: {gigabytes:.2f} GB")
        again = timed(
            db,
            *words,
            "--cardinality=one-to-one",
            *(["--threshold=0.55", "--beta=0.6"] if method == "semalign" else []),
        )
        print(
            f"Again with other settings: {again.seconds:.1f} s, {again.seconds / taken:.3f} of the first",
            flush=True,
        )

        pairs = comparison.candidates
        chosen = (
            pairs.sharing(arguments.lemma, comparison.source, comparison.target) if arguments.lemma else ...
        )
        project = project_scipy if method == "semalign" else project_gds
        projected = project(db, comparison, pairs.source[chosen], pairs.target[chosen], arguments.sample)
    print(
        f"align: {taken:,.1f} s on {cores()} cores. Baseline: {projected:,.0f} s, {projected / taken:.1f} times."
    )


if __name__ == "__main__":
    main()
