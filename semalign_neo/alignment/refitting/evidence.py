"""A logistic model moved by labels, as far as they show that it is off (Bayesian model averaging)."""

from collections.abc import Mapping

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from semalign_neo.alignment.methods import linear
from semalign_neo.runtime.arrays import Array

TRUST = 0.9  # the probability, before any label, that the model is right as it is
PENALTY, BIAS_PENALTY = 4, 1  # if it is not: the precisions of a Gaussian prior on its standardised changes
CORRELATION = 0.1  # between the errors on two pairs of one word
ANCHOR = 5  # how many labels an unlabelled pair counts for, each at the model's own confidence


def moved(
    weights: linear.Weights, inputs: Mapping[str, Array], linked: Array, words: Array
) -> tuple[linear.Weights, float]:
    """The mean of the posterior, and the probability that the model was off.

    A pair whose `linked` is NaN is an anchor: it stands for a kind of pair that the labels say nothing of.
    """
    before, known = linear.log_odds(weights, inputs)[:, 0], ~np.isnan(linked)
    sizes = np.bincount(words, known)[words]
    worth = np.where(known, 1 / (1 + CORRELATION * (sizes - 1)), ANCHOR)  # Kish's design effect
    linked = np.where(known, linked, expit(before))
    values = np.column_stack([np.nan_to_num(column - weights[name][0]) for name, column in inputs.items()])
    centre, spread = values[known].mean(axis=0), values[known].std(axis=0).clip(0.05)
    x = np.column_stack([(values - centre) / spread, np.ones(len(linked))])
    step, evidence = _laplace(x, before, linked, worth, np.r_[np.full(len(inputs), PENALTY), BIAS_PENALTY])
    warrant = float(expit(evidence + _log_loss(before, linked, worth) - logit(TRUST)))
    step *= warrant
    slopes = step[:-1] / spread
    changes = dict(zip(inputs, slopes, strict=True)) | {linear.BIAS: step[-1] - slopes @ centre}
    return {
        name: [usual, round(float(weight + changes[name]), 5)] for name, (usual, weight) in weights.items()
    }, warrant


def _laplace(x: Array, offset: Array, linked: Array, worth: Array, penalty: Array) -> tuple[Array, float]:
    """The likeliest change of the weights under this prior, and the log of the labels' marginal likelihood."""

    def loss(step: Array) -> tuple[float, Array]:
        odds = offset + x @ step
        slope = x.T @ (worth * (expit(odds) - linked)) + penalty * step
        return _log_loss(odds, linked, worth) + penalty @ step**2 / 2, slope

    def curvature(step: Array) -> Array:
        chance = expit(offset + x @ step)
        return np.asarray((x.T * worth * chance * (1 - chance)) @ x + np.diag(penalty))

    best = minimize(loss, np.zeros(len(penalty)), jac=True, hess=curvature, method="trust-exact")
    return best.x, (np.log(penalty).sum() - np.linalg.slogdet(curvature(best.x))[1]) / 2 - best.fun


def _log_loss(log_odds: Array, linked: Array, worth: Array) -> float:
    return float(worth @ (np.logaddexp(0, log_odds) - linked * log_odds))
