"""A released mid-surface as a shaded picture, coloured by its thickness."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from springback.arrays import Array
from springback.fe.measure.mirroring import whole_part
from springback.fe.model import Blank, Surface

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_ROWS, MOST_COLUMNS = 160, 65
LIGHT = np.array([-0.2, 0.3, 0.93])


@dataclass(frozen=True)
class PartView:
    blank: Blank
    surface: Surface
    size = (520, 390)

    def draw(self, axes: "Axes") -> None:
        from matplotlib.cm import ScalarMappable
        from matplotlib.collections import PolyCollection
        from matplotlib.colors import CenteredNorm

        is_tube, nominal = self.blank.section.closed, self.blank.thickness
        facets, thickness = self.facets()
        facets = facets @ (_camera(turn=-22, tilt=6) if is_tube else _camera(turn=-6, tilt=12)).T
        normals = np.cross(facets[:, 2] - facets[:, 0], facets[:, 3] - facets[:, 1])
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
        is_inside = (normals[:, 2] < 0) & is_tube
        brightness = np.where(is_inside, 0.45, 0.68) + 0.32 * np.abs(normals @ LIGHT)
        reach = thickness_reach(self.blank, thickness)
        scale = ScalarMappable(CenteredNorm(nominal, reach), "RdBu_r")
        colours = scale.to_rgba(thickness)[:, :3] * brightness[:, None]
        far_to_near = facets[..., 2].mean(axis=1).argsort()
        shapes = PolyCollection(list(facets[far_to_near, :, :2]), color=colours[far_to_near], linewidth=0.3)
        axes.add_collection(shapes).set_rasterized(True)
        axes.set(aspect="equal", xmargin=0.01, ymargin=0.01, xticks=[], yticks=[], frame_on=False)
        axes.autoscale()
        bar = axes.figure.colorbar(scale, ax=axes, location="bottom", shrink=0.6, label="thickness (mm)")
        bar.ax.locator_params(nbins=4)

    def facets(self) -> tuple[Array, Array]:
        """The whole part's (facets, 4, 3) corners and their thickness, fewer where the mesh is very fine."""
        grid = thinned_grid(whole_part(self.blank, self.surface))
        corners = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2).reshape(
            -1, 4, 4
        )
        return corners[..., :3], corners[..., 3].mean(axis=1)


def thinned_grid(surface: Surface) -> Array:
    """(rows, columns, 4): the points and their thickness, no more than a picture can show."""
    rows, columns = (
        np.linspace(0, count - 1, min(count, most)).round().astype(int)
        for count, most in zip(surface.thickness.shape, (MOST_ROWS, MOST_COLUMNS), strict=True)
    )
    return np.dstack([surface.points, surface.thickness])[np.ix_(rows, columns)]


def thickness_reach(blank: Blank, thickness: Array) -> float:
    """From the blank's thickness to either end of a colour scale."""
    return float(max(1e-3 * blank.thickness, np.abs(thickness - blank.thickness).max()))


def _camera(turn: float, tilt: float) -> Array:
    from scipy.spatial.transform import Rotation

    return np.asarray(Rotation.from_euler("yx", [turn, tilt], degrees=True).as_matrix())
