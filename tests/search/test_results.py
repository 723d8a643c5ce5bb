"""What every engine's answer must satisfy."""

import json
import math
from functools import cache

import pytest

import trellis
from tests.support import GAMES, random_game

ENGINES = ["mcts", "mcts:playout=1", "mcts:playout=0.5", "mcts:plain=1", "alphabeta", "alphabeta:selective=0"]


@cache
def sample(game):
    positions = random_game(game, seed=5)
    return [*positions[:: max(1, len(positions) // 6)], *positions[-3:]]


def replay(position, line):
    for token in line:
        position = position.play(token)
    return position


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("nodes", [1, 400])
def test_the_answer_is_well_formed(game, engine, nodes):
    for position in sample(game):
        analysis = trellis.analyze(position, engine=engine, nodes=nodes, top=4)
        json.dumps(analysis.to_dict(), allow_nan=False)
        assert analysis.nodes <= nodes
        assert 0 <= analysis.value <= 1
        for move in analysis.moves:
            assert move.line[0] == move.move
            replay(position, move.line)
        if position.result:
            assert (analysis.moves, analysis.best, analysis.exact) == ((), None, True)
            assert analysis.value == {analysis.player: 1, "draw": 0.5}.get(position.result, 0)
        elif position.to_move == "chance":
            assert analysis.best is None
            assert {move.move: move.probability for move in analysis.moves} == position.chances()
            assert analysis.value == pytest.approx(sum(move.value * move.probability for move in analysis.moves))
        else:
            assert len({move.move for move in analysis.moves}) == min(4, len(position.moves()))
            assert (analysis.best, analysis.value) == (analysis.moves[0].move, analysis.moves[0].value)
            assert analysis.turn[0] == analysis.best
            assert replay(position, analysis.turn[:-1]).to_move == position.to_move == analysis.player
            assert replay(position, analysis.turn).to_move != position.to_move
            if "plain" not in engine:
                values = [move.value for move in analysis.moves]
                assert values == sorted(values, reverse=True)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("nodes", [1, 400])
def test_a_blocked_player_gets_an_answer(engine, nodes):
    setup = {"to_move": "zombies", "grid": ["..P.Z", "....."], "stash": {"zombies": 0}}
    must_pass = trellis.load({"game": "cups", "setup": setup})
    assert [move.move for move in trellis.analyze(must_pass, engine=engine, nodes=nodes).moves] == ["pass"]
    setup = {"white": {"queen": ["a8"], "reserve": 0}, "black": {"queen": ["h15"], "workers": ["b9"]}}
    lost = trellis.analyze(trellis.load({"game": "centerpede", "setup": setup}), engine=engine, nodes=nodes)
    assert (lost.result, lost.exact, lost.moves) == ("black", True, ())


@pytest.mark.parametrize("engine", ["mcts", "mcts:playout=1", "mcts:plain=1", "alphabeta"])
@pytest.mark.parametrize("game", GAMES)
def test_a_seed_and_a_node_limit_give_one_result_whatever_came_before(game, engine):
    first, second = sample(game)[1:3]
    fresh = trellis.analyze(first, engine=engine, nodes=1500, seed=3)
    used = trellis.Engine(engine, seed=9)
    used.analyze(second, nodes=4000)
    used.reset(3)
    assert used.analyze(first, nodes=1500)._replace(seconds=0) == fresh._replace(seconds=0)


@pytest.mark.parametrize("engine", ["mcts", "alphabeta"])
@pytest.mark.parametrize("game", ["creepers", "cups", "centerpede"])
def test_lines_stay_legal_when_the_tree_is_reused(game, engine):
    player = trellis.Engine(engine, memory=1)
    position = trellis.load({"game": game})
    for step in range(40):
        analysis = player.analyze(position, nodes=300, top=1 + step % 2)
        for move in analysis.moves:
            replay(position, move.line)
        if position.result:
            break
        position = position.play(analysis.best or position.moves()[step % len(position.moves())])


def test_the_tree_is_reused_for_the_next_move():
    engine = trellis.Engine("mcts:proof=0")
    position = trellis.load({"game": "connect4"})
    position = position.play(engine.analyze(position, nodes=5000, top=1).best)
    assert engine.analyze(position, nodes=10, top=1).moves[0].visits > 100


@pytest.mark.parametrize("engine", ["mcts", "alphabeta"])
def test_the_other_top_moves_have_the_values_that_their_own_search_gives(engine):
    position = trellis.load({"game": "breakthrough", "moves": "d2-d3 e7-e6 d3-d4 a7-a6"})
    analysis = trellis.analyze(position, engine=engine, weights="none", nodes=60_000, top=30)
    values = {move.move: move.value for move in analysis.moves}
    assert len(values) == len(position.moves())
    for move in (analysis.best, "d4-d5", analysis.moves[-1].move):
        reply = trellis.analyze(position.play(move), engine=engine, weights="none", nodes=2500, top=1)
        assert values[move] == pytest.approx(1 - reply.value, abs=0.12)
    assert values["d4-d5"] < analysis.value - 0.05  # It gives a piece away.


def static_value(position):
    if position.result:
        return {position.players[0]: 1, "draw": 0.5}.get(position.result, 0)
    rules, state = trellis.rules.position.unwrap(position)
    return 1 / (1 + math.exp(-max(-14, min(14, sum(rules.core.terms_of(state))))))


def expectiminimax(position, depth):
    """The first player's value, by the definition."""
    if depth == 0 or position.result:
        return static_value(position)
    values = {move: expectiminimax(position.play(move), depth - 1) for move in position.moves()}
    if position.to_move == "chance":
        return sum(values[move] * odds for move, odds in position.chances().items())
    return (max if position.to_move == position.players[0] else min)(values.values())


@pytest.mark.parametrize(
    ("game", "depth", "stride"),
    [("connect4", 4, 5), ("breakthrough", 3, 25), ("centerpede", 2, 9), ("centerpede", 3, 1000), ("cups", 6, 2)],
)
def test_alphabeta_and_star_pruning_equal_plain_expectiminimax(game, depth, stride):
    for position in random_game(game, seed=2)[-5:0:-stride]:
        assert_same_as_expectiminimax(position, depth)


def test_star_pruning_equals_plain_expectiminimax_over_draws():
    draws = [p for p in random_game("creepers", seed=2) if p.to_move == "chance" and trellis.perft(p, 3) < 2000]
    assert len(draws) > 20
    for position in draws[:: len(draws) // 8]:
        assert_same_as_expectiminimax(position, 3)


def assert_same_as_expectiminimax(position, depth):
    analysis = trellis.analyze(position, engine="alphabeta:selective=0", weights="none", depth=depth, top=2)
    for move in analysis.moves if analysis.depth == depth else analysis.moves[:1]:
        value = expectiminimax(position.play(move.move), depth - 1)
        assert move.value == pytest.approx(value if analysis.player == position.players[0] else 1 - value, abs=1e-6)
    value = expectiminimax(position, depth)
    assert analysis.value == pytest.approx(value if analysis.player == position.players[0] else 1 - value, abs=1e-6)


def test_plain_uct_tries_every_move_once_and_then_follows_the_formula():
    """Each further simulation must go to the move with the greatest upper bound, by the textbook's numbers."""
    position = trellis.load({"game": "connect4"})

    def after(nodes):
        analysis = trellis.analyze(position, engine="mcts:plain=1", nodes=nodes, top=7, seed=1)
        assert not analysis.exact
        return {move.move: (move.visits, move.value) for move in analysis.moves}

    assert [visits for visits, _ in after(7).values()] == [1] * 7
    for nodes in range(7, 150):
        before, then = after(nodes), after(nodes + 1)
        bounds = {move: mean + 0.705 * math.sqrt(math.log(nodes) / visits) for move, (visits, mean) in before.items()}
        (chosen,) = [move for move in before if then[move][0] != before[move][0]]
        assert bounds[chosen] == pytest.approx(max(bounds.values()), abs=1e-5)


@pytest.mark.parametrize("engine", ["mcts", "alphabeta"])
def test_a_move_beside_a_proven_win_is_still_searched(engine):
    position = trellis.load({"game": "connect4", "moves": "4455"})
    analysis = trellis.analyze(position, engine=engine, nodes=1_000_000, top=3)
    assert analysis.exact
    assert analysis.nodes < 1_000_000
    assert analysis.moves[2].value > 0.5  # It wins too, but the evaluation alone gives it 0.27.
    assert trellis.solve(position.play(analysis.moves[2].move)).value == 0


def test_a_reused_engine_shows_a_proven_loss_to_its_end():
    engine, lines = trellis.Engine("alphabeta", memory=1), []
    for moves in ("445", "4453", "445"):
        position = trellis.load({"game": "connect4", "moves": moves})
        lines += [(position, move) for move in engine.analyze(position, nodes=30_000, top=7).moves if move.ends_in]
    assert lines
    for position, move in lines:
        assert (len(move.line), replay(position, move.line).result) == (move.ends_in, "x")


@pytest.mark.parametrize("engine", ["mcts", "alphabeta"])
def test_a_proven_line_is_whole_where_chance_is_to_move(engine):
    fights = (position for seed in range(30) for position in random_game("cups", seed=seed)[-6:] if position.chances())
    lines = [
        (position, move)
        for position in fights
        for move in trellis.analyze(position, engine=engine, nodes=2000, memory=8).moves
        if move.ends_in
    ]
    assert any(move.ends_in > 1 for _, move in lines)
    assert all(replay(position, move.line).result for position, move in lines)
