"""A process turns parameters into a Model, and measures its Result. It knows no solver."""

from typing import TYPE_CHECKING

from springback.plugins import Registry

if TYPE_CHECKING:
    from springback.fe.processes.process import Process

PROCESSES = Registry(
    "process",
    "springback.processes",
    {
        "tube-press": f"{__name__}.tube_press:TUBE_PRESS",
        "tube-pure": f"{__name__}.tube_pure:TUBE_PURE",
        "tube-draw": f"{__name__}.tube_draw:TUBE_DRAW",
        "sheet-air": f"{__name__}.sheets.air:SHEET_AIR",
        "sheet-u": f"{__name__}.sheets.u:SHEET_U",
    },
)


def get_process(process: "str | Process") -> "Process":
    return PROCESSES[process] if isinstance(process, str) else process
