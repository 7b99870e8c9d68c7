"""The degrees of freedom of a static solve, and their banded stiffness matrix."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from springback.arrays import Array
from springback.fe.solvers.builtin.memory import DIRECTOR, PLACE, Part

DIAGONAL = -1
"""Its row in LAPACK's upper band."""
PROBE_EXPONENT = -26
"""A forward difference is best with a step of the square root of the round-off, which is 2 ** -52."""
CENTRAL_PROBE_EXPONENT = -20
"""Without directors, bending is a small difference of large stiffnesses, and needs central differences."""
NODAL = 5
IN_PLANE = slice(0, 2)


class DegreesOfFreedom:
    """Changes from the part's present position.

    A node has five: its position, and the two smaller components of its director, which is then scaled
    back to unit length. Each range of nodes in `rigid` has three, a plane rigid motion. They come last.
    """

    def __init__(self, part: Part, rigid: Sequence[tuple[int, int]]) -> None:
        self.start = part.position.copy()
        self.rigid = [slice(*nodes) for nodes in rigid]
        free = part.mobile > 0
        free[DIRECTOR.start + np.abs(self.start[DIRECTOR]).argmax(axis=0), np.arange(free.shape[1])] = False
        for nodes in self.rigid:
            free[:, nodes] = False
        self.node, self.axis = np.nonzero(free.T)
        self.flat = self.axis * free.shape[1] + self.node
        self.nodal = len(self.node)
        self.size = self.nodal + 3 * len(self.rigid)
        spacing = np.abs(self.start[PLACE, part.columns] - self.start[PLACE, 0]).max()
        lengths = np.concatenate([self.axis < DIRECTOR.start, np.tile([True, True, False], len(rigid))])
        # Powers of two, so that adding one to a position is exact.
        self.central = part.element.components <= DIRECTOR.start
        exponent = CENTRAL_PROBE_EXPONENT if self.central else PROBE_EXPONENT
        self.probe = 2.0 ** (exponent + lengths * np.round(np.log2(spacing)))
        self._colour(part.rows, part.columns, part.element.levels)

    def _colour(self, rows: int, columns: int, levels: int) -> None:
        """Nodes three apart share no element, so one evaluation gives all their columns of the matrix."""
        row, column = np.divmod(self.node, columns)
        slot = np.arange(self.nodal) - np.searchsorted(self.node, self.node)
        plane, level = np.divmod(column, levels)
        number = np.full((rows + 2, columns // levels + 2, levels + 2, NODAL), -1)
        number[row + 1, plane + 1, level + 1, slot] = np.arange(self.nodal)
        around = product(range(2), *(range(3) if count > 1 else [1] for count in (columns // levels, levels)))
        beside = np.concatenate([number[row + i, plane + j, level + k] for i, j, k in around], axis=1)
        later, place = np.nonzero((beside >= 0) & (beside <= np.arange(self.nodal)[:, None]))
        pairs = [np.stack([beside[later, place], later])]
        _, colours = np.unique((row % 3 * 9 + plane % 3 * 3 + level % 3) * NODAL + slot, return_inverse=True)
        self.colours = np.concatenate([colours, np.arange(3 * len(self.rigid))])
        for index, nodes in enumerate(self.rigid):
            own = self.nodal + 3 * index + np.arange(3)
            touching = np.flatnonzero((row == nodes.start // columns - 1) | (row == nodes.stop // columns))
            coupled = np.concatenate([touching, own])
            self.colours[coupled] = self.colours.max() + 1 + np.arange(len(coupled))
            pairs.append(np.sort(np.stack(np.meshgrid(coupled, own)).reshape(2, -1), axis=0))
        self.pairs = np.concatenate(pairs, axis=1)

    def position(self, change: Array) -> tuple[Array, Array]:
        """The position with unit directors, and the directors' lengths before they were scaled."""
        position = self.start.copy()
        position.reshape(-1)[self.flat] += change[: self.nodal]
        places, directors = position[PLACE], position[DIRECTOR]
        for nodes, (x, y, turn) in zip(self.rigid, change[self.nodal :].reshape(-1, 3), strict=True):
            rotation = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
            centre = places[IN_PLANE, nodes].mean(axis=1, keepdims=True)
            places[IN_PLANE, nodes] = centre + rotation @ (places[IN_PLANE, nodes] - centre) + [[x], [y]]
            directors[IN_PLANE, nodes] = rotation @ directors[IN_PLANE, nodes]
        lengths = np.sqrt(np.einsum("in,in->n", directors, directors))
        directors /= lengths
        return position, lengths

    def reduce(self, force: Array, position: Array, lengths: Array) -> Array:
        """The forces conjugate to the degrees of freedom. It overwrites `force`."""
        couples, directors = force[DIRECTOR], position[DIRECTOR]
        couples -= np.einsum("in,in->n", couples, directors) * directors
        couples /= lengths
        reduced = [force.reshape(-1)[self.flat]]
        for nodes in self.rigid:
            x, y, _, director_x, director_y, _ = position[:, nodes]
            force_x, force_y, _, couple_x, couple_y, _ = force[:, nodes]
            moment = (x - x.mean()) @ force_y - (y - y.mean()) @ force_x
            moment += director_x @ couple_y - director_y @ couple_x
            reduced.append(np.array([force_x.sum(), force_y.sum(), moment]))
        return np.concatenate(reduced)

    def stiffness(self, residual: Callable[[Array], Array], change: Array) -> Array:
        """The residual's derivative by finite differences, made symmetric, as LAPACK's upper band."""
        base, colours, probe = residual(change), self.colours, self.probe
        differences = np.zeros((colours.max() + 1, self.size))
        for colour in np.unique(colours):
            step = probe * (colours == colour)
            ahead = residual(change + step)
            differences[colour] = (ahead - residual(change - step)) / 2 if self.central else ahead - base
        first, second = self.pairs
        width = (second - first).max()
        band = np.zeros((width + 1, self.size), order="F")
        band[width + first - second, second] = 0.5 * (
            differences[colours[second], first] / probe[second]
            + differences[colours[first], second] / probe[first]
        )
        return band
