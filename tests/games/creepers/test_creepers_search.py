"""Both engines plan whole turns, and look at stones only where they matter."""

import json
import os

import pytest

import trellis
from tests.support import ROOT, run
from trellis.rules.position import unwrap

PAIR = ["turn", "turn"]
each_engine = pytest.mark.parametrize("engine", ["mcts", "alphabeta"])


def acting(bright, dark):
    """Bright has just taken the mixed patch."""
    setup = {"bright": {"mixed": PAIR, **bright}, "dark": {"mixed": PAIR, "patch": PAIR, **dark}}
    return trellis.load({"game": "creepers", "setup": setup, "moves": "mixed"})


def priors(position):
    rules, state = unwrap(position)
    return {rules.token(state, move): prior for move, prior in rules.core.candidates_of(state).items()}


WINS = {
    "the bonus tile joins the sticks": (
        {"score": 20, "lower": ["d3e:lr", "h2n:s", "f1n:s"], "hand": {"straight": 2}},
        {"score": 29},
        4,
    ),
    "a stone is removed first": ({"score": 27, "lower": ["j6e:s", "f1n:lr"]}, {"score": 29, "stones": ["k6"]}, 2),
    "the last two ends are led off the board": ({"lower": ["f1n:lsr"]}, {"score": 29, "lower": ["g12s:lr"]}, 2),
    "an own stone makes way for a block": (
        {"score": 26, "lower": ["f1n:lr"], "stones": ["a8"], "foreign": {"straight": 1}},
        {"score": 29, "lower": ["b8w:s", "g12s:s", "g11s:s", "g10s:s", "g9s:s"], "discarded": {"double": 1}},
        2,
    ),
}


@each_engine
@pytest.mark.parametrize("name", WINS)
def test_a_win_within_the_turn_is_found(engine, name):
    bright, dark, steps = WINS[name]
    position = acting(bright, dark)
    found = trellis.analyze(position, engine=engine, nodes=30_000, top=1).to_dict()
    assert (found["value"], found["exact"], len(found["turn"])) == (1, True, steps)
    for token in found["turn"]:
        position = position.play(token)
    assert position.result == "bright"


@each_engine
def test_a_stone_guards_the_stick_that_would_lose_the_game(engine):
    dark = {"score": 22, "lower": ["i10s:s", "g12s:s", "g8w:s"], "hand": {"straight": 3}}
    position = acting({"lower": ["f1n:lr"]}, dark)
    turn = trellis.analyze(position, engine=engine, nodes=30_000, top=1).to_dict()["turn"]
    assert {"o@d8", "o@e8"} & set(turn)


def test_few_stone_moves_come_near_the_best_prior():
    rated = priors(trellis.load(ROOT / "examples/creepers.json"))
    stones = {token: prior for token, prior in rated.items() if ":" not in token and token != "end"}
    assert len(stones) > 100
    assert 1 <= sum(prior > max(rated.values()) - 8 for prior in stones.values()) <= 6


@each_engine
def test_a_draw_is_valued_as_the_mean_of_its_outcomes(engine):
    position = trellis.load({"game": "creepers", "moves": ["turn"] * 8 + ["own", "turn"]})
    found = trellis.analyze(position, engine=engine, nodes=3000).to_dict()
    assert {row["move"]: row["probability"] for row in found["moves"]} == pytest.approx(position.chances(), abs=1e-3)
    assert found["value"] == pytest.approx(sum(row["probability"] * row["value"] for row in found["moves"]), abs=0.02)


@pytest.mark.parametrize("engine", ["mcts:playout=0.5", "mcts:plain=1", "alphabeta"])
@pytest.mark.slow
def test_the_portable_build_searches_alike(engine):
    def analysis(portable):
        arguments = ["analyze", ROOT / "examples/creepers.json", "--engine", engine, "--nodes", 1500, "--json"]
        found = json.loads(run(*arguments, env={**os.environ, "TRELLIS_PORTABLE": portable}).stdout)
        return found["moves"], found["nodes"]

    assert analysis("1") == analysis("0")
