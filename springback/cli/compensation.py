"""`springback compensate`."""

from typing import Annotated

import typer

from springback.cli.terminal import Json, Values, assignments, given_values, print_json

app = typer.Typer()


@app.command()
def compensate(
    source: Annotated[
        str, typer.Argument(metavar="PROCESS|MODEL", help="A process is searched on the solver.")
    ],
    values: Values = None,
    limit: Annotated[
        list[str] | None,
        typer.Option(
            metavar="OUTPUT=MOST", help="An upper limit. A model then chooses the inputs not given."
        ),
    ] = None,
    minimise: Annotated[
        str | None, typer.Option(metavar="OUTPUT", help="What that choice minimises. Default: springback.")
    ] = None,
    verify: Annotated[
        bool, typer.Option("--verify", help="Check a model's answer with a simulation. Exit 1 if it differs.")
    ] = False,
    solver: Annotated[str | None, typer.Option(help="For the search or the check.")] = None,
    as_json: Json = False,
) -> None:
    """Find the bend_angle or depth for final_angle=X, or the best settings under limits."""
    from springback.report.surrogate_text import compensation_text
    from springback.workflows.compensation import compensate

    given = given_values(values, "limits", "minimise", "verify", "solver", "solver_options")
    found = compensate(
        source, limits=assignments(limit), minimise=minimise, verify=verify, solver=solver, **given
    )
    print_json(found.summary()) if as_json else typer.echo(compensation_text(found.summary()))
    if found.verified and not found.verified["agrees"]:
        raise typer.Exit(1)
