"""Corrects a model of the simulation with measurements, and holds the result against both controls."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from springback.arrays import Array
from springback.correction.model.angles import rederived
from springback.correction.model.bend_model import BendModel
from springback.correction.model.measurements import Measurements, read_measurements
from springback.correction.transfer.arms import MeasuredOutput, measured_output
from springback.correction.transfer.lone_rows import without_outvoted
from springback.correction.transfer.plausibility import check_plausible
from springback.errors import InputError, unknown_name
from springback.surrogate.model.inputs import Input, Space
from springback.surrogate.model.steps import Learned
from springback.surrogate.model.surrogate import Rows
from springback.surrogate.scores import scores
from springback.surrogate.validation import (
    FEWEST_SETTINGS,
    interval_kind,
    interval_width,
    setting_error,
    tie_ratio,
)
from springback.tables import Table

METHODS = ("discrepancy", "fine-tune")


def transfer_table(
    given: BendModel, table: Table, values: Mapping[str, Any], method: str, group: Sequence[str], seed: int
) -> BendModel:
    if method not in METHODS:
        raise InputError(unknown_name("method", method, METHODS))
    source = (given.source or given).with_all_angles()
    read = read_measurements(source, table, values, group)
    read = without_outvoted(
        read, [measured_output(source, read.rows, name, seed) for name in read.rows.outputs]
    )
    measured, notes = _with_enough_settings(read), list(read.notes)
    notes += [
        f"{name} is measured at too few settings to be corrected."
        for name in read.rows.outputs
        if name not in measured.outputs
    ]
    if given.source:
        notes.append("The model's earlier measurements are replaced. To keep them, add them to this table.")
    steps, facts = [], {}
    with threadpool_limits(1):
        for name, column in measured.outputs.items():
            output, filled = measured_output(source, measured, name, seed), np.isfinite(column)
            notes += check_plausible(output, read.table.select(filled))
            step, facts[name], held_out = _best_arm(output, method)
            steps.append(step)
            facts[name]["held_out"] = (
                pd.Series(held_out, np.flatnonzero(filled)).reindex(range(len(column))).tolist()
            )
    derived = rederived(set(measured.outputs), source.outputs, source.has_process_angle)
    changed = [step.name for step in (*steps, *derived)]
    notes += _notes(source, measured, changed)
    # Without the simulation, the model knows only the range that was measured.
    alone = any(fact["chosen"] == "measurements only" for fact in facts.values())
    space = _measured_space(source.space, measured.points) if alone else source.space
    summary = {
        "target": source.target if source.target in facts else next(iter(facts)),
        "inputs": space.names,
        "method": method,
        "rows": len(measured),
        "settings": max(fact["settings"] for fact in facts.values()),
        "interval": interval_kind(np.arange(min(fact["settings"] for fact in facts.values()))),
        "outputs": facts,
        "as_simulated": [name for name in source.outputs if name not in changed],
        "notes": notes,
        "cautions": source.summary.get("cautions", []),
    }
    return BendModel(
        space, (*source.steps, *steps, *derived), source.units, source.physics, measured, summary, source
    )


def _with_enough_settings(read: Measurements) -> Rows:
    rows = read.rows
    counts = {name: len(np.unique(rows.groups[np.isfinite(rows.outputs[name])])) for name in rows.outputs}
    if max(counts.values()) < FEWEST_SETTINGS:
        problem = (
            f"{read.table.source}: a transfer needs {FEWEST_SETTINGS} different settings to check itself, "
            f"and the table has {max(counts.values())}. Repeats and near-repeats count once. Bend more "
            "parts, for example to other angles."
        )
        raise InputError(" ".join([problem, *read.notes]))
    return replace(
        rows, outputs={name: rows.outputs[name] for name in counts if counts[name] >= FEWEST_SETTINGS}
    )


def _best_arm(output: MeasuredOutput, method: str) -> tuple[Learned, dict[str, Any], Array]:
    every, groups = np.arange(len(output.y)), output.measured.groups
    learn = output.discrepancy if method == "discrepancy" else output.fine_tuned
    found = {
        "transferred": (learn(every), output.hold_out(learn)),
        "simulation only": (output.simulation_only(every), output.hold_out(output.simulation_only)),
        "measurements only": output.measurements_only(every),
    }
    errors = {arm: setting_error(output.y, held.mean, groups) for arm, (_, held) in found.items()}
    # Being the best of several candidates flatters this control, so it must win by more than luck.
    handicapped = errors | {"measurements only": tie_ratio(groups) * errors["measurements only"]}
    chosen = min(handicapped, key=handicapped.__getitem__)
    step, held = found[chosen]
    width = interval_width(
        output.y, held, groups, is_deviation=(method, chosen) == ("discrepancy", "transferred")
    )
    facts = {"chosen": chosen, "errors": errors, "cross_validated": scores(output.y, held.mean)}
    return replace(step, width=width), facts | {"settings": len(np.unique(groups))}, held.mean


def _notes(source: BendModel, measured: Rows, changed: Sequence[str]) -> list[str]:
    notes = [
        f"{applies.sum()} of the measurements: {caution}."
        for caution, applies in source.space.cautions(
            measured.points, source.space.chances(measured.points)
        ).items()
        if applies.any()
    ]
    if "springback" in changed and "springback" not in measured.outputs:
        notes.append("Springback was not measured, so it now includes any error of the tool's angle.")
    return notes


def _measured_space(space: Space, points: Array) -> Space:
    def narrowed(item: Input, values: Array) -> Input:
        return item if item.levels else replace(item, low=float(values.min()), high=float(values.max()))

    return replace(space, inputs=tuple(map(narrowed, space.inputs, points.T)))
