"""Files that change while a run goes on."""

import sys

import pytest

import trellis
from tests.plugins.sample_games import TICTACTOE
from tests.support import ROOT
from trellis.arena import batch
from trellis.workers.executor import Executor
from trellis.workers.opening import open_executor

AGENT = """
from edited_choice import PLACE

def pick(position):
    if len(position.history) > 6:
        raise SystemExit  # So that the next game needs a new process
    return position.moves()[PLACE]
"""


@pytest.fixture(autouse=True)
def own_search_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


def play_while_editing(folder, executor, source="edited_agent.py"):
    """The games of a run whose files are spoiled once it has read them, and of one that is left alone."""
    files = {
        "edited_game.py": TICTACTOE.read_text().replace("tictactoe", "edited").replace("TicTacToe", "Edited"),
        "edited_agent.py": AGENT,
        "edited_choice.py": "PLACE = -1",
        "run.toml": f'game = "edited_game.py"\nagents = ["python:{source}:pick", "random"]\ngames = 4\n'
        "opening_steps = 5\nseed = 1",
    }
    for name, text in files.items():
        (folder / name).write_text(text)

    class Spoiling(Executor):
        slots, close = 2, None

        def submit(self, function, task):
            (folder / "edited_game.py").write_text("1 / 0")
            (folder / "edited_choice.py").write_text("PLACE = 0")
            (folder / "edited_agent.py").unlink(missing_ok=True)
            return executor.submit(function, task)

    alone, edited = [], []
    trellis.tournament(folder / "run.toml", workers=1, on_game=alone.append)
    trellis.tournament(folder / "run.toml", executor=Spoiling(), on_game=edited.append)
    return edited, alone


@pytest.mark.parametrize(("workers", "source"), [(2, "edited_agent.py"), (1, "edited_agent")])
def test_every_game_is_played_by_the_game_and_the_agent_that_the_run_began_with(workers, source, tmp_path):
    with open_executor(workers) as executor:
        edited, alone = play_while_editing(tmp_path, executor, source)
    assert edited == alone
    assert {game["info"]["end"] for game in alone} == {"rules", "forfeit"}


def test_other_weights_than_the_run_began_with_are_refused(tmp_path):
    weights = tmp_path / "net.npz"
    weights.write_bytes((ROOT / "tests/released/29cb29f/stored/creepers-weights.npz").read_bytes())

    def retrain(progress):
        with weights.open("ab") as file:
            file.write(b"\0")
        batch.dismiss()  # As if the worker had died

    with pytest.raises(trellis.PositionError, match=r"net\.npz: not the weights that the run began with"):
        trellis.tournament("creepers", [f"mcts:weights={weights}", "random"], nodes=2, workers=1, progress=retrain)
