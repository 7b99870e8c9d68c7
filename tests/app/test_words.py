from pathlib import Path
from xml.etree import ElementTree

import pytest

import springback.app
from springback.app.process_form import PROCESS_TITLES
from springback.fe.processes import get_process
from springback.report.plain_words import MEANINGS, explained


@pytest.mark.parametrize("name", PROCESS_TITLES)
def test_a_process_has_its_everyday_sizes_drawn_and_its_flags_explained(name):
    process = get_process(name)
    drawing = ElementTree.parse(Path(springback.app.__file__).parent / "drawings" / f"{name}.svg")
    assert set(process.everyday) <= {element.get("class") for element in drawing.iter()}
    assert set(process.flag_limits(process.resolve({}))) <= set(MEANINGS)


def test_an_unknown_flag_keeps_its_evidence():
    assert explained("edge_wave", "the edge waves by 2 mm") == "Edge wave: the edge waves by 2 mm."
