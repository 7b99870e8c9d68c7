"""Adaptive designs beside Latin hypercubes of the same size, scored on the suite's runs of air-mild."""

import pandas as pd
from studies import FOLDER, JOBS, sound
from suite import DEVELOPMENT, results

from springback import predict, run_study

STUDY, START, RUNS, SEEDS = DEVELOPMENT["air-mild"], 12, 28, range(10, 13)


def error(runs, seed):
    keys = {"design": {"train": {"kind": "lhs", "runs": runs, "seed": seed}}}
    keys |= {"adaptive": {"budget": RUNS - runs, "seed": seed}} if runs < RUNS else {}
    run = run_study(STUDY | keys, FOLDER / f"adaptive-{runs}-{seed}", jobs=JOBS)
    found = predict(run.folder, sound(results("air-mild", STUDY))[[*STUDY["factors"], "springback"]])
    return (found["springback_predicted"] - found["springback"]).abs().mean()


if __name__ == "__main__":
    table = pd.DataFrame(
        {"Latin hypercube": error(RUNS, seed), "adaptive": error(START, seed)} for seed in SEEDS
    )
    table.loc["mean"] = table.mean()
    print(table.round(4).to_string())
