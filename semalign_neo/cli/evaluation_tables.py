"""The tables of an evaluation."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple
from operator import attrgetter
from typing import Any

import semalign_neo as sa
from semalign_neo.records import strength, strength_name

Rows = Iterator[Sequence[Any]]  # the header first
_MEASURES = ("P", "R", "F1", "A")


def span(interval: tuple[float, float] | None) -> str:
    return f"{interval[0]:.3f} to {interval[1]:.3f}" if interval else ""


def p_value(p: float, exact: bool) -> float | str:
    return p if exact or p >= 0.001 else "< 0.001"


def _interval(name: str, exact: bool) -> list[str]:
    return [f"{name} low", f"{name} high"] if exact else [f"{name}, 95%"]


def _ends(interval: tuple[float, float] | None, exact: bool) -> Sequence[Any]:
    return (interval or (None, None)) if exact else [span(interval)]


def _scores(done: "sa.Evaluation", exact: bool) -> Rows:
    yield "method", "set-up", *_MEASURES, *_interval("F1", exact)
    for name, each in done.methods.items():
        measures = each.precision, each.recall, each.f1, each.accuracy
        yield name, each.setup, *measures, *_ends(each.intervals["f1"], exact)


def _tests(done: "sa.Evaluation", exact: bool) -> Rows:
    yield "first", "second", "F1 gain", *_interval("gain", exact), "McNemar p", "z-test p, A", "z-test p, R"
    for each in done.differences:
        values = (p_value(p, exact) for p in (each.mcnemar_p, each.accuracy_p, each.recall_p))
        yield each.first, each.second, each.f1, *_ends(each.f1_interval, exact), *values


def _pos(done: "sa.Evaluation", exact: bool) -> Rows:
    yield "method", "part of speech", *_MEASURES, "true links", "false links", "misses", "true non-links"
    for name, result in done.methods.items():
        yield from ((name, pos, *astuple(measures)) for pos, measures in result.by_pos.items())


def _parameters(done: "sa.Evaluation", exact: bool) -> Rows:
    yield "method", "fit", "parameter", "value"
    for name, result in done.methods.items():
        for number, parameters in enumerate(result.parameters, 1):
            yield from ((name, number, *each) for each in parameters.items())


def _errors(done: "sa.Evaluation", exact: bool) -> Rows:
    mistakes = [mistake for result in done.methods.values() for mistake in result.errors or ()]
    texts = "lemma", "source_id", "source_gloss", "target_id", "target_gloss"
    yield "method", "error", strength_name(mistakes), *texts
    for name, result in done.methods.items():
        yield from (
            (name, each.kind, strength(each), *attrgetter(*texts)(each)) for each in result.errors or ()
        )


TABLES: dict[str, Callable[["sa.Evaluation", bool], Rows]] = {
    "scores": _scores,
    "tests": _tests,
    "pos": _pos,
    "parameters": _parameters,
    "errors": _errors,
}
