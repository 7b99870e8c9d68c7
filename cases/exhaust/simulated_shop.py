"""Writes simulated-trials.csv and simulated-first-part.csv. This "shop" is a simulation, not a measurement.

It moves a tube as a bender does, with one solve for each bend, and shares no geometry with `springback part`.
"""

from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.transform import Rotation

import springback

HERE = Path(__file__).parent
TUBE = {"material": "409", "outer_diameter": 38.1, "wall_thickness": 1.5, "bend_radius": 76.2}


@dataclass
class Shop:
    tube: dict
    zero: float = 0.0
    """The die turns by this much less than its setting."""
    gain: float = 1.0
    feed_gain: float = 1.0
    rotation_gain: float = 1.0
    solved: dict = field(default_factory=dict)

    def bend(self, setting):
        if setting not in self.solved:
            angle = self.gain * setting - self.zero
            self.solved[setting] = springback.simulate("tube-draw", bend_angle=angle, **self.tube)
        return self.solved[setting]

    def trials(self, *settings):
        outputs = pd.DataFrame([self.bend(setting).outputs for setting in settings])
        return outputs[["final_angle", "elongation", "final_radius"]].assign(bend_angle=settings)

    def straights(self, program):
        """(straights, 2, 3): two points on each axis of the part that a program's table gives.

        The tube comes along +x past the tangent point, and the die's axis is towards -y.
        """
        marks, left = np.zeros((0, 3)), program["cut_length"].iloc[0]
        for feed, rotation, setting in program[["feed", "rotation", "angle"]].to_numpy()[:-1]:
            feed *= self.feed_gain
            marks = np.vstack([marks, np.zeros(3)]) + np.array([feed, 0, 0])
            marks = Rotation.from_euler("x", self.rotation_gain * rotation, degrees=True).apply(marks)
            marks, used = swung(np.vstack([marks, np.zeros(3)]), self.bend(setting))
            left -= feed + used
        return np.vstack([marks, [0, 0, 0], [-left, 0, 0]]).reshape(-1, 2, 3)

    def points(self, program):
        """What a measuring arm gives: the ends, and where the axes come nearest to each other."""
        straights = self.straights(program)
        corners = []
        for (a, b), (c, d) in pairwise(straights):
            s, t = np.linalg.lstsq(np.column_stack([b - a, c - d]), c - a)[0]
            corners.append((a + s * (b - a) + c + t * (d - c)) / 2)
        return np.array([straights[0, 0], *corners, straights[-1, 1]])


def swung(marks, bend):
    """Where marks on the front of the tube are after a bend, and the length of tube that the bend used."""
    stations, (loaded, released) = bend.result.stations, bend.centre_lines
    used = loaded[0, 0] - stations[0]
    # In the bend's plane as complex numbers, a straight leg is direction * station + origin.
    fed, clamped = (
        np.polyfit(stations[rows], released[rows] @ [1, 1j], 1) for rows in (slice(3), slice(-3, None))
    )
    places = clamped[0] / abs(clamped[0]) * (marks[:, :2] @ [1, 1j] - stations[-1]) + released[-1] @ [1, 1j]
    places = (places - released[0] @ [1, 1j]) * abs(fed[0]) / fed[0] + stations[0] + used
    return np.column_stack([places.real, places.imag, marks[:, 2]]), used


def held_anyhow(points, seed=0, noise=0.0):
    random = np.random.default_rng(seed)
    moved = Rotation.from_rotvec(random.normal(size=3)).apply(points) + random.uniform(-500, 500, 3)
    return pd.DataFrame(moved + random.normal(0, noise, moved.shape), columns=["x", "y", "z"])


def other_shop(tube, **material):
    """Another batch, more friction, and a machine whose axes are all a little off."""
    return Shop(
        tube | material | {"friction": 0.14}, zero=0.4, gain=0.997, feed_gain=1.001, rotation_gain=0.998
    )


if __name__ == "__main__":
    shop = other_shop(TUBE, yield_strength=410, tensile_strength=505)
    trials = shop.trials(20, 120)[["bend_angle", "final_angle", "elongation"]].round(2)
    first = springback.part(HERE / "drawing.csv", trials=trials, **TUBE)
    points = held_anyhow(shop.points(first.table()), noise=0.02).round(2)
    for name, table in (("trials", trials), ("first-part", points)):
        table.to_csv(HERE / f"simulated-{name}.csv", index=False, lineterminator="\n")
