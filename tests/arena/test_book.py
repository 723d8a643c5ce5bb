import itertools
import json

import pytest

import trellis
from tests.arena.matches import count_lines
from tests.arena.test_tournament import opening_of, play, write_book
from trellis.arena import book
from trellis.rules.sources import Entry

OPENINGS = ["".join(moves) for moves in itertools.product("1234567", repeat=2)]


@pytest.fixture
def loaded(monkeypatch):
    """The lines that are played out, of a book whose head is two openings."""
    lines, load = [], Entry.load

    def spy(entry, *arguments, **keywords):
        lines.append(entry.line)
        return load(entry, *arguments, **keywords)

    monkeypatch.setattr(book, "_HEAD", 2)
    monkeypatch.setattr(Entry, "load", spy)
    return lines


def test_a_book_past_the_limit_is_refused_before_any_line_is_played_out(tmp_path, loaded):
    (tmp_path / "book.jsonl").write_text('{"game": "connect4", "moves": "44"}\n' * 100_001)
    with pytest.raises(trellis.PositionError, match="line 100001: more than the limit of 100000 openings"):
        play(book=tmp_path / "book.jsonl")
    assert not any(loaded)


def test_only_the_lines_that_games_use_are_played_out_and_each_once(tmp_path, loaded):
    _, games = play(games=10, book=write_book(tmp_path / "book.jsonl", *OPENINGS, "8"))
    assert ["".join(opening_of(game)) for game in games[::2]] == OPENINGS[:5]
    assert list(filter(None, loaded)) == [1, 2, 3, 4, 5]


def test_a_bad_line_that_the_games_would_reach_is_refused_before_the_first(tmp_path, loaded):
    with pytest.raises(trellis.PositionError, match=r"book\.jsonl: line 50: moves: step 1"):
        play(games=99, book=write_book(tmp_path / "book.jsonl", *OPENINGS, "8"), out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_sequential_test_stops_at_a_bad_line_and_resumes_once_it_is_mended(tmp_path, loaded):
    settings = {"agents": ["random"] * 2, "sprt": (-1, 1), "games": 100, "book": tmp_path / "book.jsonl"}
    write_book(settings["book"], *OPENINGS, "8")
    with pytest.raises(trellis.PositionError, match=r"book\.jsonl: line 50: .*Mend that line"):
        play(**settings, out=tmp_path / "run")
    assert count_lines(tmp_path / "run") > 6
    write_book(settings["book"], *OPENINGS, "444")
    assert play(**settings, out=tmp_path / "run") == play(**settings)
    write_book(settings["book"], *OPENINGS[:2], "444", *OPENINGS[3:], "444")
    with pytest.raises(trellis.PositionError, match=r"line 5: the book has changed .*book\.jsonl: line 3\)"):
        play(**settings, out=tmp_path / "run")


def test_a_folder_with_the_digest_of_all_of_a_long_book_resumes(tmp_path, monkeypatch):
    settings = {"book": write_book(tmp_path / "book.jsonl", "44", "43", "123"), "out": tmp_path / "run"}
    play(games=2, **settings)
    assert json.loads((tmp_path / "run/run.json").read_text())["book"] == "3 openings, digest e9a87d778b65ed4b"
    monkeypatch.setattr(book, "_HEAD", 2)
    assert play(games=6, **settings)[0].games == 6
