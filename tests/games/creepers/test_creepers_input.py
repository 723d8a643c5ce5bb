"""Refusals name the place and the cause, and people's words for a step are understood."""

import pytest

import trellis
from trellis.games.creepers.garden import DEFAULT_ROWS

PAIR = ["turn", "turn"]
OPENING = ["draw:turn"] * 8


def load(bright=None, dark=None, moves=(), options=None, **flags):
    setup = {"bright": {"mixed": PAIR, **(bright or {})}, "dark": {"mixed": PAIR, **(dark or {})}, **flags}
    return trellis.load({"game": "creepers", "options": options, "setup": setup, "moves": list(moves)})


def garden_with(rank, row):
    return [row if number == rank else old for number, old in zip(range(12, 0, -1), DEFAULT_ROWS, strict=True)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"limit": 51}, "options.limit: expected a whole number from 30 to 50"),
        ({"first": "red"}, r"options.first: unknown value 'red' \(known: bright, dark\)"),
        ({"garden": DEFAULT_ROWS[1:]}, "options.garden: expected 12 rows"),
        ({"garden": garden_with(9, "...")}, r"options.garden\[3\]: rank 9 has 3 fields"),
        ({"garden": garden_with(9, "..?.........")}, r"options.garden\[3\]: c9 is '\?'"),
        ({"garden": garden_with(9, "1...........")}, r"bright has 3 sticks \(d3, i5, a9\)"),
        ({"garden": [row.replace("2", ".") for row in DEFAULT_ROWS]}, "dark has 0 sticks"),
        ({"garden": garden_with(1, "#" * 12)}, "options.starts.bright: f1 is a wall.*give `starts`"),
        ({"starts": {"bright": "f1n"}}, "options.starts.dark: missing"),
        ({"starts": {"bright": "f1", "dark": "g12s"}}, "options.starts.bright: expected a field .* and a heading"),
        ({"starts": {"bright": "l1n", "dark": "g12s"}}, "l1 is a greenhouse"),
        ({"starts": {"bright": "f1n", "dark": "c12e"}}, "options.starts.dark: behind c12 lies b12"),
        ({"starts": {"bright": "a1n", "dark": "a1e"}}, "both colours start on a1"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(trellis.PositionError, match=message):
        trellis.load({"game": "creepers", "options": options})


def test_a_garden_may_be_typed_loosely_and_a_vine_may_start_from_a_wall():
    loose = [" ".join(row).lower() for row in DEFAULT_ROWS]
    assert trellis.load({"game": "creepers", "options": {"garden": loose}}) == trellis.load({"game": "creepers"})
    options = {"starts": {"bright": "C5E", "dark": "g12s"}}
    assert "c5e:l" in load(options=options, moves=["mixed"]).moves()


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        ({"bright": {"lower": ["f1n:s"]}, "dark": {"lower": ["f1e:l"]}}, r"dark.lower\[0\]: .* lower level of f1"),
        ({"bright": {"lower": ["b5n:s"]}}, "b5, which is a wall"),
        ({"bright": {"lower": ["a12n:s"]}}, "a12, which is a greenhouse"),
        ({"bright": {"upper": ["e5n:lift"]}}, "no support: e5"),
        ({"bright": {"lower": ["e5n:lift"]}}, "e5: a lift is an upper tile"),
        ({"bright": {"upper": ["b5n2:lift"]}}, "b5: a lift is an upper tile, written without the 2"),
        ({"bright": {"upper": ["b5n:s"]}}, "b5: an upper tile other than a lift is written with a 2"),
        ({"bright": {"lower": ["e5n2:pierce"]}}, "e5: a pierce stays on its level"),
        ({"bright": {"lower": ["m1n:s"]}}, "'m1n:s' is no tile: fields run from a1 to l12"),
        ({"bright": {"lower": ["f1n:x"]}}, "a tile is written"),
        ({"bright": {"stones": ["b5"]}, "dark": {"upper": ["b5n:lift"]}}, "the stone on b5 lies on a tile"),
        ({"bright": {"stones": ["e5"]}, "dark": {"stones": ["e5"]}}, r"dark.stones\[0\]: e5 holds a stone"),
        ({"bright": {"stones": ["e5", "e6", "e7"]}}, "e7 is bright's third"),
        ({"bright": {"stones": ["e13"]}}, "'e13' is no field"),
        ({"bright": {"hand": {"straight": 10}}, "dark": {"foreign": {"straight": 5}}}, "15 straights of bright's"),
        ({"dark": {"hand": {"lift": 3}, "discarded": {"lift": 2}}}, "setup.dark: 5 lifts"),
        ({"dark": {"hand": {"turn": -1}}}, "setup.dark.hand.turn: expected a whole number"),
        ({"dark": {"hand": {"fork": 1}}}, "unknown kind 'fork'"),
        ({"dark": {"foreign": {"lift": 1}}}, "unknown basic kind 'lift'"),
        ({"dark": {"patch": ["turn"]}}, "setup.dark.patch: expected two basic tiles, or none"),
        ({"dark": {"patch": ["turn", "lift"]}}, r"setup.dark.patch\[1\]: unknown basic kind"),
        ({"dark": {"mixed": []}}, "setup.dark.mixed: empty, but"),
        ({"dark": {"patch": PAIR, "hand": {"turn": 32, "straight": 14}}}, "one basic tile face down"),
        ({"dark": {"patch": PAIR, "hand": {"lift": 4, "pierce": 8, "double": 4, "triple": 4}}}, "one extended tile"),
        ({"dark": {"score": 51}}, "setup.dark.score: expected a whole number from 0 to 50"),
        ({"dark": {"score": 8}, "eight_reached": False}, "setup.eight_reached: false, but dark has 8 points"),
        ({"dark": {"tiles": []}}, "setup.dark: unknown key 'tiles'"),
    ],
)
def test_bad_setups_are_refused(setup, message):
    with pytest.raises(trellis.PositionError, match=message):
        load(**setup)


