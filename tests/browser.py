"""Opens a report in a real browser."""

import os
import subprocess

import numpy as np
from PIL import Image
from support import program

FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
FLAGS += ["--disable-component-update", "--disable-sync"]


def open_in_browser(path, tmp_path):
    """The page's DOM, and its first 1200 x 1800 pixels as (rows, columns, RGB)."""
    flags = [*FLAGS, "--headless", "--enable-logging=stderr", "--window-size=1200,1800"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    files = [f"--user-data-dir={tmp_path / 'profile'}", f"--screenshot={tmp_path / 'page.png'}"]
    command = [program("chromium"), *flags, *files, "--dump-dom", path.resolve().as_uri()]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True)
    # A blocked request, or a shape that the browser cannot parse, is logged to the console.
    assert "CONSOLE" not in shown.stderr, shown.stderr
    return shown.stdout, np.asarray(Image.open(tmp_path / "page.png").convert("RGB"), dtype=int)
