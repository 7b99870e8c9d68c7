"""Models and Results in a file, and what makes two Models the same."""

import dataclasses
from pathlib import Path
from typing import Any

from springback import archives
from springback.fe import model as parts
from springback.fe.materials import material
from springback.fe.materials.hardening.chaboche import BackStress, Chaboche
from springback.fe.materials.hardening.yoshida_uemori import YoshidaUemori
from springback.fe.model import Model, Result, format_1

TAGS: archives.Tags = {
    **format_1.TAGS,
    "Model/2": lambda restraint=None, **kept: parts.Model(**kept),
    "Model/3": parts.Model,
    "Stage/2": parts.Stage,
    "Release/2": parts.Release,
    "Tool/2": parts.Tool,
    "Path/2": parts.PlanePath,
    "Result/2": parts.Result,
    "Blank": parts.Blank,
    "RoundTube": parts.RoundTube,
    "RectangularTube": parts.RectangularTube,
    "Flat": parts.Flat,
    "Symmetry": parts.Symmetry,
    "Support": parts.Support,
    "Grading": parts.Grading,
    "Line": parts.Line,
    "Arc": parts.Arc,
    "Groove": parts.Groove,
    "Rod": parts.Rod,
    "Wall": parts.Wall,
    "Link": parts.Link,
    "Travel": parts.Travel,
    "Spring": parts.Spring,
    "Force": parts.Force,
    "Free": parts.Free,
    "Surface": parts.Surface,
    "History": parts.History,
    "Material/2": material.Material,
    "SwiftCurve": material.SwiftCurve,
    "SaturatingCurve": material.SaturatingCurve,
    "TabulatedCurve": material.TabulatedCurve,
    "Hill": material.Hill,
    "FallingModulus": material.FallingModulus,
    "BackStress": BackStress,
    "Chaboche": Chaboche,
    "YoshidaUemori": YoshidaUemori,
}
_TAG_OF = {kind: tag for tag, kind in TAGS.items()}
_INERT = {"density"}
"""Fields that a quasi-static bend does not depend on."""


def save_bend(path: Path, model: Model, result: Result) -> None:
    archives.write_archive(path, {"model": model, "result": result}, TAGS)


def load_bend(path: Path) -> tuple[Model, Result]:
    contents = archives.read_archive(path, TAGS)
    return contents["model"], contents["result"]


def identity(value: Any) -> Any:
    """All that a solver is told by a Model, as JSON data for a case's key.

    Fields at their default are left out, so that adding one keeps every key. A default must never change.
    """
    if isinstance(value, tuple | list):
        return [identity(item) for item in value]
    if not dataclasses.is_dataclass(value):
        return archives.encode(value, TAGS)
    stated = {"@type": _TAG_OF[type(value)]}
    for field in dataclasses.fields(value):
        default = field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
        if field.name not in _INERT and getattr(value, field.name) != default:
            stated[field.name] = identity(getattr(value, field.name))
    return stated
