"""The solver-neutral outcome of one bend. It holds enough to measure new outputs without solving."""

from dataclasses import dataclass, field
from typing import Any

from springback.arrays import Array


@dataclass(frozen=True)
class Surface:
    """The mid-surface on the solver's grid."""

    points: Array
    """(rows, columns, 3)."""
    thickness: Array
    """(rows, columns), at the points."""
    fibres: Array | None = None
    """(rows, columns, 3): from face to face along what was the normal, if the solver lets that lean."""


@dataclass(frozen=True)
class History:
    """Samples over the forming stages, for the modelled share of the part."""

    progress: Array
    """The number of stages done: 0.5 is half-way through the first stage's travel."""
    loads: dict[str, Array]
    """By tool, (samples, 3): the force in x and y, and the moment about the pivot, that it exerts."""
    energies: dict[str, Array] = field(default_factory=dict)
    """Whichever the solver knows, in N mm: the tools' work, and internal, kinetic, hourglass and the like."""
    centre_lines: Array | None = None
    """(samples, rows, 2): x and y of the blank's centre line."""


@dataclass(frozen=True)
class Result:
    stations: Array
    """The x of each row on the straight blank."""
    loaded: Surface
    unloaded: Surface
    history: History
    doubts: dict[str, str] = field(default_factory=dict)
    """Numerical doubts by name, each with its evidence."""
    details: dict[str, Any] = field(default_factory=dict)
    """Settings and counts, as JSON values: `seconds`, `elements`, `element_size` and the solver's own."""
    unreliable: dict[str, str] = field(default_factory=dict)
    """What the solver is known to get wrong, such as the `section`, with the reason. It is not measured."""
    poses: dict[str, tuple[float, float, float]] = field(default_factory=dict)
    """Where the bend left tools, if the solver says: the travel in x and y, and the turn in radians."""

    def __repr__(self) -> str:
        rows, columns = self.loaded.thickness.shape
        return f"<Result on {rows} x {columns} points, with {len(self.history.progress)} samples>"
