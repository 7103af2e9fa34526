"""`classify`."""

from typing import Any

import click

import semalign_neo as sa
from semalign_neo.cli import common
from semalign_neo.cli.common import FILE
from semalign_neo.cli.group import cli
from semalign_neo.cli.judge_options import judge_options
from semalign_neo.cli.output import emit
from semalign_neo.cli.table_options import encoding_option


@cli.command()
@click.argument("file", type=FILE)
@click.option("--language", metavar="CODE", required=True, help="Of the glosses, such as en or de.")
@click.option("--model", type=FILE, help="A model made by `train`.")
@click.option("--threshold", type=float, help="The least confidence of a link.")
@encoding_option
@judge_options
@common.encoder_options
@common.scheduler_option
def classify(file: str, encoding: str | None, **options: Any) -> None:
    """Label pairs of glosses, with no database.

    FILE has MWSA rows: lemma, part of speech and two glosses, between tabs. They are printed in order, with a
    relation as fifth column. Only a judge opens the database, to keep its answers.
    """
    rows = sa.classify(sa.TableFile(file, encoding=encoding), db=common.location(), **options)
    lines = ("\t".join((r.lemma, r.pos, r.source_gloss, r.target_gloss, r.relation)) for r in rows)
    emit(rows, lambda: "\n".join(lines))
