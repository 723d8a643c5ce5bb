import pytest

import trellis
from tests.cli.test_commands import call, data
from tests.study.checking import confirm, lively_game, play
from tests.support import GAMES
from trellis.base.fields import Field
from trellis.rules.position import rewind
from trellis.rules.registry import LIBRARY

QUICK = {"nodes": 200, "effort": "quick", "memory": 8}


def load(game, moves=""):
    return trellis.load({"game": game, "moves": moves})


def kinds(found):
    return [fact.kind for fact in found.facts]


def test_a_queen_is_lost_to_her_own_tail():
    found = trellis.explain(load("centerpede"), "h1+h2", **QUICK)
    assert (found.mark, found.refutation) == ("blunder", ("xh1",))
    assert found.why.startswith(
        "It lets black win at once: remove white's Queen on h1. "
        "The white Queen's own tail leaves her no move, so she can be removed."
    )


def test_an_ignored_threat_is_named_with_the_only_defence():
    position = load("connect4", "1 2 1 2 1")
    assert trellis.threat(position, **QUICK).text == (
        "X threatens to win: drop in column 1. X wins with four up column 1."
    )
    found = trellis.explain(position, ["2"], **QUICK)
    assert (kinds(found), found.better) == (
        ["allows-win", "ignores-threat", "parries", "only-defence", "value"],
        ("1",),
    )
    assert kinds(trellis.explain(position, **QUICK))[:3] == ["threat", "parries", "only-defence"]


def test_a_quiet_position_has_no_threat():
    assert trellis.threat(load("connect4", "4"), **QUICK) is None


def test_a_proven_line_says_how_it_ends():
    found = trellis.explain(load("connect4", "4 4 5 5"), "3", **QUICK)
    assert (kinds(found), found.mark) == (["forces-win"], None)  # Column 6 wins as soon.
    assert "X wins with four in row 1" in found.why


def test_the_last_defence_blocks_one_of_two_threats():
    (fact,) = trellis.explain(load("connect4", "4 4 5 5"), "3", **QUICK).facts
    assert sorted(fact.line[1:]) == ["2", "6"]


def test_a_piece_left_hanging_is_given_up():
    found = trellis.explain(load("breakthrough", "a2-a3 b7-b6 a3-a4 h7-h6"), "a4-a5", nodes=500, weights="none")
    assert (found.facts[0].kind, found.facts[0].counts, found.refutation) == ("allows-gain", {"piece": 1}, ("b6xa5",))


def test_a_false_fact_is_noticed():
    position = load("connect4", "1 2 1 2 1")
    for fact in trellis.explain(position, "2", **QUICK).facts[:4]:
        confirm(position, fact)
        with pytest.raises((AssertionError, trellis.PositionError)):
            confirm(load("connect4", "1 2 7 2 1"), fact)


@pytest.mark.parametrize("game", [*GAMES, *LIBRARY])
def test_every_stated_fact_is_confirmed_by_replaying_it(game):
    options = {"size": 4} if game in ("go", "hex") else {"columns": 9} if game == "cups" else {}
    end = lively_game(game, 3, steps=40 if game in ("2048", "backgammon", "quoridor", "amazons") else 120, **options)
    late = [rewind(end, Field(steps)) for steps in range(len(end.history) - 2, 0, -1)[:12]]
    for position in [position for position in late if not position.chances()][:2]:
        found = trellis.explain(position, position.moves()[-1], **QUICK | {"nodes": 20})
        assert found.why
        play(position, found.steps + found.refutation)
        for fact in found.facts:
            confirm(position, fact)


def test_analyze_answers_why_not_and_what_is_the_threat():
    arguments = ["analyze", "connect4", "--moves", "12121", "--nodes", 300, "--why", "--why-not", "2", "--threat"]
    text = " ".join(call(*arguments).split())
    assert "Why not drop in column 2? A blunder" in text
    assert "What is the threat? X threatens to win" in text
    found = data(*arguments)
    assert (found["why_not"]["refutation"], found["threat"]["player"], found["why"]["steps"]) == (["1"], "x", ["1"])


@pytest.mark.parametrize(
    ("moves", "steps", "cause"), [("", "9", "is illegal"), ("", "4 4", "the next turn"), ("1212121", "4", "game over")]
)
def test_what_is_no_turn_of_the_mover_is_refused(moves, steps, cause):
    with pytest.raises(trellis.PositionError, match=cause):
        trellis.explain(load("connect4", moves), steps)
