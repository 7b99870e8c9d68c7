"""Wall time, CPU time and memory of the commands, each in a fresh process. It needs an idle machine.

python benchmarks/commands.py
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

DEMO = str(Path(__file__).parents[1] / "cases" / "tube-7075.toml")
TUBE = "outer_diameter=70 wall_thickness=5"
DRAW = "outer_diameter=30 wall_thickness=2 bend_radius=60"
COMMANDS = (
    "--help",
    "new tube-press new.toml",
    "simulate tube-press",
    "simulate tube-press outer_diameter=30 wall_thickness=2 bend_radius=300 bend_angle=45",
    "simulate tube-press element_size=2",
    f"simulate tube-draw {DRAW} bend_angle=90",
    "simulate sheet-u",
    "simulate sheet-air",
    "simulate sheet-air thickness=8 die_opening=64 punch_radius=8 depth=25",
    "run DEMO --out demo",
    "run DEMO --out demo",
    "status demo",
    "report demo",
    "analyze demo/results.csv --factors yield_strength,outer_diameter --responses springback",
    "fit demo --out model.sbm",
    f"predict model.sbm {TUBE} yield_strength=400 mandrel_clearance=0.3",
    f"compensate tube-press final_angle=30 {TUBE}",
    f"compensate tube-draw final_angle=90 {DRAW}",
    "compensate sheet-air final_angle=90",
    "export demo train-001",
    "decks DEMO --solver calculix --out decks",
)


def timed(command, folder):
    """Seconds, the whole machine's busy seconds, and the largest process's megabytes."""
    words = [DEMO if word == "DEMO" else word for word in command.split()]
    idle, started = psutil.cpu_times().idle, time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "springback", *words],
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    assert status == 0, command
    return seconds, seconds * os.cpu_count() - (psutil.cpu_times().idle - idle), usage.ru_maxrss / 1024


def main():
    with tempfile.TemporaryDirectory() as folder:
        for process in ("tube-press", "tube-draw", "sheet-air", "sheet-u"):
            timed(f"simulate {process}", folder)  # compiles the solver
        print("| `springback ...` | Seconds | Cores busy | MB |\n|---|---|---|---|")
        for command in COMMANDS:
            seconds, busy, memory = timed(command, folder)
            print(f"| `{command}` | {seconds:.2f} | {busy / seconds:.1f} | {memory:.0f} |", flush=True)


if __name__ == "__main__":
    main()
