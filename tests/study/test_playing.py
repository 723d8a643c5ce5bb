import json
import os
import pty
import subprocess
import sys

import pytest
from click.testing import CliRunner

import trellis
from tests.support import GAMES, ROOT
from trellis.cli.main import group
from trellis.study.playing import Match


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def play(arguments, *lines):
    typed = "".join(f"{line}\n" for line in lines)
    return CliRunner().invoke(group, ["play", *arguments.split()], input=typed, catch_exceptions=False).output


@pytest.mark.parametrize("game", GAMES)
def test_a_whole_game_is_on_the_disk_after_every_step(game):
    match = Match(game, "game.json", {"opponent": "greedy", "seed": 1})
    while match.position.result is None:
        match.enter(match.position.moves()[0]) if match.waits else match.advance()
        if len(match.position.history) < 20 or match.position.result:
            assert trellis.load("game.json").history == match.position.history


def test_a_saved_game_resumes_with_its_seating():
    play("connect4 --side O --opponent random", "4", "quit")
    assert "You play o against random. Resuming" in play("connect4-1.json", "5")
    assert trellis.load("connect4-1.json").history[1::2] == ("4", "5")
    play("connect4 --out connect4-1.json", "6")
    assert trellis.load("connect4-1.json").history[1::2] == ("4", "5", "6")


def test_no_other_file_is_overwritten(tmp_path):
    original = '{"game": "connect4", "moves": "44", "info": "mine"}'
    (tmp_path / "connect4-1.json").write_text(original)
    play("connect4-1.json --side both", "1")
    with pytest.raises(trellis.PositionError, match="choose another --out"):
        play("connect4 --out connect4-1.json")
    assert (tmp_path / "connect4-1.json").read_text() == original
    assert trellis.load("connect4-2.json").history == ("4", "4", "1")
    assert trellis.load("connect4-2.json").to_dict()["info"]["comment"] == "mine"


def test_a_saved_game_never_starts_a_program(tmp_path):
    (tmp_path / "agent.py").write_text("open('ran', 'w')")
    record = {"game": "connect4", "info": {"play": {"side": "o", "opponent": "python:agent.py:choose"}}}
    (tmp_path / "sent.json").write_text(json.dumps(record))
    with pytest.raises(trellis.PositionError, match="a file alone never starts one"):
        play("sent.json")
    assert not (tmp_path / "ran").exists()


def test_undo_takes_back_the_reply_too_and_does_not_roll_again():
    rolls = set()
    match = Match("cups", None, {"side": "both"})
    match.enter("p@a2 z@a1 p@b2")
    for _ in range(12):
        match.enter("a1xa2")
        roll = match.advance()
        rolls.add(roll)
        assert match.undo() == ("a1xa2", roll)
    assert len(rolls) == 1
    assert "no step of yours" in play("connect4 --opponent random --out c.json", "4", "undo", "undo")
    assert trellis.load("c.json").history == ()


def test_dice_can_be_entered():
    text = play("cups --side both --dice enter", "p@a2 z@a1 p@b2 a1xa2", "roll:zombie")
    assert "roll:tie (16.7%)" in text
    assert trellis.load("cups-1.json").history[-1] == "roll:zombie"


def test_a_slip_changes_nothing_and_the_game_goes_on():
    text = play("connect4 --opponent random", "9", "4 4", "halp", "")
    assert all(words in text for words in ("a move is a column", "a step too many", "did you mean help?"))
    assert trellis.load("connect4-1.json").history == ()


def test_a_hint_finds_the_win_and_the_end_points_to_the_review():
    text = play("connect4 --side both", "121212", "hint", "1")
    assert "wins in 1 step, best turn: drop in column 1 (1)" in text
    assert "trellis review connect4-1.json" in text


def test_a_game_in_python_can_be_played_and_resumed():
    rules = ROOT / "examples/plugins/tictactoe.py"
    play(f"{rules} --opponent random", "b2")
    assert "Resuming" in play(f"tictactoe-1.json --game {rules}")


def test_tab_completes_a_token_on_a_terminal():
    pytest.importorskip("readline")
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "trellis.cli", "play", "cups", "--side", "both"]
    with subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        try:
            for prompt, keys in [(b"plants> ", b"ea\t\n"), (b"zombies> ", b"qu\t\n")]:
                seen = b""
                while prompt not in seen:
                    seen += os.read(screen, 4096)
                os.write(screen, keys)
            assert process.wait(60) == 0
        finally:
            process.kill()
            os.close(screen)
    assert trellis.load("cups-1.json").history == ("earn",)
