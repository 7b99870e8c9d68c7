"""The simulated data that the surrogate benchmarks share. It is solved once, into out/benchmarks.

SPRINGBACK_BENCHMARKS names another folder, and SPRINGBACK_JOBS limits the cores.
"""

import os
import runpy
from pathlib import Path

import pandas as pd

from springback.campaign import add_cases, open_run
from springback.campaign.study.design_rows import design_factor
from springback.doe import make_design
from springback.workflows.studies.running import run_study

PROJECT = Path(__file__).resolve().parents[2]
FOLDER = Path(os.environ.get("SPRINGBACK_BENCHMARKS", PROJECT / "out" / "benchmarks"))
JOBS = int(os.environ.get("SPRINGBACK_JOBS", 0)) or None
PAPER = (PROJECT / "cases" / "tube-7075.toml").read_text()
DIE_ANGLE = (PROJECT / "cases" / "die-angle" / "study.toml").read_text()
SHOP = runpy.run_path(str(PROJECT / "cases" / "die-angle" / "simulated_shop.py"))


def solved(name, text):
    """The run of this study file. What its folder holds already is not solved again."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    file = FOLDER / f"{name}.toml"
    if (FOLDER / name / "results.csv").exists() and file.read_text() == text:
        return open_run(FOLDER / name)
    file.write_text(text)
    return run_study(file, FOLDER / name, jobs=JOBS)


def paper_study():
    return solved("paper", PAPER)


def with_designs(text, designs):
    return text[: text.index("[design.")] + designs


def sound(results):
    return results[(results["status"] == "done") & (results["flags"] == "")]


def extra_cases(name, text, rows):
    """The results of these rows, solved in a folder of their own under the study's fixed values."""
    solved(name, with_designs(text, '[design.train]\nkind = "random"\nruns = 1\n'))
    cases = add_cases(FOLDER / name, "extra", rows, JOBS).cases
    found = [next(case for case in cases if case.set == "extra" and case.factors == row) for row in rows]
    return pd.DataFrame({**c.outputs, "status": c.status, "flags": ";".join(c.flags)} for c in found)


def shop(name, text, run, count):
    """Random settings of a study, with the simulated shop's true final angle."""
    factors = {factor: design_factor(given) for factor, given in run.study.factors.items()}
    settings = make_design("random", factors, count, seed=77)
    angle = {"bend_angle": run.constants["bend_angle"]} if "bend_angle" in run.constants else {}
    results = extra_cases(name, text, [SHOP["as_built"](angle | row) for row in settings.to_dict("records")])
    return settings.assign(final_angle=results["final_angle"]).loc[sound(results).index]
