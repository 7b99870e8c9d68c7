"""Fits a Gaussian process: the most probable kernel under weak priors, then the posterior.

Maximum likelihood alone overfits a few dozen rows, and scikit-learn's regressor takes no priors.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky, solve_triangular
from scipy.linalg.lapack import dpotrf, dtrtri
from scipy.optimize import Bounds, minimize

from springback.arrays import Array
from springback.surrogate.kriging.posterior import Axes, Kernel, Kriging, squared_distances, warp
from springback.surrogate.repeats import Labels, merge_repeats, settings_of

MOST_WITH_SPREAD = 250
MOST_CENTRES = 500
JITTER = 1e-10
NOISE_WIDTH = 1.5
ROWS_PER_WARP = 30
ROWS_FOR_DIRECTION = 20
TURN = 0.25
"""How far the coordinate across the inputs may turn from the steepest direction, per range of an input."""


@dataclass(frozen=True)
class Prior:
    """Medians of log-normal priors. Sizes are in the target's unit, and slopes are per range of an input."""

    offset: float
    constant: float
    slope: float
    amplitude: float
    noise: float
    further: tuple[float, ...] = ()
    """For the coefficients of the last columns of x, which enter the trend only."""
    length: float = 1.5
    width: float = 1.0
    """The standard deviation of the logarithms of the lengths, and of all sizes but the noise."""
    common: float = 0.0
    """That of one more factor, on all sizes together."""
    gaussian: bool = False
    across: bool = False
    """Whether there is a coordinate across the inputs."""
    of_logarithms: bool = False
    """The misfit is then that of the plain values, so that it compares with a fit to those."""

    @classmethod
    def vague(cls, y: Array) -> "Prior":
        size = float(np.std(y)) or 1e-9 * (abs(float(y[0])) or 1.0)
        return cls(float(np.mean(y)), size, size, size, 0.03 * size)


def axes_of(x: Array, logarithmic: bool) -> Axes:
    low, high = x.min(axis=0), x.max(axis=0)
    return Axes(low, high, logarithmic & (low > 0) & (high > low * (1 + 1e-6)))


