"""Random rules do the same compiled and interpreted. fuzzing.py says how to run many more of them."""

import pytest

from tests.kit.fuzzing import compare
from trellis.cext import variant


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "grid", "players", "build"),
    [(16, "HexGrid(3)", 2, variant.NAME), (20, "SquareGrid(19)", 1, "portable")],
)
def test_the_translator_agrees_with_the_interpreter(seed, grid, players, build, tmp_path, monkeypatch):
    monkeypatch.setattr(variant, "NAME", build)
    tally = compare(seed, tmp_path, grid, players, functions=4, states=6)
    assert tally["answer"] > 15
