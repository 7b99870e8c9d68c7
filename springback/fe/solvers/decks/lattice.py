"""The blank as numbered nodes and elements: shells on its grid, or solids extruded through the wall."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from springback.arrays import Array
from springback.fe.model import Blank, Grid, Model, Support, Surface
from springback.fe.model.grids import at_points, quadrilaterals
from springback.fe.solvers.decks.facets import Resolution

Numbers = NDArray[np.int64]


def numbered(shape: tuple[int, ...], first: int = 1) -> Numbers:
    return np.arange(first, first + np.prod(shape, dtype=int)).reshape(shape)


def cells(nodes: Numbers) -> Numbers:
    """The elements on (rows, columns, levels) nodes. One level gives shells, and more give bricks.

    A brick's face S1 is on the lower level, and S2 on the upper.
    """
    faces = quadrilaterals(nodes)
    return faces if nodes.shape[2] == 1 else np.concatenate([faces[:, :, :-1], faces[:, :, 1:]], axis=-1)


@dataclass(frozen=True)
class Lattice:
    """Its nodes and its elements are numbered from 1."""

    blank: Blank
    grid: Grid
    size: float
    layers: int
    """Bricks through the wall, or 0 for shells."""

    @classmethod
    def of(cls, model: Model, size: float, layers: int) -> "Lattice":
        return cls(model.blank, model.grid(size), size, layers)

    @property
    def width_scale(self) -> float:
        """The blank's width over the meshed one. Plane strain needs only a slice of stout bricks."""
        return self.blank.section.width / self.size if self.blank.symmetry.plane_strain else 1.0

    @cached_property
    def points(self) -> Array:
        """(rows, columns, levels, 3), from the inside or the bottom outwards."""
        heights = np.linspace(-0.5, 0.5, self.layers + 1) if self.layers else np.zeros(1)
        offsets = self.blank.thickness * heights[:, None] * self.grid.normals[:, :, None]
        return (self.grid.points[:, :, None] + offsets) / np.array([1, 1, self.width_scale])

    @cached_property
    def nodes(self) -> Numbers:
        return numbered(self.points.shape[:3])

    @cached_property
    def corners(self) -> Numbers:
        return cells(self.nodes)

    @cached_property
    def elements(self) -> Numbers:
        return numbered(self.corners.shape[:3])

    @property
    def resolution(self) -> Resolution:
        return Resolution(self.size, self.nodes.shape[1] - 1, float(self.points[..., 2].max()))

    @property
    def ridges(self) -> Numbers:
        """(rows, nodes): those whose mean is the centre line."""
        columns = self.nodes[:, [0, -1]] if self.blank.section.closed else self.nodes
        return columns[:, :, sorted({0, self.layers})].reshape(len(columns), -1)

    def held_by(self, support: Support) -> Numbers:
        """A pin holds one node, so that it cannot stop the wall from changing its thickness."""
        nodes = self.nodes[support.index]
        return np.atleast_1d(nodes[self.layers // 2]) if support.kind == "pinned" else nodes.ravel()

    def rows_within(self, low: float, high: float) -> NDArray[np.bool_]:
        slack = 1e-6 * self.size
        return (self.grid.stations >= low - slack) & (self.grid.stations <= high + slack)

    def surface(self, positions: Array, shell_thickness: Array | None = None) -> Surface:
        """The mid-surface from the position of every node, and from each shell's thickness."""
        points = positions.reshape(self.points.shape)
        # Not the middle node, which a tight bend moves towards the outer face.
        middle = points[:, :, [0, -1]].mean(axis=2) * np.array([1, 1, self.width_scale])
        if shell_thickness is None:
            thickness = np.linalg.norm(np.diff(points, axis=2), axis=-1).sum(axis=2)
            return Surface(middle, thickness, points[:, :, -1] - points[:, :, 0])
        return Surface(middle, at_points(shell_thickness.reshape(self.elements.shape[:2])))
