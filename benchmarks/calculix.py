"""CalculiX against the reference bends, against itself on finer meshes, and against `builtin`.

    python benchmarks/calculix.py STORE references [--route explicit] [--only 3 4]
    python benchmarks/calculix.py STORE meshes
    python benchmarks/calculix.py STORE l25 [--stored]

A CalculiX run takes minutes, so each is kept in STORE and never repeated. It is measured afresh, and
`builtin` is solved afresh. Delete a case's folder to solve it again.
"""

import argparse
import json
import shutil
from pathlib import Path

import numpy as np

from springback import InputError, SolveError, simulate
from springback.fe.model.stored import load_bend, save_bend
from springback.fe.processes import get_process
from springback.fe.simulation import Simulation
from springback.fe.solvers import get_solver
from springback.workflows.studies.running import checked_plan

STUDY = Path(__file__).parents[1] / "cases" / "tube-7075.toml"
REFERENCES = Path(__file__).parents[1] / "tests" / "fe" / "reference-bends.json"
TUBE = ("outer_diameter", "wall_thickness", "bend_radius", "bend_angle", "yield_strength", "mandrel")
MESHES = {
    (50, 4, 300, 25, 300, "none"): (7, None, 3.5),
    (40, 3.5, 200, 18, 380, "balls"): (5.6, None, 2.8),
}
"""Press bends that are neither references nor rows of the L25, with element sizes. None is the default."""
SECTION = ("thinning", "thickening", "distortion")


def on_calculix(folder, process, values, arguments):
    """The measurement and the Result, or else the cause of failure."""
    chosen = get_process(process)
    saved, failed = folder / "result.npz", folder / "failed.txt"
    if not (saved.exists() or failed.exists()):
        if arguments.stored:
            return "not run"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        model = chosen.build(chosen.resolve(values))
        options = {"route": arguments.route, "timeout": arguments.timeout, "mandrel_spring": arguments.spring}
        try:
            save_bend(saved, model, get_solver("calculix", options).solve(model, folder))
        except SolveError as error:
            failed.write_text(str(error), encoding="utf-8")
    if failed.exists():
        return failed.read_text(encoding="utf-8").splitlines()[0]
    model, result = load_bend(saved)
    return Simulation.measured(chosen, chosen.resolve(values), model, result), result


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells):
    row(*cells)
    row(*["---"] * len(cells))


def per_cent(value, reference):
    return 100 * (value / reference - 1)


def references(arguments):
    heading("Bend", "Springback", "Reference", "Off, %", "Others (reference)", "CPU s", "Doubts")
    for number, bend in enumerate(json.loads(REFERENCES.read_text(encoding="utf-8"))):
        if arguments.only and number not in arguments.only:
            continue
        values, expected = bend["parameters"], bend["expected"]
        sizes = [values[n] for n in ("outer_diameter", "wall_thickness", "thickness", "depth") if n in values]
        name = f"{bend['process']} {' x '.join(map(str, sizes))} {values.get('mandrel', '')}".strip()
        folder = arguments.store / f"{arguments.route}-{number}"
        try:
            outcome = on_calculix(folder, bend["process"], values, arguments)
        except InputError:
            outcome = "refused"
        if isinstance(outcome, str):
            row(name, "", expected["springback"], "", outcome, "", "")
            continue
        outputs, result = outcome[0].outputs, outcome[1]
        others = [f"{n} {outputs[n]:.4g} ({value:.4g})" for n, value in expected.items() if n != "springback"]
        found, wanted = outputs["springback"], expected["springback"]
        seconds = f"{result.details['cpu_seconds']:.0f}"
        row(
            name,
            f"{found:.3f}",
            wanted,
            f"{per_cent(found, wanted):+.1f}",
            ", ".join(others),
            seconds,
            ", ".join(result.doubts),
        )


