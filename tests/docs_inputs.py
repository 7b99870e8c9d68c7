"""The files that the manual's examples name, page by page. All their numbers are made up."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
from camera_scenes import Scene
from inline_support import beam_part, quick_model, record
from PIL import Image

import springback
from springback.inline.recordings import write_recording


def sampled(rows, **ranges):
    generator = np.random.default_rng(0)
    return pd.DataFrame({name: generator.uniform(*ends, rows) for name, ends in ranges.items()})


def analysis(followed):
    runs = sampled(18, wall=(3, 7), angle=(20, 40)).assign(mandrel=["balls", "plug", "none"] * 6)
    runs.eval("springback = angle / wall\nthinning = angle / 10").to_csv("runs.csv", index=False)


def surrogates(followed):
    parts = sampled(15, wall=(3, 7), diameter=(60, 90), angle=(20, 40))
    parts.to_csv("parts.csv", index=False)
    parts.eval("springback = 10 * angle / (diameter - wall)").to_csv("runs.csv", index=False)


def genetic_networks(followed):
    runs = sampled(20, depth=(3, 24), strength=(150, 250), n=(0.15, 0.25), r=(1, 2))
    runs = runs.eval("ratio = 1 - strength / 500 / depth").rename(columns={"strength": "yield"})
    runs.to_csv("runs.csv", index=False)


def calibration(followed):
    inputs = {"yield_strength": (250, 600), "friction": (0.03, 0.2), "mandrel_position": (0, 4)}
    runs = sampled(20, bend_angle=(30, 90), **inputs)
    runs = runs.eval("final_angle = bend_angle - yield_strength / 400 * (0.6 + bend_angle / 50) - friction")
    springback.fit(runs, ["bend_angle", *inputs], "final_angle", out="calibration")
    Path("shop.csv").write_text("bend_angle,final_angle\n30,28.7\n60,58.1\n90,87.5\n")


def materials(followed):
    plastic = np.r_[np.zeros(50), np.linspace(0, 0.55, 500) ** 2]
    true = 560 * (0.005 + plastic) ** 0.21 * np.r_[np.arange(50) / 50, np.ones(500)]
    strain = np.expm1(plastic + true / 198_000)
    test = pd.DataFrame({"strain": strain, "stress": true / (1 + strain)})
    for name in ("tests", "r0", "r45", "r90"):
        test.to_csv(f"{name}.csv", index=False)
    for name in ("a", "b"):
        (test * [80, 40]).to_csv(f"{name}.csv", header=["extension", "force"], index=False)


def inline(followed):
    quick_model().save("model.sbi")
    write_recording(record(beam_part()[0]), Path("part.csv"))
    Image.fromarray(Scene(angle=40).render()).save("frame.png")


def compensation(followed):
    shutil.copytree(followed("docs/tutorial.md").folder / "out", "out")


def transfer(followed):
    shutil.copy(followed("docs/tutorial.md").folder / "out" / "die-angle" / "model.sbm", ".")
    shutil.copy("cases/die-angle/simulated-trial-bends.csv", "trial-bends.csv")


def first_run(followed):
    shutil.copytree(followed("README.md").folder / "out" / "first", "out")


INPUTS = {
    "docs/analysis.md": analysis,
    "docs/calibration.md": calibration,
    "docs/compensation.md": compensation,
    "docs/export.md": first_run,
    "docs/genetic-networks.md": genetic_networks,
    "docs/inline.md": inline,
    "docs/tensile-tests.md": materials,
    "docs/run-folders.md": first_run,
    "docs/studies.md": first_run,
    "docs/surrogates.md": surrogates,
    "docs/transfer.md": transfer,
}
"""Each writes into the current folder. `followed(page)` lends what another page has solved."""
