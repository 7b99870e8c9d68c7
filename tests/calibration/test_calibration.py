"""Invented bends, whose true parameters are known. Springback goes as strength over modulus."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from typer.testing import CliRunner

from springback import InputError, simulate
from springback.campaign import open_run
from springback.cli.calibration import app
from springback.correction.calibration.evidence import OWN_ERROR, OWN_ERROR_WIDTH, Evidence
from springback.correction.calibration.sampling import sample_posterior
from springback.fe.processes import PROCESSES
from springback.workflows.calibration import calibrate
from springback.workflows.fitting import fit

RANGES = {
    "angle": (20, 90),
    "strength": (200, 600),
    "modulus": (100, 300),
    "friction": (0, 0.3),
    "oil": (0, 1),
}
TRUE = {"strength": 350, "modulus": 200, "friction": 0.12, "oil": 0.5}


def bends(table):
    return table.assign(
        springback=table.strength / table.modulus * (0.4 + table.angle / 60),
        thinning=3 + 60 * table.friction + table.angle / 90,
    )


def shop(count=5, seed=0, **true):
    table = bends(pd.DataFrame({"angle": np.linspace(25, 85, count)} | TRUE | true))
    noise = 1 + np.random.default_rng(seed).normal(0, 0.01, (count, 2))
    return table[["angle"]].join(table[["springback", "thinning"]] * noise)


@pytest.fixture(scope="module")
def model():
    generator = np.random.default_rng(0)
    table = pd.DataFrame({name: generator.uniform(*ends, 50) for name, ends in RANGES.items()})
    return fit(bends(table), list(RANGES), ["springback", "thinning"], model="gp")


def test_the_sampler_reproduces_a_narrow_correlated_normal():
    covariance = 1e-4 * np.array([[4, 1.9, 0], [1.9, 1, 0], [0, 0, 0.01]])
    samples, _ = sample_posterior(stats.multivariate_normal([0.3, 0.6, 0.8], covariance).logpdf, 3, seed=0)
    assert samples.mean(axis=0) == pytest.approx([0.3, 0.6, 0.8], abs=0.002)
    assert samples.std(axis=0) == pytest.approx(np.sqrt(np.diag(covariance)), rel=0.1)
    assert np.corrcoef(samples.T)[0, 1] == pytest.approx(0.95, abs=0.015)


def test_the_likelihood_is_a_mixture_of_the_stated_normals():
    measured, scatter, surrogate = np.array([[1, 2, 4], [0.01, 0.02, 0.01], [0.05, 0.02, 0.03]])
    candidates = measured * np.array([[1], [1.1], [0.7]]) + [0.02, -0.05, 0]
    shared = 0.05**2 * (np.outer(measured, measured) + measured.mean() ** 2) + np.outer(surrogate, surrogate)
    known = shared / 2 + np.diag(scatter**2 + surrogate**2 / 2)
    prior = stats.lognorm(OWN_ERROR_WIDTH, scale=OWN_ERROR * measured.mean())
    sizes = prior.ppf((np.arange(400) + 0.5) / 400)
    mixture = sum(
        stats.multivariate_normal(measured, known + s**2 * np.eye(3)).pdf(candidates) for s in sizes
    )
    found = Evidence.of(measured, measured, scatter, surrogate, 0.05).log_likelihood(candidates)
    assert found - found[0] == pytest.approx(np.log(mixture / mixture[0]), abs=0.03)


def test_it_finds_what_the_outputs_depend_on_and_names_the_rest(model):
    found = calibrate(model, shop(), "strength,friction,oil", modulus=200)
    for name in ("strength", "friction"):
        assert found.parameters[name].low < TRUE[name] < found.parameters[name].high
        assert found.values[name] == pytest.approx(TRUE[name], rel=0.05)
    assert found.unidentified == ["oil"]
    assert "too little" in found.parameters["oil"].reason
    assert all(facts["explained"] for facts in found.outputs.values())


def test_parameters_that_trade_off_are_named_and_still_fit_together(model):
    found = calibrate(model, shop(), "strength,modulus,friction", oil=0.5)
    assert found.unidentified == ["strength", "modulus"]
    assert found.parameters["strength"].reason.endswith("by modulus")
    assert found.values["strength"] / found.values["modulus"] == pytest.approx(1.75, rel=0.04)


def test_an_output_that_is_left_out_tells_nothing(model):
    found = calibrate(model, shop(), "strength,friction", outputs="springback", modulus=200, oil=0)
    assert (found.unidentified, list(found.outputs)) == (["friction"], ["springback"])


def test_more_bends_do_not_average_away_the_simulations_own_error(model):
    def width(**options):
        found = calibrate(model, shop(15), "strength", modulus=200, friction=0.12, oil=0, **options)
        return (found.parameters["strength"].high - found.parameters["strength"].low) / 350

    assert width(model_error=0) < 0.04
    assert 0.1 < width() < 0.2


def test_intervals_cover_the_truth_when_the_simulation_is_off_as_assumed(model):
    generator, hits = np.random.default_rng(1), []
    for seed in range(30):
        strength = generator.uniform(250, 550)
        table = shop(3, seed, strength=strength).drop(columns="thinning")
        table["springback"] += (
            0.05 / 2**0.5 * generator.normal(size=2) @ [table.springback, [table.springback.mean()] * 3]
        )
        found = calibrate(model, table, "strength", modulus=200, friction=0, oil=0).parameters["strength"]
        hits.append(found.low < strength < found.high)
    assert sum(hits) >= 24


def test_a_truth_beyond_the_range_is_not_passed_off_as_found(model):
    found = calibrate(model, shop(strength=560), {"strength": (250, 400)}, modulus=200, friction=0.12, oil=0)
    assert "upper end" in found.parameters["strength"].reason
    assert "No values in these ranges reproduce the measured springback" in found.notes[0]
    assert "only if the range of strength" in found.notes[1]


def test_nothing_is_identified_by_a_fit_that_fails(model):
    table = shop().assign(thinning=lambda table: table.thinning + np.array([0, 8, -8, 8, -8]))
    found = calibrate(model, table, "strength", modulus=200, friction=0.12, oil=0)
    assert "not reproduced" in found.parameters["strength"].reason


@pytest.mark.parametrize(
    ("unknown", "options", "message"),
    [
        ((), {}, "name 1 to 8"),
        ("strength,strength", {}, "each once"),
        ("strenght", {}, "Did you mean 'strength'"),
        ("strength=400:300", {}, "from a lower to a higher"),
        ("strength=300", {}, "from a lower to a higher"),
        ("strength=100:900", {}, "knows strength only from"),
        ("angle", {}, "has such a column"),
        ("modulus", {}, "given a value too"),
        ("strength", {}, "also needs friction, oil"),
        ("strength,friction,oil", {"outputs": "moment"}, "unknown measured output"),
        ("strength", {"runs": 20}, "for a process"),
        ("strength", {"model_error": -1}, "0 to 100"),
    ],
)
def test_bad_requests_to_a_model(model, unknown, options, message):
    with pytest.raises(InputError, match=message):
        calibrate(model, shop(), unknown, modulus=200, **options)


@pytest.mark.parametrize(
    ("unknown", "columns", "message"),
    [
        ("friction", {}, "needs a range"),
        ("friction=0:2", {}, "outside the limits"),
        ("mandrel=0:1", {}, "no number"),
        ("speed=1:10", {}, "no measurement can identify speed"),
        ("mandrel_position=0:20", {}, "too far from the tangent"),
        ("friction=0:0.2", {"bend angel": 30}, "Did you mean 'bend_angle'"),
        ("friction=0:0.2", {"bend_angle": [30, 300]}, "row .*bend_angle"),
        ("friction=0:0.2", {"flags": "wrinkling"}, "no unflagged measurement"),
        ("friction=0:0.2", {"springback": [1, "about 2"]}, "not a number"),
    ],
)
def test_bad_requests_to_a_process_are_refused_before_solving(unknown, columns, message, tmp_path):
    with pytest.raises(InputError, match=message):
        calibrate("tube-draw", pd.DataFrame({"springback": [1, 2]} | columns), unknown, run=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_misspelt_process_is_not_taken_for_a_lost_file():
    with pytest.raises(InputError, match="Did you mean 'tube-draw'"):
        calibrate("tube_draw", shop(), "friction=0:0.2")


CHEAP = {
    "tube-pure": (
        {"element_size": 12, "outer_diameter": 60, "wall_thickness": 5, "tube_length": 150},
        (10, 20),
    ),
    "tube-press": ({"element_size": 20, "bend_radius": 300, "mandrel": "none"}, (15,)),
    "tube-draw": ({"element_size": 4, "wall_thickness": 2, "mandrel": "plug"}, (30,)),
    "sheet-air": ({}, (3, 4)),
    "sheet-u": ({"thickness": 2, "holder_force": 0, "punch_width": 20}, (6,)),
}


@pytest.mark.parametrize("name", PROCESSES)
def test_every_process_gives_back_the_strength_of_simulated_bends(name, tmp_path):
    fixed, settings = CHEAP[name]
    table = pd.DataFrame({PROCESSES[name].setting: settings})
    measured = "springback" if name.startswith("sheet") else "final_angle"
    table[measured] = [
        simulate(name, yield_strength=330, **fixed, **row).outputs[measured]
        for row in table.to_dict("records")
    ]
    found = calibrate(
        name,
        table,
        {"yield_strength": (200, 550)},
        machine_error=0,
        runs=10,
        jobs=1,
        run=tmp_path / "r",
        **fixed,
    )
    assert found.values["yield_strength"] == pytest.approx(330, rel=0.03)
    assert not found.unidentified
    assert not open_run(tmp_path / "r").unsolved


def test_the_command_prints_text_and_json(model, tmp_path):
    shop().to_csv(tmp_path / "shop.csv", index=False)
    words = [str(model.save(tmp_path / "model.sbm")), str(tmp_path / "shop.csv"), "modulus=200"]
    words += ["--unknown", "strength=250:500", "--unknown", "friction,oil"]
    assert "NOT identified" in CliRunner().invoke(app, words).stdout.splitlines()[2]
    summary = json.loads(CliRunner().invoke(app, [*words, "--json"]).stdout)
    assert summary["parameters"]["strength"]["searched"] == [250, 500]
    assert summary["unidentified"] == ["oil"]
