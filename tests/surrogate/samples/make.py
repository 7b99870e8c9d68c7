"""Writes sample model files, of invented bends, with what they predict.

Run it once for each new format version. The samples of a released version are never written again.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from springback.correction.model.bend_model import FORMAT_VERSION
from springback.workflows.fitting import fit
from springback.workflows.prediction import predict
from springback.workflows.transferring import transfer

INPUTS = ["yield_strength", "bend_angle"]


def bends(count, seed):
    strength, angle = np.random.default_rng(seed).uniform([300, 15], [500, 30], (count, 2)).T
    springback = strength / 60 + angle / 25
    angles = {
        "springback": springback,
        "distortion": angle / 2,
        "loaded_angle": 0.99 * angle,
        "final_angle": 0.99 * angle - springback,
    }
    ratio = angles["final_angle"] / angles["loaded_angle"]
    return pd.DataFrame(
        {"yield_strength": strength, "bend_angle": angle, **angles, "springback_ratio": ratio}
    )


def models():
    table = bends(10, 0).assign(flags=["wrinkling"] + [""] * 9)
    source = fit(table, INPUTS, list(table.columns[2:-1]), process="tube-pure")
    shop = bends(4, 1).eval("final_angle = 0.97 * final_angle")
    yield "transferred", transfer(source, shop[[*INPUTS, "final_angle"]])
    for family in ("mlp", "knn", "svr", "tree"):
        yield family, fit(table, INPUTS, "springback", model=family, via="final_angle", averaged_samples=0)


if __name__ == "__main__":
    for name, model in models():
        path = model.save(Path(__file__).with_name(f"v{FORMAT_VERSION}-{name}.sbm"))
        predicted = predict(path, bends(3, 2)[INPUTS]).drop(columns="prediction_notes")
        predicted.to_csv(path.with_suffix(".csv"), index=False, lineterminator="\n")
