"""The best settings under limits: by the model, and among the runs that it has seen."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from springback.arrays import Array
from springback.correction.compensation.goal import Goal
from springback.correction.compensation.inversion import AngleTarget
from springback.correction.compensation.setting_search import TOLERANCE
from springback.correction.model.bend_model import BendModel
from springback.errors import InputError

CANDIDATES = 600
SEARCH_BOXES = (1.0, 0.5, 0.25, 0.12, 0.06, 0.03, 0.01)


class KnownRun(NamedTuple):
    point: Array
    cost: float


def best_run(model: BendModel, given: Array, goal: Goal) -> KnownRun | None:
    """The best sound run that has the `given` values (NaN is free) and meets the goal, if there is one."""
    names = {
        goal.minimise or "",
        *goal.limits,
        *([goal.angle_output] if goal.final_angle is not None else []),
    }
    if model.source and names <= set(model.summary["as_simulated"]):
        model = model.source
    known = [rows for rows in (model.rows, model.tested) if rows and names <= set(rows.outputs)]
    if not known:
        return None
    points, which = np.unique(np.vstack([rows.points for rows in known]), axis=0, return_inverse=True)
    runs = pd.concat(pd.DataFrame(rows.outputs) for rows in known).groupby(which.ravel()).mean()
    meets = (np.isnan(given) | np.isclose(points, given, rtol=1e-6)).all(axis=1)
    meets &= runs[goal.minimise].notna() & ~model.space.is_near_defects(points, 0.5)  # these were made
    for name, limit in goal.limits.items():
        meets &= runs[name] <= limit
    if goal.final_angle is not None:
        meets &= (runs[goal.angle_output] - goal.final_angle).abs() <= TOLERANCE
    costs = runs[goal.minimise][meets]
    return KnownRun(points[costs.idxmin()], float(costs.min())) if len(costs) else None


def best_point(model: BendModel, given: Array, target: AngleTarget | None, goal: Goal) -> Array:
    """Fills the NaN in `given`. Limits must hold for the interval's upper end, away from defects."""
    space, physics, limits, minimise = model.space, model.physics, goal.limits, goal.minimise or ""
    whole = physics.counts(space) if physics else False
    generator, size = np.random.default_rng(0), len(given)
    best_shares, best, best_rank = np.full(size, 0.5), None, (np.inf, np.inf)
    for box in SEARCH_BOXES:
        # Drawing past the ends and clipping tries the ends themselves, where the best often lies.
        shares = np.clip(best_shares + box * generator.uniform(-0.6, 0.6, (CANDIDATES, size)), 0, 1)
        if best is None:
            shares = np.vstack([shares, space.shares(model.rows.points[:CANDIDATES])])
        drawn = np.where(np.isnan(given), np.where(whole, space.at(shares).round(), space.at(shares)), given)
        points = target.solve(drawn) if target else drawn
        reached = ~np.isnan(points).any(axis=1)
        if target and best is None and not reached.any():
            raise target.refusal(drawn)
        usable = reached & ~space.is_near_defects(points)
        points, shares = points[usable], shares[usable]
        columns = model.with_intervals(points, {minimise, *limits})
        excess = np.zeros(len(points))
        for name, limit in limits.items():
            excess += np.maximum(columns[name].mean + columns[name].half - limit, 0) / (abs(limit) or 1)
        cost = columns[minimise].mean
        ranked = np.lexsort((cost, excess))
        row = next(
            (at for at in ranked if not (physics and physics.objection(space.values(points[at])))), None
        )
        if row is not None and (excess[row], cost[row]) < best_rank:
            best_shares, best, best_rank = shares[row], points[row], (excess[row], cost[row])
    if best is None:
        raise InputError("every setting that was tried risks a flag or cannot be made. Free more inputs.")
    if best_rank[0] > 0:
        nearest = model.with_intervals(best[None], limits)
        found = ", ".join(
            f"{name} {mean[0]:.4g} (up to {mean[0] + half[0]:.4g})" for name, (mean, half) in nearest.items()
        )
        raise InputError(
            f"no setting keeps the limits with its whole 90 % interval. The nearest gives {found}. "
            "Raise the limits, free more inputs, or add runs to narrow the interval."
        )
    return best
