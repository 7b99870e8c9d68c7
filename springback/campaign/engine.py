"""What a campaign needs from whatever solves its cases: a bend on a solver, or a user's command."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from springback.campaign.study.schema import Study
from springback.fe.parameters import Values
from springback.fe.solvers import Capabilities

Measured = tuple[dict[str, float], dict[str, str], dict[str, str]]
"""Outputs, flags and doubts."""


@dataclass(frozen=True)
class Prepared:
    """What is known of a case before it is solved."""

    inputs: str
    """The hash of all that the solver is given."""
    estimate: float | None = None
    inert: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Solved:
    files: list[str]
    """Those in the case's folder that measuring may read."""
    doubts: dict[str, str] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)


class Engine(Protocol):
    """`given` is the fixed values with a case's factors. Measuring needs the run folder alone."""

    study: Study

    @property
    def solver(self) -> Capabilities: ...

    def on(self, solver: str) -> "Engine":
        """For the cases on one of the study's `solvers`."""

    def parameters(self) -> dict[str, str | None]:
        """The names that a study may set, each with its unit if that is known."""

    def names_of(self, kind: str) -> set[str]:
        """The parameters of a kind, such as `count` or `file`."""

    def outputs(self) -> dict[str, str]:
        """Names and units."""

    def check_value(self, name: str, value: Any) -> Any:
        """The value in its proper type, with a file's path as it was given. Raises ParameterError."""

    def resolve(self, given: Values) -> dict[str, Any]:
        """With the defaults filled in, and with files' full paths."""

    def check_installed(self) -> None: ...

    @property
    def fingerprint(self) -> str: ...

    def prepare(self, given: Values) -> Prepared:
        """Build and check a case. Raises InputError. The solver need not be installed."""

    def preflight(self, given: Values, folder: Path) -> None: ...

    def write_decks(self, given: Values, folder: Path) -> None: ...

    @property
    def shared_setting(self) -> str | None:
        """Cases that differ only in this can share a solve, if they come in rising order."""

    def solve(self, given: Values, folder: Path, largest: float | None = None) -> Solved:
        """`folder` is the case's, and holds an empty one for the solver's own files. Raises SolveError."""

    def measurer(self, values: Values) -> str | None:
        """Changes whenever `measure` can give something else for the same files. None if it cannot measure.

        What follows a ~ stands for mere changes in reading, which a result outlasts if its files are deleted.
        """

    def measure(self, folder: Path, values: Values) -> Measured:
        """From a case's folder and its resolved values. Raises SolveError."""


def fingerprints(engine: Engine) -> dict[str, str]:
    """Of each of the study's solvers. Raises InputError unless they are installed."""
    for name in engine.study.solvers:
        engine.on(name).check_installed()
    return {name: engine.on(name).fingerprint for name in engine.study.solvers}
