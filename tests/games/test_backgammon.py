import random
import re

import pytest

import trellis
from trellis.plugins import check
from trellis.rules.contract import CHANCE, NOBODY
from trellis.rules.position import unwrap

SPIEL_PLAYERS = ("black", "white")
SPIEL_CELLS = {point: f"p{point + 1}" for point in range(24)} | {100: "bar"}


def position_of(white, black, high, low, moves="", **setup):
    dice = {"high_die": high, "low_die": low, "moves_left": 4 if high == low else 2, "chance": False, "opening": False}
    stacks = {"pieces": {"white": list(white), "black": list(black)}, "checkers": white | black}
    return trellis.load({"game": "backgammon", "setup": stacks | dice | setup, "moves": moves})


def stacks_of(rules, state):
    setup = rules.write_setup(state)
    cells = ((player, cell) for player, cells in setup["pieces"].items() for cell in cells)
    return frozenset((player, cell.removeprefix(player), setup["checkers"][cell]) for player, cell in cells)


def turn_ends(rules, state):
    pending, ends = {state}, set()
    while pending:
        ends |= {one for one in pending if rules.core.turn_of(one) in (CHANCE, NOBODY)}
        pending = {rules.core.after(one, move) for one in pending - ends for move in rules.core.moves_of(one)}
    return {stacks_of(rules, end) for end in ends}


def spiel_turn_ends(state):
    """OpenSpiel plays two dice in one action, so a double takes two."""
    pending, ends = [state], {}
    while pending:
        children = {str(child): child for one in pending for child in map(one.child, one.legal_actions())}.values()
        pending = [child for child in children if child.is_player_node()]
        for child in children:
            if not child.is_player_node():
                stacks = (
                    (name, cell, child.board(player, at))
                    for player, name in enumerate(SPIEL_PLAYERS)
                    for at, cell in SPIEL_CELLS.items()
                )
                ends[frozenset(stack for stack in stacks if stack[2])] = child
    return ends


def spiel_rolls(state):
    """Each roll's action and odds, under our token."""
    rolls = {}
    for action, odds in state.chance_outcomes():
        words = state.action_to_string(action)
        dice = sorted(re.search(r"roll: (\d)(\d)", words).groups(), reverse="X starts" not in words)
        token = "roll:" + "-".join(dice)
        rolls[token] = action, odds + rolls.get(token, (0, 0))[1]
    return rolls


def test_openspiel_reaches_the_same_positions_in_each_turn():
    game = pytest.importorskip("pyspiel").load_game("backgammon")
    for seed in range(2):
        rng, state, position = random.Random(seed), game.new_initial_state(), trellis.load({"game": "backgammon"})
        while not state.is_terminal():
            rolls = spiel_rolls(state)
            assert position.chances() == pytest.approx({token: odds for token, (_, odds) in rolls.items()})
            position = position.play(token := rng.choice(sorted(rolls)))
            state.apply_action(rolls[token][0])
            ends = spiel_turn_ends(state)
            assert turn_ends(*unwrap(position)) == ends.keys()
            while position.to_move in position.players:
                assert position.to_move == SPIEL_PLAYERS[state.current_player()]
                position = position.play(rng.choice(position.moves()))
            state = ends[stacks_of(*unwrap(position))]
        assert position.result == SPIEL_PLAYERS[state.returns().index(1)]


@pytest.mark.parametrize(
    ("white", "black", "dice", "steps"),
    [
        pytest.param({"p24": 1, "p1": 1}, {"p13": 2}, (6, 5), "p24-p18", id="either die: the higher"),
        pytest.param({"p24": 1, "p1": 1}, {"p13": 2, "p18": 2}, (6, 5), "p24-p19", id="only the lower"),
        pytest.param({"p24": 1, "p6": 1}, {"p18": 2, "p1": 1}, (6, 5), "p24-p19", id="both dice if possible"),
        pytest.param({"whitebar": 1, "p8": 1}, {"p19": 2}, (6, 5), "bar-p20", id="the bar comes first"),
        pytest.param({"p6": 1, "p2": 1}, {"p19": 2}, (6, 4), "p6-off p6-p2", id="off by the exact die"),
        pytest.param({"p4": 1, "p2": 1}, {"p19": 2}, (6, 5), "p4-off", id="a high die takes the farthest"),
        pytest.param({"p5": 1, "p2": 2}, {"p1": 2}, (4, 4), "", id="a blocked checker shields nearer ones"),
        pytest.param({"p7": 1, "p2": 1}, {"p19": 2}, (2, 2), "p7-p5", id="none off until all are home"),
        pytest.param({"p3": 1}, {"p2": 1}, (6, 1), "p3-p2", id="the last checker uses both dice"),
    ],
)
def test_the_first_step_of_a_turn(white, black, dice, steps):
    position = position_of(white, black, *dice)
    assert (sorted(position.moves()) if position.to_move == "white" else []) == steps.split()


def test_a_hit_checker_comes_in_from_the_bar():
    position = position_of({"p8": 2}, {"p5": 1, "p20": 1}, 3, 1, "p8-p5 p8-p7 roll:5-2")
    assert (position.to_move, sorted(position.moves())) == ("black", ["bar-p2", "bar-p5"])


def test_the_higher_die_of_the_opening_begins():
    start = trellis.load({"game": "backgammon"})
    assert (start.play("roll:5-3").to_move, start.play("roll:3-5").to_move) == ("white", "black")


def test_each_step_is_clicked_from_where_the_checker_is_to_where_it_goes():
    def clicks(position):
        rules, state = unwrap(position)
        return {token: step.cells for token, step in rules.scene(state).steps.items()}

    assert clicks(position_of({"p6": 2}, {"p19": 2}, 6, 4)) == {"p6-off": ("p6", "whiteoff"), "p6-p2": ("p6", "p2")}
    assert clicks(position_of({"whitebar": 1}, {"p19": 2}, 6, 5)) == {"bar-p20": ("whitebar", "p20")}


def test_the_editor_puts_nothing_in_a_tray():
    rules, state = unwrap(trellis.load({"game": "backgammon"}))
    editor = rules.editor(state)
    before = editor.document()
    assert "whiteoff" in editor.scene().cells
    for tool in editor.tools():
        tool.use("whiteoff")
    assert editor.document() == before


@pytest.mark.parametrize(
    ("white", "setup", "reason"),
    [
        ({"p6": 0}, {}, "p6 needs both an owner"),
        ({"p6": 15, "p5": 1}, {}, "white has 16 checkers"),
        ({"blackbar": 1}, {}, "white cannot stand on blackbar"),
        ({"p6": 1}, {"chance": True}, "the dice are still to be rolled"),
        ({"p6": 1}, {"moves_left": 3}, "`moves_left` is 2"),
    ],
)
def test_an_impossible_setup_is_refused(white, setup, reason):
    with pytest.raises(trellis.PositionError, match=reason):
        position_of(white, {"p19": 2}, 6, 5, **setup)


def test_it_passes_the_check():
    assert check("backgammon", games=1).failure is None
