import dataclasses
import json
from pathlib import Path

import pytest

from springback.archives import decode, encode
from springback.campaign.store.keys import digest
from springback.fe.model import Stage, stored
from springback.fe.processes import PROCESSES
from springback.fe.simulation import Simulation

SAMPLES = Path(__file__).with_name("format-1")
RELEASED = json.loads((SAMPLES / "bends.json").read_text())


def build(name, **values):
    return PROCESSES[name].build(PROCESSES[name].resolve(values))


@pytest.mark.parametrize("name", PROCESSES)
def test_every_process_model_survives_storing(name):
    model = build(name, r0=2, back_stress=50, saturated_modulus=60000)
    assert decode(json.loads(json.dumps(encode(model, stored.TAGS))), stored.TAGS) == model


@pytest.mark.parametrize("name", RELEASED)
def test_a_bend_of_format_1_is_todays_model_and_measures_the_same(name):
    sample = RELEASED[name]
    model, result = stored.load_bend(SAMPLES / f"{name}.npz")
    former = {"material": "304L", "pressure_die_gap": 0} if sample["process"] == "tube-draw" else {}
    today = build(sample["process"], **former, **sample["values"])
    without_hints = dataclasses.replace(today, waits_behind=None, shell_width=None)
    assert digest(stored.identity(model)) == digest(stored.identity(without_hints))
    bend = Simulation.measured(PROCESSES[sample["process"]], former | sample["values"], model, result)
    assert {name: bend.outputs[name] for name in sample["outputs"]} == pytest.approx(
        sample["outputs"], rel=1e-7
    )
    assert bend.flags == sample["flags"]


def test_a_new_field_with_a_default_and_a_new_class_name_keep_the_identity(monkeypatch):
    @dataclasses.dataclass(frozen=True)
    class Step(Stage):
        temperature: float = 20.0

    monkeypatch.setitem(stored._TAG_OF, Step, "Stage/2")
    assert stored.identity(Step("bend", 1)) == stored.identity(Stage("bend", 1))
    assert stored.identity(Step("bend", 1, 300)) != stored.identity(Stage("bend", 1))


def test_density_is_no_part_of_the_identity():
    light, heavy = (stored.identity(build("sheet-air", density=density)) for density in (1000, 9000))
    assert light == heavy != stored.identity(build("sheet-air", friction=0.2))


@pytest.mark.parametrize(
    ("name", "expected"), [("tube-pure", "ec979e986d4f1dada97c"), ("sheet-air", "35dc99873b98e2496653")]
)
def test_an_identity_outlasts_a_release(name, expected):
    """A changed tag, field name or default would make users solve all their cases again."""
    assert digest(stored.identity(build(name))) == expected


def test_a_model_that_was_stored_with_a_restraint_opens():
    model = build("tube-press")
    earlier = encode(model, stored.TAGS) | {"@type": "Model/2", "restraint": "in_dies"}
    del earlier["waits_behind"], earlier["shell_width"]
    assert decode(json.loads(json.dumps(earlier)), stored.TAGS) == model
