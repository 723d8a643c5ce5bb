"""What must hold in every position of random games."""

import math
import random
import statistics
from collections import Counter
from functools import cache

import pytest

import trellis
from tests.support import random_game
from trellis.games.creepers.illegal import broken_rule
from trellis.games.creepers.notation import FIELDS, HEADINGS, KINDS, SHAPE_KINDS, SUPPLY
from trellis.rules.contract import CHANCE, NOBODY
from trellis.rules.position import unwrap

OPEN_GARDEN = {"garden": ["." * 12] * 12, "starts": {"bright": "a5e", "dark": "a8e"}, "limit": 50, "first": "dark"}
MIRRORED_GARDEN = {"garden": ["..#..GG..#.."] * 6 + ["R..W....W..R"] * 6, "starts": {"bright": "e1n", "dark": "h1n"}}
GARDENS = [{}, OPEN_GARDEN, MIRRORED_GARDEN]
each_garden = pytest.mark.parametrize("garden", range(len(GARDENS)), ids=["default", "open", "mirrored"])


@cache
def games(garden):
    """The rules, and the steps (state, move, next state) of games that favour tiles, since uniform ones lay few."""
    rules, start = unwrap(trellis.load({"game": "creepers", "options": GARDENS[garden]}))
    core, rng, steps = rules.core, random.Random(garden), []
    for _ in range(25):
        state = start
        while moves := core.moves_of(state):
            tiles = [move for move in moves[:40] if core.describe(state, move)[0] == "tile"]
            move = rng.choices(tiles if tiles and rng.random() < 0.8 else moves, core.odds_of(state) or None)[0]
            steps.append((state, move, state := core.after(state, move)))
    return rules, steps


@each_garden
def test_tiles_are_conserved(garden):
    rules, steps = games(garden)
    for state, move, after in steps:
        old, new = rules.board(state), rules.board(after)
        pierced = [tile for place, tile in old.tiles.items() if new.tiles[place] != tile]
        assert len(pierced) == (old.phase == "act" and rules.kind_of(state, move) == "pierce")
        for colour, side in enumerate(new.sides):
            laid = Counter(tile.kind for tile in new.tiles.values() if tile.colour == colour)
            lost = old.discarded(colour) + Counter(tile.kind for tile in pierced if tile.colour == colour)
            held = side.pool + side.hand + side.patch + side.mixed + new.sides[1 - colour].foreign
            assert held + laid + lost == SUPPLY


@each_garden
def test_odds_follow_the_pool_and_sum_to_one(garden):
    rules, steps = games(garden)
    for state, _, _ in steps:
        if rules.core.turn_of(state) == CHANCE:
            board = rules.board(state)
            pool = board.sides[board.draw.colour].pool
            counts = [pool[token.removeprefix("draw:")] for token in rules.legal(state)]
            assert rules.core.odds_of(state) == pytest.approx([count / sum(counts) for count in counts])
            assert math.fsum(rules.core.odds_of(state)) == pytest.approx(1, abs=1e-12)


@each_garden
def test_a_position_written_as_a_setup_has_the_same_bytes(garden):
    """So ends kept step by step match those read from the board, and nothing of the path stays in a state."""
    rules, steps = games(garden)
    written = [(state, setup) for _, _, state in steps if (setup := rules.write_setup(state))]
    assert len(written) > 150
    for state, setup in written:
        assert unwrap(trellis.load({"game": "creepers", "options": GARDENS[garden], "setup": setup}))[1] == state


@each_garden
def test_different_positions_have_different_hashes(garden):
    rules, steps = games(garden)
    states = {state for _, _, state in steps}
    assert len({rules.core.hash_of(state) for state in states}) == len(states)


def test_two_orders_of_one_turn_meet():
    setup = {
        "bright": {"lower": ["f1n:lsr"], "hand": {"turn": 2}, "mixed": ["turn"] * 2},
        "dark": {"mixed": ["turn"] * 2},
    }
    for steps in (["e1w:r", "g1e:l"], ["o@a1", "o@l12"], ["o@f2", "e1w:r"]):
        one, other = (
            trellis.load({"game": "creepers", "setup": setup, "moves": ["mixed", *order]})
            for order in (steps, steps[::-1])
        )
        assert unwrap(one)[1] == unwrap(other)[1]
        assert hash(one) == hash(other)


@pytest.mark.parametrize(("under", "reopened"), [("f1w:r", True), ("f1n:s", False)])
def test_a_start_reopens_only_if_no_other_tile_uses_it(under, reopened):
    bright = {"lower": [under], "upper": ["f1n:lift"], "mixed": ["turn"] * 2}
    dark = {"lower": ["e1n:s"], "upper": ["e1n2:r"], "hand": {"pierce": 1}, "mixed": ["turn"] * 2}
    setup = {"to_move": "dark", "bright": bright, "dark": dark}
    rules, state = unwrap(trellis.load({"game": "creepers", "setup": setup, "moves": "mixed f1e2:pierce"}))
    assert ("f1n" in [str(end.exit) for end in rules.board(state).ends]) == reopened


