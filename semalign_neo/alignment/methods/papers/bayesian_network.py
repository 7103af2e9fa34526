"""A Bayesian network over discretised features: tree-augmented naive Bayes, learned by pgmpy."""

import warnings

import numpy as np
from scipy.special import expit
from sklearn.tree import DecisionTreeClassifier

from semalign_neo.alignment.methods.papers.classifiers import Classifier, Learned
from semalign_neo.errors import InputError
from semalign_neo.runtime.arrays import Array


class BayesianNetwork(Classifier):
    name = "bayesian-network"

    def learn(self, x: Array, linked: Array) -> Learned:
        try:
            with warnings.catch_warnings(
                action="ignore", category=FutureWarning
            ):  # about pgmpy's own imports
                from pgmpy.estimators import TreeSearch
            from pgmpy.models import DiscreteBayesianNetwork
            from pgmpy.parameter_estimator import DiscreteBayesianEstimator
        except ImportError as error:
            raise InputError(
                'Fitting bayesian-network needs the `bayes` extra: pip install ".[bayes]".'
            ) from error
        import pandas as pd

        cuts = [_cuts(column, linked) for column in x.T]
        # Node 0 is the class.
        data = pd.DataFrame(_states(x, cuts, linked).T).rename(columns=str)
        edges = [("0", "1")]
        if x.shape[1] > 1:
            search = TreeSearch(data, root_node="1", n_jobs=1)
            edges = list(search.estimate("tan", class_node="0", show_progress=False).edges)
        network = DiscreteBayesianNetwork(edges)
        network.add_nodes_from(data.columns)
        tables = DiscreteBayesianEstimator(prior_type="K2").fit(network, data).parameters_
        return {
            "cuts": cuts,
            "tables": [
                {"nodes": list(map(int, each.variables)), "values": each.values.tolist()} for each in tables
            ],
        }

    def apply(self, x: Array, learned: Learned) -> Array:
        def log_joint(linked: bool) -> Array:
            states = _states(x, learned["cuts"], np.full(len(x), linked))
            return np.sum(
                [np.log(each["values"])[tuple(states[each["nodes"]])] for each in learned["tables"]], axis=0
            )

        return expit(log_joint(True) - log_joint(False))


def _cuts(values: Array, linked: Array) -> list[float]:
    """Up to three boundaries that tell links from non-links."""
    model = DecisionTreeClassifier(
        criterion="entropy", max_leaf_nodes=4, min_samples_leaf=0.02, random_state=0
    )
    tree = model.fit(values[:, None], linked).tree_
    return sorted(tree.threshold[tree.feature >= 0].tolist())


def _states(x: Array, cuts: list[list[float]], linked: Array) -> Array:
    return np.array(
        [linked, *(np.searchsorted(each, column) for each, column in zip(cuts, x.T, strict=True))], int
    )
