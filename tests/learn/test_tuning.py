import random
import statistics

import pytest

import trellis
from trellis.base.fields import Field
from trellis.learn import checkpoint, trials, tuning
from trellis.learn.cutoff import NEVER, Cutoff
from trellis.learn.race import Race
from trellis.learn.trials import Outcome, Player
from trellis.learn.tuning import Tuner
from trellis.net import weights_file
from trellis.net.weights import shipped_path
from trellis.rules.position import unwrap
from trellis.search.settings import read_spec
from trellis.workers.executor import InlineExecutor


def run_race(elos, pairs, seed):
    """The winner, and the pairs that each played, where every game is won or lost by the odds of Elo."""
    rng, race, played = random.Random(seed), Race(len(elos), seed), [0] * len(elos)
    for _ in range(pairs):
        first, second = race.pairing()
        odds = 1 / (1 + 10 ** ((elos[second] - elos[first]) / 400))
        race.note(first, second, (rng.random() < odds) + (rng.random() < odds) - 1)
        played[first] += 1
        played[second] += 1
    return race.winner(earned=True), played


def test_a_race_finds_the_best_player_and_spends_little_on_the_hopeless():
    races = [run_race([0, 10, 60, -20, -60, -400, -400, -400], 300, seed) for seed in range(20)]
    assert sum(winner == 2 for winner, _ in races) >= 17
    assert statistics.mean(sum(played[5:]) for _, played in races) < 0.1 * 600


def test_the_holder_keeps_the_title_without_evidence():
    assert Race(8, 0).winner(earned=False) == 0
    for players in (2, 8):
        assert sum(run_race([0] * players, 60, seed)[0] == 0 for seed in range(40)) >= 30


def test_a_guess_yields_to_a_lead_that_an_earned_title_withstands():
    race = Race(8, 0)
    for lead in [1] * 25 + [-1] * 15:
        race.note(3, 0, lead)
    assert (race.winner(earned=False), race.winner(earned=True)) == (3, 0)


@pytest.fixture
def rig(monkeypatch):
    """Replaces the games. The favourite wins all of its own, the rest are drawn, and a node of MCTS costs the most."""

    def rig(is_favourite, actions=10**9):
        met = {}

        def outcome(player, other):
            met[player.engine] = player
            cost = 1e-5 if player.engine.startswith("mcts") else 1e-6
            score = (1 + is_favourite(player.engine) - is_favourite(other.engine)) / 2
            return Outcome(score, [], actions, [1e-4 + cost * player.nodes])

        def play(trial):
            first, second = trial.task.players
            return trial.label, [outcome(first, second), outcome(second, first)]

        monkeypatch.setattr(tuning, "_play_level", play)
        monkeypatch.setattr(tuning, "_play_alone", lambda task: outcome(*task.players * 2))
        return met

    return rig


@pytest.mark.parametrize(
    ("favourite", "chosen"),
    [("alphabeta", {"auto": "alphabeta"}), ("mcts:playout=0.5", {"auto": "mcts", "mcts": "playout=0.5"})],
)
def test_the_engine_that_wins_is_chosen(rig, favourite, chosen):
    rig(lambda engine: engine == favourite)
    assert Tuner(InlineExecutor(), trellis.load({"game": "hex"}), None, 0, Cutoff(600)).tune() == chosen


def test_the_racers_come_to_take_the_same_time(rig):
    met = rig(lambda engine: False)
    Tuner(InlineExecutor(), trellis.load({"game": "hex"}), None, 0, Cutoff(600)).tune()
    assert met["alphabeta"].nodes == pytest.approx(400, rel=0.05)  # Half a millisecond, less what any move costs
    assert met["mcts"].nodes == pytest.approx(40, rel=0.05)


@pytest.mark.parametrize("beaten", [False, True])
def test_the_search_that_weights_came_with_stays_until_it_is_beaten(tmp_path, rig, beaten):
    rules, _ = unwrap(trellis.load({"game": "oware"}))
    earlier = weights_file.read_header(shipped_path(rules)).tuning
    assert "probcut" in earlier["alphabeta"]
    met = rig(lambda engine: beaten and engine == "alphabeta")
    run = trellis.train("oware", out=tmp_path, weights=shipped_path(rules), games=2, minutes=10, workers=1)
    assert weights_file.read_header(run.weights).tuning == ({"auto": "alphabeta"} if beaten else earlier)
    assert len(met) == 8
    assert not any(player.weights.header.tuning for player in met.values())
    assert checkpoint.load(tmp_path, rules)[0].age > 10**7


@pytest.mark.parametrize("document", [{"game": "hex"}, {"game": "pig", "options": {"players": 3}}])
def test_with_time_to_spare_the_settings_are_moved_too(rig, document):
    def explores_much(engine):
        return read_spec(Field(engine)).settings.get("exploration", 0) > 0.8

    rig(explores_much, actions=5)
    tuned = Tuner(InlineExecutor(), trellis.load(document), None, 0, Cutoff(30)).tune({"auto": "mcts"})
    assert explores_much(f"mcts:{tuned['mcts']}")


def test_a_level_opening_is_nearer_to_even_than_any_other():
    start = trellis.load({"game": "losalamos"})
    rules, judge = unwrap(start)[0], trellis.Engine("alphabeta:nodes=200", memory=1)

    def gap(seed):
        judge.reset(seed)
        return abs(judge.search(rules, trials._opened(start, random.Random(seed)).state).value - 0.5)

    assert max(gap(trials.level_seed(start, judge, seed, NEVER)) for seed in range(20)) < 0.2
    assert sum(gap(seed) > 0.2 for seed in range(20)) >= 4


def test_spsa_mends_a_bad_setting():
    tuner = Tuner(InlineExecutor(), trellis.load({"game": "connect4"}), None, 0, NEVER)
    *_, tuned = tuner.spsa(Player("mcts:proof=0,exploration=8", 100, None), 300)
    assert read_spec(Field(tuned.engine)).settings["exploration"] < 6
