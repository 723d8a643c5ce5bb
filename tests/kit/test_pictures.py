"""The diagram, the picture and the editor that a kit game has without a line of its own."""

import json
import math

import pytest

import trellis
from tests.web.test_editing import edited, start_of
from trellis.kit import (
    Board,
    BoardGame,
    Graph,
    HexGrid,
    Piece,
    SquareGrid,
    Track,
    one_cell,
    one_of,
    per_cell,
    per_player,
)
from trellis.kit.icons import blend
from trellis.plugins import register
from trellis.rules import registry
from trellis.rules.position import unwrap
from trellis.rules.shapes import markup

GRIDS = {
    "plain": (SquareGrid(3, 2), "2 . . .\n1 W . .\n  a b c"),
    "checkered": (SquareGrid(2, style="checkered", top_down=True), "1 W .\n2 . .\n  a b"),
    "lines": (SquareGrid(2, style="lines", letters="hj"), "2 . .\n1 W .\n  h j"),
    "hexagon": (HexGrid(2), " a W .\nb . . .\n c . ."),
    "upright": (HexGrid(2, upright=True), "  .\n.   .\n  .\nW   .\n  .\na b c"),
    "rhombus": (HexGrid(columns=2), " a b\n1 W .\n 2 . ."),
    "track": (Track(3), " W  .  .\np1 p2 p3"),
    "loop": (Track(4, loop=True), "p4 p3\n .  .\n W  .\np1 p2"),
    "graph": (Graph({"in": (0, 0), "out": (1, 0)}, ["in out"]), "     W       .\nin     out"),
}


@pytest.fixture(autouse=True)
def interpreted(monkeypatch):
    monkeypatch.setattr(registry, "_loaded", {})
    monkeypatch.setenv("TRELLIS_INTERPRET", "1")


class Filling(BoardGame):
    def moves(self, board, offer):
        offer.place(board.empty)

    def blocked(self, board):
        board.draw()


def start(grid, tints=()):
    class Sample(Filling):
        def __init__(self):
            self.grid, self.tints = grid, dict(tints)

    return trellis.load({"game": register(Sample)})


def scene_of(position):
    rules, state = unwrap(position)
    return rules.scene(state)


@pytest.mark.parametrize("style", GRIDS)
def test_the_diagram_has_the_shape_of_the_grid(style):
    grid, expected = GRIDS[style]
    assert str(start(grid).play(next(name for name in ("a1", "h1", "p1", "in") if name in grid.named))) == (
        f"{expected}\nW white, b black"
    )


@pytest.mark.parametrize("style", GRIDS)
def test_the_picture_holds_every_cell_and_coordinate_and_a_click_for_each_move(style):
    grid = GRIDS[style][0]
    scene = scene_of(start(grid))
    assert {token: step.cells for token, step in scene.steps.items()} == {name: (name,) for name in grid.named}
    assert all(0 < x < scene.width and 0 < y < scene.height for cell in scene.cells.values() for x, y in cell.corners)
    centers = [cell.center for cell in scene.cells.values()]
    assert min(math.dist(one, other) for one in centers for other in centers if one != other) > 0.99
    assert all(f">{label}</text>" in markup(scene.shape()) for label, _ in grid.labels)


@pytest.mark.parametrize(("side", "stars"), [(5, 0), (9, 5), (13, 5), (19, 9)])
def test_a_board_of_lines_has_the_usual_star_points(side, stars):
    assert markup(scene_of(start(SquareGrid(side, style="lines"))).shape()).count("<circle") == stars


def test_seams_and_names_can_be_seen_on_any_tint():
    grid = HexGrid(2)
    scene = scene_of(start(grid, tints={grid["a1"]: "#000000"}))
    assert (scene.cells["a1"].fill, scene.cells["a2"].fill) == ("#000000", "#e3c08a")
    assert scene.cells["a1"].stroke != scene.cells["a2"].stroke
    assert f'fill="{blend("#000000", "#fffdf7", 0.6)}" font-weight="normal">a1<' in markup(scene.shape())


class Stocked(Board):
    reserve = per_player(3)
    seeds = per_cell(0)
    marker = one_cell()
    phase = one_of("early", "late")


class Rich(BoardGame[Stocked]):
    grid = SquareGrid(3)
    pieces = (Piece("man"), Piece("king"), Piece("rock", neutral=True))
    moves, blocked = Filling.moves, Filling.blocked


def test_the_editor_reaches_every_piece_and_field():
    position = trellis.load({"game": register(Rich)})
    view = edited(
        position,
        ("Pieces: Black king", "a1", "a2", "a3", "a2"),
        ("Pieces: Rock", "b1", "a3"),
        ("Pieces: Erase", "b1"),
        ("Seeds: More", "c1", "c1", "c1"),
        ("Seeds: Fewer", "c1"),
        ("Marker: Mark", "b2", "c3"),
        {"Turn: To move": "black", "Reserve: White": 7, "Board: Phase": "late"},
    )
    assert start_of(view)["setup"] == {
        "to_move": "black",
        "pieces": {"black king": ["a1"], "rock": ["a3"]},
        "reserve": {"white": 7, "black": 3},
        "seeds": {"c1": 2},
        "marker": "c3",
        "phase": "late",
    }
    scene = scene_of(trellis.load(start_of(view)))
    assert scene.note == "marker: c3; phase: late"
    assert [[item.text for item in panel.items] for panel in scene.panels] == [["reserve 7"], ["reserve 3"]]


def test_the_editor_says_why_the_rules_refuse_a_board(monkeypatch):
    monkeypatch.delenv("TRELLIS_INTERPRET")  # Other tests share the rules of a library game.
    view = edited(trellis.load({"game": "yavalath"}), ("Pieces: Black", "a1", "a2", "a3"))
    assert "black has three in a row" in json.dumps(view["problem"])
