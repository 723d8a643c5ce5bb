"""One kind of option serves compiled games, Python games and the settings of searches."""

import pickle

import numpy as np
import pytest

from trellis import Engine, PositionError
from trellis.agents.specs import read_spec
from trellis.base.fields import Field
from trellis.plugins import Option, option
from trellis.rules.contract import Rules

KNOWN = {
    "goal": Option(100, "the points that win", low=2, high=250),
    "first": Option("red", "who starts", choices=("red", "blue")),
    "wraps": Option(False, "whether the edges meet"),
}


def read(**given):
    return type("Game", (Rules,), {"known_options": KNOWN}).read_options(Field(given, "options"), Field(None))


def test_rules_read_the_options_that_they_declare():
    assert read() == {"goal": 100, "first": "red", "wraps": False}
    assert read(goal="7", first="Blue", wraps="yes") == {"goal": 7, "first": "blue", "wraps": True}
    with pytest.raises(PositionError, match=r"options\.goal: expected a whole number from 2 to 250, not '251'"):
        read(goal=251)


@pytest.mark.parametrize("make", [Option, option])
def test_an_option_is_a_pair_that_travels_with_its_bounds(make):
    travelled = pickle.loads(pickle.dumps(make(5, "rows", low=2, high=8)))
    assert (tuple(travelled), travelled.low, travelled.high) == ((5, "rows"), 2, 8)


@pytest.mark.parametrize("limit", ["time=1e-7", "time=2e9", "nodes=0", "depth=101"])
def test_engines_and_agents_have_the_same_limits(limit):
    with pytest.raises(PositionError) as engine:
        Engine(f"mcts:{limit}")
    with pytest.raises(PositionError) as agent:
        read_spec(Field(f"ugi:program,{limit}", "engine"))
    assert str(agent.value) == str(engine.value)


def test_a_flag_may_come_from_numpy():
    assert Field(np.True_).flag(default=False) is True
    assert Field(np.False_).flag(default=True) is False
