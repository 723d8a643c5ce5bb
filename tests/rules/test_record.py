"""Steps and values as people type them."""

import numpy as np
import pytest

import trellis
from trellis.base.fields import Field
from trellis.base.spec import read_assignments, read_settings, split_spec
from trellis.rules.record import MAX_STEPS

CAPTURE = ("d2-d3", "e7-e6", "d3-d4", "e6-e5", "d4xe5")


@pytest.mark.parametrize(
    "moves",
    [
        list(CAPTURE),
        "d2-d3 e7-e6 d3-d4 e6-e5 d4xe5",
        "d2-d3,e7-e6, d3-d4 ,e6-e5;d4xe5,",
        "D2-D3\tE7-E6\r\nD3-D4\u00a0E6-E5 D4XE5",
        "d2–d3 e7—e6 d3−d4 e6‑e5 d4×e5",
        "1. d2-d3 e7-e6 2. d3-d4 e6-e5 3. d4xe5",
        "1.d2-d3 1...e7-e6 2) d3-d4 2… e6-e5 3. d4xe5",
        "d2-d3 | e7-e6 | d3-d4 | e6-e5 | d4xe5 ...",
        "d2 - d3 e7- e6 d3 -d4 e6 - e5 d4 x e5",
        [" d2-d3 ", "E7 – E6", "2. d3-d4 e6-e5", "\u200bｄ４xe5"],
    ],
)
def test_every_spelling_of_a_record_gives_the_same_steps(moves):
    assert trellis.load({"game": "breakthrough", "moves": moves}).history == CAPTURE


@pytest.mark.parametrize(
    "moves", ["4453", 4453, 4453.0, [4, 4.0, "5", "3.0"], "1. 4 4 2. 5 3", "44 53", list(np.array([4, 4, 5, 3]))]
)
def test_connect4_takes_digits_in_any_form(moves):
    assert trellis.load({"game": "connect4", "moves": moves}).history == tuple("4453")


def test_keys_and_names_are_read_in_any_case_and_null_is_absent():
    data = {" GAME ": " Connect4", "Moves": None, "options": None, "setup": None, "info": None, "Format": "1.0"}
    assert trellis.load(data).to_dict() == {"format": 1, "game": "connect4", "moves": []}


def test_play_reads_tokens_as_files_do():
    assert trellis.load({"game": "breakthrough"}).play(" A2 – A3 ").history == ("a2-a3",)
    assert trellis.load({"game": "connect4"}).play(4).history == ("4",)


@pytest.mark.parametrize(
    ("game", "moves", "message"),
    [
        ("breakthrough", "a2-a3 a7-a5", "step 2: 'a7-a5' is illegal: a piece moves one square forward.*legal: a7-a6"),
        ("breakthrough", "1. a2-a3 a7 - a5 b2-b3", "step 2: 'a7-a5' is illegal"),
        ("connect4", "4444444", "step 7: '4' is illegal: column 4 is full; nearest legal: "),
        ("connect4", "12121212", "step 8: '2' is illegal: the game is over"),
        ("connect4", "4. 4. 5", "no step follows the move number '4.'"),
        ("connect4", "4 4.", "no step follows the move number '4.'"),
        ("connect4", [4, None], r"moves\[1\]: missing"),
        ("connect4", [4.5], r"moves\[0\]: expected a whole number"),
        ("connect4", [True], "expected text, not true"),
        ("connect4", {"1": 4}, "moves: expected text, not an object"),
        ("connect4", ["4"] * (MAX_STEPS + 1), "limit is 20000"),
        ("connect4", "4" * (MAX_STEPS + 1), "limit of 20000 steps"),
        pytest.param("connect4", "4," * 2_000_000, "limit of 20000 steps", id="millions"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_record_is_refused_with_its_step_and_rule(game, moves, message):
    with pytest.raises(trellis.PositionError, match=message):
        trellis.load({"game": game, "moves": moves})


@pytest.mark.parametrize("six", [6, 6.0, "6", " 6 ", "6.0", "+6", "6e0", "６", np.int8(6), np.float32(6)])
def test_six_is_six(six):
    assert Field(six).integer(1, 9) == 6


@pytest.mark.parametrize("value", [6.5, "6,0", "six", True, [6], 10, float("nan"), float("inf"), "1_0", ""])
def test_what_is_not_a_whole_number_in_range_is_refused(value):
    with pytest.raises(trellis.PositionError, match="die: expected a whole number from 1 to 9, not "):
        Field(value, "die").integer(1, 9)


def test_a_spec_is_read_loosely_but_not_guessed():
    assert split_spec(Field(" MCTS : Nodes = 20 ,")) == ("mcts", "Nodes = 20 ,")
    assert read_settings(Field("Nodes = 20 ,"), ["nodes"])["nodes"].integer(1, 99) == 20
    for text, message in [("node=1", "did you mean 'nodes'"), ("nodes", "NAME=VALUE"), ("nodes=1,NODES=2", "twice")]:
        with pytest.raises(trellis.PositionError, match=message):
            read_settings(Field(text), ["nodes"])


def test_an_assignment_may_hold_json():
    assert read_assignments(["a=6", 'b={"c": [1]}'], "--option") == {"a": "6", "b": {"c": [1]}}
