"""The section that says what was simulated, and how much of it."""

from collections import Counter

import pandas as pd

from springback.campaign import Run
from springback.campaign.study.schema import Factor
from springback.report.section import DataTable, Section
from springback.wording import counted, level_name, listed, quantity


def study_section(run: Run, target: str | None) -> Section:
    study, results = run.study, run.results
    solved = results[results["status"] == "done"]
    findings = []
    if len(solved) and target:
        low, high = (
            quantity(value, run.units.get(target, "")) for value in solved[target].agg(["min", "max"])
        )
        extent = f"is {low}" if low == high else f"runs from {low} to {high}"
        findings.append(f"In {counted(len(solved), 'simulated case')}, {target} {extent}.")
    solvers = f"the solver{'s' * (len(study.solvers) > 1)} {listed(study.solvers)}"
    origin = f"the process {study.process} and {solvers}" if study.process else "a user's command"
    constants = pd.DataFrame(
        {
            "parameter": name,
            "value": level_name(value),
            "unit": run.units.get(name, ""),
            "from": "the study" if name in study.fixed else "the default",
        }
        for name, value in run.constants.items()
    )
    factors = pd.DataFrame(
        {"factor": name, "values": _values(factor), "unit": run.units.get(name, "")}
        for name, factor in study.factors.items()
    )
    return Section(
        "The study",
        findings,
        [f"The results are simulated, with {origin}. None is a measurement of a real part."],
        [
            DataTable("Factors", factors),
            DataTable("Sets of cases", _sets(run)),
            *([DataTable("Values that all cases share", constants, folded=True)] if len(constants) else []),
        ],
    )


def _values(factor: Factor) -> str:
    if factor.values is None:
        return f"{factor.min:g} to {factor.max:g}"
    names = [level_name(value) for value in factor.values]
    return ", ".join(names) if len(names) <= 12 else listed(names)


def _sets(run: Run) -> pd.DataFrame:
    counts = Counter((case.set, case.status) for case in run.cases)
    flagged = Counter(case.set for case in run.cases if case.flags)
    designs = run.study.designs
    return pd.DataFrame(
        {
            "set": name,
            "design": designs[name].kind if name in designs else "added",
            **({"solver": run.study.solver_of(name)} if len(run.study.solvers) > 1 else {}),
            "solved": counts[name, "done"],
            "of those, flagged": flagged[name],
            "failed": counts[name, "failed"],
            "not yet solved": counts[name, "missing"],
        }
        for name in dict.fromkeys(case.set for case in run.cases)
    )
