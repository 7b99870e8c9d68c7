"""Cross-sections of blanks, in the y-z plane and centred on the x axis. The bend's plane is z = 0."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from springback.arrays import Array
from springback.fe.model.checks import check, check_positive

CORNER_ELEMENTS = 3


@dataclass(frozen=True)
class RoundTube:
    outer_diameter: float
    thickness: float
    closed: ClassVar[bool] = True
    """Whether the wall goes all the way round. Its half then runs from the ridge at +y to that at -y."""

    def __post_init__(self) -> None:
        check_positive("the tube", outer_diameter=self.outer_diameter, thickness=self.thickness)
        check(self.thickness < self.outer_diameter / 2, "the tube's wall leaves it no bore")

    @property
    def corner_radius(self) -> float:
        """Of the outside."""
        return self.outer_diameter / 2

    @property
    def depth(self) -> float:
        """The extent in y."""
        return self.outer_diameter

    @property
    def width(self) -> float:
        """The extent in z."""
        return self.outer_diameter

    @property
    def gyration_radius(self) -> float:
        return (self.outer_diameter - self.thickness) / 2 / math.sqrt(2)

    def half(self, size: float) -> tuple[Array, Array]:
        """Points (y, z) of the mid-surface with z >= 0, about `size` apart, and the outward normals there."""
        # Counted on the outside, so that a size in proportion to the diameter always gives one count.
        quarter = max(3, round(math.pi * self.outer_diameter / 4 / size))
        angles = np.linspace(0, math.pi, 2 * quarter + 1)
        normals = np.column_stack([np.cos(angles), np.sin(angles)])
        normals[-1, 1] = 0
        return (self.outer_diameter - self.thickness) / 2 * normals, normals


@dataclass(frozen=True)
class RectangularTube:
    depth: float
    width: float
    thickness: float
    corner_radius: float
    closed: ClassVar[bool] = True

    def __post_init__(self) -> None:
        check_positive("the tube", depth=self.depth, width=self.width, thickness=self.thickness)
        fits = self.thickness <= self.corner_radius < min(self.depth, self.width) / 2
        check(fits, "the tube's corner radius must be a wall or more, and leave it flat sides")

    @property
    def gyration_radius(self) -> float:
        depth, width = self.depth - self.thickness, self.width - self.thickness
        return depth * math.sqrt((depth + 3 * width) / (12 * (depth + width)))

    def half(self, size: float) -> tuple[Array, Array]:
        flats = (self.depth / 2 - self.corner_radius, self.width / 2 - self.corner_radius)
        points, normals = quarter_outline(self.corner_radius - self.thickness / 2, flats, size)
        return np.vstack([points, points[-2::-1] * [-1, 1]]), np.vstack([normals, normals[-2::-1] * [-1, 1]])


def bending_length(tube: RoundTube | RectangularTube) -> float:
    """How far along the tube a local bend of the wall reaches."""
    return math.sqrt((tube.depth - tube.thickness) / 2 * tube.thickness)


def quarter_outline(radius: float, flats: tuple[float, float], size: float) -> tuple[Array, Array]:
    """Points and outward normals of a rounded rectangle, from +y to +z. `flats` are half-sides."""
    angles = np.linspace(0, math.pi / 2, CORNER_ELEMENTS + 1)
    side, flange = (np.linspace(0, flat, math.ceil(flat / size - 1e-9) + 1)[:-1] for flat in flats)
    angles = np.concatenate([0 * flange, angles, np.full_like(side, math.pi / 2)])
    core = (
        [(flats[0], z) for z in flange]
        + [flats] * (CORNER_ELEMENTS + 1)
        + [(y, flats[1]) for y in side[::-1]]
    )
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.array(core) + radius * normals, normals


@dataclass(frozen=True)
class Flat:
    """A strip or sheet in the plane y = 0. Its `width` is the whole part's, and its normals point to +y."""

    thickness: float
    width: float
    closed: ClassVar[bool] = False

    def __post_init__(self) -> None:
        check_positive("the strip", thickness=self.thickness, width=self.width)

    @property
    def depth(self) -> float:
        return self.thickness

    @property
    def gyration_radius(self) -> float:
        return self.thickness / math.sqrt(12)

    def half(self, size: float) -> tuple[Array, Array]:
        """Little changes across a strip, so its elements are three times as wide as long."""
        return self.across(self.width / 2, max(4, math.ceil(self.width / 2 / (3 * size))))

    @staticmethod
    def across(width: float, elements: int) -> tuple[Array, Array]:
        z = np.linspace(0, width, elements + 1)
        return np.column_stack([np.zeros_like(z), z]), np.tile([1.0, 0.0], (elements + 1, 1))


Tube = RoundTube | RectangularTube
Section = Tube | Flat
