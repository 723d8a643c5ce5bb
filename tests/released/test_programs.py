"""Programs written against a release run unchanged."""

import json

import pytest


@pytest.mark.parametrize("game", ["tictactoe", "gamble", "domineering"])
def test_a_game_in_python_passes_the_check(command, programs, game):
    report = json.loads(command("trellis", "check", f"{game}.py", "--games", 3, "--json", cwd=programs))
    assert report["checks"]["steps"]


@pytest.mark.parametrize(
    ("game", "options", "value"),
    [("tictactoe", {}, 0.5), ("gamble", {"pile": 2}, 5 / 6), ("domineering", {"width": 3, "height": 3}, 1)],
)
def test_a_game_in_python_is_solved(command, programs, game, options, value):
    position = json.dumps({"game": game, "options": options})
    found = json.loads(command("trellis", "solve", "-", "--game", f"{game}.py", "--json", cwd=programs, typed=position))
    assert (found["value"], found["exact"]) == (pytest.approx(value, abs=1e-4), True)


def test_a_scene_is_drawn(command, programs):
    command("trellis", "show", "domineering.py", "--moves", "b1 d2", "--out", "board.svg", cwd=programs)
    picture = (programs / "board.svg").read_text()
    assert "#e8a33d" in picture
    assert "#2f5d8a" in picture


def test_a_match_file_and_its_agent_class_play(command, programs):
    flags = ["--games", 2, "--workers", 1, "--out", "run", "--json"]
    found = json.loads(command("trellis", "tournament", "match.toml", *flags, cwd=programs))
    assert {row["name"] for row in found["standings"]} == {"mcts", "greedy", "flat"}
    assert (found["games"], found["forfeits"]) == (6, 0)


def test_an_agent_function_plays(command, programs):
    flags = ["--agent", "python:flat.py:take_a_win", "--agent", "random", "--games", 2, "--workers", 1, "--out", "run"]
    found = json.loads(command("trellis", "tournament", "connect4", *flags, "--json", cwd=programs))
    assert (found["games"], found["forfeits"]) == (2, 0)


def test_a_game_in_cython_compiles_and_plays(command, programs, tmp_path):
    flags = ["--quiet", "--no-build-isolation", "--no-deps", "--no-index", "--target", tmp_path / "site"]
    command("python", "-m", "pip", "install", *flags, programs / "pig", CFLAGS="-O0 -g0")
    installed = {"PYTHONPATH": str(tmp_path / "site")}
    report = json.loads(command("trellis", "check", "pig", "--games", 5, "--json", **installed))
    assert all(report["checks"][law] for law in ("probabilities", "playouts", "evaluation"))
    position = json.dumps({"game": "pig", "moves": "roll 6 " * 9})
    found = command(
        "analyze", "-", "--engine", "alphabeta:selective=0", "--depth", 6, "--json", typed=position, **installed
    )
    assert json.loads(found)["best"] == "hold"
    assert "banked 0 to 0, at stake 54, goal 100" in command("trellis", "show", "-", typed=position, **installed)
