"""What the decks of both solvers must hold, read back from the written files."""

import math
import pickle
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from keyword_decks import ABAQUS_KEYWORDS, assert_checked_keywords, read_deck

from springback import InputError
from springback.fe.materials.hardening.chaboche import BackStress, Chaboche
from springback.fe.materials.material import FallingModulus, Hill, TabulatedCurve
from springback.fe.model import Stage, Travel
from springback.fe.processes import PROCESSES
from springback.fe.solvers import get_solver
from springback.fe.solvers.abaqus.deck import stress_ratios
from springback.fe.solvers.decks.text import real

both = pytest.mark.parametrize("solver", ["calculix", "abaqus"])


@pytest.fixture(scope="module")
def written(build, tmp_path_factory):
    folders = {}
    for solver in ("calculix", "abaqus"):
        for process in PROCESSES:
            folders[solver, process] = tmp_path_factory.mktemp(solver)
            get_solver(solver).write_decks(build(process), folders[solver, process])
    return folders


def deck_of(solver, model, folder, **options):
    get_solver(solver, options).write_decks(model, folder)
    return read_deck(folder / "bend.inp")


def with_material(model, **changes):
    return replace(model, material=replace(model.material, **changes))


@both
@pytest.mark.parametrize("process", PROCESSES)
def test_numbers_are_unique_and_lines_within_the_limits(written, solver, process):
    deck = read_deck(written[solver, process] / "bend.inp")
    nodes, elements = (
        [row for block in deck.all(kind) for row in block.rows] for kind in ("NODE", "ELEMENT")
    )
    known = {row[0] for row in nodes}
    assert len(known) == len(nodes)
    assert len({row[0] for row in elements}) == len(elements)
    assert known >= {node for row in elements for node in row[1:]}
    for block in deck[1:]:
        assert all(len(row) <= 16 for row in block.rows)
        assert all(len(word) <= 20 or word[0].isalpha() for row in block.rows for word in row)
    for path in written[solver, process].glob("*.inp"):
        assert max(map(len, path.read_text().splitlines())) <= 132


@pytest.mark.parametrize("process", PROCESSES)
def test_abaqus_decks_use_only_checked_keywords_and_defined_sets(written, process):
    folder = written["abaqus", process]
    bend, springback = read_deck(folder / "bend.inp"), read_deck(folder / "springback.inp")
    assert_checked_keywords([*bend, *springback])
    node_sets = {block.parameters.get("NSET") for block in bend.all("NODE") + bend.all("NSET")}
    imported = {row[0] for row in springback.first("IMPORT NSET").rows}
    assert imported <= node_sets
    new = {block.parameters["NSET"] for block in springback.all("NODE")}
    assert {row[0] for row in springback.first("BOUNDARY").rows} <= imported | new
    assert all([""] not in block.rows for block in bend)
    # Explicit takes a displacement without an amplitude as zero.
    assert all(row[3:] in ([], ["0."]) for b in bend.all("BOUNDARY") if not b.parameters for row in b.rows)


def test_abq2ccx_objects_only_to_what_calculix_lacks_and_finds_planted_faults(build, tmp_path):
    pytest.importorskip("abq2ccx")

    def complaints():
        command = [sys.executable, "-m", "abq2ccx", "--check", "bend.inp"]
        report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        text = report.stdout + report.stderr
        unknown = set(re.findall(r"\*([A-Z ]+) has no CalculiX equivalent", text)) - set(ABAQUS_KEYWORDS)
        return unknown | set(re.findall(r"'(\w+)', which the deck never defines", text))

    deck_of("abaqus", build("tube-draw", element_size=6), tmp_path)
    assert not complaints()
    text = (tmp_path / "bend.inp").read_text()
    (tmp_path / "bend.inp").write_text(
        text.replace("SUPPORT_1,", "SUPPORT_9,").replace("*FRICTION", "*FRICTON")
    )
    assert complaints() == {"SUPPORT_9", "FRICTON"}


