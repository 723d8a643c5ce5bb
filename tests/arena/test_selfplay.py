import numpy as np
import pytest

import trellis
from tests.arena.matches import python_rogue, records
from tests.support import GAMES, random_game
from trellis.arena import shards
from trellis.arena.runs import selfplay
from trellis.arena.standings import standings
from trellis.rules.position import unwrap


def load_shards(out):
    found = {}
    for path in sorted((out / "shards").iterdir()):
        with np.load(path, allow_pickle=False) as shard:
            found[path.name] = dict(shard)
    return found


def notes_and_moves(**settings):
    games = []
    selfplay("connect4", "mcts:nodes=30", games=10, workers=1, on_game=games.append, **settings)
    return [(note["visits"], game["moves"][note["step"]]) for game in games for note in game["info"]["search"]]


@pytest.mark.parametrize("game", GAMES)
def test_each_row_of_a_shard_is_a_position_of_a_record(game, tmp_path):
    results = selfplay(game, "mcts:nodes=20", games=2, out=tmp_path, workers=1, max_steps=120)
    assert results == standings(tmp_path)
    [shard] = load_shards(tmp_path).values()
    assert (shard["format"], shard["game"]) == (1, game)
    row = 0
    for record in records(tmp_path):
        position = trellis.load({"game": game})
        for step, token in enumerate(record["moves"]):
            if step >= record["info"]["opening_steps"] and position.to_move != "chance":
                rules, state = unwrap(position)
                span = slice(*shard["offsets"][row : row + 2])
                assert (shard["number"][row], shard["step"][row]) == (record["info"]["number"], step)
                assert position.players[shard["player"][row]] == position.to_move
                assert shard["features"][row].tobytes() == rules.core.features_of(state)
                assert [rules.token(state, move) for move in shard["moves"][span].tolist()] == position.moves()
                assert shard["shares"][span].sum() == pytest.approx(1, abs=1e-5)
                assert shard["result"][row] == record["info"]["score"]
                row += 1
            position = position.play(token)
    assert row == len(shard["value"]) > 0
    assert 0 < shard["shares"][shard["shares"] > 0].min() < 1


@pytest.mark.parametrize("agent", ["mcts:nodes=100", "alphabeta:depth=2", "auto:nodes=100"])
def test_values_are_the_first_players_and_a_proven_win_gets_all_the_share(agent, tmp_path):
    start = trellis.load({"game": "connect4", "moves": "4141415"})
    selfplay(start, agent, games=1, out=tmp_path, opening_steps=0, noise=0, workers=1)
    [shard] = load_shards(tmp_path).values()
    assert (shard["player"], shard["value"], shard["result"]) == (1, 0, 0)
    assert shard["shares"].tolist() == [1, 0, 0, 0, 0, 0, 0]


def test_temperature_and_noise_stray_from_the_best_move_and_nothing_else_does():
    def strays(**settings):
        played = notes_and_moves(**settings)
        return sum(move != next(iter(visits)) for visits, move in played) / len(played)

    assert strays(temperature=0, noise=0) == strays(temperature_steps=0, noise=0) == 0
    assert 0 < strays(temperature=0.2, noise=0) < strays(temperature=3, noise=0)
    assert strays(temperature=0, noise=1) > 0.7


def test_an_interrupted_and_extended_run_gets_the_shards_of_a_whole_one(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "GAMES_PER_SHARD", 4)
    whole, pieced = tmp_path / "whole", tmp_path / "pieced"
    selfplay("cups", "mcts:nodes=10", games=10, out=whole, workers=2)
    selfplay("cups", "mcts:nodes=10", games=6, out=pieced, workers=1)
    (pieced / "shards/000000-4.npz").unlink()
    (pieced / "games.jsonl").write_bytes((pieced / "games.jsonl").read_bytes()[:-9])
    selfplay("cups", "mcts:nodes=10", games=10, out=pieced, workers=1)
    assert list(load_shards(pieced)) == ["000000-4.npz", "000001-4.npz", "000002-2.npz"]
    np.testing.assert_equal(load_shards(pieced), load_shards(whole))
    assert records(pieced) == records(whole)


def test_self_play_may_start_at_a_pending_roll(tmp_path):
    roll = next(position for position in random_game("cups", 1) if position.chances())
    selfplay(roll, "greedy", games=1, out=tmp_path, opening_steps=0, workers=1)
    [shard] = load_shards(tmp_path).values()
    assert shard["step"].min() > len(roll.history)


def test_forfeited_games_give_no_training_data(tmp_path):
    assert selfplay("connect4", python_rogue("illegal"), games=1, out=tmp_path, workers=1).forfeits == 1
    [shard] = load_shards(tmp_path).values()
    assert len(shard["value"]) == len(shard["features"]) == 0
