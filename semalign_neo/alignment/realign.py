"""The runs behind today's links made again, so that they learn from the verdicts given since."""

import msgspec

from semalign_neo.alignment.align import Alignment, carry_out
from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.judging import Judge
from semalign_neo.alignment.judging.asking import Hearing
from semalign_neo.alignment.methods import method_named
from semalign_neo.alignment.model_file import Model
from semalign_neo.alignment.options import RunOptions
from semalign_neo.alignment.recipe import Recipe
from semalign_neo.errors import InputError
from semalign_neo.store.database import Database
from semalign_neo.store.links import runs


def can_realign(db: Database, source: str, target: str) -> bool:
    return {run.get("can_learn") for run in runs(db, source, target)} == {True}


def realign(db: Database, source: str, target: str) -> list[Alignment]:
    """Each with its own options. A judge's stored answers hold, and nothing is sent to it."""
    if not can_realign(db, source, target):
        raise InputError(
            "Only links that the default method made within one language can learn from review here. "
            f"Run `align {source} {target}` first."
        )
    alignments = []
    for run in reversed(runs(db, source, target)):
        recipe, hearing = msgspec.json.decode(run["recipe"], type=Recipe), None
        if "judge" in run:
            silent = Judge(lambda question: {}, run["judge"], limit=0, band=tuple(run["judge_band"]))
            hearing = Hearing(db, silent, stored_under=run["judge_answers"])
        options = RunOptions(
            lemmas=run.get("lemmas"),
            candidates="all" if recipe.search.looked_up else "lemmas",
            attach=recipe.search.attach,
            cardinality=run["cardinality"],
            engine=recipe.engine or "auto",
            encoder=recipe.named_encoder,
            learn=True,
        )
        model = Model(method_named(run["method"])).using(threshold=run["threshold"])
        comparison = Comparison.of(db, recipe.source, recipe.target)
        alignments.append(carry_out(db, comparison, model, options, hearing))
    return alignments
