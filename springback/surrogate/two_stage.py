"""The tube paper's surrogate: averaged samples, scaling, and regression in two stages."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_array, check_consistent_length

from springback.arrays import Array
from springback.surrogate.regressors.estimator import PortableRegressor, group_labels
from springback.surrogate.regressors.families import fit_family, ridge_weights
from springback.surrogate.regressors.predictors import TwoStage, standard_scale
from springback.surrogate.repeats import Labels
from springback.surrogate.validation import grouped_folds, setting_error

PENALTIES = (0.01, 0.02, 0.05, 0.08, 0.1, 0.15, 0.2, 0.3, 0.5, 0.8, 1, 2, 5, 10, 20, 30, 40, 50)
RIDGE_SOLVERS = ("svd", "cholesky", "saga", "sparse_cg", "lsqr", "auto")


class TwoStageRegressor(PortableRegressor):
    """One family's regression of intermediate outputs on the inputs, then of the target on both.

    `fit(X, y, via=...)` takes the intermediate outputs; without them there is one stage. A ridge's
    `penalty` is chosen by cross-validation unless it is given.
    """

    def __init__(
        self,
        family: str = "ridge",
        averaged_samples: int = 35,
        penalty: float | None = None,
        solver: str = "auto",
        random_state: int = 0,
    ) -> None:
        self.family = family
        self.averaged_samples = averaged_samples
        self.penalty = penalty
        self.solver = solver
        self.random_state = random_state

    def fit(
        self, X: ArrayLike, y: ArrayLike, via: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Self:
        x, target = self._training_data(X, y)
        between = np.empty((len(x), 0)) if via is None else check_array(via, ensure_min_features=0)
        check_consistent_length(x, between)
        options: dict[str, Any] = {}
        if self.family == "ridge":
            self.penalty_ = self.penalty
            if self.penalty is None:
                labels = group_labels(x, groups)
                errors = ridge_sweep(x, target, between, labels, self.averaged_samples, self.random_state)
                self.penalty_ = PENALTIES[int(np.argmin(errors[0]))]
            options = {"penalty": self.penalty_, "solver": self.solver}
        rows = with_averages(np.column_stack([x, between, target]), self.averaged_samples, self.random_state)
        self.predictor_ = _fit_stages(self.family, rows, x.shape[1], self.random_state, **options)
        return self


def with_averages(rows: Array, count: int, seed: int) -> Array:
    """The rows, and `count` new ones, each the mean of two to five that are drawn without replacement."""
    if len(rows) < 2:
        return rows
    generator = np.random.default_rng(seed)
    sizes = generator.integers(2, min(5, len(rows)), count, endpoint=True)
    return np.vstack([rows, *(generator.choice(rows, size, replace=False).mean(axis=0) for size in sizes)])


def _fit_stages(family: str, rows: Array, inputs: int, seed: int, **options: Any) -> TwoStage:
    """The columns of `rows` are the inputs, the intermediate outputs and the target."""
    with config_context(assume_finite=True, skip_parameter_validation=True):
        first = [fit_family(family, rows[:, :inputs], via, seed, **options) for via in rows.T[inputs:-1]]
        return TwoStage(tuple(first), fit_family(family, rows[:, :-1], rows[:, -1], seed, **options))


def ridge_sweep(
    x: Array,
    y: Array,
    via: Array,
    groups: Labels,
    averaged_samples: int,
    seed: int,
    solvers: Sequence[str] = ("auto",),
) -> Array:
    """The cross-validated mean absolute error, by solver and penalty. Each fold averages its own rows."""
    predicted = np.zeros((len(solvers), len(PENALTIES), len(y)))
    table = np.column_stack([x, via, y])
    for training, held in grouped_folds(groups, seed, most=5) if np.ptp(groups) else ():
        rows = with_averages(table[training], averaged_samples, seed)
        (centre, scale), inputs = standard_scale(rows), x.shape[1]
        standard, unseen = (rows - centre) / scale, ((table[held] - centre) / scale)[:, :inputs]
        for place, solver in enumerate(solvers):
            between = [
                _for_each_penalty(standard[:, :inputs], column, seed, solver) @ unseen.T
                for column in standard.T[inputs:-1]
            ]
            weights = _for_each_penalty(standard[:, :-1], standard[:, -1], seed, solver)
            found = weights[:, :inputs] @ unseen.T
            found += sum(
                weight[:, None] * each for weight, each in zip(weights.T[inputs:], between, strict=True)
            )
            predicted[place][:, held] = centre[-1] + scale[-1] * found
    return np.apply_along_axis(setting_error, 2, predicted, y, groups)


def _for_each_penalty(x: Array, y: Array, seed: int, solver: str) -> Array:
    """(penalties, inputs): the ridge's weights. One call solves them all."""
    with (
        config_context(assume_finite=True, skip_parameter_validation=True),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        return ridge_weights(x, np.tile(y[:, None], len(PENALTIES)), seed, np.array(PENALTIES), solver)
