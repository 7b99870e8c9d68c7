"""The `[surrogate]` and `[adaptive]` tables of a study file. This module loads no numerical library."""

from importlib import import_module
from importlib.util import find_spec
from numbers import Integral

from pydantic import BaseModel, ConfigDict, Field, field_validator

from springback.errors import InputError, unknown_name

PAPER_FAMILIES = (
    "linear",
    "ridge",
    "lasso",
    "mlp",
    "knn",
    "svr",
    "tree",
    "forest",
    "xgboost",
    "lightgbm",
)
MODELS = ("auto", "gp", *PAPER_FAMILIES, "genetic")
MOST_LEVELS = 50
"""Of an input that has names for values."""
MOST_COLUMNS = 200
"""Numeric inputs and levels together."""
OWN_SOLVER = Field(default=None, exclude_if=lambda name: name is None)
"""For a set of runs. Unless it is given it is not stored, so a folder without it stays finished."""
IN_EXTRA = ("xgboost", "lightgbm")


def check_model(name: str) -> str:
    if name not in MODELS:
        raise InputError(unknown_name("model", name, MODELS))
    return name


def checked_seed(seed: object) -> int:
    if not isinstance(seed, Integral) or not 0 <= int(seed) < 2**32:
        raise InputError(f"{seed!r} cannot be used. Give a whole number from 0 to {2**32 - 1}.", "seed")
    return int(seed)


def is_installed(model: str) -> bool:
    return not _lack(model)


def require_installed(model: str) -> None:
    if lack := _lack(model):
        raise InputError(f"the model '{model}' {lack}")


def _lack(model: str) -> str:
    if model not in IN_EXTRA:
        return ""
    if find_spec(model) is None:
        return "needs an extra. Run: pip install 'springback[boost]'"
    try:
        import_module(model)
    except Exception as error:  # Without OpenMP, one raises OSError and the other an error of its own.
        return (
            f"is installed, but does not load ({' '.join(str(error).split())[:200]}). It needs OpenMP: run "
            "`brew install libomp` on macOS, or install libgomp on Linux."
        )
    return ""


class SurrogateSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    target: str = Field(default="springback", description="The output that the report scores.")
    via: tuple[str, ...] = Field(
        default=(), description="Outputs through which the two-stage models predict."
    )
    model: str = Field(default="auto", description=f"What model.sbm holds: {', '.join(MODELS)}.")
    averaged_samples: int = Field(
        default=35, ge=0, le=10_000, strict=True, description="Rows that the paper's models add by averaging."
    )
    seed: int = Field(
        default=0, ge=0, lt=2**32, strict=True, description="For folds, averaging and random models."
    )

    _known_model = field_validator("model")(check_model)


class AdaptiveSettings(BaseModel):
    """More training runs, placed where the model is least sure."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    budget: int = Field(ge=1, le=1000, strict=True, description="The most runs to add.")
    error: float = Field(
        default=0.0,
        ge=0,
        allow_inf_nan=False,
        description="Stop once the target's mean absolute error is estimated to be this small.",
    )
    batch: int = Field(
        default=4, ge=1, le=100, strict=True, description="Runs that are solved between two fits."
    )
    seed: int = Field(default=0, ge=0, lt=2**32, strict=True, description="For the candidate points.")
    solver: str | None = OWN_SOLVER
