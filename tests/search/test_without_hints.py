import pytest

import trellis
from trellis.rules.position import unwrap


def start_of(game):
    return trellis.load({"game": game})


@pytest.mark.parametrize(
    ("game", "kind"),
    [(game, "mcts") for game in ("othello", "go", "hex", "yavalath", "amazons")]
    + [(game, "alphabeta") for game in ("checkers", "oware", "losalamos", "backgammon")],
)
def test_auto_takes_mcts_where_the_board_fills_up(game, kind):
    assert trellis.Engine("auto", weights="none").kind_for(unwrap(start_of(game))[0]) == kind


@pytest.mark.parametrize(("game", "spec", "nodes"), [("hex", "mcts", 150), ("oware", "auto", 1500)])
def test_it_beats_mcts_that_learns_nothing(game, spec, nodes):
    rules, start = unwrap(start_of(game))
    score = 0
    for seed in range(10):
        players = [(spec, nodes), ("mcts:rave=0", 150)][:: -1 if seed % 2 else 1]
        engines = [trellis.Engine(name, seed=seed, memory=8, weights="none") for name, _ in players]
        state = start
        while (result := rules.core.result_of(state)) is None:
            turn = rules.core.turn_of(state)
            found = engines[turn].search(rules, state, nodes=players[turn][1])
            state = rules.core.after(state, found.lines[0].moves[0])
        score += 1 - result if seed % 2 else result
    assert score >= 8


def test_a_reset_engine_forgets_what_it_learned():
    rules, state = unwrap(start_of("yavalath"))
    engine = trellis.Engine("mcts", memory=1, weights="none")
    first = engine.search(rules, state, nodes=20_000)
    engine.reset()
    assert engine.search(rules, state, nodes=20_000) == first


def test_threads_rank_every_move_once_in_little_memory():
    position = start_of("hex")
    found = trellis.analyze(position, engine="mcts", weights="none", nodes=20_000, threads=2, memory=1, top=200)
    assert len({each.move for each in found.moves}) == len(found.moves) == 121
