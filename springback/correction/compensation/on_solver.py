"""Compensation by a search on the solver."""

from collections.abc import Sequence
from typing import Any

from springback.correction.compensation.goal import Compensation, Goal, broken_limits, reasons, refuse_given
from springback.correction.compensation.setting_search import TOLERANCE, SettingSearch, search_settings
from springback.errors import InputError
from springback.fe.processes.process import Process


def searches_on_solver(
    process: Process, goals: Sequence[Goal], values: dict[str, Any], solver: str
) -> list[SettingSearch]:
    """For one part, still to be run."""
    angles = [goal.final_angle for goal in goals if goal.final_angle is not None and not goal.minimise]
    if len(angles) < len(goals):
        raise InputError("choosing the best settings needs a model. Run a study, and give its model.sbm.")
    refuse_given(process.setting, values)
    return search_settings(process, values, angles, solver)


def on_solver(search: SettingSearch, goal: Goal) -> Compensation:
    process, resolved = search.process, search.process.resolve(search.values)
    setting = search.run()
    simulation, half = search.solved[setting], TOLERANCE / search.slope()
    if broken := broken_limits(simulation, goal.limits):
        raise InputError(
            f"at {process.setting} = {setting:.5g}, {'; '.join(broken)}. Change other values, or let a "
            "study's model choose them."
        )
    found = {name: resolved[name] for name in search.values} | {process.setting: setting}
    assumed = process.assumed(found)
    return Compensation(
        process.setting,
        found,
        (setting - half, setting + half),
        "the search's tolerance, without the simulation's own error",
        simulation.outputs,
        {**process.units, **{name: process.parameter(name).unit for name in (*found, *assumed)}},
        reasons(simulation),
        assumed=assumed,
    )
