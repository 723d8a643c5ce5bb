"""Games in a shared library that fills the table of game.h."""

import ctypes
import subprocess
from pathlib import Path

import pytest

from trellis.cext.library import Library, LibraryError
from trellis.cext.search.perft import perft
from trellis.games.rules import NOBODY
from trellis.plugins import get_include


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
