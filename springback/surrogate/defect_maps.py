"""The sound region of a model, as a picture."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from springback.arrays import Array
from springback.plotting import RED, Chart, Line, Panel, Points, literal
from springback.plotting.charts import LEGEND_BELOW
from springback.surrogate.model.defects import RISKY
from springback.surrogate.model.inputs import Input, Space
from springback.wording import with_unit

if TYPE_CHECKING:
    from matplotlib.axes import Axes

STEPS, OTHERS = 25, 48


@dataclass(frozen=True)
class DefectMap:
    flag: str
    inputs: tuple[Input, Input]
    grid: tuple[Array, Array]
    chances: Array
    """(first input, second input, settings of the other inputs)."""
    sound: Array
    flagged: Array
    """The runs, in the two inputs."""
    size: tuple[int, int] = (480, 360)

    def draw(self, axes: "Axes") -> None:
        x, y = self.grid
        shaded = axes.contourf(x, y, 100 * self.chances.mean(axis=2).T, np.linspace(0, 100, 11), cmap="Reds")
        axes.figure.colorbar(shaded, ax=axes, label="chance (%)")
        if (worst := self.chances.max(axis=2).T).min() < RISKY:
            axes.contour(x, y, worst, [RISKY], colors="C0", linewidths=1.5)
            axes.plot([], [], "C0", label="edge of the sound region")
        axes.plot(*self.sound.T, "o", color="C0", markeredgewidth=0, label="sound", clip_on=False)
        axes.plot(*self.flagged.T, "x", color="black", label="flagged", clip_on=False)
        for axis, item in zip((axes.xaxis, axes.yaxis), self.inputs, strict=True):
            axis.set_label_text(literal(with_unit(item.name, item.unit)))
            if item.levels:
                axis.set_ticks(range(len(item.levels)), list(map(literal, item.levels)))
        axes.set_title(literal(self.flag))
        axes.legend(ncols=3, **LEGEND_BELOW)


def defect_maps(space: Space, sound: Array, flagged: dict[str, Array]) -> tuple[float, list[Panel]]:
    """The share of the range that is sound. Then a map of each likely flag, over its two leading inputs."""
    shares = np.random.default_rng(0).uniform(size=(2000, len(space.inputs)))
    chances, panels = space.chances(space.at(shares)), []
    varied = [place for place, item in enumerate(space.inputs) if item.low < item.high]
    for flag in (flag for flag in chances if chances[flag].max() > RISKY):
        effects = []
        for place in varied:
            moved = shares.copy()
            moved[:, place] = np.roll(shares[:, place], 1)
            effects.append(np.var(space.chances(space.at(moved))[flag] - chances[flag]))
        leading = [varied[rank] for rank in np.argsort(effects)[::-1][:2]]
        runs = flagged.get(flag, sound[:0])
        panels.append(_map(space, flag, leading, space.at(shares[:OTHERS]), sound, runs))
    return float(np.mean(np.all([each <= RISKY for each in chances.values()], axis=0))), panels


def _map(space: Space, flag: str, places: list[int], others: Array, sound: Array, flagged: Array) -> Panel:
    inputs = [space.inputs[place] for place in places]
    grid = [np.unique(item.at(np.linspace(0, 1, max(STEPS, 2 * len(item.levels))))) for item in inputs]
    points = np.tile(others, (*map(len, grid), 1, 1))
    points[..., places] = np.stack(np.meshgrid(*grid, indexing="ij"), axis=-1)[..., None, :]
    chances = space.chances(points.reshape(-1, points.shape[-1]))[flag].reshape(points.shape[:-1])
    if len(places) == 2:
        return DefectMap(
            flag, (inputs[0], inputs[1]), (grid[0], grid[1]), chances, sound[:, places], flagged[:, places]
        )
    (item,), kind = inputs, Points if inputs[0].levels else Line
    series = kind([item.value(step) for step in grid[0]], 100 * chances.mean(axis=1), colour=RED)
    return Chart([series], with_unit(item.name, item.unit), "chance (%)", title=flag, y_limits=(0, 100))
