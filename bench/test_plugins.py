"""MCTS on games written in Python, against OpenSpiel's Python MCTS.

Both run the same number of simulations of textbook UCT, with one random playout each, and both call the very same
Python class. OpenSpiel reaches it through the thinnest state that its search accepts, with no C++ in between.
"""

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import mcts

import trellis
from bench.timing import race
from tests.plugins.sample_games import TICTACTOE
from tests.support import ROOT
from trellis.rules.position import unwrap
from trellis.rules.sources import open_game

SIMULATIONS = 1000
DOMINEERING = ROOT / "tests/released/29cb29f/programs/domineering.py"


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


@pytest.mark.parametrize("name", ["tictactoe", "domineering"])
@pytest.mark.timing
def test_mcts_on_a_python_game_against_openspiels(name, benchmark, report):
    rules, state = unwrap(open_game(TICTACTOE if name == "tictactoe" else DOMINEERING))
    stand_in = pyspiel.load_game("tic_tac_toe")  # The bot asks it only for the type and the greatest return.

    def ours():
        unused = type(rules)(rules.options)  # With nothing in its cache
        assert trellis.Engine("mcts:plain=1").search(unused, state, nodes=SIMULATIONS).nodes == SIMULATIONS

    def theirs():
        rng = np.random.RandomState(0)
        bot = mcts.MCTSBot(stand_in, 1.41, SIMULATIONS, mcts.RandomRolloutEvaluator(1, rng), False, rng)
        assert bot.mcts_search(ThinState(rules.game, rules.game.start())).explore_count == SIMULATIONS

    own, other = race(benchmark, 5, ours, theirs)
    report("simulations a second over OpenSpiel's", other / own)
