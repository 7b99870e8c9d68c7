"""Names, amounts and flags for readers who do not know the parameters."""

from springback.units import INCH
from springback.wording import quantity

_UNSURE = "Take the numbers as rough."
MEANINGS = {
    "wrinkling": (
        "The inside of the bend wrinkles",
        "Try a mandrel, a wiper, a larger radius or a thicker wall.",
    ),
    "necking": ("The metal is likely to tear", "Try a larger radius or a more ductile grade."),
    "cracking": (
        "The outside of the bend is likely to crack",
        "Try larger tool radii or a more ductile grade.",
    ),
    "thin_wall": (
        "The wall gets thinner than you allow",
        "Try a larger radius, less friction or more boost.",
    ),
    "collapse": (
        "The tube flattens too much",
        "Try a mandrel with more balls, a larger radius or a thicker wall.",
    ),
    "bottoming": (
        "This is no longer an air bend",
        "Try a sharper die and punch, or state the bottoming force.",
    ),
    "lifting": ("The holder does not keep the flange down", "Raise the holder force."),
    "near_wrinkling": ("The bend is close to wrinkling", "A real tube may wrinkle, so make a trial bend."),
    "kinetic_energy": ("The simulation ran too fast to be sure", _UNSURE),
    "hourglass_energy": ("The simulation's mesh distorted", _UNSURE),
    "penetration": ("In the simulation a tool sank into the metal", _UNSURE),
    "coarse_mesh": ("The mesh is too coarse to show every defect", "Leave the element size empty."),
}
"""For each flag and doubt: what it means, and what to do."""


def label(name: str) -> str:
    return name.replace("_", " ").capitalize().replace("Youngs", "Young's")


def amount(value: float, unit: str | None, in_inches: bool = False, digits: int = 4) -> str:
    if unit == "degrees":
        return f"{round(value, 2) + 0:.2f}°"
    return (
        quantity(value / INCH, "in", digits) if in_inches and unit == "mm" else quantity(value, unit, digits)
    )


def explained(name: str, evidence: str = "") -> str:
    """A flag or a doubt. Of one that is not known here, only its evidence can be told."""
    if name not in MEANINGS:
        return evidence and f"{label(name)}: {evidence}."
    meaning, remedy = MEANINGS[name]
    return f"{meaning}{evidence and ': '}{evidence}. {remedy}"
