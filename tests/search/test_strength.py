"""Short matches that a loss of strength fails.

Seeds and node limits make the games the same on every run. Any change to a search reshuffles them, so each floor lies
two or three standard errors below the score. Raise it when the score has risen.
"""

import pytest

import trellis

pytestmark = pytest.mark.slow


def score(document, ours, theirs, games):
    start = trellis.load(document)
    row = trellis.tournament(start, [ours, theirs], games=games, opening_steps=2, seed=1, workers=1).pairings[0]
    return (row.wins + row.draws / 2) / row.games


def cups(rows, columns):
    return {"game": "cups", "options": {"rows": rows, "columns": columns, "planting": "ahead"}}


@pytest.mark.parametrize(
    ("document", "ours", "theirs", "floor"),
    [
        ({"game": "centerpede"}, "auto:nodes=300", "alphabeta:selective=0,weights=none,nodes=2000", 0.64),
        ({"game": "creepers"}, "auto:nodes=60", "mcts:weights=none,nodes=200", 0.76),
        ({"game": "breakthrough"}, "auto:nodes=100", "alphabeta:weights=none,nodes=3000", 0.88),
        ({"game": "breakthrough"}, "mcts:nodes=20", "alphabeta:weights=none,nodes=3000", 0.95),
        ({"game": "connect4"}, "auto:nodes=200", "mcts:plain=1,nodes=5000", 0.82),
        (cups(4, 9), "auto:nodes=100", "auto:weights=none,nodes=100", 0.545),
    ],
    ids=["centerpede", "creepers", "breakthrough", "breakthrough-mcts", "connect4", "cups"],
)
def test_the_engine_keeps_a_lead_that_it_lacks_without_its_net(document, ours, theirs, floor):
    assert score(document, ours, theirs, games=200) >= floor
    assert score(document, f"{ours},weights=none", theirs, games=40) < floor


def test_the_search_keeps_its_lead_over_plain_uct_among_dice():
    """Both sides of the match of CUPS above have the same search, so it cannot show a loss there."""
    assert score(cups(3, 7), "auto:weights=none,nodes=300", "mcts:plain=1,nodes=100", games=200) >= 0.7
