"""Wipe bending: a pad holds the sheet on a die, and a punch wipes its flange down over the die's edge."""

import math

import numpy as np

from springback.arrays import Array
from springback.fe import model as fe
from springback.fe.materials.declaration import material_parameters
from springback.fe.materials.material import Material
from springback.fe.measure.centre_line import heading
from springback.fe.parameters import Parameter, Values, require
from springback.fe.processes.bend import ANGLES, PEAK_FORCE, Bend, Curves, Measurement, Output, angles
from springback.fe.processes.process import ELEMENT_SIZE, FRICTION, Process, sized

WEB = 10
"""In thicknesses: how much of the sheet behind the bend is modelled."""
LIFTED = 0.05
"""In thicknesses."""


def assemble(values: Values, material: Material) -> fe.Model:
    """The die's radius begins at x = 0, and the flange points to +x."""
    thickness, radius, nose = values["thickness"], values["die_radius"], values["punch_radius"]
    flange, depth, web = values["flange_length"], values["depth"], WEB * thickness
    face = radius + thickness + values["clearance"]
    require(flange >= 1.5 * (face + nose), "flange_length", f"is too short. Give {1.5 * (face + nose):g} mm.")
    top, side = thickness / 2, fe.Line(flange + depth)
    # A tool lies on the right of its path, and a negative turn is to the right.
    die = fe.PlanePath.through((0, -top), 0, 2 * web, fe.Arc(radius, -90), side)
    pad = fe.PlanePath((top, 2 * top), -90, (fe.Arc(top, -90), fe.Line(2 * web)))
    punch = fe.PlanePath.through((face + nose, top), 180, flange, fe.Arc(nose, -90), side)
    friction, stroke, hold = values["friction"], fe.Travel({"wipe": -depth}), {"hold": -values["pad_force"]}
    back = (fe.Support("start", "clamped"),)
    return fe.Model(
        blank=fe.Blank(fe.Flat(thickness, values["width"]), -web, flange, fe.Symmetry(plane_strain=True)),
        material=material,
        tools=(
            fe.Tool("die", (fe.Wall(die),), (0, -top), friction),
            fe.Tool("pad", (fe.Wall(pad),), (0, top), friction, y=fe.Force(hold)),
            fe.Tool("punch", (fe.Wall(punch),), (face, top), friction, y=stroke),
        ),
        stages=(fe.Stage("hold", 1.0), fe.Stage("wipe", depth / values["speed"])),
        supports=back,
        release=fe.Release(back),
        **sized(values, thickness / 4),
        grading=fe.Grading((-thickness, flange), coarsest=3),
        thickness_stress=True,
    )


def measure(bend: Bend) -> Measurement:
    blank, stations = bend.model.blank, bend.result.stations
    web, flange = (blank.start, blank.start / 2), (0.8 * blank.end, blank.end)
    loaded, final = (
        heading(stations, line, web) - heading(stations, line, flange) for line in bend.centre_lines
    )
    lift = bend.centre_lines[0][stations < 0, 1].max()
    outputs = angles(loaded, final) | {"peak_force": np.abs(bend.loads("punch")[:, 1]).max(), "lift": lift}
    if lift > LIFTED * blank.thickness:
        return Measurement(outputs, {"lifting": f"the sheet lifts the pad by {lift:.2f} mm"})
    return Measurement(outputs)


def curves(bend: Bend) -> tuple[Curves, ...]:
    stroke = np.maximum(bend.result.history.progress - 1, 0) * bend.values["depth"]
    return ({Output("stroke", "mm"): stroke, Output("force", "N"): -bend.loads("punch")[:, 1]},)


def closed_form(values: Values, material: Material) -> Array:
    """A quarter circle on the die gives back M / EI, with the fully plastic moment in plane strain."""
    thickness, middle = values["thickness"], values["die_radius"] + values["thickness"] / 2
    stress = 2 / math.sqrt(3) * material.flow_curve(thickness / middle / 3)
    return np.asarray(
        90 * 3 * stress * (1 - material.poisson_ratio**2) / material.youngs_modulus * middle / thickness
    )


WIPE = Process(
    name="wipe",
    summary="Wipe bending of a flange over a die's edge, in plane strain.",
    parameters=(
        *material_parameters("mild-steel"),
        Parameter("thickness", "mm", 1.5, "The sheet's thickness.", 0.3, 10),
        Parameter("width", "mm", 100, "Along the bend line.", 10, 5000),
        Parameter("flange_length", "mm", 18, "From where the die's radius begins.", 3, 300),
        Parameter("die_radius", "mm", 3, "The radius of the die's edge.", 0.5, 50),
        Parameter("punch_radius", "mm", 3, "The radius of the punch's edge.", 0.5, 50),
        Parameter("clearance", "mm", 0.3, "Between die and punch, besides the sheet.", 0.05, 20),
        Parameter("depth", "mm", 12, "The punch's travel from first touch.", 0.5, 300),
        Parameter("pad_force", "N", 20_000, "On the whole width.", 100, 1e7),
        Parameter("speed", "mm/s", 10, "The punch's speed. It acts through rate_sensitivity.", 0.01, 1000),
        FRICTION,
        ELEMENT_SIZE,
    ),
    outputs=(*ANGLES, PEAK_FORCE, Output("lift", "mm")),
    setting="depth",
    example_factors={
        "yield_strength": (180, 240, 300),
        "die_radius": (2, 3, 4),
        "clearance": (0.2, 0.4, 0.6),
    },
    assemble=assemble,
    measure=measure,
    curves=curves,
    closed_form=closed_form,
)
