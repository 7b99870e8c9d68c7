"""What is noted after each run of steps, and the History that the notes make."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from springback.arrays import Array
from springback.fe.model import History, Model
from springback.fe.solvers.builtin.explicit.masses import kinetic_energy
from springback.fe.solvers.builtin.grids import as_grid, node_grid
from springback.fe.solvers.builtin.memory import PLACE, Part

SWING = 0.16
"""The share of a stage's steps that the blank's slowest swing takes, at the usual pace."""


class Motion(NamedTuple):
    """Of the rows that are awake."""

    kinetic: float
    """The kinetic energy, without that of `sliding` along the blank's own line."""
    sliding: float
    momentum_flux: float
    """In N: the largest mass for each length, times the square of its sliding speed."""
    speed: float
    """The root mean square, in mm for each step."""


class Sample(NamedTuple):
    stage: int
    done: float
    """The share of that stage."""
    steps: int
    impulse: Array
    """(tools, 3): the sum of the loads that they exerted in those steps."""
    line: Array
    directions: Array
    """Along the centre line, as complex numbers of length 1."""
    motion: Motion
    energies: dict[str, float]


def directions_of(line: Array) -> Array:
    chords = np.gradient(line @ [1, 1j])
    return np.asarray(chords / np.abs(chords))


def motion_of(part: Part, directions: Array, spacing: Array, first_row: int) -> Motion:
    mass, velocity = node_grid(part, part.mass), as_grid(part, part.velocity[PLACE])
    mean = np.einsum("rc,rca->ra", mass, velocity[..., :2]) @ [1, 1j] / mass.sum(axis=1)
    twice_sliding = (part.row_mass * (mean / directions).real ** 2)[first_row:]
    resting = np.einsum("rc,rca->", mass[:first_row], velocity[:first_row] ** 2) / 2
    whole, sliding = max(kinetic_energy(part) - resting, 0.0), twice_sliding.sum() / 2
    speed = np.sqrt(2 * whole / part.row_mass[first_row:].sum())
    return Motion(whole - sliding, sliding, (twice_sliding / spacing[first_row:]).max(), speed)


def _mean_loads(samples: list[Sample], before: Array, slowness: float) -> Array:
    """For one stage, after the loads `before` it. The mean over a swing of the blank is free of its inertia.

    The mean is centred, so it narrows towards the stage's end, down to the last sample alone. At the start,
    where the tools still speed up, loads lie on a line to the first whole mean.
    """
    steps, done = np.array([(sample.steps, sample.done) for sample in samples]).T
    times = np.cumsum([0, *steps])
    impulses = np.cumsum([0 * before, *(sample.impulse for sample in samples)], axis=0)
    now, swing = times[1:], min(SWING / slowness, 1) * times[-1]
    reach = np.maximum(np.minimum(swing / 2, times[-1] - now), steps)
    first, last = now - reach, np.minimum(now + reach, times[-1])
    earlier, later = np.apply_along_axis(partial(np.interp, [first, last], times), 0, impulses)
    loads = (later - earlier) / (last - first)[:, None, None]
    whole = int(np.argmax(first >= 0))
    loads[:whole] = before + (done[:whole] / done[whole])[:, None, None] * (loads[whole] - before)
    return np.asarray(loads)


def history_of(model: Model, samples: Sequence[Sample], slowness: float) -> History:
    stages, loads = np.array([sample.stage for sample in samples]), np.zeros((1, len(model.tools), 3))
    for _, own in groupby(samples, key=lambda sample: sample.stage):
        loads = np.concatenate([loads, _mean_loads(list(own), loads[-1], slowness)])
    return History(
        progress=stages + np.round([sample.done for sample in samples], 12),
        loads={tool.name: loads[1:, index] for index, tool in enumerate(model.tools)},
        energies={name: np.array([one.energies[name] for one in samples]) for name in samples[0].energies},
        centre_lines=np.array([sample.line for sample in samples]),
    )
