"""Studies of real bends, on a coarse mesh."""

import json
import shutil
from pathlib import Path

import meshio
import numpy as np
import pytest
from campaign_support import solve, springback

from springback.campaign import add_cases, bends, open_run
from springback.campaign.executors.survey import survey
from springback.fe.processes import tube_outputs
from springback.fe.simulation import simulate
from springback.workflows.studies.exporting import export_case, write_decks
from springback.workflows.studies.running import checked_plan, report_study

SAMPLE = Path(__file__).parent / "run-format-1"
FIXED = {"element_size": 20, "tube_length": 320, "bend_angle": 10}
STUDY = """process = "tube-pure"
[fixed]
element_size = 20
tube_length = 320
bend_angle = 10
[factors]
wall_thickness = [5, 6]
[design.train]
kind = "factorial"
"""


def keys(folder, text):
    (folder / "s.toml").write_text(text)
    plan, engine = checked_plan(folder / "s.toml")
    return [case.key for case in plan.keyed(survey(folder, plan, engine)).cases]


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bends")
    (folder / "s.toml").write_text(STUDY)
    return solve(folder / "s.toml", folder / "out")


def test_a_moved_folder_gives_what_simulate_gives(solved, tmp_path):
    case = open_run(shutil.copytree(solved.folder, tmp_path / "moved")).case("train-002")
    alone = simulate("tube-pure", wall_thickness=6, **FIXED)
    assert case.outputs == alone.outputs
    assert case.model == alone.model
    np.testing.assert_array_equal(case.result.unloaded.points, alone.result.unloaded.points)
    assert case.estimate == pytest.approx(case.outputs["springback"], rel=0.15)
    columns = list(solved.results)
    assert columns[:3] == ["case", "set", "wall_thickness"]
    assert columns[-5:] == ["estimate", "status", "flags", "doubts", "cause"]


def test_a_key_follows_the_model_and_the_solver(tmp_path):
    first = keys(tmp_path, STUDY)
    assert keys(tmp_path, STUDY.replace("[fixed]", "[fixed]\nyield_strength = 503")) == first
    assert keys(tmp_path, STUDY.replace("[fixed]", "[fixed]\ndensity = 5000")) == first
    assert not set(first) & set(keys(tmp_path, STUDY.replace("[fixed]", "[fixed]\nyield_strength = 504")))
    assert not set(first) & set(keys(tmp_path, STUDY + "[builtin]\nslowness = 2"))


def test_a_flow_curve_file_invalidates_exactly_its_own_cases(tmp_path):
    text = STUDY.replace("wall_thickness = [5, 6]", 'flow_curve = ["a.csv", "b.csv"]')
    curve = "plastic_strain,stress\n0,400\n0.02,450\n0.05,480\n0.1,{}\n"
    (tmp_path / "a.csv").write_text(curve.format(500))
    (tmp_path / "b.csv").write_text(curve.format(510))
    before = keys(tmp_path, text)
    (tmp_path / "a.csv").write_text(curve.format("500.0").replace(",", ";"))
    (tmp_path / "b.csv").write_text(curve.format(511))
    assert [old == new for old, new in zip(before, keys(tmp_path, text), strict=True)] == [True, False]


def test_a_run_folder_holds_its_flow_curve(tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    (home / "a.csv").write_text("plastic_strain,stress\n0,400\n0.02,450\n0.05,480\n0.1,500\n")
    (home / "s.toml").write_text(STUDY.replace("[fixed]", '[fixed]\nflow_curve = "a.csv"'))
    first = solve(home / "s.toml", home / "out").cases[0].model.material
    moved = (home / "out").rename(tmp_path / "moved")
    (home / "a.csv").write_text("overwritten since")
    assert add_cases(moved, "more", [{"wall_thickness": 7}], jobs=1).cases[2].model.material == first
    shutil.rmtree(home)
    report_study(moved)
    assert (moved / "model.sbm").exists()


def test_a_new_criterion_is_measured_from_the_stored_result(solved, monkeypatch):
    monkeypatch.setattr(tube_outputs, "flag_limits", lambda values: {"necking": ("outer_strain", 0.1)})
    assert list(open_run(solved.folder).results["flags"]) == ["", ""]
    monkeypatch.setattr(bends, "_measuring_code", lambda *module: "a later release")
    assert list(open_run(solved.folder).results["flags"]) == ["necking", "necking"]


def test_a_result_that_is_corrupted_in_place_is_solved_again(solved, tmp_path):
    copy = open_run(shutil.copytree(solved.folder, tmp_path / "copy"))
    with open(copy.cases[0].folder / "result.npz", "r+b") as file:
        file.seek(500)
        file.write(bytes(100))
    assert solve(solved.study.source, copy.folder).results.equals(solved.results)
    assert len(list((copy.folder / "damaged").iterdir())) == 1


def test_a_case_exports_as_the_whole_tube(solved, tmp_path):
    mesh = meshio.read(export_case(solved.folder, "train-001", tmp_path / "tube.vtu"))
    rows, columns = solved.cases[0].result.unloaded.thickness.shape
    around = 2 * (columns - 1)
    assert len(mesh.points) == (2 * rows - 1) * around
    assert len(mesh.cells_dict["quad"]) == (2 * rows - 2) * around
    assert np.ptp(mesh.points[:, 2]) == pytest.approx(75, rel=0.03)
    assert mesh.point_data["thickness"].mean() == pytest.approx(5, rel=0.01)


@pytest.mark.parametrize("solver", ["calculix", "abaqus"])
def test_decks_need_no_solver(solved, tmp_path, solver, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    folders = write_decks(solved.study.source, tmp_path, solver=solver)
    assert [folder.name for folder in folders] == ["train-001", "train-002"]
    assert all(list(folder.glob("*.inp")) for folder in folders)


def test_a_run_folder_of_format_1_opens_whole(tmp_path):
    run = report_study(shutil.copytree(SAMPLE, tmp_path / "old"))
    assert list(run.results["status"]) == ["done", "done"]
    case = run.case("train-002")
    assert (case.values["wall_thickness"], case.model.blank.thickness) == (6, 6)
    assert case.outputs["springback"] == pytest.approx(case.record.outputs["springback"])
    assert case.result.history.loads["end"].shape[1] == 3
    assert (run.folder / "report.html").exists()


def test_simulate_prints_one_json_object_and_bad_input_exits_with_2():
    done = springback(
        "simulate", "tube-pure", *(f"{name}={value}" for name, value in FIXED.items()), "--json"
    )
    assert {"springback", "flags", "doubts", "seconds", "elements"} <= set(json.loads(done.stdout))
    refused = springback("simulate", "tube-pure", "wall_thicknes=3", "--json")
    assert refused.returncode == 2
    assert "Did you mean 'wall_thickness'" in json.loads(refused.stdout)["error"]
