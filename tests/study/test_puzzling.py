import json
import threading

import pytest

import trellis
from tests.cli.test_commands import call
from tests.study.checking import confirm_puzzle, play, turns
from tests.support import ROOT
from trellis.study.puzzle import mistakes, read_puzzle
from trellis.study.puzzle_page import puzzle_page
from trellis.study.puzzling import likeness


def load(game, moves="", **document):
    return trellis.load({"game": game, "moves": moves, **document})


@pytest.fixture(scope="module")
def connect4():
    return trellis.puzzles("connect4", 6, seed=1)


def test_in_connect_four_the_solver_finds_no_other_win(connect4):
    assert len(connect4) == 6
    for puzzle in connect4:
        assert puzzle.horizon is None
        confirm_puzzle(puzzle)
    with pytest.raises(AssertionError):
        confirm_puzzle(trellis.Puzzle(load("connect4", "4455"), ("3",), ("3", "2", "6"), "", wins_in=3, horizon=3))


def test_a_seed_gives_the_same_puzzles_and_a_longer_win_is_harder(connect4):
    assert trellis.puzzles("connect4", 2, seed=1) == connect4[:2]
    by_length = sorted(connect4, key=lambda puzzle: puzzle.wins_in)
    assert by_length[0].difficulty < by_length[-1].difficulty


def test_a_position_and_its_mirror_image_are_one_puzzle(connect4):
    position = connect4[0].position
    mirror = load("connect4", [str(8 - int(step)) for step in position.history])
    assert likeness(position) == likeness(mirror) != likeness(connect4[1].position)
    found = trellis.puzzles_from([position, mirror])
    assert found[-1].position == position
    assert found == trellis.puzzles_from([position])


def test_a_win_that_two_turns_share_is_no_puzzle_although_candidates_lists_one():
    white = {"queen": ["h1"], "workers": ["h13", "g13"]}  # Either can take the black Queen's last move, h14.
    position = load("centerpede", setup={"white": white, "black": {"queen": ["h15"], "workers": ["g14", "i14"]}})
    assert len({end for end in turns(position) if end.result == "white"}) > 1
    assert trellis.puzzles_from([position]) == []


def test_in_a_game_of_chance_one_turn_is_clearly_best():
    for puzzle in trellis.puzzles(load("cups", options={"planting": "ahead"}), 3):
        best, second = trellis.solve(puzzle.position, top=2).moves
        assert ((best.move,), puzzle.proven) == (puzzle.solution, False)
        assert best.value - second.value == pytest.approx(puzzle.margin, abs=1e-4)
        assert puzzle.margin >= 0.08


def test_a_game_in_python_has_puzzles():
    for puzzle in trellis.puzzles(ROOT / "examples/plugins/tictactoe.py", 2):
        confirm_puzzle(puzzle)


def test_an_answer_is_checked(connect4):
    puzzle = read_puzzle(trellis.load(connect4[0].to_dict()))
    assert puzzle == connect4[0]
    assert puzzle.check(puzzle.solution) == ("solved", puzzle.why, ())
    other = next(move for move in puzzle.position.moves() if move not in puzzle.solution)
    verdict = puzzle.check([other])
    assert (verdict.status, puzzle.check([]).status) == ("wrong", "unfinished")
    play(puzzle.position, (other, *verdict.refutation))
    assert read_puzzle(load("connect4")) is None
    with pytest.raises(trellis.PositionError, match=r"info\.solution"):
        read_puzzle(load("connect4", info={"solution": ["9"]}))


def test_a_turn_of_two_steps_is_solved_in_either_order():
    position, steps = load("centerpede", "g4-g5"), ("g11-g10", "i11-i10")
    puzzle = trellis.Puzzle(position, steps, steps, "", wins_in=99)
    assert [puzzle.check(answer).status for answer in (steps[::-1], steps[1:])] == ["solved", "unfinished"]


def test_a_mistake_of_ones_own_becomes_a_puzzle():
    puzzle = mistakes(trellis.review(load("connect4", "12121272"), nodes=200), "x")[0]
    assert (puzzle.solution, puzzle.played, puzzle.check("7").status) == (("1",), ("7",), "wrong")
    assert puzzle.task == "X to play. Find something better than this: drop in column 7"


def test_a_stop_keeps_the_puzzles_found():
    stop = threading.Event()
    assert len(trellis.puzzles("connect4", 50, stop=stop, progress=lambda _: stop.set())) == 1


def test_the_page_has_the_diagrams_and_then_the_solutions(connect4):
    diagrams, solutions = puzzle_page([connect4[0]._replace(why="<b>"), connect4[1]]).split("<h2>Solutions")
    assert (diagrams.count("<svg"), "drop in" in diagrams) == (2, False)
    assert (solutions.count("<li>"), "&lt;b&gt;" in solutions) == (2, True)


def test_the_command_writes_positions_and_a_page_from_self_play_or_from_games(tmp_path):
    out = tmp_path / "p.jsonl"
    call("puzzles", "connect4", "--count", 2, "--out", out, "--seed", 1)
    first, _ = map(json.loads, out.read_text().splitlines())
    assert "Solutions" in out.with_suffix(".html").read_text()
    (tmp_path / "game.json").write_text(
        json.dumps(first | {"moves": first["moves"] + first["info"]["line"], "info": {}})
    )
    assert first in map(json.loads, call("puzzles", tmp_path).splitlines())
    with pytest.raises(trellis.PositionError, match="holds the games"):
        call("puzzles", out, "--out", out)
