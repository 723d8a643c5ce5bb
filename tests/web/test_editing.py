import json
import random

import pytest

import trellis
from tests.support import GAMES, random_game
from trellis.base.fields import Field
from trellis.rules.position import unwrap
from trellis.web.editing import editor_view


def edited(position, *edits):
    """The editor's view after (tool, cell) and {setting: value} edits, and [cell, cell] drags."""
    listed = []
    for edit in edits:
        if isinstance(edit, dict):
            listed += ({"setting": name, "value": value} for name, value in edit.items())
        elif isinstance(edit, list):
            listed.append({"cell": edit[0], "to": edit[1]})
        else:
            listed += ({"tool": edit[0], "cell": cell} for cell in edit[1:])
    return editor_view(position, Field(listed))


def start_of(view):
    assert view["problem"] is None
    return json.loads(view["game"]["start"])


@pytest.mark.parametrize("game", GAMES)
def test_an_untouched_editor_gives_back_the_position(game):
    positions = random_game(game, 1)
    rules = unwrap(positions[0])[0]
    writable = [position for position in positions[:-1] if rules.write_setup(unwrap(position)[1])]
    for position in [positions[0], *writable[:: len(writable) // 4 + 1]]:
        assert trellis.load(start_of(edited(position))) == position


@pytest.mark.parametrize("game", GAMES)
def test_any_edits_give_a_board_with_either_a_game_or_a_reason(game):
    rng = random.Random(1)
    position = random_game(game, 2)[12]
    view, edits = edited(position), []
    for _ in range(25):
        if view["settings"] and rng.random() < 0.25:
            setting = rng.choice(view["settings"])
            edit = {setting["name"]: rng.choice(setting.get("choices") or setting.get("range") or [True, False])}
        else:
            edit = rng.choice(view["tools"])["name"], rng.choice(view["scene"]["cells"])[0]
        try:
            view = edited(position, *edits, edit)
        except trellis.PositionError as error:
            assert "Tail" in edit[0], error
            continue
        edits.append(edit)
        assert (view["game"] is None) != (view["problem"] is None)
        names = [part["name"] for part in view["tools"] + view["settings"]]
        assert len(set(names)) == len(names)


def test_in_the_middle_of_a_fight_the_editor_starts_from_before_it():
    before = trellis.load({"game": "cups", "moves": "p@a2 z@a1 p@b2"})
    assert trellis.load(start_of(edited(before.play("a1xa2")))) == before


def test_a_cups_grid_keeps_its_cups_while_it_is_resized():
    start = trellis.load({"game": "cups"})
    view = edited(start, {"Rules: Rows": 3}, ("Cups: Plant", "c5"), {"Rules: Rows": 2}, {"Rules: Rows": 3})
    assert start_of(view)["setup"]["grid"] == [".....", ".....", "....P"]
    assert "more than the 5 columns" in edited(start, {"Rules: Rows": 6})["problem"]


def test_erasing_a_stone_cuts_a_centerpede_there():
    start = trellis.load({"game": "centerpede"})
    view = edited(start, ("White: Tail", "h2", "h3", "h4"), ("Either: Erase", "h3"))
    assert start_of(view)["setup"]["white"]["queen"] == ["h1", "h2"]
    with pytest.raises(trellis.PositionError, match="h8 does not touch the tail"):
        edited(start, ("White: Tail", "h8"))


def test_creepers_tiles_follow_their_vine_up_and_down_and_turn_on_a_second_click():
    view = edited(
        trellis.load({"game": "creepers"}),
        {"Game: Set up": "a game under way"},
        ("Garden: Wall", "g1"),
        ("Bright pieces: Right", "f1"),
        ("Bright pieces: Lift", "g1"),
        ("Bright pieces: Straight", "h1"),
        ("Dark pieces: Left", "c9", "c9"),
    )
    setup = start_of(view)["setup"]
    assert (setup["bright"]["lower"], setup["bright"]["upper"]) == (["f1n:r", "h1e2:s"], ["g1e:lift"])
    assert setup["dark"]["lower"] == ["c9e:l"]


def test_options_stay_when_an_editor_says_nothing_of_them(monkeypatch):
    position = trellis.load({"game": "cups", "options": {"planting": "ahead"}})
    rules, state = unwrap(position)
    kind = type(rules.editor(state))
    document = kind.document
    monkeypatch.setattr(kind, "document", lambda editor: {"setup": document(editor)["setup"]})
    assert start_of(edited(position))["options"] == {"planting": "ahead"}


@pytest.mark.parametrize(
    ("game", "before", "cells", "after"),
    [
        ("connect4", [("Stones: x", "a1")], ("a1", "c1"), [("Stones: x", "c1")]),
        ("breakthrough", [], ("a2", "d5"), [("Pieces: Erase", "a2"), ("Pieces: White", "d5")]),
        ("cups", [("Cups: Plant", "a2")], ("a2", "b4"), [("Cups: Plant", "b4")]),
        ("centerpede", [], ("h1", "h5"), [("White: Queen", "h5")]),
        ("creepers", [], ("a6", "e5"), [("Garden: Ladder", "a6", "e5")]),
        ("amazons", [], ("a4", "e5"), [("Pieces: Erase", "a4"), ("Pieces: White", "e5")]),
    ],
)
def test_dragging_moves_what_is_on_a_cell(game, before, cells, after):
    start = trellis.load({"game": game})
    assert start_of(edited(start, *before, list(cells))) == start_of(edited(start, *after))
    with pytest.raises(trellis.PositionError, match=f"on {cells[0]}"):
        edited(start, *before, list(cells), list(cells))


def test_a_reason_names_its_place_in_words():
    view = edited(trellis.load({"game": "centerpede"}), ("Either: Erase", "h1"))
    assert view["problem"] == "white's queen: each side needs a Queen"
