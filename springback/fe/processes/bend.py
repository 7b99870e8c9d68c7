"""A solved bend as its process sees it, and what the process says of it."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from springback.arrays import Array
from springback.fe.materials.declaration import material_values
from springback.fe.measure.mirroring import whole_loads
from springback.fe.model import Model, Result
from springback.fe.parameters import Definition, Values


class Output(NamedTuple):
    name: str
    unit: str = ""


Curves = dict[Output, Array]
"""Columns of one length. The others run against the first."""

ANGLES = (
    Output("loaded_angle", "degrees"),
    Output("final_angle", "degrees"),
    Output("springback", "degrees"),
    Output("springback_ratio"),
    Output("included_angle", "degrees"),
)
FINAL_RADIUS, PEAK_FORCE, MOMENT = (
    Output("final_radius", "mm"),
    Output("peak_force", "N"),
    Output("moment", "N mm"),
)


def angles(loaded: float, final: float) -> dict[str, float]:
    """The outputs of `ANGLES`, from the bend angle before and after springback."""
    figures = (loaded, final, loaded - final, final / loaded, 180 - final)
    return {output.name: figure for output, figure in zip(ANGLES, figures, strict=True)}


def total_elongation(values: Values) -> float:
    """The material's A, in per cent."""
    return float(material_values(values)["total_elongation"])


@dataclass(frozen=True)
class Measurement:
    outputs: dict[str, float]
    """An output that this solve cannot give is left out."""
    flags: dict[str, str] = field(default_factory=dict)
    """Why the part is unacceptable, by name, each with its evidence."""
    doubts: dict[str, str] = field(default_factory=dict)
    """Why the numbers may be wrong."""


@dataclass(frozen=True, repr=False)
class Bend:
    values: Values
    """The parameters, with their defaults. A file that they name may be gone, so ask the `model` instead."""
    model: Model
    result: Result

    @property
    def centre_lines(self) -> tuple[Array, Array]:
        """Loaded and released: x and y at each of the result's `stations`."""
        blank = self.model.blank
        return blank.centre_line(self.result.loaded.points), blank.centre_line(self.result.unloaded.points)

    @property
    def portable_values(self) -> Values:
        """With the flow curve spelt out, as its file may be gone."""
        if "flow_curve" not in self.values:
            return self.values
        return {**self.values, "flow_curve": Definition(vars(self.model.material.flow_curve))}

    def loads(self, tool: str) -> Array:
        """(samples, 3): the force in x and y, and the moment, that a tool exerts on the whole part."""
        return whole_loads(self.model.blank, self.result.history.loads[tool])

    def pose(self, tool: str) -> Array:
        """Where the bend left a tool: its travel in x and y, and its turn in radians."""
        return np.asarray(self.result.poses.get(tool, self.model.travels(self.model.tool(tool))[-1]))