def fit_kriging(x: Array, y: Array, axes: Axes, prior: Prior) -> Kriging:
    x, y, counts, repeat_variance = merge_repeats(x, y - prior.offset)
    scatter = repeat_variance / counts
    order = np.random.default_rng(0).permutation(len(x))
    some = order[: np.clip(len(x) // 10, 200, MOST_CENTRES)]
    kernel, misfit = _most_probable_kernel(x[some], y[some], scatter[some], axes, prior)
    misfit += float(np.sum(y[some] + prior.offset)) if prior.of_logarithms else 0.0
    variances = kernel.noise**2 + scatter
    kernel = replace(kernel, noise=float(np.sqrt(kernel.noise**2 + repeat_variance)))
    if len(x) > MOST_CENTRES:
        return replace(
            _on_centres(kernel, prior.offset, x, y, variances, order[:MOST_CENTRES]), misfit=misfit
        )
    trend, points = kernel.features(x)
    root = inverse_root(kernel(x, x), variances)
    dual = root @ (root.T @ y)
    model = Kriging(kernel, prior.offset, trend.T @ dual, points, kernel.amplitude**2 * dual, misfit=misfit)
    if len(x) > MOST_WITH_SPREAD:
        return model
    return replace(model, trend_root=trend.T @ root, smooth_root=kernel.amplitude**2 * root)


def inverse_root(covariance: Array, variances: Array | float) -> Array:
    """R with R R' = (covariance + diag(variances))^-1."""
    noisy = covariance + np.diag(variances + JITTER * np.diag(covariance))
    return np.asarray(solve_triangular(cholesky(noisy), np.eye(len(noisy))))


def _on_centres(
    kernel: Kernel, offset: float, x: Array, y: Array, variances: Array, chosen: Labels
) -> Kriging:
    """The subset-of-regressors approximation: all rows count, but only some carry a basis function."""
    trend, points = kernel.features(x)
    centres = points[chosen]
    root = kernel.amplitude * inverse_root(kernel.correlation(centres, centres), 0.0)
    size = trend.shape[1] + len(centres)
    normal, right = np.eye(size), np.zeros(size)
    for start in range(0, len(x), 10_000):
        rows = slice(start, start + 10_000)
        basis = np.column_stack([trend[rows], kernel.correlation(points[rows], centres) @ root])
        basis /= np.sqrt(variances[rows, None])
        normal += basis.T @ basis
        right += basis.T @ (y[rows] / np.sqrt(variances[rows]))
    normal[np.diag_indices(size)] *= 1 + 1e-13
    coefficients, whitened = np.split(cho_solve(cho_factor(normal), right), [trend.shape[1]])
    return Kriging(kernel, offset, coefficients, centres, root @ whitened)


def median_kernel(axes: Axes, prior: Prior) -> Kernel:
    count = len(axes.low)
    sizes = np.array([prior.constant, *[prior.slope] * count, *prior.further])
    lengths = np.full(count, prior.length)
    return Kernel(axes, np.zeros(count), lengths, sizes, prior.amplitude, prior.noise, None, prior.gaussian)


def _most_probable_kernel(
    x: Array, y: Array, scatter: Array, axes: Axes, prior: Prior
) -> tuple[Kernel, float]:
    inputs = len(axes.low)
    unit, further, across = axes(x[:, :inputs]), x[:, inputs:], prior.across and inputs > 1
    count, steepest = inputs + across, _steepest(unit, y) if across else np.empty(0)
    sizes = [prior.constant, *[prior.slope] * count, *prior.further, prior.amplitude, prior.noise]
    centre = np.concatenate(
        [np.zeros(count), np.full(count, np.log(prior.length)), np.log(sizes), steepest[1:]]
    )
    # With few settings for each input, free warps would let the trend pass through all of them.
    settings = settings_of(x[:, :inputs]).max() + 1
    warp_width, trust = min(1.0, settings / (ROWS_PER_WARP * count)), min(1.0, settings / ROWS_FOR_DIRECTION)
    width = np.repeat(
        [warp_width, trust, min(prior.width, 1.0), prior.width, NOISE_WIDTH, TURN * trust],
        [inputs, across, count, len(sizes) - 1, 1, inputs * across],
    )
    last = 2 * count + len(sizes)
    common = np.repeat([0.0, prior.common, 0.0], [2 * count, len(sizes), inputs * across])

    def kernel_at(standard: Array) -> Kernel:
        values = centre + width * standard[1:] + common * standard[0]
        positive = np.exp(values[count:last])
        direction = np.concatenate([steepest[:1], values[last:]]) if across else None
        lengths, trend_sizes, (amplitude, noise) = (
            positive[:count],
            positive[count:-2],
            positive[-2:].tolist(),
        )
        return Kernel(axes, values[:count], lengths, trend_sizes, amplitude, noise, direction, prior.gaussian)

    def objective(standard: Array) -> tuple[float, Array]:
        value, gradient = negative_log_likelihood(kernel_at(standard), unit, further, y, scatter)
        return value + float(standard @ standard) / 2, np.append(
            gradient @ common, gradient * width
        ) + standard

    best = minimize(
        objective,
        np.zeros(1 + len(centre)),
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(-5, 5),
        options={"maxiter": 80, "gtol": 0.1, "ftol": 1e-5},
    )
    return kernel_at(best.x), float(best.fun)


def _steepest(unit: Array, y: Array) -> Array:
    """The constant and the slopes of a plane through the rows, scaled to run from -1/2 to 1/2."""
    centred = unit - unit.mean(axis=0)
    slopes = np.linalg.solve(centred.T @ centred + 0.02 * np.eye(unit.shape[1]), centred.T @ y)
    heights = unit @ slopes
    return np.concatenate([[-(heights.min() + heights.max()) / 2], slopes]) / (np.ptp(heights) or np.inf)


def negative_log_likelihood(
    kernel: Kernel, unit: Array, further: Array, y: Array, scatter: Array
) -> tuple[float, Array]:
    """With its gradient: in the warps, in the logarithms of the lengths, trend sizes, amplitude and noise,
    and in the direction's slopes.

    With a = K^-1 y and W = K^-1 - a a', the value is (y'a + log det K) / 2, and it changes by tr(W dK) / 2.
    """
    coordinates = kernel.coordinates(unit)
    warped = warp(coordinates, kernel.warps)
    trend = np.column_stack([np.ones(len(y)), warped, further]) * kernel.trend_sizes
    points = warped / kernel.lengths
    squares = squared_distances(points, points)
    # The fall is that of the covariance, for a rise in half the squared distance.
    if kernel.gaussian:
        smooth = fall = kernel.amplitude**2 * np.exp(-squares / 2)
    else:
        s = np.sqrt(5 * squares)
        decay = kernel.amplitude**2 * np.exp(-s)
        smooth, fall = (1 + s + s * s / 3) * decay, 5 / 3 * (1 + s) * decay
    covariance = trend @ trend.T + smooth
    diagonal = covariance.ravel()[:: len(y) + 1]
    diagonal += kernel.noise**2 + scatter + JITTER * diagonal
    upper = dpotrf(covariance)[0]
    root = dtrtri(upper)[0]
    inverse = root @ root.T
    dual = inverse @ y
    w = inverse - np.outer(dual, dual)

    by_distance = w * fall
    by_points = by_distance @ points - by_distance.sum(axis=1)[:, None] * points
    by_trend = w @ trend
    slopes = slice(1, 1 + warped.shape[1])
    by_warped = by_points / kernel.lengths + by_trend[:, slopes] * kernel.trend_sizes[slopes]
    per_warp = (warp(coordinates, kernel.warps + 1e-5) - warped) / 1e-5
    by_direction = np.empty(0)
    if kernel.direction is not None:
        stretch = (warp(coordinates[:, -1] + 1e-6, kernel.warps[-1]) - warped[:, -1]) / 1e-6
        by_direction = (by_warped[:, -1] * stretch) @ unit
    gradient = np.concatenate(
        [
            (by_warped * per_warp).sum(axis=0),
            -(by_points * points).sum(axis=0),
            (by_trend * trend).sum(axis=0),
            [np.vdot(w, smooth), kernel.noise**2 * w.trace()],
            by_direction,
        ]
    )
    return float(y @ dual / 2 + np.log(upper.diagonal()).sum()), gradient
