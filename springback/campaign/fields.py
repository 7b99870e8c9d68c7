"""A study's shapes, walls and curves on one grid, for models of whole fields. See docs/export.md."""

from collections import defaultdict
from numbers import Integral

import numpy as np
from scipy.interpolate import make_interp_spline

from springback.arrays import Array
from springback.campaign.store.run import Run
from springback.errors import InputError
from springback.fe.simulation import Simulation

MOST_POINTS = 100_000_000
"""In all cases together. They take about 3 GB."""


def common_arrays(run: Run, rows: int, columns: int) -> dict[str, Array]:
    for name, count in (("rows", rows), ("columns", columns)):
        if not isinstance(count, Integral) or count < 2:
            raise InputError(f"{count!r} makes no grid. Give a whole number from 2.", name)
    cases, table = [c for c in run.cases if c.status == "done"], run.results.query("status == 'done'")
    if not cases:
        raise InputError(f"{run.folder}: no case is solved. `springback status` says why.")
    if len(cases) * rows * columns > MOST_POINTS:
        raise InputError(
            f"{len(cases):,} cases make over {MOST_POINTS:,} points. Give fewer rows or columns."
        )
    fields: dict[str, dict[int, Array]] = defaultdict(dict)
    for number, case in enumerate(cases):
        for name, values in _on_grid(case.simulation(), rows, columns).items():
            fields[name][number] = values.astype(np.float32)

    varied = table[list(dict.fromkeys(name for case in cases for name in case.factors))]
    numbers, outputs = varied.select_dtypes("number"), table[run.outputs]
    labels = table.drop(columns=[*numbers, *outputs, "estimate", "status", "cause"], errors="ignore")
    arrays = {name: labels[name].to_numpy(dtype=str) for name in labels}
    for kind, frame in (("input", numbers), ("output", outputs)):
        arrays[f"{kind}s"], arrays[f"{kind}_names"] = frame.to_numpy(float), np.array(list(frame), dtype=str)
        arrays[f"{kind}_units"] = np.array([run.units[name] for name in frame], dtype=str)
    for name, found in fields.items():
        lacking = np.full_like(next(iter(found.values())), np.nan)
        arrays[name] = np.stack([found.get(number, lacking) for number in range(len(cases))])
    return arrays


def _on_grid(bend: Simulation, rows: int, columns: int) -> dict[str, Array]:
    result = bend.result
    # A solver's columns need not be evenly spaced, as round a rectangle's corners.
    chords = np.linalg.norm(np.diff(result.unloaded.points, axis=1), axis=2).mean(axis=0)
    across = np.concatenate([[0], np.cumsum(chords)])

    def surface(values: Array, degree: int) -> Array:
        return _evenly(across, _evenly(result.stations, values, rows, degree), columns, degree, axis=1)

    # Straight lines between the points would flatten a round section, and curves would overshoot a wall.
    fields = {
        "stations": _evenly(result.stations, result.stations, rows),
        "loaded": surface(result.loaded.points, 3),
        "released": surface(result.unloaded.points, 3),
        "thickness": surface(result.unloaded.thickness, 1),
    }
    for curves in bend.process.curves(bend):
        along = next(iter(curves.values()))
        along = along if (np.diff(along) > 0).all() else np.arange(len(along))
        fields |= {f"curve_{output.name}": _evenly(along, values, rows) for output, values in curves.items()}
    return fields


def _evenly(places: Array, values: Array, count: int, degree: int = 1, axis: int = 0) -> Array:
    spline = make_interp_spline(places, values, min(degree, len(places) - 1), axis=axis, check_finite=False)
    return np.asarray(spline(np.linspace(places[0], places[-1], count)))
