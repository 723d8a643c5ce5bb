"""Learning from the rules alone: for any number of players, from a search, from stored games, and the tuning."""

import json
import math
import random
import re
import shutil
import threading

import numpy as np
import pytest

import trellis
from tests.learn.test_selfplay import samples_in
from tests.net.nets import random_weights, rules_of
from trellis import PositionError
from trellis.cext.learn.selfplay import SelfPlay
from trellis.learn import checkpoint, trials
from trellis.learn.model import Model
from trellis.learn.replay import Replay
from trellis.learn.samples import Step, pack
from trellis.learn.selfplay import Task, play_games
from trellis.learn.stored import read_samples
from trellis.net import weights_file
from trellis.net.correction import Correction
from trellis.net.weights import shipped_path
from trellis.rules.position import unwrap
from trellis.workers.executor import InlineExecutor


@pytest.fixture(autouse=True)
def no_plots(monkeypatch):
    monkeypatch.setattr("trellis.learn.trainer.Trainer._plot", lambda self: None)


def taught(start, rounds, games, nodes=0):
    """The weights before and after."""
    rules, _ = unwrap(start)
    model, header = Model(rules, 64, 0), weights_file.new_header(rules, "")
    untrained = model.weights(header)
    for number in range(rounds):
        seeds = list(range(games * number, games * (number + 1)))
        samples = b"".join(play_games(Task(start, model.weights(header), 1, seeds, math.inf, nodes=nodes)))
        model.learn(samples, number / rounds, number)
    return untrained, model.weights(header)


@pytest.mark.parametrize(
    ("game", "options", "rounds", "games", "nodes"),
    [
        ("hex", {"size": 4}, 10, 100, 0),
        ("hex", {"size": 4}, 10, 50, 60),
        ("yavalath", {"players": 3, "side": 4}, 20, 150, 0),
    ],
)
def test_self_play_teaches_a_game_from_its_rules(game, options, rounds, games, nodes):
    start = trellis.load({"game": game, "options": options})
    untrained, trained = taught(start, rounds, games, nodes)
    players = [trials.Player.of(unwrap(start)[0], 40, weights) for weights in (trained, untrained)]
    pairs = trials.pentanomial(trials.play(InlineExecutor(), start, players, [*range(60)], bool))
    assert pairs[4] > 3 * pairs[0] + 3


def test_self_play_teaches_a_game_for_points():
    start = trellis.load({"game": "2048"})
    before, after = (
        len(b"".join(play_games(Task(start, weights, 1, [*range(999, 1020)], math.inf))))
        for weights in taught(start, 80, 5)
    )
    assert after > 1.3 * before  # A longer game has more points.


def test_a_target_blends_the_search_with_what_followed_up_to_an_exploring_move():
    core, states = rules_of("connect4").core, [rules_of("connect4").start()]
    for move in (0, 1, 2):
        states.append(core.after(states[-1], move))
    searches = [(0, 0.5, {0: 3, 1: 1}), (1, 0.4, {6: 9}), (2, 0.8, {2: 1})]
    steps = [Step(state, move, (v, 1 - v), visits) for state, (move, v, visits) in zip(states, searches, strict=False)]
    samples = samples_in(pack(core, steps, [1, 0], random.Random(0)), core)
    assert samples["target"] == pytest.approx([0.5 + 0.7 * (0.4 - 0.5), 0.4, 0.8 + 0.7 * 0.2])
    assert dict(zip(samples["moves"][0][:7], samples["shares"][0], strict=False)) == dict.fromkeys(range(7), 0) | {
        0: 48750,
        1: 16250,
    }


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    trellis.selfplay("connect4", "mcts:nodes=100", games=150, out=folder, workers=1)
    return folder


def test_stored_games_are_learned(tmp_path, stored):
    rules, agreed = rules_of("connect4"), []
    record = json.loads((stored / "games.jsonl").read_text().splitlines()[0])
    for data in ([], [stored]):
        training = trellis.train("connect4", out=tmp_path / str(len(data)), games=1, data=data, workers=1)
        net = checkpoint.load(tmp_path / str(len(data)), rules)[1].weights(weights_file.read_header(training.weights))
        chances = []
        for note in record["info"]["search"]:
            _, state = unwrap(trellis.load({"game": "connect4", "moves": record["moves"][: note["step"]]}))
            chances.append(1 / (1 + math.exp(-net.network(rules).logit_of(state))) - note["value"])
        agreed.append(np.abs(chances).mean())
    assert agreed[1] < agreed[0]


def knows_nothing(observations, masks):
    return np.full(len(masks), 0.3), np.zeros(masks.shape)


