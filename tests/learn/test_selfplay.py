"""Self-play's samples, and the gradient that learns them."""

import itertools
import math
import threading

import numpy as np
import pytest

import trellis
from tests.net.nets import random_weights, rules_of
from trellis.cext.learn.optimiser import Optimiser
from trellis.cext.learn.selfplay import SelfPlay
from trellis.cext.net.network import UNIT
from trellis.cext.search.evaluator import Evaluator
from trellis.exact import build_table
from trellis.learn.cutoff import Cutoff
from trellis.learn.model import Model
from trellis.learn.selfplay import Task, play_games
from trellis.net import weights_file
from trellis.plugins import PythonGame, register
from trellis.rules.contract import CHANCE
from trellis.rules.position import unwrap


def samples_in(data, core):
    state = ("state", f"V{math.ceil(core.state_size / 8) * 8}")
    return np.frombuffer(
        data, [("target", "f4"), ("others", "5f4"), ("count", "i8"), ("moves", "16u2"), ("shares", "16u2"), state]
    )


def state_in(sample, core):
    return sample["state"].tobytes()[: core.state_size]


def test_with_lambda_0_a_target_is_the_value_one_step_ahead():
    rules = rules_of("cups", planting="ahead")
    core, net = rules.core, random_weights(rules).network(rules)

    def value(state):
        if (result := core.result_of(state)) is not None:
            return result
        winner = core.outlook_of(state)["winner"]
        return 1 - winner if winner < 2 else 1 / (1 + math.exp(-net.logit_of(state)))

    turns = set()
    selfplay = SelfPlay(net.fork(), 1, 0, 0.2, 0.25, 0.5)
    for sample in samples_in(b"".join(selfplay.play(rules.start(), seed) for seed in range(10)), core):
        state = state_in(sample, core)
        if core.outlook_of(state)["winner"] < 2:
            assert sample["target"] == value(state)
            continue
        turns.add(turn := core.turn_of(state))
        values = [value(core.after(state, move)) for move in core.candidates_of(state) or core.moves_of(state)]
        expected = np.dot(values, core.odds_of(state)) if turn == 2 else (max, min)[turn](values)
        assert sample["target"] == pytest.approx(expected, abs=1e-5)
    assert turns == {0, 1, 2}


def test_with_dice_a_move_is_judged_by_where_the_turn_ends():
    """And neither by a position in mid-turn, nor by a sample of the next roll."""
    rules = rules_of("backgammon")
    core, net = rules.core, random_weights(rules).network(rules)

    def ends(state):
        if core.turn_of(state) >= 2:
            return [core.result_of(state) if core.turn_of(state) == 3 else 1 / (1 + math.exp(-net.logit_of(state)))]
        return [value for move in core.moves_of(state) for value in ends(core.after(state, move))]

    samples = samples_in(SelfPlay(net.fork(), 2, 0, 0, 0.25, 0).play(rules.start(), 1), core)
    chosen = [(state_in(sample, core), sample["target"]) for sample in samples[:120] if sample["count"]]
    assert {rules.layout.unpack(state).moves_left for state, _ in chosen} == {1, 2, 3, 4}
    assert all(np.isclose(ends(state), target).any() for state, target in chosen)


@pytest.mark.parametrize(("game", "least", "most"), [("backgammon", 0.4, 0.7), ("pig", 0.8, 2)])
def test_few_positions_after_a_wide_draw_are_learned(game, least, most):
    """A roll of two dice is followed by a little more than two steps, and that of Pig's one die by one."""
    rules = rules_of(game)
    selfplay = SelfPlay(random_weights(rules).network(rules), 1, 0.7, 0, 0.25, 0)
    samples = samples_in(b"".join(selfplay.play(rules.start(), seed) for seed in range(10)), rules.core)
    rolls = sum(rules.core.turn_of(state_in(sample, rules.core)) == CHANCE for sample in samples)
    assert least < (len(samples) - rolls) / rolls < most


class Dealt(PythonGame):
    """One of twenty cards is dealt, and then the players take a hundred steps in turn."""

    def start(self):
        return 0

    def to_move(self, step):
        return self.players[step % 2] if step else "chance"

    def chances(self, step):
        return {f"card{number}": 1 / 20 for number in range(20)}

    def moves(self, step):
        return ["on"]

    def play(self, step, token):
        return step + 1

    def result(self, step):
        return "draw" if step > 100 else None


@pytest.mark.usefixtures("own_registry")
def test_all_positions_after_the_turn_of_a_wide_draw_are_learned():
    rules = rules_of(register(Dealt))
    selfplay = SelfPlay(Evaluator(rules.core), 1, 0.7, 0, 0.25, 0)
    counts = [len(samples_in(selfplay.play(rules.start(), seed), rules.core)) for seed in range(30)]
    assert min(counts) >= 40  # An opening takes up to 60 steps.
    assert max(counts) >= 100


def test_a_seed_gives_one_game_and_its_moves_are_legal():
    rules = rules_of("centerpede")
    selfplay = SelfPlay(Evaluator(rules.core), 1, 0.8, 0.1, 0.25, 0.5)
    first, other, again = (selfplay.play(rules.start(), seed) for seed in (1, 2, 1))
    assert first == again != other
    for sample in samples_in(first, rules.core):
        moves = sample["moves"][: sample["count"]].tolist()
        assert len(set(moves) & set(rules.core.moves_of(state_in(sample, rules.core)))) == len(moves)
        assert not moves or sample["shares"].sum() == pytest.approx(65000, abs=10)