def test_abaqus_turns_the_bend_die_through_every_stage_in_real_time(build, tmp_path):
    model = build("tube-draw", bend_angle=60, mandrel_retraction=10, speed=10, element_size=6)
    deck = deck_of("abaqus", model, tmp_path)
    (table,) = deck.first("AMPLITUDE", NAME="T1_BEND_DIE_U6").numbers
    assert np.degrees(table[1::2]) == pytest.approx([0, -50, -50, -60])
    real_time = sum(stage.seconds for stage in model.stages)
    assert table[-2] == pytest.approx(real_time) == float(deck.first("DYNAMIC").rows[0][1])


def test_abaqus_keeps_the_real_speed_to_the_end_if_the_strain_rate_matters(build, tmp_path):
    model = build("tube-draw", bend_angle=60, mandrel_retraction=10, speed=10, rate_sensitivity=0.02)
    deck = deck_of("abaqus", model, tmp_path)
    assert_checked_keywords(deck)
    rows = deck.first("AMPLITUDE", NAME="T1_BEND_DIE_U6", DEFINITION="TABULAR").numbers
    times, turns = np.concatenate(rows).reshape(-1, 2).T
    ends = np.cumsum([stage.seconds for stage in model.stages])
    assert np.interp(ends[-3:], times, np.degrees(turns)) == pytest.approx([-50, -50, -60])
    speeds = -np.degrees(np.diff(turns) / np.diff(times))
    assert speeds[-1] == pytest.approx(10, rel=0.06)
    assert speeds.max() == pytest.approx(10, rel=0.12)


@pytest.mark.parametrize("process", ["tube-press", "sheet-air"])
def test_abaqus_has_no_hourglass_control_that_stays_elastic(written, process):
    deck = read_deck(written["abaqus", process] / "bend.inp")
    assert not deck.all("SECTION CONTROLS")
    assert deck.first("ELEMENT", ELSET="BLANK").parameters["TYPE"] in ("S4R", "C3D8R")


def test_abaqus_tells_the_work_that_a_thin_strip_takes(build, tmp_path, caplog):
    solver = get_solver("abaqus")
    thick, thin = (build("sheet-air", thickness=thickness) for thickness in (2, 0.5))
    increments = [solver.plan(model, solver.lattice(model)).increments for model in (thick, thin)]
    assert increments[1] / increments[0] == pytest.approx(16, rel=0.2)
    caplog.clear()
    solver.write_decks(thick, tmp_path)
    assert not caplog.text
    solver.write_decks(thin, tmp_path)
    assert re.search(r"about \d,\d00,000 increments", caplog.text)


@pytest.mark.parametrize("process", PROCESSES)
def test_calculix_gets_no_time_points(written, process):
    assert "TIME POINTS" not in (written["calculix", process] / "bend.inp").read_text()


def test_calculix_takes_one_increment_in_the_step_in_which_it_forgives_penetration(written):
    ((first, period, _, _),) = (
        read_deck(written["calculix", "tube-press"] / "bend.inp").first("STATIC").numbers
    )
    assert first == period < 0.01


def largest_increments(model, folder):
    """With the time of each step, up to the springback."""
    return [
        (block.numbers[0][3], block.numbers[0][1])
        for block in deck_of("calculix", model, folder).all("STATIC")
    ][:-2]


@pytest.mark.parametrize("wall", [3, 7])
def test_calculix_closes_its_dies_by_a_fifth_of_the_wall_at_a_time(build, tmp_path, wall):
    model = build("tube-press", wall_thickness=wall, mandrel="none")
    stroke = np.abs(model.travels(model.tool("upper_die"))).max()
    increment, period = largest_increments(model, tmp_path)[-1]
    assert increment * stroke == pytest.approx(wall / 5)
    assert period * stroke > wall


def test_calculix_slides_a_tube_over_a_mandrel_so_slowly_that_its_facets_do_not_swell_it(build, tmp_path):
    model = build("tube-draw", wall_thickness=1, element_size=4)
    rod = model.tool("mandrel").shapes[0]
    slides = np.array([44 * math.pi / 4, np.abs(model.travels(model.tool("mandrel"))).max()])
    increments = [increment for increment, _ in largest_increments(model, tmp_path)[-2:]]
    drawn, retracted = (slides * increments) ** 2 / (2 * rod.radius)
    assert drawn < retracted == pytest.approx(0.01)


