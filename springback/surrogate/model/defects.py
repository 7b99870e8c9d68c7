"""Where parts are scrap: the chance of each flag, from the inputs."""

from dataclasses import dataclass

import numpy as np

from springback.arrays import Array
from springback.surrogate.kriging.posterior import squared_distances
from springback.surrogate.regressors.predictors import UncertainPredictor

RISKY = 0.1
"""From this chance on, a prediction has a note and a search keeps clear."""


@dataclass(frozen=True)
class Margin:
    """A flag that is raised when an output passes a limit. It learns log(output / limit) from all runs."""

    flag: str
    output: str
    predictor: UncertainPredictor
    seen: bool
    """Whether any run had the flag."""
    shift: float = 0.0
    """By which measurements, or a costlier solver, raise that logarithm."""

    def chance(self, x: Array) -> Array:
        """A logistic error, which has 1.8 times the spread: few runs leave a Gaussian process too sure."""
        mean, spread = self.predictor.with_spread(x)
        return np.asarray(0.5 + 0.5 * np.tanh((mean + self.shift) / (2 * spread)))


@dataclass(frozen=True)
class DefectZone:
    """A defect with no output behind it, such as a failed solve. Each run with it has a zone around it."""

    flag: str
    scale: Array
    centres: Array
    radii: Array
    seen = True

    @classmethod
    def around(cls, flag: str, flagged: Array, sound: Array, scale: Array) -> "DefectZone":
        centres, others = flagged / scale, sound / scale
        nearest = np.sqrt([((others - centre) ** 2).sum(axis=1).min(initial=np.inf) for centre in centres])
        return cls(flag, scale, centres, np.maximum(0.9 * nearest, 0.05))

    def chance(self, x: Array) -> Array:
        """A rule of thumb: a half about midway to the nearest sound run, and `RISKY` just short of it."""
        middle = self.centres.mean(axis=0)
        squares = squared_distances(x / self.scale - middle, self.centres - middle) / self.radii**2
        return np.asarray(1 / (1 + (1 / RISKY - 1) * squares.min(axis=1) ** 2))


def chance_column(flag: str) -> str:
    return f"{flag.removeprefix('a ').replace(' ', '_')}_chance"
