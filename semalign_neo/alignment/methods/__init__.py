"""The methods, by name. A new one is a class in one of the modules below, and its name."""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal, get_args

from semalign_neo.errors import require_choice

if TYPE_CHECKING:
    from semalign_neo.alignment.methods.base import Method

MethodName = Literal[
    "joint", "gloss", "across",
    "semalign", "definitional", "structural", "cos", "ppr", "sim", "dwsa", "hybrid", "random",
    "only-candidate", "first", "threshold", "logistic", "naive-bayes", "perceptron", "svm", "tree", "bayesian-network",
]  # fmt: skip
CandidateChoice = Literal["lemmas", "all"]
DEFAULT: MethodName = "joint"
METHODS: tuple[MethodName, ...] = get_args(MethodName)
# They are loaded in turn until one has the method, so those that need scikit-learn come last.
_MODULES = (
    *("joint", "across", "papers.semalign", "papers.sim", "papers.dwsa"),
    *("papers.baselines", "papers.classifiers", "papers.bayesian_network"),
)


def method_named(name: str, parameters: Mapping[str, Any] | None = None) -> "Method":
    require_choice(name, "a method", METHODS)
    members = (vars(import_module(f"{__name__}.{module}")).values() for module in _MODULES)
    classes = (each for own in members for each in own if isinstance(each, type))
    return next(kind for kind in classes if vars(kind).get("name") == name)(parameters)
