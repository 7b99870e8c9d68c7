"""`springback app`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from springback.errors import InputError

app = typer.Typer()


@app.command("app")
def open_app(
    folder: Annotated[Path, typer.Option(metavar="DIR", help="Where the work is saved.")] = Path(),
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8642,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Work on a bend, a part or a study in the browser."""
    if not find_spec("nicegui"):
        raise InputError('the app needs the extra `app`. Install it with: pip install "springback[app]"')
    from springback.app.server import serve

    serve(folder, port, show=not no_browser)