def test_flags_that_differ_from_their_defaults_are_saved():
    position = load({"sticks_scored": True, "discarded": {"double": 1}}, eight_reached=True, first_turn=True)
    assert trellis.load(position.to_dict()) == position != load()


@pytest.mark.parametrize(
    ("bright", "dark", "moves", "message"),
    [
        ({}, {}, "f1n:l", "a turn begins with taking a patch"),
        ({}, {}, "own", "bright's own patch is empty"),
        ({}, {}, "mixed turn", "no draw is due; bright is to act"),
        ({}, {}, "mixed f2n:l", "no vine ends at f2n; bright's ends are f1n"),
        ({}, {}, "mixed f1n:s", "bright holds no straight, only 2 turns"),
        ({}, {}, "mixed g12s:l", "before it has forked"),
        ({}, {}, "mixed o@g12", "in front of the other colour's vine"),
        ({}, {}, "mixed hello", "an action is a tile"),
        ({}, {"stones": ["f1"]}, "mixed f1n:l", "dark's stone on f1 keeps bright's tiles off it"),
        ({}, {"stones": ["a1"]}, "mixed o@c3 o@c4 xa1", "takes 2 actions"),
        ({"hand": {"lift": 1}}, {}, "mixed f1n:lift", "a lift needs support"),
        ({"lower": ["c5w:s"]}, {}, "mixed b5w:l", "b5 is a wall, and from the lower level only a lift"),
        ({"score": 8, "hand": {"triple": 1}}, {}, "mixed end", "must place a fork"),
        ({"hand": {"pierce": 1}}, {"lower": ["f1n:s", "f2n:s"]}, "mixed f1n:pierce", "would join: dark's tile on f2"),
        (
            {"hand": {"pierce": 1}, "lower": ["c9n:s"]},
            {"lower": ["f1e:s"], "upper": ["f1w:lift"]},
            "mixed f1n:pierce",
            "f1 is covered",
        ),
        ({"hand": {"straight": 3}}, {}, "mixed f1n:s f2n:s f3n:s o@a1", "only the bonus tile"),
    ],
)
def test_an_illegal_step_is_told_its_rule(bright, dark, moves, message):
    with pytest.raises(trellis.PositionError, match=message):
        load(bright, dark, moves.split())


def test_an_impossible_draw_says_what_the_pool_holds():
    with pytest.raises(trellis.PositionError, match="no straight is left; bright's basic pool holds 32 turns"):
        load({"patch": PAIR, "hand": {"straight": 14}}, moves=["own", "draw:straight"])
    with pytest.raises(
        trellis.PositionError, match="of a basic tile; bright's basic pool holds 14 straights, 36 turns"
    ):
        trellis.load({"game": "creepers", "moves": "draw:lift"})


def test_draws_may_be_written_in_plain_words():
    said = (
        "Turn, a straight, dark draws a turn, dark's curve turn bright draws a straight; bright drew a dark turn turn"
    )
    kinds = ["turn", "straight", "turn", "turn", "turn", "straight", "turn", "turn"]
    position = trellis.load({"game": "creepers", "moves": said + " own a turn tile bright draws a double fork f1n:rl"})
    assert position.history == (*(f"draw:{kind}" for kind in kinds), "own", "draw:turn", "draw:double", "f1n:lr")


def test_a_draw_of_the_wrong_colour_is_refused():
    with pytest.raises(
        trellis.PositionError, match=r"step 1: 'dark draws a turn' is illegal: .* one of bright's tiles"
    ):
        trellis.load({"game": "creepers", "moves": "dark draws a turn"})


def test_a_fork_needs_its_kind_only_while_both_are_left():
    with pytest.raises(trellis.PositionError, match="say whether the fork is a double or a triple"):
        trellis.load({"game": "creepers", "moves": [*OPENING, "own", "turn", "a fork"]})
    position = load({"patch": PAIR, "hand": {"double": 4}}, moves=["own", "turn", "a fork"])
    assert position.history[-1] == "draw:triple"


def test_the_diagram_shows_vines_levels_stones_and_hands():
    bright = {"lower": ["f1n:s", "f2n:lsr", "e2w:r"], "upper": ["b5w:lift"], "stones": ["d3"], "hand": {"pierce": 1}}
    dark = {"lower": ["g12s:r", "f12w:l"], "stones": ["h3"], "foreign": {"turn": 1}}
    text = str(load(bright, dark))
    ranks = {line[:2].strip(): line for line in text.splitlines()[2:14]}
    assert "└──┼─" in ranks["2"]
    assert "╔══╝" in ranks["12"]
    assert ranks["3"].index("○") < ranks["3"].index("●")
    assert ranks["5"].index("△") > 40
    assert "hand   1 pierce" in text
    assert "of bright's: 1 turn" in text
    assert "mixed patch: bright 2 turns; dark 2 turns" in text
