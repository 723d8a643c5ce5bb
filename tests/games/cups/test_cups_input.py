import re

import pytest

import trellis
from tests.support import ROOT, random_game
from trellis.rules.position import unwrap

FIGHT = "p@a2 z@a1 earn a1xa2"


def load(**document):
    return trellis.load({"game": "cups", **document})


def refuses(cause, **document):
    with pytest.raises(trellis.PositionError, match=re.escape(cause)):
        load(**document)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rows": 1}, "options.rows: expected a whole number from 2 to 8"),
        ({"columns": 13}, "options.columns: expected a whole number from 5 to 12"),
        ({"rows": 6}, "options: 6 rows are more than the 5 columns"),
        ({"die": 101}, "options.die: expected a whole number from 2 to 100"),
        ({"first": "cats"}, "options.first: unknown value 'cats'"),
        ({"goal": "end"}, "options.goal: unknown value 'end'"),
        ({"planting": True}, "options.planting: expected one of anywhere, ahead"),
        ({"dice": 6}, "did you mean 'die'"),
    ],
)
def test_a_wrong_option_is_named(options, cause):
    refuses(cause, options=options)


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        ({}, "setup.grid: missing"),
        ({"grid": "....."}, "setup.grid: expected a list"),
        ({"grid": []}, "setup.grid: expected 2 to 8 rows, not 0"),
        ({"grid": ["....."]}, "setup.grid: expected 2 to 8 rows, not 1"),
        ({"grid": ["." * 12] * 9}, "setup.grid: expected 2 to 8 rows, not 9"),
        ({"grid": ["....", "...."]}, "setup.grid: expected 5 to 12 columns, not 4"),
        ({"grid": ["....."] * 6}, "setup.grid: 6 rows are more than the 5 columns"),
        ({"grid": [".....", "......"]}, "setup.grid[1]: it has 6 squares, but row a has 5"),
        ({"grid": [".....", "..Q.."]}, "setup.grid[1]: square b3 is 'q'"),
        ({"grid": [".....", 5]}, "setup.grid[1]: expected text"),
        ({"grid": [".PPPPPPPPPPP"] * 2}, "setup.grid: it holds 22 plants, but each side has only 20 cups"),
        ({"grid": ["ZZZ..", "ZZZ.."]}, "setup.stash.zombies: 15 zombies in the stash (the default) and 6 on the grid"),
        ({"grid": [".P...", "....."], "stash": {"plants": 20}}, "setup.stash.plants: 20 plants in the stash and 1 on"),
        ({"grid": ["....."] * 2, "stash": {"plants": -1}}, "setup.stash.plants: expected a whole number from 0 to 20"),
        ({"grid": ["....."] * 2, "stash": {"cats": 1}}, "setup.stash: unknown key 'cats'"),
        ({"grid": ["....."] * 2, "to_move": "chance"}, "setup.to_move: unknown player 'chance'"),
        ({"grid": ["....."] * 2, "graveyard": {}}, "setup: unknown key 'graveyard'"),
    ],
)
def test_a_wrong_setup_is_named(setup, cause):
    refuses(cause, setup=setup)


def test_a_grid_must_have_the_size_that_the_options_give():
    refuses("it has 6 columns, but options.columns is 5", options={"columns": 5}, setup={"grid": ["......"] * 2})


def test_a_setup_takes_its_defaults_from_the_options():
    options = {"first": "zombies"}
    assert load(options=options, setup={"grid": ["......"] * 3}) == load(options=options | {"rows": 3, "columns": 6})


