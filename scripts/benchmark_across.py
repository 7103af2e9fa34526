"""A first run across languages against encoding all of WordNet, and the peak memory of a large dictionary."""

import argparse
import os
import tempfile
import time
from pathlib import Path

import numpy as np
from timing import timed

import semalign_neo as sa
from semalign_neo.encoders.choice import open_encoder
from semalign_neo.encoders.models import MULTILINGUAL
from semalign_neo.store.snapshots import load_lexicon

ROOT = Path(__file__).parents[1]
SAMPLE = 2_000  # of WordNet's senses, from which the whole is projected


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    parser.add_argument("--large", action="store_true", help="also the 44,015 senses of the Estonian Wordnet")
    options = parser.parse_args()
    os.environ["SEMALIGN_MEMORY"] = "4G"
    with tempfile.TemporaryDirectory() as folder, sa.connect(f"{folder}/db") as db:
        sa.import_resource(db, "wordnet")
        wordnet, encoder = load_lexicon(db, "wn"), open_encoder(MULTILINGUAL)
        texts = wordnet.described(np.random.default_rng(0).choice(len(wordnet), SAMPLE, replace=False))
        encoder.encode(["It loads on first need."])
        started = time.monotonic()
        encoder.encode(texts)
        whole = (time.monotonic() - started) * len(wordnet) / SAMPLE
        print(f"Encoding all of WordNet with the multilingual encoder: {whole:.0f} s")

        def first_run(title: str, *arguments: str) -> None:
            sa.clear_cache(db)
            load_lexicon(db, "wn")  # an import leaves its snapshot
            run = timed(db, "align", *arguments, "--verbose")
            print(
                f"{title}: {run.seconds:.0f} s, {run.seconds / whole:.2f} of that; "
                f"{run.gigabytes:.1f} GB with the server",
                flush=True,
            )

        sa.import_resource(
            db, "table", ROOT / "tests/fixtures/glossary/fachbegriffe.tsv", name="de", language="de"
        )
        first_run("90 terms by default", "de", "wn")
        first_run("90 terms without LaBSE", "de", "wn", "--encoder", MULTILINGUAL)
        if options.large:
            sa.import_resource(db, "table", options.data / "across/et-estwn.tsv.xz", name="et", language="et")
            first_run("44,015 terms", "et", "wn")


if __name__ == "__main__":
    main()
