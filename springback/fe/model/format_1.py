"""Reads the Models and Results of run folder format 1, each tag by a function of its fields."""

from typing import Any

from springback.archives import Tags
from springback.fe.materials.hardening.chaboche import BackStress, Chaboche
from springback.fe.materials.material import Material
from springback.fe.model.blanks import Blank, Support, Symmetry
from springback.fe.model.drives import Drive, Free, Spring, Travel
from springback.fe.model.model import Model, Release, Stage
from springback.fe.model.paths import Arc, Line, PlanePath, Point, Segment
from springback.fe.model.result import Result
from springback.fe.model.sections import Flat, RoundTube
from springback.fe.model.tools import AXES, Groove, Tool

Fields = dict[str, Any]
SOLID_SPAN = 7.0
"""In thicknesses. Format 1 states no element: a plane-strain strip between closer pivots is solid."""


def _path(start: Point, heading: float, lead: float, radius: float, turn: float, tail: float) -> PlanePath:
    segments: list[Segment] = [Arc(radius, -turn)] if turn else []
    segments += [Line(tail)] if tail else []
    return (
        PlanePath.through(start, heading, lead, *segments)
        if lead
        else PlanePath(start, heading, (*segments,))
    )


def _blank(old: Fields, mirrored: bool) -> Blank:
    plane_strain = old.get("plane_strain", False)
    section = (
        Flat(old["thickness"], old["width"] * (1 if plane_strain else 2))
        if "width" in old
        else RoundTube(old["outer_diameter"], old["thickness"])
    )
    return Blank(section, old["start"], old["end"], Symmetry(mirrored, plane_strain))


def _tool(old: Fields, stages: tuple[Fields, ...]) -> Tool:
    moves = {
        stage["name"]: move for stage in stages for move in stage["moves"] if move["tool"] == old["name"]
    }
    drives: list[Drive] = []
    for axis, compliance in zip(AXES, (*old.get("compliance", (0, 0)), 0), strict=True):
        travel = Travel({name: move[axis] for name, move in moves.items()})
        drives.append(
            Free() if axis in old["free"] else Spring(1 / compliance, travel) if compliance else travel
        )
    return Tool(old["name"], old["shapes"], old["pivot"], old["friction"], old["grips"], *drives)


def _without_mirrors(supports: tuple[Support, ...]) -> tuple[Support, ...]:
    return tuple(support for support in supports if support.kind != "mirror")


def _model(**old: Any) -> Model:
    blank = _blank(old["blank"], Support("start", "mirror") in old["supports"])
    tools = tuple(_tool(tool, old["stages"]) for tool in old["tools"])
    span = max(tool.pivot[0] for tool in tools) - min(tool.pivot[0] for tool in tools)
    if any(isinstance(shape, Groove) for tool in tools for shape in tool.shapes):
        span = 0
    kept = ("material", "element_size", "grading", "links", "size_is_default", "advised_size")
    return Model(
        **{name: old[name] for name in kept},
        blank=blank,
        tools=tools,
        supports=_without_mirrors(old["supports"]),
        stages=tuple(Stage(stage["name"], stage["seconds"]) for stage in old["stages"]),
        release=Release(_without_mirrors(old["release"]["supports"]), old["release"]["grips"]),
        thickness_stress=blank.symmetry.plane_strain and span < SOLID_SPAN * blank.thickness,
        span=span or None,
    )


def _material(back_stress: BackStress | None, **old: Any) -> Material:
    return Material(**old, kinematic=Chaboche((back_stress,)) if back_stress else None)


def _result(doubts: dict[str, str], **old: Any) -> Result:
    unreliable = {"section": doubts.pop("stiff_section")} if "stiff_section" in doubts else {}
    return Result(**old, doubts=doubts, unreliable=unreliable)


TAGS: Tags = {
    "Model": _model,
    "Material": _material,
    "Path": _path,
    "Result": _result,
    **dict.fromkeys(("Tube", "Strip", "Tool", "Move", "Stage", "Release", "Gauge"), dict),
}
