"""The default features of a Python game, and the nets that were trained on their first version."""

import random

import pytest

import trellis
from tests.net.nets import rules_of
from trellis.net import weights_file
from trellis.plugins import PythonGame, features, register
from trellis.plugins.rules import PythonRules
from trellis.rules import contract, registry
from trellis.rules.observation import observe


class Bits(PythonGame):
    def start(self):
        return 0

    def result(self, state):
        return self.players[state % 3 % 2] if state.bit_count() == 5 else None

    def to_move(self, state):
        return self.players[state.bit_count() % 2]

    def moves(self, state):
        return [f"b{index}" for index in range(10) if not state >> index & 1]

    def play(self, state, token):
        return state | 1 << int(token[1:])


def test_one_more_bit_changes_at_most_one_feature_of_a_number():
    rng = random.Random(0)
    for _ in range(500):
        number = rng.getrandbits(rng.randrange(1, 14))
        before, after = (set(features.hashed((each,))) for each in (number, number | 1 << rng.randrange(14)))
        assert len(before - after) <= 1 >= len(after - before)


def test_weights_of_the_first_version_keep_their_meaning_and_train_on(tmp_path, monkeypatch):
    def train(out, games):
        return trellis.train(register(Bits), out=tmp_path / out, games=games, workers=1).weights

    def answers(path):
        rules, position = rules_of("bits"), trellis.load({"game": "bits", "moves": "b6 b7"})
        value = trellis.analyze(position, engine="alphabeta", depth=1, weights=path).value
        return value, observe(rules, position._state, 0).tolist(), weights_file.read(path, rules).parameters

    monkeypatch.setattr(registry, "_loaded", {})
    monkeypatch.setattr("trellis.learn.trainer.Trainer._plot", lambda self: None)
    monkeypatch.setattr("trellis.learn.trials.play", lambda *arguments: [])
    with monkeypatch.context() as first:
        first.setattr(PythonRules, "feature_version", 1)
        expected, _ = answers(train("old", 20)), train("twin", 20)
        extended = answers(train("twin", 30))
    monkeypatch.setattr(contract, "_instance", contract._instance.__wrapped__)  # The rules are to be built anew.
    monkeypatch.setattr(contract, "_living", {})
    assert answers(str(tmp_path / "old/weights.npz")) == expected
    assert answers(train("old", 30)) == extended
    assert weights_file.read_header(new := train("new", 20)).feature_version == 2
    assert answers(new)[0] != pytest.approx(expected[0], abs=1e-6)
