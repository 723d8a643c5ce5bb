import random

import pytest

import trellis
from tests.support import GAMES
from trellis.rules.position import play_chance
from trellis.web.levels import LEVELS, choose


def score_of_first(game, levels, seed):
    rng = random.Random(seed)
    engines = [trellis.Engine(level.spec, memory=8, seed=seed) for level in levels]
    position = trellis.load({"game": game})
    while (position := play_chance(position, rng)).result is None:
        side = position.players.index(position.to_move)
        position = position.play(choose(levels[side], engines[side], position, rng))
    return {position.players[0]: 1, "draw": 0.5}.get(position.result, 0)


@pytest.mark.parametrize("game", GAMES)
def test_every_level_makes_a_legal_step(game):
    position = play_chance(trellis.load({"game": game}), random.Random(1))
    for level in LEVELS:
        engine = trellis.Engine(level.spec, memory=8)
        assert choose(level._replace(time=0.01), engine, position, random.Random(1)) in position.moves()


def test_the_beginner_loses_even_as_the_first_player():
    assert sum(score_of_first("connect4", (LEVELS[0], LEVELS[2]), seed) for seed in range(20)) <= 5
