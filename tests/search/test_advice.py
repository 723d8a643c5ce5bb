"""No answer contradicts what its search knows, in random games with and without hints."""

import random
from functools import cache

import pytest

import trellis
from tests.support import GAMES, ROOT, random_game
from trellis.plugins import PythonGame, register
from trellis.rules.position import unwrap
from trellis.rules.sources import open_game
from trellis.search import reporting

ENGINES = ["mcts", "mcts:proof=0", "alphabeta"]
ROWS = ROOT / "tests/search/rows.py"
THREAT = "c20 c0 c21 c5 c23"  # Only c22 stops a win in one, and it is among the last moves that the game lists.


def after(position, moves):
    for move in moves.split():
        position = position.play(move)
    return position


def wins(position):
    return {move for move in position.moves() if position.play(move).result == position.to_move}


def loses_in_one(position, move):
    child = position.play(move)
    if child.result:
        return child.result not in (position.to_move, "draw")
    return child.to_move not in (position.to_move, "chance") and bool(wins(child))


@cache
def sharp_positions(game):
    """The last positions of random games. In Rows nobody makes three while it can be helped."""
    if game != "rows":
        ends = [position for seed in range(3) for position in random_game(game, seed)[-5:-1]]
        return [position for position in ends if position.to_move != "chance"]
    rng, found = random.Random(1), []
    while len(found) < 12:
        position = open_game(ROWS)
        while quiet := [child for child in map(position.play, position.moves()) if not child.result]:
            if any(map(wins, quiet)):
                found.append(position)
            if wins(position):
                found.append(position)
                break
            position = rng.choice(quiet)
    return found


def is_lost(move):
    return move.exact and move.value == 0


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("game", [*GAMES, "rows"])
def test_moves_come_in_the_order_of_their_values_and_the_lost_ones_last(game, engine):
    rng, searcher = random.Random(2), trellis.Engine(engine, memory=8)
    for position in 2 * sharp_positions(game):
        top, nodes = rng.choice([1, 1, 2, 4, 9]), int(2 ** rng.uniform(0, 9))
        analysis = searcher.analyze(position, nodes=nodes, top=top)
        order = [(move.value, not is_lost(move)) for move in analysis.moves]
        assert order == sorted(order, reverse=True)
        assert (analysis.best, analysis.value) == (analysis.moves[0].move, analysis.moves[0].value)
        assert analysis.exact or not is_lost(analysis.moves[0])
        assert analysis.value == 1 or not wins(position)
        if analysis.depth >= 2 and loses_in_one(position, analysis.best):
            assert all(loses_in_one(position, move) for move in position.moves())

        rules, state = unwrap(position)
        values = [row.value for row in searcher.search(rules, state, nodes=nodes, top=top).lines]
        assert values == sorted(values, reverse=position.to_move == position.players[0])


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("game", ["connect4", "breakthrough", "rows"])
def test_two_steps_of_depth_miss_no_win_and_no_loss_in_one(game, engine):
    searcher = trellis.Engine(engine, memory=8)
    for index, position in enumerate(sharp_positions(game)):
        safe = {move for move in position.moves() if not loses_in_one(position, move)}
        best = searcher.analyze(position, depth=2 + index % 2, nodes=600, top=1 + index % 3).best
        assert best in (wins(position) or safe or position.moves())


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("top", [1, 3])
def test_a_search_that_is_cut_short_lists_no_lost_move_while_others_are_open(engine, top):
    position = after(open_game(ROWS), THREAT)
    for nodes in [*range(1, 60, 3), 100, 200, 400]:
        analysis = trellis.analyze(position, engine=engine, nodes=nodes, top=top, memory=8)
        assert not is_lost(analysis.moves[0])
        assert analysis.best == "c22" or not any(map(is_lost, analysis.moves))
    assert analysis.best == "c22"


def test_without_priors_no_move_is_left_out():
    position = after(open_game(ROWS), "c20 c0 c23 c5 c17 c10")
    for depth in (3, 4):
        narrow, wide = (
            trellis.analyze(position, engine=f"alphabeta:width={width}", depth=depth, top=1) for width in (0.1, 1000)
        )
        assert narrow._replace(seconds=0) == wide._replace(seconds=0)


@pytest.mark.parametrize("moves", ["5625556663432232322633565774444477", "25355314444466455332236665113222671"])
def test_calibration_moves_no_estimate_past_a_proven_draw(moves):
    position, mixed = trellis.load({"game": "connect4", "moves": moves}), 0
    for nodes in range(10, 300, 10):
        analysis = trellis.analyze(position, engine="alphabeta", nodes=nodes, top=4, memory=8)
        values = [move.value for move in analysis.moves]
        assert [analysis.value, *values[1:]] == sorted(values, reverse=True)
        mixed += len({move.exact for move in analysis.moves}) == 2
    assert mixed


class Truce(PythonGame[int]):
    """The first player may agree to a draw, or go on for ever a little ahead."""

    terms = {"lead": "always the same"}  # noqa: RUF012

    def start(self):
        return 0

    def to_move(self, state):
        return self.players[state % 2]

    def moves(self, state):
        return ["on"] if state else ["on", "truce"]

    def play(self, state, token):
        return -1 if token == "truce" else state + 1

    def result(self, state):
        return "draw" if state < 0 else None

    def evaluate(self, state):
        return {"lead": 0.2}


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("top", [1, 2])
@pytest.mark.parametrize(("correction", "best"), [(0, "on"), (-0.1, "truce")])
def test_a_proven_draw_beats_an_estimate_that_calibration_puts_below_it(engine, top, correction, best, monkeypatch):
    monkeypatch.setattr(reporting, "calibrated", lambda evaluator, source, value, nodes: value + correction)
    analysis = trellis.analyze(trellis.load({"game": register(Truce)}), engine=engine, nodes=30, top=top, memory=8)
    assert (analysis.best, len(analysis.moves), analysis.exact) == (best, top, False)
    assert analysis.value == analysis.moves[0].value >= 0.5


@pytest.mark.parametrize("engine", ENGINES)
def test_a_position_is_lost_as_soon_as_all_its_moves_are(engine):
    class Doomed(Truce):
        def moves(self, state):
            return ["on"]

        def result(self, state):
            return "second" if state == 2 else None

    position = trellis.load({"game": register(Doomed)})
    for nodes in range(1, 6):
        analysis = trellis.analyze(position, engine=engine, nodes=nodes, memory=8)
        assert analysis.exact == all(map(is_lost, analysis.moves))
    assert analysis.exact


@pytest.mark.parametrize("engine", ["auto", *ENGINES])
def test_a_player_spends_no_time_on_a_forced_move_or_a_win_in_one(engine):
    blocked = {"game": "cups", "setup": {"to_move": "zombies", "grid": ["..P.Z", "....."], "stash": {"zombies": 0}}}
    for position, move in [
        (trellis.load({"game": "connect4", "moves": "12131"}), "1"),
        (trellis.load({"game": "connect4", "moves": "121314"}), "1"),
        (trellis.load(blocked), "pass"),
        (after(open_game(ROWS), f"{THREAT} c10"), "c22"),
    ]:
        analysis = trellis.Engine(engine).analyze(position, time=20, top=1, hurry=True)
        assert (analysis.best, analysis.nodes < 100) == (move, True)
        assert trellis.Engine(engine).search(*unwrap(position), time=20).nodes < 100


def test_an_analysis_of_a_forced_move_still_gets_its_search():
    assert trellis.analyze(trellis.load({"game": "connect4", "moves": "12131"}), time=20, nodes=500, top=1).nodes == 500
