"""Pure bending of a tube between two rigid ends. The model runs from its middle to one end."""

import numpy as np

from springback.arrays import Array
from springback.fe.materials.declaration import material_parameters
from springback.fe.materials.material import Material
from springback.fe.measure.centre_line import fitted_radius, heading
from springback.fe.model import (
    Blank,
    Free,
    Model,
    Release,
    Stage,
    Support,
    Surface,
    Symmetry,
    Tool,
    Travel,
)
from springback.fe.parameters import Parameter, Values, require
from springback.fe.processes import tube_outputs, tubes
from springback.fe.processes.bend import (
    ANGLES,
    FINAL_RADIUS,
    MOMENT,
    Bend,
    Curves,
    Measurement,
    angles,
)
from springback.fe.processes.process import ELEMENT_SIZE, Process

DIAMETER = 80
DEGREES_PER_SECOND = 1.0
COLLAPSE_MOMENT = 0.97
"""Of its peak."""


def _length(values: Values) -> float:
    length: float = values.get("tube_length", 10 * tubes.depth(values))
    return length


def _assemble(values: Values, material: Material) -> Model:
    tubes.require_one_section(values, DIAMETER)
    diameter, angle, half = tubes.section(values).depth, values["bend_angle"], _length(values) / 2
    least = diameter * max(2, 1.5 * np.radians(angle))
    require(
        least <= 2 * half <= 100 * diameter,
        "tube_length",
        f"does not suit this diameter and angle. Give {least:.4g} to {100 * diameter:g} mm.",
    )
    # With no tools around it a tube wrinkles at about half the strain.
    radius = half / np.radians(angle)
    turn = Travel({"bend": -angle / 2})
    return Model(
        blank=Blank(tubes.section(values), 0.0, half, Symmetry(mirrored=True)),
        material=material,
        **tubes.meshing(values, radius, fine=(0.0, half), graded=False),
        tools=(Tool("end", pivot=(half, 0.0), grips=(half, half), x=Free(), y=Free(), turn=turn),),
        stages=(Stage("bend", angle / DEGREES_PER_SECOND),),
        release=Release((Support("start", "pinned"),), grips=("end",)),
    )


def _angle(bend: Bend, surface: Surface) -> float:
    """Between the normals of the two rigid ends."""
    stations, across = bend.result.stations, surface.points[-1, 0] - surface.points[-1, -1]
    line, normal = bend.model.blank.centre_line(surface.points), np.array([across[1], -across[0]])
    return -2 * heading(stations, line, (stations[-2], stations[-1]), normal)


def _measure(bend: Bend) -> Measurement:
    result, moment = bend.result, np.abs(bend.loads("end")[:, 2])
    outputs = angles(_angle(bend, result.loaded), _angle(bend, result.unloaded)) | {
        "final_radius": fitted_radius(result.stations, bend.centre_lines[1], (0.0, bend.model.blank.end / 2)),
        "moment": moment[-1],
    }
    found = tube_outputs.measure(bend, outputs, sections=(0.0, 0.0))
    if moment[-1] < COLLAPSE_MOMENT * moment.max():
        fall = 100 * (1 - moment[-1] / moment.max())
        found.flags.setdefault("collapse", f"the moment has fallen {fall:.0f} % from its peak")
    return found


def _curves(bend: Bend) -> tuple[Curves, ...]:
    return tube_outputs.curves(bend, (0.0, np.inf), MOMENT, np.abs(bend.loads("end")[:, 2]))


def _closed_form(values: Values, material: Material) -> Array:
    length = _length(values)
    curvature = np.radians(values["bend_angle"]) / length
    return np.degrees(length * tubes.elastic_curvature(values, material, curvature))


TUBE_PURE = Process(
    name="tube-pure",
    summary="Pure bending of a tube between two rigid ends that turn against each other.",
    parameters=(
        *material_parameters("7075", form="tube"),
        *tubes.tube_parameters(DIAMETER, wall=5, angle=24, most_angle=180),
        *tubes.RECTANGLE,
        Parameter("tube_length", "mm", None, "Between the rigid ends; else 10 diameters.", 4, 100_000),
        *tube_outputs.LIMITS,
        ELEMENT_SIZE,
    ),
    outputs=(*ANGLES, FINAL_RADIUS, MOMENT, *tube_outputs.SECTION),
    setting="bend_angle",
    everyday=("outer_diameter", "wall_thickness", "tube_length"),
    example_factors={
        "yield_strength": (300, 400, 500),
        "wall_thickness": (4, 5, 6),
        "bend_angle": (20, 25, 30),
    },
    assemble=_assemble,
    measure=_measure,
    curves=_curves,
    closed_form=_closed_form,
    flags_spare=tube_outputs.FLAGS_SPARE,
    flag_limits=tube_outputs.flag_limits,
    idle_parameters=tubes.idle_section_parameters,
    first_guess=tubes.overbend(_closed_form),
)
