"""Othello, Go, Hex, Yavalath and Amazons against other programs, and what the kit promises of their files."""

import ast
import random
import re
from itertools import groupby

import pytest

import trellis
from tests.support import ROOT, random_game
from trellis.plugins import check


def spiel_steps(state):
    """OpenSpiel's legal actions under our tokens."""
    return {state.action_to_string(action).split()[-1].lower(): [action] for action in state.legal_actions()}


def spiel_go_steps(state):
    """OpenSpiel allows a stone that repeats a position, and ends the game there."""
    steps = spiel_steps(state)
    return {token: step for token, step in steps.items() if token == "pass" or not state.child(*step).is_terminal()}


def spiel_amazons_steps(state):
    """OpenSpiel takes one action to choose the amazon and another to move her. It counts rows from the top."""

    def cell(action):
        return f"{'abcdefghij'[action % 10]}{10 - action // 10}"

    actions = state.legal_actions()
    if "Shoot" in state.action_to_string(actions[0]):
        return {cell(action): [action] for action in actions}
    return {
        f"{cell(origin)}-{cell(to)}": [origin, to] for origin in actions for to in state.child(origin).legal_actions()
    }


@pytest.mark.parametrize(
    ("game", "options", "theirs", "steps_of", "count"),
    [
        ("othello", {}, "othello", spiel_steps, 8),
        ("hex", {}, "hex", spiel_steps, 4),
        ("amazons", {}, "amazons", spiel_amazons_steps, 1),
        ("go", {}, "go(board_size=9,max_game_length=9999)", spiel_go_steps, 3),
        ("go", {"size": 19}, "go(board_size=19,max_game_length=9999)", spiel_steps, 1),
    ],
)
def test_openspiel_agrees_move_for_move(game, options, theirs, steps_of, count):
    pyspiel = pytest.importorskip("pyspiel")
    for seed in range(count):
        rng, state = random.Random(seed), pyspiel.load_game(theirs).new_initial_state()
        position = trellis.load({"game": game, "options": options})
        while not state.is_terminal():
            steps = steps_of(state)
            assert set(position.moves()) == steps.keys()
            assert position.to_move == position.players[state.current_player()]
            position = position.play(token := rng.choice(sorted(steps)))
            for action in steps[token]:
                state.apply_action(action)
        assert position.result == {1: position.players[0], 0: "draw", -1: position.players[1]}[state.returns()[0]]


YAVALATH = {
    f"{'abcdefghi'[r + 4]}{q + 5 + min(r, 0)}": (q, r, -q - r)
    for q in range(-4, 5)
    for r in range(-4, 5)
    if abs(q + r) <= 4
}


def test_yavalath_agrees_with_a_plain_reading_of_its_rules():
    lines = [[cell for cell in YAVALATH if YAVALATH[cell][axis] == at] for axis in range(3) for at in range(-4, 5)]
    longest_runs = set()
    for seed in range(30):
        stones = dict.fromkeys(YAVALATH)
        positions = random_game("yavalath", seed)
        for turn, token in enumerate(positions[-1].history):
            mover, other = ("white", "black")[turn % 2], ("black", "white")[turn % 2]
            assert positions[turn].to_move == mover
            assert set(positions[turn].moves()) == {cell for cell, stone in stones.items() if not stone}
            stones[token] = mover
            runs = (run for line in lines for stone, run in groupby(map(stones.get, line)) if stone == mover)
            longest = max(len(list(run)) for run in runs)
            assert positions[turn + 1].result == (mover if longest >= 4 else other if longest == 3 else None)
        longest_runs.add(longest)
    assert {3, 4} <= longest_runs


def longest_run(stones, cell, color):
    """Of a colour through a cell, if that held a stone of it."""
    stones = stones | {cell: color}
    lines = ([one for one in YAVALATH if YAVALATH[one][axis] == YAVALATH[cell][axis]] for axis in range(3))
    runs = (list(run) for line in lines for _, run in groupby(line, stones.get))
    return max(len(run) for run in runs if cell in run)


