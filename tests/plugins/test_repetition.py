"""How a game declares its rule of repetition, and what its users then see."""

import pytest

import trellis
from tests.plugins.sample_games import start
from trellis.cext.learn.selfplay import SelfPlay
from trellis.cext.search.evaluator import Evaluator
from trellis.plugins import PythonGame, Repetition, check, option
from trellis.rules.position import unwrap
from trellis.web.view import position_view


class Ring(PythonGame):
    """Both players push one stone round a ring."""

    means = option("illegal", "of a repetition")
    size = option(3, "of the ring")

    def __init__(self):
        self.repetition = Repetition(self.means)

    def start(self):
        return 0, 0

    def result(self, state):
        return None

    def to_move(self, state):
        return self.players[state[1]]

    def moves(self, state):
        return ["left", "right"]

    def play(self, state, token):
        return (state[0] + (1 if token == "right" else -1)) % self.size, 1 - state[1]

    def repetition_key(self, state):
        return state[0]


def after(position, moves):
    return trellis.load(position.to_dict() | {"moves": moves})


def test_a_record_with_an_illegal_repetition_is_refused():
    with pytest.raises(trellis.PositionError, match="step 2: 'left' is illegal: it would repeat an earlier position"):
        after(start(Ring), "right left")
    with pytest.raises(trellis.PositionError, match="step 3: 'left' is illegal: the game is over by repetition"):
        after(start(Ring, means="draw"), "right left left")


def test_a_player_without_a_legal_move_loses():
    position = after(start(Ring), "right right")
    assert (position.result, position.moves()) == ("second", [])
    assert position_view(position)["note"] == "first loses (repetition)"


def test_the_history_of_a_long_game_is_whole():
    position = after(start(Ring, size=700), ["right"] * 698)
    found = trellis.analyze(position, nodes=100, memory=1)
    assert (found.best, found.value, found.ends_in) == ("right", 1, 1)


def test_positions_with_other_histories_differ_but_share_their_hash():
    one, other = (after(start(Ring, size=4), [token] * 2) for token in ("left", "right"))
    assert one != other
    assert hash(one) == hash(other)


def test_tournaments_and_self_play_end_by_repetition():
    played = []
    trellis.tournament(start(Ring, size=5), ["random", "mcts:nodes=20"], games=2, workers=1, on_game=played.append)
    assert [(len(game["moves"]), game["info"]["result"]) for game in played] == [(4, "second")] * 2

    rules, state = unwrap(start(Ring, size=30))
    selfplay = SelfPlay(Evaluator(rules.core), 2, 0.5, 0.5, 1, 0)
    sample = len(selfplay.play(unwrap(after(start(Ring, size=30), ["left"] * 28))[1], 0))
    assert sample < len(selfplay.play(state, 1)) <= 29 * sample


def test_the_check_finds_a_step_that_is_not_irreversible():
    class Rash(Ring):
        def irreversible(self, state, token):
            return state[0] == 1 and token == "left"

    failure = check(start(Rash, means="draw"), games=30).failure
    assert (failure.check, failure.record["moves"]) == ("repetition", ["right", "left"])


def test_an_unknown_rule_is_refused():
    with pytest.raises(trellis.PositionError, match="a Repetition's rule is one of"):
        start(Ring, means="win")


def test_a_game_may_use_the_names_of_the_optional_parts_for_its_own_ends():
    class Own(Ring):
        repetition = option(3, "the steps of a game")

        def __init__(self):
            pass

        def result(self, state):
            return "draw" if state[0] == 2 else None

        def returns(self):
            raise AssertionError

    assert after(start(Own), "right left right left left").returns == {"first": 0.5, "second": 0.5}
