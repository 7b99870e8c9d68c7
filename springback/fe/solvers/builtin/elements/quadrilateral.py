"""What the shell and the solid share: four corners, and the geometry at their centre.

Corners 0 to 3 are the owning node, the node in the next row, that one's neighbour, and the owner's. Their
values are kept as modes: the first corner's, the differences along and across, and the twist.
"""

import math
from typing import NamedTuple

from numba import uintp

from springback.arrays import Array
from springback.fe.compiled.blocks import LANES, Record, lanes
from springback.fe.compiled.jit import inline, kernel
from springback.fe.compiled.vectors import Vector, read, write

FIELDS = {
    "active": lanes(),  # 1, or 0 for an idle element
    "metric": lanes(3),  # strain measures are those of the last step
    "stretch_hourglass": lanes(2),
    "stretch_resistance": lanes(2),
    "internal_energy": lanes(),
    "hourglass_energy": lanes(),
}
MASS_MARGIN = 1.2
"""Over the mass at which a wave takes one step to cross an element. Contact springs use up the rest."""


class Frame(NamedTuple):
    """Orthonormal axes, the first along the tangent a1. An idle element's is zero, so it has no strain."""

    first: float
    """1 / a1.a1"""
    second: float
    """The same for the part of a2 that is square to a1."""
    skew: float
    """a1.a2 / a1.a1"""


@inline
def nodal_vector(nodal: Array, node: int) -> Vector:
    # A signed index might be negative, and the check for that stops vectorisation.
    return read(nodal, uintp(node))  # type: ignore[arg-type]


@inline
def modes(nodal: Array, node: int, columns: int) -> tuple[Vector, Vector, Vector, Vector]:
    first, fourth = nodal_vector(nodal, node), nodal_vector(nodal, node + 1)
    second, third = nodal_vector(nodal, node + columns), nodal_vector(nodal, node + columns + 1)
    twist = (third - fourth) - (second - first)
    return first, (second - first) + 0.5 * twist, (fourth - first) + 0.5 * twist, twist


@kernel
def gather_directors(work: Record, directors: Array, start: int, columns: int) -> None:
    for lane in range(LANES):
        first, along, across, twist = modes(directors, start + lane, columns)
        write(work.director_first, lane, first)
        write(work.director_along, lane, along)
        write(work.director_across, lane, across)
        write(work.director_twist, lane, twist)


@kernel
def gather_places(work: Record, places: Array, start: int, columns: int) -> None:
    for lane in range(LANES):
        first, along, across, twist = modes(places, start + lane, columns)
        write(work.first, lane, first)
        write(work.along, lane, along)
        write(work.across, lane, across)
        write(work.twist, lane, twist)


@inline
def stretching(element: Record, lane: int, a1: Vector, a2: Vector) -> tuple[Vector, Frame, float, float]:
    """From the tangents: the strain increment, the frame that it is in, the area and its inverse."""
    g11, g22, g12, active = a1 @ a1, a2 @ a2, a1 @ a2, element.active[lane]
    change = increment(element.metric, lane, Vector(0.5 * g11, 0.5 * g22, g12))
    g11, g22 = g11 + (1 - active), g22 + (1 - active)  # an idle element may have no size
    area = math.sqrt(g11 * g22 - g12 * g12)
    inverse_g11, inverse_area = active / g11, active / area
    frame = Frame(inverse_g11, g11 * inverse_area * inverse_area, g12 * inverse_g11)
    return to_frame(change, frame, inverse_area), frame, area, inverse_area


@inline
def increment(field: Array, lane: int, value: Vector) -> Vector:
    change = value - read(field, lane)
    write(field, lane, value)
    return change


@inline
def to_frame(tensor: Vector, frame: Frame, inverse_area: float) -> Vector:
    """Covariant components to orthonormal ones."""
    (e11, e22, e12), skew = tensor, frame.skew
    return Vector(
        e11 * frame.first,
        (e22 - skew * (e12 - skew * e11)) * frame.second,
        (e12 - 2 * skew * e11) * inverse_area,
    )


@inline
def from_frame(tensor: Vector, frame: Frame, area: float) -> Vector:
    """The transpose of `to_frame`, times the area."""
    (s11, s22, s12), skew = tensor, frame.skew
    second = area * s22 * frame.second
    return Vector(area * s11 * frame.first + skew * (skew * second - 2 * s12), second, s12 - skew * second)


@inline
def spread(
    corners: Array,
    lane: int,
    along: Vector,
    across: Vector,
    twist: Vector,
    edges: tuple[Vector, Vector, Vector],
) -> None:
    """Forces conjugate to the modes go to the corners. `edges` are further forces on corners 0, 1 and 3."""
    on_first, on_second, on_fourth = edges
    diagonal, other = 0.5 * (along + across), 0.5 * (along - across)
    write(corners[0], lane, twist - diagonal + on_first)
    write(corners[1], lane, other - twist + on_second)
    write(corners[2], lane, twist + diagonal)
    write(corners[3], lane, on_fourth - other - twist)


@kernel
def add_corners(nodal: Array, corners: Array, start: int, columns: int) -> None:
    offsets = (0, columns, columns + 1, 1)
    # Always LANES. Given a constant, the compiler would unroll the short loop and not vectorise it.
    count = min(LANES, nodal.shape[1])
    for corner in range(4):
        for axis in range(len(nodal)):
            for lane in range(count):
                nodal[axis, uintp(start + offsets[corner] + lane)] += corners[corner, axis, lane]


@inline
def stable_masses(element: Record, lane: int, stiffness: float) -> tuple[float, float, float]:
    """The area, and a corner's mass at which waves along, and waves across, take over a step to cross it.

    `stiffness` is the waves' modulus times the thickness.
    """
    half_g11, half_g22, g12 = read(element.metric, lane)
    area = math.sqrt(4 * half_g11 * half_g22 - g12 * g12)
    scale = MASS_MARGIN * stiffness / (2 * area)
    return area, scale * half_g22, scale * half_g11
