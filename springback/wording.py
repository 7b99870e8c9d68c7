"""How numbers, units and lists are written in sentences, tables and charts."""

import math
from collections.abc import Iterable, Mapping


def number_format(values: Iterable[float], digits: int = 4) -> str:
    """One format for a column, so that its decimal points line up."""
    sizes = [abs(value) for value in values if math.isfinite(value)]
    largest = max(sizes, default=0)
    if largest >= 1e9 or 0 < largest < 1e-4:
        return f".{digits - 1}e"
    most = max(0, digits - 1 - math.floor(math.log10(largest))) if largest else 0
    exact = (n for n in range(most) if all(abs(round(size, n) - size) <= 1e-12 * size for size in sizes))
    return f".{next(exact, most)}f"


def quantity(value: float, unit: str | None = "", digits: int = 3) -> str:
    text = format(value, number_format([value], digits))
    return f"{text}°" if unit == "degrees" else f"{text} {unit or ''}".strip()


def with_unit(name: str, unit: str | None) -> str:
    return f"{name} ({'°' if unit == 'degrees' else unit})" if unit else name


def as_arguments(values: Mapping[str, object], units: Mapping[str, str | None]) -> str:
    """Spelt so that they can be pasted into a command."""
    return " ".join(
        f"{name}={value:.6g}{units.get(name) or ''}" if isinstance(value, float) else f"{name}={value}"
        for name, value in values.items()
    )


def listed(names: Iterable[str], most: int = 8) -> str:
    """`a, b and c`, cut short after `most` names."""
    words = list(names)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def level_name(level: object) -> str:
    return f"{level:.10g}" if isinstance(level, float) else str(level)
