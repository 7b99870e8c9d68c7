"""Each command that writes, against a user's file at its destination, and each that reads a table."""

import shlex
import shutil
from pathlib import Path

import docs_inputs
import pandas as pd
import pytest
import typer
from typer.testing import CliRunner

import springback
from springback.cli.main import app

STUDY = """process = "sheet-air"
[fixed]
element_size = 1.5
[factors]
depth = { min = 5, max = 9 }
[design.train]
kind = "random"
runs = 6
"""
MINE = "depth,note\n1,mine\n"
REFUSING = [
    ("new sheet-air mine.toml", "mine.toml"),
    ("run study.toml --out mine", "mine/results.csv"),
    ("run study.toml --out mine", "mine/report.html"),
    ("prepare study.toml --out mine", "mine/run.json"),
    ("decks study.toml --solver calculix --out mine", "mine/cases.csv"),
    ("export out train-001 --out mine.vtu", "mine.vtu"),
    ("export out train-001", "out/train-001.vtu"),
    ("export out --out mine.xlsx", "mine.xlsx"),
    ("export out --out mine.c", "mine.c"),
    ("export out --out mine.npz", "mine.npz"),
    ("fit out --out mine.sbm", "mine.sbm"),
    ("predict out depth=7 --out mine.csv", "mine.csv"),
    ("predict out depth=7 --out mine.xlsx", "mine.xlsx"),
    ("compensate out final_angle=30,40 --out mine.xlsx", "mine.xlsx"),
    ("transfer out shop.csv --out mine.sbm", "mine.sbm"),
    ("transfer out shop.csv --out new.sbm --report mine.html", "mine.html"),
    ("genetic out --report mine.html", "mine.html"),
    ("calibrate sheet-air shop.csv --unknown yield_strength=120:300 --run mine", "mine/model.sbm"),
    ("calibrate sheet-air shop.csv --unknown yield_strength=120:300 --run out", None),
    ("material tests.csv --out mine", "mine/flow_curve.csv"),
    ("material tests.csv --out mine", "mine/material.toml"),
    ("material tests.csv --out mine", "mine/material.html"),
    ("inline fit shop.csv --models linear --out mine.sbi", "mine.sbi"),
    ("part drawing.csv --out mine", "mine/program.csv"),
    ("part drawing.csv --out mine", "mine/setup.html"),
]


def command(line):
    done = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
    assert done.exit_code == 0, done.output


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        Path("study.toml").write_text(STUDY)
        results = springback.run_study("study.toml", "out", jobs=1).results
        results[["depth", "final_angle"]].to_csv("shop.csv", index=False)
        docs_inputs.materials(None)
        Path("drawing.csv").write_text("feed,rotation,angle\n100,0,30\n100,,\n")
    return folder


@pytest.fixture
def desk(original, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(original, tmp_path / "desk"))


@pytest.mark.parametrize(("line", "mine"), REFUSING)
def test_a_users_file_is_refused_before_anything_is_written(desk, line, mine):
    if mine:
        Path(mine).parent.mkdir(exist_ok=True)
        Path(mine).write_text(MINE)
    before = contents()
    with pytest.raises(springback.InputError, match=Path(mine or "out").parts[0]):
        command(line)
    assert contents() == before


def test_an_edited_file_of_a_run_is_kept_and_named(desk, caplog):
    pd.read_csv("out/results.csv").assign(operator="A").to_csv("out/results.csv", index=False)
    for name in ("out/report.html", "out/model.sbm"):
        Path(name).write_text(MINE)
    edited = {name: Path("out", name).read_bytes() for name in ("results.csv", "report.html", "model.sbm")}
    command("report out")
    for name, data in edited.items():
        kept = name.replace(".", ".kept-1.")
        assert Path("out", kept).read_bytes() == data != Path("out", name).read_bytes()
        assert kept in caplog.text


@pytest.mark.parametrize(
    "line",
    [
        "export out train-001",
        "export out --out new.c",
        "export out --out new.npz",
        "predict out depth={} --out new.xlsx",
        "material tests.csv --out .",
    ],
)
def test_a_command_replaces_its_own_output(desk, line):
    command(line.format(6))
    before = contents().keys()
    command(line.format(7))
    assert contents().keys() == before


def commands(group, words=()):
    for name, each in group.commands.items():
        if hasattr(each, "commands"):
            yield from commands(each, (*words, name))
        else:
            yield " ".join((*words, name)), {option for one in each.params for option in one.opts}


def test_every_command_with_a_destination_is_tried_here():
    for name, options in commands(typer.main.get_command(app)):
        if options & {"--out", "--report", "--run"}:
            assert any(line.startswith(f"{name} ") for line, _ in REFUSING), name


@pytest.mark.parametrize(
    "line",
    [
        "analyze shop.csv --factors depth --responses final_angle",
        "fit shop.csv --inputs depth --target final_angle --out new.sbm",
        "predict out shop.csv --out new.csv",
        "compensate sheet-air shop.csv",
        "transfer out shop.csv --out new.sbm",
        "calibrate sheet-air shop.csv --unknown yield_strength=120:300",
        "genetic shop.csv --inputs depth --target final_angle",
        "material tests.csv",
        "part drawing.csv",
        "inline fit shop.csv --models linear --out new.sbi",
    ],
)
def test_the_encoding_reaches_the_reader(desk, line):
    with pytest.raises(springback.InputError, match="unknown encoding 'cp0'"):
        command(f"{line} --encoding cp0")