@pytest.mark.parametrize("playing", [{"agent": "mcts"}, {"evaluator": knows_nothing, "gumbel": True}])
def test_stored_games_of_three_players_and_of_gumbel_selection_give_values_and_moves(tmp_path, playing):
    start = trellis.load({"game": "yavalath", "options": {"players": 3, "side": 3}})
    rules, records = unwrap(start)[0], []
    trellis.selfplay(start, games=1, nodes=20, opening_steps=0, out=tmp_path, on_game=records.append, **playing)
    rows = np.frombuffer(read_samples([tmp_path], rules), np.uint8).reshape(-1, Model(rules, 64, 0).sample_size)
    assert len(rows) == len(records[0]["moves"])
    assert rows[:, :24].copy().view(np.float32).sum(axis=1) == pytest.approx(1, abs=0.01)
    assert rows[0, 24] == 16  # Moves


def test_stored_games_that_do_not_fit_are_refused_before_anything_is_written(tmp_path, stored):
    with pytest.raises(PositionError, match="line 1: a game of 'connect4', not of 'breakthrough'"):
        trellis.train("breakthrough", out=tmp_path / "run", games=1, data=[stored], workers=1)
    with pytest.raises(PositionError, match="not the folder of a run"):
        trellis.train("connect4", out=tmp_path / "run", games=1, data=[tmp_path], workers=1)
    assert not (tmp_path / "run").exists()


def test_a_run_with_tables_resumes_and_another_begins_with_its_weights(tmp_path):
    start = trellis.load({"game": "hex", "options": {"size": 4}})
    rules, stop = unwrap(start)[0], threading.Event()
    first = trellis.train(start, out=tmp_path / "first", games=30, workers=1)
    _, model, best = checkpoint.load(tmp_path / "first", rules)
    assert any(best.tables)
    assert model.weights(best.header) == best
    stop.set()
    trellis.train(start, out=tmp_path / "second", weights=first.weights, workers=1, stop=stop)
    _, model, begun = checkpoint.load(tmp_path / "second", rules)
    assert model.weights(best.header) == begun._replace(header=best.header) == best


def test_a_wider_run_begins_with_the_answers_of_the_weights_that_it_is_given(tmp_path):
    rules, stop = rules_of("othello"), threading.Event()
    stop.set()
    given = shipped_path(rules)
    wide = trellis.train("othello", out=tmp_path / "wide", weights=given, width=256, workers=1, stop=stop).weights
    nets = [weights_file.read(path, rules).network(rules) for path in (given, wide)]
    state = unwrap(trellis.load({"game": "othello", "moves": "f5 d6 c3"}))[1]
    assert nets[1].weights.width == 256
    assert nets[1].logit_of(state) == nets[0].logit_of(state) != 0
    assert nets[1].priors_of(state) == nets[0].priors_of(state)
    with pytest.raises(PositionError, match="its width is 256, and a net cannot be narrowed to 64"):
        trellis.train("othello", out=tmp_path / "narrow", weights=wide, width=64, workers=1, stop=stop)


def test_a_short_run_keeps_the_corrections_that_its_weights_came_with(tmp_path):
    given = shipped_path(rules_of("connect4"))
    training = trellis.train("connect4", out=tmp_path, weights=given, games=8, workers=1)
    assert training.corrections == weights_file.read_header(given).corrections != {}


def test_it_keeps_them_when_it_is_stopped_after_a_new_net_has_taken_over(tmp_path, monkeypatch):
    given, stop = shipped_path(rules_of("connect4")), threading.Event()
    monkeypatch.setattr(trials, "play", lambda *arguments: [trials.Outcome(score, []) for score in (1, 0)])
    run = {"out": tmp_path, "weights": given, "games": 96, "workers": 1}
    assert not trellis.train(
        "connect4", **run, stop=stop, progress=lambda now: now.generations and stop.set()
    ).corrections
    assert trellis.train("connect4", **run).corrections == weights_file.read_header(given).corrections


def test_a_checkpoint_with_an_impossible_correction_is_refused(tmp_path):
    rules = rules_of("connect4")
    state = checkpoint.TrainingState(0, 2, corrections={"mcts": Correction(temperature=0)})
    checkpoint.save(tmp_path, rules, state, Model(rules, 64, 0), weights_file.read(shipped_path(rules), rules))
    with pytest.raises(PositionError, match=r"ledger: corrections\.temperature: expected a number from 0\.1"):
        checkpoint.load(tmp_path, rules)


def test_a_stored_value_that_is_no_score_is_refused(tmp_path, stored):
    games = shutil.copytree(stored, tmp_path / "data") / "games.jsonl"
    games.write_text(re.sub(r'"value":[\d.]+', '"value":7.5', games.read_text(), count=1))
    with pytest.raises(PositionError, match=r"line 1: step \d+: a value is not from 0 to 1"):
        read_samples([games.parent], rules_of("connect4"))


