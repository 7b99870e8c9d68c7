"""Draws docs/u-bend.png from a simulated channel."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Arc

from springback import simulate
from springback.fe.processes.sheets.u_outputs import WALL_GAUGE, Outline

bend = simulate("sheet-u", material="DP780", material_model="plain", thickness=1.2, depth=50)
loaded, released = ((line - line[0]) @ [1, 1j] for line in bend.centre_lines)
outline = Outline.of(bend.values)
places = outline.wall_start + outline.wall_length * np.linspace(*WALL_GAUGE, 3)
a, c, b = np.interp(places, bend.result.stations, released)
wall, flange = (chord / abs(chord) for chord in (b - a, released[-1] - released[-2]))
figure = Figure((6.4, 4.6), layout="tight")
axes = figure.add_subplot(aspect=1, xlabel="mm from the punch's centre line", ylabel="mm")


def line(*points, **style):
    axes.plot(np.real(points), np.imag(points), **{"color": "C3", "linewidth": 0.8} | style)


def label(text, place):
    axes.text(place.real, place.imag, text, color="C3", ha="center", va="center")


def angle(text, corner, start, end, radius, offset):
    """Anticlockwise between two directions."""
    first, last = np.angle([start, end], deg=True)
    axes.add_patch(
        Arc((corner.real, corner.imag), 2 * radius, 2 * radius, theta1=first, theta2=last, color="C3")
    )
    label(text, corner + offset)


line(*loaded, color="0.7", linewidth=2, label="under load")
line(*released, color="C0", linewidth=2.5, label="released")
foot = a - wall * a.imag / wall.imag
top = a + wall * ((released[-1] - a) / flange).imag / (wall / flange).imag
line(0, foot, top, released[-1] + 12 * flange)
line(released[-1], released[-1] + 13, linestyle="--")
angle("wall_angle", foot, wall, -1, 11, -15 + 11j)
angle("flange_angle", top, -wall, flange, 11, 12 - 14j)
angle("flange_tilt", released[-1], flange, 1, 11, 7 + 2.5j)
line(a, c, b, marker="o", linestyle="none")
for text, point in zip("ACB", (a, c, b), strict=True):
    label(text, point + 2.5)
label("curl_radius: of the circle\nthrough A, C and B", a + 20 + 3j)
axes.legend(loc="upper left", frameon=False)
figure.savefig(Path(__file__).parents[1] / "docs" / "u-bend.png", dpi=100)