def test_a_rival_plays_one_side_by_the_hand_written_terms():
    rules = rules_of("breakthrough")
    core, net = rules.core, random_weights(rules).network(rules)

    def sides_that_strayed(rivalry, seed):
        samples = samples_in(SelfPlay(net.fork(), 1, 0, 0, 0.25, rivalry).play(rules.start(), seed), core)
        return {
            core.turn_of(state_in(sample, core))
            for sample, following in itertools.pairwise(samples)
            if sample["count"] > 1
            and state_in(following, core)
            not in [
                core.after(state_in(sample, core), move)
                for move in sample["moves"][sample["shares"] == sample["shares"].max()].tolist()
            ]
        }

    assert not any(sides_that_strayed(0, seed) for seed in range(10))
    assert {frozenset(sides_that_strayed(1, seed)) for seed in range(10)} - {frozenset()} == {
        frozenset([0]),
        frozenset([1]),
    }


def test_the_fit_sees_the_same_net_as_the_search():
    rules = rules_of("connect4")
    weights = random_weights(rules)
    net, optimiser = (
        weights.network(rules),
        Optimiser(rules.core, 64, weights.rows, weights.tuples, 1, False, 0.1, 0.02),
    )
    parameters = np.frombuffer(weights.parameters, np.int16) / UNIT
    np.frombuffer(optimiser.memory, np.float32)[: len(parameters)] = parameters
    sample = np.zeros(1, samples_in(b"", rules.core).dtype)
    _, state = unwrap(trellis.load({"game": "connect4", "moves": "1474"}))  # Its own mirror image
    sample["state"] = state
    sample["others"][0, 0] = 1
    error, _ = optimiser.learn(sample.tobytes(), bytes(4), 0, (0, 0, 1, 0), 0)
    assert math.sqrt(error) == pytest.approx(1 / (1 + math.exp(-net.logit_of(state))), abs=0.002)
    with pytest.raises(IndexError):
        optimiser.learn(sample.tobytes(), np.uint32(1).tobytes(), 0, (0, 0, 1, 0), 0)


@pytest.mark.slow
def test_self_play_approaches_the_exact_values_and_moves_of_a_game_with_dice():
    start = trellis.load({"game": "cups", "options": {"planting": "ahead"}})
    rules, state = unwrap(start)
    core, model, header = rules.core, Model(rules, 64, seed=0), weights_file.new_header(rules, "")
    table, untrained, rounds = build_table(rules, state, memory=256), model.weights(header), 60
    earlier = []
    for number in range(rounds):
        seeds = list(range(200 * number, 200 * (number + 1)))
        samples = b"".join(play_games(Task(start, model.weights(header), 1, seeds, math.inf)))
        model.learn(samples, number / rounds, number, earlier=b"".join(earlier))
        earlier = [*earlier[-1:], samples]
    fresh = b"".join(play_games(Task(start, model.weights(header), 1, list(range(10**6, 10**6 + 50)), math.inf)))
    states = [state_in(sample, core) for sample in samples_in(fresh, core)]

    def faults(weights):
        net = weights.network(rules)
        errors = [abs(1 / (1 + math.exp(-net.logit_of(state))) - table.value(state)) for state in states]
        choices = [(state, max(priors, key=priors.get)) for state in states if (priors := net.priors_of(state))]
        return np.mean(errors), np.mean([abs(table.value(core.after(s, move)) - table.value(s)) for s, move in choices])

    (error_before, loss_before), (error, loss) = faults(untrained), faults(model.weights(header))
    assert error < min(0.03, error_before / 2)
    assert loss < loss_before / 2


@pytest.mark.parametrize("game", ["connect4", "othello"])
def test_threads_fit_as_well_as_one(game):
    rules = rules_of(game)
    untrained = Model(rules, 64, 0).weights(weights_file.new_header(rules, ""))
    samples = b"".join(play_games(Task(trellis.load({"game": game}), untrained, 1, [*range(200)], math.inf)))

    def losses(threads):
        """Of the untrained net, and of the trained one. At a pace of 0 it learns nothing."""
        model = Model(rules, 64, 0)
        before = model.learn(samples, 0, 0, pace=0, threads=threads)
        for seed in range(8):
            model.learn(samples, seed / 8, seed, threads=threads)
        return before[0], model.learn(samples, 0, 0, pace=0)[0]

    (before, after), together = losses(1), losses(3)
    assert together[0] == pytest.approx(before, rel=1e-4)  # Each sample is met once.
    assert together[1] - after < 0.1 * (before - after)


def test_a_fit_uses_its_threads_and_ends_them_when_it_is_stopped():
    rules = rules_of("connect4")
    model, earlier, helpers = Model(rules, 64, 0), set(threading.enumerate()), set()
    samples = b"".join(play_games(Task(trellis.load({"game": "connect4"}), random_weights(rules), 1, [1], math.inf)))

    class Interrupt(threading.Event):
        def is_set(self):
            helpers.update(set(threading.enumerate()) - earlier)
            if helpers:
                raise KeyboardInterrupt
            return False

    with pytest.raises(KeyboardInterrupt):
        model.learn(samples * 20_000, 0, 0, Cutoff(stop=Interrupt()), threads=3)
    assert [helper.is_alive() for helper in helpers] == [False, False]
