"""Positions and searches in games with cycles, against brute force over whole paths."""

import os
import pickle
import random

import pytest

import trellis
from tests.search.mazes import Maze, Oracle
from trellis.plugins import check, register
from trellis.plugins.rules import PythonRules
from trellis.study.reviewing import review

MAZES = int(os.environ.get("TRELLIS_MAZES", "14"))
RULES = [(means, times) for means in ("draw", "loss", "illegal", "scored") for times in (2, 3)]
ENGINES = ["mcts", "mcts:proof=0", "alphabeta", "alphabeta:selective=0"]


pytestmark = pytest.mark.usefixtures("own_registry")


def mazes(means, times):
    for seed in range(MAZES):
        options = {"seed": seed, "means": means, "times": times, "dice": seed % 3 == 2}
        yield trellis.load({"game": register(Maze), "options": options}), Oracle(**options)


def wander(start, oracle, games):
    """The positions of some random games, each with its path."""
    rng = random.Random(0)
    for _ in range(games):
        position, path = start, (0,)
        yield position, path
        while children := oracle.children(path):
            door = rng.choice(list(children))
            position, path = position.play(door), children[door]
            yield position, path


def assert_true(found, oracle, path):
    """Every line is legal, and every exact value is right."""

    def value(path):
        return pytest.approx(oracle.value(path) if found.player == "first" else 1 - oracle.value(path), abs=1e-6)

    assert not found.exact or found.value == value(path)
    for move in found.moves:
        assert not move.exact or move.value == value(oracle.children(path)[move.move])
        end = path
        for door in move.line:
            end = oracle.children(end)[door]


@pytest.mark.parametrize(("means", "times"), RULES)
def test_positions_follow_the_rule(means, times):
    for start, oracle in mazes(means, times):
        for position, path in wander(start, oracle, 3):
            assert sorted(position.moves()) == sorted(oracle.children(path))
            score = None if position.moves() else oracle.value(path)
            assert position.returns == (None if score is None else {"first": score, "second": 1 - score})
            assert trellis.perft(position, 5) == oracle.perft(path, 5)
        assert pickle.loads(pickle.dumps(position)) == position
        assert check(start, games=1).failure is None


@pytest.mark.parametrize(("means", "times"), RULES)
def test_no_exact_value_differs_from_brute_force(means, times):
    """Each engine keeps its tree and tables through several games, so it meets one position by many paths."""
    proofs = dict.fromkeys(ENGINES, 0)
    searches = 0
    for start, oracle in mazes(means, times):
        engines = {spec: trellis.Engine(spec, memory=1) for spec in [*ENGINES, "mcts:plain=1", "auto"]}
        for number, (position, path) in enumerate(wander(start, oracle, 3)):
            searches += 1
            for spec in ENGINES:
                found = engines[spec].analyze(position, nodes=(8, 40, 600)[number % 3], top=1 + 3 * (number % 2))
                assert_true(found, oracle, path)
                proofs[spec] += found.exact
            if number == 1:  # A playout that is caught in a cycle is slow.
                assert_true(engines["mcts:plain=1"].analyze(position, nodes=6), oracle, path)
            solved = engines["auto"].solve(position, top=1 + 3 * (number % 2))
            assert solved.exact
            assert_true(solved, oracle, path)
    assert min(proofs.values()) > searches / 2


@pytest.mark.parametrize("engine", ["mcts:proof=0", "alphabeta"])
def test_every_thread_knows_the_history(engine, monkeypatch):
    monkeypatch.setattr(PythonRules, "parallel", True)
    for start, oracle in mazes("illegal", 2):
        searcher = trellis.Engine(engine, threads=3, memory=1)
        for position, path in wander(start, oracle, 2):
            assert_true(searcher.analyze(position, nodes=300, top=1), oracle, path)


def test_a_review_judges_a_position_anew_when_it_comes_again():
    for start, oracle in mazes("loss", 3):
        *_, (end, path) = wander(start, oracle, 1)
        for turn in review(end, engine="alphabeta", nodes=50_000, memory=1).turns:
            value = oracle.value(path[: turn.start + 1])
            assert not turn.exact or turn.before == pytest.approx(value if turn.player == "first" else 1 - value)