def test_calculix_joins_no_brick_that_can_yield_to_a_turning_clamp(build, tmp_path):
    model = build("tube-draw", mandrel="none", element_size=4)
    deck, mesh = deck_of("calculix", model, tmp_path), read_deck(tmp_path / "mesh.inp")
    tied = {node for row in mesh.first("NSET", NSET="T1_BEND_DIE").rows for node in row}
    joined = {row[0] for row in mesh.first("ELEMENT", ELSET="BLANK").rows if tied & set(row[1:])}
    assert joined == {brick for row in deck.first("ELSET", ELSET="GRIPPED").rows for brick in row} != set()


@pytest.mark.parametrize(
    ("wall", "size", "options", "layers"),
    [(1, 2, {}, 1), (5.5, 2, {}, 3), (5.5, 1.4, {}, 4), (1, 2, {"layers": 2}, 2)],
)
def test_calculix_gives_a_thick_wall_more_layers(build, wall, size, options, layers):
    model = build("tube-draw", mandrel="none", wall_thickness=wall, element_size=size)
    assert get_solver("calculix", options).lattice(model).layers == layers


def test_hill_ratios_are_those_of_the_abaqus_manuals_springback_example():
    assert stress_ratios(Hill(1.79, 1.51, 2.27)) == pytest.approx(
        (1, 1.0402, 1.24897, 1.07895, 1, 1), abs=1e-4
    )


def test_the_written_potential_gives_the_r_values_back_along_the_written_axes(build, tmp_path):
    deck = deck_of("abaqus", with_material(build("sheet-air"), hill=Hill(1.7, 1.2, 2.1, 45)), tmp_path)
    assert_checked_keywords(deck)
    a, b, c, shear = np.array(deck.first("POTENTIAL").numbers[0][:4]) ** -2.0
    f, g, h, n = (b + c - a) / 2, (c + a - b) / 2, (a + b - c) / 2, 1.5 * shear
    assert (h / g, n / (f + g) - 0.5, h / f) == pytest.approx((1.7, 1.2, 2.1))
    first, second = np.reshape(deck.first("ORIENTATION").numbers, (2, 3))
    assert first[0] == pytest.approx(math.cos(math.pi / 4))
    assert np.cross(first, second) == pytest.approx([0, 1, 0])


def test_abaqus_back_stress_and_isotropic_part_add_up_to_the_flow_curve(build, tmp_path):
    model = with_material(build("sheet-air"), kinematic=Chaboche((BackStress(50, 30), BackStress(20, 400))))
    deck = deck_of("abaqus", model, tmp_path)
    assert_checked_keywords(deck)
    ((first_yield, *constants),) = deck.first("PLASTIC", HARDENING="COMBINED").numbers
    assert constants == [1500, 30, 8000, 400]
    stress, strain = np.array(deck.first("CYCLIC HARDENING").numbers).T
    assert stress[0] == first_yield
    back = 50 * (1 - np.exp(-30 * strain)) + 20 * (1 - np.exp(-400 * strain))
    assert stress + back == pytest.approx(model.material.flow_curve(strain))


def test_abaqus_takes_the_strain_rate(build, tmp_path):
    deck = deck_of("abaqus", build("tube-pure", rate_sensitivity=0.02), tmp_path)
    assert deck.first("RATE DEPENDENT", TYPE="JOHNSON COOK").numbers == [[0.02, 0.001]]


@both
@pytest.mark.parametrize("measured", [False, True])
def test_the_table_follows_the_flow_curve(solver, measured, build, tmp_path):
    model = build("sheet-air")
    if measured:
        strains = np.linspace(0, 0.2, 900)
        model = with_material(
            model, flow_curve=TabulatedCurve(tuple(strains), tuple(200 + 400 * strains**0.7))
        )
    stress, strain = np.array(deck_of(solver, model, tmp_path).first("PLASTIC").numbers).T
    probes = np.geomspace(1e-3, 1.5, 200)
    assert np.interp(probes, strain, stress) == pytest.approx(model.material.flow_curve(probes), rel=1e-3)
    assert solver == "abaqus" or len(strain) < 200


