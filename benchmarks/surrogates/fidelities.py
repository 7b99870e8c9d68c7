"""Six runs on CalculiX with many on `builtin`, against 25 on CalculiX alone. It needs CalculiX.

python benchmarks/surrogates/fidelities.py [--alone]    with that option it only solves the 25 and the tests
"""

import sys
import tomllib

import pandas as pd
from studies import FOLDER, JOBS, PROJECT
from suite import fitted, results, sampled

from springback import load_model, predict, run_study

CASE = tomllib.loads((PROJECT / "cases" / "two-solvers.toml").read_text())
ALONE = {name: CASE[name] for name in ("process", "fixed", "factors")} | {
    "solver": "calculix",
    "design": {"train": sampled("lhs", 25), "test": sampled("random", 15)},
}
OUTPUTS = ["springback", "final_angle", "peak_force"]


def errors(model, tests):
    found = predict(model, tests[list(CASE["factors"])])
    for name in OUTPUTS:
        true = tests[name].to_numpy()
        yield (name, "error"), (found[f"{name}_predicted"] - true).abs().mean()
        yield (name, "inside"), ((found[f"{name}_low"] <= true) & (true <= found[f"{name}_high"])).mean()


def main():
    costly = results("calculix-alone", ALONE).query("status == 'done' and flags == ''")
    if "--alone" in sys.argv:
        return
    train, tests = (costly[costly["set"] == name] for name in ("train", "test"))
    run = run_study(CASE | {"design": {"train": CASE["design"]["train"]}}, FOLDER / "two-solvers", jobs=JOBS)
    cheap, chosen = (run.results[run.results["set"] == name] for name in ("train", "adaptive"))
    models = {
        "builtin alone": fitted(cheap.drop(columns="estimate"), ALONE),
        "the 6 on CalculiX alone": fitted(chosen.drop(columns="estimate"), ALONE),
        f"{len(train)} on CalculiX alone": fitted(train, ALONE),
        "builtin and 6 on CalculiX": load_model(run.folder),
    }
    table = pd.DataFrame({name: dict(errors(model, tests)) for name, model in models.items()})
    print(f"On {len(tests)} other runs of CalculiX", table.T.round(4).to_string(), sep="\n")


if __name__ == "__main__":
    main()
