"""What separates a shop, or a costlier solver, from a model of the simulation: a Gaussian process.

Its prior is made of the model's own sensitivities to the things that differ, so that a few bends find them.
docs/transfer.md lists them. Their sizes are assumptions.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from springback.arrays import Array
from springback.correction.model.angles import ANGLES
from springback.correction.model.bend_model import BendModel
from springback.correction.model.machine import Setting, setting_at
from springback.surrogate.gaussian_process import size_of
from springback.surrogate.kriging.fitting import Prior, axes_of, fit_kriging, median_kernel
from springback.surrogate.kriging.posterior import Axes
from springback.surrogate.model.steps import Learned, widened
from springback.surrogate.regressors.polynomials import Patterned, Polynomial, growing_polynomials
from springback.surrogate.regressors.predictors import Leveraged, UncertainPredictor

ZERO = {"mm": 0.15, "degrees": 0.4}
"""Of the setting, by its unit. The frame gives as much again under the mean load."""
MACHINE = 0.6
"""Degrees: both together, where the model has no setting to carry them."""
TOOL = {"mm": 0.03, "degrees": 0.012}
"""Of the setting: a die's width and the wear of its shoulders, or a drive's ratio."""
STATED = {"mm": 0.025, "MPa": 0.08}
"""The share by which a size or a strength is not what is stated."""
MATERIAL = 0.12
"""Of the springback, or of another output: the modulus, the hardening and the anisotropy."""
EFFECT = 0.4
"""Of what an input does in the simulation, where that rests on contact and friction."""
LOADS = ("torque", "peak_force", "moment")
SAMPLES, MOST_PATTERNS, MOST_TERMS = 256, 16, 40
ROWS_TO_ADAPT = 24
"""From so many settings on, each part of the prior takes its size from the measurements."""


@dataclass(frozen=True)
class Discrepancy:
    """Of one output."""

    name: str
    further: tuple[str, ...]
    """The model's columns that the trend takes, before the patterns."""
    axes: Axes
    patterns: Polynomial
    prior: Prior

    @classmethod
    def of(cls, source: BendModel, name: str) -> "Discrepancy":
        space = source.space
        points = space.at(np.random.default_rng(0).uniform(size=(SAMPLES, len(space.inputs))))
        scaled = "springback" if name in ANGLES and "springback" in source.outputs else name
        values = source.evaluate(points, [scaled])[scaled].mean
        points, values = points[np.isfinite(values)], values[np.isfinite(values)]
        mean = float(np.abs(values).mean())
        size = max(mean if scaled == "springback" else 3 * size_of(values) + 0.1 * mean, 1e-9)
        columns = {key: column.mean for key, column in source.evaluate(points, source.outputs).items()}
        setting = setting_at(source, points, columns.get("loaded_angle", columns[name]))
        found = _patterns(source, name, scaled, points, columns, setting)
        patterns = np.nan_to_num([np.zeros(len(points)), *found])
        patterns = patterns[np.argsort(-(patterns**2).sum(axis=1))[:MOST_PATTERNS]].T
        x = space.encode(points)
        axes = axes_of(np.vstack([x, space.encode(space.ends)]), logarithmic=False)
        for polynomial in islice(growing_polynomials(x, patterns, np.ones(len(x)), axes), MOST_TERMS):
            if np.std(polynomial.predict(x) - patterns) <= 0.01 * np.std(patterns):
                break
        constant = 0.2 * mean + 0.1 * size
        if name.endswith("_ratio"):  # It is off by a share of 1 - ratio, which takes so large a constant.
            constant = MATERIAL
        elif name in ANGLES:
            # A shop takes springback from the tool's angle, so that has the machine's zero and give in it.
            constant = float(np.hypot(0.1 * size, 0.0 if setting and name != "springback" else MACHINE))
        shares = (MATERIAL, *np.ones(patterns.shape[1]))
        prior = Prior(0.0, constant, 0.01 * size, 0.08 * size, 0.02 * size, shares, length=1.2, common=0.7)
        return cls(name, (scaled,), axes, polynomial, prior)

    def learn(self, x: Array, residuals: Array, settings: int) -> Learned:
        """`x` ends with the `further` columns. A few settings can tell only the size of the whole prior."""
        prior = replace(self.prior, width=1.5 * min(1.0, (settings / ROWS_TO_ADAPT) ** 2))
        process = Patterned(
            fit_kriging(Patterned.columns(self.patterns, x), residuals, self.axes, prior), self.patterns
        )
        spread = process.inner.trend_root is not None
        model: UncertainPredictor = process if spread else Leveraged.around(process, x, size_of(residuals))
        return Learned(self.name, model, self.further, base=self.name)

    def covariance(self, source: BendModel, points: Array) -> Array:
        """Before any measurement, with the noise."""
        x = widened(source.space.encode(points), source.evaluate(points, self.further), self.further)
        kernel, wide = median_kernel(self.axes, self.prior), Patterned.columns(self.patterns, x)
        return kernel(wide, wide) + kernel.noise**2 * np.eye(len(x))


def _patterns(
    source: BendModel,
    name: str,
    scaled: str,
    points: Array,
    columns: dict[str, Array],
    setting: Setting | None,
) -> Iterator[Array]:
    """How each cause, at one standard deviation, changes the output at these points."""

    def at(place: int, values: Array, output: str) -> Array:
        moved = points.copy()
        moved[:, place] = values
        return source.evaluate(moved, [output])[output].mean

    def slope(place: int) -> Array:
        step = 0.05 * (source.space.inputs[place].high - source.space.inputs[place].low)
        return (at(place, points[:, place] + step, name) - at(place, points[:, place] - step, name)) / (
            2 * step
        )

    by_setting = setting.slope if setting and name in ANGLES and name != "springback" else None
    for place, item in enumerate(source.space.inputs):
        if item.low == item.high:
            continue
        is_setting = setting is not None and item.name == setting.name
        if is_setting:
            by_setting = slope(place)
        elif item.unit in STATED:
            yield STATED[item.unit] * points[:, place] * slope(place)
        # How sizes and strengths act on an angle is plain mechanics, which a simulation has right.
        if name not in ANGLES or not (is_setting or item.unit in STATED):
            along = [at(place, value, scaled) for value in item.at((np.arange(7) + 0.5) / 7)]
            yield EFFECT * (columns[scaled] - np.mean(along, axis=0))
    if setting and by_setting is not None:
        yield ZERO[setting.unit] * by_setting
        yield TOOL[setting.unit] * setting.values * by_setting
        for load in [np.abs(columns[each]) for each in LOADS if each in columns][:1]:
            yield ZERO[setting.unit] * by_setting * load / load.mean()
    elif name in ANGLES and "loaded_angle" in columns and name != "springback":
        yield TOOL["degrees"] * columns["loaded_angle"]
