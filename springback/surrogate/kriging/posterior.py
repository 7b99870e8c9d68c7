"""A fitted Gaussian process, in NumPy alone. `fitting` makes one.

    y(x) = offset + trend(x) . coefficients + smooth(u(x)) + noise

u(x) maps each input to about [-1/2, 1/2], and the trend is [1, u, further columns]. The smooth part has
Matern's covariance of order 5/2, or the Gaussian one, with a length for each coordinate of u. A last
coordinate may run across the inputs: in logarithms it can be a group such as diameter^2 / wall.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from springback.archives import NOT_STORED
from springback.arrays import Array


@dataclass(frozen=True)
class Axes:
    """Maps the inputs' training ranges to [-1/2, 1/2], on a logarithmic scale where `logs` says so."""

    low: Array
    high: Array
    logs: NDArray[np.bool_]

    def __call__(self, x: Array) -> Array:
        span = np.where(self.high > self.low, self.high - self.low, np.inf)
        unit = (x - self.low) / span
        for column in np.flatnonzero(self.logs):
            low, high, values = self.low[column], self.high[column], x[:, column]
            # Below the range the logarithm continues as its tangent, so that zero stays finite.
            inside = np.maximum(values, low / 2)
            unit[:, column] = (np.log(inside / low) + values / inside - 1) / np.log(high / low)
        return unit - 0.5


def warp(unit: Array, warps: Array) -> Array:
    """Stretches one end of each axis, for an effect that saturates. It is straight outside the range."""
    warps = np.where(np.abs(warps) < 1e-7, 1e-7, warps)
    inside = np.clip(unit, -0.5, 0.5)
    curve = np.expm1(warps * inside)
    return (curve + warps * (curve + 1) * (unit - inside)) / (2 * np.sinh(warps / 2))


def squared_distances(a: Array, b: Array) -> Array:
    left = np.column_stack([a, np.einsum("ij,ij->i", a, a), np.ones(len(a))])
    right = np.column_stack([-2 * b, np.ones(len(b)), np.einsum("ij,ij->i", b, b)])
    squares = left @ right.T
    return np.abs(squares, out=squares)


def matern(a: Array, b: Array) -> Array:
    """(1 + s + s^2 / 3) exp(-s) with s = sqrt(5) distance. In place, as predictions spend their time here."""
    squares = squared_distances(a * 5**0.5, b * 5**0.5)
    s = np.sqrt(squares)
    squares *= 1 / 3
    squares += s
    squares += 1
    squares *= np.exp(np.negative(s, out=s), out=s)
    return squares


@dataclass(frozen=True)
class Kernel:
    axes: Axes
    warps: Array
    lengths: Array
    trend_sizes: Array
    """The prior standard deviation of each of the trend's coefficients."""
    amplitude: float
    noise: float
    direction: Array | None = None
    """The last coordinate's constant, and its slope along each axis."""
    gaussian: bool = False

    def coordinates(self, unit: Array) -> Array:
        if self.direction is None:
            return unit
        return np.column_stack([unit, self.direction[0] + unit @ self.direction[1:]])

    def features(self, x: Array) -> tuple[Array, Array]:
        """The trend's columns and the smooth part's coordinates. Columns past the axes join the trend."""
        count = len(self.axes.low)
        warped = warp(self.coordinates(self.axes(x[:, :count])), self.warps)
        trend = np.column_stack([np.ones(len(x)), warped, x[:, count:]])
        return trend * self.trend_sizes, warped / self.lengths

    def correlation(self, a: Array, b: Array) -> Array:
        if not self.gaussian:
            return matern(a, b)
        squares = squared_distances(a * 0.5**0.5, b * 0.5**0.5)
        return np.exp(np.negative(squares, out=squares), out=squares)

    def __call__(self, a: Array, b: Array) -> Array:
        (trend_a, points_a), (trend_b, points_b) = self.features(a), self.features(b)
        return trend_a @ trend_b.T + self.amplitude**2 * self.correlation(points_a, points_b)


@dataclass(frozen=True)
class Kriging:
    kernel: Kernel
    offset: float
    coefficients: Array
    centres: Array
    weights: Array
    trend_root: Array | None = None
    smooth_root: Array | None = None
    """The covariance with the training rows, times the inverse Cholesky factor, is
    trend @ trend_root + correlation @ smooth_root. A model of many rows does without."""
    misfit: float = field(default=0.0, metadata=NOT_STORED)
    """The negative logarithm of the rows' and the kernel's probability, by which fits are compared."""

    def predict(self, x: Array) -> Array:
        trend, points = self.kernel.features(x)
        smooth = self.kernel.correlation(points, self.centres)
        return self.offset + trend @ self.coefficients + smooth @ self.weights

    def with_spread(self, x: Array) -> tuple[Array, Array]:
        """The mean, and the standard deviation of a new observation."""
        assert self.trend_root is not None
        assert self.smooth_root is not None
        trend, points = self.kernel.features(x)
        smooth = self.kernel.correlation(points, self.centres)
        explained = smooth @ self.smooth_root
        explained += trend @ self.trend_root
        variance = np.einsum("ij,ij->i", trend, trend) + self.kernel.amplitude**2
        variance -= np.einsum("ij,ij->i", explained, explained)
        mean = self.offset + trend @ self.coefficients + smooth @ self.weights
        return mean, np.sqrt(np.maximum(variance, 0) + self.kernel.noise**2)
