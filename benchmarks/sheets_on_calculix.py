"""Sharp punches, narrow strips, bottoming and U bends on `builtin`, beside CalculiX.

    python benchmarks/sheets_on_calculix.py STORE

CalculiX's runs take a minute or two each, and are kept in STORE.
"""

import argparse
from pathlib import Path
from unittest.mock import patch

import quadratic_deck
from calculix import heading, on_calculix, row

from springback import simulate
from springback.fe.solvers.calculix import deck


def air(material, thickness, opening, angle, nose, depth, **others):
    tools = {"die_opening": opening, "die_angle": angle, "die_radius": opening / 10, "punch_radius": nose}
    return plain(material, thickness, depth, **tools, **others)


def plain(material, thickness, depth, **others):
    return {"material": material, "material_model": "plain", "thickness": thickness, "depth": depth} | others


DENTS = [air("S355", 6, 50, 85, 0.6, 19), air("5052-H32", 3, 18, 80, 0.5, 6.5)]
AIR_BENDS = {
    "narrow-3": (air("DC01", 2, 12, 80, 1.5, 4.4, width=6), [(None, 6, 2)]),
    "narrow-8": (air("S355", 3, 24, 80, 2, 9, width=24), [(None, 6, 0.6)]),
    "bottoming": (air("DC01", 1, 8, 90, 0.8, 8, bottoming_force=300), [(0.15, 8, 0.6)]),
}
"""Each with CalculiX's element size, layers, and contact stiffness in E / t."""
CHANNEL = {"width": 30, "punch_width": 50, "die_opening": 54, "die_radius": 7, "holder_force": 3000}
U_BENDS = {
    "DP780": (plain("DP780", 1.4, 40, **CHANNEL), [(0.9, 4, 0.2), (0.5, 4, 0.04)]),
    "no-holder": (plain("5052-H32", 1.5, 20, holder_force=0), [(0.8, 4, 0.2), (0.45, 6, 0.4)]),
    "shallow": ({"depth": 14}, [(0.6, 4, 0.2)]),
}


def compare(process, bends, outputs, arguments):
    heading("Bend", "Solver", "Element, mm", *outputs)
    for name, (values, meshes) in bends.items():
        solved = []
        for size, layers, contact in meshes:
            sized = values | ({"element_size": size} if size else {})
            with patch.object(deck, "STRIP_CONTACT", contact):
                solved.append(("CalculiX", on_calculix(f"{name}-{size}", process, sized, arguments, layers)))
        for solver, outcome in [*solved, ("`builtin`", [simulate(process, **values)])]:
            if isinstance(outcome, str):
                row(name, solver, outcome)
                continue
            size, found = outcome[0].result.details["element_size"], outcome[0].outputs
            row(name, solver, f"{size:.2f}", *(f"{found[output]:.2f}" for output in outputs))


def dents(store):
    outputs = ("loaded_angle", "final_angle", "force_per_length")
    heading("Bend", *outputs)
    for values in DENTS:
        bend, name = simulate("sheet-air", **values), values["material"]
        found = quadratic_deck.solve(bend.values, bend.model, 0.6, store / f"dent-{name}")
        row(
            name, *(f"{one:.2f} / {bend.outputs[each]:.2f}" for one, each in zip(found, outputs, strict=True))
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("store", type=Path)
    parser.add_argument("--stored", action="store_true", help="Solve no bend on the package's decks.")
    parser.set_defaults(route="static", spring=1.0, timeout=7200)
    arguments = parser.parse_args()
    dents(arguments.store)
    compare("sheet-air", AIR_BENDS, ("final_angle", "springback", "force_per_length"), arguments)
    compare("sheet-u", U_BENDS, ("wall_angle", "flange_angle", "curl_radius", "peak_force"), arguments)


if __name__ == "__main__":
    main()
