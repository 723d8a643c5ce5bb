import threading
from pathlib import Path

import pytest

import trellis
from tests.net.nets import rules_of, saved
from trellis import PositionError
from trellis.arena.runs import tournament
from trellis.base.errors import BusyError
from trellis.base.locks import claimed
from trellis.learn import checkpoint, trials
from trellis.learn.training import train
from trellis.net import weights_file
from trellis.net.weights import shipped_path


@pytest.fixture(autouse=True)
def no_plots(monkeypatch):
    monkeypatch.setattr("trellis.learn.trainer.Trainer._plot", lambda self: None)


def parameters_of(training, game="connect4"):
    return weights_file.read(training.weights, rules_of(game)).parameters


def test_a_short_run_beats_the_hand_written_evaluation(tmp_path):
    training = train("breakthrough", out=tmp_path, games=3000, workers=1)
    agents = [f"alphabeta:weights={training.weights}", "alphabeta:weights=none"]
    assert tournament("breakthrough", agents, games=300, nodes=200, workers=1).pairings[0].elo_low > 20


def test_the_net_depends_on_the_seed_and_not_on_the_workers(tmp_path):
    one, two, other = (
        parameters_of(train("connect4", out=tmp_path / f"{workers}{seed}", games=100, workers=workers, seed=seed))
        for workers, seed in ((1, 1), (2, 1), (1, 2))
    )
    assert one == two != other


def test_a_finished_run_is_left_alone_and_a_larger_budget_extends_it(tmp_path):
    first = train("connect4", out=tmp_path, games=40, workers=1)
    learned = parameters_of(first)
    again = train("connect4", out=tmp_path, games=40, workers=1)
    assert (again.generations, parameters_of(again)) == (first.generations, learned)
    more = train("connect4", out=tmp_path, games=60, workers=1)
    assert (more.games, more.generations[: len(first.generations)]) == (60, first.generations)
    assert len(weights_file.read_header(more.weights).command.splitlines()) == 2


def test_minutes_end_a_run(tmp_path):
    training = train("connect4", out=tmp_path, minutes=0.01, workers=1)
    assert training.finished
    assert training.generations[-1].games == training.games > 0


def test_stopping_keeps_what_was_learned(tmp_path):
    stop = threading.Event()
    training = train("connect4", out=tmp_path, workers=1, stop=stop, progress=lambda _: stop.set())
    assert not training.finished
    assert checkpoint.load(tmp_path, rules_of("connect4"))[0].games == training.games > 0


def won(pairs, of):
    """A stand-in for the trials, in which the first player sweeps some pairs and loses the others."""
    scores = (1, 0) * pairs + (0, 1) * (of - pairs)
    return lambda *arguments: [trials.Outcome(score, []) for score in scores]


def test_a_candidate_that_clearly_loses_is_dropped(tmp_path, monkeypatch):
    kept = parameters_of(train("connect4", out=tmp_path, games=20, workers=1))
    monkeypatch.setattr(trials, "play", won(30, of=100))
    training = train("connect4", out=tmp_path, games=40, workers=1)
    assert not training.generations[-1].kept
    assert parameters_of(training) == kept


@pytest.mark.parametrize(("pairs", "kept"), [(30, False), (48, False), (52, True)])
def test_given_weights_yield_only_to_a_net_that_matches_them(tmp_path, monkeypatch, pairs, kept):
    rules = rules_of("connect4")
    given = shipped_path(rules)
    monkeypatch.setattr(trials, "play", won(pairs, of=100))
    training = train("connect4", out=tmp_path, weights=given, games=40, workers=1)
    assert (parameters_of(training) != weights_file.read(given, rules).parameters) == kept
    assert checkpoint.load(tmp_path, rules)[0].nodes == 0


@pytest.mark.parametrize(("pairs", "covered"), [(55, []), (70, [{"first": "zombies"}])])
def test_other_options_are_covered_only_after_a_clear_win(tmp_path, monkeypatch, pairs, covered):
    monkeypatch.setattr(trials, "play", won(pairs, of=100))
    training = train("cups", out=tmp_path, games=10, also=[{"first": "zombies"}], workers=1)
    assert weights_file.read_header(training.weights).also == covered


@pytest.mark.parametrize(
    ("game", "settings", "cause"),
    [
        ("breakthrough", {}, "made for the game 'connect4'"),
        ("connect4", {"width": 128}, "whose width is 64, not 128"),
        ("connect4", {"seed": 5}, "whose seed is 0, not 5"),
        ("connect4", {"depth": 1}, "whose depth is 2, not 1"),
        ("connect4", {"width": 100}, "width: expected one of 64, 128, 192, 256"),
        ("connect4", {"also": [{"rows": 3}]}, "also: .*unknown option"),
        (trellis.load({"game": "connect4", "moves": "1212121"}), {}, "already over"),
    ],
)
def test_a_run_is_not_resumed_with_other_settings(tmp_path, game, settings, cause):
    stop = threading.Event()
    stop.set()
    before = Path(train("connect4", out=tmp_path, workers=1, stop=stop).weights).read_bytes()
    with pytest.raises(PositionError, match=cause):
        train(game, out=tmp_path, games=1, workers=1, **settings)
    assert (tmp_path / "weights.npz").read_bytes() == before


def test_a_folder_that_is_taken_is_refused(tmp_path):
    with claimed(tmp_path), pytest.raises(BusyError, match="in use by another run"):
        train("connect4", out=tmp_path, games=1, workers=1)
    saved(tmp_path / "weights.npz", rules_of("connect4"))
    with pytest.raises(PositionError, match=r"holds a weights\.npz but no checkpoint"):
        train("connect4", out=tmp_path, games=1, workers=1)
    (tmp_path / "checkpoint.npz").write_bytes(b"PK")
    with pytest.raises(PositionError, match=r"checkpoint\.npz: damaged"):
        train("connect4", out=tmp_path, games=1, workers=1)
    with pytest.raises(PositionError, match="cannot be used as a folder"):
        train("connect4", out=tmp_path / "weights.npz", games=1, workers=1)


def test_a_generation_shows_the_score_that_was_measured(tmp_path, monkeypatch):
    monkeypatch.setattr(trials, "play", lambda *arguments: [trials.Outcome(score, []) for score in (1, 0, 1, 1)])
    generation = train("connect4", out=tmp_path, games=1, workers=1).generations[0]
    assert (generation.score, generation.test_games) == (0.75, 4)
