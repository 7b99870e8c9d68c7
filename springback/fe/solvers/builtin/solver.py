"""One solve, repeated slower or finer where that cures a doubt."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field
from threadpoolctl import threadpool_limits

from springback.errors import InputError, SolveError
from springback.fe.compiled.jit import clock
from springback.fe.model import Flat, Grid, Model, Result
from springback.fe.solvers import Solver, doubts
from springback.fe.solvers.builtin.contact.tooling import build_tooling
from springback.fe.solvers.builtin.elements import solid
from springback.fe.solvers.builtin.explicit.forming import form
from springback.fe.solvers.builtin.memory import Part
from springback.fe.solvers.builtin.part import build_part, build_solid, hold, surface
from springback.fe.solvers.builtin.static.equilibrium import spring_back
from springback.options import checked_options

VERSION = 1
"""Raise it with every change that moves a result, so that stored cases are solved again."""
ATTEMPTS = 3
FINER = 2 / 3
TUBE_LAYERS, STRIP_LAYERS = 2, 4


def _build(model: Model, grid: Grid) -> Part:
    section = model.blank.section
    if solid.suits(model):
        return build_solid(grid, Flat(section.thickness, section.width), model.material)
    # A tube's wall mostly stretches, and a strip only bends.
    return build_part(
        grid, section.thickness, model.material, TUBE_LAYERS if section.closed else STRIP_LAYERS
    )


def solve_once(model: Model, element_size: float, slowness: float) -> Result:
    started = clock()
    grid = model.grid(element_size)
    part = _build(model, grid)
    hold(part, model.forming_supports)
    tooling = build_tooling(model, part)
    history, steps = form(model, grid, part, tooling, slowness)
    loaded, formed = surface(part), clock()
    hold(part, model.release_supports)
    rigid = [
        (body["first_gripped"], body["last_gripped"])
        for body, tool in zip(tooling.bodies, model.tools, strict=True)
        if tool.name in model.release.grips
    ]
    iterations = spring_back(part, rigid, model.material.kinematic)
    penetration = float(tooling.pieces["penetration"].max(initial=0))
    details = {
        "forming_seconds": formed - started,
        "element": part.element.name,
        "elements": (part.rows - 1) * (part.columns - 1),
        "steps": steps,
        "element_size": element_size,
        "slowness": slowness,
        "springback_iterations": iterations,
        "penetration": penetration,
    }
    found = (
        doubts.of_energies(history) | doubts.of_penetration(penetration) | doubts.of_mesh(model, element_size)
    )
    poses = {
        tool.name: tuple((body["pose"] - (*tool.pivot, 0)).tolist())
        for body, tool in zip(tooling.bodies, model.tools, strict=True)
    }
    return Result(grid.stations, loaded, surface(part), history, found, details, poses=poses)


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    slowness: float = Field(1.0, ge=0.1, le=100, description="How many times the usual steps to take.")


@dataclass(frozen=True)
class Builtin(Solver):
    name = "builtin"
    usual_seconds = 10.0
    dense_history = True
    second_solver = "calculix"

    slowness: float = 1.0

    def check(self, model: Model) -> None:
        if model.thickness_stress and not model.blank.symmetry.plane_strain:
            raise InputError(
                "the solver 'builtin' has stress through the thickness only in plane strain. Use 'calculix'."
            )

    def fingerprint(self) -> str:
        return f"builtin {VERSION}" + (f", slowness {self.slowness:g}" if self.slowness != 1 else "")

    def solve(self, model: Model, folder: Path) -> Result:
        started = clock()
        size, slowness = model.element_size, self.slowness
        if model.size_is_default and solid.suits(model):
            size = solid.default_size(model)
        repeats: list[str] = []
        while True:
            last = len(repeats) == ATTEMPTS - 1
            try:
                with threadpool_limits(1):
                    result = solve_once(model, size, slowness)
            except SolveError as error:
                if repeats:
                    raise
                repeats.append(f"slower: {error}")
                slowness *= 2
                continue
            if "kinetic_energy" in result.doubts and not last:
                repeats.append(f"slower: {result.doubts['kinetic_energy']}")
                slowness *= min(4, 1.5 * math.sqrt(doubts.kinetic_excess(result.history)))
            elif (cause := _cured_by_refining(result)) and model.size_is_default and not last:
                repeats.append(f"finer: {cause}")
                size *= FINER
            else:
                timing = {"seconds": clock() - started, "repeats": repeats}
                return replace(result, details=timing | result.details)


def _cured_by_refining(result: Result) -> str | None:
    return result.doubts.get("hourglass_energy") or result.doubts.get("penetration")


def create(options: Mapping[str, Any], folder: Path) -> Builtin:
    return Builtin(checked_options(Options, options, Builtin.name).slowness)
