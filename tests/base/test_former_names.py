"""The module names of a release lead to today's modules."""

import pickle
from importlib import import_module
from pathlib import Path

import pytest

from trellis.base.former_names import MOVED

PICKLES = pickle.loads(Path(__file__).with_name("released_results.pickle").read_bytes())  # Each made by 29cb29f
TYPES = {
    "analysis": "Analysis",
    "error": "PositionError",
    "evaluation": "Evaluation",
    "forfeit": "Forfeit",
    "openspiel game": "_Game",
    "openspiel position": "Position",
    "openspiel state": "_State",
    "option": "Option",
    "report": "Report",
    "review": "Review",
    "rules": "Connect4",
    "standings": "Standings",
    "training": "Training",
}


@pytest.mark.parametrize("former", MOVED)
def test_a_former_name_is_the_same_module_and_leaves_its_name_alone(former):
    if "openspiel" in former:
        pytest.importorskip("pyspiel")
    module = import_module(former)
    assert module is import_module(MOVED[former])
    assert module.__name__ == module.__spec__.name == MOVED[former]


@pytest.mark.parametrize("name", PICKLES)
def test_what_a_release_pickled_loads(name):
    if "openspiel" in name:
        pytest.importorskip("pyspiel")
    assert type(pickle.loads(PICKLES[name])).__name__ == TYPES[name]
