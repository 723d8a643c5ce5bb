import re
from collections import defaultdict

import pytest

import trellis
from tests.support import GAMES, ROOT, random_game
from trellis.draw import Scene
from trellis.draw.marks import last_turn_highlights
from trellis.rules.position import unwrap
from trellis.rules.shapes import markup


def scene_of(position):
    rules, state = unwrap(position)
    return rules.scene(state)


def luminance(color):
    channels = ((int(color[at : at + 2], 16) / 255) ** 2.2 for at in (1, 3, 5))
    return sum(weight * channel for weight, channel in zip((0.2126, 0.7152, 0.0722), channels, strict=True))


@pytest.mark.parametrize("game", GAMES)
def test_every_legal_step_can_be_entered_and_told_from_the_others(game):
    for position in random_game(game, 4)[::3]:
        scene = scene_of(position)
        assert list(scene.steps) == position.moves()
        labels = defaultdict(list)
        for step in scene.steps.values():
            labels[step.cells].append(step.label)
        assert all(len(set(menu)) == len(menu) for menu in labels.values())


@pytest.mark.parametrize("game", GAMES)
def test_every_step_on_the_board_changes_its_picture(game):
    positions = random_game(game, 5)[:40]
    scenes = [scene_of(position) for position in positions]
    for before, after, token in zip(scenes, scenes[1:], positions[-1].history, strict=False):
        if before.steps[token].cells:
            assert markup(before.shape()) != markup(after.shape())


@pytest.mark.parametrize("game", GAMES)
def test_the_players_differ_in_lightness_and_not_only_in_hue(game):
    dark, light = sorted(map(luminance, scene_of(trellis.load({"game": game})).colors))
    assert (light + 0.05) / (dark + 0.05) >= 3


def test_a_stone_lands_on_the_lowest_free_cell():
    assert scene_of(trellis.load({"game": "connect4", "moves": "44"})).steps["4"].cells == ("d3",)


def test_a_centerpede_is_picked_up_by_any_stone_and_grows_from_its_tail():
    step = scene_of(trellis.load({"game": "centerpede", "moves": "h1+h2 g11-g10 g10-g9"})).steps["h1+h3"]
    assert (step.cells, step.grips, step.arrow) == (("h1", "h3"), ("h1", "h2"), ("h2", "h3"))


def test_the_whole_last_turn_is_highlighted_and_no_earlier_one():
    position = trellis.load({"game": "centerpede", "moves": "g4-g5 g11-g10 i11-i10"})
    (tints,) = last_turn_highlights(position)
    assert len(tints.content) == 4
    assert last_turn_highlights(trellis.load({"game": "centerpede"})) == []


def test_taking_a_patch_does_not_hide_what_the_other_player_just_did():
    moves = ["draw:turn"] * 8 + ["mixed", "f1n:l", "end"] + ["draw:turn"] * 4
    before, after = (trellis.load({"game": "creepers", "moves": moves + more}) for more in ([], ["mixed"]))
    assert last_turn_highlights(after) == last_turn_highlights(before) != []


def test_a_step_on_a_cell_that_is_not_there_is_refused():
    with pytest.raises(ValueError, match="'b2', which is not a cell"):
        Scene(1, 1).step("go", "b2")


def test_neither_the_pictures_nor_the_web_board_name_a_game():
    files = [path for folder in ("draw", "web") for path in (ROOT / "engine" / folder).rglob("*.*")]
    sources = [path for path in files if path.suffix in (".py", ".js", ".css", ".html")]
    assert len(sources) > 20
    assert [path for path in sources if re.search("|".join(GAMES), path.read_text(), re.IGNORECASE)] == []