def test_with_nodes_a_search_plays_from_the_start(tmp_path):
    runs = [trellis.train("connect4", out=tmp_path / str(n), games=4, nodes=n, workers=1) for n in (None, 50)]
    assert checkpoint.load(tmp_path / "50", rules_of("connect4"))[0].nodes == 50
    assert runs[0].positions != runs[1].positions


def test_alphabeta_teaches_no_value_where_it_captures_by_choice():
    rules = rules_of("losalamos")
    weights, size = weights_file.read(shipped_path(rules), rules), Model(rules, 64, 0).sample_size
    (game,) = play_games(Task(trellis.load({"game": "losalamos"}), weights, 2, [1], math.inf, nodes=100))
    rows = np.frombuffer(game, np.uint8).reshape(-1, size)
    is_loud = np.isnan(rows[:, :4].copy().view(np.float32)[:, 0])
    assert 0 < is_loud.mean() < 0.5
    model = Model(rules, 64, 0)
    model.learn(rows[is_loud].tobytes() * 50, 0, 0)
    net = model.weights(weights.header).network(rules)
    assert net.logit_of(rules.start()) == 0
    assert any(net.priors_of(rules.start()).values())


def test_the_replay_draws_from_the_latest_rounds():
    for share, oldest in ((0, 18), (0.5, 10)):
        replay = Replay(1)
        for number in range(20):
            replay.add(bytes([number]) * 1000, 2, share)
        drawn = replay.draw(2, seed=0)
        assert set(drawn) == set(range(oldest, 20))
        assert len(drawn) == pytest.approx(2000, rel=0.1)


@pytest.mark.parametrize(
    ("game", "given", "searches"), [("connect4", 0, True), ("connect4", 1, False), ("pig", 0, False)]
)
def test_self_play_searches_once_the_tests_show_no_more_gain(game, given, searches, tmp_path, monkeypatch):
    monkeypatch.setattr(trials, "play", lambda *arguments: [trials.Outcome(score, []) for score in (1, 0, 0, 1) * 2000])
    trellis.train(game, out=tmp_path, games=34, weights=shipped_path(rules_of(game)) if given else None, workers=1)
    assert (checkpoint.load(tmp_path, rules_of(game))[0].nodes > 0) == searches


@pytest.mark.parametrize("seasoned", [False, True])
def test_a_seasoned_net_meets_no_rival_and_learns_a_sample_once(seasoned, tmp_path, monkeypatch):
    ways, fits, learn = set(), set(), Model.learn

    def noting_selfplay(*arguments):
        ways.add((arguments[2], arguments[5]))
        return SelfPlay(*arguments)

    def noting_learn(model, samples, progress, seed, cutoff, earlier, pace, age, threads):
        fits.add((bool(earlier), pace))
        return learn(model, samples, progress, seed, cutoff, earlier, pace, age, threads)

    monkeypatch.setattr("trellis.learn.selfplay.SelfPlay", noting_selfplay)
    monkeypatch.setattr(Model, "learn", noting_learn)
    given = shipped_path(rules_of("connect4")) if seasoned else None
    trellis.train("connect4", out=tmp_path, games=48, weights=given, workers=1)
    assert ways == {(0.88, 0) if seasoned else (0.7, 0.5)}
    assert fits == ({(False, 0.3)} if seasoned else {(False, 1), (True, 1)})
    assert [checkpoint.TrainingState(0, 2, positions=n).is_seasoned for n in (10**7 - 1, 10**7)] == [False, True]


def test_an_older_net_learns_more_gently():
    rules = rules_of("connect4")
    start, moved = trellis.load({"game": "connect4"}), {}
    samples = b"".join(play_games(Task(start, random_weights(rules), 1, [1, 2], 60)))
    for age in (0, 10**6, 10**8):
        model = Model(rules, 64, 0)
        before = model.memory[0].copy()
        model.learn(samples, 0, 0, age=age)
        moved[age] = np.abs(model.memory[0] - before).max()
    assert moved[0] == moved[10**6] == pytest.approx(10 * moved[10**8], rel=0.01)


@pytest.mark.parametrize(("minutes", "threads"), [(None, 1), (0.5, 3)])
def test_only_a_run_that_cannot_be_repeated_anyway_fits_on_threads(tmp_path, monkeypatch, minutes, threads):
    asked = set()
    monkeypatch.setattr(InlineExecutor, "slots", 4)
    monkeypatch.setattr("trellis.learn.trainer.usable_cores", lambda: 3)
    monkeypatch.setattr(Model, "learn", lambda *arguments: asked.add(arguments[-1]) or (0, 0))
    trellis.train("connect4", out=tmp_path, games=8, minutes=minutes, workers=1)
    assert asked == {threads}