def test_yavalath_for_three_agrees_with_a_plain_reading_of_its_rules():
    seen = set()
    for seed in range(6):
        rng, stones, left = random.Random(seed), dict.fromkeys(YAVALATH), ["white", "black", "red"]
        position = trellis.load({"game": "yavalath", "options": {"players": 3}})
        while len(left) > 1 and None in stones.values():
            empty = {cell for cell, stone in stones.items() if not stone}
            blocks = {cell for cell in empty if longest_run(stones, cell, left[1]) >= 4}
            assert (position.to_move, set(position.moves())) == (left[0], blocks or empty)
            position = position.play(cell := rng.choice(position.moves()))
            stones[cell], run = left[0], longest_run(stones, cell, left[0])
            left = left[:1] if run >= 4 else left[1:] if run == 3 else [*left[1:], left[0]]
            seen |= {min(run, 4), "block" if blocks else "free"}
        assert position.returns == {name: (name in left) / len(left) for name in position.players}
    assert seen >= {3, "block"}
    assert check(trellis.load({"game": "yavalath", "options": {"players": 3}}), games=2).failure is None


def test_only_one_of_two_fours_can_be_blocked_in_yavalath_for_three():
    setup = {"to_move": "red", "pieces": {"white": "a1 a2 a4 e1 e2 e4"}}
    position = trellis.load({"game": "yavalath", "options": {"players": 3}, "setup": setup})
    assert sorted(position.moves()) == ["a3", "e3"]
    assert position.play("a3").play("e3").returns == {"white": 1, "black": 0, "red": 0}


def test_four_in_a_row_win_yavalath_even_with_a_three():
    assert trellis.load({"game": "yavalath", "moves": "e1 a1 e2 a2 e4 a4 d3 a5 c3 i1 e3"}).result == "white"


def test_a_full_board_is_a_draw_in_yavalath():
    black = {cell for cell, (q, r, _) in YAVALATH.items() if (q - r) % 3 == 0}
    setup = {"to_move": "black", "pieces": {"black": sorted(black - {"e5"}), "white": sorted(YAVALATH.keys() - black)}}
    assert trellis.load({"game": "yavalath", "setup": setup, "moves": "e5"}).result == "draw"


@pytest.mark.parametrize(
    ("game", "setup", "reason"),
    [
        ("hex", {"pieces": {"black": [f"c{row + 1}" for row in range(11)]}}, "black has won already"),
        ("yavalath", {"pieces": {"black": "a1 b1 c1"}}, "black has three in a row"),
        ("go", {"pieces": {"white": "a1", "black": "a2 b1"}}, "the group on a1 has no liberty"),
        ("amazons", {"archer": "d10"}, "the archer on d10 is not an amazon of the player to move"),
    ],
)
def test_an_impossible_setup_is_refused(game, setup, reason):
    with pytest.raises(trellis.PositionError, match=reason):
        trellis.load({"game": game, "setup": setup})


@pytest.mark.parametrize(("game", "count"), [("othello", 1), ("go", 1), ("hex", 1), ("yavalath", 2), ("amazons", 1)])
def test_each_game_passes_the_check(game, count):
    report = check(game, games=count)
    assert report.failure is None
    assert all(report.checks[name] for name in ("interpreter", "setups", "scenes", "endings"))


def lines_of_code(path):
    """Those that are not blank, a comment or a part of a docstring."""
    text = path.read_text()
    holders = (
        node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
    )
    docstrings = [node.body[0] for node in holders if ast.get_docstring(node)]
    prose = {number for string in docstrings for number in range(string.lineno, string.end_lineno + 1)}
    lines = enumerate(text.splitlines(), 1)
    return sum(number not in prose and not re.fullmatch(r"\s*(#.*)?", line) for number, line in lines)


@pytest.mark.parametrize(
    ("file", "limit"),
    [
        ("engine/games/yavalath.py", 30),
        ("engine/games/hex.py", 30),
        ("examples/kit/breakthrough.py", 30),
        ("engine/games/othello.py", 50),
        ("engine/games/go.py", 50),
        ("examples/kit/centerpede.py", 200),
    ],
)
def test_the_rules_are_short(file, limit):
    assert 10 < lines_of_code(ROOT / file) <= limit
