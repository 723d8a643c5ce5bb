import random
import re

import pytest

import trellis
from tests.support import GAMES, random_game
from trellis.draw import Scene
from trellis.plugins import PythonGame, register
from trellis.rules.narration import ending_words, line_words, prompt, reorderings, step_words, turn_words
from trellis.rules.position import unwrap
from trellis.rules.registry import LIBRARY
from trellis.rules.trail import trail


def load(game, moves="", **document):
    return trellis.load({"game": game, "moves": moves, **document})


OPENING = "draw:turn " * 8


@pytest.mark.parametrize(
    ("game", "moves", "token", "words"),
    [
        ("connect4", "", "4", "drop in column 4"),
        ("breakthrough", "a2-a3 b7-b6 a3-a4 b6-b5", "a4xb5", "take black's piece on b5 from a4"),
        ("centerpede", "", "h1+h2", "grow the Queen on h1 onto h2"),
        ("centerpede", "h1+h2", "xh1", "remove white's Queen on h1"),
        ("cups", "p@a2 z@a1 earn", "a1xa2", "fight the plant on a2"),
        ("creepers", OPENING, "own", "take your own patch"),
        ("creepers", OPENING + "mixed", "f1n:lsr", "lay a triple fork on f1 (+3 for the early fork)"),
        ("othello", "", "d3", "place a stone on d3 (turning over white's stone on d4)"),
        ("checkers", "c3-d4 f6-e5", "d4xf6", "jump the man from d4 to f6 (taking black's man on e5)"),
        ("amazons", "d1-d5", "d6", "shoot an arrow on d6"),
        ("backgammon", "roll:6-1", "p13-p7", "move from p13 to p7"),
    ],
)
def test_a_step_is_said_as_a_player_would(game, moves, token, words):
    assert step_words(load(game, moves), token) == words


@pytest.mark.parametrize("game", [*GAMES, *LIBRARY])
def test_a_whole_game_has_words_and_no_two_steps_sound_alike(game):
    positions = random_game(game, 2)
    end = positions[-1]
    for position in positions[: -1 : len(positions) // 3]:
        tokens = position.moves()[:25]
        assert len({step_words(position, token) for token in tokens}) == len(tokens)
        assert prompt(position)
        assert ending_words(position) is None
    start = positions[max(0, len(positions) - 30)]
    turns = line_words(start, end.history[len(start.history) :])
    assert start.history + sum((phrase.steps for turn in turns for phrase in turn.phrases), ()) == end.history
    assert prompt(end) == ""
    said, loser = ending_words(end), set(end.players) - {end.result}
    if end.result == "draw":
        assert "drawn" in said
    elif loser:
        assert f"{end.result} win" in said or f"{loser.pop()} loses" in said


def test_draws_fold_into_one_phrase():
    line = "own draw:turn draw:pierce o@e5 end draw:turn draw:straight mixed"
    assert turn_words(load("creepers", OPENING), line.split()) == (
        "bright: take your own patch, draw a turn and a pierce, place a stone on e5, end the turn, "
        "then refill bright's patch; dark: take the mixed patch"
    )
    fight = load("cups", "p@a2 z@a1 earn a1xa2")
    assert turn_words(fight, ["roll:tie", "roll:tie", "roll:plant"]) == "roll a tie twice and a win for the plant"


def test_the_points_that_a_tile_is_said_to_earn_are_those_that_it_earns():
    causes = set()
    for seed in range(12):
        position, rng = load("creepers"), random.Random(seed)
        while moves := position.moves():
            tiles = [token for token in moves if ":" in token]
            token = rng.choice([token for token in tiles if token.endswith("pierce")] or tiles or moves)
            expected = position.scores
            said = re.findall(r"([+-]\d+)(?: to (\w+))? for ([\w ]+)", step_words(position, token))
            for amount, to, cause in said:
                expected[to or position.to_move] += int(amount)
                causes.add(cause)
            position = position.play(token)
            assert position.scores == {colour: min(max(points, 0), 50) for colour, points in expected.items()}
    assert {"the pierce", "blocking it", "the early fork", "the upper level", "the red flower"} <= causes


def test_two_orders_of_one_turn_are_one_line():
    rules, state = unwrap(start := load("centerpede", "g4-g5"))

    def moves(line):
        return [step.move for step in trail(start, line.split())]

    lines = ["g11-g10 i11-i10", "c9-c8 g11-g10", "i11-i10 g11-g10", "g11-g10", "m9-m8"]
    assert reorderings(rules, state, map(moves, lines)) == [None, None, 0, 0, None]


def test_an_analysis_has_words():
    found = trellis.analyze(load("connect4", "121212"), nodes=100)
    assert found.to_dict()["moves"][0]["words"] == "drop in column 1"


def test_a_python_game_has_its_authors_words_or_those_of_its_scene():
    class Coins(PythonGame):
        def start(self):
            return 3

        def result(self, coins):
            return None if coins else "first"

        def to_move(self, coins):
            return self.players[coins % 2]

        def moves(self, coins):
            return ["1", "take:all", "h"]

        def play(self, coins, token):
            return coins - 1 if token == "1" else 0

        def scene(self, coins):
            scene = Scene(1, 1)
            scene.cell("the heap", (0.5, 0.5))
            scene.step("h", "the heap", label="Knock")
            return scene

        def step_words(self, coins, token):
            return "take a coin\x1b" if token == "1" else ""

    position = load(register(Coins))
    said = {token: step_words(position, token) for token in position.moves()}
    assert said == {"1": "take a coin\\x1b", "take:all": "take all", "h": "knock on the heap"}
