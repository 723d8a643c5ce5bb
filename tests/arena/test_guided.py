"""Self-play and tournaments under a user's evaluator, and Python agents that give a value and a policy."""

import numpy as np
import pytest

import trellis
from tests.arena.matches import records
from tests.search.forests import Orchard, forest
from tests.search.test_evaluators import Recorder, divides_by_zero, even, likes_the_left
from trellis.agents.answers import read_answer
from trellis.study.playing import Match

NET = """
import numpy as np

def net(observations, masks):
    return np.full(len(masks), 0.5), np.zeros(masks.shape)
"""


def games_of(game, agent=None, **settings):
    games = []
    trellis.selfplay(game, agent, on_game=games.append, **{"evaluator": even, "games": 12, "nodes": 8, **settings})
    return games


@pytest.mark.parametrize("gumbel", [False, True])
@pytest.mark.parametrize("game", ["connect4", "cups"])
def test_leaves_are_gathered_across_games_which_do_not_depend_on_it(game, gumbel):
    net = Recorder()
    together = games_of(game, evaluator=net, batch=5, gumbel=gumbel, max_steps=40)
    assert together == games_of(game, batch=1, gumbel=gumbel, max_steps=40)
    assert [record["info"]["number"] for record in together] == list(range(12))
    assert len({tuple(record["moves"]) for record in together}) == 12
    sizes = [len(masks) for _, masks in net.calls]
    assert max(sizes) == 5
    assert np.mean(sizes) > 3


def test_gumbel_improves_the_policy_with_few_simulations():
    settings = {"evaluator": likes_the_left, "gumbel": True, "nodes": 16, "noise": 0, "opening_steps": 0}
    games = games_of("connect4", max_steps=1, games=60, **settings)
    policies = [record["info"]["search"][0]["policy"] for record in games]
    assert all(sum(policy.values()) == pytest.approx(1, abs=1e-3) for policy in policies)
    assert all(max(policy, key=policy.get) == "1" for policy in policies)
    assert 20 < sum(record["moves"] == ["1"] for record in games) < 60


def test_gumbel_neither_misses_a_win_nor_allows_one():
    for moves, only in (("414141", "4"), ("41414", "4")):
        start = trellis.load({"game": "connect4", "moves": moves})
        games = games_of(start, evaluator=likes_the_left, gumbel=True, nodes=2, noise=0, opening_steps=0)
        assert {record["moves"][len(moves)] for record in games} == {only}


@pytest.mark.parametrize("game", ["connect4", "orchard"])
def test_samples_and_shards_show_each_searched_position_from_the_mover(game, tmp_path):
    start, batches = forest(Orchard) if game == "orchard" else trellis.load({"game": game}), []
    trellis.selfplay(start, evaluator=even, games=3, nodes=8, opening_steps=0, out=tmp_path, on_samples=batches.append)
    for record, samples in zip(records(tmp_path), batches, strict=True):
        returns = trellis.load(record).returns
        for row, note in enumerate(record["info"]["search"]):
            position = trellis.load(record | {"moves": record["moves"][: note["step"]]})
            seat = position.players.index(position.to_move)
            np.testing.assert_array_equal(samples.observations[row], position.observation())
            np.testing.assert_array_equal(samples.masks[row], position.mask())
            np.testing.assert_allclose(samples.returns[row], np.roll(list(returns.values()), -seat))
            assert samples.values[row][-seat] == pytest.approx(note["value"])
            for token, visits in note["visits"].items():
                share = visits / sum(note["visits"].values())
                assert samples.policies[row][position.actions()[token]] == pytest.approx(share)
    with np.load(next((tmp_path / "shards").iterdir())) as shard:
        np.testing.assert_array_equal(shard["observations"], np.concatenate([each.observations for each in batches]))
        assert ("returns" in shard) == (game == "orchard")


