"""`springback export`."""

from pathlib import Path
from typing import Annotated

import typer

from springback.errors import InputError

app = typer.Typer()


@app.command()
def export(
    source: Annotated[Path, typer.Argument(metavar="MODEL|DIR", help="A model file, or a run folder.")],
    case: Annotated[
        str | None, typer.Argument(help="For a VTU file: as in results.csv, such as train-001.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="An .xlsx, .c or .npz file. Default for a case: DIR/CASE.vtu."),
    ] = None,
    output: Annotated[
        str | None, typer.Option(metavar="NAME", help="What the formula gives. Default: the model's target.")
    ] = None,
    loaded: Annotated[bool, typer.Option("--loaded", help="A case's shape before springback.")] = False,
) -> None:
    """Write a model as a formula (.xlsx or .c), a study as arrays (.npz), or a case for ParaView."""
    is_arrays = out is not None and out.suffix.lower() == ".npz"
    if output and (case or is_arrays):
        raise InputError("--output is for a formula, in an .xlsx or .c file. Leave it out.")
    if case:
        from springback.workflows.studies.exporting import export_case

        typer.echo(f"Wrote {export_case(source, case, out, loaded=loaded)}")
    elif out is None or loaded or out.suffix.lower() == ".vtu":
        raise InputError(
            "name a case, such as train-001, or give --out formula.xlsx, formula.c or study.npz."
        )
    elif is_arrays:
        from springback.workflows.studies.exporting import study_arrays

        typer.echo(f"Wrote {len(study_arrays(source, out)['case']):,} solved cases to {out}")
    else:
        from springback.workflows.formulas import export_formula

        typer.echo("\n".join([*export_formula(source, out, output=output).account, f"Wrote {out}"]))
