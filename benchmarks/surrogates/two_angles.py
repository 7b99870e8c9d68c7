"""A transfer from two bends of one tube, at 20 and 120 degrees, to its other angles, in SIMULATED shops."""

import numpy as np
import pandas as pd
from shops import NOISE, as_built, errors
from suite import kept

from springback import fit, simulate_settings
from springback.fe.processes import get_process

PROCESS, SHOPS, DRAWS = "tube-draw", 5, 6
TRIED, OTHERS = [20, 120], [10, 45, 70, 90, 150]
TUBES = {
    "E235": {"material": "E235", "outer_diameter": 20, "wall_thickness": 2, "bend_radius": 50},
}


def bends(angles, values):
    values = {name: value for name, value in values.items() if name != "bend_angle"}
    return pd.DataFrame(each.outputs for each in simulate_settings(PROCESS, angles, **values))


def shop_bends(name, runs):
    usual, loads = get_process(PROCESS).resolve(TUBES[name]), runs["torque"] / runs["torque"].mean()
    for shop in range(SHOPS):
        built = as_built(PROCESS, [shop, *name.encode()])
        rows = [
            built(usual | {"bend_angle": angle}, load, usual["wall_thickness"])
            for angle, load in zip(runs["bend_angle"], loads, strict=True)
        ]
        true = bends([row["bend_angle"] for row in rows], rows[0])["final_angle"]
        yield from runs[["bend_angle"]].assign(shop=shop, final_angle=true).to_dict("records")


def scores(name):
    angles = TRIED + OTHERS
    runs = kept(f"angles-{name}", lambda: bends(angles, TUBES[name]).assign(bend_angle=angles))
    outputs = "springback,loaded_angle,final_angle,shortfall,torque"
    source = fit(runs, "bend_angle", outputs, process=PROCESS, fixed=TUBES[name])
    for shop, rows in kept(f"angles-{name}-shops", lambda: shop_bends(name, runs)).groupby("shop"):
        true = rows.drop(columns="shop")
        for draw in range(DRAWS):
            noise = np.random.default_rng([shop, draw]).normal(0, NOISE[PROCESS], len(true))
            noisy = true["final_angle"] + noise
            line = np.polyval(np.polyfit(TRIED, noisy[:2], 1), OTHERS)
            others = (each[2:].reset_index(drop=True) for each in (true, noisy))
            found = errors(source, true.assign(final_angle=noisy)[:2], *others)
            yield found | {"straight line": np.abs(line - true["final_angle"][2:]).mean()}


if __name__ == "__main__":
    print(pd.DataFrame({name: pd.DataFrame(scores(name)).mean() for name in TUBES}).T.round(3).to_string())
