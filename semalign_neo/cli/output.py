"""Results on stdout, for people or as JSON."""

import re
import shutil
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import click

import semalign_neo as sa

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def emit(result: Any, text: str | Callable[[], str]) -> None:
    """Print `result` (dataclasses, records, plain data) with --json, and otherwise `text`, a function if costly."""
    if click.get_current_context().meta.get("json"):
        import msgspec

        click.echo(msgspec.json.encode(result, enc_hook=str).decode())
    else:
        click.echo(text() if callable(text) else text)


def cell(value: Any) -> str:
    """A value as text that cannot steer a terminal."""
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, list):
        return ", ".join(map(cell, value))
    return "" if value is None else _CONTROLS.sub(" ", str(value))


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """Columns wrapped to the terminal's width."""
    from tabulate import tabulate

    lines = [[cell(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip([f"{name}  " for name in header], *lines, strict=True)]
    room = shutil.get_terminal_size((160, 0)).columns - 2 * len(widths)
    widest = max(min(max(widths), room), 16)
    while widest > 16 and sum(min(width, widest) for width in widths) > room:
        widest -= 1
    limits = [widest if width > widest else None for width in widths]
    return tabulate(
        lines, list(map(cell, header)), disable_numparse=True, maxcolwidths=limits, break_on_hyphens=False
    )


def with_words(db: "sa.Database", name: str, ids: list[str]) -> list[str]:
    """Each id after its sense's first lemma, since few ids say what they name."""
    from semalign_neo.store.snapshots import load_lexicon

    lexicon = load_lexicon(db, name)
    rows = lexicon.rows(ids)
    lemmas = lexicon.column("lemmas", rows.clip(0))
    return [
        f"{forms[0]} ({sense})" if forms and row >= 0 else sense
        for sense, row, forms in zip(ids, rows, lemmas, strict=True)
    ]
