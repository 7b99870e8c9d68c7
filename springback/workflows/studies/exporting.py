"""What a study hands to other programs: input decks, solved shapes, and arrays."""

import shutil
from os import PathLike
from pathlib import Path

import numpy as np

from springback.arrays import Array
from springback.campaign.store.run import Run, RunSource, open_run
from springback.campaign.study.planning import blaming_case
from springback.campaign.study.study_file import StudySource
from springback.errors import InputError
from springback.files import ARRAYS, MESH, check_destination, writing
from springback.tables import write_output_table
from springback.workflows.studies.running import checked_plan


def export_case(
    folder: str | PathLike[str], case: str, out: str | PathLike[str] | None = None, *, loaded: bool = False
) -> Path:
    """Write a case of a run as VTU, after springback or still `loaded`. By default to FOLDER/CASE.vtu."""
    from springback.fe.export import write_vtu  # meshio is slow to import

    model, result = open_run(folder).case(case).load()
    path = Path(out) if out else Path(folder) / f"{case}{'-loaded' if loaded else ''}.vtu"
    with writing(path, MESH) as draft:
        write_vtu(model, result, draft, loaded)
    return path


def study_arrays(
    run: RunSource, out: str | PathLike[str] | None = None, *, rows: int = 200, columns: int = 17
) -> dict[str, Array]:
    """The solved cases' inputs, outputs, shapes, walls and curves, each an array with a row for each case.

    Shapes lie on one grid of `rows` along the part and `columns` across it. `out` is an .npz file for them.
    """
    from springback.campaign.fields import common_arrays  # brings SciPy

    if out is not None:
        check_destination(out, ARRAYS)
    arrays = common_arrays(run if isinstance(run, Run) else open_run(run), rows, columns)
    if out is not None:
        with writing(out, ARRAYS) as draft, draft.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **arrays)
    return arrays


def write_decks(study: StudySource, out: str | PathLike[str], *, solver: str | None = None) -> list[Path]:
    """Write each case's input files to a folder of its own, and list the cases in cases.csv.

    Nothing runs, and the solver need not be installed. No file that is there already is changed.
    """
    import pandas as pd

    plan, engine = checked_plan(study, solver)
    engines = {case.name: engine.on(plan.study.solver_of(case.set)) for case in plan.cases}
    cases = [case for case in plan.cases if engines[case.name].solver.writes_decks]
    if not cases:
        raise InputError(
            f"the solver '{plan.study.solver}' reads no deck. Choose one that does, such as calculix."
        )
    folder = Path(out)
    folders = [folder / case.name for case in cases]
    for path in (*folders, folder / "cases.csv"):
        if path.exists():
            raise InputError(
                f"{path} is there already, and may hold your work. Remove it, or give another folder."
            )
    try:
        for case, own in zip(cases, folders, strict=True):
            own.mkdir(parents=True)
            with blaming_case(plan.study, case.name, case.factors):
                engines[case.name].write_decks(plan.study.fixed | case.factors, own)
        rows = [{"case": case.name, "set": case.set, **case.factors} for case in cases]
        write_output_table(pd.DataFrame(rows), folder / "cases.csv")
    except BaseException:
        for own in folders:
            shutil.rmtree(own, ignore_errors=True)
        raise
    return folders
