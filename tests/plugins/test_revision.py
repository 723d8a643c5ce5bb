"""Which edits of a game's file make its old results void."""

import json
import sys

import pytest

import trellis
from trellis.cext.plugins.digest import digest
from trellis.plugins.loading import from_file

GAME = '''
from trellis.plugins import PythonGame
from race_goal import GOAL
from race_art import FLAG

STEPS = []
MARK = "*"

def allow(step):
    STEPS.append(step)
    return step

SHOWN = allow("1")

def bar(count): return MARK * count

class Race(PythonGame):
    """Count up."""
    def start(self): return 0
    def result(self, state): return self.players[state % 2] if self.over(state) else None
    def over(self, state): return state >= GOAL
    def to_move(self, state): return self.players[state % 2]
    def moves(self, state): return STEPS
    def play(self, state, token): return state + int(token)
    def diagram(self, state): return bar(state) + SHOWN + FLAG + str(self.over(state))
'''
SCENE = """
    def scene(self, state) -> "Scene":
        return Scene(self.size(), COLOUR)
    def size(self): return math.ceil(GOAL)

import math
from trellis.draw import Scene
COLOUR = "red"
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(old="", new=""):
        for name, text in {"race_goal": "GOAL = 5", "race_art": "FLAG = '|'", "race": GAME}.items():
            (tmp_path / f"{name}.py").write_text(text.replace(old, new))
        return tmp_path / "race.py"

    return write


@pytest.mark.parametrize(
    ("old", "new", "matters"),
    [
        ("Count up.", "Count upwards.", False),
        ("def start(self): return 0", "def start(self):  # Here\n\n        'None yet'\n        return (0)", False),
        ("str(self.over(state))", f"'!'{SCENE}", False),
        ('"*"', '"#"', False),
        ("MARK * count", "count * MARK", False),
        ("'|'", "'/'", False),
        ("GOAL = 5", "GOAL = 6", True),
        ("return 0", "return 1", True),
        ("return 0", "return False", True),
        ("state >= GOAL", "state > GOAL", True),
        ('allow("1")', 'allow("2")', True),
        ("append(step)", "append(step * 2)", True),
        ("def start", "def ending(self, state): return 'home'\n    def start", True),
    ],
)
def test_only_an_edit_that_may_change_the_rules_changes_the_revision(write, old, new, matters):
    before = from_file(write()).revision
    assert (from_file(write(old, new)).revision != before) == matters


@pytest.mark.parametrize("use", ["len(self.diagram(0))", "len(globals()['b' + 'ar'](1))"])
def test_drawing_code_that_the_rules_use_is_a_part_of_them(write, use):
    file = write("return 0", f"return {use}")
    before = from_file(file).revision
    file.write_text(file.read_text().replace('"*"', '"**"'))
    assert from_file(file).revision != before


def test_a_folder_that_holds_the_digest_of_the_whole_file_resumes(write, tmp_path):
    def run(file, games):
        return trellis.tournament(file, ["random", "random"], games=games, workers=1, out=tmp_path / "run").games

    run(write(), 2)
    manifest = tmp_path / "run/run.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"revision": f"{digest(GAME):016x}"}))
    with pytest.raises(trellis.PositionError, match="has changed"):
        run(write("return 0", "return 1"), 4)
    assert run(write(), 4) == 4
    assert run(write('"*"', '"#"'), 6) == 6
