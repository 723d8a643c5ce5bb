import pickle
from statistics import fmean, stdev

import pytest

import trellis
from tests.support import check_vector, random_game, vectors
from trellis.rules.position import unwrap

VARIANTS = [
    {},
    {"planting": "ahead", "die": 2, "first": "zombies"},
    {"rows": 3, "columns": 9, "goal": "reach_end", "die": 100},
    {"rows": 8, "columns": 8, "planting": "ahead", "goal": "reach_end"},
    {"rows": 8, "columns": 12, "die": 3},
]


def position_of(grid, to_move="plants", plants=5, zombies=5, moves="", **options):
    setup = {"grid": grid.split(), "to_move": to_move, "stash": {"plants": plants, "zombies": zombies}}
    return trellis.load({"game": "cups", "options": options, "setup": setup, "moves": moves})


@pytest.fixture(scope="module", params=VARIANTS, ids=str)
def games(request):
    return [random_game("cups", seed, options=request.param) for seed in range(8)]


@pytest.mark.parametrize("case", vectors("cups"), ids=lambda case: case["name"])
def test_vector(case):
    check_vector(case)


def test_cups_are_conserved(games):
    for game in games:
        for rules, state in map(unwrap, game):
            board = rules.board(state)
            for side, letter in ("plants", "P"), ("zombies", "Z"):
                assert len(board.squares(letter)) + board.stash[side] + board.graveyard[side] == 20


def test_probabilities_sum_to_one(games):
    rolls = [position.chances() for game in games for position in game if position.to_move == "chance"]
    assert rolls
    for chances in rolls:
        assert sum(chances.values()) == pytest.approx(1)
        assert chances["roll:zombie"] == chances["roll:plant"]


def test_every_game_ends_with_a_named_ending(games):
    for game in games:
        rules, state = unwrap(game[-1])
        assert (game[-1].result, rules.ending(state)) in {
            ("plants", "start square planted"),
            ("plants", "no zombies left"),
            ("zombies", "final square reached"),
            ("draw", "two passes"),
        }


def test_a_position_survives_saving_in_the_middle_of_a_fight(games):
    fights = [position for game in games for position in game if position.to_move == "chance"]
    for position in fights[::10]:
        for copy in trellis.load(position.to_dict()), pickle.loads(pickle.dumps(position)):
            assert (copy, copy.chances()) == (position, position.chances())


def test_the_start_of_every_turn_is_a_setup(games):
    for position in games[0]:
        rules, state = unwrap(position)
        if (setup := rules.write_setup(state)) is None:
            assert position.to_move == "chance" or position.history[-1] == "pass"
        else:
            assert trellis.load({"game": "cups", "options": dict(rules.options), "setup": setup}) == position


def test_swapping_rows_swaps_the_moves(games):
    for step, position in enumerate(games[0][:-1]):
        rules, state = unwrap(position)
        core, symmetry = rules.core, step % rules.core.symmetry_count
        image, _ = core.reflected(state, symmetry)
        grid = list(rules.board(state).grid)
        grid[symmetry : symmetry + 2] = grid[symmetry + 1], grid[symmetry]
        assert list(rules.board(image).grid) == grid
        for move in core.moves_of(state)[::3]:
            mirrored = core.after(image, core.reflected_move(state, symmetry, move))
            assert mirrored == core.reflected(core.after(state, move), symmetry)[0]


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"planting": "ahead", "die": 2}, {"rows": 3, "columns": 10}], ids=str)
def test_the_fast_playout_is_uniform(options):
    games = [random_game("cups", seed, options=options) for seed in range(150)]
    rules, state = unwrap(games[0][0])
    scores = [{"plants": 1, "draw": 0.5, "zombies": 0}[game[-1].result] for game in games]
    for fast, slow in zip(rules.core.playouts(state, 20_000), (scores, [len(game) - 1 for game in games]), strict=True):
        assert fast == pytest.approx(fmean(slow), abs=4 * stdev(slow) / len(slow) ** 0.5 + 0.01)


@pytest.mark.parametrize(
    ("grid", "options", "result"),
    [
        ("P...Z .....", {}, "plants"),
        ("P.... ....Z", {}, "plants"),
        (".P..Z .....", {}, None),
        (".P..Z .....", {"goal": "reach_end"}, "zombies"),
        ("....Z .P...", {}, "zombies"),
    ],
)
def test_the_endings_are_checked_in_order(grid, options, result):
    position = position_of(grid, **options)
    assert position.result == result
    assert trellis.load(position.to_dict()) == position


def test_a_tie_pays_only_a_side_whose_graveyard_holds_a_cup():
    rules, state = unwrap(position_of("ZP... .....", "zombies", 19, 17, "a1xa2 roll:tie"))
    assert rules.board(state).stash == {"plants": 19, "zombies": 18}


def test_a_pass_that_the_other_side_need_not_answer_leaves_no_trace():
    assert position_of(".P..Z .....", "zombies", 5, 0, "pass") == position_of(".P..Z .....", "plants", 5, 0)


def test_the_diagram_shows_the_fight_and_the_cups():
    assert str(position_of("ZP... ...PZ", "zombies", moves="a1xa2")).splitlines() == [
        "    1  2  3  4  5",
        "a   Zx P  .  .  .",
        "b   .  .  .  P  Z",
        "",
        "plants:  stash 5, graveyard 13",
        "zombies: stash 5, graveyard 13",
        "the zombie on a1 fights the plant on a2",
    ]


def test_moves_have_kinds():
    rules, state = unwrap(position_of(".ZP.. Z....", "zombies"))
    kinds = {token: rules.kind_of(state, move) for token, move in rules.legal(state).items()}
    assert kinds == {"z@a1": "place", "a2xa3": "fight", "b1-b2": "step"}