def test_a_grid_may_have_spaces_and_small_letters():
    assert load(setup={"grid": ["z . p . .", " ..…"]}) == load(setup={"grid": ["Z.P..", "....."]})


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ("p@a1", "only when no other square is open, and a2 is"),
        ("p@c2", "c2 is not on the grid, which ends at b5"),
        ("z@a1", "it is the plants' turn"),
        ("p@a2 z@a1 a2-a3", "plants do not move"),
        ("earn earn", "it is the zombies' turn"),
        ("earn p@a2", "it is the zombies' turn"),
        ("earn z@a2", "a zombie is placed in column 1"),
        ("p@a2 z@a1 p@a2", "a2 already holds a plant"),
        ("earn z@a1 earn z@a1", "a1 already holds a zombie"),
        ("earn a1-a2", "there is no zombie on a1"),
        ("earn z@a1 earn a1-b2", "one square forward"),
        ("earn z@a1 earn a1xa2", "there is no plant on a2"),
        ("p@a2 z@a1 earn a1-a2", "the move is a fight, a1xa2"),
        ("earn z@a1 earn a1-a2 earn z@a1 earn a1-a2", "a2 already holds a zombie"),
        ("pass", "only when they have no other action"),
        ("tie", "dice are rolled only in a fight"),
        (f"{FIGHT} earn", "the fight for a2 needs its roll first"),
        ("hello", "the plants write p@a3"),
    ],
)
def test_an_illegal_step_names_its_rule(moves, cause):
    refuses(cause, moves=moves)


def test_rules_that_depend_on_the_cups_or_the_options_are_named():
    grid = ["..Z..", "....."]
    refuses("the plants' stash is empty", setup={"grid": grid, "stash": {"plants": 0}}, moves="p@b2")
    refuses("the plants' graveyard is empty", setup={"grid": grid, "stash": {"plants": 20}}, moves="earn")
    refuses("no plant goes behind a zombie", options={"planting": "ahead"}, setup={"grid": grid}, moves="p@a2")


@pytest.mark.slow
def test_every_illegal_token_is_refused_with_a_cause():
    squares = [row + column for row in "abcz" for column in ("0", "1", "2", "3", "5", "6", "01")]
    tokens = [f"{side}@{square}" for side in "pz" for square in squares]
    tokens += [f"{origin}{sign}{target}" for origin in squares[1:4] for sign in "-x" for target in squares[:11]]
    for position in random_game("cups", 1, options={"planting": "ahead"})[:-1]:
        rules, state = unwrap(position)
        assert all(rules.why_illegal(state, token) for token in {*tokens, "", "@", "é"} - set(position.moves()))


@pytest.mark.parametrize(
    ("words", "token"),
    [
        *[(words, "roll:tie") for words in ("tie", "Tied", "a tie", "roll tie", "roll: tie", "rolled a tie")],
        *[(words, "roll:zombie") for words in ("zombie wins", "Zombies win", "the zombie won", "plant dies")],
        *[(words, "roll:plant") for words in ("plant won", "plants win", "zombie loses", "the plant wins the fight")],
    ],
)
def test_a_roll_may_be_written_in_plain_words(words, token):
    assert load(moves=f"{FIGHT} {words}").history[-1] == token
    assert load(moves=FIGHT).play(words).history[-1] == token


def test_a_bare_side_is_not_taken_for_the_winner():
    refuses("needs its roll first", moves=f"{FIGHT} plant p@a3")


def test_plain_words_run_on_without_commas():
    spoken = "plant on a2 zombie a1 earn a1 x a2 tie zombie wins plant a3 a2xa3 plant wins plant b2"
    written = "p@a2 z@a1 earn a1xa2 roll:tie roll:zombie p@a3 a2xa3 roll:plant p@b2"
    assert load(moves=spoken).history == tuple(written.split())


@pytest.mark.parametrize(("dice", "token"), [("zombie 5 plant 2", "roll:zombie"), ("plant 4 zombie 1", "roll:plant"),
                                             ("zombie 3 plant 3", "roll:tie"), ("z6 p1", "roll:zombie")])  # fmt: skip
def test_a_roll_may_be_written_as_the_two_dice(dice, token):
    assert load(moves=f"{FIGHT} {dice}").history[-1] == token


@pytest.mark.parametrize("dice", ["zombie 7 plant 2", "zombie 0 plant 2"])
def test_a_face_that_the_die_lacks_is_refused(dice):
    refuses("a die shows 1 to 6", moves=f"{FIGHT} {dice}")


def test_a_tie_is_ignored_when_both_graveyards_are_empty():
    setup = {"grid": ["ZP...", "....."], "to_move": "zombies", "stash": {"plants": 19, "zombies": 19}}
    assert load(setup=setup, moves="a1xa2 tie tie plant wins").history == ("a1xa2", "roll:plant")


@pytest.mark.parametrize("name", ["cups", "cups-fight", "cups-large"])
def test_the_examples_load(name):
    assert trellis.load(ROOT / "examples" / f"{name}.json").moves()