def meshes(arguments):
    heading("Tube", "Solver", "Element, mm", "Springback", *map(str.title, SECTION))
    for number, (tube, sizes) in enumerate(MESHES.items()):
        if arguments.only and number not in arguments.only:
            continue
        values, name = (
            dict(zip(TUBE, tube, strict=True)),
            "{} x {}, R {}, {} degrees, {} MPa, {}".format(*tube),
        )
        bends = [
            on_calculix(
                arguments.store / f"mesh-{number}-{size}", "tube-press", sized(values, size), arguments
            )
            for size in sizes
        ]
        fast = simulate("tube-press", **sized(values, tube[0] / 20))
        for solver, outcome in [*(("CalculiX", bend) for bend in bends), ("`builtin`", (fast, fast.result))]:
            if not isinstance(outcome, str):
                figures = (f"{outcome[0].outputs[output]:.3f}" for output in ("springback", *SECTION))
                row(name, solver, f"{outcome[1].details['element_size']:.2g}", *figures)


def sized(values, size):
    return values | {"element_size": size} if size else values


def l25(arguments):
    plan, _ = checked_plan(STUDY, "calculix")
    cases = {c.name: plan.study.fixed | c.factors for c in plan.cases if c.set == "train"}
    # Thin walls wrinkle, and are slow to fail, so they go last.
    order = sorted(cases, key=lambda n: cases[n]["outer_diameter"] ** 2 / cases[n]["wall_thickness"])
    outcomes = {n: on_calculix(arguments.store / n, plan.study.process, cases[n], arguments) for n in order}
    heading("Row", "Tube", "Yield", "Gap", "Springback", "Off, %", *map(str.title, SECTION), "CPU s", "Flags")
    differences = []
    for name, values in cases.items():
        tube = f"{values['outer_diameter']:g} x {values['wall_thickness']:g}"
        first = (int(name[-3:]), tube, f"{values['yield_strength']:g}", values["mandrel_clearance"])
        fast = simulate(plan.study.process, **values)
        flags = ", ".join(fast.flags) or "none"
        if isinstance(outcomes[name], str):
            row(*first, f"- / {fast.outputs['springback']:.3f}", *[""] * 5, f"{outcomes[name]} / {flags}")
            continue
        measurement, result = outcomes[name]
        slow = measurement.outputs
        off = per_cent(fast.outputs["springback"], slow["springback"])
        if not (fast.flags or measurement.flags):
            differences.append(off)
        row(
            *first,
            f"{slow['springback']:.3f} / {fast.outputs['springback']:.3f}",
            f"{off:+.1f}",
            *(f"{slow[n]:.2f} / {fast.outputs[n]:.2f}" for n in SECTION),
            f"{result.details['cpu_seconds']:.0f}" + " (retried)" * bool(result.details["repeats"]),
            f"{', '.join(measurement.flags) or 'none'} / {flags}" if measurement.flags or fast.flags else "",
        )
    if differences:
        print(
            f"\nPairs are CalculiX / builtin. In {len(differences)} unflagged rows, builtin is off by "
            f"{np.mean(differences):+.1f} % on average, and by {np.abs(differences).max():.1f} % at most."
        )


def main():
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--route", default="static")
    common.add_argument("--spring", type=float, default=1.0, help="The solver option mandrel_spring.")
    common.add_argument("--timeout", type=float, default=3600, help="Seconds for each job.")
    common.add_argument("--stored", action="store_true", help="Start no CalculiX job.")
    common.add_argument("--only", type=int, nargs="+", help="Places among the references or meshes, from 0.")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("store", type=Path)
    commands = parser.add_subparsers(required=True)
    commands.add_parser("l25", parents=[common]).set_defaults(command=l25)
    commands.add_parser("meshes", parents=[common]).set_defaults(command=meshes)
    commands.add_parser("references", parents=[common]).set_defaults(command=references)
    arguments = parser.parse_args()
    arguments.command(arguments)


if __name__ == "__main__":
    main()
