"""Folds that keep a setting's repeats together, and the width of 90 % intervals."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit
from sklearn.model_selection import PredefinedSplit

from springback.arrays import Array
from springback.surrogate.model.steps import Width
from springback.surrogate.repeats import Labels, equal_weights

LEVEL = 0.9
NORMAL_75 = 1.15
"""Three in four normal errors are smaller than so many standard deviations."""
FEWEST_CONFORMAL = 9
"""Among fewer held-out errors, not even the largest bounds nine in ten new ones."""
FEWEST_SETTINGS = 3
PRIOR_WEIGHT = 3
LEAST_FACTOR, FEW = 1.8, 30
"""A few dozen held-out errors are often all small by luck. Up to that many, no factor is less than this."""
Folds = list[tuple[Labels, Labels]]


def grouped_folds(groups: Labels, seed: int, most: int = 30) -> Folds:
    """Training and held-out rows. Up to `most` groups are left out one by one, and more in 10 or 5 folds."""
    names, labels = np.unique(groups, return_inverse=True)
    count = len(names) if len(names) <= most else min(most, 10 if len(names) <= 200 else 5)
    fold = (np.random.default_rng(seed).permutation(len(names)) % count)[labels]
    return list(PredefinedSplit(fold).split())


@dataclass(frozen=True)
class HeldOut:
    """For each row, the prediction of a model that never saw its setting."""

    mean: Array
    spread: Array


def hold_out(predict: Callable[[Labels, Labels], tuple[Array, Array]], folds: Folds) -> HeldOut:
    """`predict` learns anew from a fold's training rows, and gives the mean and spread at its held ones."""
    mean, spread = np.empty((2, sum(len(held) for _, held in folds)))
    for training, held in folds:
        mean[held], spread[held] = predict(training, held)
    return HeldOut(mean, spread)


def setting_error(true: Array, predicted: Array, groups: Labels) -> float:
    """The mean absolute error, with every setting counting the same."""
    return float(equal_weights(groups) @ np.abs(predicted - true))


def tie_ratio(groups: Labels) -> float:
    """The ratio by which two equally good models' cross-validated errors easily differ."""
    return 1.05 + 4 / len(np.unique(groups))


def interval_kind(groups: Labels) -> str:
    return "cross-validated" if len(np.unique(groups)) >= FEWEST_CONFORMAL else "model-based"


def interval_width(true: Array, held_out: HeldOut, groups: Labels, is_deviation: bool = False) -> Width:
    """The held-out errors' size is a floor under the spread, which few rows can make too small.

    Given enough of them, that size comes from their upper quartile. The largest are extrapolations, made
    by a fold that lacks a corner of the design, and would swell an RMS error tenfold.
    """
    errors, weights, count = np.abs(true - held_out.mean), equal_weights(groups), len(np.unique(groups))
    floor = float(np.sqrt(weights @ errors**2))
    if count >= FEWEST_CONFORMAL:
        floor = _quantile(errors, weights, 0.75 + 0.25 / count) / NORMAL_75
    factor = interval_factor(
        true, HeldOut(held_out.mean, np.hypot(held_out.spread, floor)), groups, is_deviation
    )
    return Width(max(factor, LEAST_FACTOR * min(1, FEW / count)) if is_deviation else factor, floor)


def prior_width(true: Array, held_out: HeldOut, groups: Labels) -> Width:
    """For a spread that rests on a real prior, which counts as `PRIOR_WEIGHT` held-out errors of its size.

    So two settings give an interval, where their own errors alone would give none of any use.
    """
    if (count := len(np.unique(groups))) >= FEWEST_CONFORMAL:
        return interval_width(true, held_out, groups, is_deviation=True)
    squares = count * float(equal_weights(groups) @ ((true - held_out.mean) / held_out.spread) ** 2)
    freedom = PRIOR_WEIGHT + count
    return Width(
        float(stdtrit(freedom, (1 + LEVEL) / 2) * np.sqrt(max((PRIOR_WEIGHT + squares) / freedom, 1)))
    )


def interval_factor(true: Array, held_out: HeldOut, groups: Labels, is_deviation: bool = False) -> float:
    """What the spread is multiplied by for half the width of a 90 % interval.

    From nine settings it is the conformal quantile of |held-out error| / spread, at rank 0.9 (n + 1).
    From fewer it rests on a model, that these ratios are normal. So few cannot show that a spread
    which `is_deviation`, a standard deviation in its own right, is too large.
    """
    ratios = np.abs(true - held_out.mean) / np.maximum(held_out.spread, 1e-150)
    weights, count = equal_weights(groups), len(np.unique(groups))
    if count < FEWEST_CONFORMAL:
        variance = max(float(weights @ ratios**2), 1.0 if is_deviation else 0.0)
        return float(stdtrit(count - 1, (1 + LEVEL) / 2) * np.sqrt(variance))
    return _quantile(ratios, weights, LEVEL * (count + 1) / count)


def _quantile(values: Array, weights: Array, level: float) -> float:
    order = np.argsort(values)
    return float(np.interp(level, np.cumsum(weights[order]), values[order]))
