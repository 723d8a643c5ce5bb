"""Games in a shared library that fills the table of game.h."""

import ctypes
import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import trellis
from tests.support import ROOT, run
from trellis.cext.rules.library import Library, LibraryError
from trellis.cext.search.perft import perft
from trellis.plugins import check, get_include, register
from trellis.rules.contract import NOBODY


def build(source, library, *flags):
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{get_include()}", *flags, source, "-o", library], check=True)
    return library


@pytest.fixture
def heap(tmp_path):
    return lambda change="": build(Path(__file__).with_name("heap.c"), tmp_path / "libheap.so", f"-DCHANGE={change}")


def test_the_required_functions_are_enough(heap):
    game = Library(heap())
    start = game.start()
    assert [perft(game, start, depth) for depth in range(5)] == [1, 2, 4, 8, 15]
    assert game.description() == ("heap", "", ["ann", "bo"], [])
    assert (game.candidates_of(start), game.forcing_of(start), game.parts_of(start, 1)) == ({0: 0, 1: 0}, [], (-1,) * 3)
    assert game.repetition_key_of(start) != 0 == game.hash_of(start)
    assert not game.is_irreversible(start, 0)
    assert 4 < game.playouts(start, 100)[1] < 7


def test_optional_functions_are_used(heap):
    game = Library(heap("t.parts = parts; t.playout = playout; t.outlook = outlook"))
    state = game.after(game.start(), 1)
    assert game.parts_of(state, 1) == (1, 2, -1)
    assert game.playouts(state, 3) == game.playouts(state, 3, guided=True) == (0.25, 99)
    assert game.outlook_of(state) == {"soonest": [1, 1], "winner": NOBODY, "latest": 5}


def test_a_hash_may_be_the_packed_state(heap):
    start = trellis.load(
        {"game": register(heap("t.hash = packed; t.terms = terms; t.term_count = 1; t.term_names = term_names"))}
    )
    found = trellis.analyze(start, engine="alphabeta:selective=0", depth=2, top=2)
    worst = {move: min(trellis.evaluate(start.play(move).play(reply)).value for reply in "12") for move in "12"}
    assert {row.move: row.value for row in found.moves} == pytest.approx(worst)


def test_a_table_may_have_teams(heap):
    change = "t.player_count = 4; t.team_names = teams"
    start = trellis.load({"game": register(heap(f"{change}; t.returns = team_returns"))})
    assert start.teams == {"odd": ("ann", "cy"), "even": ("bo", "di")}
    assert trellis.analyze(start, nodes=2000).values == {"ann": 0.5, "bo": 0, "cy": 0.5, "di": 0}
    assert start.play("2").play("2").play("2").play("1").result == "even"
    assert "must get the same" in check(register(heap(change)), games=1).failure.message


def test_the_one_move_that_repetition_tries_first_must_be_legal(heap):
    game = register(heap("t.repetition = TRELLIS_REPETITION_ILLEGAL; t.some_move = two"))
    assert "some_move() returned a move that is not legal" in check(game, games=20).failure.message


def test_pseudo_legal_moves_are_searched_once_they_are_confirmed(heap):
    game = register(heap("t.pseudo_moves = both; t.confirm_move = fits"))
    assert check(game, games=20).failure is None
    found = trellis.analyze(trellis.load({"game": game}), engine="alphabeta", depth=7)
    assert (found.best, found.value, found.exact) == ("1", 1, True)


@pytest.mark.parametrize(
    ("listing", "test", "message"),
    [
        ("both", "any_fits", "confirm_move() must pick out just the legal ones"),
        ("wild", "fits", "not below `action_count`"),
        ("two_twice", "fits", "lists a move twice"),
    ],
)
def test_faulty_pseudo_legal_moves_are_found(heap, listing, test, message):
    game = register(heap(f"t.pseudo_moves = {listing}; t.confirm_move = {test}"))
    assert message in check(game, games=20).failure.message


def test_pseudo_legal_moves_without_a_test_are_refused(heap):
    with pytest.raises(LibraryError, match="lacks `confirm_move`"):
        Library(heap("t.pseudo_moves = both"))


def test_checks_in_a_row_are_extended_once(heap):
    start = trellis.load({"game": register(heap("t.must_evade = always"))})
    assert not trellis.analyze(start, engine="alphabeta:quiescence=0", depth=2).exact


def test_entries_beyond_the_size_of_the_table_are_not_read(heap):
    game = Library(heap("t.playout = playout; t.table_size = (char *)&t.playout - (char *)&t"))
    assert game.playouts(bytes(2), 3)[1] <= 7


def test_six_players_act_in_turn_and_have_a_return_each(heap):
    game = Library(heap("t.player_count = 6"))
    state, seen = game.start(), []
    for move in (0, 0, 0, 0, 0, 1):
        seen.append((game.turn_of(state), game.owner_of(state), game.returns_of(state)))
        state = game.after(state, move)
    assert seen == [(turn, player, None) for player, turn in enumerate([0, 1, 4, 5, 6, 7])]
    assert game.returns_of(state) == [0, 0, 0, 0, 0, 1]


