import re

import pytest

import trellis
from tests.support import ROOT, random_game
from trellis.games.centerpede.board import Board, Colony
from trellis.games.centerpede.illegal import Legality
from trellis.rules.position import unwrap

WHITE = {"queen": ["h5", "h4"], "centerpedes": [["f2"], ["j2", "j3", "j4"]], "workers": ["c2", "g5"], "reserve": 7}
BLACK = {"queen": ["h15", "h14"], "centerpedes": [["k5"]], "workers": ["g11"]}


def load(moves=None, **changes):
    return trellis.load({"game": "centerpede", "setup": {"white": WHITE, "black": BLACK} | changes, "moves": moves})


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"workers": ["a9"]}, "setup.white.workers[0]: 'a9' is off the board: file a runs from a1 to a8"),
        ({"workers": ["z1"]}, "'z1' is off the board: a cell is a file from a to o"),
        ({"workers": [""]}, "'' is off the board"),
        ({"workers": [5]}, "setup.white.workers[0]: expected text"),
        ({"workers": ["h4"]}, "h4 is used twice; it is also setup.white.queen[1]"),
        ({"workers": ["g11"]}, "setup.black.workers[0]: g11 is used twice"),
        ({"workers": ["c2"] * 170}, "the limit is 169"),
        ({"queen": ["h5", "h3"]}, "setup.white.queen: the chain is broken: h3 does not touch h5"),
        ({"queen": ["h5", "h4", "g4"]}, "the chain touches itself: h5 touches g4"),
        ({"centerpedes": [["h6"]]}, "centerpedes[0]: friendly centerpedes may not touch, but h6 touches h5"),
        ({"centerpedes": [[]]}, "centerpedes[0]: the chain is empty"),
        ({"centerpedes": ["f2"]}, "centerpedes[0]: expected a list"),
        ({"queen": []}, "setup.white.queen: each side needs a Queen"),
        ({"queen": None}, "each side needs a Queen"),
        ({"reserve": -1}, "setup.white.reserve: expected a whole number from 0 to 1000000"),
        ({"centipedes": []}, "did you mean 'centerpedes'?"),
    ],
)
def test_a_bad_side_is_refused_with_its_place_and_cause(changes, message):
    with pytest.raises(trellis.PositionError, match=re.escape(message)):
        load(white=WHITE | changes)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"actions_left": 3}, "setup.actions_left: expected a whole number from 1 to 2"),
        ({"to_move": "whit"}, "did you mean 'white'?"),
        ({"black": None}, "setup.black.queen: each side needs a Queen"),
        ({"white": {"queen": ["h15"]}, "black": {"queen": ["h1"]}}, "both Queens have their heads on the enemy homes"),
    ],
)
def test_a_bad_setup_is_refused(changes, message):
    with pytest.raises(trellis.PositionError, match=re.escape(message)):
        load(**changes)


def test_any_option_is_refused():
    with pytest.raises(trellis.PositionError, match="unknown option 'size'"):
        trellis.load({"game": "centerpede", "options": {"size": 7}})


def test_a_setup_as_people_type_it_is_the_same_position():
    untidy = {"Queen ": [" H5", "h 4"], "CENTERPEDES": [["j2", "J3", "j4"], ["f2"]], "workers": ["g5", "c2"]}
    assert load(white=untidy | {"reserve": "7"}, actions_left=2.0, to_move=None) == load()


@pytest.mark.parametrize("moves", ["1. G5–G6 H5+H3", "g5 - g6, h5 + h3", "g5g6 h5+h3"])
def test_tokens_as_people_type_them_are_the_same_moves(moves):
    assert load(moves).history == ("g5-g6", "h5+h3")


@pytest.mark.parametrize(
    ("token", "rule"),
    [
        ("pass", "an action is a move (g4-g5), a growth (h1+h2) or a removal (xg11)"),
        ("g5xg11", "no piece captures by moving"),
        ("c2-c11", "'c11' is off the board: file c runs from c1 to c10"),
        ("e5-e6", "there is no piece on e5"),
        ("g11-g10", "g11 holds a black piece, and white is to act"),
        ("h4-h3", "h4 is in the body of the white Queen on h5, and an action names the head"),
        ("c2-c4", "c4 does not touch c2"),
        ("h5-g5", "g5 is not empty"),
        ("c2-c1", "a worker steps only forward"),
        ("f2-f1", "a centerpede of one cell steps only forward"),
        ("j2-j1", "a head steps backward only if it is further forward than its tail, and the tail is on j4"),
        ("h5-g4", "a head may not touch its own body, and g4 touches h4"),
        ("f2-g3", "friendly centerpedes may not touch, and g3 touches h4"),
        ("c2+c3", "a worker cannot grow"),
        ("h5+h6", "a centerpede grows at its tail, and h6 does not touch h4"),
        ("h5+g4", "a new tail may touch no other cell of any centerpede, and g4 touches h5"),
        ("j2+j5", "a new tail may touch no other cell of any centerpede, and j5 touches k5"),
        ("xc2", "only an enemy piece can be removed"),
        ("xh14", "h14 is in the body of the black Queen on h15"),
        ("xg11", "only a piece with no move can be removed, and the black worker on g11 can go to f10, g10, h11"),
    ],
)
def test_an_illegal_action_is_told_the_rule_that_it_breaks(token, rule):
    with pytest.raises(trellis.PositionError, match=f"step 1: .*{re.escape(rule)}.*; nearest legal: "):
        load(token)


def test_growing_without_stones_names_the_reserve():
    with pytest.raises(trellis.PositionError, match="white's reserve is empty"):
        load("h5+h3", white=WHITE | {"reserve": 0})


def test_the_diagram_shows_chains_coordinates_and_reserves():
    position = load(white={"queen": ["g1", "h1", "i1", "j1", "j2"], "workers": ["f1"], "reserve": 3})
    lines = str(position).splitlines()
    assert lines[:4] == [
        "                            h15",
        "                        g14  q  i14",
        "                    f13  .   │   .  j13",
        "                e12  .       *       .  k12",
    ]
    assert lines[-7:-2] == [
        "            d1   .       .       .   │   .  l1",
        "                e1   W       .     ╭─O  k1",
        "                    f1   Q─╮   ╭─O─╯j1",
        "                        g1 ╰─O─╯i1",
        "                            h1",
    ]
    assert lines[-1] == "reserves: white 3, black 10; actions left in the turn: 2"


def test_the_example_of_the_start_and_the_manual_show_the_start():
    start = trellis.load({"game": "centerpede"})
    assert trellis.load(ROOT / "examples/centerpede-start.json") == start
    assert str(start) in (ROOT / "docs/games/centerpede.md").read_text(encoding="utf-8")


def test_the_pieces_that_are_said_to_shut_one_in_are_enough_to_do_so():
    def colony(pieces):
        chains = tuple(piece.cells for piece in pieces if piece.kind != "worker")
        return Colony((), chains, tuple(piece.cells[0] for piece in pieces if piece.kind == "worker"), 0)

    trapped = 0
    for position in random_game("centerpede", 1)[::4] + random_game("centerpede", 2)[::4]:
        rules, state = unwrap(position)
        board = rules.board(state)
        for piece in (board.occupants()[token[1:]] for token in position.moves() if token.startswith("x")):
            named = {piece, *Legality(board).obstacles(piece).values()}
            alone = Board(*(colony([each for each in named if each.side == side]) for side in (0, 1)), 0, 2)
            assert Legality(alone).exits(alone.occupants()[piece.cells[0]]) == []
            trapped += len(named) > 1
    assert trapped > 5
