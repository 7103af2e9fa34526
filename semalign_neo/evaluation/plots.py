"""Figures, in the format that the file's ending names."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from semalign_neo.alignment.methods.base import Method
from semalign_neo.errors import InputError
from semalign_neo.evaluation.setups import Experiment, Outcome
from semalign_neo.evaluation.statistics import Measures
from semalign_neo.runtime.arrays import Array
from semalign_neo.runtime.files import whole_file

BETAS, THETAS = np.linspace(0, 1, 21), np.linspace(0, 1, 101)


def require_drawable(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise InputError(f"{path}: a plot's name must end in .png, .pdf or .svg.")
    if not find_spec("matplotlib"):
        raise InputError('Plots need matplotlib: run pip install ".[plots]" in the checkout.')


def surface_method(methods: Iterable[Method]) -> Method:
    for method in methods:
        if "beta" in method.parameters:
            return method
    raise InputError("F1 over β and θ is drawn for semalign. Add it to the methods.")


def precision_recall(path: Path, experiment: Experiment, outcomes: Mapping[str, Outcome]) -> None:
    """A curve over each method's scores, and a dot at its own decisions."""
    from sklearn.metrics import precision_recall_curve

    truth = experiment.gold.linked
    ranked = experiment.scored & (experiment.pairs >= 0)
    if not truth[ranked].any():
        raise InputError(
            f"{experiment.gold.name} has no link among the candidates, so there is no recall to plot."
        )
    reachable = truth[ranked].sum() / truth[experiment.scored].sum()
    with _axes(path, "Recall", "Precision") as axes:
        for name, outcome in outcomes.items():
            precision, recall, _ = precision_recall_curve(truth[ranked], outcome.pairs.strength[ranked])
            own = Measures.of(truth[experiment.scored], outcome.pairs.linked[experiment.scored])
            label = f"{name} (F1 {own.f1:.3f})".replace("$", r"\$")
            (line,) = axes.plot(recall[:-1] * reachable, precision[:-1], drawstyle="steps-post", label=label)
            axes.plot(own.recall, own.precision, "o", color=line.get_color())
        axes.set(xlim=(0, 1.02), ylim=(0, 1.02))
        axes.legend(loc="lower left")


def f1_grid(experiment: Experiment, method: Method) -> Array:
    """F1 for each of BETAS and THETAS."""
    truth, pairs = experiment.gold.linked[experiment.scored], experiment.pairs[experiment.scored]
    scores = (np.append(method.using(beta=beta).predict(experiment.table).score, 0)[pairs] for beta in BETAS)
    return np.array([[Measures.of(truth, score > theta).f1 for theta in THETAS] for score in scores])


def f1_surface(path: Path, experiment: Experiment, method: Method) -> None:
    with _axes(path, "θ", "β") as axes:
        cells = axes.pcolormesh(
            THETAS, BETAS, f1_grid(experiment, method), shading="nearest", rasterized=True
        )
        axes.figure.colorbar(cells, label="F1")
        axes.plot(method.parameters["threshold"], method.parameters["beta"], "k+", markersize=10)


@contextmanager
def _axes(path: Path, across: str, up: str) -> Iterator[Any]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.5, 4.5), layout="constrained")
    yield figure.add_subplot(xlabel=across, ylabel=up)
    with whole_file(path) as draft:
        figure.savefig(draft, format=path.suffix[1:].lower(), dpi=200)
