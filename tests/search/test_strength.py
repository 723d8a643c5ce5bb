"""Short matches that a loss of strength fails.

Seeds and node limits make the games the same on every run. Any change to a search reshuffles them, so each floor lies
two or three standard errors below the score. Raise it when the score has risen.
"""

import pytest

import trellis

OPTIONS = {"cups": {"rows": 3, "columns": 7, "planting": "ahead"}}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "ours", "theirs", "floor"),
    [
        ("centerpede", "auto:nodes=300", "alphabeta:selective=0,weights=none,nodes=2000", 0.64),
        ("creepers", "auto:nodes=60", "mcts:weights=none,nodes=200", 0.76),
        ("breakthrough", "auto:nodes=100", "alphabeta:weights=none,nodes=3000", 0.88),
        ("breakthrough", "mcts:nodes=20", "alphabeta:weights=none,nodes=3000", 0.95),
        ("connect4", "auto:nodes=200", "mcts:plain=1,nodes=5000", 0.82),
        ("cups", "auto:nodes=300", "mcts:plain=1,nodes=100", 0.7),
    ],
)
def test_the_engine_keeps_its_lead(game, ours, theirs, floor):
    start = trellis.load({"game": game, "options": OPTIONS.get(game, {})})
    row = trellis.tournament(start, [ours, theirs], games=200, opening_steps=2, seed=1, workers=1).pairings[0]
    assert (row.wins + row.draws / 2) / row.games >= floor