@pytest.mark.parametrize(
    ("solver", "changes", "named"),
    [
        ("calculix", {"hill": Hill(2, 1, 2)}, "Hill anisotropy"),
        ("calculix", {"kinematic": Chaboche((BackStress(50, 30),))}, "kinematic hardening"),
        ("calculix", {"rate_sensitivity": 0.01}, "strain-rate hardening"),
        ("calculix", {"falling_modulus": FallingModulus(6e4, 30)}, "falling modulus"),
        ("abaqus", {"falling_modulus": FallingModulus(6e4, 30)}, "falling modulus"),
        (
            "abaqus",
            {"hill": Hill(2, 1, 2), "kinematic": Chaboche((BackStress(50, 30),))},
            "kinematic hardening with Hill",
        ),
    ],
)
def test_what_a_solver_lacks_is_refused_by_name(solver, changes, named, build, tmp_path):
    with pytest.raises(InputError, match=f'{named}.*material_model = "plain"'):
        get_solver(solver).write_decks(with_material(build("tube-pure"), **changes), tmp_path)
    assert not list(tmp_path.iterdir())


@both
def test_names_cannot_become_keywords(solver, build, tmp_path):
    model, name = build("tube-pure", element_size=25), "end, NSET=É\n*CLOAD\r*CLOAD\x0c{{ 1 }}" * 9
    renamed = replace(
        model,
        tools=(replace(model.tools[0], name=name, turn=Travel({name: -12})),),
        stages=(Stage(name, 1.0),),
        release=replace(model.release, grips=(name,)),
    )
    plain, odd = (deck_of(solver, each, tmp_path) for each in (model, renamed))
    assert [(b.keyword, list(b.parameters)) for b in odd] == [(b.keyword, list(b.parameters)) for b in plain]


@both
def test_a_users_template_takes_the_place_of_ours(solver, build, tmp_path):
    (tmp_path / "mine").mkdir()
    template = tmp_path / "mine" / "material.inp.j2"
    template.write_text("*ELASTIC\n{{ (2 * model.material.youngs_modulus) | real }}, 0.3\n")
    mine = pickle.loads(pickle.dumps(get_solver(solver, {"templates": "mine"}, tmp_path)))
    mine.write_decks(build("tube-pure"), tmp_path / "out")
    assert read_deck(tmp_path / "out" / "bend.inp").first("ELASTIC").numbers == [[144000, 0.3]]
    assert mine.templates.fingerprint() != get_solver(solver).templates.fingerprint()
    template.write_text("{{ model.colour }}")
    with pytest.raises(InputError, match="colour"):
        get_solver(solver, {"templates": "mine"}, tmp_path).write_decks(build("tube-pure"), tmp_path / "bad")
    assert not (tmp_path / "bad").exists()


@both
def test_a_missing_solver_says_how_to_point_to_it(solver, tmp_path, script, monkeypatch):
    monkeypatch.setenv(f"SPRINGBACK_{solver.upper()}", str(tmp_path / "absent"))
    with pytest.raises(InputError, match=r"absent', which was not found.*'executable'"):
        get_solver(solver).check_installed()
    script("mine", "")
    assert get_solver(solver, {"executable": "./mine"}, tmp_path).executable == str(tmp_path / "mine")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"timeot": 5}, "Did you mean 'timeout'"),
        ({"route": "fast"}, "'static' or 'explicit'"),
        ({"cpus": 0}, "calculix.cpus: 0 cannot"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        get_solver("calculix", options)


@settings(derandomize=True, database=None)
@given(st.floats(-1e300, 1e300))
def test_a_real_number_survives_twenty_characters(value):
    assert "." in real(value)
    assert float(real(value)[:20]) == pytest.approx(value, rel=1e-9, abs=1e-300)
