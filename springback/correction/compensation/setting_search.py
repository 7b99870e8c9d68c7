"""Finds the tool's setting for a final angle on the solver itself, by the secant method."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from springback.errors import InputError, SolveError
from springback.fe.materials.declaration import build_material
from springback.fe.processes.process import Process
from springback.fe.simulation import Simulation, simulate

AIM, TOLERANCE = 0.01, 0.05
"""In degrees: where the search stops, and what it still accepts once its solves are used up."""
MOST_SOLVES = 14


def can_be_made(process: Process, values: dict[str, Any]) -> bool:
    try:
        process.build(process.resolve(values))
    except InputError:
        return False
    return True


@dataclass
class SettingSearch:
    process: Process
    values: dict[str, Any]
    final_angle: float
    solver: str
    solved: dict[float, Simulation] = field(default_factory=dict)

    def run(self) -> float:
        setting = self._first_guess()
        low, high = (self._limit(setting, end) for end in self._ends())
        for _ in range(MOST_SOLVES):
            try:
                miss = self._solve(setting) - self.final_angle
            except SolveError:
                if not self.solved:
                    raise
                # What cannot be solved is out of reach, so the limit moves half-way back.
                nearest = min(self.solved, key=lambda other: abs(other - setting))
                middle = (setting + nearest) / 2
                low, high = (low, middle) if setting > nearest else (middle, high)
                setting = middle
                continue
            if abs(miss) <= AIM:
                break
            setting = float(np.clip(self._next(setting, miss), low, high))
            if setting in self.solved:
                break
        best = self._by_miss()[0]
        if abs(self._miss(best)) <= TOLERANCE:
            return best
        raise self._refusal(best, low, high)

    def slope(self) -> float:
        """Degrees of final angle for a unit of the setting, near the target."""
        best, *others = self._by_miss()
        for other in others:
            # Over a shorter step, the solver's noise would decide.
            if abs(rise := self._miss(other) - self._miss(best)) > TOLERANCE and rise / (other - best) > 0:
                return rise / (other - best)
        loaded = self.solved[best].outputs["loaded_angle"]
        usual = (
            1.0 if self.process.parameter(self.process.setting).unit == "degrees" else max(loaded, 1.0) / best
        )
        # Where the angle stays flat, as when the punch has bottomed, each step doubles.
        return usual / 2 ** len(others) if abs(self._miss(best)) > TOLERANCE else usual

    def _with(self, setting: float) -> dict[str, Any]:
        return self.values | {self.process.setting: setting}

    def _solve(self, setting: float) -> float:
        if setting not in self.solved:
            self.solved[setting] = simulate(self.process, solver=self.solver, **self._with(setting))
        return self.solved[setting].outputs["final_angle"]

    def _miss(self, setting: float) -> float:
        return self._solve(setting) - self.final_angle

    def _by_miss(self) -> list[float]:
        return sorted(self.solved, key=lambda setting: abs(self._miss(setting)))

    def _first_guess(self) -> float:
        values, guess = self.process.resolve(self.values), self.process.first_guess
        if guess is None:
            return self._nearest_possible(values.get(self.process.setting, np.mean(self._ends())))
        return self._nearest_possible(guess(values, build_material(values), self.final_angle))

    def _ends(self) -> tuple[float, float]:
        parameter = self.process.parameter(self.process.setting)
        low, high = self.process.setting_range(self.process.resolve(self.values))
        return max(parameter.low, low), min(parameter.high, high)

    def _nearest_possible(self, wanted: float) -> float:
        wanted, others = (
            float(np.clip(wanted, *self._ends())),
            np.interp(np.linspace(0, 1, 100) ** 2, (0, 1), self._ends()),
        )
        for setting in (wanted, *sorted(others, key=lambda other: abs(other - wanted))):
            if can_be_made(self.process, self._with(setting)):
                return float(setting)
        self.process.build(self.process.resolve(self._with(wanted)))  # raises, and names the parameter
        return wanted

    def _limit(self, possible: float, end: float) -> float:
        """How far towards `end` the setting can go before it contradicts the other values."""
        if can_be_made(self.process, self._with(end)):
            return end
        for _ in range(20):
            middle = (possible + end) / 2
            possible, end = (
                (middle, end) if can_be_made(self.process, self._with(middle)) else (possible, middle)
            )
        return possible

    def _next(self, setting: float, miss: float) -> float:
        step = setting - miss / self.slope()
        short = [other for other in self.solved if self._miss(other) < 0]
        over = [other for other in self.solved if self._miss(other) > 0]
        if short and over and not max(short) < step < min(over):
            return (max(short) + min(over)) / 2
        return step

    def _refusal(self, best: float, low: float, high: float) -> Exception:
        name, misses = self.process.setting, [self._miss(setting) for setting in self.solved]
        if min(misses) < 0 < max(misses):
            return SolveError(
                f"the final angle jumps near {name} = {best:.5g}, and stays {abs(self._miss(best)):.2f} "
                "degrees off. The part may buckle there: simulate it, and look at its flags."
            )
        for end in (low, high):
            with suppress(SolveError):
                self._solve(end)
        finals = [self._solve(setting) for setting in self.solved]
        return InputError(
            f"a final_angle of {self.final_angle:g} degrees is out of reach. With {name} from "
            f"{min(self.solved):.4g} to {max(self.solved):.4g}, the reachable range is {min(finals):.2f} to "
            f"{max(finals):.2f} degrees."
        )


def search_settings(
    process: Process, values: dict[str, Any], final_angles: Iterable[float], solver: str
) -> list[SettingSearch]:
    """A search for each angle of one part, still to be run. They share what they solve."""
    solved: dict[float, Simulation] = {}
    return [SettingSearch(process, values, angle, solver, solved) for angle in final_angles]
