"""Runs a model backwards: the setting for a final angle."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize.elementwise import find_root

from springback.arrays import Array
from springback.correction.model.bend_model import BendModel
from springback.correction.model.queries import named_as_inputs
from springback.errors import InputError
from springback.surrogate.model.inputs import Input
from springback.wording import listed

GRID = 33


def with_setting(model: BendModel, name: str) -> BendModel:
    """The model, with this input as the one that the operator turns."""
    (name,) = named_as_inputs(model, {name: 0.0})
    if model.physics and name not in model.setting_names:
        process = model.physics.process
        raise InputError(f"the setting of {process.name} is {process.setting}. Leave the setting out.")
    inputs = tuple(replace(item, is_setting=item.name == name) for item in model.space.inputs)
    return replace(model, space=replace(model.space, inputs=inputs))


def setting_input(model: BendModel) -> Input:
    varied = [item for item in model.space.inputs if item.low < item.high and not item.levels]
    for item in varied:
        if item.name in model.setting_names:
            return item
    remedy = (
        f"Say which column is the setting, with --setting and one of {listed(item.name for item in varied)}."
    )
    if model.physics:
        remedy = (
            "Make it a factor of the study, or search on the solver: "
            f"springback compensate {model.physics.process_name} final_angle=..."
        )
    raise InputError(f"this model does not vary {' or '.join(model.setting_names)}. {remedy}")


@dataclass(frozen=True)
class AngleTarget:
    """A final angle, to be reached with the input in this column, within its training range."""

    model: BendModel
    column: int
    final_angle: float
    output: str = "final_angle"

    @classmethod
    def of(cls, model: BendModel, final_angle: float, output: str = "final_angle") -> "AngleTarget":
        column = model.space.inputs.index(setting_input(model))
        if output not in model.outputs:
            raise InputError(
                f"this model does not predict the {output}. Fit it with that target, or ask for a value of "
                f"what it predicts, as in {model.target}=90."
            )
        return cls(model, column, final_angle, output)

    def _finals(self, points: Array, settings: Array) -> Array:
        """`settings` has a row for each point."""
        trials = np.repeat(points, settings.shape[1], axis=0)
        trials[:, self.column] = settings.ravel()
        return self.model.evaluate(trials, [self.output])[self.output].mean.reshape(settings.shape)

    def _scan(self, points: Array) -> tuple[Array, Array]:
        grid = self.model.space.inputs[self.column].at(np.linspace(0, 1, GRID))
        return grid, self._finals(points, np.tile(grid, (len(points), 1)))

    def solve(self, points: Array) -> Array:
        """The points with the least setting that reaches the angle, or with NaN where none does."""
        grid, finals = self._scan(points)
        misses = finals - self.final_angle
        crosses = misses[:, :-1] * misses[:, 1:] <= 0
        first = crosses.argmax(axis=1)

        def miss(settings: Array, rows: Array) -> Array:
            return np.asarray(self._finals(points[rows], settings[:, None])[:, 0] - self.final_angle)

        ends, tolerances = (grid[first], grid[first + 1]), {"xatol": 1e-7 * np.ptp(grid)}
        root = find_root(miss, ends, args=(np.arange(len(points)),), tolerances=tolerances)
        solved = points.copy()
        solved[:, self.column] = np.where(crosses.any(axis=1), root.x, np.nan)
        return solved

    def refusal(self, points: Array) -> InputError:
        finals, item = self._scan(points)[1], self.model.space.inputs[self.column]
        if not np.isfinite(finals).any():
            return InputError(f"the {self.output} cannot be predicted for these values. Check them.")
        unit = f" {self.model.units[self.output] or ''}".rstrip()
        flags = self.model.space.flags_seen
        return InputError(
            f"a {self.output} of {self.final_angle:g}{unit} is out of reach. With {item.name} from "
            f"{item.low:g} to {item.high:g}, the range that the model has learned, the reachable range is "
            f"{np.nanmin(finals):.2f} to {np.nanmax(finals):.2f}{unit}. Widen the study's range."
            + (f" Runs flagged for {listed(flags)} do not count towards it." if flags else "")
        )

    def interval(self, point: Array) -> tuple[float, float]:
        """The final angle's interval, carried over to the setting by the slope around it."""
        item = self.model.space.inputs[self.column]
        reach = 0.1 * (item.high - item.low)
        ends = np.clip(point[self.column] + np.array([[-reach, reach]]), item.low, item.high)
        slope = np.ptp(self._finals(point[None], ends)) / np.ptp(ends)
        mean, half = self.model.with_intervals(point[None], [self.output])[self.output]
        # A tree's prediction can jump over the target.
        width = (half[0] + abs(mean[0] - self.final_angle)) / max(slope, 1e-12)
        return float(point[self.column] - width), float(point[self.column] + width)
