"""A Gaussian process that can correct an estimate, as a scikit-learn estimator."""

from dataclasses import replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from springback.arrays import Array
from springback.surrogate.kriging.fitting import Prior, axes_of, fit_kriging
from springback.surrogate.regressors.estimator import PortableRegressor
from springback.surrogate.regressors.predictors import Leveraged, Linked, Mixture, UncertainPredictor

LENGTH = 2.5
TEMPERING = 4.0
"""Neither form is the truth, so the evidence for one counts only this many times less."""
LEAST_WEIGHT = 0.1


class GaussianProcess(PortableRegressor):
    """A linear trend and a smooth deviation from it, with a length and a warping for each input.

    With `estimate`, the last column of X is a positive estimate of y, which is corrected.
    With `logarithmic`, whatever is positive throughout is taken in logarithms, so that the trend is a
    power law.
    """

    def __init__(self, estimate: bool = False, logarithmic: bool = True) -> None:
        self.estimate = estimate
        self.logarithmic = logarithmic

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.predictor_ = fit_linked(*self._training_data(X, y), self.estimate, self.logarithmic)
        return self


def fit_linked(x: Array, y: Array, estimate: bool, logarithmic: bool) -> Linked:
    """In logarithms it learns the ratio to the estimate, and otherwise the difference from a multiple of it.

    The first has Matern's covariance and the second the smoother Gaussian one, so that they err differently.
    """
    log = logarithmic and bool(np.all(y > 0))
    y, centre, slope, further = np.log(y) if log else y, None, 0.0, []
    axes = axes_of(x[:, :-1] if estimate else x, logarithmic)
    if estimate:
        if np.any(x[:, -1] <= 0):
            raise ValueError("the estimate in the last column must be positive. Or set estimate=False.")
        linked = np.log(x[:, -1]) if log else x[:, -1]
        centre, varies = float(linked.mean()), np.ptp(linked) > 1e-9 * np.abs(linked).max()
        x = np.column_stack([x[:, :-1], linked - centre])
        slope = 1.0 if log or not varies else float(x[:, -1] @ (y - y.mean()) / (x[:, -1] @ x[:, -1]))
        y = y - slope * x[:, -1]
        further = [Prior.vague(y).slope / (float(linked.std()) if varies else 1.0)]
    prior = replace(
        Prior.vague(y),
        further=tuple(further),
        length=LENGTH,
        gaussian=not logarithmic,
        across=True,
        of_logarithms=log,
    )
    model = fit_kriging(x, y, axes, prior)
    model.coefficients[-1] += slope / model.kernel.trend_sizes[-1]
    return Linked(model, log, centre)


def fit_both_forms(x: Array, y: Array, estimate: bool) -> UncertainPredictor:
    """The mean of a Gaussian process in logarithms and a plain one, weighted by how well each explains y."""
    forms = [fit_linked(x, y, estimate, logarithmic) for logarithmic in (True, False)]
    weights = softmax([-form.inner.misfit / TEMPERING for form in forms])
    model = Mixture(tuple(forms), weights) if weights.min() > LEAST_WEIGHT else forms[weights.argmax()]
    return model if forms[0].inner.trend_root is not None else Leveraged.around(model, x, size_of(y))


def size_of(y: Array) -> float:
    return float(np.std(y)) or 1e-9
