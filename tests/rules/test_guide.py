import pytest

import trellis
from tests.support import GAMES, random_game
from trellis.rules import registry
from trellis.rules.guide import guide_of, title_of
from trellis.rules.position import unwrap


def at(game, moves=""):
    rules, state = unwrap(trellis.load({"game": game, "moves": moves}))
    return guide_of(rules), rules, state


@pytest.mark.parametrize("game", [*GAMES, *registry.LIBRARY])
def test_every_game_has_a_goal_and_rules_in_whole_sentences(game):
    guide = at(game)[0]
    assert guide.goal()
    assert guide.sections()
    assert all(text.endswith(".") and "\n" not in text for _, text in guide.sections())


def test_titles_are_written_as_people_write_them():
    titles = [title_of(type(at(game)[1])) for game in ("connect4", "cups", "creepers", "losalamos")]
    assert titles == ["Connect Four", "CUPS", "Creepers", "Los Alamos"]


def test_a_legend_names_only_pieces_that_the_game_has():
    assert [meaning.name for meaning in at("amazons")[0].legend()] == ["white", "black", "arrow"]
    assert at("oware")[0].legend() == []


@pytest.mark.parametrize(
    ("game", "moves", "cells", "reason"),
    [
        ("connect4", "444444", "d2", "column 4 is full"),
        ("breakthrough", "", "a1", "the piece on a1 is blocked"),
        ("breakthrough", "", "a2 a4", "a piece moves one square forward"),
        ("centerpede", "", "g11", "only a piece with no move can be removed"),
        ("centerpede", "", "g4 g3", "a worker steps only forward"),
        ("cups", "", "a1", "a plant goes in column 1 only when"),
        ("creepers", "turn " * 8, "e5", "a turn begins with taking a patch"),
        ("losalamos", "", "a1", "the piece on a1 has no legal move"),
        ("losalamos", "", "a5", "the piece on a5 is not white's"),
        ("hex", "f6", "f6", "f6 is taken"),
    ],
)
def test_a_refused_click_has_its_reason(game, moves, cells, reason):
    guide, _, state = at(game, moves)
    assert reason in guide.objection(state, cells.split())


@pytest.mark.parametrize("game", GAMES)
def test_any_cell_that_begins_no_step_has_a_reason(game):
    for position in [position for position in random_game(game, 1) if position.to_move in position.players][:60:12]:
        rules, state = unwrap(position)
        scene = rules.scene(state)
        ends = {cell for step in scene.steps.values() if len(step.cells) == 1 for cell in step.also}
        begin = ends | {cell for step in scene.steps.values() for cell in (*step.cells[:1], *step.grips)}
        for cell in scene.cells.keys() - begin:
            assert "not among the legal" not in guide_of(rules).objection(state, [cell])


@pytest.mark.parametrize(
    ("game", "moves", "last", "cells"),
    [
        ("connect4", "112233", "4", "a1 b1 c1 d1"),
        ("connect4", "112233", "7", ""),
        ("yavalath", "e1 a1 e2 a3 e4 a5", "e3", "e1 e2 e3 e4"),
    ],
)
def test_the_winning_line_is_found(game, moves, last, cells):
    guide, rules, state = at(game, moves)
    assert sorted(guide.decisive(state, rules.legal(state)[last])) == cells.split()
