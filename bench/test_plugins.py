"""MCTS on games written in Python, against OpenSpiel's Python MCTS.

Both run the same number of simulations of textbook UCT, with one random playout each, and both call the very same
Python class. OpenSpiel reaches it through the thinnest state that its search accepts, with no C++ in between.
"""

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import mcts

import trellis
from tests.plugins.pages import tutorial_code
from tests.plugins.sample_games import TICTACTOE
from trellis.position import unwrap
from trellis.sources import open_game

SIMULATIONS = 1000


class ThinState:
    """An action is a token's place in the list of moves, which is asked for once in each position."""

    def __init__(self, game, state, tokens=None):
        self.game, self.state, self.tokens = game, state, tokens

    def clone(self):
        return ThinState(self.game, self.state, self.tokens)

    def current_player(self):
        return self.game.players.index(self.game.to_move(self.state))

    def is_chance_node(self):
        return False

    def is_terminal(self):
        return self.game.result(self.state) is not None

    def legal_actions(self, player=None):
        self.tokens = self.tokens or self.game.moves(self.state)
        return list(range(len(self.tokens)))

    def apply_action(self, action):
        tokens = self.tokens or self.game.moves(self.state)
        self.state, self.tokens = self.game.play(self.state, tokens[action]), None

    def returns(self):
        result = self.game.result(self.state)
        return [0 if result == "draw" else 1 if result == player else -1 for player in self.game.players]


@pytest.fixture(params=["tictactoe", "domineering"])
def position(request, benchmark, tmp_path):
    benchmark.group = f"{SIMULATIONS} simulations of {request.param} in Python"
    (tmp_path / "domineering.py").write_text(tutorial_code())
    return open_game(TICTACTOE if request.param == "tictactoe" else tmp_path / "domineering.py")


def test_trellis(benchmark, position):
    def search():
        rules, state = unwrap(position)
        unused = type(rules)(rules.options)  # With nothing in its cache
        return trellis.Engine("mcts:plain=1").search(unused, state, nodes=SIMULATIONS).nodes

    assert benchmark.pedantic(search, rounds=5, warmup_rounds=1) == SIMULATIONS


def test_openspiel(benchmark, position):
    game = unwrap(position)[0].game

    def search():
        rng = np.random.RandomState(0)
        stand_in = pyspiel.load_game("tic_tac_toe")  # The bot asks it only for the type and the greatest return.
        bot = mcts.MCTSBot(stand_in, 1.41, SIMULATIONS, mcts.RandomRolloutEvaluator(1, rng), False, rng)
        return bot.mcts_search(ThinState(game, game.start())).explore_count

    assert benchmark.pedantic(search, rounds=5, warmup_rounds=1) == SIMULATIONS
