"""The commands, on games for one to six players, teams and points."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import trellis
from tests.arena.test_rotations import Dice, Relay
from tests.plugins.sample_games import start
from tests.plugins.test_players import Points, Race
from trellis.cli.main import group
from trellis.draw import Scene, save_picture, svg
from trellis.draw.marks import scene_of
from trellis.plugins import register
from trellis.rules.position import unwrap
from trellis.rules.wording import status

# How the linear channels look with no red, no green and no blue cones (Machado, Oliveira and Fernandes, 2009)
EYES = [
    np.eye(3),
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def call(command, game, *arguments, typed=""):
    arguments = [command, register(game), *arguments]
    return CliRunner().invoke(group, arguments, input=typed, catch_exceptions=False).stdout


@pytest.mark.parametrize(
    ("game", "options", "moves", "expected"),
    [
        (Relay, {}, "one", "bo to move, for even"),
        (Relay, {}, "two two two", "game over: won by odd"),
        (Race, {}, "two two one two", "game over: a draw"),
        (Dice, {}, "4 take", "chance to move (4 points)"),
        (Dice, {}, "4 take " * 6, "game over: 24 points"),
        (Dice, {"players": 3}, "1 take 4 take 4 take " * 2, "game over: a draw between bo and cy (ann 2, bo 8, cy 8)"),
        (Points, {"seats": 2}, "two two two", "game over: won by bo (ann 60, bo 60.1)"),
    ],
)
def test_the_status_names_teams_ties_and_points(game, options, moves, expected):
    assert status(start(game, moves, **options)) == expected


def test_an_analysis_speaks_of_the_team_and_its_whole_chance():
    assert "\nodd 100.0%, wins in 1 step, best turn" in call("analyze", Relay, "--moves", "two two")


def test_an_analysis_gives_each_players_points():
    text = call("analyze", Dice, "--option", "players=3", "--moves", "1 take 2 take 3 take 4 take 5 take 6")
    assert "\ncy 9.00 points, exact, best turn" in text
    assert "\nann 5.00 points, bo 7.00 points, cy 9.00 points\n" in text
    position = start(Dice, "4 take " * 5 + "1")
    save_picture(position, "best.svg", trellis.analyze(position, nodes=10))
    assert "Expected score of ann: 23.00" in Path("best.svg").read_text()


def test_the_evaluation_of_a_finished_game_is_the_teams():
    assert call("evaluate", Relay, "--moves", "two two two").endswith("\nodd 100.0%, even 0.0%\n")


def test_the_evaluation_shows_every_player():
    values = json.loads(CliRunner().invoke(group, "evaluate yavalath --option players=3 --json").output)["values"]
    assert (list(values), sum(values.values())) == (["white", "black", "red"], pytest.approx(1))


def test_moves_gives_the_returns():
    assert json.loads(call("moves", Dice, "--moves", "4 take " * 6, "--json"))["returns"] == {"ann": 24}


@pytest.mark.parametrize(
    ("side", "greeting", "people"),
    [
        ("even", "You play even; random plays the others.", ["bo", "di"]),
        ("ann, Di", "You play ann and di; random plays the others.", ["ann", "di"]),
        ("all", "You play all sides.", ["ann", "bo", "cy", "di"]),
    ],
)
def test_people_take_any_seats(side, greeting, people):
    assert greeting in call("play", Relay, "--side", side, "--opponent", "random", "--out", "game.json")
    assert greeting in CliRunner().invoke(group, ["play", "game.json"], input="").stdout
    players = trellis.load("game.json").to_dict()["info"]["players"]
    assert [player for player, name in players.items() if name == "human"] == people


def test_games_lists_all_who_may_play():
    assert "players: ann, bo, cy\n" in call("games", Dice)


def test_six_players_get_colours_that_everyone_can_tell_apart():
    class Drawn(Race):
        def scene(self, state):
            scene = Scene(1, 1)
            scene.panel("the last", player=5)
            return scene

    position = start(Drawn, seats=6)
    colors = scene_of(*unwrap(position)).colors
    assert colors[5] in svg(position)
    linear = (np.array([list(bytes.fromhex(color[1:])) for color in colors]) / 255) ** 2.2
    for eye in EYES:
        seen = 255 * np.clip(linear @ np.transpose(eye), 0, 1) ** (1 / 2.2)
        assert min(np.linalg.norm(one - other) for one, other in combinations(seen, 2)) > 40