@pytest.mark.parametrize("seed", range(2))
def test_a_game_ends_and_survives_saving_at_any_step(seed):
    positions = random_game("creepers", seed)
    assert positions[-1].result in ("bright", "dark", "draw")
    for position in [*positions[:30], *positions[30::41], positions[-1]]:
        assert trellis.load(position.to_dict()) == position


@each_garden
def test_a_rule_is_named_for_every_illegal_step_and_no_legal_one(garden):
    """The messages restate the rules in Python, so this also checks the compiled moves against a second reading."""
    rules, steps = games(garden)
    rng = random.Random(0)
    for state, _, _ in steps[::7]:
        board, legal = rules.board(state), rules.legal(state)
        stones = [FIELDS[field] for side in board.sides for field in side.stones]
        fields = [*stones, *(FIELDS[end.exit.target] for end in board.ends), *rng.sample(FIELDS, 5)]
        tokens = ["own", "mixed", "end", *(f"draw:{kind}" for kind in KINDS), f"{fields[-1]}{rng.choice(HEADINGS)}:l"]
        tokens += [f"{end.exit}:{shape}" for end in board.ends for shape in SHAPE_KINDS]
        tokens += [prefix + field for prefix in ["o@", "x", *(f"{stone}-" for stone in stones)] for field in fields]
        assert [token for token in tokens if (broken_rule(board, token) is None) != (token in legal)] == []


@each_garden
def test_swapping_the_colours_commutes_with_play_and_keeps_the_evaluation(garden):
    rules, steps = games(garden)
    core = rules.core
    assert [core.reflected(rules.start(), symmetry)[1] for symmetry in range(core.symmetry_count)] == [True]
    for state, move, after in steps:
        image = core.reflected(state, 0)[0]
        assert core.after(image, core.reflected_move(state, 0, move)) == core.reflected(after, 0)[0]
        assert core.reflected(image, 0)[0] == state
        assert core.terms_of(image) == pytest.approx([-term for term in core.terms_of(state)], abs=1e-4)
        if core.turn_of(after) == NOBODY:
            assert core.result_of(core.reflected(after, 0)[0]) == 1 - core.result_of(after)


def test_starts_that_do_not_match_leave_no_symmetry():
    options = {"starts": {"bright": "f1n", "dark": "f12s"}}
    assert unwrap(trellis.load({"game": "creepers", "options": options}))[0].core.symmetry_count == 0


@each_garden
def test_hints_hold_only_legal_moves_and_true_wins(garden):
    rules, steps = games(garden)
    core, wins = rules.core, 0
    for state, _, _ in steps:
        moves, candidates, mover = core.moves_of(state), core.candidates_of(state), core.turn_of(state)
        assert set(core.forcing_of(state)) <= set(moves)
        assert all(map(math.isfinite, [*candidates.values(), *core.terms_of(state)]))
        assert 0 <= core.stage_of(state) < core.stage_count
        assert len(moves) <= core.max_moves
        if core.outlook_of(state)["winner"] != NOBODY:
            wins += 1
            assert core.outlook_of(state)["winner"] == mover
            assert [core.result_of(core.after(state, move)) for move in candidates] == [1 - mover]
        elif mover != CHANCE:
            assert list(candidates) == moves
    assert wins


def test_a_step_changes_few_features_but_some():
    rules, steps = games(0)
    changes = [
        (
            int.from_bytes(rules.core.features_of(state), "little")
            ^ int.from_bytes(rules.core.features_of(after), "little")
        ).bit_count()
        for state, _, after in steps
        if rules.core.turn_of(after) != NOBODY
    ]
    assert min(changes) > 0
    assert statistics.mean(changes) < 16


def slow_playout(core, state, rng):
    steps = 0
    while moves := core.moves_of(state):
        state = core.after(state, rng.choices(moves, core.odds_of(state) or None)[0])
        steps += 1
    return core.result_of(state), steps


@pytest.mark.slow
@pytest.mark.parametrize(
    "setup",
    [
        # Stones block both vines, dark must fork once it can, and the patches last for a few turns.
        {
            "bright": {"score": 28, "lower": ["f1n:lr"], "hand": {"lift": 1}, "foreign": {"turn": 1}, "stones": ["g12"],
                       "mixed": ["turn", "straight"], "discarded": {"turn": 28, "straight": 11}},
            "dark": {"score": 27, "hand": {"double": 1}, "stones": ["e1"], "mixed": ["turn", "turn"],
                     "patch": ["turn", "straight"], "discarded": {"turn": 24, "straight": 10}},
        },
        None,
    ],
    ids=["endgame", "start"],
)  # fmt: skip
def test_fast_playouts_match_slow_ones(setup):
    rules, state = unwrap(trellis.load({"game": "creepers", "setup": setup}))
    rng = random.Random(1)
    slow = [slow_playout(rules.core, state, rng) for _ in range(3000 if setup else 400)]
    for fast, samples in zip(rules.core.playouts(state, 20_000, seed=1), zip(*slow, strict=True), strict=True):
        assert fast == pytest.approx(statistics.mean(samples), abs=4 * statistics.stdev(samples) / len(slow) ** 0.5)
