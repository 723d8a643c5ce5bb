import json
import os
import random

import pytest

import trellis
from tests.arena.matches import count_lines
from trellis.arena.runs import selfplay, tournament
from trellis.arena.standings import standings
from trellis.base.errors import BusyError

AGENTS = ["greedy", "random", "random"]


def play(out, game="connect4", agents=AGENTS, **settings):
    return tournament(game, agents, **{"games": 10, "out": out, "workers": 1, **settings})


@pytest.fixture
def whole(tmp_path):
    """A finished run's standings, its file of games, and that file's bytes."""
    results, path = play(tmp_path), tmp_path / "games.jsonl"
    return results, path, path.read_bytes()


def test_a_file_cut_at_any_byte_is_readable_and_resumes_to_the_same_games(tmp_path, whole):
    results, path, data = whole
    line_end = data.index(b"\n", 1000)
    for size in (0, 1, 777, line_end - 1, line_end, line_end + 1, len(data) - 2):
        path.write_bytes(data[:size])
        assert standings(tmp_path).games == data[: size + 1].count(b"\n")
        assert (play(tmp_path), path.read_bytes()) == (results, data)


@pytest.mark.parametrize("tail", [b"\0" * 500, b'{"format":1,"ga\n', b'{"a":"\xc3'])
def test_rubbish_after_the_last_game_is_dropped(tail, tmp_path, whole):
    results, path, data = whole
    path.write_bytes(data[: data.index(b"\n", 1000) + 1] + tail)
    assert (play(tmp_path), path.read_bytes()) == (results, data)


def test_a_whole_last_line_that_is_not_json_is_dropped_with_a_warning(tmp_path, whole, caplog):
    _, path, data = whole
    path.write_bytes(data[:-2] + b",}\n")
    assert standings(tmp_path).games == 29
    assert "games.jsonl: line 30 is not JSON" in caplog.text


def test_deleted_games_are_played_again_in_a_file_that_an_editor_saved(tmp_path, whole):
    results, path, data = whole
    lines = random.Random(0).sample(data.splitlines(), 17)
    path.write_bytes(b"\xef\xbb\xbf" + b"\r\n\r\n".join(lines))
    seen = []
    assert play(tmp_path, on_game=seen.append) == standings(tmp_path) == results
    assert sorted(game["info"]["number"] for game in seen) == list(range(30))


def test_more_games_extend_a_run_and_fewer_take_nothing_away(tmp_path, whole):
    results, _, data = whole
    for games in (3, 4, 10, 2):
        extended = play(tmp_path / "extended", games=games)
    assert extended == results
    assert sorted((tmp_path / "extended/games.jsonl").read_bytes().splitlines()) == sorted(data.splitlines())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": 1}, "seed was 0, and is now 1"),
        ({"agents": AGENTS[:2]}, r'agents was \["greedy", "random", "random"\], and is now \["greedy", "random"\]\.'),
        ({"game": "cups"}, r'game was "connect4", and is now "cups"\.'),
        ({"game": trellis.load({"game": "connect4", "moves": "4"})}, r'moves was \[\], and is now \["4"\]'),
        ({"nodes": 5}, "nodes was not given, and is now 5"),
        ({"gauntlet": True}, "gauntlet was false"),
        ({"opening_steps": 2}, "opening_steps was 4"),
        ({"max_steps": 9}, "max_steps was 2000"),
    ],
)
def test_other_settings_are_refused_by_name_and_change_nothing(change, cause, tmp_path, whole):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(trellis.PositionError, match=cause):
        play(tmp_path, **change)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_self_play_does_not_write_into_a_tournament(tmp_path, whole):
    with pytest.raises(trellis.PositionError, match='kind was "tournament"'):
        selfplay("connect4", "random", out=tmp_path)


def test_another_book_is_refused_but_the_same_one_saved_otherwise_is_not(tmp_path):
    book = tmp_path / "book.jsonl"
    for text in ('{"game": "connect4", "moves": "44"}', '\n{"game":"connect4","moves":["4","4"]}\r\n'):
        book.write_text(text)
        play(tmp_path / "run", book=book, games=2)
    book.write_text('{"game": "connect4", "moves": "43"}')
    with pytest.raises(trellis.PositionError, match="book was"):
        play(tmp_path / "run", book=book, games=2)


def test_a_folder_in_use_refuses_a_second_run_and_shows_only_games_on_disk(tmp_path):
    seen = []

    def look(progress):
        with pytest.raises(BusyError, match="in use by another run"):
            play(tmp_path)
        assert progress.games == count_lines(tmp_path) == standings(tmp_path).games
        json.dumps(standings(tmp_path).to_dict(), allow_nan=False)
        seen.append(progress.games)

    play(tmp_path, games=2, progress=look)
    assert (seen[0], seen[-1]) == (0, 6)


def test_a_game_is_synced_before_anyone_hears_of_it(tmp_path, monkeypatch):
    synced, heard = [0], []
    monkeypatch.setattr(os, "fsync", lambda _: synced.append(count_lines(tmp_path)))
    play(tmp_path, on_game=lambda game: heard.append(game["info"]["number"] < synced[-1]))
    assert heard == [True] * 30


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: [lines[0], b"{torn", *lines[2:]], "line 2: not the record of a game"),
        (lambda lines: [b"\r".join(lines)], "line 1: not the record of a game"),
        (lambda lines: [*lines[:28], lines[28] + lines[29]], "line 29: not the record of a game"),
        (lambda lines: [*lines, lines[3]], "line 31: game 3 is recorded twice"),
        (lambda lines: [*lines, b'{"game": "connect4"}'], "line 31: not the record of a game"),
        (lambda lines: [lines[0].replace(b"[0,1]", b"[0,7]"), *lines[1:]], "line 1: its agents"),
    ],
)
def test_a_damaged_record_is_named_and_nothing_is_dropped(damage, cause, tmp_path, whole):
    _, path, data = whole
    path.write_bytes(damaged := b"\n".join(damage(data.splitlines())))
    for read in (standings, play):
        with pytest.raises(trellis.PositionError, match=f"games.jsonl: {cause}"):
            read(tmp_path)
    assert path.read_bytes() == damaged


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [('{"format": 2}', "needs a newer Trellis"), ("[]", "expected a JSON object"), (None, "run.json")],
)
def test_a_folder_without_a_readable_manifest_is_refused(manifest, cause, tmp_path, whole):
    (tmp_path / "run.json").unlink()
    if manifest:
        (tmp_path / "run.json").write_text(manifest)
    for read in (standings, play):
        with pytest.raises(trellis.PositionError, match=cause):
            read(tmp_path)