def test_a_named_evaluator_goes_to_workers_and_its_run_resumes(tmp_path):
    (tmp_path / "net.py").write_text(NET)
    agent, out = f"mcts:evaluator={tmp_path / 'net.py'}:net", tmp_path / "run"
    trellis.selfplay("connect4", agent, games=5, nodes=8, out=out)
    trellis.selfplay("connect4", agent, games=12, nodes=8, out=out, workers=2, batch=2)
    assert [record["moves"] for record in records(out)] == [record["moves"] for record in games_of("connect4")]


def test_a_tournament_gives_the_evaluator_to_the_agents_that_can_take_it():
    def first_moves(agents, evaluator):
        games = []
        settings = {"games": 2, "nodes": 100, "opening_steps": 0, "max_steps": 1, "on_game": games.append}
        trellis.tournament("connect4", agents, evaluator=evaluator, **settings)
        return [record["moves"] == ["1"] for record in games]

    assert first_moves(["mcts", "mcts:plain=1"], likes_the_left) == [True, False]
    assert first_moves(["mcts:name=old", "mcts:name=new"], {"new": likes_the_left}) == [False, True]
    with pytest.raises(trellis.PositionError, match="evaluator: unknown agent 'mew'; did you mean 'new'"):
        first_moves(["mcts:name=old", "mcts:name=new"], {"mew": likes_the_left})


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"evaluator": divides_by_zero}, "evaluator: raised ZeroDivisionError"),
        ({"workers": 2}, "evaluator: a function cannot go to other processes"),
        ({"agent": "random"}, "evaluator: guides an mcts agent .*, which 'random' is not"),
        ({"agent": "mcts:time=1"}, "give it nodes and no time"),
        ({"evaluator": None, "gumbel": True}, "gumbel: has no meaning without an evaluator"),
    ],
)
def test_self_play_refuses_what_cannot_work(settings, message):
    with pytest.raises(trellis.PositionError, match=message):
        games_of("connect4", **settings)


def test_a_run_does_not_go_on_without_its_evaluator(tmp_path):
    games_of("connect4", games=1, out=tmp_path)
    with pytest.raises(trellis.PositionError, match="guided was"):
        games_of("connect4", games=2, out=tmp_path, evaluator=None)


def test_a_record_alone_never_loads_an_evaluator(tmp_path):
    info = {"play": {"opponent": "mcts:evaluator=net.py:net"}}
    with pytest.raises(trellis.PositionError, match="a file alone never starts one"):
        Match(trellis.load({"game": "connect4", "info": info}), str(tmp_path / "game.json"), {})


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("'3', 0.75, {'3': 1, 4: 3, '5': 0}", {"value": 0.25, "policy": {"3": 0.25, "4": 0.75}}),
        ("'3', {'x': 0.125, 'o': 0.875}", {"value": 0.125, "visits": {"3": 1}}),
        ("'3', float('nan')", "o returned the value 'nan'; expected a number from 0 to 1"),
        ("'3', 0.5, {'9': 1}", "o returned a policy with '9', which is not a legal move"),
    ],
)
def test_a_python_agent_may_give_a_value_and_a_policy(answer, expected, tmp_path):
    (tmp_path / "agent.py").write_text(f"def choose(position):\n    return {answer}")
    settings = {"evaluator": None, "games": 1, "workers": 1, "opening_steps": 0, "max_steps": 1, "temperature": 0}
    start = trellis.load({"game": "connect4", "moves": "4"})
    [record] = games_of(start, f"python:{tmp_path / 'agent.py'}:choose", noise=0, **settings)
    if isinstance(expected, str):
        assert record["info"]["reason"] == expected
    else:
        assert (record["moves"], record["info"]["search"]) == (["4", "3"], [{"step": 1, **expected}])


def test_a_policy_is_read_in_any_case():
    answer = read_answer(trellis.load({"game": "othello"}), ("D3", 0.5, {"D3": 3, "c4": 1}))
    assert answer.policy == {"d3": 0.75, "c4": 0.25}
