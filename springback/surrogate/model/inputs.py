"""A model's inputs: their ranges or levels, and where runs went wrong.

Settings travel as `points`, a matrix with a column for each input, in which a level is its number.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from springback.arrays import Array
from springback.errors import InputError, unknown_name
from springback.surrogate.model.blocks import for_each_block
from springback.surrogate.model.defects import RISKY, DefectZone, Margin
from springback.surrogate.settings import MOST_LEVELS
from springback.tables import Table, read_table
from springback.units import conversion

OWN_UNITS = ("", "%", "mm", "MPa", "N", "N mm", "s", "degrees", "mm/s", "degrees/s", "kg/m3")


@dataclass(frozen=True)
class Input:
    name: str
    unit: str | None
    low: float
    high: float
    levels: tuple[str, ...] = ()
    default: float | None = None
    """What it is unless it is given."""
    is_setting: bool = False
    """Whether the operator turns it to get a result, where nothing else says so."""

    @classmethod
    def of(cls, name: str, values: pd.Series, unit: str | None, source: str) -> "Input":
        if values.dtype.kind == "f":
            return cls(name, unit, float(values.min()), float(values.max()))
        levels = tuple(sorted(set(level_names(values))))
        if len(levels) > MOST_LEVELS:
            raise InputError(
                f"{source}, column '{name}': it holds {len(levels):,} different names; an input may have "
                f"{MOST_LEVELS}. Leave it out of the inputs."
            )
        return cls(name, None, 0.0, len(levels) - 1.0, levels)

    def reaching(self, low: float, high: float, share: float) -> "Input":
        """Extended to those ends of a design's range that it misses by no more than this share."""
        gap = share * (high - low)
        return replace(
            self,
            low=low if 0 < self.low - low <= gap else self.low,
            high=high if 0 < high - self.high <= gap else self.high,
        )

    def read(self, table: Table) -> Array:
        """This input's column. A level that the model has not seen is NaN."""
        if self.default is not None and self.name not in table:
            return np.full(len(table), self.default)
        if not self.levels:
            return read_numbers(table, self.name, self.unit)
        number_of = {level.casefold(): float(number) for number, level in enumerate(self.levels)}
        return level_names(table[self.name]).str.casefold().map(number_of).to_numpy(dtype=float)

    def at(self, shares: Array) -> Array:
        """The values that lie these shares of the way through the range or the levels."""
        if self.levels:
            return np.minimum(np.floor(shares * len(self.levels)), self.high)
        return self.low + shares * (self.high - self.low)

    def excess(self, values: Array) -> Array:
        """How far the values lie outside the range, in widths of it: on a ratio scale, if that is more."""
        edge = np.clip(values, self.low, self.high)
        plain = np.abs(values - edge) / (self.high - self.low or abs(self.low) or 1.0)
        if not self.low < self.high < 10 * self.low:  # A range from nearly zero has no ratio scale.
            return np.asarray(plain)
        ratios = edge / np.maximum(values, 1e-3 * self.low)
        return np.asarray(np.maximum(plain, np.log(ratios) / np.log(self.high / self.low)))

    def value(self, number: float) -> float | str:
        return self.levels[int(number)] if self.levels else float(number)


def read_numbers(table: Table, name: str, unit: str | None) -> Array:
    """A column in a model's `unit`. Where its table stated none, only our own units can be meant."""
    stated = table.unit(name)
    if unit is None and stated and all(conversion(stated, own) != 1 for own in OWN_UNITS):
        raise InputError(
            f"{table.source}: {name} is in the unit '{stated}', but the model's table stated none, so it "
            "cannot be converted. Give plain numbers as in that table, or fit again with units in its header."
        )
    return table.numbers([name], None if unit is None else {name: unit})[name].to_numpy()


def level_names(values: pd.Series) -> pd.Series:
    """A material such as 7075 reads as a number where no other name stands beside it."""
    return values.map(lambda value: f"{value:g}" if isinstance(value, float) else str(value))


