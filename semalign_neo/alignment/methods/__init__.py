"""The methods, by name. A new one is a file here and its name below."""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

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
METHODS: dict[str, str] = {
    "joint": "joint:Joint",
    "gloss": "joint:Gloss",
    "across": "across:Across",
    "semalign": "papers.semalign:SemAlign",
    "definitional": "papers.semalign:Definitional",
    "structural": "papers.semalign:Structural",
    "cos": "papers.sim:Cos",
    "ppr": "papers.sim:Ppr",
    "sim": "papers.sim:Sim",
    "dwsa": "papers.dwsa:Dwsa",
    "hybrid": "papers.dwsa:Hybrid",
    "random": "papers.baselines:Random",
    "only-candidate": "papers.baselines:OnlyCandidate",
    "first": "papers.baselines:First",
    "threshold": "papers.classifiers:Threshold",
    "logistic": "papers.classifiers:Logistic",
    "naive-bayes": "papers.classifiers:NaiveBayes",
    "perceptron": "papers.classifiers:Perceptron",
    "svm": "papers.classifiers:Svm",
    "tree": "papers.classifiers:Tree",
    "bayesian-network": "papers.bayesian_network:BayesianNetwork",
}


def method_named(name: str, parameters: Mapping[str, Any] | None = None) -> "Method":
    require_choice(name, "a method", METHODS)
    module, _, kind = METHODS[name].partition(":")
    method: Method = getattr(import_module(f"{__name__}.{module}"), kind)(parameters)
    return method
