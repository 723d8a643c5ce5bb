from xml.etree import ElementTree

import pytest
from matplotlib.image import imread

import trellis
from tests.support import GAMES, random_game
from trellis.draw import Scene, notebook_svg, save_picture, svg
from trellis.draw.marks import ADVICE, scene_of
from trellis.draw.picture import scene_svg
from trellis.games.connect4.rules import Connect4
from trellis.rules.scene import Item


def texts(picture):
    return [node.text for node in ElementTree.fromstring(picture).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("game", GAMES)
def test_every_kind_of_position_is_drawn_with_its_status(game):
    for position in {position.to_move: position for position in random_game(game, 1)}.values():
        picture = position._repr_svg_()
        assert f"{position.to_move or 'game over'}".capitalize() in " ".join(texts(picture))
        assert ADVICE not in picture


def test_a_turn_of_two_actions_gets_two_numbered_arrows():
    position = trellis.load({"game": "centerpede", "moves": "g4-g5"})
    plain, marked = texts(svg(position)), texts(svg(position, ["g11-g10", "G10-G9"]))
    assert sorted(marked) == sorted([*plain, "1", "2"])
    with pytest.raises(trellis.PositionError, match="illegal"):
        svg(position, ["g5-g6"])


def test_a_png_shows_the_best_move_where_it_lands_and_has_its_caption(tmp_path):
    position = trellis.load({"game": "connect4", "moves": "717172"})
    analysis = trellis.analyze(position, depth=2, engine="alphabeta")
    save_picture(position, tmp_path / "best.PNG", analysis)
    pixels = (imread(tmp_path / "best.PNG") * 255).round()[..., :3]
    rows, columns = (pixels == [int(ADVICE[at : at + 2], 16) for at in (1, 3, 5)]).all(axis=2).nonzero()
    assert columns.min() > 0.8 * pixels.shape[1]
    assert 0.25 < rows.mean() / pixels.shape[0] < 0.45
    assert pixels[-70:-30, 20:400].min() < 80

    save_picture(position, tmp_path / "best.svg", analysis)
    assert texts((tmp_path / "best.svg").read_text())[-2:] == [
        "Expected score of x: 100.0%, exactly",
        "Best turn: drop in column 7",
    ]


@pytest.mark.parametrize(("name", "cause"), [("board.gif", r"\.svg or \.png"), ("no/board.svg", "cannot be written")])
def test_a_picture_that_cannot_be_saved_is_refused(tmp_path, name, cause):
    with pytest.raises(trellis.PositionError, match=cause):
        save_picture(trellis.load({"game": "cups"}), tmp_path / name)


def test_text_in_a_scene_stays_text():
    scene = Scene(1, 1, colors=('"><script>', "black"))
    scene.panel("<b>&amp;", Item(None, "\x00\ud800"), player=0)
    picture = scene_svg(scene, ["</svg>"])
    assert texts(picture) == ["<b>&amp;", r"\x00\ud800", "</svg>"]
    assert "<script" not in picture


def test_a_game_without_a_scene_is_drawn_as_its_diagram(monkeypatch):
    monkeypatch.setattr(Connect4, "scene", lambda rules, state: None)
    position = trellis.load({"game": "connect4", "moves": "4"})
    scene_of.cache_clear()
    try:
        assert texts(svg(position, ["4"])) == [*str(position).splitlines(), "O to move"]
        assert notebook_svg(position) is None
    finally:
        scene_of.cache_clear()
