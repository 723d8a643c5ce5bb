"""Games for one player or for more than two, and games for points."""

import pytest

import trellis
from tests.plugins.sample_games import start
from trellis.agents import make_agent
from trellis.plugins import PythonGame, Repetition, check, option
from trellis.rules.wording import status
from trellis.study.playing import Match
from trellis.study.reviewing import review

NAMES = ("ann", "bo", "cy", "di", "ed", "flo")


class Race(PythonGame):
    """Count to six by ones and twos. Who reaches it wins, but passing it is a draw."""

    seats = option(3, "the number of players")

    def __init__(self):
        self.players = (*NAMES, "gus")[: self.seats]

    def start(self):
        return 0, 0

    def result(self, state):
        return None if state[0] < 6 else self.players[state[1] - 1] if state[0] == 6 else "draw"

    def to_move(self, state):
        return self.players[state[1]]

    def moves(self, state):
        return ["one", "two"]

    def play(self, state, token):
        return state[0] + 1 + (token == "two"), (state[1] + 1) % self.seats


class Points(Race):
    for_points = True

    def returns(self, state):
        return {name: 10 * state[0] + seat / 10 for seat, name in enumerate(self.players)}


def after(position, moves):
    for token in moves.split():
        position = position.play(token)
    return position


@pytest.mark.parametrize("seats", [1, 3, 4, 5, 6])
def test_a_game_of_any_number_of_players_is_played_and_checked(seats):
    position = first = start(Race, seats=seats)
    for step in range(6):
        assert (position.to_move, position.returns) == (NAMES[step % seats], None)
        position = position.play("one")
    assert position.result == NAMES[5 % seats]
    assert position.returns == {name: float(name == position.result) for name in NAMES[:seats]}
    assert after(first, "one two two two").returns == dict.fromkeys(NAMES[:seats], 1 / max(seats, 2))
    assert trellis.perft(first, 4) == 14
    assert make_agent("random").choose(after(first, "one one")) in ("one", "two")
    assert check(first, games=5).failure is None


def test_one_player_can_lose():
    class Solitaire(Race):
        def result(self, state):
            return "loss" if state[0] > 6 else super().result(state)

    lost = after(start(Solitaire, seats=1), "one two two two")
    assert (lost.result, lost.returns, status(lost)) == ("loss", {"ann": 0}, "game over: a loss")


def test_returns_are_points_in_a_game_for_points():
    position = after(start(Points, seats=2), "two two two")
    assert position.returns == {"ann": 60, "bo": 60.1}
    assert position.result == "bo"
    assert check(start(Points), games=5).failure is None
    with pytest.raises(trellis.PositionError, match="alphabeta cannot take points, which is played for points"):
        trellis.analyze(start(Points, seats=2), engine="alphabeta")


def test_the_others_share_the_win_when_one_loses_by_repetition():
    class Stubborn(Race):
        repetition = Repetition("loss", count=4)

        def repetition_key(self, state):
            return "always the same"

    assert after(start(Stubborn), "one one one").returns == {"ann": 0.5, "bo": 0.5, "cy": 0}


def test_the_check_finds_shares_that_do_not_sum_to_one():
    class Generous(Points):
        for_points = False

    assert "they are shares of 1" in check(start(Generous), games=1).failure.message


def test_seven_players_are_refused():
    with pytest.raises(trellis.PositionError, match="`players` must be 1 to 6 different words"):
        start(Race, seats=7)


@pytest.mark.parametrize(("seats", "cause"), [(1, "is for 1 player"), (3, "is for 3 players")])
def test_what_needs_two_players_says_so(seats, cause):
    position = start(Race, seats=seats)
    for user, use in [
        ("alphabeta", lambda: trellis.analyze(position, engine="alphabeta")),
        ("alphabeta", lambda: make_agent("alphabeta").choose(position)),
        ("alphabeta", lambda: review(position, engine="alphabeta")),
    ]:
        with pytest.raises(trellis.PositionError, match=f"{user} cannot take race, which {cause}"):
            use()
    with pytest.raises(trellis.PositionError, match="only a net can evaluate it"):
        trellis.evaluate(position)


def test_play_refuses_an_opponent_before_the_game_begins(tmp_path):
    record = tmp_path / "game.json"
    with pytest.raises(
        trellis.PositionError, match="cannot take race, which is for 3 players; play it with --opponent"
    ):
        Match(start(Race), str(record), {"opponent": "alphabeta"})
    assert not record.exists()
    match = Match(start(Race), str(record), {"opponent": "random", "side": "cy"})
    assert [match.advance(), match.advance()] == list(trellis.load(record).history)
    assert match.waits
    assert Match(start(Race, seats=1), str(tmp_path / "alone.json"), {}).waits