def test_only_the_listed_symmetries_are_kept(heap):
    path = heap("t.symmetry_count = 5; t.reflect = reflect; t.reflect_move = reflect_move")
    game = Library(path, symmetries=[4, 2])
    assert [game.reflected(game.start(), number)[0][0] for number in range(game.symmetry_count)] == [4, 2]
    assert Library(path).symmetry_count == 5
    with pytest.raises(ValueError, match="has 5 symmetries"):
        Library(path, symmetries=[5])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("t.abi_version = 2", "built for version 2 of the game contract, but this Trellis has version 1"),
        ("t.returns = 0; t.hash = 0", "the table lacks `returns`, `hash`"),
        ("t.term_count = 1", "the table lacks `terms`"),
        ("t.table_size = 0", "`table_size` is 0"),
        ("t.player_count = 7", "`player_count` is 7; expected 1 to 6"),
        ("t.state_size = 4097", "`state_size` is 4097; expected 1 to 4096"),
        ("return 0", "returned NULL"),
    ],
)
def test_a_table_that_breaks_the_contract_is_refused(heap, change, message):
    with pytest.raises(LibraryError, match=message):
        Library(heap(change))


def test_other_files_are_refused(tmp_path):
    (source := tmp_path / "other.c").write_text("int other;")
    with pytest.raises(LibraryError, match="cannot be loaded"):
        Library(source)
    with pytest.raises(LibraryError, match="does not export the function trellis_game_table"):
        Library(build(source, tmp_path / "other.so"))


def test_rules_that_fail_are_asked_nothing_more(heap):
    path = heap("t.play = failing_play")
    game = Library(path, lambda code, message: KeyError(code, message))
    with pytest.raises(KeyError, match="12, 'the heap fell over'"):
        perft(game, game.start(), 6)
    assert ctypes.c_int.in_dll(ctypes.CDLL(path), "calls_of_play").value == 2
    with pytest.raises(LibraryError, match="the heap fell over"):
        Library(path).playouts(game.start(), 10)


@pytest.mark.parametrize(
    ("change", "message"),
    [("t.moves = no_moves", r"moves\(\) returned 0"), ("t.turn = stranger", r"turn\(\) returned 2")],
)
def test_an_answer_out_of_range_is_a_failure(heap, change, message):
    game = Library(heap(change))
    with pytest.raises(LibraryError, match=message):
        game.moves_of(game.start())


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    library = tmp_path_factory.mktemp("example") / "libmutorere.so"
    return build(ROOT / "examples/plugins/mutorere.c", library, "-Wall", "-Werror")


def test_the_example_passes_the_check(example):
    report = check(example, games=10)
    assert report.failure is None
    assert report.checks["repetition"]


def test_the_example_is_drawn_at_the_third_repetition(example):
    position = trellis.load({"game": register(example), "moves": "1 8 c 1 8 c 1 8 c 1 8"})
    assert position.result is None
    assert position.play("c").result == "draw"


def test_a_library_is_named_on_the_command_line_but_not_in_a_position(example):
    played = run(
        "tournament",
        example,
        "--agent",
        "random",
        "--agent",
        "mcts:nodes=50",
        "--games",
        2,
        "--workers",
        2,
        "--out",
        example.parent / "run",
        "--json",
    )
    assert json.loads(played.stdout)["games"] == 2
    assert run("perft", "-", 2, "--game", example, input='{"game": "mutorere"}').stdout.split() == ["2"]
    refused = run("perft", "-", 2, input=json.dumps({"game": str(example)}))
    assert refused.returncode == 2
    assert "unknown game" in refused.stderr


def test_a_pickled_position_needs_no_file(heap):
    path = heap("t.player_count = 3")
    pickled = pickle.dumps(trellis.load({"game": register(path), "moves": "2 2 2 1"}))
    path.unlink()
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).returns)"
    printed = subprocess.run([sys.executable, "-c", code], input=pickled, capture_output=True, check=True).stdout
    assert printed == b"{'ann': 1.0, 'bo': 0.0, 'cy': 0.0}\n"


def test_an_entry_point_names_a_path(heap, tmp_path, monkeypatch):
    (tmp_path / "heap_package.py").write_text(f"import pathlib\nLIBRARY = pathlib.Path({str(heap())!r})")
    (info := tmp_path / "heap_package-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: heap_package\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[trellis.games]\nheap = heap_package:LIBRARY\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert trellis.solve(trellis.load({"game": "heap"}), memory=1).best == "1"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("t.abi_version = 0", "libheap.so: was built for version 0"),
        ("t.token = 0", "libheap.so: the table lacks `token`"),
        ("t.play = failing_play", "heap: the heap fell over"),
    ],
)
def test_faults_of_a_library_are_bad_input(heap, change, message):
    with pytest.raises(trellis.PositionError, match=message):
        trellis.analyze(trellis.load({"game": register(heap(change))}), nodes=100, threads=2, memory=1)
