"""No text of a plug-in steers a terminal."""

import json

import pytest

from tests.plugins.sample_games import TICTACTOE
from tests.support import run
from trellis.games.connect4.rules import Connect4
from trellis.plugins import register
from trellis.plugins.text import harmless
from trellis.rules.position import unwrap
from trellis.rules.sources import open_game

LOUD = r"""
class Loud(TicTacToe):
    "A \x1b[2J game"
    name = "loud"
    motto = option("\x1b[2J", "a \x07 motto")
    terms = {"\x1b[1m": "\x9b1m"}
    def evaluate(self, state): return {"\x1b[1m": 0.1}
    def diagram(self, state): return f"top\n{self.motto}\r"
    def kind_of(self, state, token): return "\x1b]0;title\x07"
    def ending(self, state): return "\x1b[H"
print("\x1b[2J")
"""


@pytest.mark.parametrize("command", [["show"], ["evaluate"], ["games"]], ids=str)
def test_a_command_shows_escapes(command, tmp_path):
    (tmp_path / "loud.py").write_text(TICTACTOE.read_text() + LOUD)
    (tmp_path / "at.json").write_text(json.dumps({"game": "loud", "options": {"motto": "\x1b[3J\x07"}}))
    done = run(*command, "loud.py" if command == ["games"] else "at.json", "--game", "loud.py", cwd=tmp_path)
    assert (done.returncode, "\\x1b" in done.stdout) == (0, True)
    assert not set(done.stdout + done.stderr) & set("\x1b\x07\x9b")


def test_the_words_for_reports_are_escaped(tmp_path):
    (tmp_path / "loud.py").write_text(TICTACTOE.read_text() + LOUD)
    rules, state = unwrap(open_game(tmp_path / "loud.py"))
    assert (rules.kind_of(state, rules.legal(state)["a1"]), rules.ending(state)) == (r"\x1b]0;title\x07", r"\x1b[H")


def test_the_texts_of_a_compiled_game_are_escaped():
    kind = type("Loud", (Connect4,), {"name": "loud", "diagram": lambda self, state: "a\n\x1b[2J", "__module__": "x"})
    assert str(open_game(register(kind))) == "a\n\\x1b[2J"


def test_a_board_keeps_its_wide_spaces_and_joined_emoji():
    board = "歩\u3000\u00a0\n🧑\u200d🌾"
    assert harmless(board) == board
