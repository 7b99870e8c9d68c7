"""The families of regressors: how each is fitted by its library, and copied into plain arrays.

To add one, write a function from standardised rows to an Expansion, list it in FAMILIES, and name it in
`settings`.
"""

import json
import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso, LinearRegression, ridge_regression
from sklearn.neural_network import MLPRegressor
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from springback.arrays import Array
from springback.errors import InputError, unknown_name
from springback.surrogate.regressors.predictors import (
    Expansion,
    Neighbours,
    Network,
    RadialSum,
    Standardised,
    standard_scale,
)
from springback.surrogate.regressors.trees import Trees
from springback.surrogate.settings import require_installed

FOREST_TREES = 100
Nodes = tuple[Any, Any, Any, Any, Any]
"""One tree's features, thresholds, left and right children (negative at a leaf) and values."""


def fit_family(family: str, x: Array, y: Array, seed: int, **options: Any) -> Standardised:
    """Fit on standardised inputs and a standardised target, so that defaults suit any unit."""
    if family not in FAMILIES:
        raise InputError(unknown_name("model family", family, FAMILIES))
    require_installed(family)
    (centre, scale), (mean, size) = standard_scale(x), standard_scale(y)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted = FAMILIES[family]((x - centre) / scale, (y - mean) / size, seed, **options)
    rescaled = replace(fitted, offset=float(mean + size * fitted.offset), weights=size * fitted.weights)
    return Standardised(centre, scale, rescaled)


def _linear(model: Any) -> Network:
    return Network(float(model.intercept_), model.coef_)


def _ridge(x: Array, y: Array, seed: int, penalty: float = 1.0, solver: str = "auto") -> Network:
    return Network(0.0, ridge_weights(x, y, seed, penalty, solver))


def ridge_weights(x: Array, y: Array, seed: int, penalty: float | Array, solver: str) -> Array:
    """x and y are centred. y may have several columns, each with its own penalty and its row of weights."""
    x = np.ascontiguousarray(x)
    return np.asarray(ridge_regression(x, y, penalty, solver=solver, random_state=seed, check_input=False))


def from_mlp(model: MLPRegressor) -> Network:
    *hidden, (weights, offset) = zip(model.coefs_, model.intercepts_, strict=True)
    return Network(float(offset[0]), weights[:, 0], tuple(hidden), model.activation)


def _mlp(x: Array, y: Array, seed: int) -> Network:
    return from_mlp(MLPRegressor(solver="lbfgs", alpha=0.01, random_state=seed).fit(x, y))


def _svr(x: Array, y: Array, seed: int) -> RadialSum:
    model = SVR(gamma=1 / x.shape[1]).fit(x, y)
    return RadialSum(float(model.intercept_[0]), model.dual_coef_[0], model.support_vectors_, model.gamma)


def _join(trees: Iterable[Nodes], offset: float, share: float = 1.0, single: bool = True) -> Trees:
    columns = list(zip(*trees, strict=True))
    sizes = [len(features) for features in columns[0]]
    roots = np.cumsum([0, *sizes[:-1]])
    feature, threshold, left, right, values = map(np.concatenate, columns)
    is_leaf = left < 0
    children = np.column_stack([left, right]) + np.repeat(roots, sizes)[:, None]
    children[is_leaf] = np.flatnonzero(is_leaf)[:, None]
    depth, level = 0, roots
    while len(level := children[level[~is_leaf[level]]].ravel()):
        depth += 1
    return Trees(
        offset,
        np.where(is_leaf, share * values.astype(float), 0.0),
        roots.astype(np.int32),
        np.where(is_leaf, 0, feature).astype(np.int32),
        threshold.astype(float),
        children.astype(np.int32),
        depth,
        single,
    )


def _nodes(model: DecisionTreeRegressor) -> Nodes:
    tree = model.tree_
    return tree.feature, tree.threshold, tree.children_left, tree.children_right, tree.value[:, 0, 0]


def _forest(x: Array, y: Array, seed: int) -> Trees:
    """scikit-learn's random forest. On few rows, its class takes four times as long as its trees do."""
    state, single = np.random.RandomState(seed), x.astype(np.float32)

    def tree(seed: int) -> Nodes:
        state.seed(seed)
        counts = np.bincount(state.randint(len(y), size=len(y)), minlength=len(y)).astype(float)
        state.seed(seed)
        return _nodes(DecisionTreeRegressor(random_state=state).fit(single, y, counts, check_input=False))

    return _join(map(tree, state.randint(2**31 - 1, size=FOREST_TREES)), 0.0, 1 / FOREST_TREES)


def _boosting(x: Array, y: Array, seed: int) -> Trees:
    larger = {"n_estimators": 200, "max_depth": 5, "subsample": 0.5} if len(x) > 1000 else {}
    model = GradientBoostingRegressor(init="zero", random_state=seed, **larger).fit(x, y)
    return _join(map(_nodes, model.estimators_[:, 0]), 0.0, model.learning_rate)


def _xgboost(x: Array, y: Array, seed: int) -> Trees:
    from xgboost import XGBRegressor

    booster = XGBRegressor(base_score=0.0, random_state=seed, n_jobs=1).fit(x, y).get_booster()

    def nodes(tree: dict[str, Any]) -> Nodes:
        # One array holds both the leaves' values and the thresholds, and XGBoost tests for "below".
        values = np.array(tree["split_conditions"], dtype=np.float32)
        below = np.nextafter(values, np.float32(-np.inf))
        return tree["split_indices"], below, tree["left_children"], tree["right_children"], values

    trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    return _join(map(nodes, trees), 0.0)


def _lightgbm(x: Array, y: Array, seed: int) -> Trees:
    import lightgbm

    # By default a leaf needs 20 rows, so that a small study would give a constant.
    options = {"min_data_in_leaf": 3, "min_data_in_bin": 1, "seed": seed, "num_threads": 1, "verbose": -1}
    booster = lightgbm.train({"objective": "l2", **options}, lightgbm.Dataset(x, y))

    def nodes(tree: dict[str, Any]) -> Nodes:
        queue, rows = [tree["tree_structure"]], []
        for node in queue:
            if "leaf_value" in node:
                rows.append((0, 0.0, -1, -1, node["leaf_value"]))
            else:
                rows.append((node["split_feature"], node["threshold"], len(queue), len(queue) + 1, 0.0))
                queue.extend([node["left_child"], node["right_child"]])
        feature, threshold, left, right, values = zip(*rows, strict=True)
        return feature, threshold, left, right, values

    return _join(map(nodes, booster.dump_model()["tree_info"]), 0.0, single=False)


FAMILIES: dict[str, Callable[..., Expansion]] = {
    "linear": lambda x, y, seed: _linear(LinearRegression().fit(x, y)),
    "ridge": _ridge,
    "lasso": lambda x, y, seed: _linear(Lasso(0.01).fit(x, y)),
    "mlp": _mlp,
    "knn": lambda x, y, seed: Neighbours(0.0, y, x, min(5, len(x))),
    "svr": _svr,
    "tree": lambda x, y, seed: _join([_nodes(DecisionTreeRegressor(random_state=seed).fit(x, y))], 0.0),
    "forest": _forest,
    "boosting": _boosting,
    "xgboost": _xgboost,
    "lightgbm": _lightgbm,
}