@dataclass(frozen=True)
class Space:
    inputs: tuple[Input, ...]
    defect_zones: tuple[DefectZone | Margin, ...] = ()
    margin: float = 0.0
    """Up to this share of a range's width outside it, intervals are not widened."""

    @property
    def names(self) -> list[str]:
        return [item.name for item in self.inputs]

    @property
    def units(self) -> dict[str, str | None]:
        return {item.name: item.unit for item in self.inputs}

    @property
    def middle(self) -> Array:
        return np.asarray(self.at(np.full((1, len(self.inputs)), 0.5))[0])

    @property
    def ends(self) -> Array:
        """The lowest point and the highest."""
        return np.transpose([(item.low, item.high) for item in self.inputs])

    def read(self, table: Table) -> Array:
        points = np.column_stack([item.read(table) for item in self.inputs])
        for row, column in np.argwhere(np.isnan(points))[:1]:
            item = self.inputs[column]
            level = level_names(table[item.name]).iloc[row]
            raise InputError(f"{table.where(row)}: {unknown_name(item.name, level, item.levels)}")
        return points

    def at(self, shares: Array) -> Array:
        return np.column_stack([item.at(column) for item, column in zip(self.inputs, shares.T, strict=True)])

    def shares(self, points: Array) -> Array:
        """The reverse of `at`, within the ranges."""
        low, span = np.transpose([(item.low, item.high - item.low or 1.0) for item in self.inputs])
        return np.asarray(np.clip((points - low) / span, 0, 1))

    def with_defaults(self, values: Mapping[str, Any]) -> "Space":
        row = read_table(pd.DataFrame([values])) if values else None
        inputs = (
            replace(item, default=float(item.read(row)[0])) if row and item.name in values else item
            for item in self.inputs
        )
        return replace(self, inputs=tuple(inputs))

    def values(self, point: Array) -> dict[str, Any]:
        return {item.name: item.value(number) for item, number in zip(self.inputs, point, strict=True)}

    def encode(self, points: Array) -> Array:
        """What the regressions take: numbers as they are, and a column of 0 and 1 for each level."""
        if not any(item.levels for item in self.inputs):
            return points
        columns = [
            column[:, None] == np.arange(len(item.levels)) if item.levels else column
            for item, column in zip(self.inputs, points.T, strict=True)
        ]
        return np.column_stack(columns).astype(float)

    def zone(self, flag: str, flagged: Array, sound: Array) -> DefectZone:
        spans = [[1.0] * len(item.levels) or [item.high - item.low or 1.0] for item in self.inputs]
        return DefectZone.around(flag, self.encode(flagged), self.encode(sound), np.concatenate(spans))

    def chances(self, points: Array) -> dict[str, Array]:
        """Of each flag."""
        found = {each.flag: np.zeros(len(points)) for each in self.defect_zones}

        def fill(block: slice) -> None:
            x = self.encode(points[block])
            for each in self.defect_zones:
                found[each.flag][block] = np.maximum(found[each.flag][block], each.chance(x))

        for_each_block(len(points) if found else 0, fill)
        return found

    def cautions(
        self, points: Array, chances: Mapping[str, Array] | None = None
    ) -> dict[str, NDArray[np.bool_]]:
        """Each reason for doubt, with the points to which it applies. `chances` saves finding them again."""
        found = {}
        for item, column in zip(self.inputs, points.T, strict=True):
            slack = 1e-9 * max(abs(item.low), abs(item.high))
            text = f"{item.name} is outside the training range, {item.low:g} to {item.high:g}"
            found[text] = (column < item.low - slack) | (column > item.high + slack)
        for flag, chance in (chances or self.chances(points)).items():
            found[f"near {'runs flagged' if flag in self.flags_seen else 'the limit'} for {flag}"] = (
                chance > RISKY
            )
        return found

    @property
    def flags_seen(self) -> list[str]:
        return list(dict.fromkeys(each.flag for each in self.defect_zones if each.seen))

    def is_near_defects(self, points: Array, chance: float = RISKY) -> NDArray[np.bool_]:
        return np.max([np.zeros(len(points)), *self.chances(points).values()], axis=0) > chance
