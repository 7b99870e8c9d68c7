"""Solvers turn any Model into a Result. They know no process."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from springback.errors import InputError
from springback.fe.model import Model
from springback.fe.model.result import Result
from springback.plugins import Registry

SOLVERS = Registry(
    "solver",
    "springback.solvers",
    {name: f"{__name__}.{name}:create" for name in ("builtin", "calculix", "abaqus")},
)
"""Each entry is a function `create(options, folder)` that returns a Solver."""


WAITING = "waiting.txt"
"""While a solver waits, as for a licence, this file in its folder says for what. `status` shows it."""


class Capabilities:
    """A solver states what it can do, so that nothing else needs to know it by name."""

    in_process: bool = True
    """It computes in this Python process. False if it runs a program, which a thread can wait for."""
    usual_seconds: float | None = None
    """A generous guess at one case, by which a cluster's tasks are packed."""
    usual_jobs: int | None = None
    """How many cases run at once on one machine, unless the user says. None fills the cores."""
    cores_option: str | None = None
    """The option that sets `cores`. It must be no part of the fingerprint."""
    writes_decks: bool = False
    recording_options: Mapping[str, Any] | None = None
    """Those with which its History is dense and still enough to stand for a sensor's recording, if any."""
    second_solver: str = "builtin"
    """The one that `verify` checks it against."""

    @property
    def cores(self) -> int:
        """How many one case uses."""
        return 1


class Solver(Capabilities, ABC):
    name: str

    def check_installed(self) -> None:
        """Raise InputError, with the remedy, if it cannot run on this machine."""

    def check(self, model: Model) -> None:
        """Raise InputError, naming the feature, if it cannot solve this model. This is quick."""

    def preflight(self, model: Model, folder: Path) -> None:
        """A slower check, of a campaign's first unsolved case, in an empty folder. Raise SolveError."""

    def sharing(self) -> "Solver | None":
        """A copy that solves the common start of Models once, if they differ only in how far drives go."""
        return None

    def write_decks(self, model: Model, folder: Path) -> list[Path]:
        """With `writes_decks`: write one case's input files. The solver need not be installed."""
        raise NotImplementedError

    @abstractmethod
    def fingerprint(self) -> str:
        """Changes whenever results can: with the solver's version, its options and its templates."""

    @abstractmethod
    def solve(self, model: Model, folder: Path) -> Result:
        """Solve in `folder`, which is empty and this case's own. Raise SolveError with the cause."""


def get_solver(name: str | Solver, options: Mapping[str, Any] | None = None, folder: Path = Path()) -> Solver:
    """Bad options raise InputError. Paths among them are relative to `folder`."""
    if isinstance(name, Solver):
        return name
    solver = SOLVERS[name](options or {}, folder)
    if not isinstance(solver, Solver):
        raise InputError(f"the solver '{name}' must be a subclass of {__name__}.Solver.")
    return solver


def refuse_features(solver: str, model: Model, supported: frozenset[str]) -> None:
    missing = sorted(model.features - supported)
    if missing:
        remedy = (
            'Give material_model = "plain"' if model.material.features & set(missing) else "Leave that out"
        )
        raise InputError(
            f"the solver '{solver}' has no {' and no '.join(missing)}. {remedy}, or use the solver 'builtin'."
        )
