"""Default draw bends beside shops' figures, published trends, and others' Abaqus bends.

None of the sources states its whole set-up, so what is missing is assumed here.
"""

import numpy as np
from jobs import EMPTY, job

from springback import simulate, simulate_settings

BANDS = [
    ("Swagelok MS-13-43", (1, 3), job("304", 6, 1, 15, **EMPTY)),
    ("Swagelok MS-13-43", (1, 3), job("316L", 12, 1.5, 38, **EMPTY)),
    ("JD Squared Model 32", (3, 4), job("E235", 38.1, 3.05, 140, **EMPTY)),
    ("JD Squared Model 32", (6, 8), job("4130", 38.1, 3.05, 140, **EMPTY)),
    ("Lee and Van Tyne 2007", (1.46, 1.8), job("E235", 76.2, 2, 144)),
    ("Kitplanes", (8, 8), job("4130", 22.2, 1.24, 89, 98, **EMPTY)),
]
LI_2012 = job("6061-T4", 50.8, 0.889, 101.6, 45)
TRENDS = [
    ({"die_clearance": 0.2}, "rises"),
    ({"bend_radius": 127}, "rises"),
    ({"pressure_die_friction": 0.3}, "rises"),
    ({"pressure_die_boost": 1.2}, "rises"),
    ({"mandrel_position": 7}, "falls"),
    ({"mandrel_balls": 5}, "falls"),
    ({"friction": 0.2, "pressure_die_friction": 0.1}, "falls"),
]
ANGLES = [10, 20, 45, 90, 120, 180]
ABAQUS = {
    (14.9, 0.68, 51.6): [3.27, 4.08, 5.45, 7.11, 8.14, 9.98],
    (7.4, 0.57, 12.8): [3.13, 3.72, 4.76, 5.96, 6.30, 6.74],
}
"""Shortfalls of Ti-6Al-4V tubes, simulated in github.com/bailizhidi/Tube-Bending-and-Springback."""


def shortfall(values):
    return simulate("tube-draw", **values).outputs["shortfall"]


def main():
    for source, band, values in BANDS:
        print(source, *values.values(), f"band {band}: {shortfall(values):.2f}", flush=True)
    usual = shortfall(LI_2012)
    for change, published in TRENDS:
        print(change, published, f"{shortfall(LI_2012 | change) / usual - 1:+.1%}", flush=True)
    for tube, theirs in ABAQUS.items():
        values = job("Ti-6Al-4V", *tube, youngs_modulus=110_000, poisson_ratio=0.39)
        del values["bend_angle"]
        ours = [bend.outputs["shortfall"] for bend in simulate_settings("tube-draw", ANGLES, **values)]
        print(tube, "theirs", theirs, "ours", np.round(ours, 2), flush=True)


if __name__ == "__main__":
    main()
