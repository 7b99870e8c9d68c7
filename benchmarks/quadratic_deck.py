"""An air bend on CalculiX's quadratic plane-strain elements, graded towards the punch.

The package's bricks with incompatible modes fold up under a very sharp nose, so they are no yardstick there.
"""

import math
import subprocess

import numpy as np

from springback.fe.processes.sheets import press_brake
from springback.fe.solvers import get_solver
from springback.fe.solvers.decks.hardening import hardening_table

STEPS = """*STEP, NLGEOM, INC=2000
*CONTROLS, PARAMETERS=TIME INCREMENTATION
10, 30, 9, 40, 12, 8, , 20
*CONTROLS, PARAMETERS=FIELD
0.05, 0.05, , , 0.1
*CONTROLS, PARAMETERS=CONTACT
0.05, 0.1, 1, 40
*STATIC
1e-4, 1e-4
*BOUNDARY
PUNCH, 2, 2, {touch:.8g}
*END STEP
*STEP, NLGEOM, INC=2000
*STATIC
0.002, 1, 1e-5, 0.025
*BOUNDARY
PUNCH, 2, 2, {travel:.8g}
*NODE PRINT, NSET=TIP
U
*NODE PRINT, NSET=PUNCH, TOTALS=ONLY
RF
*END STEP
*STEP, NLGEOM, INC=200
*CONTROLS, PARAMETERS=FIELD
0.005, 0.01, , , 0.02
*STATIC
1, 1
*CHANGE MATERIAL, NAME=SHEET
*CHANGE PLASTIC
1e9, 0
1e9, 10
*BOUNDARY, FIXED
1, 2, 2
*MODEL CHANGE, TYPE=CONTACT PAIR, REMOVE
TOP, PUNCH_FACE
*MODEL CHANGE, TYPE=CONTACT PAIR, REMOVE
BOTTOM, DIE_FACE
*NODE PRINT, NSET=TIP
U
*END STEP
"""
CORNERS_THEN_SIDES = ((0, 0), (2, 0), (2, 2), (0, 2), (1, 0), (2, 1), (1, 2), (0, 1))


def graded(length, first, growth, largest):
    """Corners and the middles between them."""
    edges = [0.0]
    while edges[-1] < length:
        edges.append(edges[-1] + min(first + growth * edges[-1], largest))
    return np.interp(np.arange(2 * len(edges) - 1) / 2, range(len(edges)), edges) * length / edges[-1]


def patch(lines, name, points, first):
    """Elements on (along, across, 2) points, with `across` to the left. Returns elements and nodes."""
    nodes = first + np.arange(points[..., 0].size).reshape(points.shape[:2])
    elements = nodes[1::2, 1::2]  # an element has no node in its middle, so it takes that number
    lines.append(f"*NODE, NSET={name}")
    lines += [f"{n}, {x:.9g}, {y:.9g}" for n, (x, y) in zip(nodes.flat, points.reshape(-1, 2), strict=True)]
    lines.append(f"*ELEMENT, TYPE=CPE8R, ELSET={name}")
    for (i, j), number in np.ndenumerate(elements):
        lines.append(
            ", ".join(map(str, [number, *(nodes[2 * i + a, 2 * j + b] for a, b in CORNERS_THEN_SIDES)]))
        )
    lines.append(f"*SOLID SECTION, ELSET={name}, MATERIAL=SHEET")
    return elements, nodes


def deck(values, model, size):
    """`size` is that of the elements at the nose, in its radii."""
    thickness, nose, half, material = (
        values["thickness"],
        values["punch_radius"],
        model.blank.end,
        model.material,
    )
    x = graded(half, size * nose, size / 2, thickness)
    y = thickness / 2 - graded(thickness, size * nose, size / 2, thickness / 4)[::-1]
    lines = []
    elements, nodes = patch(lines, "SHEET", np.stack(np.meshgrid(x, y, indexing="ij"), axis=-1), 1)
    faces = {"TOP": (elements[:, -1], 3), "BOTTOM": (elements[:, 0], 1)}
    paths = (
        press_brake.punch_path(values, 0, thickness),
        press_brake.die_path(values, values["die_opening"] / 4),
    )
    for number, (name, path) in enumerate(zip(("PUNCH", "DIE"), paths, strict=True), 1):
        points, left = path.at(np.interp(np.r_[0, 0.5, np.linspace(1, 2, 25), 2.5, 3], range(4), path.joints))
        depths = np.array([1, 0.5, 0])[:, None] * min(nose, values["die_radius"]) / 4
        skin, _ = patch(lines, name, points[:, None] - depths * left[:, None], 100_000 * number)
        faces[f"{name}_FACE"] = skin[:, 0], 3
    for name, (numbers, side) in faces.items():
        lines += [f"*SURFACE, NAME={name}", *(f"{number}, S{side}" for number in numbers)]
    stiffness = material.youngs_modulus / thickness
    lines += [
        *("*NSET, NSET=MIRROR", *map(str, nodes[0]), "*NSET, NSET=TIP", *map(str, nodes[-1, [0, -1]])),
        *("*MATERIAL, NAME=SHEET", "*ELASTIC", f"{material.youngs_modulus}, {material.poisson_ratio}"),
        *("*PLASTIC", *(f"{stress:.8g}, {strain:.8g}" for stress, strain in hardening_table(material))),
        *(
            "*SURFACE INTERACTION, NAME=I",
            "*SURFACE BEHAVIOR, PRESSURE-OVERCLOSURE=LINEAR",
            f"{2 * stiffness:.1f}",
        ),
        *("*FRICTION", f"{values['friction']}, {stiffness / 100:.1f}"),
        *("*CONTACT PAIR, INTERACTION=I, TYPE=SURFACE TO SURFACE", "TOP, PUNCH_FACE"),
        *("*CONTACT PAIR, INTERACTION=I, TYPE=SURFACE TO SURFACE", "BOTTOM, DIE_FACE"),
        *("*ELEMENT, TYPE=SPRING1, ELSET=REST", "300000, 1", "*SPRING, ELSET=REST", "2", "0.001"),
        *("*BOUNDARY", "MIRROR, 1, 1", "DIE, 1, 2", "PUNCH, 1, 1"),
    ]
    return "\n".join([*lines, STEPS.format(touch=-0.002 * thickness, travel=-values["depth"])])


def solve(values, model, size, folder):
    """The loaded and the final angle, and the largest force in kN/m. A finished job is only read."""
    if not (folder / "done").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "bend.inp").write_text(deck(values, model, size), encoding="utf-8")
        with (folder / "bend.log").open("w") as log:
            subprocess.run([get_solver("calculix").executable, "bend"], cwd=folder, stdout=log, check=True)
        (folder / "done").touch()
    rows = [line.split() for line in (folder / "bend.dat").read_text(encoding="utf-8").splitlines()]
    tips = np.array([row[1:3] for row in rows if len(row) == 4], float).reshape(-1, 2, 2)
    forces = [-2 * float(row[1]) for row in rows if len(row) == 3]
    ends = (tips[-2:, 1] - tips[-2:, 0]) + (0, values["thickness"])
    return (*(2 * math.degrees(math.atan2(-x, y)) for x, y in ends), max(forces))
